//! Maps, and so grids: a set of keys, with the values in the same order.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::set::MOST_SHIFTED;
use super::{Board, Column, Set, Value};

#[derive(Clone, Debug, Default)]
pub struct Map {
    keys: Set,
    values: Column,
    added: Option<Box<AddedEntries>>,
}

/// Keys are added in constant time, and sorted among the others only when their order is wanted.
#[derive(Clone, Debug, Default)]
struct AddedEntries {
    entries: FxHashMap<Value, Value>,
    merged: OnceLock<Map>,
}

impl Map {
    pub fn new(keys: Set, values: impl Into<Column>) -> Self {
        let values = values.into();
        assert_eq!(keys.len(), values.len() as u64, "one value for each key");
        Self {
            keys,
            values,
            added: None,
        }
    }

    pub fn len(&self) -> u64 {
        (self.values.len() + self.added.as_ref().map_or(0, |it| it.entries.len())) as u64
    }

    pub fn keys(&self) -> &Set {
        &self.in_order().keys
    }

    #[inline]
    pub fn values(&self) -> &Column {
        &self.in_order().values
    }

    /// The board, if this is a grid that has it for its keys.
    #[inline]
    pub fn board(&self) -> Option<&Board> {
        self.keys.as_board()
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.keys().iter().zip(self.values().iter())
    }

    pub fn get(&self, key: &Value) -> Option<&Value> {
        match self.keys.position(key) {
            Some(place) => Some(self.values.get(place as usize)),
            None => self.added.as_ref()?.entries.get(key),
        }
    }

    pub fn get_mut(&mut self, key: &Value) -> Option<&mut Value> {
        self.keep_order();
        match self.keys.position(key) {
            Some(place) => Some(&mut self.values.make_plain()[place as usize]),
            None => self.added.as_mut()?.entries.get_mut(key),
        }
    }

    /// Adds a key that the map lacks.
    pub fn add(&mut self, key: Value, value: Value) {
        self.keep_order();
        if self.added.is_none() {
            let keys = self.keys.members_mut();
            let at = keys.partition_point(|other| *other < key);
            if keys.len() - at <= MOST_SHIFTED {
                keys.insert(at, key);
                return self.values.make_plain().insert(at, value);
            }
        }
        self.added
            .get_or_insert_default()
            .entries
            .insert(key, value);
    }

    /// The same map, given its keys in a form that is quicker to look in.
    #[must_use]
    pub fn with_keys(mut self, keys: Set) -> Self {
        debug_assert!(self.added.is_none() && self.keys == keys);
        self.keys = keys;
        self
    }

    #[inline]
    fn in_order(&self) -> &Self {
        let Some(added) = &self.added else {
            return self;
        };
        added.merged.get_or_init(|| {
            let earlier = self.keys.iter().zip(self.values.iter().cloned());
            earlier.chain(added.entries.clone()).collect()
        })
    }

    /// Comes before a change, which would outdate a merged copy.
    fn keep_order(&mut self) {
        if let Some(merged) = self.added.as_mut().and_then(|it| it.merged.take()) {
            *self = merged;
        }
    }
}

/// Of a repeated key the last counts.
impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|a, b| a.0.compare(&b.0));
        entries.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            if is_repeat {
                std::mem::swap(later, kept);
            }
            is_repeat
        });
        let (keys, values): (Vec<Value>, Vec<Value>) = entries.into_iter().unzip();
        Self::new(Set::ascending(keys), values)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.keys() == other.keys()
            && self.values().iter().eq(other.values().iter())
    }
}

impl Eq for Map {}

impl Ord for Map {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.keys().cmp(other.keys()))
            .then_with(|| self.values().iter().cmp(other.values().iter()))
    }
}

impl PartialOrd for Map {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Map {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.keys().hash(hasher);
        self.values().iter().for_each(|it| it.hash(hasher));
    }
}
