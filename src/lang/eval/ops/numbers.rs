//! Arithmetic on 64-bit ints, where overflow is an error.

use super::{Computed, Problem, mistyped};
use crate::lang::model::{Op, Value};

pub fn unary(op: &Op, operand: i64) -> Result<i64, Problem> {
    let result = match op {
        Op::Negate => operand.checked_neg(),
        Op::Abs => operand.checked_abs(),
        Op::Sign => Some(operand.signum()),
        _ => mistyped(op, &[Value::Int(operand)]),
    };
    result.ok_or(Problem::Overflow)
}

#[inline]
pub fn binary(op: &Op, left: i64, right: i64) -> Result<i64, Problem> {
    let result = match op {
        Op::Divide | Op::Remainder if right == 0 => return Err(Problem::DivisionByZero),
        Op::ShiftLeft | Op::ShiftRight if right < 0 => {
            return Err(Problem::BadArgument("a shift may not be negative"));
        }
        Op::Pow if right < 0 => {
            return Err(Problem::BadArgument("an exponent may not be negative"));
        }
        Op::Add => left.checked_add(right),
        Op::Subtract => left.checked_sub(right),
        Op::Multiply => left.checked_mul(right),
        Op::Divide => (left.checked_div(right))
            .map(|quotient| quotient - i64::from(floored_remainder(left, right) != left % right)),
        Op::Remainder => Some(floored_remainder(left, right)),
        Op::ShiftLeft => (i128::from(left) << right.min(64)).try_into().ok(),
        Op::ShiftRight => Some(left >> right.min(63)),
        Op::BitOr => Some(left | right),
        Op::BitXor => Some(left ^ right),
        Op::BitAnd => Some(left & right),
        Op::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs())
            .try_into()
            .ok(),
        // Past 64, only 0, 1 and -1 do not overflow, and for them the parity decides.
        Op::Pow => left.checked_pow(right.min(64 + right % 2) as u32),
        _ => mistyped(op, &[Value::Int(left), Value::Int(right)]),
    };
    result.ok_or(Problem::Overflow)
}

fn floored_remainder(left: i64, right: i64) -> i64 {
    let remainder = left.wrapping_rem(right);
    if remainder != 0 && (remainder < 0) != (right < 0) {
        remainder + right
    } else {
        remainder
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub fn digits(number: i64) -> Computed {
    if number < 0 {
        return Err(Problem::BadArgument(
            "`digits` takes an int that is not negative",
        ));
    }
    let digit = |byte: u8| Value::Int((byte - b'0').into());
    Ok(Value::list(number.to_string().bytes().map(digit)))
}

pub fn number(digits: impl Iterator<Item = Value>) -> Computed {
    let mut number = 0i64;
    for digit in digits {
        if !(0..=9).contains(&digit.int()) {
            return Err(Problem::BadArgument("`number` takes digits from 0 to 9"));
        }
        let next = number
            .checked_mul(10)
            .and_then(|tens| tens.checked_add(digit.int()));
        number = next.ok_or(Problem::Overflow)?;
    }
    Ok(Value::Int(number))
}
