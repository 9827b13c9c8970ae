//! How a file's states are packed. Each file says so itself, since engines and releases differ.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPacking {
    /// A digest of what the fields stand for, which does not depend on where they are put.
    pub meaning: String,
    /// Words in a state.
    pub width: usize,
    /// Whether a key comes before each state.
    pub keys: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    /// If present, the bits are a position in this list. If not, they are the value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<u64>>,
}

impl StoredPacking {
    /// The values of a state's fields, unless these words are no state.
    pub(super) fn unpack(&self, words: &[u64]) -> Option<Vec<u64>> {
        let value = |field: &Field| {
            let stored = words.get(field.word)?.unbounded_shr(field.shift)
                & !u64::MAX.unbounded_shl(field.bits);
            match &field.values {
                Some(values) => values.get(stored as usize).copied(),
                None => Some(stored),
            }
        };
        self.fields.iter().map(value).collect()
    }
}
