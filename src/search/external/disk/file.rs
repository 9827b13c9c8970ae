//! One layer's file: a frame of JSON that says what it is, and then a run.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Fingerprint, StoredPacking, VERSION};
use crate::search::batch::keys_of;
use crate::search::external::peers::note;
use crate::search::external::sorted::{Blocks, FilePosition, FrameFile, RecordFormat, SortedRun};
use crate::search::external::sorter::SorterShared;
use crate::search::external::{ExternalError, FolderError};
use crate::search::memory::Budget;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    #[serde(flatten)]
    fingerprint: Fingerprint,
    depth: usize,
    packing: StoredPacking,
}

pub struct LayerFile {
    pub packing: StoredPacking,
    /// Just after the header.
    pub head: FilePosition,
}

impl LayerFile {
    pub fn write_header(
        head: &mut FilePosition,
        fingerprint: &Fingerprint,
        depth: usize,
        packing: &StoredPacking,
    ) -> Result<(), ExternalError> {
        let header = Header {
            format: VERSION,
            fingerprint: fingerprint.clone(),
            depth,
            packing: packing.clone(),
        };
        head.write(note(&header).as_bytes())
    }

    /// Fails unless it begins as this layer of this search does.
    pub fn open(
        path: &Path,
        fingerprint: &Fingerprint,
        depth: usize,
    ) -> Result<Self, ExternalError> {
        if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            return Err(FolderError::Foreign(path.into()).into());
        }
        let frame_file = File::open(path).and_then(|file| FrameFile::existing(file, path));
        let mut head = FilePosition::at_start(
            frame_file.map_err(|error| ExternalError::of_file("read", path, &error))?,
        );
        let header = serde_json::from_slice::<Header>(&head.read()?).ok();
        let header = (header.filter(|it| it.format == VERSION && it.packing.width > 0))
            .ok_or_else(|| head.damage("its header is malformed"))?;
        if header.fingerprint != *fingerprint || header.depth != depth {
            return Err(head.damage("it holds some other layer"));
        }
        let packing = header.packing;
        Ok(Self { packing, head })
    }

    fn form(&self) -> RecordFormat {
        RecordFormat::new(self.packing.width, self.packing.keys)
    }

    pub fn run(&self, states: u64) -> SortedRun {
        SortedRun::taped(self.head.clone(), self.form(), states)
    }

    /// Reads it all, and says whether it is just as it would be written now.
    pub fn audit(
        &self,
        states: u64,
        packing: &StoredPacking,
        shared: &SorterShared,
    ) -> Result<bool, ExternalError> {
        let (form, mut worker) = (self.form(), shared.space.worker());
        let mut blocks = self.run(states).into_blocks(&Budget::new(None));
        let (mut counted, mut is_current) = (0, self.packing == *packing);
        let [mut records, mut held_keys, mut held_states, mut keys] = Default::default();
        while let Some(block) = blocks.next()? {
            shared.check()?;
            counted += block.len() as u64;
            // Which of the states that count as one is their key is up to the engine.
            if is_current && form.has_keys() {
                Vec::clear(&mut records);
                block.decode(&mut records);
                let states = form.states(&records, &mut held_states);
                is_current = keys_of(shared.space, &mut *worker, states, &mut keys)
                    == form.keys(&records, &mut held_keys);
            }
        }
        match blocks {
            _ if counted != states => Err(self.head.damage("the journal gives it another size")),
            Blocks::Ended(end) if !end.is_at_end() => Err(end.damage("it goes on past its end")),
            _ => Ok(is_current),
        }
    }
}
