//! Slots in the puzzle's own words.

use crate::analysis::ground::Slots;
use crate::compile::layout::{Layout, Shape};
use crate::lang::model::{Cell, Instance, Printer, Set, Type, Value};

/// By field. A field that spells only part of a value, as in a list of varying length, has none.
pub struct FieldNames(Vec<Option<FieldName>>);

#[derive(Clone)]
pub struct FieldName {
    /// What the field is an item of, or else the field itself: `tile`, `at[2].0`.
    pub whole: String,
    /// Its key, if it is an item.
    pub key: Option<String>,
    kind: FieldKind,
}

#[derive(Clone)]
enum FieldKind {
    /// With what to add to the field.
    Number(i64),
    Char,
    OneOf(Set, Type),
    /// With the position of the member that the field's lowest bit stands for.
    Members(Set, Type, u64),
}

impl FieldName {
    pub fn place(&self) -> String {
        match &self.key {
            Some(key) => format!("{}[{key}]", self.whole),
            None => self.whole.clone(),
        }
    }
}

impl FieldNames {
    pub fn new(instance: &Instance, layout: &Layout) -> Self {
        let mut names = Self(Vec::new());
        for (shape, variable) in layout.shapes.iter().zip(&instance.program.variables) {
            let name = FieldName {
                whole: variable.name.to_string(),
                key: None,
                kind: FieldKind::Char,
            };
            names.add(shape, &variable.ty, name, instance);
        }
        names
    }

    fn add(&mut self, shape: &Shape, ty: &Type, name: FieldName, instance: &Instance) {
        let with = |kind| {
            Some(FieldName {
                kind,
                ..name.clone()
            })
        };
        let within = |whole: String, key| FieldName {
            whole,
            key,
            ..name.clone()
        };
        let part = |part: &str| within(format!("{}.{part}", name.place()), None);
        let length = |lengths: &Set| FieldName {
            kind: FieldKind::OneOf(lengths.clone(), Type::Int),
            ..within(format!("len({})", name.place()), None)
        };
        match shape {
            Shape::OneOf(members) => self
                .0
                .push(with(FieldKind::OneOf(members.clone(), ty.clone()))),
            &Shape::Int { first, last } => self
                .0
                .push(with(FieldKind::Number(Shape::int_base(first, last)))),
            Shape::Char => self.0.push(with(FieldKind::Char)),
            Shape::Cell { .. } | Shape::Offset => {
                let board = instance.board.as_ref().filter(|_| *ty == Type::Cell);
                let (row, col) = board.map_or((0, 0), |it| it.numbers(Cell { row: 0, col: 0 }));
                let named = |(word, base)| {
                    Some(FieldName {
                        kind: FieldKind::Number(base),
                        ..part(word)
                    })
                };
                self.0.extend([("row", row), ("col", col)].map(named));
            }
            Shape::Bits { universe, .. } => {
                let firsts = (0..universe.len()).step_by(64);
                self.0.extend(firsts.map(|at| {
                    with(FieldKind::Members(
                        universe.clone(),
                        ty.element().clone(),
                        at,
                    ))
                }));
            }
            Shape::Tuple(parts) => {
                for (index, shape) in parts.iter().enumerate() {
                    self.add(shape, ty.part(index), part(&index.to_string()), instance);
                }
            }
            Shape::Map { keys, items } => {
                for (key, shape) in keys.iter().zip(items.iter()) {
                    let key = instance.printer().quoted(&key, ty.element());
                    self.add(shape, ty.item(), within(name.place(), Some(key)), instance);
                }
            }
            Shape::List { lengths, items } if lengths.len() == 1 => {
                self.0.push(Some(length(lengths)));
                for (index, shape) in items.iter().enumerate() {
                    self.add(
                        shape,
                        ty.item(),
                        within(name.place(), Some(index.to_string())),
                        instance,
                    );
                }
            }
            Shape::List { lengths, .. } => {
                self.0.push(Some(length(lengths)));
                self.0.extend(vec![None; shape.field_count() - 1]);
            }
            Shape::Ascending(_) | Shape::Choice(_) => {
                self.0.extend(vec![None; shape.field_count()])
            }
        }
    }

    pub fn of(&self, slot: usize, slots: &Slots) -> Option<&FieldName> {
        self.0[slots.origins[slot].field].as_ref()
    }

    /// What to add to a slot's meaning for the number that it holds, if it holds one.
    pub fn base(&self, slot: usize, slots: &Slots) -> Option<i64> {
        match self.of(slot, slots)?.kind {
            FieldKind::Number(base) => Some(base),
            _ => None,
        }
    }

    /// The value that a slot stores, or the member of a set that it stands for.
    pub fn value(
        &self,
        slot: usize,
        stored: u32,
        slots: &Slots,
        printer: Printer,
    ) -> Option<String> {
        let meaning = slots.meaning(slot, stored);
        Some(match &self.of(slot, slots)?.kind {
            FieldKind::Number(base) => (meaning as i64).wrapping_add(*base).to_string(),
            FieldKind::Char => {
                printer.quoted(&Value::Char(char::from_u32(meaning as u32)?), &Type::Char)
            }
            FieldKind::OneOf(members, ty) => printer.quoted(&members.nth(meaning), ty),
            FieldKind::Members(universe, ty, first) => printer.quoted(
                &universe.nth(first + u64::from(slots.origins[slot].bit?)),
                ty,
            ),
        })
    }
}
