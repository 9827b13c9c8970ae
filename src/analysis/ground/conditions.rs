//! Restricts a region to where conditions hold.

use super::partial::{Partial, SlotFunction};
use super::scope::Scope;
use crate::compile::lower::graph::{Binary, Interval, Node, NodeId};

/// That a node is within a range.
#[derive(Clone, Copy)]
pub struct Condition {
    pub node: NodeId,
    pub range: Interval,
    /// It holds wherever nothing escapes, so leaving it open loses nothing.
    pub is_assumed: bool,
}

enum Imposed {
    Fully,
    ByParts(Vec<Condition>),
    NotYet,
}

impl Condition {
    pub fn new(node: NodeId, value: i64) -> Self {
        Self {
            node,
            range: Interval::point(value),
            is_assumed: false,
        }
    }

    fn passed_to(self, node: NodeId, value: i64) -> Self {
        Self {
            is_assumed: self.is_assumed,
            ..Self::new(node, value)
        }
    }
}

impl Scope<'_> {
    /// Restricts the region by the conditions, and gives those still open. Fails if it is empty.
    pub fn settle(&mut self, conditions: &[Condition]) -> Option<Vec<Condition>> {
        let mut open = conditions.to_vec();
        loop {
            let (depth, mut waiting) = (self.depth(), std::mem::take(&mut open));
            waiting.reverse();
            while let Some(condition) = waiting.pop() {
                self.spend(1);
                match self.impose(condition)? {
                    Imposed::Fully => {}
                    Imposed::ByParts(parts) => waiting.extend(parts),
                    Imposed::NotYet => open.push(condition),
                }
            }
            if self.depth() == depth {
                return Some(open);
            }
        }
    }

    /// Fails if the condition cannot hold.
    fn impose(&mut self, condition: Condition) -> Option<Imposed> {
        let (value, wanted) = (self.value(condition.node), condition.range);
        let range = value.range();
        (range.lo <= wanted.hi && wanted.lo <= range.hi).then_some(())?;
        match value {
            _ if wanted.includes(range) => {}
            Partial::Of(SlotFunction { slot, table }) => {
                let entries = self.allowed(slot).iter().zip(&*table);
                let kept = entries.filter(|it| wanted.contains(*it.1)).map(|it| *it.0);
                self.restrict(slot, kept.collect())?;
            }
            _ if wanted.lo != wanted.hi || self.is_spent() => return Some(Imposed::NotYet),
            Partial::Bits(bits) => {
                for (at, bit) in bits.iter().enumerate() {
                    let held = u32::from((wanted.lo >> at & 1 == 1) != bit.is_flipped);
                    match bit.slot.map(usize::from) {
                        Some(slot) if self.allowed(slot).contains(&held) => {
                            self.restrict(slot, [held].into())?;
                        }
                        slot => (slot.is_none() && held == 0).then_some(())?,
                    }
                }
            }
            _ => {
                return Some(
                    self.parts(condition)
                        .map_or(Imposed::NotYet, Imposed::ByParts),
                );
            }
        }
        Some(Imposed::Fully)
    }

    fn parts(&mut self, whole: Condition) -> Option<Vec<Condition>> {
        let (graph, wanted) = (self.graph, whole.range.lo);
        let one = |node, value| Some(vec![whole.passed_to(node, value)]);
        let (op, mut a, mut b) = match *graph.node(whole.node) {
            Node::Binary(op, a, b) if op.commutes() => (op, a, b),
            Node::Within(_, inner) => return one(inner, wanted),
            Node::Select(condition, yes, no) => {
                let holds = self.value(condition).known()? != 0;
                return one(if holds { yes } else { no }, wanted);
            }
            _ => return None,
        };
        if self.value(a).known().is_some() {
            (a, b) = (b, a);
        }
        let are_bools = Interval::BOOL.includes(graph.range(a).hull(graph.range(b)));
        let both = || Some(vec![whole.passed_to(b, wanted), whole.passed_to(a, wanted)]);
        match (op, wanted, self.value(b).known()) {
            (Binary::Or, 0, _) => both(),
            (Binary::And, 1, _) if are_bools => both(),
            (Binary::Or, _, Some(0)) => one(a, wanted),
            (Binary::And, _, Some(1)) if are_bools => one(a, wanted),
            (Binary::Xor, _, Some(other)) => one(a, wanted ^ other),
            (Binary::Equal, 1, Some(other)) => one(a, other),
            _ => None,
        }
    }
}
