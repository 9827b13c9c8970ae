//! A few thousand sorted records, compressed. Files hold these bytes, so they must not change.
//!
//! | Part | Holds |
//! |---|---|
//! | 4 bytes | the number of records |
//! | two keys | the first and the last, 8 bytes a word |
//! | half a byte a word | how many bytes its difference takes, low half first |
//! | the rest | the differences |
//!
//! A record's first word is less that of the record before, and the others are xored with
//! theirs. Zeros come before the first record. All numbers are little-endian.

use std::sync::Arc;

use super::RecordFormat;
use crate::search::Stop;
use crate::search::memory::{Budget, Claim};

const COUNT_BYTES: usize = 4;

/// Clones share the bytes.
#[derive(Clone, Debug)]
pub struct Block(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    form: RecordFormat,
    len: usize,
    /// The first key and the last.
    bounds: Vec<u64>,
    bytes: Vec<u8>,
    _claim: Claim,
}

impl Block {
    /// There must be a record. Unsorted ones come back as they were, but have no true bounds.
    pub fn encode(form: RecordFormat, records: &[u64], budget: &Budget) -> Result<Self, Stop> {
        let len = records.len() / form.stride;
        let bounds = [form.key(records, 0), form.key(records, len - 1)].concat();
        let mut bytes = Vec::from((len as u32).to_le_bytes());
        bytes.extend(bounds.iter().flat_map(|word| word.to_le_bytes()));
        let (head, halves) = (bytes.len(), records.len().div_ceil(2));
        bytes.resize(head + halves + 8 * records.len(), 0);
        let (sizes, differences) = bytes[head..].split_at_mut(halves);
        let (mut end, mut column) = (0, 0);
        for (index, &word) in records.iter().enumerate() {
            let before = index.checked_sub(form.stride).map_or(0, |at| records[at]);
            let difference = match column {
                0 => word.wrapping_sub(before),
                _ => word ^ before,
            };
            let size = (71 - difference.leading_zeros()) / 8;
            sizes[index / 2] |= (size as u8) << (index % 2 * 4);
            differences[end..end + 8].copy_from_slice(&difference.to_le_bytes());
            end += size as usize;
            column = next_column(column, form);
        }
        Self::new(
            form,
            len,
            bounds,
            bytes[..head + halves + end].into(),
            budget,
        )
    }

    /// Gives nothing if the bytes are not a block of this form.
    pub fn parse(
        form: RecordFormat,
        bytes: Vec<u8>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let outline = |bytes: &[u8]| {
            let (count, rest) = bytes.split_first_chunk::<COUNT_BYTES>()?;
            let len = u32::from_le_bytes(*count) as usize;
            let (bounds, rest) = rest.split_at_checked(16 * form.width)?;
            let (sizes, rest) = rest.split_at_checked(len.checked_mul(form.stride)?.div_ceil(2))?;
            let total: usize = sizes.iter().map(|&it| usize::from(it % 16 + it / 16)).sum();
            let bounds = bounds.as_chunks().0.iter().copied().map(u64::from_le_bytes);
            (len > 0 && total == rest.len()).then(|| (len, bounds.collect()))
        };
        let block =
            outline(&bytes).map(|(len, bounds)| Self::new(form, len, bounds, bytes, budget));
        block.transpose()
    }

    fn new(
        form: RecordFormat,
        len: usize,
        bounds: Vec<u64>,
        bytes: Vec<u8>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut claim = budget.claim();
        claim.resize(size_of::<Contents>() + 8 * bounds.len() + bytes.capacity())?;
        Ok(Self(Arc::new(Contents {
            form,
            len,
            bounds,
            bytes,
            _claim: claim,
        })))
    }

    /// Appends the records.
    pub fn decode(&self, records: &mut Vec<u64>) {
        let (form, start) = (self.0.form, records.len());
        let body = &self.0.bytes[COUNT_BYTES + 16 * form.width..];
        let (sizes, differences) = body.split_at(self.words().div_ceil(2));
        let mut at = 0;
        let mut difference = |index: usize| {
            let size = u32::from(sizes[index / 2] >> (index % 2 * 4) & 15);
            let word = word_at(differences, at);
            at += size as usize;
            word & !u64::MAX.unbounded_shl(8 * size)
        };
        if form.stride == 1 {
            let mut word = 0u64;
            return records.extend((0..self.len()).map(|index| {
                word = word.wrapping_add(difference(index));
                word
            }));
        }
        records.extend((0..self.words()).map(difference));
        let (records, mut column) = (&mut records[start..], 0);
        for index in form.stride..records.len() {
            let before = records[index - form.stride];
            records[index] = match column {
                0 => records[index].wrapping_add(before),
                _ => records[index] ^ before,
            };
            column = next_column(column, form);
        }
    }

    pub fn form(&self) -> RecordFormat {
        self.0.form
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    /// How many it decodes to.
    pub fn words(&self) -> usize {
        self.0.len * self.0.form.stride
    }

    pub fn first(&self) -> &[u64] {
        &self.0.bounds[..self.0.form.width]
    }

    pub fn last(&self) -> &[u64] {
        &self.0.bounds[self.0.form.width..]
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }
}

fn next_column(column: usize, form: RecordFormat) -> usize {
    if column + 1 == form.stride {
        0
    } else {
        column + 1
    }
}

/// Bytes past the end read as zeros.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    let rest = &bytes[at..];
    match rest.first_chunk() {
        Some(whole) => u64::from_le_bytes(*whole),
        None => (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Makes blocks of one size.
#[derive(Clone)]
pub struct BlockPacker {
    pub form: RecordFormat,
    /// A whole number of records.
    pub block_words: usize,
    pub budget: Budget,
}

impl BlockPacker {
    pub fn pack(&self, records: &[u64]) -> Result<Vec<Block>, Stop> {
        (records.chunks(self.block_words))
            .map(|records| Block::encode(self.form, records, &self.budget))
            .collect()
    }
}
