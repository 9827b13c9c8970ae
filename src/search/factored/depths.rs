//! The layer of every state that a sweep has reached, and the way back through the layers.

use super::layout::{BitLayout, BitPlace};
use super::{Product, legal_entries};
use crate::search::memory::{Budget, List, Words};
use crate::search::{Control, Stop};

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

/// For one rule: each factor that it has a table for, and the old values for each new one.
type Inverse = Vec<(usize, Vec<Vec<u32>>)>;

impl Ancestry<'_> {
    /// `visit` is given each depth, with the coordinates of its states end to end.
    pub fn trace(
        mut self,
        goals: &[Vec<u32>],
        depth: u64,
        control: &Control,
        budget: &Budget,
        mut visit: impl FnMut(u64, &[u32]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (inverses, strides) = (self.inverses(), self.strides());
        let index_of = |state: &[u32]| {
            std::iter::zip(state, &strides)
                .map(|(&at, stride)| at as usize * stride)
                .sum()
        };
        let (mut layer, mut earlier) = (List::new(budget), List::new(budget));
        for goal in goals {
            if self.depths.take(self.seen, index_of(goal), depth) {
                layer.extend(goal)?;
            }
        }
        visit(depth, &layer)?;
        for depth in (0..depth).rev() {
            for state in layer.chunks_mut(strides.len()) {
                control.check()?;
                let index = index_of(state);
                let mut offer =
                    |origin: &[u32], index| match self.depths.take(self.seen, index, depth) {
                        true => earlier.extend(origin),
                        false => Ok(()),
                    };
                for inverse in &inverses {
                    each_origin(inverse, &strides, state, index, &mut offer)?;
                }
            }
            std::mem::swap(&mut layer, &mut earlier);
            earlier.clear();
            visit(depth, &layer)?;
        }
        Ok(())
    }

    fn inverses(&self) -> Vec<Inverse> {
        let invert = |(factor, table): (usize, &Option<Vec<u32>>)| {
            let mut origins = vec![Vec::new(); table.as_ref()?.len()];
            legal_entries(table.as_ref()?)
                .for_each(|(old, new)| origins[new as usize].push(old as u32));
            Some((factor, origins))
        };
        let rules = self.product.rules.iter();
        rules
            .map(|it| it.tables.iter().enumerate().filter_map(invert).collect())
            .collect()
    }

    /// How far a step in each coordinate moves a state's bit.
    fn strides(&self) -> Vec<usize> {
        let factors = self.product.sizes.len();
        let stride = |factor| {
            let unit = Vec::from_iter((0..factors).map(|it| u32::from(it == factor)));
            let place = self.layout.place(&unit);
            64 * self.layout.row_words() * place.row as usize + place.column as usize
        };
        (0..factors).map(stride).collect()
    }
}

/// Leaves `state` as it was. `index` is that of its bit.
fn each_origin(
    inverse: &[(usize, Vec<Vec<u32>>)],
    strides: &[usize],
    state: &mut [u32],
    index: usize,
    visit: &mut impl FnMut(&[u32], usize) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let Some(((factor, origins), rest)) = inverse.split_first() else {
        return visit(state, index);
    };
    let (new, stride) = (state[*factor], strides[*factor]);
    for &old in &origins[new as usize] {
        state[*factor] = old;
        each_origin(
            rest,
            strides,
            state,
            index - new as usize * stride + old as usize * stride,
            visit,
        )?;
    }
    state[*factor] = new;
    Ok(())
}
