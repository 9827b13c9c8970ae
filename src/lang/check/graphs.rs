//! Typing `distances_from`, whose second argument says what kind of graph it goes over.

use super::advice::mismatch;
use super::builtins::Call;
use super::checker::Typed;
use super::typing::{fits, is_collection, is_sequence, retype, with_element};
use crate::lang::model::{Edges, Op, Type};

impl Call<'_, '_> {
    pub fn distances_from(&mut self) -> Typed<(Op, Type)> {
        let over = self.arguments[1].ty.clone();
        let is_on_board = match &over {
            Type::Map(_, item) => **item == Type::Int,
            other => !is_collection(other.element()) || *other.element() == Type::Unknown,
        };
        let (node, edges) = match is_on_board {
            true => (Type::Cell, self.board_edges()?),
            false => self.graph_edges(&over)?,
        };
        self.listed(0, &node);
        self.sequence_of(0, &node)?;
        Ok((Op::DistancesFrom(edges), Type::map(node, Type::Int)))
    }

    fn board_edges(&mut self) -> Typed<Edges> {
        let wanted = with_element(&self.arguments[1].ty, Type::Cell);
        if !is_collection(&wanted) || !fits(&self.arguments[1].ty, &wanted) {
            return Err(self.wrong(1, "some cells, a grid of costs or a graph"));
        }
        retype(&mut self.arguments[1], &wanted);
        if self.arguments.len() > 2 {
            self.sequence_of(2, &Type::Offset)?;
        }
        Ok(Edges::Steps)
    }

    /// With the type of the nodes.
    fn graph_edges(&mut self, graph: &Type) -> Typed<(Type, Edges)> {
        let node = match graph {
            Type::Map(key, _) => Type::clone(key),
            _ => Type::Int,
        };
        let is_node = |ty: &Type| *ty == node || *ty == Type::Unknown;
        let edges = match graph.item() {
            _ if matches!(graph, Type::Set(_)) => None,
            Type::Map(target, cost) => (is_node(target) && fits(cost, &Type::Int)).then_some(Edges::Weighted),
            out if !is_sequence(out) => None,
            out if is_node(out.element()) => Some(Edges::Targets),
            out => matches!(out.element(), Type::Tuple(parts) if matches!(&parts[..], [target, Type::Int] if is_node(target)))
                .then_some(Edges::Weighted),
        };
        let edges = edges.ok_or_else(|| {
            self.wrong(1, "a graph").with_help(
                "for each of its keys, a graph has the keys that it leads to, or pairs of such a key and a cost",
            )
        })?;
        match self.arguments.get(2) {
            Some(offsets) => Err(mismatch(
                "offsets are for a board, and this call has a graph",
                offsets,
            )),
            None => Ok((node, edges)),
        }
    }
}
