//! Runs that are waiting to be merged, kept few enough to be merged at once.

use super::ExternalError;
use super::sorted::SortedRun;
use super::sorter::ExternalSorter;

/// This many runs of like size become one. Each is an open file, and a block in memory.
const FAN_IN: usize = 32;

#[derive(Default)]
pub struct PendingRuns {
    pub runs: Vec<SortedRun>,
}

impl PendingRuns {
    pub fn add(&mut self, run: SortedRun) {
        self.runs.extend(Some(run).filter(|it| it.states > 0));
    }

    /// Only runs of like size are merged, so a state is copied just a few times.
    pub fn settle(&mut self, sorter: &mut ExternalSorter) -> Result<(), ExternalError> {
        let class = |run: &SortedRun| run.states.ilog(FAN_IN as u64);
        loop {
            self.runs.sort_by_key(|run| run.states);
            let mut windows = self.runs.windows(FAN_IN);
            let Some(first) = windows.position(|it| class(&it[0]) == class(&it[FAN_IN - 1])) else {
                return Ok(());
            };
            let alike = self.runs.drain(first..first + FAN_IN).collect();
            self.add(sorter.merge(alike, Vec::new(), sorter.shared.writer()?, false)?);
        }
    }
}
