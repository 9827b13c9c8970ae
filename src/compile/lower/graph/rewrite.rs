//! Copies nodes into another graph with some of them replaced, simplifying again on the way.

use rustc_hash::FxHashMap;

use super::{Carry, Graph, Loop, Node, NodeId};

pub struct Rewrite<'a> {
    pub from: &'a Graph,
    pub to: &'a mut Graph,
    copies: FxHashMap<NodeId, NodeId>,
    loops: FxHashMap<usize, Vec<NodeId>>,
}

impl<'a> Rewrite<'a> {
    pub fn new(from: &'a Graph, to: &'a mut Graph) -> Self {
        Self {
            from,
            to,
            copies: FxHashMap::default(),
            loops: FxHashMap::default(),
        }
    }

    /// Copies `nodes`, which have their operands first. `replace` is asked about each, and
    /// must answer for the inputs.
    pub fn copy(
        &mut self,
        nodes: &[NodeId],
        mut replace: impl FnMut(&mut Self, NodeId) -> Option<NodeId>,
    ) {
        for &id in nodes {
            let copy = replace(self, id).unwrap_or_else(|| self.rebuild(id));
            self.copies.insert(id, copy);
        }
    }

    pub fn get(&self, id: NodeId) -> NodeId {
        self.copies[&id]
    }

    fn rebuild(&mut self, id: NodeId) -> NodeId {
        let get = |id: &NodeId| self.copies[id];
        match self.from.node(id) {
            Node::Const(value) => self.to.constant(*value),
            Node::Input(_) | Node::InputAt(..) => unreachable!("inputs are replaced"),
            Node::Unary(op, a) => self.to.unary(*op, get(a)),
            Node::Binary(op, a, b) => self.to.binary(*op, get(a), get(b)),
            Node::Select(a, b, c) => self.to.select(get(a), get(b), get(c)),
            Node::Table {
                table,
                first,
                index,
            } => {
                let values = self.from.table(*table);
                let place = self.to.with(super::Binary::Subtract, get(index), *first);
                match self.to.as_constant(place) {
                    Some(at) => self
                        .to
                        .constant(values[at.clamp(0, values.len() as i64 - 1) as usize]),
                    None => {
                        let table = self.to.add_table(values.clone());
                        self.to.look_up(table, place)
                    }
                }
            }
            Node::Pick(options, index) => {
                let options: Vec<NodeId> = options.iter().map(get).collect();
                self.to.pick(&options, get(index))
            }
            Node::Within(range, a) => self.to.within(get(a), *range),
            Node::Carried(_) => {
                let facts = self.from.facts(id);
                self.to.carried(facts.loops.trailing_zeros(), facts.range)
            }
            Node::After(index, place) => self.after(*index)[*place],
            Node::Call {
                site,
                enabled,
                arguments,
            } => self
                .to
                .call(*site, get(enabled), arguments.iter().map(get).collect()),
        }
    }

    fn after(&mut self, index: usize) -> &[NodeId] {
        self.loops.entry(index).or_insert_with(|| {
            let repeated = self.from.loop_at(index);
            let carry = |carry: &Carry| Carry {
                inside: self.copies[&carry.inside],
                first: self.copies[&carry.first],
                next: self.copies[&carry.next],
            };
            self.to.repeat(Loop {
                depth: repeated.depth,
                enter: self.copies[&repeated.enter],
                again: self.copies[&repeated.again],
                carried: repeated.carried.iter().map(carry).collect(),
            })
        })
    }
}
