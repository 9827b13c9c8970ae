//! The layer of every state that a sweep has reached, and the way back through the layers.

use super::layout::{BitLayout, BitPlace};
use super::{Product, legal_entries};
use crate::search::memory::{Budget, List, Words};
use crate::search::{Control, Stop, prefetch};

/// Bit planes: the `k`th has bit `k` of each state's depth.
#[derive(Default)]
pub struct Depths(Vec<Words>);

impl Depths {
    /// A layer comes as a list, or else as an array.
    pub fn record(
        &mut self,
        depth: u64,
        list: &[BitPlace],
        array: &[u64],
        layout: &BitLayout,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if depth >> self.0.len() != 0 {
            self.0.push(Words::zeroed(layout.words(), budget)?);
        }
        for power in super::ones(depth) {
            let plane = self.0[power].plain();
            for (word, bit) in list.iter().map(|it| it.locate(layout.row_words())) {
                plane[word] |= bit;
            }
            std::iter::zip(plane, array).for_each(|(word, new)| *word |= new);
        }
        Ok(())
    }

    /// Takes a state out of `seen`, if it is there and so deep.
    fn take(&mut self, seen: &mut [u64], index: usize, depth: u64) -> bool {
        let (word, bit) = (index / 64, index % 64);
        let agrees = |(power, plane): (usize, &mut Words)| {
            (plane.plain()[word] >> bit ^ depth >> power) & 1 == 0
        };
        let is_there = seen[word] >> bit & 1 == 1 && self.0.iter_mut().enumerate().all(agrees);
        seen[word] ^= u64::from(is_there) << bit;
        is_there
    }
}

/// The states on shortest paths to some goals, found a layer at a time from the last.
pub struct Ancestry<'a> {
    pub product: &'a Product,
    pub layout: &'a BitLayout,
    pub depths: Depths,
    pub seen: &'a mut [u64],
}

/// For one rule: each factor that it has a table for, and by that factor's new value, how far away
/// the bits of the old ones lie.
type Inverse = Vec<(usize, Vec<Vec<isize>>)>;

/// Their origins are looked up together, so that the waits for memory overlap.
const STATES_PER_BATCH: usize = 64;

impl Ancestry<'_> {
    /// `visit` is given a depth, and the coordinates of some of its states end to end.
    pub fn trace(
        mut self,
        goals: &[Vec<u32>],
        depth: u64,
        control: &Control,
        budget: &Budget,
        mut visit: impl FnMut(u64, &[u32]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (inverses, factors) = (self.inverses(), self.product.sizes.len());
        let (mut layer, mut earlier) = (List::new(budget), List::new(budget));
        let mut candidates = Vec::from_iter(goals.iter().map(|it| self.layout.index(it)));
        candidates.retain(|&it| self.depths.take(self.seen, it, depth));
        layer.extend(&candidates)?;
        let mut states = Vec::new();
        for depth in (0..=depth).rev() {
            for batch in layer.chunks(STATES_PER_BATCH) {
                control.check()?;
                states.resize(batch.len() * factors, 0);
                candidates.clear();
                for (&index, state) in batch.iter().zip(states.chunks_mut(factors)) {
                    self.layout.spell(index, state);
                    inverses
                        .iter()
                        .for_each(|it| add_origins(it, state, index, &mut candidates));
                }
                visit(depth, &states)?;
                candidates
                    .iter()
                    .for_each(|it| prefetch(self.seen, it / 64));
                candidates.retain(|&it| depth > 0 && self.depths.take(self.seen, it, depth - 1));
                earlier.extend(&candidates)?;
            }
            std::mem::swap(&mut layer, &mut earlier);
            earlier.clear();
        }
        Ok(())
    }

    fn inverses(&self) -> Vec<Inverse> {
        let invert = |(factor, table): (usize, &Option<Vec<u32>>)| {
            let unit = (0..self.product.sizes.len()).map(|it| u32::from(it == factor));
            let stride = self.layout.index(&Vec::from_iter(unit)) as isize;
            let mut origins = vec![Vec::new(); table.as_ref()?.len()];
            for (old, new) in legal_entries(table.as_ref()?) {
                origins[new as usize].push((old as isize - new as isize) * stride);
            }
            Some((factor, origins))
        };
        let rules = self.product.rules.iter();
        rules
            .map(|it| it.tables.iter().enumerate().filter_map(invert).collect())
            .collect()
    }
}

/// Appends the index of each state that a rule takes to this one.
fn add_origins(inverse: &Inverse, state: &[u32], mut index: usize, out: &mut Vec<usize>) {
    let olds = inverse
        .iter()
        .map(|(factor, origins)| &origins[state[*factor] as usize][..]);
    let mut has_choices = false;
    for steps in olds.clone() {
        match steps {
            [] => return,
            [step] => index = index.wrapping_add_signed(*step),
            _ => has_choices = true,
        }
    }
    let first = out.len();
    out.push(index);
    for steps in olds.take_while(|_| has_choices).filter(|it| it.len() > 1) {
        for partial in out.split_off(first) {
            out.extend(steps.iter().map(|&it| partial.wrapping_add_signed(it)));
        }
    }
}
