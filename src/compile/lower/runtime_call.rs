//! Lowers any task at all, by tabulating it or by calling Rust.

use std::sync::Arc;

use super::Lowerer;
use super::flow::Escape;
use super::graph::{Binary, FALSE, Graph, Interval, LARGEST_ROOT, NodeId, TRUE, ZERO};
use super::site::{CallKind, CallSite, handle};
use super::symbolic::{
    Class, Compound, ScalarKind, Sym, Symbolic, Valuation, numbers_its_cells, parts_of,
};
use crate::lang::model::{Board, Op, Type, Value};
use crate::search::Shortcut;

/// The most cases that a task of several roots is worked out for.
pub const LARGEST_PRODUCT: u64 = 4096;

/// A task's result, and where it has none.
#[derive(Clone)]
pub struct Tabulated {
    result: Sym,
    missing: NodeId,
    failed: NodeId,
}

/// Every way in which the roots of some forms can turn out.
pub struct Cases {
    roots: Vec<NodeId>,
    pub count: u64,
}

struct Assumption<'a> {
    graph: &'a Graph,
    board: Option<&'a Board>,
    roots: &'a [NodeId],
    values: &'a [i64],
}

impl Lowerer<'_> {
    pub(super) fn call_runtime(&mut self, task: CallKind, operands: &[Symbolic], ty: &Type) -> Sym {
        if let Some(result) = self.tabulate(&task, operands, LARGEST_PRODUCT) {
            return result;
        }
        let handle = self.call_checked(task, operands);
        Sym {
            defined: self.graph.differ(handle, ZERO),
            form: self.unbox(handle, ty),
        }
    }

    /// Works a task out for each case of its operands, if one root decides them all.
    pub(super) fn tabulate_one_root(
        &mut self,
        task: &CallKind,
        operands: &[Symbolic],
    ) -> Option<Sym> {
        // Sets that are bits already are quicker to work on than to spell out.
        let has_bits = operands
            .iter()
            .any(|operand| matches!(operand, Symbolic::Bits(..)));
        self.cases(operands, LARGEST_ROOT)
            .filter(|cases| cases.roots.len() <= usize::from(!has_bits))?;
        self.tabulate(task, operands, LARGEST_ROOT)
    }

    pub(super) fn tabulate(
        &mut self,
        task: &CallKind,
        operands: &[Symbolic],
        limit: u64,
    ) -> Option<Sym> {
        let cases = self
            .cases(operands, limit)
            .filter(|it| self.allowed.contains(Shortcut::Tables) || it.count == 1)?;
        let key = (task.clone(), operands.to_vec());
        let tabulated = match self.tabulated.get(&key) {
            Some(tabulated) => tabulated.clone(),
            None => {
                let tabulated = self.work_out_cases(task, operands, &cases)?;
                self.tabulated.insert(key, tabulated.clone());
                tabulated
            }
        };
        self.raise(tabulated.missing, Escape::Missing);
        self.raise(tabulated.failed, Escape::Bail);
        Some(tabulated.result)
    }

    /// Gives up where the results together are too large to keep.
    fn work_out_cases(
        &mut self,
        task: &CallKind,
        operands: &[Symbolic],
        cases: &Cases,
    ) -> Option<Tabulated> {
        let mut room = crate::lang::model::MAX_ELEMENTS / 4 + cases.count;
        let (mut values, mut missing, mut failed) = (Vec::new(), Vec::new(), Vec::new());
        for case in 0..cases.count {
            let operands = self.values_in_case(operands, cases, case);
            let result = operands.map_or(Ok(Value::Undefined), |it| task.perform(&it, self.board));
            missing.push(result.as_ref().is_err_and(|it| it.is_missing()).into());
            failed.push(result.as_ref().is_err_and(|it| !it.is_missing()).into());
            let value = result.unwrap_or_default();
            if cases.count > 1 {
                room = room.checked_sub(value.weight())?;
            }
            values.push(value);
        }
        self.budget.spend(cases.count / 4);
        let index = self.case_number(cases);
        // A case with an error goes no further, so it may as well count as defined.
        let defined = (0..values.len())
            .map(|at| i64::from(values[at].is_defined()) | missing[at] | failed[at]);
        let defined = self.graph.look_up_in(defined.collect::<Vec<_>>(), index);
        let form = self.one_of(&filled(values), index);
        Some(Tabulated {
            result: if form == Symbolic::Absent {
                Sym::UNDEFINED
            } else {
                Sym { defined, form }
            },
            missing: self.graph.look_up_in(missing, index),
            failed: self.graph.look_up_in(failed, index),
        })
    }

    /// A large table that is there already may be gone through, whatever the limit.
    pub(super) fn cases(&self, forms: &[Symbolic], limit: u64) -> Option<Cases> {
        let table_length = |form: &Symbolic| match form {
            Symbolic::Lookup(values, _) => values.len() as u64,
            _ => 0,
        };
        let limit = forms.iter().map(table_length).fold(limit, u64::max);
        let (mut roots, mut count) = (Vec::new(), 1u64);
        for form in forms {
            form.for_each_node(&mut |id| {
                let root = self.graph.root(id);
                if count <= limit
                    && self.graph.as_constant(root).is_none()
                    && !roots.contains(&root)
                {
                    roots.push(root);
                    count = count.saturating_mul(self.graph.range(root).len());
                }
            });
        }
        (count <= limit).then_some(Cases { roots, count })
    }

    pub(super) fn values_in_case(
        &self,
        forms: &[Symbolic],
        cases: &Cases,
        mut case: u64,
    ) -> Option<Vec<Value>> {
        let digit = |&root: &NodeId| {
            let range = self.graph.range(root);
            let value = range.lo + (case % range.len()) as i64;
            case /= range.len();
            value
        };
        let given = Assumption {
            graph: &self.graph,
            board: self.board(),
            roots: &cases.roots,
            values: &cases.roots.iter().map(digit).collect::<Vec<_>>(),
        };
        forms.iter().map(|form| form.concrete(&given)).collect()
    }

    fn case_number(&mut self, cases: &Cases) -> NodeId {
        cases.roots.iter().rev().fold(ZERO, |higher, &root| {
            let range = self.graph.range(root);
            let scaled = self
                .graph
                .with(Binary::Multiply, higher, range.len() as i64);
            let digit = self.graph.with(Binary::Subtract, root, range.lo);
            self.graph.add(scaled, digit)
        })
    }

    /// The value at `index` among constants.
    pub(super) fn one_of(&mut self, values: &[Value], index: NodeId) -> Symbolic {
        let Some(first) = values.first() else {
            return Symbolic::Absent;
        };
        let index = self.graph.clamp(index, Interval::indices(values.len()));
        if let Some(at) = self.graph.as_constant(index) {
            return Symbolic::Known(values[at as usize].clone());
        }
        let board = self.board();
        match Class::of(first, board) {
            Class::Scalar(kind) => {
                let numbers = values.iter().map(|value| ScalarKind::number(value, board));
                let number = self.graph.look_up_in(numbers, index);
                self.scalar_form(kind, number)
            }
            Class::Parts(compound) => {
                let rows: Vec<Vec<Value>> = values.iter().map(parts_of).collect();
                let column =
                    |part: usize| rows.iter().map(|row| row[part].clone()).collect::<Vec<_>>();
                let parts = (0..rows[0].len())
                    .map(|part| self.one_of(&column(part), index))
                    .collect();
                self.parts_form(compound, parts)
            }
            _ if values.iter().all(|value| value == first) => Symbolic::Known(first.clone()),
            _ => Symbolic::Lookup(Arc::new(values.to_vec()), index),
        }
    }

    /// Calls Rust, and gives the handle of the result.
    pub(super) fn call(
        &mut self,
        task: CallKind,
        operands: &[Symbolic],
        enabled: NodeId,
    ) -> NodeId {
        let mut arguments = Vec::new();
        operands
            .iter()
            .for_each(|form| form.for_each_node(&mut |id| arguments.push(id)));
        arguments.sort_unstable();
        arguments.dedup();
        let site = *self
            .site_numbers
            .entry((task, operands.to_vec()))
            .or_insert_with_key(|key| {
                self.sites.push(CallSite {
                    task: key.0.clone(),
                    span: self.at,
                    operands: key.1.clone(),
                    arguments: arguments.clone(),
                });
                self.sites.len() - 1
            });
        self.graph.call(site, enabled, arguments.into())
    }

    pub(super) fn call_checked(&mut self, task: CallKind, operands: &[Symbolic]) -> NodeId {
        let enabled = self.reach();
        let handle = self.call(task, operands, enabled);
        for (status, escape) in [
            (handle::MISSING, Escape::Missing),
            (handle::FAILED, Escape::Bail),
        ] {
            let happened = self.graph.with(Binary::Equal, handle, status);
            self.raise(happened, escape);
        }
        handle
    }

    pub(super) fn boxed(&mut self, form: &Symbolic) -> NodeId {
        match form {
            Symbolic::Boxed(handle) => *handle,
            _ => self.call(CallKind::Identity, std::slice::from_ref(form), TRUE),
        }
    }

    /// Only collections stay boxed.
    pub(super) fn unbox(&mut self, handle: NodeId, ty: &Type) -> Symbolic {
        let boxed = [Symbolic::Boxed(handle)];
        let exists = self.graph.differ(handle, FALSE);
        let part = |this: &mut Self, index: usize| {
            let part = this.call(CallKind::Apply(Op::Part(index)), &boxed, exists);
            this.unbox(part, ty.part(index))
        };
        let (kind, range) = match ty {
            Type::Bool => (ScalarKind::Bool, Interval::BOOL),
            Type::Int => (ScalarKind::Int, Interval::ALL),
            Type::Char => (
                ScalarKind::Char,
                Interval::up_to(u32::from(char::MAX).into()),
            ),
            Type::Enum(declared) => (
                ScalarKind::Member,
                Interval::indices(declared.members.len()),
            ),
            Type::Cell if numbers_its_cells(self.board()) => (
                ScalarKind::Cell,
                Interval::indices(self.the_board().cell_count() as usize),
            ),
            Type::Cell => {
                let (row, col) = (part(self, 0), part(self, 1));
                return self.numbered_cell(&row, &col).form;
            }
            Type::Offset => {
                return Symbolic::Parts(Compound::Offset, [part(self, 0), part(self, 1)].into());
            }
            Type::Tuple(types) => {
                return Symbolic::Parts(
                    Compound::Tuple,
                    (0..types.len()).map(|at| part(self, at)).collect(),
                );
            }
            Type::Unknown => return Symbolic::Absent,
            _ => return Symbolic::Boxed(handle),
        };
        let number = self.call(CallKind::Number, &boxed, exists);
        Symbolic::Scalar(kind, self.graph.clamp(number, range))
    }
}

/// Puts a neighbour in the place of each undefined value. Empty if all are undefined.
pub fn filled(mut values: Vec<Value>) -> Vec<Value> {
    let Some(mut last) = values.iter().find(|value| value.is_defined()).cloned() else {
        return Vec::new();
    };
    for value in &mut values {
        match value {
            Value::Undefined => *value = last.clone(),
            _ => last = value.clone(),
        }
    }
    values
}

impl Valuation for Assumption<'_> {
    fn board(&self) -> Option<&Board> {
        self.board
    }

    fn node(&self, id: NodeId) -> i64 {
        let place = self
            .roots
            .iter()
            .position(|&root| root == self.graph.root(id));
        self.graph
            .value_at(id, place.map_or(0, |place| self.values[place]))
    }

    fn boxed(&self, _: i64) -> Option<Value> {
        unreachable!("a handle has too many values to go through")
    }
}
