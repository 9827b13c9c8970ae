//! Assignment.

use std::sync::Arc;

use super::statement::Abrupt;
use super::{Evaluator, Obstacle, Problem, Seen};
use crate::lang::diagnostic::Span;
use crate::lang::model::{
    Assignment, Expr, MAX_ELEMENTS, Op, Place, Root, Scatter, Value, VariableId,
};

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
        if let [assignment] = assignments
            && let Some((op, operands)) = assignment.as_update()
            && self.trace.is_none()
        {
            return self.update(assignment, op, operands, span);
        }
        let indices = assignments.iter().flat_map(|it| &it.place.indices);
        let first = self.push_values(indices.chain(assignments.iter().map(|it| &it.value)))?;
        let mut operands = std::mem::take(&mut self.operands);
        let own = &mut operands[first..];
        let (mut indices, values) = own.split_at_mut(own.len() - assignments.len());
        let stored = std::iter::zip(assignments, values).try_for_each(
            |(Assignment { place, .. }, value)| {
                let own = indices
                    .split_off_mut(..place.indices.len())
                    .expect("they were pushed");
                self.assign_one(place, own, std::mem::take(value), span)
            },
        );
        operands.truncate(first);
        self.operands = operands;
        stored
    }

    fn assign_one(
        &mut self,
        place: &Place,
        indices: &[Value],
        value: Value,
        span: Span,
    ) -> Result<(), Abrupt> {
        if self.falls_off(place, indices, &value) {
            return Err(Abrupt::Illegal(self.reject(Obstacle::Edge, span, None)));
        }
        self.log_store(place, &value, span);
        self.store(place, indices, value).map_err(|problem| {
            let seen = std::iter::zip(&place.indices, indices)
                .map(|(expr, index)| Seen::new(expr, index.clone()));
            problem.at(place.span).with_operands(seen).into()
        })
    }

    /// `xs += ys` and its like, which change the collection where it lies.
    fn update(
        &mut self,
        assignment: &'a Assignment,
        op: &Op,
        operands: &'a [Expr],
        span: Span,
    ) -> Result<(), Abrupt> {
        let Assignment { place, value } = assignment;
        let first = self.push_values(place.indices.iter().chain(operands))?;
        let last = self.operands.len() - 1;
        let (old, change) = (&self.operands[last - 1], &self.operands[last]);
        let is_worthwhile = match (old, change) {
            (Value::List(old), Value::List(change)) => {
                old.len() + change.len() <= MAX_ELEMENTS as usize
            }
            (Value::Set(old), Value::Set(change)) => {
                change.len() < old.len() / 4 && old.is_listed()
            }
            _ => false,
        };
        if !is_worthwhile {
            let updated = self.apply_to_operands(op, last - 1, operands, value);
            let mut indices = self.operands.split_off(first);
            indices.truncate(place.indices.len());
            return self.assign_one(place, &indices, updated?, span);
        }
        let change = std::mem::take(&mut self.operands[last]);
        // The old value must go, or it would be shared and so copied.
        self.operands.truncate(last - 1);
        let root = match place.root {
            Root::Local(id) => &mut self.locals[self.frame + id.0],
            Root::State(id) => {
                self.effects.last_stores[id.0] = Some(place.span);
                &mut self.state[id.0]
            }
        };
        let collection = self.operands[first..].iter().try_fold(&mut *root, item_mut);
        let work = collection.map(|it| update_in_place(it, op, &change));
        let paid = work
            .and_then(|it| self.fuel.charge(it))
            .and_then(|()| self.fuel.grow(root, change.weight()));
        self.operands.truncate(first);
        Ok(paid.map_err(|it| it.at(value.span))?)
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
            Root::Local(id) => (&mut self.locals[self.frame + id.0], true),
            Root::State(id) => {
                self.effects.last_stores[id.0] = Some(place.span);
                (&mut self.state[id.0], false)
            }
        };
        if indices.is_empty() || !value.is_defined() {
            *root = value;
            return Ok(());
        }
        let copies = match place.scatter {
            Some(Scatter::Fill) => indices[indices.len() - 1].len(),
            _ => 1,
        };
        let added = value.weight().saturating_mul(copies);
        store_within(root, indices, place.scatter, value, may_add_key)?;
        self.fuel.grow(root, added.min(MAX_ELEMENTS))
    }
}

/// Gives the work that it took, besides that of adding values.
fn update_in_place(collection: &mut Value, op: &Op, change: &Value) -> u64 {
    let copied = if collection.is_shared() {
        collection.len()
    } else {
        0
    };
    let mut shifted = 0;
    match collection {
        Value::List(elements) => change
            .elements()
            .copy_to(0..change.len(), Arc::make_mut(elements)),
        Value::Set(set) => {
            for member in change.elements().iter() {
                match (op, set.contains(&member)) {
                    (Op::BitOr | Op::BitXor, false) => set.insert(member),
                    (Op::Subtract | Op::BitXor, true) => shifted += set.remove(&member),
                    _ => {}
                }
            }
        }
        other => unreachable!("{other:?} was seen to be a list or set"),
    }
    // Moving values is far quicker than copying them.
    copied + shifted / 16
}

/// Stores at one or more indices.
pub fn store_within(
    root: &mut Value,
    indices: &[Value],
    scatter: Option<Scatter>,
    value: Value,
    may_add_key: bool,
) -> Result<(), Problem> {
    let (last, path) = indices.split_last().expect("there is an index");
    let collection = path.iter().try_fold(root, item_mut)?;
    match scatter {
        None => put(collection, last, value, may_add_key),
        Some(scatter) => put_several(collection, last, scatter, &value, may_add_key),
    }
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
