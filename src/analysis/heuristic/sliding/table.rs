//! One pattern's table: for each placing of its values, how many moves of those values alone
//! bring them home.
//!
//! Moving the pivot among the other values is free, so the search takes all the places that the
//! pivot can wander to as one state, a set of bits.

use std::sync::atomic::Ordering::Relaxed;

use super::bits_for;
use crate::analysis::Slides;
use crate::search::memory::{Budget, List, Words};
use crate::search::{Control, Stop, prefetch};

/// Half of this is room enough for the moves of one state.
const MOST_CANDIDATES: usize = 2048;
/// How many look-ups a prefetch runs ahead.
const AHEAD: usize = 48;
const PLACE_BITS: u32 = 25;
/// A greater one is kept as this, which is still a lower bound.
const GREATEST_DISTANCE: u64 = (1 << (32 - PLACE_BITS)) - 1;

/// A byte for each index, which is the values' places side by side.
pub struct Table(Words);

/// Some placing, and places of the pivot.
#[derive(Clone, Copy, Default)]
struct PatternState {
    index: u32,
    pivots: u32,
    /// The places that the pattern's values leave.
    free: u32,
}

/// For each byte of a set of places, the neighbours of its members.
struct Spread([[u32; 256]; 4]);

impl Spread {
    fn new(slides: &Slides) -> Self {
        let of_byte = |byte: usize, members: usize| {
            let places = (0..8)
                .filter(|bit| members >> bit & 1 == 1)
                .map(|bit| 8 * byte + bit);
            let neighbours = places
                .filter_map(|place| slides.neighbours.get(place))
                .flatten();
            neighbours.fold(0, |all, place| all | 1 << place)
        };
        Self(std::array::from_fn(|byte| {
            std::array::from_fn(|members| of_byte(byte, members))
        }))
    }

    #[inline(always)]
    fn around(&self, places: u32) -> u32 {
        let bytes = places.to_le_bytes();
        (0..4).fold(0, |all, byte| all | self.0[byte][usize::from(bytes[byte])])
    }

    #[inline(always)]
    fn flood(&self, mut places: u32, free: u32) -> u32 {
        loop {
            let more = places | self.around(places) & free;
            if more == places {
                return places;
            }
            places = more;
        }
    }
}

/// The bytes that a pattern's table keeps, and those that building it takes besides.
pub fn footprint(places: usize, values: usize) -> (u64, u64) {
    let indices = 1 << (bits_for(places) as usize * values);
    (indices, 4 * (indices + placings(places, values)))
}

pub fn placings(places: usize, values: usize) -> u64 {
    (0..values).map(|taken| (places - taken) as u64).product()
}

/// Half a word for each index: the places that the pivot has been met in, below the distance.
struct Records(Words);

impl Records {
    /// Keeps the candidates that are new, each with all the places that its pivot can reach.
    fn admit(
        &mut self,
        candidates: &[PatternState],
        distance: u64,
        spread: &Spread,
        next: &mut List<PatternState>,
    ) -> Result<(), Stop> {
        let records = self.0.plain();
        let locate = |state: &PatternState| (state.index as usize / 2, state.index % 2 * 32);
        let (mut unseen, mut count) = ([0u16; MOST_CANDIDATES], 0);
        candidates
            .iter()
            .take(AHEAD)
            .for_each(|it| prefetch(records, locate(it).0));
        for (at, state) in candidates.iter().enumerate() {
            candidates
                .get(at + AHEAD)
                .inspect(|it| prefetch(records, locate(it).0));
            let (word, shift) = locate(state);
            unseen[count] = at as u16;
            count += usize::from((records[word] >> shift) as u32 & state.pivots == 0);
        }
        for state in unseen[..count]
            .iter()
            .map(|&at| candidates[usize::from(at)])
        {
            let (word, shift) = locate(&state);
            let before = (records[word] >> shift) as u32;
            if before & state.pivots == 0 {
                let pivots = spread.flood(state.pivots, state.free);
                let first = u64::from(before == 0) * (distance << PLACE_BITS);
                records[word] |= (first | u64::from(pivots)) << shift;
                next.push(PatternState { pivots, ..state })?;
            }
        }
        Ok(())
    }

    fn into_table(mut self, budget: &Budget) -> Result<Table, Stop> {
        let mut table = Words::zeroed(self.0.len().div_ceil(4), budget)?;
        let two = |word: u64| (word as u32 >> PLACE_BITS) as u64 | word >> (32 + PLACE_BITS) << 8;
        for (eight, records) in table.plain().iter_mut().zip(self.0.plain().chunks(4)) {
            *eight = records
                .iter()
                .rev()
                .fold(0, |all, &word| all << 16 | two(word));
        }
        Ok(Table(table))
    }
}

impl Table {
    pub fn build(
        slides: &Slides,
        pattern: &[usize],
        budget: &Budget,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (bits, spread) = (bits_for(slides.len()), Spread::new(slides));
        let mut records = Records(Words::zeroed(
            1 << (bits as usize * pattern.len() - 1),
            budget,
        )?);
        let (mut layer, mut next) = (List::new(budget), List::new(budget));
        let home = PatternState {
            index: (pattern.iter().rev()).fold(0, |index, &place| index << bits | place as u32),
            pivots: 1 << slides.pivot,
            free: pattern
                .iter()
                .fold((1 << slides.len()) - 1, |free, place| free ^ 1 << place),
        };
        records.admit(&[home], 0, &spread, &mut layer)?;
        let around: [u32; 32] = std::array::from_fn(|place| spread.around(1 << place));
        let mut candidates = [PatternState::default(); MOST_CANDIDATES];
        let mut distance = 0;
        while !layer.is_empty() {
            distance = GREATEST_DISTANCE.min(distance + 1);
            let mut count = 0;
            for state in layer.iter() {
                count += state.moves(
                    pattern.len() as u32,
                    bits,
                    &around,
                    &mut candidates[count..],
                );
                if count > MOST_CANDIDATES / 2 {
                    control.check()?;
                    records.admit(&candidates[..count], distance, &spread, &mut next)?;
                    count = 0;
                }
            }
            records.admit(&candidates[..count], distance, &spread, &mut next)?;
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        drop((layer, next));
        records.into_table(budget)
    }

    #[inline(always)]
    pub fn distance(&self, index: u32) -> u8 {
        (self.0[index as usize / 8].load(Relaxed) >> (index % 8 * 8)) as u8
    }

    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch(&self.0, index as usize / 8);
    }
}

impl PatternState {
    /// Writes the states where one value has slid into a place of the pivot, and counts them.
    #[inline(always)]
    fn moves(self, values: u32, bits: u32, around: &[u32; 32], out: &mut [Self]) -> usize {
        let mut count = 0;
        for shift in (0..values).map(|value| value * bits) {
            let from = self.index >> shift & ((1 << bits) - 1);
            let mut targets = around[from as usize % 32] & self.pivots;
            // Two at a time and without a branch, since how many there are cannot be foreseen.
            loop {
                for _ in 0..2 {
                    let to = targets.trailing_zeros() % 32;
                    out[count] = Self {
                        index: self.index ^ (from ^ to) << shift,
                        pivots: 1 << from,
                        free: self.free ^ (1 << from | 1 << to),
                    };
                    count += usize::from(targets != 0);
                    targets &= targets.wrapping_sub(1);
                }
                if targets == 0 {
                    break;
                }
            }
        }
        count
    }
}
