//! The files of a folder. A layer is written under another name, and renamed once it is whole.
//!
//! Every name but the journal's ends in the search's own mark, and no other file is touched.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::LayerFile;
use super::journal::Journal;
use super::{Stored, digest};
use crate::search::external::layer_store::{LayerStore, Scratch};
use crate::search::external::sorted::{
    DiskUsage, FilePosition, FrameFile, RecordFormat, RunWriter, SortedRun,
};
use crate::search::external::sorter::ExternalSorter;
use crate::search::external::summary::LayerSummary;
use crate::search::external::worker::Expansion;
use crate::search::external::{ExternalError, FolderError};
use crate::search::{Abandoned, Stop};

pub struct Folder<'a> {
    stored: &'a Stored<'a>,
    journal: Journal,
    mark: String,
    /// The states and the bytes of each layer that has a file.
    layers: BTreeMap<usize, (u64, u64)>,
    unfinished: Option<Arc<FrameFile>>,
    gauge: Arc<DiskUsage>,
}

impl<'a> Folder<'a> {
    /// Makes the folder if need be, and holds it against other processes.
    pub fn open(stored: &'a Stored<'a>, reversible: bool) -> Result<Self, ExternalError> {
        let Stored {
            folder,
            fingerprint,
            ..
        } = stored;
        fs::create_dir_all(folder).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => FolderError::Foreign(folder.into()).into(),
            _ => ExternalError::of_file("make the folder", folder, &error),
        })?;
        let mut journal = Journal::open(folder, fingerprint)?;
        journal.reversible |= reversible;
        Ok(Self {
            stored,
            journal,
            mark: digest([&fingerprint.puzzle, &fingerprint.settings])[..8].into(),
            layers: BTreeMap::new(),
            unfinished: None,
            gauge: Arc::default(),
        })
    }

    pub fn tallies(&self) -> &[LayerSummary] {
        &self.journal.tallies
    }

    pub fn is_reversible(&self) -> bool {
        self.journal.reversible
    }

    pub fn scratch(&self) -> Scratch {
        Scratch {
            folder: Some(self.stored.folder.into()),
            gauge: Arc::clone(&self.gauge),
        }
    }

    /// Checks every finished layer's file, and rewrites those that were packed in another way.
    pub fn take_over(&mut self, sorter: &mut ExternalSorter) -> Result<(), ExternalError> {
        remove(&self.unfinished_path())?;
        let mut outdated = Vec::new();
        for (depth, tally) in self.journal.tallies.iter().enumerate() {
            if is_absent(&self.path(depth)) {
                continue;
            }
            let file = self.open_layer(depth)?;
            if file.packing.meaning != self.stored.packing.meaning {
                return Err(FolderError::OtherFields(self.path(depth)).into());
            }
            if !file.audit(tally.states, &self.stored.packing, sorter.shared)? {
                outdated.push(depth);
            }
            self.layers
                .insert(depth, (tally.states, file.head.frame_file.len()));
            self.gauge.add(file.head.frame_file.len());
        }
        (outdated.into_iter()).try_for_each(|depth| self.repack(depth, sorter))
    }

    fn repack(&mut self, depth: usize, sorter: &mut ExternalSorter) -> Result<(), ExternalError> {
        let (file, states) = (self.open_layer(depth)?, self.layers[&depth].0);
        let pack = self.stored.pack;
        let repack = |state: &[u64], words: &mut Vec<u64>| {
            pack(&file.packing.unpack(state).ok_or(Abandoned)?, words)
        };
        let fresh = sorter.scatter(file.run(states), Expansion::Repacked(&repack))?;
        let writer = self.begin(depth, sorter.shared.packer.form)?;
        let run = sorter.merge(fresh.runs, Vec::new(), writer, false)?;
        match run.states == states {
            true => self.keep(depth, run),
            false => Err(Stop::Inconsistent.into()),
        }
    }

    fn path(&self, depth: usize) -> PathBuf {
        (self.stored.folder).join(format!("layer-{depth:04}.{}", self.mark))
    }

    fn unfinished_path(&self) -> PathBuf {
        self.stored.folder.join(format!("unfinished.{}", self.mark))
    }

    fn open_layer(&self, depth: usize) -> Result<LayerFile, ExternalError> {
        LayerFile::open(&self.path(depth), self.stored.fingerprint, depth)
    }
}

impl LayerStore for Folder<'_> {
    fn has(&self, depth: usize) -> bool {
        self.layers.contains_key(&depth)
    }

    fn layer(&self, depth: usize) -> Result<SortedRun, ExternalError> {
        let file = self.open_layer(depth)?;
        match file.packing == self.stored.packing {
            true => Ok(file.run(self.layers[&depth].0)),
            false => Err(file.head.damage("it was replaced during the search")),
        }
    }

    fn begin(&mut self, depth: usize, form: RecordFormat) -> Result<RunWriter, ExternalError> {
        // What is about to be replaced must be ours.
        if !is_absent(&self.path(depth)) {
            self.open_layer(depth)?;
        }
        let path = self.unfinished_path();
        let file = File::create_new(&path)
            .map_err(|error| ExternalError::of_file("write", &path, &error))?;
        let frame_file = self
            .unfinished
            .insert(FrameFile::blank(file, &path, &self.gauge));
        let mut head = FilePosition::at_start(Arc::clone(frame_file));
        LayerFile::write_header(
            &mut head,
            self.stored.fingerprint,
            depth,
            &self.stored.packing,
        )?;
        Ok(RunWriter::new(Some(head), form))
    }

    fn keep(&mut self, depth: usize, run: SortedRun) -> Result<(), ExternalError> {
        let frame_file = self.unfinished.as_ref().expect("the layer was begun");
        let (size, path) = ((run.states, frame_file.len()), self.path(depth));
        frame_file.sync()?;
        (fs::rename(self.unfinished_path(), &path).and_then(|()| sync_folder(self.stored.folder)))
            .map_err(|error| ExternalError::of_file("write", &path, &error))?;
        drop((run, self.unfinished.take()));
        let replaced = self.layers.insert(depth, size);
        self.gauge.remove(replaced.map_or(0, |(_, bytes)| bytes));
        self.gauge.add(size.1);
        Ok(())
    }

    fn commit(&mut self, tally: LayerSummary) -> Result<(), ExternalError> {
        self.journal.add(tally)
    }

    fn drop_before(&mut self, depth: usize) -> Result<(), ExternalError> {
        let kept = self.layers.split_off(&depth);
        for (depth, (_, bytes)) in std::mem::replace(&mut self.layers, kept) {
            remove(&self.path(depth))?;
            self.gauge.remove(bytes);
        }
        Ok(())
    }
}

impl Drop for Folder<'_> {
    /// Gives a full disk its room back. If this fails, the next run tries again.
    fn drop(&mut self) {
        if self.unfinished.take().is_some() {
            remove(&self.unfinished_path()).ok();
        }
    }
}

fn is_absent(path: &Path) -> bool {
    (path.symlink_metadata()).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

fn remove(path: &Path) -> Result<(), ExternalError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(ExternalError::of_file("delete", path, &error))
        }
        _ => Ok(()),
    }
}

/// Makes a rename outlast a power cut.
fn sync_folder(folder: &Path) -> io::Result<()> {
    match cfg!(unix) {
        true => File::open(folder)?.sync_all(),
        false => Ok(()),
    }
}
