//! Breadth-first search, one layer at a time and always in first-in-first-out order.
//!
//! A [`worker`] expands a run of parents and drops the successors that are already visited,
//! which is most of the work. The [`record`] takes what is left, run by run in order, and
//! adds the new states to the [`queue`]. The [`reorder_buffer`] lets many workers feed one record, and
//! the [`history`] finds paths afterwards.

mod history;
mod queue;
mod record;
mod reorder_buffer;
mod worker;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};

use web_time::Instant;

use super::batch::{STARTS_PER_BATCH, keys_of};
use super::memory::{Budget, List};
use super::pool::{LazyThreadPool, unpoisoned};
use super::store::Visited;
use super::{Control, Space, Stats, Stop};
pub use history::History;
use queue::Queue;
use record::Record;
use worker::{BfsWorker, Candidates};

/// States in a batch of a layer that is being read.
const PIECE: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BfsAim {
    Layers,
    LayersAndGoals,
    NearestGoal,
    BestGoal,
}

impl BfsAim {
    fn judges(self) -> bool {
        self != Self::Layers
    }
}

/// What all the threads of a search use.
struct BfsShared<'a> {
    space: &'a dyn Space,
    control: &'a Control,
    width: usize,
    purpose: BfsAim,
    /// Locked for writing only to grow.
    visited: RwLock<Visited>,
    queue: Mutex<Queue>,
}

impl BfsShared<'_> {
    fn visited(&self) -> RwLockReadGuard<'_, Visited> {
        unpoisoned(self.visited.read())
    }

    fn visited_mut(&self) -> RwLockWriteGuard<'_, Visited> {
        unpoisoned(self.visited.write())
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        unpoisoned(self.queue.lock())
    }
}

pub struct Bfs<'a> {
    shared: BfsShared<'a>,
    pub record: Record,
    /// The size of each finished layer.
    pub layers: List<u64>,
    /// The numbers of the states in the last of them.
    frontier: Range<u64>,
    workers: Vec<BfsWorker<'a>>,
    candidates: Candidates,
    pool: LazyThreadPool,
    /// The size of a dense store, while moving to one is still in question.
    dense_bytes: Option<u64>,
    budget: Budget,
}

impl<'a> Bfs<'a> {
    /// With `keep_paths` every state is kept, and otherwise only those still to be expanded.
    pub fn new(
        space: &'a dyn Space,
        control: &'a Control,
        purpose: BfsAim,
        keep_paths: bool,
    ) -> Self {
        let budget = Budget::new(control.max_memory);
        Self::within(space, control, purpose, keep_paths, budget)
    }

    /// On a budget that it may share.
    pub fn within(
        space: &'a dyn Space,
        control: &'a Control,
        purpose: BfsAim,
        keep_paths: bool,
        budget: Budget,
    ) -> Self {
        let width = space.width();
        let shared = BfsShared {
            space,
            control,
            width,
            purpose,
            visited: RwLock::new(Visited::hashed(width, &budget)),
            queue: Mutex::new(Queue::new(width, keep_paths, &budget)),
        };
        let rank_count = space.rank_count().filter(|_| control.dense);
        Self {
            workers: vec![BfsWorker::new(&shared)],
            shared,
            record: Record::new(keep_paths.then(|| List::new(&budget))),
            layers: List::new(&budget),
            frontier: 0..0,
            candidates: Candidates::default(),
            pool: LazyThreadPool::new(control.threads),
            dense_bytes: rank_count.map(|ranks| ranks.div_ceil(8)),
            budget,
        }
    }

    /// Builds the next layer, and says whether the search should go on. It should not when
    /// there are no more states, or when the record has a fault or the goal that was wanted.
    pub fn advance(&mut self) -> Result<bool, Stop> {
        self.record.depth = self.layers.len() as u64;
        if !self.shared.control.allows_moves(self.record.depth) {
            return self.confirm_nothing_lies_beyond().map(|()| false);
        }
        if !self.layers.is_empty() {
            self.shared.control.endure(self.expected_states())?;
        }
        self.consider_dense_store();
        let built = match self.layers.is_empty() {
            true => self.enter_starts(),
            false => self.expand_frontier(),
        };
        if self.record.is_decided(self.shared.purpose) {
            return Ok(false);
        }
        built?;
        if self.record.fault.is_some() || self.record.states == self.frontier.end {
            return Ok(false);
        }
        self.frontier = self.frontier.end..self.record.states;
        self.layers.push(self.frontier_len())?;
        Ok(true)
    }

    /// Visits the last finished layer in order, a piece at a time.
    pub fn read_frontier(
        &self,
        mut visit: impl FnMut(&[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut states = Vec::new();
        for start in self.frontier.clone().step_by(PIECE) {
            self.shared.control.check()?;
            let end = self.frontier.end.min(start + PIECE as u64);
            self.shared.queue().read(start..end, &mut states);
            visit(&states)?;
        }
        Ok(())
    }

    /// The number of the first state in the last layer that another search has visited. That
    /// one's space has the same keys, and no ranks.
    pub fn first_visited_by(&self, other: &Bfs) -> Result<Option<u64>, Stop> {
        let (space, visited) = (self.shared.space, other.shared.visited());
        let (mut worker, mut buffer, mut absent) = (space.worker(), Vec::new(), Vec::new());
        let (mut number, mut first) = (self.frontier.start, None);
        self.read_frontier(|states| {
            let count = states.len() / space.width();
            visited.sift(
                keys_of(space, &mut *worker, states, &mut buffer),
                &mut absent,
            );
            if first.is_none() && absent.len() < count {
                let before = absent
                    .iter()
                    .zip(0..)
                    .take_while(|(place, at)| **place == *at);
                first = Some(number + before.count() as u64);
            }
            number += count as u64;
            Ok(())
        })?;
        Ok(first)
    }

    pub fn stats(&self) -> Stats {
        Stats {
            store: self.shared.visited().kind(),
            visited: self.record.states,
            peak_bytes: self.budget.peak(),
            threads: self.workers.len(),
        }
    }

    pub fn into_layers(self) -> Vec<u64> {
        self.layers.into_vec()
    }

    fn frontier_len(&self) -> u64 {
        self.frontier.end - self.frontier.start
    }

    fn enter_starts(&mut self) -> Result<(), Stop> {
        for starts in self
            .shared
            .space
            .starts()
            .chunks(STARTS_PER_BATCH * self.shared.width)
        {
            self.workers[0].propose_starts(&self.shared, starts, &mut self.candidates)?;
            self.record.commit(&self.shared, &self.candidates)?;
            if self.record.is_decided(self.shared.purpose) {
                break;
            }
        }
        Ok(())
    }

    fn expand_frontier(&mut self) -> Result<(), Stop> {
        let tuning = &self.shared.control.tuning;
        let mut parents = self.frontier.clone();
        if self.pool.is_alone() || self.frontier_len() < tuning.shared_states {
            return self.expand_alone(parents);
        }
        // Workers differ a thousandfold in speed, so time a sample before calling for help.
        let sample = parents.start..parents.start + tuning.shared_states / 2;
        parents.start = sample.end;
        let began = Instant::now();
        self.expand_alone(sample)?;
        if self.record.is_decided(self.shared.purpose) {
            return Ok(());
        }
        let samples_left = (parents.end - parents.start) / (tuning.shared_states / 2).max(1);
        if began.elapsed().mul_f64(samples_left as f64) < tuning.shared_time {
            return self.expand_alone(parents);
        }
        let threads = self.pool.muster();
        self.workers
            .resize_with(threads, || BfsWorker::new(&self.shared));
        let (workers, record) = (&mut self.workers, &mut self.record);
        reorder_buffer::share_layer(&self.shared, &self.pool, workers, record, parents)
    }

    fn expand_alone(&mut self, mut parents: Range<u64>) -> Result<(), Stop> {
        let worker = &mut self.workers[0];
        while !parents.is_empty() && !self.record.is_decided(self.shared.purpose) {
            let run = take_front(&mut parents, worker.expander.batch_len());
            worker.propose(&self.shared, run, &mut self.candidates)?;
            self.record.commit(&self.shared, &self.candidates)?;
        }
        Ok(())
    }

    /// A move that fails lies beyond too: nobody knows where it would have led.
    fn confirm_nothing_lies_beyond(&mut self) -> Result<(), Stop> {
        let (worker, mut parents) = (&mut self.workers[0], self.frontier.clone());
        while !parents.is_empty() {
            let run = take_front(&mut parents, worker.expander.batch_len());
            worker.expand(&self.shared, run, &mut self.candidates)?;
            if self.candidates.len > 0 || self.candidates.failure.is_some() {
                return Err(Stop::Moves);
            }
        }
        Ok(())
    }

    /// About how many there will be with the next layer.
    fn expected_states(&self) -> u64 {
        let next_layer = match *self.layers {
            [.., before, last] => last.saturating_mul(last) / before,
            _ => (self.shared.space.starts().len() / self.shared.width) as u64,
        };
        self.record.states + next_layer.min(8 * self.record.states.max(1))
    }

    /// Every search begins with hashing, so that a small one never pays for a huge range of ranks.
    fn consider_dense_store(&mut self) {
        let Some(bytes) = self.dense_bytes else {
            return;
        };
        /// An array up to this size is weighed by time and not by memory…
        const SMALL: u64 = 32 << 20;
        /// …and clearing so many times the bytes takes about as long as a state's hash probes.
        const SMALL_FACTOR: u64 = 32;
        let control = self.shared.control;
        let is_small = bytes <= SMALL.min(control.max_memory.unwrap_or(u64::MAX) / 8);
        let factor = if is_small { SMALL_FACTOR } else { 1 };
        let allowance = control.tuning.dense_bytes_per_state.saturating_mul(factor);
        if bytes <= self.expected_states().saturating_mul(allowance) {
            self.dense_bytes = None;
            let worker = &mut *self.workers[0].expander.worker;
            // If the array does not fit, the hash store carries on.
            let _ = (self.shared.visited_mut()).make_dense(self.shared.space, worker, &self.budget);
        }
    }
}

/// Splits up to `len` numbers off the front of a range.
fn take_front(range: &mut Range<u64>, len: usize) -> Range<u64> {
    let start = range.start;
    range.start = range.end.min(start + len as u64);
    start..range.start
}
