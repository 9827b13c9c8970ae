//! Builds each layer from those before, and again whenever one that is needed is gone.

use std::ops::Range;

use super::ExternalError;
use super::layer_store::LayerStore;
use super::pending::PendingRuns;
use super::sorted::{BlockPacker, RecordFormat, RunWriter, SortedRun};
use super::sorter::{ExternalSorter, SorterShared};
use super::summary::LayerSummary;
use super::worker::Expansion;
use crate::search::Stop;

pub struct Layers<'a> {
    pub sorter: ExternalSorter<'a>,
    pub layer_store: &'a mut dyn LayerStore,
    /// Of every finished layer, over all the processes.
    pub tallies: Vec<LayerSummary>,
    /// Whether every move can be undone, so that none leads back more than one layer.
    pub reversible: bool,
    /// Whether layers are kept even once no later one needs them.
    pub keeps_all: bool,
    /// The states and the bytes of the layers that this process has built.
    pub built: (u64, u64),
    /// Unless moves are reversible, the first so many layers in a few runs.
    seen: (usize, PendingRuns),
}

impl<'a> Layers<'a> {
    pub fn new(sorter: ExternalSorter<'a>, layer_store: &'a mut dyn LayerStore) -> Self {
        Self {
            sorter,
            layer_store,
            tallies: Vec::new(),
            reversible: false,
            keeps_all: true,
            built: (0, 0),
            seen: Default::default(),
        }
    }

    /// Of a finished layer, or of the next, which is then built.
    pub fn tally(&mut self, depth: usize) -> Result<LayerSummary, ExternalError> {
        if depth == self.tallies.len() {
            self.restore(self.needed_for(depth))?;
            let tally = self.build(depth)?;
            self.layer_store.commit(tally)?;
            self.tallies.push(tally);
            self.drop_unneeded(depth)?;
        }
        Ok(self.tallies[depth])
    }

    /// Whether the space ends before this layer. A few states nearly always show that it does not.
    pub fn is_void(&mut self, depth: usize) -> Result<bool, ExternalError> {
        if depth == self.tallies.len() {
            self.restore(self.needed_for(depth))?;
            let packer = &self.sorter.shared.packer;
            let mut frontier = self
                .layer_store
                .layer(depth - 1)?
                .into_blocks(&packer.budget);
            let sample = SortedRun::held(frontier.take(packer.block_words)?);
            let fresh = self.sorter.scatter(sample, Expansion::Successors)?.runs;
            let (known, writer) = (self.known_before(depth)?, RunWriter::new(None, packer.form));
            let new = self.sorter.merge(fresh, known, writer, false)?;
            if !self.tally_all(&new)?.is_void() {
                return Ok(false);
            }
        }
        Ok(self.tally(depth)?.is_void())
    }

    /// Puts these finished layers in the layer store, if they are not there.
    pub fn restore(&mut self, depths: Range<usize>) -> Result<(), ExternalError> {
        let Some(mut first) = depths.clone().find(|&depth| !self.layer_store.has(depth)) else {
            return Ok(());
        };
        while let Some(gone) = self
            .needed_for(first)
            .find(|&depth| !self.layer_store.has(depth))
        {
            first = gone;
        }
        for depth in first..depths.end {
            if !self.layer_store.has(depth) && self.build(depth)? != self.tallies[depth] {
                return Err(Stop::Inconsistent.into());
            }
            self.drop_unneeded(depth)?;
        }
        Ok(())
    }

    /// Frees what only building needs.
    pub fn stop_building(&mut self) {
        self.seen = Default::default();
    }

    fn needed_for(&self, depth: usize) -> Range<usize> {
        match self.reversible {
            true => depth.saturating_sub(2)..depth,
            // Those that are among the seen were in the layer store, and stay there.
            false => self.seen.0.min(depth.saturating_sub(1))..depth,
        }
    }

    fn drop_unneeded(&mut self, newest: usize) -> Result<(), ExternalError> {
        match self.reversible && !self.keeps_all {
            true => self.layer_store.drop_before(newest.saturating_sub(1)),
            false => Ok(()),
        }
    }

    fn build(&mut self, depth: usize) -> Result<LayerSummary, ExternalError> {
        let fresh = match depth.checked_sub(1) {
            None => self.sorter.scatter(self.starts()?, Expansion::Itself)?,
            Some(before) => {
                (self.sorter).scatter(self.layer_store.layer(before)?, Expansion::Successors)?
            }
        };
        let known = self.known_before(depth)?;
        let writer = self
            .layer_store
            .begin(depth, self.sorter.shared.packer.form)?;
        let layer = self.sorter.merge(fresh.runs, known, writer, true)?;
        let tally = self.tally_all(&layer)?;
        self.built = (self.built.0 + layer.states, self.built.1 + layer.bytes);
        self.layer_store.keep(depth, layer)?;
        Ok(tally)
    }

    /// Every process has them, so only the first enters them.
    fn starts(&self) -> Result<SortedRun, Stop> {
        let SorterShared {
            space,
            peers,
            packer,
            ..
        } = self.sorter.shared;
        let packer = BlockPacker {
            form: RecordFormat::new(space.width(), false),
            ..packer.clone()
        };
        let starts = if peers.own() == 0 {
            space.starts()
        } else {
            &[]
        };
        packer.pack(starts).map(SortedRun::held)
    }

    /// The earlier states that a move to this depth can lead back to.
    fn known_before(&mut self, depth: usize) -> Result<Vec<SortedRun>, ExternalError> {
        if self.reversible {
            return (self.needed_for(depth).map(|it| self.layer_store.layer(it))).collect();
        }
        if self.seen.0 > depth {
            self.stop_building();
        }
        let (count, pending) = &mut self.seen;
        while *count < depth {
            pending.add(self.layer_store.layer(*count)?);
            pending.settle(&mut self.sorter)?;
            *count += 1;
        }
        Ok(pending.runs.clone())
    }

    fn tally_all(&mut self, share: &SortedRun) -> Result<LayerSummary, ExternalError> {
        let SorterShared { peers, packer, .. } = self.sorter.shared;
        let own = LayerSummary {
            states: share.states,
            ..self.sorter.take_tally()
        };
        let tallies = peers.gather(&own, packer)?.into_iter();
        Ok(tallies.fold(LayerSummary::default(), LayerSummary::and))
    }
}
