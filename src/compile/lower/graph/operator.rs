//! The graph's operators: what each gives, and what can be said of that beforehand.

use super::{Facts, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    CountOnes,
    /// 64 for 0.
    TrailingZeros,
}

/// Arithmetic wraps, and shifts count modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// The upper half of the signed product.
    MultiplyHigh,
    /// Rounds down. A divisor of 0 counts as 1, here and in `Remainder`.
    Divide,
    /// Takes the divisor's sign.
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    /// Brings in zeros.
    ShiftRight,
    ShiftRightSigned,
    Min,
    Max,
    Equal,
    Less,
    /// Less, with both read as unsigned.
    Below,
    /// The right operand, which code may remember by the left. That is never 0, and decides the
    /// right in every such node. Only packed rules have these.
    Recall,
}

impl Unary {
    pub fn apply(self, operand: i64) -> i64 {
        match self {
            Self::CountOnes => operand.count_ones().into(),
            Self::TrailingZeros => operand.trailing_zeros().into(),
        }
    }

    pub fn range(self, operand: &Facts) -> Interval {
        match self {
            Self::CountOnes => Interval::new(0, operand.ones.count_ones().into()),
            Self::TrailingZeros => Interval::new(0, 64),
        }
    }
}

impl Binary {
    pub fn apply(self, a: i64, b: i64) -> i64 {
        let divisor = if b == 0 { 1 } else { b };
        let rounds_down = || {
            let remainder = a.wrapping_rem(divisor);
            remainder != 0 && (remainder < 0) != (divisor < 0)
        };
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh => ((i128::from(a) * i128::from(b)) >> 64) as i64,
            Self::Divide => a.wrapping_div(divisor) - i64::from(rounds_down()),
            Self::Remainder => a.wrapping_rem(divisor) + i64::from(rounds_down()) * divisor,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::ShiftRightSigned => a.wrapping_shr(b as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::Below => ((a as u64) < b as u64).into(),
            Self::Recall => b,
        }
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Add | Multiply | MultiplyHigh | And | Or | Xor | Min | Max | Equal
        )
    }

    /// The range of a sum, difference, product or shift that certainly does not wrap.
    pub fn exact_range(self, a: Interval, b: Interval) -> Option<Interval> {
        let is_shift = Interval::new(0, 63).includes(b);
        let exact: fn(i128, i128) -> i128 = match self {
            Self::Add => |a, b| a + b,
            Self::Subtract => |a, b| a - b,
            Self::Multiply => |a, b| a * b,
            Self::ShiftLeft if is_shift => |a, b| a << b,
            Self::ShiftRightSigned if is_shift => |a, b| a >> b,
            Self::ShiftRight if is_shift && a.lo >= 0 => |a, b| a >> b,
            _ => return None,
        };
        let corners = [(a.lo, b.lo), (a.lo, b.hi), (a.hi, b.lo), (a.hi, b.hi)];
        Interval::around(corners.map(|(a, b)| exact(a.into(), b.into())))
    }

    pub fn range(self, left: &Facts, right: &Facts) -> Interval {
        let (a, b) = (left.range, right.range);
        let verdict =
            |always: bool, never: bool| Interval::new(i64::from(always), i64::from(!never));
        let magnitude = |of: Interval| i128::from(of.lo).abs().max(i128::from(of.hi).abs());
        let range = match self {
            Self::Divide if b.lo > 0 => {
                let corners = [(a.lo, b.lo), (a.lo, b.hi), (a.hi, b.lo), (a.hi, b.hi)];
                Interval::around(corners.map(|(a, b)| self.apply(a, b).into()))
            }
            Self::Divide => Interval::around([-magnitude(a), magnitude(a)]),
            Self::Remainder if a.lo >= 0 && b.lo >= 0 => {
                Some(Interval::new(0, a.hi.min(b.hi.max(1) - 1)))
            }
            Self::Remainder => Some(Interval::new(b.lo.min(-1) + 1, b.hi.max(1) - 1)),
            Self::And if a.lo >= 0 && b.lo >= 0 => Some(Interval::new(0, a.hi.min(b.hi))),
            Self::Min => Some(Interval::new(a.lo.min(b.lo), a.hi.min(b.hi))),
            Self::Max => Some(Interval::new(a.lo.max(b.lo), a.hi.max(b.hi))),
            Self::Equal => {
                let lacks_bits = |value: Interval, other: &Facts| {
                    value.lo == value.hi && value.lo as u64 & !other.ones != 0
                };
                let differ = a.hi < b.lo || b.hi < a.lo || lacks_bits(b, left);
                Some(verdict(false, differ))
            }
            Self::Less => Some(verdict(a.hi < b.lo, a.lo >= b.hi)),
            Self::Below if b.lo >= 0 => {
                Some(verdict(a.lo >= 0 && a.hi < b.lo, a.lo >= b.hi || a.hi < 0))
            }
            Self::Below => Some(Interval::BOOL),
            Self::Recall => Some(b),
            _ => self.exact_range(a, b),
        };
        range.unwrap_or(Interval::ALL)
    }

    pub fn ones(self, left: &Facts, right: &Facts) -> u64 {
        let is_fixed = right.range.lo == right.range.hi;
        match self {
            Self::And => left.ones & right.ones,
            Self::Recall => right.ones,
            Self::Or | Self::Xor | Self::Min | Self::Max => left.ones | right.ones,
            Self::ShiftLeft | Self::ShiftRight if is_fixed => {
                self.apply(left.ones as i64, right.range.lo) as u64
            }
            Self::ShiftRight => u64::MAX.checked_shr(left.ones.leading_zeros()).unwrap_or(0),
            _ => u64::MAX,
        }
    }
}
