//! Moves that store to the same items again and again, as a loop that pours does.

use super::Lowerer;
use super::graph::{Binary, FALSE, Node, NodeId, TRUE};
use super::rules::Step;
use super::symbolic::PendingStore;

/// How deep to look into alternatives for what they all need.
const DEEPEST: usize = 16;

impl Lowerer<'_> {
    /// Makes one store of those to the same item, where none between them can fall there.
    pub(super) fn merge_stores(&mut self, stores: &[PendingStore]) -> Vec<PendingStore> {
        let mut merged: Vec<PendingStore> = Vec::new();
        for store in stores {
            let mut store = store.clone();
            let rival = (merged.iter())
                .rposition(|earlier| self.is_same_place(earlier.index, store.index) != FALSE);
            if let Some(place) = rival.filter(|&place| merged[place].index == store.index) {
                let earlier = merged.remove(place);
                store.value = self.choose_form(store.when, &store.value, &earlier.value);
                store.when = self.graph.or(earlier.when, store.when);
            }
            merged.push(store);
        }
        merged
    }

    /// A move whose writes all have one condition changes nothing without it. So it needs that,
    /// and what is cheap in that is asked as early as no error could be missed.
    pub(super) fn need_some_write(&mut self, steps: &mut Vec<Step>) {
        let Some(Step::Emit(effect)) = steps.last_mut() else {
            return;
        };
        let when = effect.writes.first().map_or(TRUE, |write| write.when);
        if when == TRUE || effect.writes.iter().any(|write| write.when != when) {
            return;
        }
        (effect.writes.iter_mut()).for_each(|write| write.when = TRUE);
        steps.insert(steps.len() - 1, Step::Need(when));
        for need in self.implied(when, DEEPEST) {
            let facts = self.graph.facts(need);
            if facts.function.is_some() && !facts.is_costly {
                let barrier = steps.iter().rposition(|step| {
                    matches!(*step, Step::Bail(bail) if !self.implied(bail, 0).contains(&need))
                });
                steps.insert(barrier.map_or(0, |place| place + 1), Step::Need(need));
            }
        }
    }

    /// Bools that hold wherever this one does.
    fn implied(&mut self, condition: NodeId, depth: usize) -> Vec<NodeId> {
        match *self.graph.node(condition) {
            Node::Binary(Binary::Or, a, b) if depth > 0 => {
                let (mut both, of_b) = (self.implied(a, depth - 1), self.implied(b, depth / 2));
                both.retain(|it| of_b.contains(it));
                both
            }
            _ => self.graph.conjuncts(condition),
        }
    }
}
