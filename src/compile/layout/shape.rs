//! A value spelled as fields.

use std::sync::Arc;

use crate::lang::model::{Cell, Map, Offset, Set, Value};

/// On a board of up to this many cells a cell is one number, its position, and steps are
/// looked up. On a larger one it is a row and a column, and steps are worked out.
pub const LARGEST_NUMBERED_BOARD: u64 = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One field: the value's position.
    OneOf(Set),
    /// One field: the value less `Shape::int_base`.
    Int {
        first: i64,
        last: i64,
    },
    /// One field: the code.
    Char,
    /// Row and column.
    Cell {
        rows: u32,
        cols: u32,
    },
    /// Row and column, 64 bits each.
    Offset,
    Tuple(Vec<Shape>),
    /// The length's position among `lengths`, then the items. Those not in use are all zeros.
    List {
        lengths: Set,
        items: Arc<[Shape]>,
    },
    /// A set, as the list of its members.
    Ascending(Box<Shape>),
    /// A set, as one bit for each possible member, 64 to a field.
    Bits {
        universe: Set,
        sizes: Option<Set>,
    },
    Map {
        keys: Set,
        items: Arc<[Shape]>,
    },
    /// For starts with different lengths or keys: which option, then the fields of all.
    Choice(Vec<Shape>),
}

/// Each shape with the number of its first field.
pub fn with_first_fields(shapes: &[Shape], first: usize) -> impl Iterator<Item = (&Shape, usize)> {
    shapes.iter().scan(first, |next, shape| {
        let first = *next;
        *next += shape.field_count();
        Some((shape, first))
    })
}

impl Shape {
    /// A range too wide for its size to be an int is stored as it is.
    pub fn int_base(first: i64, last: i64) -> i64 {
        last.checked_sub(first).map_or(0, |_| first)
    }

    pub fn field_count(&self) -> usize {
        // Spares a call for each cell of a large map.
        let of_item = |shape: &Self| match shape {
            Self::OneOf(_) | Self::Int { .. } | Self::Char => 1,
            _ => shape.field_count(),
        };
        let total = |shapes: &[Self]| shapes.iter().map(of_item).sum::<usize>();
        match self {
            Self::OneOf(_) | Self::Int { .. } | Self::Char => 1,
            Self::Cell { .. } | Self::Offset => 2,
            Self::Tuple(parts) => total(parts),
            // The items of a list whose length varies are all alike.
            Self::List { lengths, items } if lengths.len() > 1 => {
                1 + items.len() * total(&items[..1])
            }
            Self::List { items, .. } => 1 + total(items),
            Self::Ascending(list) => list.field_count(),
            Self::Bits { universe, .. } => universe.len().div_ceil(64) as usize,
            Self::Map { items, .. } => total(items),
            Self::Choice(options) => 1 + total(options),
        }
    }

    /// Appends the greatest value of each field.
    pub fn maxima(&self, out: &mut Vec<u64>) {
        let parts: &[Self] = match self {
            Self::OneOf(members) => return out.push(members.len().saturating_sub(1)),
            Self::Int { first, last } => {
                return out.push(
                    last.checked_sub(*first)
                        .map_or(u64::MAX, |span| span as u64),
                );
            }
            Self::Char => return out.push(u32::from(char::MAX).into()),
            Self::Cell { rows, cols } => {
                return out.extend([rows, cols].map(|&n| u64::from(n) - 1));
            }
            Self::Offset => return out.extend([u64::MAX; 2]),
            Self::Ascending(list) => return list.maxima(out),
            Self::Bits { universe, .. } => {
                let starts = (0..universe.len()).step_by(64);
                return out
                    .extend(starts.map(|at| u64::MAX >> (at + 64).saturating_sub(universe.len())));
            }
            Self::List { lengths, items } => {
                out.push(lengths.len().saturating_sub(1));
                items
            }
            Self::Choice(options) => {
                out.push(options.len() as u64 - 1);
                options
            }
            Self::Tuple(parts) => parts,
            Self::Map { items, .. } => items,
        };
        parts.iter().for_each(|part| part.maxima(out));
    }

    /// Appends the value's fields, and says whether it has this shape.
    #[must_use]
    pub fn encode(&self, value: &Value, out: &mut Vec<u64>) -> bool {
        let all = |shapes: &[Self], values: &[Value], out: &mut Vec<u64>| {
            std::iter::zip(shapes, values).all(|(shape, value)| shape.encode(value, out))
        };
        let end = |out: &Vec<u64>| out.len() + self.field_count();
        match (self, value) {
            (Self::OneOf(members), _) => return push_position(members, value, out),
            (&Self::Int { first, last }, Value::Int(number)) if (first..=last).contains(number) => {
                out.push((number - Self::int_base(first, last)) as u64);
            }
            (Self::Char, &Value::Char(ch)) => out.push(u32::from(ch).into()),
            (Self::Cell { .. }, Value::Cell(cell)) => {
                out.extend([cell.row, cell.col].map(u64::from))
            }
            (Self::Offset, Value::Offset(by)) => out.extend([by.row as u64, by.col as u64]),
            (Self::Tuple(shapes), Value::Tuple(parts)) => return all(shapes, parts, out),
            (Self::List { lengths, items }, Value::List(elements)) => {
                let (end, length) = (end(out), Value::Int(elements.len() as i64));
                let fits = push_position(lengths, &length, out) && all(items, elements, out);
                out.resize(end, 0);
                return fits;
            }
            (Self::Ascending(list), Value::Set(set)) => {
                return set.len() <= list.items().len() as u64
                    && list.encode(&Value::list(set.iter()), out);
            }
            (Self::Bits { universe, sizes }, Value::Set(set)) => {
                let first = out.len();
                out.resize(end(out), 0);
                for member in set.iter() {
                    let Some(bit) = universe.position(&member) else {
                        return false;
                    };
                    out[first + bit as usize / 64] |= 1 << (bit % 64);
                }
                return sizes
                    .as_ref()
                    .is_none_or(|it| it.contains(&Value::Int(set.len() as i64)));
            }
            (Self::Map { keys, items }, Value::Map(map)) => {
                return map.keys() == keys && all(items, map.values().as_slice(), out);
            }
            (Self::Choice(options), _) => {
                let (start, end) = (out.len(), end(out));
                let chosen = with_first_fields(options, start + 1).position(|(option, first)| {
                    out.truncate(start);
                    out.resize(first, 0);
                    option.encode(value, out)
                });
                out.resize(end, 0);
                out[start] = chosen.unwrap_or(0) as u64;
                return chosen.is_some();
            }
            _ => return false,
        }
        true
    }

    pub fn decode(&self, fields: &mut impl Iterator<Item = u64>) -> Value {
        let mut next = || fields.next().expect("a field for each part of the shape");
        match self {
            Self::OneOf(members) => members.nth(next()),
            &Self::Int { first, last } => Value::Int(next() as i64 + Self::int_base(first, last)),
            Self::Char => Value::Char(char::from_u32(next() as u32).unwrap_or_default()),
            Self::Cell { .. } => Value::Cell(Cell {
                row: next() as u32,
                col: next() as u32,
            }),
            Self::Offset => Value::Offset(Offset::new(next() as i64, next() as i64)),
            Self::Tuple(parts) => Value::tuple(parts.iter().map(|part| part.decode(fields))),
            Self::List { lengths, items } => {
                let (used, unused) = items.split_at(lengths.nth(next()).int() as usize);
                let list = Value::list(used.iter().map(|item| item.decode(fields)));
                let padding = unused.first().map_or(0, Self::field_count) * unused.len();
                fields.take(padding).for_each(drop);
                list
            }
            Self::Ascending(list) => Value::set(list.decode(fields).elements().iter()),
            Self::Bits { universe, .. } => {
                let mut members = Vec::new();
                for first in (0..universe.len()).step_by(64) {
                    let mut bits = next();
                    members.reserve(bits.count_ones() as usize);
                    while bits != 0 {
                        members.push(universe.nth(first + u64::from(bits.trailing_zeros())));
                        bits &= bits - 1;
                    }
                }
                Value::Set(Set::ascending(members))
            }
            Self::Map { keys, items } => {
                let values = Vec::from_iter(items.iter().map(|item| item.decode(fields)));
                Map::new(keys.clone(), values).into()
            }
            Self::Choice(options) => {
                let chosen = next() as usize;
                options[..chosen].iter().for_each(|it| it.skip(fields));
                let value = options[chosen].decode(fields);
                options[chosen + 1..].iter().for_each(|it| it.skip(fields));
                value
            }
        }
    }

    fn skip(&self, fields: &mut impl Iterator<Item = u64>) {
        fields.take(self.field_count()).for_each(drop);
    }

    /// The items of a list or map.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List { items, .. } | Self::Map { items, .. } => items,
            _ => &[],
        }
    }

    /// The items of a list or map that starts at field `first`, each with its own first field.
    pub fn placed_items(&self, first: usize) -> impl Iterator<Item = (&Self, usize)> {
        let length_fields = usize::from(matches!(self, Self::List { .. }));
        with_first_fields(self.items(), first + length_fields)
    }
}

fn push_position(members: &Set, value: &Value, out: &mut Vec<u64>) -> bool {
    members
        .position(value)
        .map(|position| out.push(position))
        .is_some()
}
