//! The external sorter turns runs into other runs, on all the threads and within the memory limit.

use std::sync::Mutex;

use super::ExternalError;
use super::layer_store::Scratch;
use super::peers::{PeerMessage, Peers, note};
use super::pending::PendingRuns;
use super::sorted::{BlockPacker, RecordFormat, RunWriter, Slicer, SortedRun};
use super::summary::LayerSummary;
use super::worker::{Expansion, LayerFilter, LayerWorker};
use crate::search::memory::Budget;
use crate::search::pool::LazyThreadPool;
use crate::search::{Control, Space};

/// Left for the program itself, so that the whole process keeps within all but a tiny limit.
const RESERVE: u64 = 32 << 20;
/// Fewer threads are used where each would have less.
const LEAST_LANE_BYTES: u64 = 4 << 20;
const MOST_BLOCK_WORDS: usize = 4096;
/// A block's bounds should be a small part of it.
const LEAST_BLOCK_RECORDS: usize = 8;
/// Sorting cannot be interrupted, and this much takes about a second.
const MOST_BATCH_WORDS: usize = 32 << 20;
/// A slice has this many blocks at least, and so many for each run, of which one is read twice.
const LEAST_SLICE_BLOCKS: usize = 32;
const SLICE_BLOCKS_PER_RUN: usize = 8;
/// In place of that, where slices take their memory from the layers.
const LEAN_SLICE_BLOCKS_PER_RUN: usize = 2;

/// What all the threads of a search use.
pub struct SorterShared<'a> {
    pub space: &'a dyn Space,
    pub control: &'a Control,
    pub peers: &'a dyn Peers,
    pub packer: BlockPacker,
    pub scratch: Scratch,
    threads: usize,
    /// The words that each thread may have.
    pub worker_words: usize,
}

impl<'a> SorterShared<'a> {
    pub fn new(
        space: &'a dyn Space,
        control: &'a Control,
        peers: &'a dyn Peers,
        scratch: Scratch,
    ) -> Self {
        let limit = control.max_memory.unwrap_or(u64::MAX);
        let allowance = limit.saturating_sub(RESERVE).max(limit / 2);
        let threads = (allowance / LEAST_LANE_BYTES).clamp(1, control.threads.max(1) as u64);
        let worker_words = usize::try_from(allowance / threads / 8).unwrap_or(usize::MAX);
        let worker_words = worker_words.min(control.tuning.most_worker_words);
        let form = RecordFormat::of(space);
        let block_records = MOST_BLOCK_WORDS.min(worker_words / 512) / form.stride;
        Self {
            space,
            control,
            peers,
            packer: BlockPacker {
                form,
                block_words: block_records.max(LEAST_BLOCK_RECORDS) * form.stride,
                budget: Budget::new(control.max_memory.map(|_| allowance)),
            },
            scratch,
            threads: threads as usize,
            worker_words,
        }
    }

    pub fn check(&self) -> Result<(), ExternalError> {
        self.control.check()?;
        self.peers.check()
    }

    /// Writes to a scratch file of its own, or to memory.
    pub fn writer(&self) -> Result<RunWriter, ExternalError> {
        Ok(RunWriter::new(self.scratch.head()?, self.packer.form))
    }

    /// A batch and its blocks are held together, and these are no smaller at worst.
    fn batch_words(&self, from: &SortedRun) -> usize {
        let affordable = MOST_BATCH_WORDS.min(self.worker_words / 5 * 2);
        if !self.scratch.is_memory() {
            return affordable;
        }
        // The layers are in memory too, so a batch keeps to a small part of their size.
        let layer_words = from.states as usize * self.packer.form.stride;
        let in_proportion = (layer_words / 8 / self.threads).max(16 * self.packer.block_words);
        in_proportion.min(affordable / 8).max(1)
    }

    fn slice_words(&self, runs: usize) -> usize {
        let per_run = match self.scratch.is_memory() {
            true => LEAN_SLICE_BLOCKS_PER_RUN,
            false => SLICE_BLOCKS_PER_RUN,
        };
        let blocks = LEAST_SLICE_BLOCKS.max(per_run * runs);
        (blocks * self.packer.block_words).min(self.worker_words / 12)
    }
}

pub struct ExternalSorter<'a> {
    pub shared: &'a SorterShared<'a>,
    pool: LazyThreadPool,
    workers: Vec<LayerWorker<'a>>,
}

impl<'a> ExternalSorter<'a> {
    pub fn new(shared: &'a SorterShared<'a>) -> Self {
        Self {
            shared,
            pool: LazyThreadPool::new(shared.threads),
            workers: vec![LayerWorker::new(shared)],
        }
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    /// Takes the step from each state of a run, and gives the results that this process owns.
    /// All the processes call this together.
    pub fn scatter(
        &mut self,
        from: SortedRun,
        step: Expansion,
    ) -> Result<PendingRuns, ExternalError> {
        let SorterShared { peers, packer, .. } = self.shared;
        let (workers, words) = (
            self.workers_for(from.states),
            self.shared.batch_words(&from),
        );
        let (from, mut pending) = (
            Mutex::new(from.into_blocks(&packer.budget)),
            PendingRuns::default(),
        );
        let mut is_over = false;
        while !is_over {
            let batches = self.on_workers(vec![(); workers], |worker, ()| {
                worker.batch(&from, step, words)
            })?;
            let message = PeerMessage {
                note: note(&batches.iter().all(|batch| batch.is_last)),
                runs: Vec::new(),
            };
            let mut messages = vec![message; peers.count()];
            for batch in batches {
                (messages.iter_mut().zip(batch.runs)).for_each(|(to, run)| to.runs.push(run));
            }
            is_over = true;
            for message in peers.exchange(messages, packer)? {
                is_over &= message.read::<bool>()?;
                for blocks in message.runs.into_iter().filter(|run| !run.is_empty()) {
                    let mut writer = self.shared.writer()?;
                    writer.extend(blocks)?;
                    pending.add(writer.finish()?);
                }
            }
            pending.settle(self)?;
        }
        self.rest();
        Ok(pending)
    }

    /// Writes the states of `fresh` that are not `known`, and tallies them if it `judges`.
    pub fn merge(
        &mut self,
        fresh: Vec<SortedRun>,
        known: Vec<SortedRun>,
        mut writer: RunWriter,
        judges: bool,
    ) -> Result<SortedRun, ExternalError> {
        self.rest();
        let workers = self.workers_for(fresh.iter().map(|run| run.states).sum());
        let words = self.shared.slice_words(fresh.len() + known.len()).max(1);
        let mut slicer = Slicer::new(fresh, known, &self.shared.packer.budget)?;
        loop {
            let slices = std::iter::from_fn(|| slicer.next(words).transpose()).take(workers);
            let slices: Vec<_> = slices.collect::<Result<_, _>>()?;
            if slices.is_empty() {
                self.rest();
                return writer.finish();
            }
            for blocks in self.on_workers(slices, |worker, slice| worker.merge(&slice, judges))? {
                writer.extend(blocks)?;
            }
        }
    }

    /// Writes the states of a run that pass the test.
    pub fn select(
        &mut self,
        from: SortedRun,
        test: LayerFilter,
        mut writer: RunWriter,
    ) -> Result<SortedRun, ExternalError> {
        let (workers, words) = (self.workers_for(from.states), self.shared.slice_words(1));
        let mut from = from.into_blocks(&self.shared.packer.budget);
        loop {
            let shares = (0..workers).map(|_| from.take(words));
            let shares: Vec<_> = shares.collect::<Result<_, _>>()?;
            if shares[0].is_empty() {
                return writer.finish();
            }
            for blocks in self.on_workers(shares, |worker, blocks| worker.select(&blocks, test))? {
                writer.extend(blocks)?;
            }
        }
    }

    /// The goals and failures that were met since this was last called.
    pub fn take_tally(&mut self) -> LayerSummary {
        let tallies = self
            .workers
            .iter_mut()
            .map(|it| std::mem::take(&mut it.tally));
        tallies.fold(LayerSummary::default(), LayerSummary::and)
    }

    fn rest(&mut self) {
        self.workers.iter_mut().for_each(LayerWorker::rest);
    }

    /// How many workers so many states can keep busy.
    fn workers_for(&mut self, states: u64) -> usize {
        let BlockPacker {
            form, block_words, ..
        } = self.shared.packer;
        let blocks = states.div_ceil((block_words / form.stride) as u64);
        if blocks > 1 {
            let shared = self.shared;
            (self.workers).resize_with(self.pool.muster(), || LayerWorker::new(shared));
        }
        blocks.clamp(1, self.workers.len() as u64) as usize
    }

    /// Gives one item to each worker, all at once.
    fn on_workers<T: Send, R: Send>(
        &mut self,
        items: Vec<T>,
        work: impl Fn(&mut LayerWorker<'a>, T) -> Result<R, ExternalError> + Sync,
    ) -> Result<Vec<R>, ExternalError> {
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let jobs = self.workers.iter_mut().zip(items).zip(&mut results);
        (self.pool).run(jobs, |((worker, item), result)| {
            *result = Some(work(worker, item))
        });
        results.into_iter().flatten().collect()
    }
}
