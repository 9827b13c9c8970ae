//! Values. They are immutable and shared, so a copy is cheap.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::{Cell, Column, EncodedColumn, Map, Offset, Set};

/// The most values that one collection may hold, those of nested collections included.
/// A range and the board are not spelled out, and count as one.
pub const MAX_ELEMENTS: u64 = 10_000_000;

/// The derived order is the language's, among values of one type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// A step off the board, or anything computed from one. No collection holds it.
    #[default]
    Undefined,
    Bool(bool),
    Int(i64),
    Char(char),
    /// A position in the enum that the static type names.
    Member(u32),
    Cell(Cell),
    Offset(Offset),
    Tuple(Arc<[Value]>),
    List(Arc<Vec<Value>>),
    Set(Set),
    Map(Arc<Map>),
}

impl Value {
    pub fn list(elements: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Arc::new(elements.into_iter().collect()))
    }

    pub fn tuple(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(parts.into_iter().collect())
    }

    pub fn set(members: impl IntoIterator<Item = Self>) -> Self {
        Self::Set(members.into_iter().collect())
    }

    pub fn text(text: &str) -> Self {
        Self::list(text.chars().map(Self::Char))
    }

    pub fn is_defined(&self) -> bool {
        !matches!(self, Self::Undefined)
    }

    pub fn is_compound(&self) -> bool {
        matches!(
            self,
            Self::Tuple(_) | Self::List(_) | Self::Set(_) | Self::Map(_)
        )
    }

    /// Whether a change to this list or set would have to copy it first.
    pub fn is_shared(&self) -> bool {
        match self {
            Self::List(elements) => Arc::strong_count(elements) > 1,
            Self::Set(set) => set.is_shared(),
            _ => false,
        }
    }

    /// As `cmp`, with the commonest cases in line.
    #[inline(always)]
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Char(a), Self::Char(b)) => a.cmp(b),
            (Self::Cell(a), Self::Cell(b)) => a.cmp(b),
            _ => self.cmp(other),
        }
    }

    /// An undefined bool reads as false.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The int that the checker has proved this to be.
    pub fn int(&self) -> i64 {
        match self {
            Self::Int(number) => *number,
            other => unreachable!("{other:?} was typed as an int"),
        }
    }

    /// The cell that the checker has proved this to be.
    pub fn cell(&self) -> Cell {
        match self {
            Self::Cell(cell) => *cell,
            other => unreachable!("{other:?} was typed as a cell"),
        }
    }

    /// The offset that the checker has proved this to be.
    pub fn offset(&self) -> Offset {
        match self {
            Self::Offset(offset) => *offset,
            other => unreachable!("{other:?} was typed as an offset"),
        }
    }

    /// What iterating gives: a list's or set's elements, a map's keys, and else nothing.
    pub fn elements(&self) -> Sequence<'_> {
        match self {
            Self::List(elements) => Sequence::Slice(elements),
            Self::Set(set) => Sequence::Set(set),
            Self::Map(map) => Sequence::Set(map.keys()),
            _ => Sequence::Slice(&[]),
        }
    }

    /// The number of its `elements`, found without putting them in order.
    pub fn len(&self) -> u64 {
        match self {
            Self::Map(map) => map.len(),
            _ => self.elements().len(),
        }
    }

    /// Whether it is among its `elements`, likewise.
    pub fn contains(&self, element: &Self) -> bool {
        match self {
            Self::Map(map) => map.get(element).is_some(),
            _ => self.elements().contains(element),
        }
    }

    /// What indexing can give: a map's values, or else its elements.
    pub fn items(&self) -> Sequence<'_> {
        match self {
            Self::Map(map) => map.values().sequence(),
            _ => self.elements(),
        }
    }

    /// Where among `items` the one for an index or key is.
    pub fn position_of_key(&self, key: &Self) -> Option<u64> {
        match (self, key) {
            (Self::Map(map), _) => map.keys().position(key),
            (_, Self::Int(index)) => u64::try_from(*index)
                .ok()
                .filter(|&index| index < self.elements().len()),
            _ => None,
        }
    }

    /// The index or key of the item at `position`.
    pub fn key_at(&self, position: u64) -> Self {
        match self {
            Self::Map(map) => map.keys().nth(position),
            _ => Self::Int(position as i64),
        }
    }

    /// How many values this is made of. Counting stops soon after `MAX_ELEMENTS`.
    pub fn weight(&self) -> u64 {
        match self {
            Self::Tuple(parts) => total_weight(parts),
            Self::List(elements) => weight_of_alike(elements),
            Self::Set(set) => weight_of_alike(set.listed()),
            Self::Map(map) => {
                weight_of_alike(map.keys().listed())
                    + match map.values() {
                        Column::Plain(values) => weight_of_alike(values),
                        Column::Encoded(_) => 1 + map.len(),
                    }
            }
            _ => 1,
        }
    }
}

fn weight_of_alike(values: &[Value]) -> u64 {
    match values.first() {
        Some(first) if first.is_compound() => total_weight(values),
        _ => 1 + values.len() as u64,
    }
}

fn total_weight(values: &[Value]) -> u64 {
    let mut total = 1;
    for value in values {
        total += value.weight();
        if total > MAX_ELEMENTS + 1 {
            break;
        }
    }
    total
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}

impl From<Option<Cell>> for Value {
    fn from(cell: Option<Cell>) -> Self {
        cell.map_or(Self::Undefined, Self::Cell)
    }
}

/// A list or set seen as values in order, without spelling out a range.
#[derive(Clone, Copy)]
pub enum Sequence<'a> {
    Slice(&'a [Value]),
    Encoded(&'a EncodedColumn),
    Set(&'a Set),
}

impl Sequence<'_> {
    pub fn len(self) -> u64 {
        match self {
            Self::Slice(values) => values.len() as u64,
            Self::Encoded(values) => values.codes.len() as u64,
            Self::Set(set) => set.len(),
        }
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn nth(self, index: u64) -> Value {
        match self {
            Self::Slice(values) => values[index as usize].clone(),
            Self::Encoded(values) => values.get(index as usize).clone(),
            Self::Set(set) => set.nth(index),
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + Clone {
        (0..self.len()).map(move |index| self.nth(index))
    }

    pub fn copy_to(self, range: Range<u64>, out: &mut Vec<Value>) {
        match self {
            Self::Slice(values) => {
                out.extend_from_slice(&values[range.start as usize..range.end as usize])
            }
            _ => out.extend(range.map(|index| self.nth(index))),
        }
    }

    pub fn position(self, value: &Value) -> Option<u64> {
        match self {
            Self::Slice(values) => values.iter().position(|v| v == value).map(|at| at as u64),
            Self::Encoded(values) => values.position(value).map(|at| at as u64),
            Self::Set(set) => set.position(value),
        }
    }

    pub fn contains(self, value: &Value) -> bool {
        match self {
            Self::Slice(values) => values.contains(value),
            Self::Encoded(values) => values.dictionary.contains(value),
            Self::Set(set) => set.contains(value),
        }
    }
}
