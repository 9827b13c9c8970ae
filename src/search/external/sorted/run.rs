//! Blocks in order, with no key twice. In a frame file each is a frame, and an empty frame ends them.

use super::{Block, FilePosition, RecordFormat};
use crate::search::external::ExternalError;
use crate::search::memory::Budget;

#[derive(Clone, Debug)]
pub struct SortedRun {
    pub states: u64,
    /// Those of its blocks.
    pub bytes: u64,
    place: RunLocation,
}

#[derive(Clone, Debug)]
enum RunLocation {
    Memory(Vec<Block>),
    Tape(FilePosition, RecordFormat),
}

impl SortedRun {
    pub fn held(blocks: Vec<Block>) -> Self {
        Self {
            states: blocks.iter().map(|it| it.len() as u64).sum(),
            bytes: blocks.iter().map(|it| it.bytes().len() as u64).sum(),
            place: RunLocation::Memory(blocks),
        }
    }

    /// The run that begins at `head`, and goes on to the end of its frame file.
    pub fn taped(head: FilePosition, form: RecordFormat, states: u64) -> Self {
        Self {
            states,
            bytes: head.frame_file.len(),
            place: RunLocation::Tape(head, form),
        }
    }

    /// Blocks that only this run holds are freed as they are read.
    pub fn into_blocks(self, budget: &Budget) -> Blocks {
        match self.place {
            RunLocation::Memory(blocks) => Blocks::Memory(blocks.into_iter()),
            RunLocation::Tape(head, form) => Blocks::Tape(head, form, budget.clone()),
        }
    }
}

pub enum Blocks {
    Memory(std::vec::IntoIter<Block>),
    Tape(FilePosition, RecordFormat, Budget),
    /// Just after the last frame.
    Ended(FilePosition),
}

impl Blocks {
    pub fn next(&mut self) -> Result<Option<Block>, ExternalError> {
        let (head, form, budget) = match self {
            Self::Memory(blocks) => return Ok(blocks.next()),
            Self::Ended(_) => return Ok(None),
            Self::Tape(head, form, budget) => (head, *form, budget),
        };
        let bytes = head.read()?;
        if bytes.is_empty() {
            *self = Self::Ended(head.clone());
            return Ok(None);
        }
        let block = Block::parse(form, bytes, budget)?;
        block
            .map(Some)
            .ok_or_else(|| head.damage("a block is malformed"))
    }

    /// The next blocks, which decode to about so many words. There are none only at the end.
    pub fn take(&mut self, words: usize) -> Result<Vec<Block>, ExternalError> {
        let (mut taken, mut total) = (Vec::new(), 0);
        while total < words.max(1)
            && let Some(block) = self.next()?
        {
            total += block.words();
            taken.push(block);
        }
        Ok(taken)
    }
}

pub struct RunWriter {
    run: SortedRun,
    /// Where the next block goes, unless that is memory.
    head: Option<FilePosition>,
}

impl RunWriter {
    pub fn new(head: Option<FilePosition>, form: RecordFormat) -> Self {
        let mut run = SortedRun::held(Vec::new());
        if let Some(head) = &head {
            run.place = RunLocation::Tape(head.clone(), form);
        }
        Self { run, head }
    }

    pub fn extend(&mut self, blocks: Vec<Block>) -> Result<(), ExternalError> {
        for block in blocks {
            self.run.states += block.len() as u64;
            self.run.bytes += block.bytes().len() as u64;
            if let Some(head) = &mut self.head {
                head.write(block.bytes())?;
            } else if let RunLocation::Memory(held) = &mut self.run.place {
                held.push(block);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<SortedRun, ExternalError> {
        self.head.map_or(Ok(()), |mut head| head.write(&[]))?;
        Ok(self.run)
    }
}
