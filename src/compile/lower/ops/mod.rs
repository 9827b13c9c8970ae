//! Lowers operators and built-in functions. Each file has the direct ways for one family;
//! a way that gives `None` leaves the operation to be outsourced.

mod bits;
mod board;
mod compare;
mod items;
mod lines;
mod lists;
mod numbers;
mod pairs;
mod position;
mod reductions;
mod sequences;
mod sets;

pub use sequences::sorting_network;

use super::Lowerer;
use super::graph::{FALSE, NodeId, TRUE, ZERO};
use super::site::CallKind;
use super::symbolic::{Class, CollectionKind, Compound, GuardedElement, ScalarKind, Sym, Symbolic};
use crate::lang::model::{Offset, Op, Type, Value};

impl Lowerer<'_> {
    /// No operand is absent.
    pub(super) fn apply(&mut self, op: &Op, operands: &[Symbolic], ty: &Type) -> Sym {
        let task = CallKind::Apply(op.clone());
        let keeps_structure = matches!(
            op,
            Op::MakeTuple | Op::MakeList | Op::MakeMap | Op::Part(_) | Op::Subsets
        );
        let is_arithmetic = *ty == Type::Int
            && operands
                .iter()
                .all(|it| self.class(it) == Class::Scalar(ScalarKind::Int));
        let is_known = operands.iter().all(|operand| operand.as_known().is_some());
        if (is_known || !(keeps_structure || is_arithmetic))
            && let Some(tabulated) = self.tabulate_one_root(&task, operands)
        {
            return tabulated;
        }
        (self.apply_directly(op, operands, ty))
            .unwrap_or_else(|| self.call_runtime(task, operands, ty))
    }

    fn apply_directly(&mut self, op: &Op, operands: &[Symbolic], ty: &Type) -> Option<Sym> {
        let classes: Vec<Class> = operands.iter().map(|operand| self.class(operand)).collect();
        let all = |order| {
            Symbolic::Guarded(
                order,
                operands.iter().map(|it| (TRUE, it.clone())).collect(),
            )
        };
        let form = match (op, operands, classes.as_slice()) {
            (Op::MakeTuple, ..) => Symbolic::Parts(Compound::Tuple, operands.into()),
            (Op::MakeList, ..) => Symbolic::List(
                self.graph.constant(operands.len() as i64),
                operands.to_vec().into(),
            ),
            (Op::MakeSet, ..) => all(CollectionKind::Bag),
            (Op::MakeMap, ..) => {
                self.map_with_known_keys(operands.chunks(2).map(|it| (&it[0], &it[1])))?
            }
            (Op::Part(index), [whole], _) => self.part(whole, *index),
            (Op::Coerce(to), [value], _) => return self.coerce(value, to),
            (Op::Min | Op::Max, [_, _, ..], _) => {
                self.reduce_entries(op, &all(CollectionKind::List), ty)?
            }
            (Op::Cell | Op::Offset | Op::Neighbours | Op::Ray | Op::Between | Op::Flood, ..)
            | (Op::Manhattan | Op::Clockwise | Op::Counterclockwise, ..) => {
                return self.on_board(op, operands);
            }
            (_, _, [Class::Scalar(kind), ..])
                if *kind != ScalarKind::Cell
                    && classes.iter().all(|class| *class == classes[0]) =>
            {
                self.on_numbers(op, *kind, operands)?
            }
            (
                Op::Subtract | Op::BitOr | Op::BitXor | Op::BitAnd,
                [a, b],
                [Class::Set, Class::Set],
            ) => self.combine_sets(op, a, b)?,
            (Op::Negate | Op::Add | Op::Subtract | Op::Multiply, ..)
                if !matches!(ty, Type::List(_)) =>
            {
                return self.on_board(op, operands);
            }
            (Op::Index, [collection, key], _) => self.index(collection, key)?,
            (Op::Gather, [collection, keys], _) => self.gather(collection, keys, ty.element())?,
            (Op::Find, [collection, wanted @ ..], _) => self.find(collection, wanted)?,
            (Op::Cells, [grid, wanted @ ..], _) => self.cells_holding(grid, wanted)?,
            (Op::Disjoint, [a, b], _) => {
                let are_disjoint = self.are_disjoint(a, b)?;
                self.scalar_form(ScalarKind::Bool, are_disjoint)
            }
            (Op::Subsets, [members, Symbolic::Known(sizes)], _) => self.subsets(members, sizes)?,
            (Op::Set, [collection], _) => self.as_set(collection)?,
            (
                Op::Len | Op::Sum | Op::Min | Op::Max | Op::First | Op::Last | Op::Number,
                [collection],
                _,
            )
            | (Op::All | Op::Any | Op::Count | Op::Distinct | Op::Union, [collection], _) => {
                self.reduce_entries(op, collection, ty)?
            }
            _ => self.on_lists(op, operands)?,
        };
        Some(form.into())
    }

    pub(super) fn class(&self, form: &Symbolic) -> Class {
        form.class(self.board())
    }

    pub(super) fn scalar(&mut self, form: &Symbolic) -> NodeId {
        match form {
            Symbolic::Scalar(_, id) => *id,
            Symbolic::Known(value) => self.graph.constant(ScalarKind::number(value, self.board())),
            Symbolic::Absent => ZERO,
            _ => unreachable!("{form:?} was typed as a scalar"),
        }
    }

    pub(super) fn scalar_form(&self, kind: ScalarKind, id: NodeId) -> Symbolic {
        let known = self
            .graph
            .as_constant(id)
            .and_then(|number| kind.value(number, self.board()));
        known.map_or(Symbolic::Scalar(kind, id), Symbolic::Known)
    }

    pub(super) fn parts_form(&self, compound: Compound, parts: Vec<Symbolic>) -> Symbolic {
        let known: Option<Vec<Value>> = parts.iter().map(|part| part.as_known().cloned()).collect();
        let known = known.and_then(|parts| match compound {
            Compound::Tuple => Some(Value::tuple(parts)),
            Compound::Offset => Some(Value::Offset(Offset::new(parts[0].int(), parts[1].int()))),
            Compound::Cell => self
                .the_board()
                .at(parts[0].int(), parts[1].int())
                .map(Value::Cell),
        });
        known.map_or_else(|| Symbolic::Parts(compound, parts.into()), Symbolic::Known)
    }

    /// A list or set of entries, without those that are never there.
    pub(super) fn guarded(
        &mut self,
        order: CollectionKind,
        mut entries: Vec<GuardedElement>,
    ) -> Symbolic {
        entries.retain(|(guard, _)| *guard != FALSE);
        let certain = |(guard, element): &GuardedElement| {
            element.as_known().filter(|_| *guard == TRUE).cloned()
        };
        match (
            entries.iter().map(certain).collect::<Option<Vec<_>>>(),
            order,
        ) {
            (Some(elements), CollectionKind::List | CollectionKind::Prefix) => {
                Symbolic::Known(Value::list(elements))
            }
            (Some(members), _) => Symbolic::Known(Value::set(members)),
            (None, _) => Symbolic::Guarded(order, entries.into()),
        }
    }

    /// A part of a tuple, or the row (0) or column (1) of a cell or offset.
    pub(super) fn part(&mut self, whole: &Symbolic, index: usize) -> Symbolic {
        match self.class(whole) {
            Class::Scalar(_) | Class::Parts(Compound::Cell) => self.cell_number(whole, index),
            _ => whole
                .parts()
                .get(index)
                .cloned()
                .unwrap_or(Symbolic::Absent),
        }
    }

    fn coerce(&mut self, value: &Symbolic, to: &Type) -> Option<Sym> {
        let is_pair = self.class(value) == Class::Parts(Compound::Tuple);
        let (order, entries) = match (to, self.class(value)) {
            (Type::Cell, _) if is_pair => return self.on_board(&Op::Cell, &value.parts()),
            (Type::Offset, _) if is_pair => return self.on_board(&Op::Offset, &value.parts()),
            (Type::Tuple(types), _) if is_pair => {
                let parts = std::iter::zip(value.parts(), &**types)
                    .map(|(part, ty)| self.coerce(&part, ty));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                return Some(self.strictly(&parts, |this, it| {
                    this.parts_form(Compound::Tuple, it.to_vec()).into()
                }));
            }
            (Type::List(_), Class::List) => (value.list_order(), self.entries(value)?),
            (Type::Set(_), Class::Set) => (CollectionKind::Bag, self.members(value)?),
            (_, Class::Scalar(_) | Class::Parts(_)) => return Some(value.clone().into()),
            _ => return None,
        };
        self.map_entries(order, entries, |this, element| {
            this.coerce(element, to.element())
        })
    }

    /// Changes each element. The whole is undefined where one that is there becomes so.
    pub(super) fn map_entries(
        &mut self,
        order: CollectionKind,
        entries: Vec<GuardedElement>,
        mut change: impl FnMut(&mut Self, &Symbolic) -> Option<Sym>,
    ) -> Option<Sym> {
        let (mut defined, mut changed) = (TRUE, Vec::new());
        for (guard, element) in entries
            .into_iter()
            .filter(|(_, element)| *element != Symbolic::Absent)
        {
            let mut result = Some(Sym::UNDEFINED);
            self.given(guard, |this| result = change(this, &element));
            let result = result?;
            let is_sound = self.graph.implies(guard, result.defined);
            defined = self.graph.and(defined, is_sound);
            changed.push((guard, result.form));
        }
        let form = self.guarded(order, changed);
        Some(Sym { defined, form })
    }
}
