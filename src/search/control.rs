//! The limits on a search, and what other threads can see of it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::pool::unpoisoned;
use super::trace::{Event, Trace};
use super::{Pace, Stop, Successors};

/// The default is one thread and no limits.
#[derive(Clone, Debug)]
pub struct Control {
    /// The most threads to use, the caller's included.
    pub threads: usize,
    /// Stop once more states than this have been met.
    pub max_states: Option<u64>,
    /// Stop rather than enter a state that is more moves than this from a start.
    pub max_moves: Option<u64>,
    /// Give up between two layers if the next would bring the states to about this many. Unlike
    /// `max_states`, where it strikes does not depend on batches or threads.
    pub node_budget: Option<u64>,
    pub deadline: Option<Instant>,
    /// Bytes for the search's own stores and frontiers.
    pub max_memory: Option<u64>,
    /// Set this from anywhere to stop the search.
    pub interrupt: Arc<AtomicBool>,
    /// For a search on one thread that should take only a share of the time.
    pub pace: Option<Arc<Pace>>,
    pub progress: Arc<Progress>,
    /// Whether an array over the space's ranks may replace the hash store.
    pub dense: bool,
    pub tuning: Tuning,
    pub trace: Option<Arc<Trace>>,
}

impl Default for Control {
    fn default() -> Self {
        Self {
            threads: 1,
            max_states: None,
            max_moves: None,
            node_budget: None,
            deadline: None,
            max_memory: None,
            interrupt: Arc::default(),
            pace: None,
            progress: Arc::default(),
            dense: true,
            tuning: Tuning::default(),
            trace: None,
        }
    }
}

impl Control {
    /// Fails once the search is interrupted or out of time.
    pub fn check(&self) -> Result<(), Stop> {
        if let Some(pace) = self.pace.as_ref().filter(|_| !self.interrupt.load(Relaxed)) {
            pace.keep();
        }
        if self.interrupt.load(Relaxed) {
            Err(Stop::Interrupted)
        } else if self.deadline.is_some_and(|end| Instant::now() >= end) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Publishes how far the search has come, and fails if that is too many states.
    pub fn report(&self, states: u64, depth: u64) -> Result<(), Stop> {
        self.progress.states.store(states, Relaxed);
        self.progress.depth.store(depth, Relaxed);
        if let Some(listener) = self.progress.listener.get() {
            listener(&self.progress);
        }
        match self.max_states {
            Some(most) if states > most => Err(Stop::States),
            _ => Ok(()),
        }
    }

    pub(super) fn endure(&self, states: u64) -> Result<(), Stop> {
        match self.node_budget {
            Some(most) if states > most => Err(Stop::Patience),
            _ => Ok(()),
        }
    }

    pub(super) fn trace(&self, event: Event) {
        self.trace
            .iter()
            .for_each(|trace| trace.note(event.clone()));
    }

    pub(super) fn trace_batch(&self, parents: &[u64], successors: &Successors) {
        if let Some(trace) = &self.trace {
            trace.note_batch(parents, successors);
        }
    }

    pub(super) fn allows_moves(&self, moves: u64) -> bool {
        self.max_moves.is_none_or(|most| moves <= most)
    }
}

/// How far a running search has come.
#[derive(Debug, Default)]
pub struct Progress {
    states: AtomicU64,
    depth: AtomicU64,
    best: Mutex<Option<i64>>,
    /// Its bits are flipped, so that the default is no bound.
    upper_bound: AtomicU64,
    /// Is called at each report, for a host that has no other thread to look with.
    pub listener: OnceLock<fn(&Self)>,
}

impl Progress {
    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    /// The moves to the layer in hand or, in a search by cost, its cost.
    pub fn depth(&self) -> u64 {
        self.depth.load(Relaxed)
    }

    /// The cost of the best solution that is known, or the value of its objective.
    pub fn best(&self) -> Option<i64> {
        *unpoisoned(self.best.lock())
    }

    pub fn set_best(&self, best: i64) {
        *unpoisoned(self.best.lock()) = Some(best);
    }

    /// The search need keep no path that costs more.
    pub(super) fn upper_bound(&self) -> u64 {
        !self.upper_bound.load(Relaxed)
    }

    pub fn set_upper_bound(&self, cost: u64) {
        self.upper_bound.store(!cost, Relaxed);
    }
}

/// Thresholds that change the speed and never an answer.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// About how many words of successors to ask of a worker at once.
    pub batch_words: usize,
    /// A layer is shared among threads when it has this many states…
    pub shared_states: u64,
    /// …and is expected to take one thread this long.
    pub shared_time: Duration,
    /// A dense store takes over once it costs at most this many bytes for each state met.
    pub dense_bytes_per_state: u64,
    /// In a product, a layer with fewer states than this counts as thin whatever the rules.
    pub thin_states: u64,
    /// In a large search, a thread works as if its memory held no more words than this.
    pub most_worker_words: usize,
}

impl Tuning {
    /// Takes every path meant for large searches at once, so that small tests reach them.
    #[cfg(test)]
    pub const EAGER: Self = Self {
        batch_words: 8,
        shared_states: 2,
        shared_time: Duration::ZERO,
        dense_bytes_per_state: 1 << 16,
        thin_states: 40,
        most_worker_words: 16,
    };
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            batch_words: 1024,
            shared_states: 256,
            shared_time: Duration::from_micros(400),
            dense_bytes_per_state: 16,
            thin_states: 0,
            most_worker_words: usize::MAX,
        }
    }
}
