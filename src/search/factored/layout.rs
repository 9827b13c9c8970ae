//! Decides where in the bit array each state lies.

use super::{ILLEGAL, ProductRule};
use crate::search::Stop;
use crate::search::memory::{Budget, List};

/// Fewer states than this in a word waste too much of it.
const LEAST_BITS: usize = 24;
/// Rows shorter than this cost more to find than to move.
const LEAST_WORDS: usize = 8;
const LEAST_COLUMNS: usize = 256;
/// A row of this many columns, and a rule's table for it, stay in the nearest cache.
const USUAL_COLUMNS: usize = 4096;
const MOST_COLUMNS: usize = 1 << 20;
const MOST_VALUES: usize = 1 << 31;

/// Factors merged into one, the first varying fastest.
#[derive(Clone, Debug)]
pub struct FactorGroup {
    /// Each one's place in the product, and its size.
    pub factors: Vec<(usize, usize)>,
    pub size: usize,
}

impl FactorGroup {
    /// Takes factors from `rest`, which is in ascending order, while they fit.
    fn take(rest: &mut Vec<(usize, usize)>, most: usize) -> Self {
        let mut group = Self {
            factors: Vec::new(),
            size: 1,
        };
        rest.retain(|&factor| {
            let fits = group.size.saturating_mul(factor.1) <= most;
            if fits {
                group.add(factor);
            }
            !fits
        });
        group
    }

    fn add(&mut self, factor: (usize, usize)) {
        self.factors.push(factor);
        self.size *= factor.1;
    }

    pub fn value(&self, coordinates: &[u32]) -> usize {
        let slowest_first = self.factors.iter().rev();
        slowest_first.fold(0, |value, &(factor, size)| {
            value * size + coordinates[factor] as usize
        })
    }

    /// Sets this group's own coordinates.
    pub fn spell(&self, mut value: usize, coordinates: &mut [u32]) {
        for &(factor, size) in &self.factors {
            coordinates[factor] = (value % size) as u32;
            value /= size;
        }
    }

    /// The rule's table for the merged factor.
    pub fn table(&self, rule: &ProductRule, budget: &Budget) -> Result<List<u32>, Stop> {
        let mut merged = List::filled(self.size, 0, budget)?;
        let mut len = 1;
        for &(factor, size) in &self.factors {
            // Downwards, so that the table so far is the last part to be overwritten.
            for value in (0..size).rev() {
                let to = rule.tables[factor]
                    .as_ref()
                    .map_or(value as u32, |table| table[value]);
                merged.copy_within(..len, value * len);
                let part = &mut merged[value * len..][..len];
                match to {
                    ILLEGAL => part.fill(ILLEGAL),
                    _ => part
                        .iter_mut()
                        .for_each(|entry| *entry = entry.saturating_add(to * len as u32)),
                }
            }
            len *= size;
        }
        Ok(merged)
    }

    /// How many of the group's values allow the rule.
    pub fn legal_values(&self, rule: &ProductRule) -> usize {
        let legal = |&(factor, size): &(usize, usize)| match &rule.tables[factor] {
            Some(table) => table.iter().filter(|&&to| to != ILLEGAL).count(),
            None => size,
        };
        self.factors.iter().map(legal).product()
    }
}

/// A state's column is `64 * word + bit`, by the values of those two groups.
#[derive(Clone, Debug)]
pub struct BitLayout {
    /// With whole words, at most 64 values. Otherwise it is the column, and `word` is empty.
    pub bit: FactorGroup,
    /// At most 64 values.
    pub word: FactorGroup,
    pub row: FactorGroup,
    pub whole_words: bool,
}

impl BitLayout {
    /// Gives nothing for a product that is too large to number.
    pub fn new(sizes: &[u32], allow_whole_words: bool) -> Option<Self> {
        let mut factors: Vec<_> = sizes
            .iter()
            .map(|&size| size as usize)
            .enumerate()
            .collect();
        factors.sort_by_key(|&(_, size)| size);
        let by_words = Self::by_words(factors.clone()).filter(|_| allow_whole_words);
        let layout = by_words.or_else(|| Self::by_bits(factors))?;
        // An address has 32 bits in a browser.
        (layout.row.size.checked_mul(layout.row_words())?).checked_mul(64)?;
        Some(layout)
    }

    fn by_words(mut rest: Vec<(usize, usize)>) -> Option<Self> {
        let (bit, word) = (
            FactorGroup::take(&mut rest, 64),
            FactorGroup::take(&mut rest, 64),
        );
        let pays = bit.size >= LEAST_BITS && (word.size >= LEAST_WORDS || rest.is_empty());
        let row = FactorGroup::take(&mut rest, MOST_VALUES);
        (pays && rest.is_empty()).then_some(Self {
            bit,
            word,
            row,
            whole_words: true,
        })
    }

    fn by_bits(mut rest: Vec<(usize, usize)>) -> Option<Self> {
        let mut bit = FactorGroup::take(&mut rest, USUAL_COLUMNS);
        if bit.size < LEAST_COLUMNS && !rest.is_empty() {
            let next = rest.remove(0);
            if bit.size.saturating_mul(next.1) > MOST_COLUMNS {
                rest.append(&mut bit.factors);
                bit.size = 1;
            }
            bit.add(next);
        }
        let row = FactorGroup::take(&mut rest, MOST_VALUES);
        (rest.is_empty() && bit.size <= MOST_VALUES).then_some(Self {
            bit,
            word: FactorGroup::take(&mut rest, 1),
            row,
            whole_words: false,
        })
    }

    pub fn row_words(&self) -> usize {
        self.word.size * self.bit.size.div_ceil(64)
    }

    pub fn words(&self) -> usize {
        self.row.size * self.row_words()
    }

    pub fn place(&self, coordinates: &[u32]) -> BitPlace {
        BitPlace {
            row: self.row.value(coordinates) as u32,
            column: (64 * self.word.value(coordinates) + self.bit.value(coordinates)) as u32,
        }
    }

    /// That of a state's bit in the whole array. It is linear in the coordinates.
    pub fn index(&self, coordinates: &[u32]) -> usize {
        let BitPlace { row, column } = self.place(coordinates);
        64 * self.row_words() * row as usize + column as usize
    }

    /// Sets the coordinates of the state at an index.
    pub fn spell(&self, index: usize, coordinates: &mut [u32]) {
        let columns = 64 * self.row_words();
        let bits = columns / self.word.size;
        self.row.spell(index / columns, coordinates);
        self.word.spell(index % columns / bits, coordinates);
        self.bit.spell(index % bits, coordinates);
    }

    /// The chance that the rule applies in a state picked at random.
    pub fn chance(&self, rule: &ProductRule) -> f64 {
        let share = |group: &FactorGroup| group.legal_values(rule) as f64 / group.size as f64;
        share(&self.bit) * share(&self.word) * share(&self.row)
    }
}

#[derive(Clone, Copy)]
pub struct BitPlace {
    pub row: u32,
    pub column: u32,
}

impl BitPlace {
    /// The state's word in the array, and its bit in that word.
    #[inline(always)]
    pub fn locate(self, row_words: usize) -> (usize, u64) {
        let word = self.row as usize * row_words + self.column as usize / 64;
        (word, 1 << (self.column % 64))
    }
}
