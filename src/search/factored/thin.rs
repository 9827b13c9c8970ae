//! Builds a layer from a list of parents, at a cost that depends only on their number.

use super::layout::{BitLayout, BitPlace};
use super::{Product, legal_entries, ones};
use crate::search::memory::{Budget, List};
use crate::search::{Control, Stop};

/// A value's record has a bit for each rule that it allows, and then each rule's target.
#[derive(Clone, Copy)]
struct RecordShape {
    mask_len: usize,
    record_len: usize,
}

impl RecordShape {
    fn new(rules: usize) -> Self {
        let mask_len = rules.div_ceil(32);
        Self {
            mask_len,
            record_len: mask_len + rules,
        }
    }

    /// The value's mask and targets.
    #[inline(always)]
    fn read(self, records: &[u32], value: u32) -> (&[u32], &[u32]) {
        records[value as usize * self.record_len..][..self.record_len].split_at(self.mask_len)
    }

    fn write(self, records: &mut [u32], value: usize, rule: usize, target: u32) {
        let record = &mut records[value * self.record_len..];
        record[rule / 32] |= 1 << (rule % 32);
        record[self.mask_len + rule] = target;
    }
}

pub struct Thin {
    /// A record for each row, and for each column.
    rows: List<u32>,
    columns: List<u32>,
    shape: RecordShape,
    row_words: usize,
}

impl Thin {
    pub fn bytes(layout: &BitLayout, rules: usize) -> u64 {
        let values = (layout.row.size + 64 * layout.row_words()) as u64;
        values.saturating_mul(4 * RecordShape::new(rules).record_len as u64)
    }

    pub fn new(
        product: &Product,
        layout: &BitLayout,
        control: &Control,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (row_words, shape) = (layout.row_words(), RecordShape::new(product.rules.len()));
        let records =
            |values: usize| List::filled(values.saturating_mul(shape.record_len), 0, budget);
        let (mut rows, mut columns) = (records(layout.row.size)?, records(64 * row_words)?);
        for (index, rule) in product.rules.iter().enumerate() {
            control.check()?;
            for (row, target) in legal_entries(&layout.row.table(rule, budget)?) {
                shape.write(&mut rows, row, index, target);
            }
            let bits = layout.bit.table(rule, budget)?;
            for (word, target_word) in legal_entries(&layout.word.table(rule, budget)?) {
                for (bit, target_bit) in legal_entries(&bits) {
                    shape.write(
                        &mut columns,
                        64 * word + bit,
                        index,
                        64 * target_word + target_bit,
                    );
                }
            }
        }
        Ok(Self {
            rows,
            columns,
            shape,
            row_words,
        })
    }

    /// Adds the unseen successors of the parents to both `seen` and `next`.
    #[inline(always)]
    pub fn expand(
        &self,
        parents: &[BitPlace],
        seen: &mut [u64],
        next: &mut List<BitPlace>,
    ) -> Result<(), Stop> {
        let (shape, row_words) = (self.shape, self.row_words);
        let (row_records, column_records) = (&*self.rows, &*self.columns);
        for parent in parents {
            let (by_row, rows) = shape.read(row_records, parent.row);
            let (by_column, columns) = shape.read(column_records, parent.column);
            if let ([by_row], [by_column]) = (by_row, by_column)
                && (by_row & by_column).trailing_ones() as usize == rows.len()
            {
                // Every rule applies, which is usual where there are few.
                for (&row, &column) in rows.iter().zip(columns) {
                    admit(BitPlace { row, column }, row_words, seen, next)?;
                }
                continue;
            }
            for (index, (by_row, by_column)) in by_row.iter().zip(by_column).enumerate() {
                for rule in ones(u64::from(by_row & by_column)).map(|bit| 32 * index + bit) {
                    let (row, column) = (rows[rule], columns[rule]);
                    admit(BitPlace { row, column }, row_words, seen, next)?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub fn admit(
    place: BitPlace,
    row_words: usize,
    seen: &mut [u64],
    next: &mut List<BitPlace>,
) -> Result<(), Stop> {
    let (word, bit) = place.locate(row_words);
    if seen[word] & bit == 0 {
        next.push(place)?;
        seen[word] |= bit;
    }
    Ok(())
}
