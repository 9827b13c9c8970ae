//! Works nodes out for many states at once.

use rustc_hash::FxHashMap;

use crate::compile::lower::graph::{Graph, Node, NodeId};

/// Each node's value in each of some states.
pub struct Columns(FxHashMap<NodeId, Vec<i64>>);

impl Columns {
    /// `nodes` come operands first, and hold no loop or call.
    pub fn new(
        graph: &Graph,
        nodes: &[NodeId],
        length: usize,
        input: impl Fn(usize, usize) -> i64,
    ) -> Self {
        let mut columns = Self(FxHashMap::default());
        for &id in nodes {
            let rows = 0..length;
            let column = match graph.node(id) {
                Node::Const(value) => vec![*value; length],
                Node::Input(field) => rows.map(|row| input(*field, row)).collect(),
                Node::InputAt(fields, at) => {
                    let field = |at: i64| fields.first + at as usize * fields.stride;
                    rows.zip(columns.of(*at))
                        .map(|(row, &at)| input(field(at), row))
                        .collect()
                }
                Node::Unary(op, a) => columns.of(*a).iter().map(|&a| op.apply(a)).collect(),
                Node::Binary(op, a, b) => std::iter::zip(columns.of(*a), columns.of(*b))
                    .map(|(&a, &b)| op.apply(a, b))
                    .collect(),
                &Node::Select(condition, yes, no) => {
                    let [condition, yes, no] = [condition, yes, no].map(|id| columns.of(id));
                    rows.map(|row| {
                        if condition[row] != 0 {
                            yes[row]
                        } else {
                            no[row]
                        }
                    })
                    .collect()
                }
                Node::Table {
                    table,
                    first,
                    index,
                } => {
                    let table = graph.table(*table);
                    columns
                        .of(*index)
                        .iter()
                        .map(|at| table[(at - first) as usize])
                        .collect()
                }
                Node::Pick(options, index) => rows
                    .zip(columns.of(*index))
                    .map(|(row, &at)| columns.of(options[at as usize])[row])
                    .collect(),
                Node::Within(_, a) => columns.of(*a).to_vec(),
                Node::Carried(_) | Node::After(..) | Node::Call { .. } => {
                    unreachable!("left out by the caller")
                }
            };
            columns.0.insert(id, column);
        }
        columns
    }

    pub fn of(&self, id: NodeId) -> &[i64] {
        &self.0[&id]
    }
}
