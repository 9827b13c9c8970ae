//! Builds a layer from a list of parents, at a cost that depends only on their number.

use super::layout::{Layout, Place};
use super::{Product, legal_entries, ones};
use crate::search::memory::{Budget, List};
use crate::search::{Control, Stop};

/// Where every rule leads from each value of one coordinate.
struct Exits {
    /// By value, and then by rule.
    targets: List<u32>,
    /// By value, a bit for each rule that it allows.
    allowed: List<u64>,
    rules: usize,
}

impl Exits {
    fn new(values: usize, rules: usize, budget: &Budget) -> Result<Self, Stop> {
        Ok(Self {
            targets: List::filled(values.saturating_mul(rules), 0, budget)?,
            allowed: List::filled(values.saturating_mul(rules.div_ceil(64)), 0, budget)?,
            rules,
        })
    }

    fn add(&mut self, value: usize, rule: usize, target: u32) {
        self.targets[value * self.rules + rule] = target;
        self.allowed[value * self.rules.div_ceil(64) + rule / 64] |= 1 << (rule % 64);
    }

    #[inline(always)]
    fn of(&self, value: u32) -> (&[u32], &[u64]) {
        let (value, words) = (value as usize, self.rules.div_ceil(64));
        (
            &self.targets[value * self.rules..][..self.rules],
            &self.allowed[value * words..][..words],
        )
    }
}

pub struct Thin {
    rows: Exits,
    columns: Exits,
    row_words: usize,
}

impl Thin {
    pub fn bytes(layout: &Layout, rules: usize) -> u64 {
        let values = (layout.row.size + 64 * layout.row_words()) as u64;
        values.saturating_mul((4 * rules + 8 * rules.div_ceil(64)) as u64)
    }

    pub fn new(
        product: &Product,
        layout: &Layout,
        control: &Control,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (row_words, rules) = (layout.row_words(), product.rules.len());
        let mut rows = Exits::new(layout.row.size, rules, budget)?;
        let mut columns = Exits::new(64 * row_words, rules, budget)?;
        for (index, rule) in product.rules.iter().enumerate() {
            control.check()?;
            for (row, target) in legal_entries(&layout.row.table(rule, budget)?) {
                rows.add(row, index, target);
            }
            let bits = layout.bit.table(rule, budget)?;
            for (word, target_word) in legal_entries(&layout.word.table(rule, budget)?) {
                for (bit, target_bit) in legal_entries(&bits) {
                    columns.add(64 * word + bit, index, 64 * target_word + target_bit);
                }
            }
        }
        Ok(Self {
            rows,
            columns,
            row_words,
        })
    }

    /// Adds the unseen successors of the parents to both `seen` and `next`.
    #[inline(always)]
    pub fn expand(
        &self,
        parents: &[Place],
        seen: &mut [u64],
        next: &mut List<Place>,
    ) -> Result<(), Stop> {
        for parent in parents {
            let (rows, by_row) = self.rows.of(parent.row);
            let (columns, by_column) = self.columns.of(parent.column);
            let row_words = self.row_words;
            if let ([by_row], [by_column]) = (by_row, by_column)
                && (by_row & by_column).trailing_ones() as usize == rows.len()
            {
                // Every rule applies, which is usual where there are few.
                for (&row, &column) in rows.iter().zip(columns) {
                    admit(Place { row, column }, row_words, seen, next)?;
                }
                continue;
            }
            for (index, (by_row, by_column)) in by_row.iter().zip(by_column).enumerate() {
                for rule in ones(by_row & by_column).map(|bit| 64 * index + bit) {
                    let (row, column) = (rows[rule], columns[rule]);
                    admit(Place { row, column }, row_words, seen, next)?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub fn admit(
    place: Place,
    row_words: usize,
    seen: &mut [u64],
    next: &mut List<Place>,
) -> Result<(), Stop> {
    let (word, bit) = place.locate(row_words);
    if seen[word] & bit == 0 {
        next.push(place)?;
        seen[word] |= bit;
    }
    Ok(())
}
