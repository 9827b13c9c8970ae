//! Code for the graph's nodes.

use std::sync::Arc;

use super::{CodeGenerator, ConditionCode, Opcode, Register, StackArray};
use crate::compile::function::RunStatus;
use crate::compile::lower::graph::{Binary, Interval, Node, NodeId};
use crate::compile::lower::handle;

impl CodeGenerator<'_> {
    pub(super) fn value(&mut self, id: NodeId) -> Register {
        // Written afresh at each use, a constant becomes an immediate and holds no register.
        if let Some(constant) = self.graph.as_constant(id) {
            return self.code.number(constant);
        }
        self.values[id.index()].unwrap_or_else(|| {
            let value = stacker::maybe_grow(1 << 18, 1 << 24, || self.work_out(id));
            self.remember(id, value);
            value
        })
    }

    pub(super) fn remember(&mut self, id: NodeId, value: Register) {
        self.values[id.index()] = Some(value);
        self.known.push(id);
    }

    fn work_out(&mut self, id: NodeId) -> Register {
        match *self.graph.node(id) {
            Node::Const(constant) => self.code.number(constant),
            Node::Input(word) => self.load(self.state, 8 * word),
            Node::InputAt(words, at) => {
                let at = self.value(at);
                let address = self.element(self.state, at, 8 * words.stride);
                self.load(address, 8 * words.first)
            }
            Node::Unary(op, operand) => {
                let operand = self.value(operand);
                self.code.unary(op, operand)
            }
            Node::Binary(..) if let Some(operand) = self.graph.negated(id) => self.not(operand),
            Node::Binary(Binary::Recall, key, outcome) => self.recall(key, outcome),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Select(condition, yes, no) => {
                // The longer chain first, so that few values wait in registers.
                let [no, yes, condition] = [no, yes, condition].map(|id| self.value(id));
                self.code.select(condition, yes, no)
            }
            Node::Table {
                table,
                first,
                index,
            } => self.look_up(table, first, index),
            Node::Pick(ref options, index) => {
                let (array, index) = (self.array(options), self.value(index));
                let start = self.code.address(array, 0);
                let address = self.element(start, index, 8);
                self.load(address, 0)
            }
            Node::Within(_, operand) => self.value(operand),
            Node::Carried(_) => unreachable!("a carried value is known within its loop"),
            Node::After(index, place) => {
                let after = self.graph_loop(index);
                for (other, &value) in after
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != place)
                {
                    self.remember(self.graph.after(index, other), value);
                }
                after[place]
            }
            Node::Call {
                site,
                enabled,
                ref arguments,
            } => self.call(site, enabled, arguments),
        }
    }

    fn not(&mut self, operand: NodeId) -> Register {
        if let &Node::Binary(op, a, b) = self.graph.node(operand)
            && let Some(code) = condition_code(op)
        {
            return self.compare(code.negated(), a, b);
        }
        let value = self.value(operand);
        self.code.not(value)
    }

    fn compare(&mut self, code: ConditionCode, a: NodeId, b: NodeId) -> Register {
        // Only the right operand can be an immediate.
        if self.graph.as_constant(a).is_some() && self.graph.as_constant(b).is_none() {
            return self.compare(code.mirrored(), b, a);
        }
        let (a, b) = (self.value(a), self.value(b));
        self.code.compare(code, a, b)
    }

    fn binary(&mut self, op: Binary, left: NodeId, right: NodeId) -> Register {
        if let Some(code) = condition_code(op) {
            return self.compare(code, left, right);
        }
        let (a, b) = (self.value(left), self.value(right));
        let (dividends, divisors) = (self.graph.range(left), self.graph.range(right));
        let opcode = match op {
            Binary::Add => Opcode::Add,
            Binary::Subtract => Opcode::Subtract,
            Binary::Multiply => Opcode::Multiply,
            Binary::MultiplyHigh => Opcode::MultiplyHigh,
            Binary::And => Opcode::And,
            Binary::Or => Opcode::Or,
            Binary::Xor => Opcode::Xor,
            Binary::ShiftLeft => Opcode::ShiftLeft,
            Binary::ShiftRight => Opcode::ShiftRight,
            Binary::ShiftRightSigned => Opcode::ShiftRightSigned,
            Binary::Min => Opcode::Min,
            Binary::Max => Opcode::Max,
            Binary::Divide => return self.quotient((a, dividends), (b, divisors)),
            Binary::Remainder => {
                let quotient = self.quotient((a, dividends), (b, divisors));
                let divisor = self.unless(b, divisors, 0);
                let whole = self.code.binary(Opcode::Multiply, quotient, divisor);
                return self.code.binary(Opcode::Subtract, a, whole);
            }
            Binary::Equal | Binary::Less | Binary::Below => unreachable!("compared above"),
            Binary::Recall => unreachable!("its right operand must wait"),
        };
        self.code.binary(opcode, a, b)
    }

    /// Rounded down, and never trapping.
    fn quotient(
        &mut self,
        (a, dividends): (Register, Interval),
        (b, divisors): (Register, Interval),
    ) -> Register {
        const SMALL: Interval = Interval::new(0, i32::MAX as i64);
        if SMALL.includes(dividends)
            && SMALL.includes(divisors)
            && divisors.lo == divisors.hi
            && divisors.lo > 0
        {
            // Exact for these sizes (Granlund and Montgomery, 1994), and the product fits.
            let shift = 31 + (divisors.lo as u64).next_power_of_two().ilog2();
            let scaled = self.times(a, (1u64 << shift).div_ceil(divisors.lo as u64) as i64);
            return self.with(Opcode::ShiftRight, scaled, shift.into());
        }
        let b = self.unless(b, divisors, 0);
        if dividends.lo >= 0 && divisors.lo >= 0 {
            return self.code.binary(Opcode::DivideUnsigned, a, b);
        }
        let safe = self.unless(b, divisors, -1);
        let truncated = self.code.binary(Opcode::DivideSigned, a, safe);
        let whole = self.code.binary(Opcode::Multiply, truncated, safe);
        let signs = self.code.binary(Opcode::Xor, a, safe);
        let is_inexact = self.code.compare(ConditionCode::NotEqual, whole, a);
        let is_negative = self.compare_with(ConditionCode::Less, signs, 0);
        let rounds = self.code.binary(Opcode::And, is_inexact, is_negative);
        let floored = self.code.binary(Opcode::Subtract, truncated, rounds);
        let negated = self.times(a, -1);
        let is_plain = self.code.compare(ConditionCode::Equal, safe, b);
        self.code.select(is_plain, floored, negated)
    }

    /// The value, or 1 where it is `unwanted`.
    fn unless(&mut self, value: Register, range: Interval, unwanted: i64) -> Register {
        if !range.contains(unwanted) {
            return value;
        }
        let is_unwanted = self.compare_with(ConditionCode::Equal, value, unwanted);
        let one = self.code.number(1);
        self.code.select(is_unwanted, one, value)
    }

    pub(super) fn array(&mut self, nodes: &Arc<[NodeId]>) -> StackArray {
        if let Some((_, array)) = self.arrays.iter().rev().find(|(known, _)| known == nodes) {
            return *array;
        }
        let array = self.code.array(nodes.len().max(1));
        for (index, &id) in (0..).zip(nodes.iter()) {
            let (value, place) = (self.value(id), self.code.address(array, 8 * index));
            self.store(value, place, 0);
        }
        self.arrays.push((Arc::clone(nodes), array));
        array
    }

    fn call(&mut self, site: usize, enabled: NodeId, arguments: &Arc<[NodeId]>) -> Register {
        let (array, enabled) = (self.array(arguments), self.value(enabled));
        let zero = self.code.number(0);
        let result = self.code.variable(zero);
        self.code.begin_if(enabled, false);
        let arguments = self.code.address(array, 0);
        let returned = self.code.call_site(site, arguments);
        let has_no_room = self.compare_with(ConditionCode::Equal, returned, handle::NO_ROOM);
        self.code.return_if(has_no_room, RunStatus::Bailed);
        self.code.set(result, returned);
        self.code.end_if();
        self.code.get(result)
    }
}

fn condition_code(op: Binary) -> Option<ConditionCode> {
    match op {
        Binary::Equal => Some(ConditionCode::Equal),
        Binary::Less => Some(ConditionCode::Less),
        Binary::Below => Some(ConditionCode::Below),
        _ => None,
    }
}
