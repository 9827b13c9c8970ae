//! What a heuristic says of each node, asked once.

use crate::search::Stop;
use crate::search::heuristic::{DEAD, Estimator, FAILED, Heuristic};
use crate::search::memory::{Budget, List};
use crate::search::nodes::PathLength;

pub struct Estimates<'g> {
    estimator: Box<dyn Estimator + 'g>,
    width: usize,
    by_node: List<u64>,
    new_states: Vec<u64>,
    bounds: Vec<u64>,
}

impl<'g> Estimates<'g> {
    pub fn new(heuristic: &'g dyn Heuristic, width: usize, budget: &Budget) -> Self {
        Self {
            estimator: heuristic.estimator(),
            width,
            by_node: List::new(budget),
            new_states: Vec::new(),
            bounds: Vec::new(),
        }
    }

    /// Estimates those of the states that have just become nodes.
    pub fn add(&mut self, states: &[u64], numbers: &[u32]) -> Result<(), Stop> {
        self.new_states.clear();
        let mut next = self.by_node.len() as u32;
        for (state, &node) in states.chunks(self.width).zip(numbers) {
            if node == next {
                self.new_states.extend_from_slice(state);
                next += 1;
            }
        }
        self.estimator
            .estimate(&self.new_states, self.width, &mut self.bounds)?;
        self.by_node.extend(&self.bounds)
    }

    pub fn has_failed(&self, node: u32) -> bool {
        self.by_node[node as usize] == FAILED
    }

    /// A label with the node's estimate, unless the node is dead.
    #[inline]
    pub fn added(&self, label: PathLength, node: u32) -> Option<PathLength> {
        let cost = match self.by_node[node as usize] {
            DEAD => return None,
            FAILED => label.cost,
            bound => label.cost.saturating_add(bound).min(DEAD),
        };
        Some(PathLength { cost, ..label })
    }

    #[inline]
    pub fn taken(&self, label: PathLength, node: u32) -> PathLength {
        match self.by_node[node as usize] {
            DEAD | FAILED => label,
            bound => PathLength {
                cost: label.cost - bound,
                ..label
            },
        }
    }

    pub fn take_from(&self, labels: &mut [PathLength]) {
        for (node, label) in (0..).zip(labels).filter(|it| *it.1 != PathLength::NONE) {
            *label = self.taken(*label, node);
        }
    }
}
