//! One thread's part in a large search.

use std::sync::Mutex;

use super::ExternalError;
use super::peers::owner;
use super::sorted::{Block, Blocks, RecordFormat, Slice};
use super::sorter::SorterShared;
use super::summary::LayerSummary;
use crate::search::batch::{Expander, STARTS_PER_BATCH, gather, keys_of};
use crate::search::memory::Claim;
use crate::search::pool::unpoisoned;
use crate::search::store::Visited;
use crate::search::{Abandoned, Judgement, Stop, Verdict};

/// States judged between two looks at the clock.
const JUDGED_AT_ONCE: usize = 512;

/// Appends a state as the space packs it.
pub type Repack<'a> = dyn Fn(&[u64], &mut Vec<u64>) -> Result<(), Abandoned> + Sync + 'a;

/// What each state that is read gives rise to.
#[derive(Clone, Copy)]
pub enum Expansion<'a> {
    Successors,
    Itself,
    Repacked(&'a Repack<'a>),
}

/// Which states of a layer are wanted.
#[derive(Clone, Copy)]
pub enum LayerFilter<'a> {
    Judged(Verdict),
    /// Those with a successor among the keys or, if `or_fails`, with a move that fails.
    LeadsTo {
        keys: &'a Visited,
        or_fails: bool,
    },
}

#[repr(align(128))]
pub struct LayerWorker<'a> {
    shared: &'a SorterShared<'a>,
    expander: Expander<'a>,
    /// The block being read, and how many of its words are done with.
    input: Vec<u64>,
    input_form: RecordFormat,
    done: usize,
    records: Vec<u64>,
    known: Vec<u64>,
    states: Vec<u64>,
    keys: Vec<u64>,
    findings: Vec<Judgement>,
    /// For `records`, `known` and what sorting them takes.
    claim: Claim,
    /// Of what was done since this was last taken.
    pub tally: LayerSummary,
}

/// One batch of records, cut into a run for each process.
pub struct RecordBatch {
    pub runs: Vec<Vec<Block>>,
    pub is_last: bool,
}

impl<'a> LayerWorker<'a> {
    pub fn new(shared: &'a SorterShared<'a>) -> Self {
        Self {
            shared,
            expander: Expander::new(shared.space, &shared.control.tuning),
            input: Vec::new(),
            input_form: shared.packer.form,
            done: 0,
            records: Vec::new(),
            known: Vec::new(),
            states: Vec::new(),
            keys: Vec::new(),
            findings: Vec::new(),
            claim: shared.packer.budget.claim(),
            tally: LayerSummary::default(),
        }
    }

    /// Gives back the memory that the last kind of work needed.
    pub fn rest(&mut self) {
        (self.records, self.known) = Default::default();
        self.claim = self.shared.packer.budget.claim();
    }

    /// Reads states until they have given about so many words of records.
    pub fn batch(
        &mut self,
        from: &Mutex<Blocks>,
        step: Expansion,
        words: usize,
    ) -> Result<RecordBatch, ExternalError> {
        self.records.clear();
        let mut is_last = false;
        while !is_last && self.records.len() < words {
            if self.done < self.input.len() {
                self.shared.check()?;
                self.take(step, words)?;
                continue;
            }
            let block = unpoisoned(from.lock()).next()?;
            is_last = block.is_none();
            self.input.clear();
            self.done = 0;
            if let Some(block) = block {
                self.input_form = block.form();
                block.decode(&mut self.input);
            }
        }
        self.shared.packer.form.sort(&mut self.records);
        let runs = self.deal()?;
        Ok(RecordBatch { runs, is_last })
    }

    fn take(&mut self, step: Expansion, words: usize) -> Result<(), Stop> {
        let count = match step {
            Expansion::Successors => self.expander.batch_len(),
            Expansion::Itself | Expansion::Repacked(_) => STARTS_PER_BATCH,
        };
        let end = (self.input.len()).min(self.done + count * self.input_form.stride);
        let read = (self.input_form).states(&self.input[self.done..end], &mut self.states);
        self.done = end;
        let made = &mut self.expander.successors.states;
        match step {
            Expansion::Itself => read.clone_into(made),
            Expansion::Repacked(repack) => {
                made.clear();
                (read.chunks(self.input_form.width)).try_for_each(|state| repack(state, made))?;
            }
            Expansion::Successors => {
                self.expander.expand(read)?;
                self.tally.failed_move |= !self.expander.successors.failures.is_empty();
            }
        }
        let (space, form) = (self.shared.space, self.shared.packer.form);
        let made = &self.expander.successors.states;
        let needed = self.records.len() + made.len() / form.width * form.stride;
        if needed > self.records.capacity() {
            let capacity = needed.max(words.min(4 * needed));
            self.claim.resize(8 * capacity)?;
            let more = capacity - self.records.len();
            (self.records.try_reserve_exact(more)).map_err(|_| Stop::Memory)?;
        }
        let keys = keys_of(space, &mut *self.expander.worker, made, &mut self.keys);
        form.join(keys, made, &mut self.records);
        Ok(())
    }

    fn deal(&self) -> Result<Vec<Vec<Block>>, Stop> {
        let (packer, processes) = (&self.shared.packer, self.shared.peers.count());
        if processes == 1 {
            return Ok(vec![packer.pack(&self.records)?]);
        }
        let mut hands = vec![(Vec::new(), Vec::new()); processes];
        for record in self.records.chunks(packer.form.stride) {
            let (blocks, rest) = &mut hands[owner(&record[..packer.form.width], processes)];
            rest.extend(record.iter().copied());
            if rest.len() == packer.block_words {
                blocks.extend(packer.pack(rest)?);
                rest.clear();
            }
        }
        let finish = |(blocks, rest): (_, Vec<u64>)| Ok([blocks, packer.pack(&rest)?].concat());
        hands.into_iter().map(finish).collect()
    }

    pub fn merge(&mut self, slice: &Slice, judges: bool) -> Result<Vec<Block>, ExternalError> {
        let packer = &self.shared.packer;
        self.shared.check()?;
        slice.merge(packer.form, &mut self.records, &mut self.known);
        (self.claim).resize(8 * (2 * self.records.capacity() + self.known.capacity()))?;
        let pieces = self.records.chunks(JUDGED_AT_ONCE * packer.form.stride);
        for piece in pieces.filter(|_| judges) {
            self.shared.check()?;
            let states = packer.form.states(piece, &mut self.states);
            self.expander.worker.judge(states, &mut self.findings)?;
            (self.findings.iter()).for_each(|finding| self.tally.note(finding.verdict));
        }
        Ok(packer.pack(&self.records)?)
    }

    /// The records of these blocks that pass the test.
    pub fn select(
        &mut self,
        blocks: &[Block],
        test: LayerFilter,
    ) -> Result<Vec<Block>, ExternalError> {
        let form = self.shared.packer.form;
        let (mut records, mut chosen) = (Vec::new(), Vec::new());
        self.records.clear();
        for block in blocks {
            records.clear();
            block.decode(&mut records);
            let mut rest = &records[..];
            while !rest.is_empty() {
                self.shared.check()?;
                let piece;
                (piece, rest) = rest.split_at(rest.len().min(self.piece_len(test) * form.stride));
                self.choose(piece, test, &mut chosen)?;
                gather(piece, form.stride, &chosen, &mut self.records);
            }
        }
        Ok(self.shared.packer.pack(&self.records)?)
    }

    fn piece_len(&self, test: LayerFilter) -> usize {
        match test {
            LayerFilter::Judged(_) => JUDGED_AT_ONCE,
            LayerFilter::LeadsTo { .. } => self.expander.batch_len(),
        }
    }

    fn choose(
        &mut self,
        records: &[u64],
        test: LayerFilter,
        chosen: &mut Vec<u32>,
    ) -> Result<(), Stop> {
        let states = self.shared.packer.form.states(records, &mut self.states);
        chosen.clear();
        match test {
            LayerFilter::Judged(wanted) => {
                self.expander.worker.judge(states, &mut self.findings)?;
                let found = self.findings.iter().filter(|it| it.verdict == wanted);
                chosen.extend(found.map(|finding| finding.index));
            }
            LayerFilter::LeadsTo { keys, or_fails } => {
                self.expander.expand(states)?;
                let (worker, successors) = (&mut *self.expander.worker, &self.expander.successors);
                let (mut absent, mut passed) = (Vec::new(), 0);
                let names = keys_of(
                    self.shared.space,
                    worker,
                    &successors.states,
                    &mut self.keys,
                );
                keys.sift(names, &mut absent);
                for (parent, &end) in (0..).zip(&successors.ends) {
                    let misses = absent[passed..].iter().take_while(|&&at| at < end).count();
                    passed += misses;
                    let fails = || successors.failures.iter().any(|it| it.parent == parent);
                    if misses < successors.of(parent as usize).len() || or_fails && fails() {
                        chosen.push(parent);
                    }
                }
            }
        }
        Ok(())
    }
}
