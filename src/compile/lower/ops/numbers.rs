//! Arithmetic. An overflow is tested for only where the ranges allow one.

use crate::compile::lower::Lowerer;
use crate::compile::lower::flow::Escape;
use crate::compile::lower::graph::{Binary, Carry, Interval, Loop, NodeId, ONE, ZERO};
use crate::compile::lower::symbolic::{CollectionKind, ScalarKind, Symbolic};
use crate::lang::model::Op;

impl Lowerer<'_> {
    /// All the operands are of one kind.
    pub(super) fn on_numbers(
        &mut self,
        op: &Op,
        kind: ScalarKind,
        operands: &[Symbolic],
    ) -> Option<Symbolic> {
        let nodes: Vec<NodeId> = operands
            .iter()
            .map(|operand| self.scalar(operand))
            .collect();
        let number = match (op, kind, nodes.as_slice()) {
            (Op::Int, ScalarKind::Char, &[ch]) => {
                let is_digit = self
                    .graph
                    .is_within(ch, Interval::new('0' as i64, '9' as i64));
                self.raise_unless(is_digit, Escape::Bail);
                let digit = self.graph.with(Binary::Subtract, ch, '0' as i64);
                self.graph.clamp(digit, Interval::new(0, 9))
            }
            (Op::Int | Op::Code, _, &[number]) => number,
            (Op::Char, _, &[code]) => {
                let ranges = [Interval::new(0, 0xD7FF), Interval::new(0xE000, 0x10_FFFF)];
                let [low, high] = ranges.map(|range| self.graph.is_within(code, range));
                let is_char = self.graph.or(low, high);
                self.raise_unless(is_char, Escape::Bail);
                let code = self.graph.clamp(code, ranges[0].hull(ranges[1]));
                return Some(self.scalar_form(ScalarKind::Char, code));
            }
            (Op::Through, ScalarKind::Int, &[first, last]) => {
                return Some(Symbolic::Range(first, last));
            }
            (Op::Until, ScalarKind::Int, &[first, end]) => {
                return Some(Symbolic::Range(
                    first,
                    self.checked(Binary::Subtract, end, ONE),
                ));
            }
            (Op::Digits, _, &[number]) => return Some(self.digits(number)),
            (Op::Negate, _, &[number]) => self.checked(Binary::Subtract, ZERO, number),
            (Op::Abs, _, &[number]) => self.absolute(number),
            (Op::Sign, _, &[number]) => self.sign(number),
            (_, ScalarKind::Int, &[a, b]) => self.on_two_ints(op, a, b)?,
            _ => return None,
        };
        Some(self.scalar_form(ScalarKind::Int, number))
    }

    fn on_two_ints(&mut self, op: &Op, a: NodeId, b: NodeId) -> Option<NodeId> {
        Some(match op {
            Op::Add => self.checked(Binary::Add, a, b),
            Op::Subtract => self.checked(Binary::Subtract, a, b),
            Op::Multiply => self.checked(Binary::Multiply, a, b),
            Op::BitOr => self.graph.or(a, b),
            Op::BitXor => self.graph.xor(a, b),
            Op::BitAnd => self.graph.and(a, b),
            Op::Divide | Op::Remainder => {
                let by_zero = self.graph.equal(b, ZERO);
                self.raise(by_zero, Escape::Bail);
                let is_least = self.graph.with(Binary::Equal, a, i64::MIN);
                let by_minus_one = self.graph.with(Binary::Equal, b, -1);
                let overflows = self.graph.and(is_least, by_minus_one);
                self.raise(overflows, Escape::Bail);
                self.graph.binary(
                    if *op == Op::Divide {
                        Binary::Divide
                    } else {
                        Binary::Remainder
                    },
                    a,
                    b,
                )
            }
            Op::ShiftLeft | Op::ShiftRight => {
                let longest = if *op == Op::ShiftLeft { 63 } else { i64::MAX };
                let is_plain = self.graph.is_within(b, Interval::new(0, longest));
                self.raise_unless(is_plain, Escape::Bail);
                let places = self.graph.clamp(b, Interval::new(0, 63));
                match op {
                    Op::ShiftLeft => self.checked(Binary::ShiftLeft, a, places),
                    _ => self.graph.binary(Binary::ShiftRightSigned, a, places),
                }
            }
            Op::Gcd => self.gcd(a, b),
            Op::Pow => {
                let exponent = self
                    .graph
                    .as_constant(b)
                    .filter(|it| (0..64).contains(it))?;
                (0..exponent).fold(ONE, |power, _| self.checked(Binary::Multiply, power, a))
            }
            _ => return None,
        })
    }

    fn digits(&mut self, number: NodeId) -> Symbolic {
        let is_negative = self.graph.less(number, ZERO);
        self.raise(is_negative, Escape::Bail);
        let number = self.graph.with(Binary::Max, number, 0);
        let digit = |place: u32| {
            let leading = self.graph.with(Binary::Divide, number, 10i64.pow(place));
            let is_there = if place == 0 {
                ONE
            } else {
                self.graph.less(ZERO, leading)
            };
            let digit = self.graph.with(Binary::Remainder, leading, 10);
            (is_there, self.scalar_form(ScalarKind::Int, digit))
        };
        let entries = (0..=i64::MAX.ilog10()).rev().map(digit).collect();
        self.guarded(CollectionKind::List, entries)
    }

    /// Euclid's algorithm always ends, so its loop may run anywhere.
    fn gcd(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let firsts = [a, b].map(|number| self.absolute(number));
        let range = Interval::new(
            0,
            self.graph
                .range(firsts[0])
                .hull(self.graph.range(firsts[1]))
                .hi,
        );
        let insides = [(); 2].map(|()| self.graph.carried(self.depth, range));
        let nexts = [
            insides[1],
            self.graph.binary(Binary::Remainder, insides[0], insides[1]),
        ];
        let euclid = Loop {
            depth: self.depth,
            enter: self.graph.differ(firsts[1], ZERO),
            again: self.graph.differ(nexts[1], ZERO),
            carried: (0..2)
                .map(|at| Carry {
                    inside: insides[at],
                    first: firsts[at],
                    next: nexts[at],
                })
                .collect(),
        };
        self.graph.repeat(euclid)[0]
    }

    /// A sum, difference, product or left shift.
    pub(super) fn checked(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        let graph = &mut self.graph;
        let result = graph.binary(op, a, b);
        if op.exact_range(graph.range(a), graph.range(b)).is_some() {
            return result;
        }
        let overflows = match op {
            Binary::Multiply => {
                let sign = graph.with(Binary::ShiftRightSigned, result, 63);
                let high = graph.binary(Binary::MultiplyHigh, a, b);
                graph.differ(high, sign)
            }
            Binary::ShiftLeft => {
                let back = graph.binary(Binary::ShiftRightSigned, result, b);
                graph.differ(back, a)
            }
            // The result is on the wrong side of `a`.
            _ => {
                let went_down = graph.less(result, a);
                let should = if op == Binary::Add {
                    graph.less(b, ZERO)
                } else {
                    graph.less(ZERO, b)
                };
                graph.xor(went_down, should)
            }
        };
        self.raise(overflows, Escape::Bail);
        result
    }

    pub(super) fn absolute(&mut self, number: NodeId) -> NodeId {
        let negated = self.checked(Binary::Subtract, ZERO, number);
        let larger = self.graph.binary(Binary::Max, number, negated);
        match self.graph.range(number).lo {
            i64::MIN => self.graph.with(Binary::Max, larger, 0),
            _ => self
                .graph
                .within(larger, Interval::new(0, self.graph.range(larger).hi)),
        }
    }

    pub(super) fn sign(&mut self, number: NodeId) -> NodeId {
        self.graph.clamp(number, Interval::new(-1, 1))
    }
}
