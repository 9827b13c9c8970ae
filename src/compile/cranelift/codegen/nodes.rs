//! Code for the graph's nodes.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, StackSlot, StackSlotData, StackSlotKind, Value};

use super::{CodeGenerator, TRUSTED, load};
use crate::compile::cranelift::function::call_site;
use crate::compile::lower::graph::{Binary, Interval, Node, NodeId, Unary};
use crate::compile::lower::handle;

impl CodeGenerator<'_> {
    pub(super) fn int(&mut self, id: NodeId) -> Value {
        let value = self.value(id);
        self.widened(value)
    }

    /// A bool as a byte.
    pub(super) fn flag(&mut self, id: NodeId) -> Value {
        let value = self.value(id);
        if self.is_flag(value) {
            value
        } else {
            self.code.ins().ireduce(I8, value)
        }
    }

    pub(super) fn widened(&mut self, value: Value) -> Value {
        if self.is_flag(value) {
            self.code.ins().uextend(I64, value)
        } else {
            value
        }
    }

    fn is_flag(&self, value: Value) -> bool {
        self.code.func.dfg.value_type(value) == I8
    }

    pub(super) fn value(&mut self, id: NodeId) -> Value {
        // Written afresh at each use, a constant becomes an immediate and holds no register.
        if let Some(constant) = self.graph.as_constant(id) {
            return self.number(constant);
        }
        self.values[id.index()].unwrap_or_else(|| {
            let value = stacker::maybe_grow(1 << 18, 1 << 24, || self.work_out(id));
            self.remember(id, value);
            value
        })
    }

    pub(super) fn remember(&mut self, id: NodeId, value: Value) {
        self.values[id.index()] = Some(value);
        self.known.push(id);
    }

    fn work_out(&mut self, id: NodeId) -> Value {
        match *self.graph.node(id) {
            Node::Const(constant) => self.number(constant),
            Node::Input(word) => load(&mut self.code, self.state, 8 * word),
            Node::InputAt(words, at) => {
                let at = self.int(at);
                let address = self.element(self.state, at, 8 * words.stride);
                load(&mut self.code, address, 8 * words.first)
            }
            Node::Unary(op, operand) => {
                let operand = self.int(operand);
                match op {
                    Unary::CountOnes => self.code.ins().popcnt(operand),
                    Unary::TrailingZeros => self.code.ins().ctz(operand),
                }
            }
            Node::Binary(..) if let Some(operand) = self.graph.negated(id) => self.not(operand),
            Node::Binary(Binary::Recall, key, outcome) => self.recall(key, outcome),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Select(condition, yes, no) => {
                // The longer chain first, so that few values wait in registers.
                let (no, yes, condition) = (self.int(no), self.int(yes), self.value(condition));
                self.code.ins().select(condition, yes, no)
            }
            Node::Table {
                table,
                first,
                index,
            } => self.look_up(table, first, index),
            Node::Pick(ref options, index) => {
                let (array, index) = (self.array(options), self.int(index));
                let start = self.code.ins().stack_addr(I64, array, 0);
                let address = self.element(start, index, 8);
                load(&mut self.code, address, 0)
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

    fn not(&mut self, operand: NodeId) -> Value {
        if let &Node::Binary(op, a, b) = self.graph.node(operand)
            && let Some(comparison) = comparison(op)
        {
            return self.compare(comparison.complement(), a, b);
        }
        let value = self.value(operand);
        let ty = self.code.func.dfg.value_type(value);
        let one = self.code.ins().iconst(ty, 1);
        self.code.ins().bxor(value, one)
    }

    fn compare(&mut self, comparison: IntCC, a: NodeId, b: NodeId) -> Value {
        // Only the right operand can be an immediate.
        if self.graph.as_constant(a).is_some() && self.graph.as_constant(b).is_none() {
            return self.compare(comparison.swap_args(), b, a);
        }
        let (a, b) = (self.int(a), self.int(b));
        self.code.ins().icmp(comparison, a, b)
    }

    fn binary(&mut self, op: Binary, left: NodeId, right: NodeId) -> Value {
        if let Some(comparison) = comparison(op) {
            return self.compare(comparison, left, right);
        }
        let (mut a, mut b) = (self.value(left), self.value(right));
        if !(matches!(op, Binary::And | Binary::Or | Binary::Xor)
            && self.is_flag(a)
            && self.is_flag(b))
        {
            (a, b) = (self.widened(a), self.widened(b));
        }
        let ins = self.code.ins();
        match op {
            Binary::Add => ins.iadd(a, b),
            Binary::Subtract => ins.isub(a, b),
            Binary::Multiply => ins.imul(a, b),
            Binary::MultiplyHigh => ins.smulhi(a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::ShiftLeft => ins.ishl(a, b),
            Binary::ShiftRight => ins.ushr(a, b),
            Binary::ShiftRightSigned => ins.sshr(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::Divide => {
                self.quotient((a, self.graph.range(left)), (b, self.graph.range(right)))
            }
            Binary::Remainder => {
                let quotient =
                    self.quotient((a, self.graph.range(left)), (b, self.graph.range(right)));
                let divisor = self.unless(b, self.graph.range(right), 0);
                let whole = self.code.ins().imul(quotient, divisor);
                self.code.ins().isub(a, whole)
            }
            Binary::Equal | Binary::Less | Binary::Below => unreachable!("compared above"),
            Binary::Recall => unreachable!("its right operand must wait"),
        }
    }

    /// Rounded down, and never trapping.
    fn quotient(
        &mut self,
        (a, dividends): (Value, Interval),
        (b, divisors): (Value, Interval),
    ) -> Value {
        const SMALL: Interval = Interval::new(0, i32::MAX as i64);
        if SMALL.includes(dividends)
            && SMALL.includes(divisors)
            && divisors.lo == divisors.hi
            && divisors.lo > 0
        {
            // Exact for these sizes (Granlund and Montgomery, 1994), and the product fits.
            let shift = 31 + (divisors.lo as u64).next_power_of_two().ilog2();
            let scaled = self.times(a, (1u64 << shift).div_ceil(divisors.lo as u64) as i64);
            let shift = self.number(shift.into());
            return self.code.ins().ushr(scaled, shift);
        }
        let b = self.unless(b, divisors, 0);
        if dividends.lo >= 0 && divisors.lo >= 0 {
            return self.code.ins().udiv(a, b);
        }
        let safe = self.unless(b, divisors, -1);
        let truncated = self.code.ins().sdiv(a, safe);
        let whole = self.code.ins().imul(truncated, safe);
        let (signs, zero) = (self.code.ins().bxor(a, safe), self.number(0));
        let is_inexact = self.code.ins().icmp(IntCC::NotEqual, whole, a);
        let is_negative = self.code.ins().icmp(IntCC::SignedLessThan, signs, zero);
        let rounds = self.code.ins().band(is_inexact, is_negative);
        let rounds = self.widened(rounds);
        let (floored, negated) = (
            self.code.ins().isub(truncated, rounds),
            self.code.ins().ineg(a),
        );
        let is_plain = self.code.ins().icmp(IntCC::Equal, safe, b);
        self.code.ins().select(is_plain, floored, negated)
    }

    /// The value, or 1 where it is `unwanted`.
    fn unless(&mut self, value: Value, range: Interval, unwanted: i64) -> Value {
        if !range.contains(unwanted) {
            return value;
        }
        let (unwanted, one) = (self.number(unwanted), self.number(1));
        let is_unwanted = self.code.ins().icmp(IntCC::Equal, value, unwanted);
        self.code.ins().select(is_unwanted, one, value)
    }

    pub(super) fn array(&mut self, nodes: &Arc<[NodeId]>) -> StackSlot {
        if let Some((_, slot)) = self.arrays.iter().rev().find(|(known, _)| known == nodes) {
            return *slot;
        }
        let size = 8 * nodes.len().max(1) as u32;
        let slot = self.code.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size,
            3,
        ));
        for (index, &id) in (0..).zip(nodes.iter()) {
            let value = self.int(id);
            let place = self.code.ins().stack_addr(I64, slot, 8 * index);
            self.code.ins().store(TRUSTED, value, place, 0);
        }
        self.arrays.push((Arc::clone(nodes), slot));
        slot
    }

    fn call(&mut self, site: usize, enabled: NodeId, arguments: &Arc<[NodeId]>) -> Value {
        let (array, enabled, zero) = (self.array(arguments), self.flag(enabled), self.number(0));
        let (calling, after) = (self.code.create_block(), self.code.create_block());
        let result = self.code.append_block_param(after, I64);
        self.code
            .ins()
            .brif(enabled, calling, &[], after, &[zero.into()]);
        self.code.switch_to_block(calling);
        let arguments = [
            self.frame,
            self.number(site as i64),
            self.code.ins().stack_addr(I64, array, 0),
        ];
        let call = self.call_rust(call_site as *const (), &arguments, 1);
        let (returned, no_room) = (
            self.code.inst_results(call)[0],
            self.number(handle::NO_ROOM),
        );
        let has_no_room = self.code.ins().icmp(IntCC::Equal, returned, no_room);
        self.leave_if(has_no_room, self.bailed);
        self.code.ins().jump(after, &[returned.into()]);
        self.code.switch_to_block(after);
        result
    }
}

fn comparison(op: Binary) -> Option<IntCC> {
    match op {
        Binary::Equal => Some(IntCC::Equal),
        Binary::Less => Some(IntCC::SignedLessThan),
        Binary::Below => Some(IntCC::UnsignedLessThan),
        _ => None,
    }
}
