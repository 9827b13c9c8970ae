//! Records laid end to end. One is a state's key and then, if that is not all, the state.

use crate::search::Space;
use crate::search::batch::nth;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordFormat {
    /// Words in a key, and in a state.
    pub width: usize,
    /// Words in a record.
    pub stride: usize,
}

impl RecordFormat {
    pub fn new(width: usize, has_keys: bool) -> Self {
        let stride = if has_keys { 2 * width } else { width };
        Self { width, stride }
    }

    pub fn of(space: &dyn Space) -> Self {
        Self::new(space.width(), space.has_keys())
    }

    pub fn has_keys(self) -> bool {
        self.stride > self.width
    }

    pub fn key(self, records: &[u64], index: usize) -> &[u64] {
        &records[index * self.stride..][..self.width]
    }

    /// Appends the records of these states.
    pub fn join(self, keys: &[u64], states: &[u64], records: &mut Vec<u64>) {
        if !self.has_keys() {
            return records.extend_from_slice(states);
        }
        for (key, state) in keys.chunks(self.width).zip(states.chunks(self.width)) {
            records.extend_from_slice(key);
            records.extend_from_slice(state);
        }
    }

    /// The states of `records`, which `buffer` holds only if they differ from the records.
    pub fn states<'a>(self, records: &'a [u64], buffer: &'a mut Vec<u64>) -> &'a [u64] {
        self.half(self.width, records, buffer)
    }

    /// Likewise their keys.
    pub fn keys<'a>(self, records: &'a [u64], buffer: &'a mut Vec<u64>) -> &'a [u64] {
        self.half(0, records, buffer)
    }

    fn half<'a>(self, from: usize, records: &'a [u64], buffer: &'a mut Vec<u64>) -> &'a [u64] {
        if !self.has_keys() {
            return records;
        }
        buffer.clear();
        for record in records.chunks(self.stride) {
            buffer.extend_from_slice(&record[from..][..self.width]);
        }
        buffer
    }

    /// How many of the sorted records have a lesser key.
    pub fn count_below(self, records: &[u64], key: &[u64]) -> usize {
        let (mut low, mut high) = (0, records.len() / self.stride);
        while low < high {
            let middle = low.midpoint(high);
            match self.key(records, middle) < key {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    }

    /// Sorts in place, and leaves the least record of each key.
    pub fn sort(self, records: &mut Vec<u64>) {
        match self.stride {
            1 => records.sort_unstable(),
            2 => records.as_chunks_mut::<2>().0.sort_unstable(),
            3 => records.as_chunks_mut::<3>().0.sort_unstable(),
            4 => records.as_chunks_mut::<4>().0.sort_unstable(),
            _ => self.sort_wide(records),
        }
        self.dedup(records);
    }

    /// As `sort`, for a few sorted stretches. The stable sort finds those, and merges them.
    pub fn merge(self, records: &mut Vec<u64>) {
        match self.stride {
            1 => records.sort(),
            2 => records.as_chunks_mut::<2>().0.sort(),
            _ => self.sort_wide(records),
        }
        self.dedup(records);
    }

    fn sort_wide(self, records: &mut [u64]) {
        let stride = self.stride;
        let mut order: Vec<u32> = (0..(records.len() / stride) as u32).collect();
        order.sort_by_key(|&place| nth(records, stride, place as usize));
        // Follows each cycle of the order, so that the records need no second copy.
        let mut lifted = vec![0; stride];
        for first in 0..order.len() {
            lifted.copy_from_slice(nth(records, stride, first));
            let mut hole = first;
            while order[hole] as usize != first {
                let from = std::mem::replace(&mut order[hole], hole as u32) as usize;
                records.copy_within(from * stride..(from + 1) * stride, hole * stride);
                hole = from;
            }
            order[hole] = hole as u32;
            records[hole * stride..][..stride].copy_from_slice(&lifted);
        }
    }

    fn dedup(self, records: &mut Vec<u64>) {
        let Some(&first) = records.first() else {
            return;
        };
        let (mut kept, mut last) = (1, first);
        if self.stride == 1 {
            // Half of the records may repeat, which no branch predictor can follow.
            for index in 1..records.len() {
                let record = records[index];
                records[kept] = record;
                kept += usize::from(std::mem::replace(&mut last, record) != record);
            }
        } else {
            for index in 1..records.len() / self.stride {
                if self.key(records, index) != self.key(records, kept - 1) {
                    self.shift(records, index, kept);
                    kept += 1;
                }
            }
        }
        records.truncate(kept * self.stride);
    }

    /// Removes the records whose keys `known` has. Both are sorted.
    pub fn subtract(self, records: &mut Vec<u64>, known: &[u64]) {
        let (mut next, mut kept, mut passed) = (0, 0, 0);
        let (len, known_len) = (records.len() / self.stride, known.len() / self.stride);
        if self.stride == 1 {
            while next < len && passed < known_len {
                let (record, other) = (records[next], known[passed]);
                records[kept] = record;
                kept += usize::from(record < other);
                next += usize::from(record <= other);
                passed += usize::from(record >= other);
            }
        }
        while next < len && passed < known_len {
            let order = self.key(records, next).cmp(self.key(known, passed));
            if order.is_lt() {
                self.shift(records, next, kept);
                kept += 1;
            }
            next += usize::from(order.is_le());
            passed += usize::from(order.is_ge());
        }
        records.drain(kept * self.stride..next * self.stride);
    }

    fn shift(self, records: &mut [u64], from: usize, to: usize) {
        let stride = self.stride;
        records.copy_within(from * stride..(from + 1) * stride, to * stride);
    }
}
