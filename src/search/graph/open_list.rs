//! Nodes that wait their turn, the nearest first.

use std::collections::BTreeMap;

use super::Distance;
use crate::search::Stop;
use crate::search::memory::{Budget, List};

pub struct OpenList {
    waiting: BTreeMap<Distance, List<u32>>,
    budget: Budget,
}

impl OpenList {
    pub fn new(budget: &Budget) -> Self {
        Self {
            waiting: BTreeMap::new(),
            budget: budget.clone(),
        }
    }

    pub fn add(&mut self, node: u32, distance: Distance) -> Result<(), Stop> {
        let layer = self.waiting.entry(distance);
        layer.or_insert_with(|| List::new(&self.budget)).push(node)
    }

    /// The nearest nodes in the order of their arrival, less those that a shorter way has reached since.
    pub fn next(&mut self, distances: &[Distance]) -> Result<Option<(Distance, List<u32>)>, Stop> {
        while let Some((distance, mut layer)) = self.waiting.pop_first() {
            layer.retain(|&node| distances[node as usize] == distance);
            if layer.is_empty() {
                continue;
            }
            return match i64::try_from(distance.cost) {
                Ok(_) => Ok(Some((distance, layer))),
                Err(_) => Err(Stop::CostOverflow),
            };
        }
        Ok(None)
    }
}
