//! What every kind of search can report.

use super::Abandoned;

/// Why a search ended before it had its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    States,
    Moves,
    /// The search is larger than `Control::node_budget`.
    Patience,
    Time,
    /// The budget would be passed, or the system refused an allocation.
    Memory,
    Interrupted,
    /// A worker or a visitor gave up.
    Abandoned,
    /// Every state still to be visited costs more than `i64::MAX` to reach.
    CostOverflow,
    /// A path could not be retraced, because states with one key do not behave alike.
    Inconsistent,
}

impl From<Abandoned> for Stop {
    fn from(_: Abandoned) -> Self {
        Self::Abandoned
    }
}

/// How any search ends: at a goal, with `None` once it has shown that there is none, or unfinished.
pub type Ending<Goal, Fault = SearchFault> = Result<Option<Goal>, Unfinished<Fault>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished<Fault = SearchFault> {
    Stopped(Stop),
    /// The first failure in move order.
    Failed(Fault),
}

impl<Reason: Into<Stop>, Fault> From<Reason> for Unfinished<Fault> {
    fn from(stop: Reason) -> Self {
        Self::Stopped(stop.into())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path {
    /// The first state's place among the starts.
    pub start: usize,
    /// For each move, the place of its result among the successors of the state before.
    pub choices: Vec<u32>,
    /// The states end to end, the start included.
    pub states: Vec<u64>,
}

impl Path {
    pub fn moves(&self) -> usize {
        self.choices.len()
    }

    pub fn last_state(&self) -> &[u64] {
        let width = self.states.len() / (self.moves() + 1);
        &self.states[self.states.len() - width..]
    }
}

/// Something that could not be worked out in a reachable state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchFault {
    /// Ends in that state.
    pub path: Path,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The state's first failing move, which comes after this many of its successors.
    Expanding {
        after: u32,
    },
    Judging,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    /// The store in use at the end.
    pub store: StoreKind,
    /// States met, an unfinished layer's included.
    pub visited: u64,
    /// The most that the stores and frontiers held at once.
    pub peak_bytes: u64,
    /// The most threads that worked at once.
    pub threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreKind {
    Hash,
    /// An array over the ranks.
    Dense,
    /// There was no search.
    None,
    /// The nodes along one path, and at most a table of some others.
    Path,
    /// Sorted layers in a folder.
    Disk(ProcessUsage),
    /// This process's share of the sorted layers.
    Cluster(ProcessUsage),
}

/// What one process of a large search took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProcessUsage {
    /// How many an earlier run had finished.
    pub resumed_layers: u64,
    /// In the layers that this run built.
    pub built_states: u64,
    pub built_bytes: u64,
    pub peak_disk_bytes: u64,
    pub sent_bytes: u64,
}
