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
use super::form::{Class, Compound, Entry, Form, Kind, Order, Sym};
use super::graph::{FALSE, NodeId, TRUE, ZERO};
use super::site::Task;
use crate::lang::model::{Offset, Op, Type, Value};

impl Lowerer<'_> {
    /// No operand is absent.
    pub(super) fn apply(&mut self, op: &Op, operands: &[Form], ty: &Type) -> Sym {
        let task = Task::Apply(op.clone());
        let keeps_structure = matches!(
            op,
            Op::MakeTuple | Op::MakeList | Op::MakeMap | Op::Part(_) | Op::Subsets
        );
        let is_arithmetic = *ty == Type::Int
            && operands
                .iter()
                .all(|it| self.class(it) == Class::Scalar(Kind::Int));
        let is_known = operands.iter().all(|operand| operand.as_known().is_some());
        if (is_known || !(keeps_structure || is_arithmetic))
            && let Some(tabulated) = self.tabulate_one_root(&task, operands)
        {
            return tabulated;
        }
        (self.apply_directly(op, operands, ty))
            .unwrap_or_else(|| self.outsource(task, operands, ty))
    }

    fn apply_directly(&mut self, op: &Op, operands: &[Form], ty: &Type) -> Option<Sym> {
        let classes: Vec<Class> = operands.iter().map(|operand| self.class(operand)).collect();
        let all = |order| {
            Form::Guarded(
                order,
                operands.iter().map(|it| (TRUE, it.clone())).collect(),
            )
        };
        let form = match (op, operands, classes.as_slice()) {
            (Op::MakeTuple, ..) => Form::Parts(Compound::Tuple, operands.into()),
            (Op::MakeList, ..) => Form::List(
                self.graph.constant(operands.len() as i64),
                operands.to_vec().into(),
            ),
            (Op::MakeSet, ..) => all(Order::Bag),
            (Op::MakeMap, ..) => {
                self.map_with_known_keys(operands.chunks(2).map(|it| (&it[0], &it[1])))?
            }
            (Op::Part(index), [whole], _) => self.part(whole, *index),
            (Op::Coerce(to), [value], _) => return self.coerce(value, to),
            (Op::Min | Op::Max, [_, _, ..], _) => self.reduce_entries(op, &all(Order::List), ty)?,
            (Op::Cell | Op::Offset | Op::Neighbours | Op::Ray | Op::Between | Op::Flood, ..)
            | (Op::Manhattan | Op::Clockwise | Op::Counterclockwise, ..) => {
                return self.on_board(op, operands);
            }
            (_, _, [Class::Scalar(kind), ..])
                if *kind != Kind::Cell && classes.iter().all(|class| *class == classes[0]) =>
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
                self.scalar_form(Kind::Bool, are_disjoint)
            }
            (Op::Subsets, [members, Form::Known(sizes)], _) => self.subsets(members, sizes)?,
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

    pub(super) fn class(&self, form: &Form) -> Class {
        form.class(self.board())
    }

    pub(super) fn scalar(&mut self, form: &Form) -> NodeId {
        match form {
            Form::Scalar(_, id) => *id,
            Form::Known(value) => self.graph.constant(Kind::number(value, self.board())),
            Form::Absent => ZERO,
            _ => unreachable!("{form:?} was typed as a scalar"),
        }
    }

    pub(super) fn scalar_form(&self, kind: Kind, id: NodeId) -> Form {
        let known = self
            .graph
            .as_constant(id)
            .and_then(|number| kind.value(number, self.board()));
        known.map_or(Form::Scalar(kind, id), Form::Known)
    }

    pub(super) fn parts_form(&self, compound: Compound, parts: Vec<Form>) -> Form {
        let known: Option<Vec<Value>> = parts.iter().map(|part| part.as_known().cloned()).collect();
        let known = known.and_then(|parts| match compound {
            Compound::Tuple => Some(Value::tuple(parts)),
            Compound::Offset => Some(Value::Offset(Offset::new(parts[0].int(), parts[1].int()))),
            Compound::Cell => self
                .the_board()
                .at(parts[0].int(), parts[1].int())
                .map(Value::Cell),
        });
        known.map_or_else(|| Form::Parts(compound, parts.into()), Form::Known)
    }

    /// A list or set of entries, without those that are never there.
    pub(super) fn guarded(&mut self, order: Order, mut entries: Vec<Entry>) -> Form {
        entries.retain(|(guard, _)| *guard != FALSE);
        let certain =
            |(guard, element): &Entry| element.as_known().filter(|_| *guard == TRUE).cloned();
        match (
            entries.iter().map(certain).collect::<Option<Vec<_>>>(),
            order,
        ) {
            (Some(elements), Order::List | Order::Prefix) => Form::Known(Value::list(elements)),
            (Some(members), _) => Form::Known(Value::set(members)),
            (None, _) => Form::Guarded(order, entries.into()),
        }
    }

    /// A part of a tuple, or the row (0) or column (1) of a cell or offset.
    pub(super) fn part(&mut self, whole: &Form, index: usize) -> Form {
        match self.class(whole) {
            Class::Scalar(_) | Class::Parts(Compound::Cell) => self.cell_number(whole, index),
            _ => whole.parts().get(index).cloned().unwrap_or(Form::Absent),
        }
    }

    fn coerce(&mut self, value: &Form, to: &Type) -> Option<Sym> {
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
            (Type::Set(_), Class::Set) => (Order::Bag, self.members(value)?),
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
        order: Order,
        entries: Vec<Entry>,
        mut change: impl FnMut(&mut Self, &Form) -> Option<Sym>,
    ) -> Option<Sym> {
        let (mut defined, mut changed) = (TRUE, Vec::new());
        for (guard, element) in entries
            .into_iter()
            .filter(|(_, element)| *element != Form::Absent)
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
