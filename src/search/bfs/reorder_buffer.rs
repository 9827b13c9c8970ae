//! A reorder buffer, which shares a layer among threads and keeps it in order.
//!
//! Threads take numbered runs of parents and hand in their candidates. Whoever hands in
//! the run that is next in line records it, and any that were waiting behind it. There
//! are no rounds, so a thread waits only when it is far ahead of another.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard};

use super::BfsShared;
use super::record::Record;
use super::worker::{BfsWorker, Candidates};
use crate::search::Stop;
use crate::search::pool::{LazyThreadPool, unpoisoned};

const BATCHES_PER_RUN: u64 = 8;
/// How many runs may be unrecorded, for each thread.
const LEAD: usize = 16;

pub fn share_layer(
    shared: &BfsShared,
    pool: &LazyThreadPool,
    workers: &mut [BfsWorker],
    record: &mut Record,
    layer: Range<u64>,
) -> Result<(), Stop> {
    let reorder_buffer = ReorderBuffer {
        shared,
        longest_run: (layer.end - layer.start).div_ceil(4 * workers.len() as u64),
        most_pending: LEAD * workers.len(),
        record: Mutex::new(record),
        desk: Mutex::new(BufferState {
            parents: layer,
            ..BufferState::default()
        }),
        moved_on: Condvar::new(),
    };
    pool.run(workers, |worker| reorder_buffer.work(worker));
    reorder_buffer.desk().ending.unwrap_or(Ok(()))
}

struct ReorderBuffer<'a> {
    shared: &'a BfsShared<'a>,
    longest_run: u64,
    most_pending: usize,
    record: Mutex<&'a mut Record>,
    desk: Mutex<BufferState>,
    moved_on: Condvar,
}

#[derive(Default)]
struct BufferState {
    /// Those not yet taken.
    parents: Range<u64>,
    /// The number of the first pending run.
    recorded: usize,
    /// A run's place is empty while a thread is finding or recording its candidates.
    pending: VecDeque<Option<Candidates>>,
    spare: Vec<Candidates>,
    waiting_threads: usize,
    /// Set to end the layer early.
    ending: Option<Result<(), Stop>>,
}

struct ParentRun {
    number: usize,
    parents: Range<u64>,
    candidates: Candidates,
}

impl ReorderBuffer<'_> {
    fn desk(&self) -> MutexGuard<'_, BufferState> {
        unpoisoned(self.desk.lock())
    }

    fn work(&self, worker: &mut BfsWorker) {
        let _guard = EndOnPanic(self);
        while let Some(mut run) = self.take(worker.expander.batch_len() as u64) {
            let done = worker
                .propose(self.shared, run.parents, &mut run.candidates)
                .and_then(|()| self.hand_in(run.number, run.candidates));
            if done.is_err() {
                self.end(done);
            }
        }
    }

    fn take(&self, batch_len: u64) -> Option<ParentRun> {
        let mut desk = self.desk();
        loop {
            if desk.ending.is_some() || desk.parents.is_empty() {
                return None;
            }
            if desk.pending.len() < self.most_pending {
                break;
            }
            desk.waiting_threads += 1;
            desk = unpoisoned(self.moved_on.wait(desk));
            desk.waiting_threads -= 1;
        }
        let start = desk.parents.start;
        let len = self.longest_run.min(BATCHES_PER_RUN * batch_len);
        desk.parents.start = desk.parents.end.min(start + len);
        desk.pending.push_back(None);
        Some(ParentRun {
            number: desk.recorded + desk.pending.len() - 1,
            parents: start..desk.parents.start,
            candidates: desk.spare.pop().unwrap_or_default(),
        })
    }

    fn hand_in(&self, number: usize, candidates: Candidates) -> Result<(), Stop> {
        let mut desk = self.desk();
        let place = number - desk.recorded;
        desk.pending[place] = Some(candidates);
        while let Some(next) = desk.pending.front_mut().and_then(Option::take) {
            drop(desk);
            // On leaving early the first place stays empty, so nothing more is recorded.
            let mut record = unpoisoned(self.record.lock());
            record.commit(self.shared, &next)?;
            if record.is_decided(self.shared.purpose) {
                self.end(Ok(()));
                return Ok(());
            }
            drop(record);
            desk = self.desk();
            desk.pending.pop_front();
            desk.recorded += 1;
            desk.spare.push(next);
            if desk.waiting_threads > 0 {
                self.moved_on.notify_all();
            }
        }
        Ok(())
    }

    fn end(&self, ending: Result<(), Stop>) {
        self.desk().ending.get_or_insert(ending);
        self.moved_on.notify_all();
    }
}

/// Lets a worker's panic reach the caller, where the others would wait for its run forever.
struct EndOnPanic<'a, 'b>(&'a ReorderBuffer<'b>);

impl Drop for EndOnPanic<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.end(Err(Stop::Abandoned));
        }
    }
}
