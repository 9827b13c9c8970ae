//! Finds the path that a first-in-first-out search would have, among layers that have no order.
//!
//! Going back from the last layer, it marks the states that lead to a marked one. The first
//! marked start, and then always the first move to a marked state, is that path.

use super::ExternalError;
use super::layers::Layers;
use super::peers::{PeerMessage, note};
use super::pending::PendingRuns;
use super::sorted::{FilePosition, RunWriter, SortedRun};
use super::sorter::SorterShared;
use super::worker::LayerFilter;
use crate::search::batch::{keys_of, nth};
use crate::search::store::Visited;
use crate::search::{FaultKind, Path, SearchFault, Stop, Successors, Verdict, Worker};

/// About how many times its own size a key takes, in a hash store that has just grown.
const STORE_OVERHEAD: usize = 12;

pub struct Tracer<'l, 'a> {
    layers: &'l mut Layers<'a>,
    shared: &'a SorterShared<'a>,
    worker: Box<dyn Worker + 'a>,
    /// All the marks share one file, since there may be more layers than files can be open.
    marks_file: Option<FilePosition>,
}

impl<'l, 'a> Tracer<'l, 'a> {
    /// For paths of up to so many moves.
    pub fn new(layers: &'l mut Layers<'a>, depth: usize) -> Result<Self, ExternalError> {
        layers.keeps_all = true;
        layers.restore(0..depth + 1)?;
        layers.stop_building();
        let shared = layers.sorter.shared;
        Ok(Self {
            layers,
            shared,
            worker: shared.space.worker(),
            marks_file: shared.scratch.head()?,
        })
    }

    /// The path to the first goal with this score in a layer.
    pub fn goal(&mut self, depth: usize, score: i64) -> Result<Path, ExternalError> {
        let goals = self.judged(depth, Verdict::Goal { score })?;
        self.first_path(depth, goals)
    }

    /// The first failure in building a layer, or in judging it if that counts.
    pub fn fault(
        &mut self,
        depth: usize,
        judging_counts: bool,
    ) -> Result<SearchFault, ExternalError> {
        let unjudged = match judging_counts {
            true => self.judged(depth, Verdict::Failed)?,
            false => SortedRun::held(Vec::new()),
        };
        let mut kind = FaultKind::Judging;
        let Some(before) = depth.checked_sub(1) else {
            let path = self.first_path(0, unjudged)?;
            return Ok(SearchFault { path, kind });
        };
        let parents = self.leading_to(before, &unjudged, true)?;
        let mut path = self.first_path(before, parents)?;
        let successors = self.successors(&path)?;
        let failure = successors.failures.first().map(|it| it.after);
        match (self.first_among(&successors.states, &unjudged)?, failure) {
            (Some(choice), _) if failure.is_none_or(|after| choice < after as usize) => {
                self.extend(&mut path, &successors, choice);
            }
            (_, Some(after)) => kind = FaultKind::Expanding { after },
            (_, None) => return Err(Stop::Inconsistent.into()),
        }
        Ok(SearchFault { path, kind })
    }

    fn first_path(&mut self, depth: usize, ends: SortedRun) -> Result<Path, ExternalError> {
        let (mut later, mut marked) = (Vec::new(), ends);
        for depth in (0..depth).rev() {
            let earlier = self.leading_to(depth, &marked, false)?;
            later.push(std::mem::replace(&mut marked, earlier));
        }
        let space = self.shared.space;
        let start = (self.first_among(space.starts(), &marked)?).ok_or(Stop::Inconsistent)?;
        let mut path = Path {
            start,
            choices: Vec::new(),
            states: nth(space.starts(), space.width(), start).into(),
        };
        for marked in later.iter().rev() {
            let successors = self.successors(&path)?;
            let choice = self.first_among(&successors.states, marked)?;
            self.extend(&mut path, &successors, choice.ok_or(Stop::Inconsistent)?);
        }
        Ok(path)
    }

    fn successors(&mut self, path: &Path) -> Result<Successors, ExternalError> {
        let mut successors = Successors::default();
        self.worker.expand(path.last_state(), &mut successors)?;
        Ok(successors)
    }

    fn extend(&self, path: &mut Path, successors: &Successors, choice: usize) {
        path.choices.push(choice as u32);
        (path.states).extend(nth(&successors.states, self.shared.space.width(), choice));
    }

    fn marks_writer(&self) -> RunWriter {
        let head = (self.marks_file.as_ref()).map(|it| FilePosition::at_end(it.frame_file.clone()));
        RunWriter::new(head, self.shared.packer.form)
    }

    fn judged(&mut self, depth: usize, verdict: Verdict) -> Result<SortedRun, ExternalError> {
        let (layer, writer) = (self.layers.layer_store.layer(depth)?, self.marks_writer());
        self.layers
            .sorter
            .select(layer, LayerFilter::Judged(verdict), writer)
    }

    /// The states of a layer with a move to a marked one or, if `or_fails`, a move that fails.
    /// The layer is read once for each memoryful of marks.
    fn leading_to(
        &mut self,
        depth: usize,
        marked: &SortedRun,
        or_fails: bool,
    ) -> Result<SortedRun, ExternalError> {
        let SorterShared { peers, packer, .. } = self.shared;
        let words = self.shared.worker_words / STORE_OVERHEAD / peers.count();
        let (mut marks, mut found) = (
            marked.clone().into_blocks(&packer.budget),
            PendingRuns::default(),
        );
        let mut left = marked.states;
        let mut is_over = false;
        while !is_over {
            let blocks = marks.take(words)?;
            left -= blocks.iter().map(|it| it.len() as u64).sum::<u64>();
            let message = PeerMessage {
                note: note(&(left == 0)),
                runs: vec![blocks],
            };
            let messages = peers.exchange(vec![message; peers.count()], packer)?;
            is_over =
                (messages.iter()).try_fold(true, |all, it| it.read().map(|it: bool| all && it))?;
            let keys = &self.store_of(messages)?;
            let (layer, sorter) = (
                self.layers.layer_store.layer(depth)?,
                &mut self.layers.sorter,
            );
            found.add(sorter.select(
                layer,
                LayerFilter::LeadsTo { keys, or_fails },
                self.shared.writer()?,
            )?);
            found.settle(sorter)?;
        }
        let writer = self.marks_writer();
        (self.layers.sorter).merge(found.runs, Vec::new(), writer, false)
    }

    fn store_of(&self, messages: Vec<PeerMessage>) -> Result<Visited, Stop> {
        let packer = &self.shared.packer;
        let mut store = Visited::hashed(packer.form.width, &packer.budget);
        let (mut records, mut keys, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for block in messages.into_iter().flat_map(|it| it.runs).flatten() {
            records.clear();
            block.decode(&mut records);
            if !store.has_room(block.len()) {
                store.make_room(block.len())?;
            }
            store.insert(packer.form.keys(&records, &mut keys), &mut added);
        }
        Ok(store)
    }

    /// The place of the first of these states that some process has marked.
    fn first_among(
        &mut self,
        states: &[u64],
        marked: &SortedRun,
    ) -> Result<Option<usize>, ExternalError> {
        let SorterShared {
            space,
            peers,
            packer,
            ..
        } = self.shared;
        let (form, mut buffer, mut records) = (packer.form, Vec::new(), Vec::new());
        let keys = keys_of(*space, &mut *self.worker, states, &mut buffer);
        let (mut blocks, mut first) = (marked.clone().into_blocks(&packer.budget), None);
        while let Some(block) = blocks.next()? {
            self.shared.check()?;
            records.clear();
            block.decode(&mut records);
            let is_marked = |key: &[u64]| {
                key <= block.last() && form.key(&records, form.count_below(&records, key)) == key
            };
            let mut earlier = keys.chunks(form.width).take(first.unwrap_or(usize::MAX));
            first = earlier.position(is_marked).or(first);
        }
        Ok(peers.gather(&first, packer)?.into_iter().flatten().min())
    }
}
