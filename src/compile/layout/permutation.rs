//! Fields that always hold the same values, all different, in some order.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permutation {
    pub fields: Vec<usize>,
    /// Ascending as ints.
    pub values: Vec<u64>,
}

impl Permutation {
    pub fn holds_in(&self, state: &[u64]) -> bool {
        Self::sorted_values(&self.fields, state) == self.values
    }

    pub fn sorted_values(fields: &[usize], state: &[u64]) -> Vec<u64> {
        let mut values: Vec<u64> = fields.iter().map(|&field| state[field]).collect();
        values.sort_unstable();
        values
    }
}
