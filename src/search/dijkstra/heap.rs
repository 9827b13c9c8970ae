//! A radix heap: a priority queue for costs that never fall below the last one taken.

use crate::search::Stop;
use crate::search::memory::{Budget, List};
use crate::search::nodes::PathLength;

/// A node with the label that it had when it was queued.
#[derive(Clone, Copy)]
pub struct HeapEntry {
    pub cost: u64,
    pub moves: u32,
    pub node: u32,
}

impl HeapEntry {
    pub fn new(PathLength { cost, moves }: PathLength, node: u32) -> Self {
        Self { cost, moves, node }
    }

    pub fn label(self) -> PathLength {
        PathLength {
            cost: self.cost,
            moves: self.moves,
        }
    }
}

/// Costs are read as digits of this many bits. An entry moves at most once for each digit.
const DIGIT_BITS: u32 = 4;
const DIGIT_VALUES: usize = 1 << DIGIT_BITS;
const BUCKETS: usize = (u64::BITS / DIGIT_BITS) as usize * DIGIT_VALUES;

pub struct Heap {
    floor: u64,
    /// By the highest digit in which a cost differs from the floor, and then by that digit.
    /// So the buckets are in order of cost, and those of the lowest digit hold one cost each.
    buckets: Vec<List<HeapEntry>>,
    occupied: [u64; BUCKETS / 64],
    budget: Budget,
}

impl Heap {
    pub fn new(budget: &Budget) -> Self {
        Self {
            floor: 0,
            buckets: Vec::new(),
            occupied: [0; BUCKETS / 64],
            budget: budget.clone(),
        }
    }

    #[inline]
    pub fn push(&mut self, entry: HeapEntry) -> Result<(), Stop> {
        let position = ((entry.cost ^ self.floor) | 1).ilog2() / DIGIT_BITS;
        let digit = (entry.cost >> (position * DIGIT_BITS)) as usize % DIGIT_VALUES;
        let bucket = position as usize * DIGIT_VALUES + digit;
        if bucket >= self.buckets.len() {
            self.buckets
                .resize_with(bucket + 1, || List::new(&self.budget));
        }
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.buckets[bucket].push(entry)
    }

    /// Replaces `level` with all the entries of the least cost, if there are any.
    pub fn pop_level(&mut self, level: &mut List<HeapEntry>) -> Result<bool, Stop> {
        while let Some(word) = self.occupied.iter().position(|&word| word != 0) {
            let bucket = 64 * word + self.occupied[word].trailing_zeros() as usize;
            self.occupied[word] &= self.occupied[word] - 1;
            level.clear();
            std::mem::swap(level, &mut self.buckets[bucket]);
            if bucket < DIGIT_VALUES {
                return Ok(true);
            }
            self.floor = level
                .iter()
                .fold(u64::MAX, |least, entry| least.min(entry.cost));
            level.iter().try_for_each(|&entry| self.push(entry))?;
        }
        Ok(false)
    }
}
