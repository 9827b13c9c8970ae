//! Maps, and so grids: a set of keys, with the values in the same order.

use std::collections::BTreeMap;

use super::{Set, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Map {
    keys: Set,
    values: Vec<Value>,
}

impl Map {
    pub fn new(keys: Set, values: Vec<Value>) -> Self {
        assert_eq!(keys.len(), values.len() as u64, "one value for each key");
        Self { keys, values }
    }

    pub fn keys(&self) -> &Set {
        &self.keys
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.keys.iter().zip(&self.values)
    }

    pub fn get(&self, key: &Value) -> Option<&Value> {
        Some(&self.values[self.keys.position(key)? as usize])
    }

    pub fn get_mut(&mut self, key: &Value) -> Option<&mut Value> {
        Some(&mut self.values[self.keys.position(key)? as usize])
    }

    /// Adds a key that the map lacks.
    pub fn add(&mut self, key: Value, value: Value) {
        let mut keys: Vec<Value> = self.keys.iter().collect();
        let at = keys.partition_point(|other| *other < key);
        keys.insert(at, key);
        self.keys = Set::ascending(keys);
        self.values.insert(at, value);
    }
}

/// Of a repeated key the last counts.
impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        let sorted: BTreeMap<Value, Value> = entries.into_iter().collect();
        let (keys, values): (Vec<Value>, _) = sorted.into_iter().unzip();
        Self::new(Set::ascending(keys), values)
    }
}
