//! `unordered`: which items of a state may trade places, and the key that such states share.

use rustc_hash::FxHashMap;

use super::shape::with_first_fields;
use super::{BitField, Packing, Shape, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Evaluator;
use crate::lang::model::{Instance, Unordered, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    pub groups: Vec<Group>,
}

/// Two or more items of one shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// A place in `Program::unordered`.
    pub promise: usize,
    pub first_fields: Vec<usize>,
    pub fields_each: usize,
}

/// One shape that an `unordered` variable can have.
pub struct Arrangement<'a> {
    pub variable: usize,
    pub shape: &'a Shape,
    first_field: usize,
    /// For each item, numbered from 0 as they are met. Those of one class may trade places.
    pub classes: Vec<usize>,
}

impl<'a> Arrangement<'a> {
    pub fn all(
        instance: &Instance,
        shapes: &'a [Shape],
        unordered: &Unordered,
    ) -> Result<Vec<Self>, Diagnostic> {
        let by = (unordered.by.as_ref())
            .map(|by| Evaluator::of(instance).evaluate(by, &[]))
            .transpose()
            .map_err(|fault| fault.to_diagnostic(instance.printer()))?;
        let variable = unordered.variable.0;
        let (shape, first) =
            (with_first_fields(shapes, 0).nth(variable)).expect("each variable has a shape");
        let options: Vec<_> = match shape {
            Shape::Choice(options) => with_first_fields(options, first + 1).collect(),
            _ => vec![(shape, first)],
        };
        let arrange = |(shape, first_field)| {
            Ok(Self {
                variable,
                shape,
                first_field,
                classes: classes(shape, by.as_ref())
                    .map_err(|key| lacks_key(instance, unordered, &key))?,
            })
        };
        options.into_iter().map(arrange).collect()
    }

    fn groups(&self, promise: usize) -> impl Iterator<Item = Group> {
        let mut groups: Vec<Group> = Vec::new();
        for ((item, first), &class) in self.shape.placed_items(self.first_field).zip(&self.classes)
        {
            groups.extend((class == groups.len()).then(|| Group {
                promise,
                first_fields: Vec::new(),
                fields_each: item.field_count(),
            }));
            groups[class].first_fields.push(first);
        }
        (groups.into_iter()).filter(|it| it.first_fields.len() > 1 && it.fields_each > 0)
    }
}

/// Fails with a key that `by` lacks.
fn classes(shape: &Shape, by: Option<&Value>) -> Result<Vec<usize>, Value> {
    let mut numbers = FxHashMap::default();
    let class = |(position, item)| {
        let key = match shape {
            Shape::Map { keys, .. } => keys.nth(position),
            _ => Value::Int(position as i64),
        };
        let kind = match by {
            Some(by) => by.items().nth(by.position_of_key(&key).ok_or(key)?),
            None => Value::Undefined,
        };
        let count = numbers.len();
        Ok(*numbers.entry((item, kind)).or_insert(count))
    };
    (0..).zip(shape.items()).map(class).collect()
}

impl Symmetry {
    /// All that the puzzle promises.
    pub fn new(instance: &Instance, shapes: &[Shape]) -> Result<Self, Diagnostic> {
        let mut groups = Vec::new();
        for (promise, unordered) in instance.program.unordered.iter().enumerate() {
            let arrangements = Arrangement::all(instance, shapes, unordered)?;
            groups.extend(arrangements.iter().flat_map(|it| it.groups(promise)));
        }
        groups.sort_by_key(|group| group.first_fields[0]);
        Ok(Self { groups })
    }

    /// Turns a state into its key by sorting each group. A list's unused items are sorted with
    /// the rest, which does no harm: its length says how many of the zeros they are.
    pub fn canonicalise(&self, packing: &Packing, words: &mut [u64]) {
        let (before, mut numbers) = (words.to_vec(), Vec::new());
        for group in &self.groups {
            let places = |first: usize| &packing.places[first..first + group.fields_each];
            numbers.clear();
            for &first in &group.first_fields {
                append_as_number(places(first), &before, &mut numbers);
            }
            let digits = numbers.len() / group.first_fields.len();
            let mut items = Vec::from_iter(numbers.chunks(digits).zip(&group.first_fields));
            items.sort_unstable();
            for (&to, (_, &from)) in group.first_fields.iter().zip(items) {
                for (to, from) in places(to).iter().zip(places(from)) {
                    to.write(words, from.read(&before));
                }
            }
        }
    }
}

/// Some fields side by side in words, the last field the highest.
fn append_as_number(places: &[BitField], words: &[u64], number: &mut Vec<u64>) {
    let (mut digit, mut bits) = (0u64, 0);
    for place in places.iter().rev() {
        if bits + place.bits() > u64::BITS {
            number.push(digit);
            (digit, bits) = (0, 0);
        }
        digit = digit.unbounded_shl(place.bits()) | place.read(words);
        bits += place.bits();
    }
    number.push(digit);
}

fn lacks_key(instance: &Instance, unordered: &Unordered, key: &Value) -> Diagnostic {
    let variable = &instance.program.variables[unordered.variable.0];
    let key = instance.printer().quoted(key, variable.ty.element());
    let span = unordered.by.as_ref().map_or(unordered.span, |by| by.span);
    let message = format!("`by` needs a value for every key of `{}`", variable.name);
    Diagnostic::error(codes::UNORDERED_KEYS, message).with_label(span, format!("this lacks {key}"))
}
