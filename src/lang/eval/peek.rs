//! Works out a flat expression in place, with no copy and no allocation.
//!
//! It declines whatever is unusual, errors included, and the full walk then takes the expression.

use super::Evaluator;
use super::ops::{compare, numbers};
use crate::lang::model::{Cell, Comparison, Expr, ExprKind, Op, Type, Value};

/// Longer lists are compared by the full walk, which counts that as work.
const LONGEST_COMPARED: usize = 64;

/// Every payload is one word, so that it is returned in registers.
#[derive(Clone, Copy)]
pub enum Peek<'v> {
    Undefined,
    False,
    True,
    Int(i64),
    /// The row and then the column.
    Cell(u64),
    /// None of the others.
    Held(&'v Value),
}

impl<'v> Peek<'v> {
    #[inline(always)]
    fn of(value: &'v Value) -> Self {
        match *value {
            Value::Undefined => Self::Undefined,
            Value::Bool(truth) => Self::truth(truth),
            Value::Int(number) => Self::Int(number),
            Value::Cell(cell) => Self::cell(Some(cell)),
            _ => Self::Held(value),
        }
    }

    fn truth(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }

    fn cell(cell: Option<Cell>) -> Self {
        cell.map_or(Self::Undefined, |it| {
            Self::Cell(u64::from(it.row) << 32 | u64::from(it.col))
        })
    }

    #[inline(always)]
    pub fn to_value(self) -> Value {
        match self {
            Self::Undefined => Value::Undefined,
            Self::False => Value::Bool(false),
            Self::True => Value::Bool(true),
            Self::Int(number) => Value::Int(number),
            Self::Cell(cell) => Value::Cell(unpacked(cell)),
            Self::Held(value) => value.clone(),
        }
    }

    #[inline(always)]
    fn with<T>(self, read: impl FnOnce(&Value) -> T) -> T {
        match self {
            Self::Held(value) => read(value),
            // A scalar owns nothing.
            scalar => read(&std::mem::ManuallyDrop::new(scalar.to_value())),
        }
    }
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn peek<'v>(&'v self, expr: &'v Expr) -> Option<Peek<'v>> {
        match &expr.kind {
            ExprKind::Local(id) => Some(Peek::of(self.locals.get(self.frame + id.0)?)),
            ExprKind::Literal(value) => Some(Peek::of(value)),
            ExprKind::Constant(id) => Some(Peek::of(&self.constants[id.0])),
            ExprKind::State(id) => Some(Peek::of(&self.state[id.0])),
            _ => self.peek_within(expr),
        }
    }

    pub(super) fn peek_truth(&self, expr: &Expr) -> Option<bool> {
        Some(matches!(self.peek(expr)?, Peek::True))
    }

    fn peek_within<'v>(&'v self, expr: &'v Expr) -> Option<Peek<'v>> {
        let truth = |expr| self.peek_truth(expr);
        Some(match &expr.kind {
            _ if expr.is_constant() => Peek::of(self.remembered(expr)?),
            ExprKind::Apply(op, operands) => match &operands[..] {
                [left, right] => self.peek_binary(op, self.peek(left)?, self.peek(right)?)?,
                [operand] => self.peek_unary(op, self.peek(operand)?)?,
                _ => return None,
            },
            ExprKind::Compare(first, links) => Peek::truth(self.peek_chain(first, links)?),
            ExprKind::And(pair) => Peek::truth(truth(&pair[0])? && truth(&pair[1])?),
            ExprKind::Or(pair) => Peek::truth(truth(&pair[0])? || truth(&pair[1])?),
            ExprKind::Not(operand) => Peek::truth(!truth(operand)?),
            ExprKind::If(parts) => self.peek(&parts[if truth(&parts[0])? { 1 } else { 2 }])?,
            ExprKind::Fallback(pair) => match self.peek(&pair[0])? {
                Peek::Undefined => self.peek(&pair[1])?,
                defined => defined,
            },
            ExprKind::Defined(operand) => {
                Peek::truth(!matches!(self.peek(operand)?, Peek::Undefined))
            }
            ExprKind::Result(name) => Peek::of(self.result(*name)?),
            _ => return None,
        })
    }

    #[inline(always)]
    fn peek_unary<'v>(&self, op: &Op, operand: Peek<'v>) -> Option<Peek<'v>> {
        use Peek::{Held, Int};
        Some(match (op, operand) {
            (_, Peek::Undefined) => Peek::Undefined,
            (Op::Part(index), Held(Value::Tuple(parts))) => Peek::of(&parts[*index]),
            (Op::Part(index), Held(Value::Offset(by))) => Int([by.row, by.col][*index]),
            (Op::Part(index), Peek::Cell(cell)) => {
                Int(<[_; 2]>::from(self.board?.numbers(unpacked(cell)))[*index])
            }
            (Op::Negate | Op::Abs | Op::Sign, Int(number)) => Int(numbers::unary(op, number).ok()?),
            (Op::Len, Held(collection)) => Int(collection.len().try_into().ok()?),
            (Op::First, Held(Value::List(elements))) => Peek::of(elements.first()?),
            (Op::Last, Held(Value::List(elements))) => Peek::of(elements.last()?),
            (Op::Manhattan, Held(Value::Offset(by))) => {
                Int(by.row.checked_abs()?.checked_add(by.col.checked_abs()?)?)
            }
            (Op::Code, Held(&Value::Char(ch))) => Int(u32::from(ch).into()),
            (Op::Int, Peek::False) => Int(0),
            (Op::Int, Peek::True) => Int(1),
            _ => return None,
        })
    }

    #[inline(always)]
    fn peek_binary<'v>(&self, op: &Op, left: Peek<'v>, right: Peek<'v>) -> Option<Peek<'v>> {
        use Peek::{Held, Int};
        Some(match (left, right) {
            (Int(left), Int(right)) => match op {
                Op::Min => Int(left.min(right)),
                Op::Max => Int(left.max(right)),
                Op::Cell => Peek::cell(self.board?.numbered(left, right)),
                _ => Int(numbers::binary(op, left, right).ok()?),
            },
            (Peek::Undefined, _) | (_, Peek::Undefined) => Peek::Undefined,
            (Held(Value::List(elements)), Int(index)) if matches!(op, Op::Index) => {
                Peek::of(elements.get(usize::try_from(index).ok()?)?)
            }
            (Held(Value::Map(map)), Peek::Cell(cell))
                if matches!(op, Op::Index)
                    && let Some(board) = map.board() =>
            {
                Peek::of(map.values().get(board.position(unpacked(cell))? as usize))
            }
            (Held(Value::Map(map)), key) if matches!(op, Op::Index) => {
                Peek::of(key.with(|it| map.get(it))?)
            }
            (Peek::Cell(cell), Held(&Value::Offset(by))) if matches!(op, Op::Add) => {
                Peek::cell(self.board?.step(unpacked(cell), by))
            }
            _ => return None,
        })
    }

    #[inline(always)]
    fn peek_chain(&self, first: &Expr, links: &[(Comparison, Expr)]) -> Option<bool> {
        if let [(how @ (Comparison::Equal | Comparison::NotEqual), second)] = links
            && matches!(first.ty, Type::List(_))
        {
            let (left, right) = (self.peek_slice(first)?, self.peek_slice(second)?);
            let are_equal = left.len() == right.len() && is_short(left).then(|| left == right)?;
            return Some(are_equal == (*how == Comparison::Equal));
        }
        let mut left = self.peek(first)?;
        for (how, operand) in links {
            let right = self.peek(operand)?;
            let holds = match (how, left, right) {
                (Comparison::Equal, Peek::Int(a), Peek::Int(b)) => a == b,
                (Comparison::NotEqual, Peek::Int(a), Peek::Int(b)) => a != b,
                (Comparison::Less, Peek::Int(a), Peek::Int(b)) => a < b,
                (Comparison::LessOrEqual, Peek::Int(a), Peek::Int(b)) => a <= b,
                (Comparison::Greater, Peek::Int(a), Peek::Int(b)) => a > b,
                (Comparison::GreaterOrEqual, Peek::Int(a), Peek::Int(b)) => a >= b,
                _ => compare_quickly(*how, left, right)?,
            };
            if !holds {
                return Some(false);
            }
            left = right;
        }
        Some(true)
    }

    /// A list, or a run of one, where it lies.
    pub(super) fn peek_slice<'v>(&'v self, expr: &'v Expr) -> Option<&'v [Value]> {
        let (op, list, count) = match &expr.kind {
            ExprKind::Apply(op, operands) if op.is_slice() => {
                (op, self.peek_slice(&operands[0])?, &operands[1])
            }
            _ if let Peek::Held(Value::List(elements)) = self.peek(expr)? => return Some(elements),
            _ => return None,
        };
        let Peek::Int(count @ 0..) = self.peek(count)? else {
            return None;
        };
        let count = list.len().min(count.try_into().ok()?);
        Some(match op {
            Op::Take => &list[..count],
            Op::Drop => &list[count..],
            Op::TakeLast => &list[list.len() - count..],
            _ => &list[..list.len() - count],
        })
    }
}

fn unpacked(cell: u64) -> Cell {
    Cell {
        row: (cell >> 32) as u32,
        col: cell as u32,
    }
}

fn is_short(list: &[Value]) -> bool {
    list.len() <= LONGEST_COMPARED && !list.first().is_some_and(Value::is_compound)
}

fn compare_quickly(how: Comparison, left: Peek, right: Peek) -> Option<bool> {
    let is_quick = match (how, right) {
        (Comparison::In | Comparison::NotIn, Peek::Held(Value::List(elements))) => {
            is_short(elements)
        }
        (Comparison::In | Comparison::NotIn, _) => true,
        (_, Peek::Held(Value::List(_) | Value::Set(_) | Value::Map(_))) => false,
        _ => true,
    };
    is_quick.then(|| left.with(|left| right.with(|right| compare(how, left, right))))
}
