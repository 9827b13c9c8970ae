//! `unordered`: which items of a state may trade places, and the key that such states share.

use rustc_hash::FxHashMap;

use super::shape::with_first_fields;
use super::{Packing, Shape, codes};
use crate::diagnostic::Diagnostic;
use crate::eval::Evaluator;
use crate::model::{Instance, Unordered, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    pub groups: Vec<Group>,
}

/// Two or more items of one shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub first_fields: Vec<usize>,
    pub fields_each: usize,
}

impl Symmetry {
    pub fn new(instance: &Instance, shapes: &[Shape]) -> Result<Self, Diagnostic> {
        let mut symmetry = Self::default();
        let variables: Vec<_> = with_first_fields(shapes, 0).collect();
        for unordered in &instance.program.unordered {
            let by = (unordered.by.as_ref())
                .map(|by| Evaluator::of(instance).evaluate(by, &[]))
                .transpose()
                .map_err(|fault| fault.to_diagnostic(instance.printer()))?;
            let (shape, first) = variables[unordered.variable.0];
            let options: Vec<_> = match shape {
                Shape::Choice(options) => with_first_fields(options, first + 1).collect(),
                _ => vec![(shape, first)],
            };
            for (shape, first) in options {
                symmetry
                    .add_groups(shape, first, by.as_ref())
                    .map_err(|key| lacks_key(instance, unordered, &key))?;
            }
        }
        Ok(symmetry)
    }

    /// Fails with a key that `by` lacks.
    fn add_groups(&mut self, shape: &Shape, first: usize, by: Option<&Value>) -> Result<(), Value> {
        let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (position, (item, first)) in (0..).zip(shape.placed_items(first)) {
            let key = match shape {
                Shape::Map { keys, .. } => keys.nth(position),
                _ => Value::Int(position as i64),
            };
            let kind = match by {
                Some(by) => by.items().nth(by.position_of_key(&key).ok_or(key)?),
                None => Value::Undefined,
            };
            alike.entry((item, kind)).or_default().push(first);
        }
        let groups = alike.into_iter().map(|((item, _), first_fields)| Group {
            first_fields,
            fields_each: item.field_count(),
        });
        self.groups
            .extend(groups.filter(|it| it.first_fields.len() > 1 && it.fields_each > 0));
        self.groups.sort_by_key(|group| group.first_fields[0]);
        Ok(())
    }

    /// Turns a state into its key by sorting each group. A list's unused items are sorted with
    /// the rest, which does no harm: its length says how many of the zeros they are.
    pub fn canonicalise(&self, packing: &Packing, words: &mut [u64]) {
        for group in &self.groups {
            let places = |first: usize| &packing.places[first..first + group.fields_each];
            let mut items: Vec<Vec<u64>> = (group.first_fields.iter())
                .map(|&first| {
                    places(first)
                        .iter()
                        .rev()
                        .map(|place| place.read(words))
                        .collect()
                })
                .collect();
            items.sort_unstable();
            for (&first, item) in group.first_fields.iter().zip(items) {
                for (place, stored) in places(first).iter().rev().zip(item) {
                    place.write(words, stored);
                }
            }
        }
    }
}

fn lacks_key(instance: &Instance, unordered: &Unordered, key: &Value) -> Diagnostic {
    let variable = &instance.program.variables[unordered.variable.0];
    let key = instance.printer().quoted(key, variable.ty.element());
    let span = unordered.by.as_ref().map_or(unordered.span, |by| by.span);
    let message = format!("`by` needs a value for every key of `{}`", variable.name);
    Diagnostic::error(codes::UNORDERED_KEYS, message).with_label(span, format!("this lacks {key}"))
}
