//! A table of how far states are from the starts of a space. With the space run backward from
//! its goals, that is a heuristic.

use super::batch::{Expander, keys_of};
use super::dijkstra::{Heap, HeapEntry};
use super::heuristic::{DEAD, Estimator, Heuristic};
use super::memory::{Budget, List};
use super::store::KeyTable;
use super::{Abandoned, Control, Space, Stop, Worker};

pub struct Distances {
    keys: KeyTable,
    /// By number. A greater cost counts as the greatest that fits.
    costs: List<u32>,
    /// What every state that is not settled costs at least.
    beyond: u64,
    pub bytes: u64,
}

impl Distances {
    /// Goes on until it has `most` states or has passed the cost `farthest`.
    pub fn of(
        space: &dyn Space,
        most: usize,
        farthest: u64,
        control: &Control,
    ) -> Result<Self, Stop> {
        let (width, budget) = (space.width(), Budget::new(control.max_memory));
        let mut table = Self {
            keys: KeyTable::new(width, &budget),
            costs: List::new(&budget),
            beyond: DEAD,
            bytes: 0,
        };
        let mut expander = Expander::new(space, &control.tuning);
        let (mut heap, mut level) = (Heap::new(&budget), List::new(&budget));
        let (mut buffer, mut numbers, mut parents) = (Vec::new(), Vec::new(), Vec::new());
        let mut offer =
            |table: &mut Self, heap: &mut Heap, keys: &[u64], cost_of: &dyn Fn(usize) -> u64| {
                table.keys.number(keys, &mut numbers)?;
                table.costs.lengthen(table.keys.len(), u32::MAX)?;
                for (place, &node) in numbers.iter().enumerate() {
                    let cost = cost_of(place).min(u64::from(u32::MAX - 1));
                    if cost < u64::from(table.costs[node as usize]) {
                        table.costs[node as usize] = cost as u32;
                        heap.push(HeapEntry {
                            cost,
                            moves: 0,
                            node,
                        })?;
                    }
                }
                Ok::<(), Stop>(())
            };
        let starts = keys_of(space, &mut *expander.worker, space.starts(), &mut buffer);
        offer(&mut table, &mut heap, starts, &|_| 0)?;
        'levels: while heap.pop_level(&mut level)? {
            level.retain(|entry| entry.cost == u64::from(table.costs[entry.node as usize]));
            let mut rest = &level[..];
            while let Some(&HeapEntry { cost, .. }) = rest.first() {
                control.check()?;
                if table.len() >= most || cost > farthest {
                    table.beyond = cost;
                    break 'levels;
                }
                let batch;
                (batch, rest) = rest.split_at(rest.len().min(expander.batch_len()));
                parents.clear();
                // A key is itself a state, and stands for all that share it.
                parents.extend(batch.iter().flat_map(|entry| table.keys.key(entry.node)));
                expander.expand(&parents)?;
                let (worker, successors) = (&mut *expander.worker, &expander.successors);
                let keys = keys_of(space, worker, &successors.states, &mut buffer);
                let cost_of =
                    |place| cost.saturating_add(successors.cost(place, space.has_costs()));
                offer(&mut table, &mut heap, keys, &cost_of)?;
            }
        }
        table.bytes = budget.peak();
        Ok(table)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Gives `visit` the place of each key, and the least that its state can be from a start.
    pub fn look_up(&self, keys: &[u64], mut visit: impl FnMut(usize, u64)) {
        self.keys.find_each(keys, |place, number| {
            let cost = number.map_or(DEAD, |number| self.costs[number as usize].into());
            visit(place, cost.min(self.beyond));
        });
    }
}

/// The distances of a space that is run backward, as a heuristic for the same space run forward.
pub struct Perimeter<'a> {
    pub backward: &'a dyn Space,
    pub distances: Distances,
}

impl Heuristic for Perimeter<'_> {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        by_keys(self.backward, |keys, bounds| {
            (self.distances).look_up(keys, |place, cost| bounds[place] = bounds[place].max(cost));
        })
    }
}

/// Calls every state dead that the table has not met.
pub(super) struct Neighbourhood<'a> {
    pub space: &'a dyn Space,
    pub near: &'a Distances,
}

impl Heuristic for Neighbourhood<'_> {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        by_keys(self.space, |keys, bounds| {
            self.near.keys.find_each(keys, |place, number| {
                if number.is_none() {
                    bounds[place] = DEAD;
                }
            });
        })
    }
}

/// `raise` is given the states' keys.
fn by_keys<'a>(
    space: &'a dyn Space,
    raise: impl Fn(&[u64], &mut [u64]) + Send + 'a,
) -> Box<dyn Estimator + 'a> {
    Box::new(KeyLookup {
        space,
        worker: space.worker(),
        keys: Vec::new(),
        raise,
    })
}

struct KeyLookup<'a, F> {
    space: &'a dyn Space,
    worker: Box<dyn Worker + 'a>,
    keys: Vec<u64>,
    raise: F,
}

impl<F: Fn(&[u64], &mut [u64]) + Send> Estimator for KeyLookup<'_, F> {
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned> {
        let keys = keys_of(self.space, &mut *self.worker, states, &mut self.keys);
        (self.raise)(keys, bounds);
        Ok(())
    }
}
