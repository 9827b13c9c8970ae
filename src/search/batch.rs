//! Helpers for states laid end to end.

use std::ops::Range;

use super::{Abandoned, Space, Successors, Tuning, Worker};

pub const STARTS_PER_BATCH: usize = 512;
/// The most parents in a batch, so that a slow worker does not delay a stop for long.
const MOST_PARENTS: usize = 512;

/// A worker, with batches sized so that their successors stay in the cache.
pub struct Expander<'a> {
    pub worker: Box<dyn Worker + 'a>,
    pub successors: Successors,
    batch_words: usize,
    batch_len: usize,
}

impl<'a> Expander<'a> {
    pub fn new(space: &'a dyn Space, tuning: &Tuning) -> Self {
        Self {
            worker: space.worker(),
            successors: Successors::default(),
            batch_words: tuning.batch_words.max(1),
            batch_len: 1,
        }
    }

    /// How many parents to expand next.
    pub fn batch_len(&self) -> usize {
        self.batch_len
    }

    pub fn expand(&mut self, parents: &[u64]) -> Result<(), Abandoned> {
        self.worker.expand(parents, &mut self.successors)?;
        self.fit_batches(parents);
        Ok(())
    }

    pub fn expand_unseen(&mut self, parents: &[u64]) -> Result<(), Abandoned> {
        self.worker.expand_unseen(parents, &mut self.successors)?;
        self.fit_batches(parents);
        Ok(())
    }

    fn fit_batches(&mut self, parents: &[u64]) {
        let words = self.successors.states.len().max(parents.len()).max(1);
        let fitting = self.batch_words * self.successors.ends.len() / words;
        self.batch_len = fitting.clamp(1, MOST_PARENTS.min(4 * self.batch_len));
    }
}

impl Successors {
    /// The places of one parent's successors.
    pub(super) fn of(&self, parent: usize) -> Range<usize> {
        let start = parent.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[parent] as usize
    }

    /// The cost of the move to the successor at `place`.
    pub(super) fn cost(&self, place: usize, has_costs: bool) -> u64 {
        if has_costs { self.costs[place] } else { 1 }
    }
}

/// The keys of `states`, which `buffer` holds only if they differ from the states.
pub fn keys_of<'a>(
    space: &dyn Space,
    worker: &mut dyn Worker,
    states: &'a [u64],
    buffer: &'a mut Vec<u64>,
) -> &'a [u64] {
    if !space.has_keys() || states.is_empty() {
        return states;
    }
    worker.keys(states, buffer);
    buffer
}

#[inline(always)]
pub fn nth(states: &[u64], width: usize, index: usize) -> &[u64] {
    &states[index * width..][..width]
}

/// Each state of a batch, with its own of some results.
pub fn paired<'a, T>(
    states: &'a [u64],
    results: &'a mut [T],
) -> impl Iterator<Item = (&'a [u64], &'a mut T)> {
    let width = states.len() / results.len().max(1);
    states.chunks_exact(width.max(1)).zip(results)
}

/// Appends the states at the chosen places to `out`.
pub fn gather(states: &[u64], width: usize, chosen: &[u32], out: &mut Vec<u64>) {
    fn fixed<const WIDTH: usize>(states: &[u64], chosen: &[u32], out: &mut Vec<u64>) {
        let (states, _) = states.as_chunks::<WIDTH>();
        out.extend(chosen.iter().flat_map(|&place| states[place as usize]));
    }
    match width {
        1 => out.extend(chosen.iter().map(|&place| states[place as usize])),
        2 => fixed::<2>(states, chosen, out),
        3 => fixed::<3>(states, chosen, out),
        4 => fixed::<4>(states, chosen, out),
        _ => {
            for &place in chosen {
                out.extend_from_slice(nth(states, width, place as usize));
            }
        }
    }
}
