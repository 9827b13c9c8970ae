//! Sets of visited states.
//!
//! Any number of threads may look into a store while one thread adds to it. A reader may
//! miss what is being added, but never sees what has not been.

mod bit_set;
mod bucket_set;
mod key_table;

use super::memory::Budget;
use super::{Space, Stop, StoreKind, Worker};
use bit_set::BitSet;
use bucket_set::BucketSet;
pub use key_table::KeyTable;

/// A store knows a state by its *name*: its rank in the dense store, and otherwise its key.
pub enum Visited {
    OneWord(BucketSet<1>),
    TwoWords(BucketSet<2>),
    Wide(KeyTable),
    Dense(BitSet),
}

impl Visited {
    pub fn hashed(width: usize, budget: &Budget) -> Self {
        match width {
            1 => Self::OneWord(BucketSet::new(budget)),
            2 => Self::TwoWords(BucketSet::new(budget)),
            _ => Self::Wide(KeyTable::new(width, budget)),
        }
    }

    pub fn kind(&self) -> StoreKind {
        match self {
            Self::OneWord(_) | Self::TwoWords(_) | Self::Wide(_) => StoreKind::Hash,
            Self::Dense(_) => StoreKind::Dense,
        }
    }

    pub fn name_width(&self) -> usize {
        match self {
            Self::OneWord(_) | Self::Dense(_) => 1,
            Self::TwoWords(_) => 2,
            Self::Wide(table) => table.width(),
        }
    }

    /// The names of `keys`, which `buffer` holds only if they differ from the keys.
    pub fn names<'a>(
        &self,
        worker: &mut dyn Worker,
        keys: &'a [u64],
        buffer: &'a mut Vec<u64>,
    ) -> &'a [u64] {
        if self.kind() == StoreKind::Hash || keys.is_empty() {
            return keys;
        }
        worker.ranks(keys, buffer);
        buffer
    }

    /// Replaces `absent` with the places of the names that the store lacks.
    pub fn sift(&self, names: &[u64], absent: &mut Vec<u32>) {
        match self {
            Self::OneWord(set) => set.sift(names, absent),
            Self::TwoWords(set) => set.sift(names, absent),
            Self::Wide(table) => table.sift(names, absent),
            Self::Dense(set) => set.sift(names, absent),
        }
    }

    /// Adds the names in order, and replaces `added` with the places of the new ones.
    /// There must be room for them all.
    pub fn insert(&self, names: &[u64], added: &mut Vec<u32>) {
        match self {
            Self::OneWord(set) => set.insert(names, added),
            Self::TwoWords(set) => set.insert(names, added),
            Self::Wide(table) => table.insert(names, added),
            Self::Dense(set) => set.insert(names, added),
        }
    }

    pub fn has_room(&self, more: usize) -> bool {
        match self {
            Self::OneWord(set) => set.has_room(more),
            Self::TwoWords(set) => set.has_room(more),
            Self::Wide(table) => table.has_room(more),
            Self::Dense(_) => true,
        }
    }

    pub fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        match self {
            Self::OneWord(set) => set.make_room(more),
            Self::TwoWords(set) => set.make_room(more),
            Self::Wide(table) => table.make_room(more),
            Self::Dense(_) => Ok(()),
        }
    }

    /// Moves into a bit array over the ranks. If that does not fit, nothing changes.
    pub fn make_dense(
        &mut self,
        space: &dyn Space,
        worker: &mut dyn Worker,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let bits = BitSet::new(space.rank_count().ok_or(Stop::Memory)?, budget)?;
        let (mut ranks, mut added) = (Vec::new(), Vec::new());
        let carry = |keys: &[u64]| {
            worker.ranks(keys, &mut ranks);
            bits.insert(&ranks, &mut added);
        };
        match self {
            Self::OneWord(set) => set.for_each_batch(carry),
            Self::TwoWords(set) => set.for_each_batch(carry),
            Self::Wide(table) => table.for_each_batch(carry),
            Self::Dense(_) => return Ok(()),
        }
        *self = Self::Dense(bits);
        Ok(())
    }
}

/// How many look-ups a prefetch runs ahead: enough to cover the latency of memory.
const AHEAD: usize = 24;

/// Replaces `chosen` with the places of the items that pass `test`, without branching on
/// it. Each item is given to `fetch` some turns before it is tested.
#[inline(always)]
fn select<T: Copy>(
    items: &[T],
    chosen: &mut Vec<u32>,
    fetch: impl Fn(T),
    mut test: impl FnMut(T) -> bool,
) {
    chosen.resize(items.len(), 0);
    let places = &mut chosen[..];
    items.iter().take(AHEAD).for_each(|&item| fetch(item));
    let mut len = 0;
    for (place, &item) in items.iter().enumerate() {
        if let Some(&later) = items.get(place + AHEAD) {
            fetch(later);
        }
        places[len] = place as u32;
        len += usize::from(test(item));
    }
    chosen.truncate(len);
}

/// Spreads every bit of a word over the high bits of the result.
#[inline(always)]
fn scramble(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Each seed gives other hashes.
#[inline(always)]
pub fn hash_of(words: &[u64], seed: u64) -> u64 {
    let hash = (words.iter()).fold(scramble(!seed), |hash, &word| scramble(hash ^ word));
    hash ^ hash >> 32
}

/// Maps a hash to a place below `len`. The order of hashes is kept, so a table is
/// carried into a larger one from front to back.
#[inline(always)]
fn scale(hash: u64, len: usize) -> usize {
    ((u128::from(hash) * len as u128) >> 64) as usize
}

/// Grows to hold `needed` keys: generously if memory allows, and else by a little.
fn grow_to_hold(
    needed: usize,
    capacity: usize,
    mut grow: impl FnMut(usize) -> Result<(), Stop>,
) -> Result<(), Stop> {
    // Small tables cost little memory, and most of their time goes into growing.
    let factor = if capacity < 1 << 16 { 4 } else { 2 };
    grow(needed.max(factor * capacity).max(48))
        .or_else(|_| grow(needed.max(capacity + capacity / 4)))
}
