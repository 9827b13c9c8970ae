//! Sparse linear algebra modulo a small prime.

use std::collections::BTreeMap;

/// Entries by column, none of them 0.
pub type SparseRow = BTreeMap<usize, u8>;

/// The span of some rows.
#[derive(Clone, Debug)]
pub struct Echelon {
    prime: u8,
    /// By their first column, where each has a 1.
    rows: BTreeMap<usize, SparseRow>,
    /// Entries handled so far.
    pub work: usize,
}

impl Echelon {
    pub fn new(prime: u8) -> Self {
        Self {
            prime,
            rows: BTreeMap::new(),
            work: 0,
        }
    }

    pub fn add_to(&self, row: &mut SparseRow, column: usize, amount: i64) {
        let held = row.get(&column).copied().unwrap_or(0);
        match (i64::from(held) + amount).rem_euclid(self.prime.into()) {
            0 => row.remove(&column),
            sum => row.insert(column, sum as u8),
        };
    }

    pub fn include(&mut self, row: SparseRow) {
        let mut rest = self.reduced(row);
        if let Some((&column, &lead)) = rest.first_key_value() {
            let inverse = (1..self.prime).find(|it| it * lead % self.prime == 1);
            let inverse = inverse.expect("the modulus is a prime");
            rest.values_mut()
                .for_each(|it| *it = *it * inverse % self.prime);
            self.rows.insert(column, rest);
        }
    }

    /// What is left of a row once every leading column is cleared.
    pub fn reduced(&mut self, mut row: SparseRow) -> SparseRow {
        let mut next = 0;
        while let Some((&column, &entry)) = row.range(next..).next() {
            for (&other, &amount) in self.rows.get(&column).into_iter().flatten() {
                self.add_to(&mut row, other, -i64::from(entry * amount));
            }
            self.work += 1 + self.rows.get(&column).map_or(0, SparseRow::len);
            next = column + 1;
        }
        row
    }

    /// A basis of the rows that have no entry before this column.
    pub fn rows_from(&self, column: usize) -> impl Iterator<Item = &SparseRow> {
        self.rows.range(column..).map(|it| it.1)
    }

    /// Weights under which every row of the span comes to 0 and `target` does not.
    pub fn separating(&mut self, target: SparseRow) -> Option<SparseRow> {
        let (&free, _) = self.reduced(target).first_key_value()?;
        let mut weights = SparseRow::from([(free, 1)]);
        for (&lead, row) in self.rows.range(..free).rev() {
            let weighed = |(column, &entry)| Some(i64::from(entry * weights.get(column)?));
            let rest: i64 = row.iter().filter_map(weighed).sum();
            self.add_to(&mut weights, lead, -rest);
        }
        Some(weights)
    }
}
