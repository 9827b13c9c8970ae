//! Indexing, and the built-in functions on lists. Wherever a list is taken, a set does too.

use std::ops::Range;
use std::sync::Arc;

use super::{Computed, Operations, Problem, mistyped, part};
use crate::lang::model::{Map, Op, Sequence, Set, Value};

impl Operations<'_, '_> {
    pub(super) fn on_collection(&mut self, op: &Op, operands: &[Value]) -> Computed {
        match (op, operands) {
            (Op::Multiply, [Value::Int(times), list] | [list, Value::Int(times)]) => {
                self.repeat(list, count_of(*times)?)
            }
            (Op::Index, [collection, key]) => index(collection, key),
            (Op::Len, [collection]) => length_of(collection).map(Value::Int),
            (Op::Find, [collection, wanted @ ..]) => self.find(collection, wanted),
            (_, [collection]) => self.on_one(op, collection),
            (_, [collection, other]) => self.on_two(op, collection, other),
            _ => mistyped(op, operands),
        }
    }

    fn on_one(&mut self, op: &Op, collection: &Value) -> Computed {
        let elements = collection.elements();
        let is_set = matches!(collection, Value::Set(_));
        match op {
            Op::First | Op::Last | Op::Min | Op::Max if elements.is_empty() => {
                Err(Problem::NoElements)
            }
            Op::First => Ok(elements.nth(0)),
            Op::Min if is_set => Ok(elements.nth(0)),
            Op::Last => Ok(last(elements)),
            Op::Max if is_set => Ok(last(elements)),
            Op::Set if is_set => Ok(collection.clone()),
            Op::Keys => Ok(Value::Set(match collection {
                Value::Map(map) => map.keys().clone(),
                _ => Set::range(0, length_of(collection)? - 1),
            })),
            Op::List if matches!(collection, Value::List(_)) => Ok(collection.clone()),
            Op::Any | Op::All if let Sequence::Slice(truths) = elements => {
                let decisive = truths
                    .iter()
                    .position(|it| it.is_true() == (*op == Op::Any));
                self.fuel.charge(decisive.unwrap_or(truths.len()) as u64)?;
                Ok(Value::Bool(decisive.is_some() == (*op == Op::Any)))
            }
            Op::Values => Ok(Value::list(self.fuel.walk(collection.items())?)),
            Op::Union => Ok(Value::set(self.concatenate(elements)?)),
            Op::Flatten => Ok(Value::list(self.concatenate(elements)?)),
            _ => fold(op, self.fuel.walk(elements)?),
        }
    }

    fn on_two(&mut self, op: &Op, collection: &Value, other: &Value) -> Computed {
        let elements = collection.elements();
        let length = elements.len();
        let count = || Ok(count_of(other.int())?.min(length));
        match op {
            Op::Gather => {
                let items = self.fuel.walk(other.elements())?;
                let items = items.map(|key| index(collection, &key));
                self.weighed(Value::list(items.collect::<Result<Vec<_>, _>>()?))
            }
            Op::Add => {
                self.fuel.reserve(length.saturating_add(other.len()))?;
                let mut joined = Vec::with_capacity((length + other.len()) as usize);
                elements.copy_to(0..length, &mut joined);
                other.elements().copy_to(0..other.len(), &mut joined);
                self.weighed(Value::List(Arc::new(joined)))
            }
            Op::Take => self.slice(elements, 0..count()?),
            Op::Drop => self.slice(elements, count()?..length),
            Op::TakeLast => self.slice(elements, length - count()?..length),
            Op::DropLast => self.slice(elements, 0..length - count()?),
            Op::Rotate => {
                let mut rotated: Vec<Value> = self.fuel.walk(elements)?.collect();
                let places = other.int().checked_rem_euclid(length as i64).unwrap_or(0);
                rotated.rotate_right(places as usize);
                Ok(Value::list(rotated))
            }
            Op::Zip => {
                let others = other.elements();
                self.fuel
                    .reserve(length.min(others.len()).saturating_mul(3))?;
                let pairs = elements.iter().zip(others.iter());
                self.weighed(Value::list(pairs.map(|(a, b)| Value::tuple([a, b]))))
            }
            Op::Disjoint => self.disjoint(collection, other).map(Value::Bool),
            Op::Subsets => self.subsets(collection, other),
            _ => mistyped(op, &[collection.clone(), other.clone()]),
        }
    }

    fn slice(&mut self, elements: Sequence, range: Range<u64>) -> Computed {
        self.fuel.reserve(range.end - range.start)?;
        let mut slice = Vec::new();
        elements.copy_to(range, &mut slice);
        Ok(Value::List(Arc::new(slice)))
    }

    fn repeat(&mut self, list: &Value, times: u64) -> Computed {
        let elements = list.elements();
        self.fuel
            .reserve((list.weight() - 1).saturating_mul(times))?;
        let indices = 0..elements.len() * times;
        Ok(Value::list(
            indices.map(|index| elements.nth(index % elements.len())),
        ))
    }

    fn concatenate(&mut self, collections: Sequence) -> Result<Vec<Value>, Problem> {
        let lengths = collections.iter().map(|it| it.elements().len());
        let total = lengths.fold(collections.len(), u64::saturating_add);
        self.fuel.reserve(total)?;
        let mut all = Vec::new();
        for collection in collections.iter() {
            all.extend(collection.elements().iter());
        }
        Ok(all)
    }

    fn find(&mut self, collection: &Value, wanted: &[Value]) -> Computed {
        let items = collection.items();
        let position = wanted
            .iter()
            .filter_map(|value| items.position(value))
            .min();
        if !matches!(items, Sequence::Set(_)) {
            self.fuel.charge(position.unwrap_or(items.len()))?;
        }
        Ok(collection.key_at(position.ok_or(Problem::NotFound)?))
    }
}

fn fold(op: &Op, mut elements: impl DoubleEndedIterator<Item = Value>) -> Computed {
    let sorted = |elements| {
        let mut sorted = Vec::from_iter(elements);
        sorted.sort();
        sorted
    };
    Ok(match op {
        Op::Min => elements.min().ok_or(Problem::NoElements)?,
        Op::Max => elements.max().ok_or(Problem::NoElements)?,
        Op::All => Value::Bool(elements.all(|it| it.is_true())),
        Op::Any => Value::Bool(elements.any(|it| it.is_true())),
        Op::Count => Value::Int(elements.filter(Value::is_true).count() as i64),
        Op::Sum => (elements.try_fold(0i64, |sum, it| sum.checked_add(it.int())))
            .map(Value::Int)
            .ok_or(Problem::Overflow)?,
        Op::Distinct => Value::Bool(sorted(elements).is_sorted_by(|a, b| a < b)),
        Op::Sorted => Value::list(sorted(elements)),
        Op::Reverse => Value::list(elements.rev()),
        Op::List => Value::list(elements),
        Op::Set => Value::set(elements),
        Op::Group => group(elements),
        _ => mistyped(op, &[Value::list(elements)]),
    })
}

fn group(pairs: impl Iterator<Item = Value>) -> Value {
    let mut pairs = Vec::from_iter(pairs.map(|it| (part(&it, 0, None), part(&it, 1, None))));
    pairs.sort_by(|a, b| a.0.compare(&b.0));
    let groups = pairs.chunk_by_mut(|a, b| a.0 == b.0).map(|group| {
        let members = Value::list(group.iter_mut().map(|it| std::mem::take(&mut it.1)));
        (group[0].0.clone(), members)
    });
    let (keys, lists): (Vec<Value>, Vec<Value>) = groups.unzip();
    Map::new(Set::ascending(keys), lists).into()
}

pub(super) fn index(collection: &Value, key: &Value) -> Computed {
    if let Value::Map(map) = collection {
        return map.get(key).cloned().ok_or(Problem::MissingKey);
    }
    match collection.position_of_key(key) {
        Some(position) => Ok(collection.items().nth(position)),
        None => Err(match key {
            &Value::Int(index) => Problem::IndexOutOfRange {
                index,
                length: collection.elements().len(),
            },
            // `{}`, which nothing has said is a map.
            _ => Problem::MissingKey,
        }),
    }
}

fn last(elements: Sequence) -> Value {
    match elements {
        // The length of the range of all ints is one short.
        Sequence::Set(set) if let Some((_, last)) = set.as_range() => Value::Int(last),
        _ => elements.nth(elements.len() - 1),
    }
}

fn length_of(collection: &Value) -> Result<i64, Problem> {
    collection.len().try_into().map_err(|_| Problem::Overflow)
}

pub fn count_of(count: i64) -> Result<u64, Problem> {
    count
        .try_into()
        .map_err(|_| Problem::BadArgument("a count may not be negative"))
}
