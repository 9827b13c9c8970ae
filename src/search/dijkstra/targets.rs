//! The nodes that a search may end at.

use super::HeapEntry;
use crate::search::Stop;
use crate::search::memory::{Budget, List};
use crate::search::nodes::PathLength;

/// The nodes that share the lowest score, and then the lowest label, of all offered.
pub struct Targets {
    pub best: Option<(i64, PathLength)>,
    pub(super) nodes: List<u32>,
}

impl Targets {
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            best: None,
            nodes: List::new(budget),
        }
    }

    pub(super) fn offer(&mut self, score: i64, entry: HeapEntry) -> Result<(), Stop> {
        let merit = (score, entry.label());
        if self.best.is_none_or(|best| merit < best) {
            self.best = Some(merit);
            self.nodes.clear();
        }
        if self.best == Some(merit) {
            self.nodes.push(entry.node)?;
        }
        Ok(())
    }

    pub(super) fn label(&self) -> PathLength {
        self.best.map_or(PathLength::NONE, |(_, label)| label)
    }
}
