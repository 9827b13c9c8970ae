//! Assignment.

use std::sync::Arc;

use super::statement::Abrupt;
use super::{Evaluator, Obstacle, Problem, Seen};
use crate::lang::diagnostic::Span;
use crate::lang::model::{Assignment, MAX_ELEMENTS, Place, Root, Scatter, Value, VariableId};

/// A value put into the state in the course of a move.
#[derive(Clone, Debug)]
pub struct Store {
    pub variable: VariableId,
    /// How many indices lead from the variable to the place.
    pub depth: usize,
    pub value: Value,
    pub span: Span,
}

impl<'a> Evaluator<'a> {
    pub(super) fn assign(
        &mut self,
        assignments: &'a [Assignment],
        span: Span,
    ) -> Result<(), Abrupt> {
        let indices = (assignments.iter())
            .map(|assignment| self.values(&assignment.place.indices))
            .collect::<Result<Vec<_>, _>>()?;
        let values = (assignments.iter())
            .map(|assignment| self.value(&assignment.value))
            .collect::<Result<Vec<_>, _>>()?;
        for ((assignment, indices), value) in assignments.iter().zip(indices).zip(values) {
            let place = &assignment.place;
            if self.falls_off(place, &indices, &value) {
                return Err(Abrupt::Illegal(self.reject(Obstacle::Edge, span, None)));
            }
            self.log_store(place, &value, span);
            self.store(place, &indices, value).map_err(|problem| {
                let seen = std::iter::zip(&place.indices, indices)
                    .map(|(expr, index)| Seen::new(expr, index));
                problem.at(place.span).with_operands(seen)
            })?;
        }
        Ok(())
    }

    fn log_store(&mut self, place: &Place, value: &Value, span: Span) {
        if let (Some(stores), Root::State(variable)) = (&mut self.effects.stores, place.root) {
            let store = |value| Store {
                variable,
                depth: place.indices.len(),
                value,
                span,
            };
            match place.scatter {
                Some(Scatter::Each) => stores.extend(value.elements().iter().map(store)),
                _ => stores.push(store(value.clone())),
            }
        }
    }

    /// Whether the place is undefined, or an undefined value would enter the state.
    fn falls_off(&mut self, place: &Place, indices: &[Value], value: &Value) -> bool {
        !indices.iter().all(Value::is_defined)
            || match place.root {
                Root::State(_) => !value.is_defined(),
                Root::Local(id) => !indices.is_empty() && !self.local(id).is_defined(),
            }
    }

    fn store(&mut self, place: &Place, indices: &[Value], value: Value) -> Result<(), Problem> {
        let (root, may_add_key) = match place.root {
            Root::Local(id) => (self.local(id), true),
            Root::State(id) => {
                self.effects.last_stores[id.0] = Some(place.span);
                (&mut self.state[id.0], false)
            }
        };
        if indices.is_empty() || !value.is_defined() {
            *root = value;
            return Ok(());
        }
        let nests = value.weight() > 1;
        let grew = store_within(root, indices, place.scatter, value, may_add_key)?;
        // A new key moves those after it, and a nested value can multiply the whole.
        let work = if grew || nests { root.weight() } else { 0 };
        self.fuel.reserve(work)
    }
}

/// Stores at one or more indices, and says whether that added a key.
pub fn store_within(
    root: &mut Value,
    indices: &[Value],
    scatter: Option<Scatter>,
    value: Value,
    may_add_key: bool,
) -> Result<bool, Problem> {
    let (last, path) = indices.split_last().expect("there is an index");
    let collection = path.iter().try_fold(root, item_mut)?;
    let length = collection.elements().len();
    match scatter {
        None => put(collection, last, value, may_add_key)?,
        Some(scatter) => put_several(collection, last, scatter, &value, may_add_key)?,
    }
    Ok(collection.elements().len() > length)
}

fn put_several(
    collection: &mut Value,
    keys: &Value,
    scatter: Scatter,
    value: &Value,
    may_add_key: bool,
) -> Result<(), Problem> {
    let (keys, values) = (keys.elements(), value.elements());
    if scatter == Scatter::Each && keys.len() != values.len() {
        return Err(Problem::StoreWrongLength {
            keys: keys.len(),
            values: values.len(),
        });
    }
    if keys.len() > MAX_ELEMENTS {
        return Err(Problem::TooLarge);
    }
    for (index, key) in (0..).zip(keys.iter()) {
        let value = match scatter {
            Scatter::Each => values.nth(index),
            Scatter::Fill => value.clone(),
        };
        put(collection, &key, value, may_add_key)?;
    }
    Ok(())
}

fn put(
    collection: &mut Value,
    key: &Value,
    value: Value,
    may_add_key: bool,
) -> Result<(), Problem> {
    match collection {
        Value::Map(map) if may_add_key && map.get(key).is_none() => {
            Arc::make_mut(map).add(key.clone(), value);
        }
        _ => *item_mut(collection, key)? = value,
    }
    Ok(())
}

fn item_mut<'v>(collection: &'v mut Value, key: &Value) -> Result<&'v mut Value, Problem> {
    match collection {
        Value::List(elements) => {
            let (index, length) = (key.int(), elements.len() as u64);
            usize::try_from(index)
                .ok()
                .and_then(|index| Arc::make_mut(elements).get_mut(index))
                .ok_or(Problem::StoreOutOfRange { index, length })
        }
        Value::Map(map) => Arc::make_mut(map)
            .get_mut(key)
            .ok_or(Problem::StoreToNewKey),
        other => unreachable!("{other:?} was typed as a list or map"),
    }
}
