//! Cuts runs into ranges of keys, each of which can be merged by itself.
//!
//! Only the bounds of blocks are looked at. A block that spans a cut goes into both slices.

use super::{Block, Blocks, RecordFormat, SortedRun};
use crate::search::external::ExternalError;
use crate::search::memory::Budget;

pub struct Slicer {
    sources: Vec<MergeSource>,
    /// Where the last slice ended.
    cut: Option<Vec<u64>>,
}

struct MergeSource {
    blocks: Blocks,
    is_known: bool,
    /// Reaches past the last cut.
    spanning: Option<Block>,
    next: Option<Block>,
}

/// The keys from `from`, and below `to`.
pub struct Slice {
    from: Option<Vec<u64>>,
    to: Option<Vec<u64>>,
    fresh: Vec<Block>,
    known: Vec<Block>,
}

impl Slicer {
    /// The slices will merge to the states of `fresh` that are not in `known`.
    pub fn new(
        fresh: Vec<SortedRun>,
        known: Vec<SortedRun>,
        budget: &Budget,
    ) -> Result<Self, ExternalError> {
        let mut sources = Vec::new();
        for (runs, is_known) in [(fresh, false), (known, true)] {
            for run in runs {
                let mut blocks = run.into_blocks(budget);
                sources.push(MergeSource {
                    next: blocks.next()?,
                    blocks,
                    is_known,
                    spanning: None,
                });
            }
        }
        Ok(Self { sources, cut: None })
    }

    /// The next slice, which decodes to about so many words.
    pub fn next(&mut self, words: usize) -> Result<Option<Slice>, ExternalError> {
        let is_spent = |it: &MergeSource| it.is_known || it.spanning.is_none() && it.next.is_none();
        if self.sources.iter().all(is_spent) {
            return Ok(None);
        }
        let mut taken: Vec<Vec<Block>> = (self.sources.iter_mut())
            .map(|source| source.spanning.take().into_iter().collect())
            .collect();
        let mut total = 0;
        let to = loop {
            let nexts = self.sources.iter().enumerate();
            let firsts = nexts.filter_map(|(index, it)| Some((it.next.as_ref()?.first(), index)));
            let index = match firsts.min() {
                None => break None,
                Some((first, _)) if total >= words => break Some(first.to_vec()),
                Some((_, index)) => index,
            };
            let source = &mut self.sources[index];
            let block = std::mem::replace(&mut source.next, source.blocks.next()?);
            total += block.as_ref().map_or(0, Block::words);
            taken[index].extend(block);
        };
        let mut slice = Slice {
            from: std::mem::replace(&mut self.cut, to.clone()),
            to,
            fresh: Vec::new(),
            known: Vec::new(),
        };
        for (source, blocks) in self.sources.iter_mut().zip(taken) {
            let spans = |block: &&Block| slice.to.as_deref().is_some_and(|to| block.last() >= to);
            source.spanning = blocks.last().filter(spans).cloned();
            match source.is_known {
                true => slice.known.extend(blocks),
                false => slice.fresh.extend(blocks),
            }
        }
        Ok(Some(slice))
    }
}

impl Slice {
    /// Replaces `records` with the slice's.
    pub fn merge(&self, form: RecordFormat, records: &mut Vec<u64>, known: &mut Vec<u64>) {
        self.decode(&self.fresh, form, records);
        if !records.is_empty() {
            self.decode(&self.known, form, known);
            form.subtract(records, known);
        }
    }

    fn decode(&self, blocks: &[Block], form: RecordFormat, records: &mut Vec<u64>) {
        records.clear();
        for block in blocks {
            let start = records.len();
            block.decode(records);
            let place_of =
                |key: &[u64]| start + form.stride * form.count_below(&records[start..], key);
            let from = self.from.as_deref().map_or(start, place_of);
            let to = self.to.as_deref().map_or(records.len(), place_of);
            records.truncate(to);
            records.drain(start..from);
        }
        form.merge(records);
    }
}
