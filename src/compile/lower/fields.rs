//! Between a state's fields and the forms of its variables. Writing checks the domains.

use std::sync::Arc;

use super::Lowerer;
use super::flow::Escape;
use super::graph::{Binary, FALSE, Interval, NodeId, Stride, TRUE, ZERO};
use super::rules::Write;
use super::site::CallKind;
use super::symbolic::{CollectionKind, Compound, ScalarKind, StoredItems, Sym, Symbolic};
use crate::compile::layout::Shape;
use crate::lang::model::{Op, Set, Type, Value};
use crate::search::Shortcut;

/// A value as fields, which mean something only where it has the shape.
struct Encoded {
    fits: NodeId,
    fields: Vec<NodeId>,
}

impl Lowerer<'_> {
    pub(super) fn read_state(&mut self) -> Vec<Sym> {
        let variables = self
            .layout
            .variables()
            .zip(&self.instance.program.variables);
        let read =
            |((shape, first), variable): ((&Shape, usize), &crate::lang::model::Variable)| {
                let fields: Vec<NodeId> = (first..first + shape.field_count())
                    .map(|at| self.field(at))
                    .collect();
                let form = match shape {
                    Shape::Choice(_) => {
                        let fields: Vec<Symbolic> = fields
                            .iter()
                            .map(|&id| Symbolic::Scalar(ScalarKind::Int, id))
                            .collect();
                        let handle = self.call(CallKind::Decode(shape.clone()), &fields, TRUE);
                        self.unbox(handle, &variable.ty)
                    }
                    _ => self.decode(shape, &mut fields.into_iter()),
                };
                Sym::from(form)
            };
        variables.map(read).collect()
    }

    fn field(&mut self, index: usize) -> NodeId {
        self.graph.input(index, self.layout.maxima[index])
    }

    fn decode(&mut self, shape: &Shape, fields: &mut impl Iterator<Item = NodeId>) -> Symbolic {
        let mut next = || fields.next().expect("a field for each part of the shape");
        let mut pair = |compound| {
            Symbolic::Parts(
                compound,
                [next(), next()]
                    .map(|id| Symbolic::Scalar(ScalarKind::Int, id))
                    .into(),
            )
        };
        match shape {
            Shape::Cell { .. } => pair(Compound::Cell),
            Shape::Offset => pair(Compound::Offset),
            Shape::OneOf(members) => self.nth_member(members, next()),
            &Shape::Int { first, last } => {
                let number = self
                    .graph
                    .with(Binary::Add, next(), Shape::int_base(first, last));
                self.scalar_form(ScalarKind::Int, number)
            }
            Shape::Char => Symbolic::Scalar(ScalarKind::Char, next()),
            Shape::Bits { universe, .. } => {
                Symbolic::Bits(universe.clone(), fields.take(shape.field_count()).collect())
            }
            Shape::Tuple(parts) => {
                Symbolic::Parts(Compound::Tuple, self.decode_all(parts, fields).into())
            }
            Shape::Map { keys, items } => {
                Symbolic::Map(keys.clone(), self.decode_all(items, fields).into())
            }
            Shape::List { lengths, items } => {
                let length = self.nth_member(lengths, next());
                Symbolic::List(self.scalar(&length), self.decode_all(items, fields).into())
            }
            Shape::Ascending(list) => {
                let list = self.decode(list, fields);
                Symbolic::Guarded(
                    CollectionKind::Set,
                    self.entries(&list).unwrap_or_default().into(),
                )
            }
            Shape::Choice(_) => unreachable!("only a whole variable is a choice"),
        }
    }

    fn decode_all(
        &mut self,
        shapes: &[Shape],
        fields: &mut impl Iterator<Item = NodeId>,
    ) -> Vec<Symbolic> {
        shapes
            .iter()
            .map(|shape| self.decode(shape, fields))
            .collect()
    }

    /// The writes that turn the state `before` into the current one.
    pub(super) fn write_state(&mut self, before: &[Sym]) -> Vec<Write> {
        let mut writes = Vec::new();
        for (index, (shape, first)) in self.layout.variables().enumerate() {
            let after = self.env.state[index].form.clone();
            let fits = self.write(shape, first, &before[index].form, &after, &mut writes);
            // Without a domain, other lengths or keys are an error.
            let has_domain = self.instance.domains[index].is_some();
            self.raise_unless(
                fits,
                if has_domain {
                    Escape::Illegal
                } else {
                    Escape::Bail
                },
            );
        }
        writes
    }

    /// Gives the condition that `after` has the shape.
    fn write(
        &mut self,
        shape: &Shape,
        first: usize,
        before: &Symbolic,
        after: &Symbolic,
        writes: &mut Vec<Write>,
    ) -> NodeId {
        match (before, after) {
            _ if before == after => return TRUE,
            (Symbolic::Map(a, old), Symbolic::Map(b, new)) if a == b => {
                return self.write_items(shape, first, old, new, writes);
            }
            (Symbolic::List(a, old), Symbolic::List(b, new))
                if a == b
                    && self.graph.as_constant(*a) == Some(new.base.len() as i64)
                    && old.base.len() == new.base.len() =>
            {
                return self.write_items(shape, first, old, new, writes);
            }
            _ => {}
        }
        let Encoded { mut fits, fields } = self.encode(shape, after);
        if let Shape::Choice(_) = shape {
            let option = self.field(first);
            let is_same_option = self.graph.equal(fields[0], option);
            fits = self.graph.and(fits, is_same_option);
        }
        for (index, value) in (first..).zip(fields) {
            if value != self.field(index) {
                writes.push(Write {
                    when: TRUE,
                    fields: Stride::single(index),
                    at: ZERO,
                    value,
                });
            }
        }
        fits
    }

    fn write_items(
        &mut self,
        shape: &Shape,
        first: usize,
        old: &StoredItems,
        new: &StoredItems,
        writes: &mut Vec<Write>,
    ) -> NodeId {
        let placed: Vec<(&Shape, usize)> = shape.placed_items(first).collect();
        let varies = new
            .stores
            .iter()
            .any(|store| self.graph.as_constant(store.index).is_none());
        if varies
            && Arc::ptr_eq(&old.base, &new.base)
            && placed.iter().all(|it| it.0 == placed[0].0)
        {
            return self.write_stores(placed[0].0, placed[0].1, new, writes);
        }
        let mut fits = TRUE;
        for (((shape, first), before), after) in placed
            .into_iter()
            .zip(old.base.iter())
            .zip(self.flatten(new))
        {
            let item_fits = self.write(shape, first, before, &after, writes);
            fits = self.graph.and(fits, item_fits);
        }
        fits
    }

    /// Turns each store into writes at a varying place.
    fn write_stores(
        &mut self,
        item: &Shape,
        first: usize,
        items: &StoredItems,
        writes: &mut Vec<Write>,
    ) -> NodeId {
        let (stride, count) = (item.field_count(), items.base.len());
        let mut all_fit = TRUE;
        // Single fields stay apart, so that a swap under a condition is still seen to be one.
        let stores = match self.allowed.contains(Shortcut::MergedStores) && stride > 1 {
            true => self.merge_stores(&items.stores),
            false => items.stores.clone(),
        };
        for (index, store) in stores.iter().enumerate() {
            let Encoded { fits, fields } = self.encode(item, &store.value);
            let mut when = store.when;
            // A value outside the domain does no harm if it is stored over.
            for later in stores[index + 1..].iter().filter(|_| fits != TRUE) {
                let is_same_place = self.is_same_place(store.index, later.index);
                let is_replaced = self.graph.and(later.when, is_same_place);
                when = self.graph.and_not(when, is_replaced);
            }
            let is_sound = self.graph.implies(when, fits);
            all_fit = self.graph.and(all_fit, is_sound);
            let at = self.graph.clamp(store.index, Interval::indices(count));
            writes.extend(
                (first..)
                    .zip(fields)
                    .filter(|_| when != FALSE)
                    .map(|(first, value)| match self.graph.as_constant(at) {
                        Some(at) => Write {
                            when,
                            fields: Stride::single(first + at as usize * stride),
                            at: ZERO,
                            value,
                        },
                        None => Write {
                            when,
                            fields: Stride {
                                first,
                                stride,
                                count,
                            },
                            at,
                            value,
                        },
                    }),
            );
        }
        all_fit
    }

    fn encode(&mut self, shape: &Shape, form: &Symbolic) -> Encoded {
        match form {
            Symbolic::Absent => Encoded {
                fits: TRUE,
                fields: vec![ZERO; shape.field_count()],
            },
            _ => (self.encode_directly(shape, form))
                .unwrap_or_else(|| self.encode_by_call(shape, form)),
        }
    }

    fn encode_directly(&mut self, shape: &Shape, form: &Symbolic) -> Option<Encoded> {
        let one = |fits, field| Encoded {
            fits,
            fields: vec![field],
        };
        Some(match shape {
            Shape::OneOf(members) => {
                let (found, position) = self.position_in(members, form);
                one(found, position)
            }
            &Shape::Int { first, last } => {
                let number = self.scalar(form);
                let field = self
                    .graph
                    .with(Binary::Subtract, number, Shape::int_base(first, last));
                one(
                    self.graph.is_within(number, Interval::new(first, last)),
                    field,
                )
            }
            Shape::Char => one(TRUE, self.scalar(form)),
            Shape::Cell { .. } | Shape::Offset => Encoded {
                fits: TRUE,
                fields: self.coordinates(form).into(),
            },
            Shape::Tuple(shapes) => self.encode_all(shapes, &form.parts()),
            Shape::Map { keys, items } => {
                let (_, values) = self.map_items(form).filter(|(found, _)| found == keys)?;
                let values = self.flatten(&values);
                self.encode_all(items, &values)
            }
            Shape::List { lengths, items } => self.encode_list(lengths, items, form)?,
            Shape::Ascending(list) => self.encode_directly(list, form)?,
            Shape::Bits { universe, sizes } => {
                let fields = self.bits_over(form, universe)?;
                let mut fits =
                    self.is_subset(form, &Symbolic::Known(Value::Set(universe.clone())))?;
                if let Some(sizes) = sizes {
                    let size = Symbolic::Scalar(ScalarKind::Int, self.count_bits(&fields));
                    let (is_allowed, _) = self.position_in(sizes, &size);
                    fits = self.graph.and(fits, is_allowed);
                }
                Encoded { fits, fields }
            }
            Shape::Choice(_) => return None,
        })
    }

    fn encode_all(&mut self, shapes: &[Shape], forms: &[Symbolic]) -> Encoded {
        let mut all = Encoded {
            fits: TRUE,
            fields: Vec::new(),
        };
        for (shape, form) in shapes.iter().zip(forms) {
            let Encoded { fits, fields } = self.encode(shape, form);
            all.fits = self.graph.and(all.fits, fits);
            all.fields.extend(fields);
        }
        all
    }

    fn encode_list(&mut self, lengths: &Set, shapes: &[Shape], form: &Symbolic) -> Option<Encoded> {
        let (length, items) = self.dense(form)?;
        let (fits, position) =
            self.position_in(lengths, &Symbolic::Scalar(ScalarKind::Int, length));
        let shortest = lengths
            .iter()
            .next()
            .map_or(0, |length| length.int() as usize);
        let mut all = Encoded {
            fits,
            fields: vec![position],
        };
        for (index, shape) in shapes.iter().enumerate() {
            let is_used = if index < shortest {
                TRUE
            } else {
                self.graph.is_among(index, length)
            };
            let Encoded { fits, fields } =
                self.encode(shape, items.get(index).unwrap_or(&Symbolic::Absent));
            let is_sound = self.graph.implies(is_used, fits);
            all.fits = self.graph.and(all.fits, is_sound);
            all.fields.extend(
                fields
                    .into_iter()
                    .map(|field| self.graph.select(is_used, field, ZERO)),
            );
        }
        Some(all)
    }

    fn encode_by_call(&mut self, shape: &Shape, form: &Symbolic) -> Encoded {
        let list_type = Type::list(Type::Int);
        let list = self.call_runtime(
            CallKind::Encode(shape.clone()),
            std::slice::from_ref(form),
            &list_type,
        );
        let field = |index: usize| {
            let operands = [list.clone(), Sym::known(Value::Int(index as i64))];
            let field = self.strictly(&operands, |this, it| this.apply(&Op::Index, it, &Type::Int));
            self.scalar(&field.form)
        };
        let fields = (0..shape.field_count()).map(field).collect();
        Encoded {
            fits: list.defined,
            fields,
        }
    }
}
