//! A hash set of one-word keys, in buckets of one cache line.
//!
//! A bucket fills from the front, and a full one spills into the next. A look-up compares
//! the whole bucket at once, so it seldom takes a branch that cannot be predicted.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::{grow_to_hold, scale, scramble, select};
use crate::search::Stop;
use crate::search::cpu::prefetch;
use crate::search::memory::{Budget, Words};

const SLOTS: usize = 8;
/// The most keys for each bucket, on average.
const LOAD: usize = 6;

type Bucket = [AtomicU64; SLOTS];

pub struct WordSet {
    /// Zero marks an empty slot, so that key is kept apart.
    slots: Words,
    has_zero: AtomicBool,
    len: AtomicUsize,
}

impl WordSet {
    pub fn new(budget: &Budget) -> Self {
        Self {
            slots: Words::empty(budget),
            has_zero: AtomicBool::new(false),
            len: AtomicUsize::new(0),
        }
    }

    fn capacity(&self) -> usize {
        self.slots.len() / SLOTS * LOAD
    }

    pub fn has_room(&self, more: usize) -> bool {
        self.len.load(Relaxed) + more <= self.capacity()
    }

    pub fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        grow_to_hold(self.len.load(Relaxed) + more, self.capacity(), |capacity| {
            self.slots.regrow(capacity.div_ceil(LOAD) * SLOTS, carry)
        })
    }

    pub fn sift(&self, keys: &[u64], absent: &mut Vec<u32>) {
        let (buckets, _) = self.slots.as_chunks();
        let fetch = |place| prefetch(buckets, home(keys[place], buckets.len()));
        select(keys.len(), absent, fetch, |place| match keys[place] {
            0 => !self.has_zero.load(Relaxed),
            key => buckets.is_empty() || !probe(buckets, key).1,
        });
    }

    pub fn insert(&self, keys: &[u64], added: &mut Vec<u32>) {
        let (buckets, _) = self.slots.as_chunks();
        let fetch = |place| prefetch(buckets, home(keys[place], buckets.len()));
        select(keys.len(), added, fetch, |place| match keys[place] {
            0 => !self.has_zero.swap(true, Relaxed),
            key => {
                let (bucket, found) = probe(buckets, key);
                if !found {
                    let used = bucket.iter().filter(|slot| slot.load(Relaxed) != 0).count();
                    bucket[used].store(key, Relaxed);
                }
                !found
            }
        });
        self.len.fetch_add(added.len(), Relaxed);
    }

    pub fn for_each_batch(&mut self, mut visit: impl FnMut(&[u64])) {
        if self.has_zero.load(Relaxed) {
            visit(&[0]);
        }
        let mut keys = Vec::new();
        for slots in self.slots.plain().chunks(1024) {
            keys.clear();
            keys.extend(slots.iter().filter(|&&key| key != 0));
            if !keys.is_empty() {
                visit(&keys);
            }
        }
    }
}

#[inline(always)]
fn home(key: u64, buckets: usize) -> usize {
    scale(scramble(key), buckets)
}

/// The bucket that has the key or has room for it, and whether it has the key.
#[inline(always)]
fn probe(buckets: &[Bucket], key: u64) -> (&Bucket, bool) {
    let mut index = home(key, buckets.len());
    loop {
        let bucket = &buckets[index];
        let held: [u64; SLOTS] = std::array::from_fn(|slot| bucket[slot].load(Relaxed));
        let found = held
            .iter()
            .fold(false, |found, &held| found | (held == key));
        if found | (held[SLOTS - 1] == 0) {
            return (bucket, found);
        }
        index = if index + 1 == buckets.len() {
            0
        } else {
            index + 1
        };
    }
}

fn carry(old: &[u64], grown: &mut [u64]) {
    let (buckets, _) = grown.as_chunks_mut::<SLOTS>();
    for &key in old.iter().filter(|&&key| key != 0) {
        let mut index = home(key, buckets.len());
        while buckets[index][SLOTS - 1] != 0 {
            index = (index + 1) % buckets.len();
        }
        let bucket = &mut buckets[index];
        bucket[bucket.iter().filter(|&&held| held != 0).count()] = key;
    }
}
