//! The states of a beam whose hashes fall in one range.

use super::candidates::{Candidate, Outbox, Selector};
use crate::search::Stop;
use crate::search::batch::nth;
use crate::search::memory::{Budget, List};

/// States that are remembered, for each that a layer keeps…
const REMEMBERED: usize = 4;
/// …but a narrow beam goes round in circles unless it remembers far back.
const LEAST_REMEMBERED: usize = 1 << 14;

/// How a state was reached. A start has no parent, and its place is its choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Its place in its shard, times the number of shards, plus that shard's.
    pub parent: u32,
    pub choice: u32,
}

#[repr(align(128))]
pub struct Shard {
    /// The latest layer.
    pub kept: Vec<Candidate>,
    pub states: Vec<u64>,
    /// Of earlier layers too: half a hash above a cost. A later state may take an earlier one's slot.
    seen: Vec<u64>,
    links: List<Link>,
    /// Where each layer's links begin.
    firsts: Vec<usize>,
    selector: Selector,
}

impl Shard {
    pub fn bytes_per_state(width: usize) -> usize {
        8 * (width + 2 * REMEMBERED) + 4 * (size_of::<Candidate>() + 16)
    }

    pub fn new(quota: usize, budget: &Budget) -> Self {
        Self {
            kept: Vec::new(),
            states: Vec::new(),
            seen: vec![
                0;
                (REMEMBERED * quota)
                    .max(LEAST_REMEMBERED)
                    .next_power_of_two()
            ],
            links: List::new(budget),
            firsts: Vec::new(),
            selector: Selector::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.kept.len()
    }

    pub fn link(&self, layer: usize, place: usize) -> Link {
        self.links[self.firsts[layer] + place]
    }

    /// The best state, after its order.
    pub fn leader(&self, width: usize) -> Option<(u64, &[u64])> {
        let (order, place) = self.kept.iter().map(|it| it.order).zip(0..).min()?;
        Some((order, nth(&self.states, width, place)))
    }

    /// Whether it has not been kept before, at a cost as low.
    pub fn is_new(&self, candidate: &Candidate) -> bool {
        is_new(&self.seen, candidate)
    }

    /// Makes the next layer of the best that are addressed to this shard.
    pub fn admit(
        &mut self,
        outboxes: &[&Outbox],
        index: usize,
        quota: usize,
        width: usize,
    ) -> Result<(), Stop> {
        self.kept.clear();
        for outbox in outboxes {
            self.kept.extend_from_slice(&outbox.addressed[index]);
        }
        (self.selector).select(&mut self.kept, quota, |it| is_new(&self.seen, it));
        self.states.clear();
        self.firsts.push(self.links.len());
        for candidate in &self.kept {
            let outbox = outboxes[candidate.link.parent as usize % outboxes.len()];
            let state = nth(&outbox.states, width, candidate.place as usize);
            self.states.extend(state.iter().copied());
            self.links.push(candidate.link)?;
            let (slot, entry) = slot_and_entry(&self.seen, candidate);
            self.seen[slot] = entry;
        }
        Ok(())
    }
}

fn slot_and_entry(seen: &[u64], candidate: &Candidate) -> (usize, u64) {
    let tag = (candidate.hash >> 24 | 1) << 32;
    let slot = candidate.hash as usize & (seen.len() - 1);
    (slot, tag | candidate.cost.min(u32::MAX.into()))
}

fn is_new(seen: &[u64], candidate: &Candidate) -> bool {
    let (slot, entry) = slot_and_entry(seen, candidate);
    seen[slot] >> 32 != entry >> 32 || entry < seen[slot]
}
