//! Where a process keeps its states: in a folder, or in memory.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::ExternalError;
use super::sorted::{DiskUsage, FilePosition, FrameFile, RecordFormat, RunWriter, SortedRun};
use super::summary::LayerSummary;

/// Holds finished layers, by depth.
pub trait LayerStore {
    fn has(&self, depth: usize) -> bool;

    /// One that it has.
    fn layer(&self, depth: usize) -> Result<SortedRun, ExternalError>;

    fn begin(&mut self, depth: usize, form: RecordFormat) -> Result<RunWriter, ExternalError>;

    /// Keeps the run that was last begun.
    fn keep(&mut self, depth: usize, run: SortedRun) -> Result<(), ExternalError>;

    /// Records that the next layer is finished.
    fn commit(&mut self, tally: LayerSummary) -> Result<(), ExternalError>;

    fn drop_before(&mut self, depth: usize) -> Result<(), ExternalError>;
}

#[derive(Default)]
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
pub struct InMemory(BTreeMap<usize, SortedRun>);

impl LayerStore for InMemory {
    fn has(&self, depth: usize) -> bool {
        self.0.contains_key(&depth)
    }

    fn layer(&self, depth: usize) -> Result<SortedRun, ExternalError> {
        Ok(self.0[&depth].clone())
    }

    fn begin(&mut self, _: usize, form: RecordFormat) -> Result<RunWriter, ExternalError> {
        Ok(RunWriter::new(None, form))
    }

    fn keep(&mut self, depth: usize, run: SortedRun) -> Result<(), ExternalError> {
        self.0.insert(depth, run);
        Ok(())
    }

    fn commit(&mut self, _: LayerSummary) -> Result<(), ExternalError> {
        Ok(())
    }

    fn drop_before(&mut self, depth: usize) -> Result<(), ExternalError> {
        self.0 = self.0.split_off(&depth);
        Ok(())
    }
}

/// Where runs go that do not outlast the process. The default is memory.
#[derive(Default)]
pub struct Scratch {
    pub folder: Option<PathBuf>,
    pub gauge: Arc<DiskUsage>,
}

impl Scratch {
    pub fn is_memory(&self) -> bool {
        self.folder.is_none()
    }

    /// The start of a new file. It has no name, so it is gone however the process ends.
    pub fn head(&self) -> Result<Option<FilePosition>, ExternalError> {
        let Some(folder) = &self.folder else {
            return Ok(None);
        };
        let file = tempfile::tempfile_in(folder)
            .map_err(|error| ExternalError::of_file("make a file in", folder, &error))?;
        Ok(Some(FilePosition::at_start(FrameFile::blank(
            file,
            folder,
            &self.gauge,
        ))))
    }
}
