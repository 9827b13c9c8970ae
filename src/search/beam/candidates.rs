//! The successors that compete for a place in the next layer.

use super::shard::Link;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// The least is the best: the rating, and then a part of the hash.
    pub order: u64,
    /// Of its key.
    pub hash: u64,
    pub cost: u64,
    pub link: Link,
    /// Where its state is in its producer's outbox.
    pub place: u32,
    /// A part of the hash of its parent's state, to which it need not go back.
    pub origin: u32,
}

impl Candidate {
    /// The high half of `order`.
    pub fn order_of(rating: f32) -> u64 {
        let bits = rating.to_bits();
        u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) << 32
    }

    pub fn shard(&self, shards: usize) -> usize {
        ((self.hash >> 48) as usize * shards) >> 16
    }
}

/// Picks the best of some candidates.
#[derive(Default)]
pub struct Selector {
    /// Open addressing: a candidate's place plus one, or 0.
    slots: Vec<u32>,
}

impl Selector {
    /// Keeps the best `most` that are new, and of each key the cheapest. The worst of them comes last,
    /// if there are that many.
    pub fn select(
        &mut self,
        candidates: &mut Vec<Candidate>,
        most: usize,
        is_new: impl Fn(&Candidate) -> bool,
    ) {
        let mask = (2 * candidates.len()).next_power_of_two() - 1;
        self.slots.clear();
        self.slots.resize(mask + 1, 0);
        let mut kept = 0;
        for index in 0..candidates.len() {
            let candidate = candidates[index];
            if !is_new(&candidate) {
                continue;
            }
            let mut slot = (candidate.hash >> 8) as usize & mask;
            let twin = loop {
                match (self.slots[slot] as usize).checked_sub(1) {
                    Some(other) if candidates[other].hash != candidate.hash => {
                        slot = (slot + 1) & mask
                    }
                    twin => break twin,
                }
            };
            match twin {
                Some(twin) if candidate.cost < candidates[twin].cost => {
                    candidates[twin] = candidate
                }
                Some(_) => {}
                None => {
                    candidates[kept] = candidate;
                    kept += 1;
                    self.slots[slot] = kept as u32;
                }
            }
        }
        candidates.truncate(kept);
        if kept >= most {
            candidates.select_nth_unstable_by_key(most - 1, |it| it.order);
            candidates.truncate(most);
        }
    }
}

/// What one producer offers the next layer.
#[derive(Default)]
pub struct Outbox {
    pub states: Vec<u64>,
    /// For each shard.
    pub addressed: Vec<Vec<Candidate>>,
}
