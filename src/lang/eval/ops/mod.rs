//! What each operator and built-in function does to values.

mod board;
mod collections;
mod distances;
pub(super) mod numbers;
mod sets;
mod text;

use std::sync::Arc;

use super::{Fuel, Problem};
use crate::lang::model::{Board, Comparison, Map, Offset, Op, Printer, Set, Value};

type Computed = Result<Value, Problem>;

pub struct Operations<'a, 'm> {
    board: Option<&'a Arc<Board>>,
    fuel: &'m mut Fuel<'a>,
}

impl<'a, 'm> Operations<'a, 'm> {
    pub fn new(board: Option<&'a Arc<Board>>, fuel: &'m mut Fuel<'a>) -> Self {
        Self { board, fuel }
    }

    pub fn apply(&mut self, op: &Op, operands: &[Value]) -> Computed {
        use Value::{Char, Int};
        if !operands.iter().all(Value::is_defined) {
            return Ok(Value::Undefined);
        }
        let each = || operands.iter().cloned();
        match (op, operands) {
            (Op::MakeTuple, _) => self.weighed(Value::tuple(each())),
            (Op::MakeList, _) => self.weighed(Value::list(each())),
            (Op::MakeSet, _) => self.weighed(Value::set(each())),
            (Op::MakeMap, _) => {
                let entries = operands.chunks(2).map(|it| (it[0].clone(), it[1].clone()));
                self.weighed(entries.collect::<Map>().into())
            }
            (Op::Coerce(ty), [value]) => self.coerce(value, ty),
            (Op::Part(index), [value]) => Ok(part(value, *index, self.printer().board)),

            (Op::Through, &[Int(first), Int(last)]) => Ok(Value::Set(Set::range(first, last))),
            (Op::Until, &[Int(first), Int(end)]) => Ok(Value::Set(match end.checked_sub(1) {
                Some(last) => Set::range(first, last),
                None => Set::default(),
            })),
            (Op::Through, &[Char(first), Char(last)]) => self.weighed(chars(first..=last)),
            (Op::Until, &[Char(first), Char(end)]) => self.weighed(chars(first..end)),
            (Op::Min, [_, _, ..]) => each().min().ok_or(Problem::NoElements),
            (Op::Max, [_, _, ..]) => each().max().ok_or(Problem::NoElements),
            (Op::Offset, &[Int(row), Int(col)]) => Ok(Value::Offset(Offset::new(row, col))),
            (Op::Cell, &[Int(row), Int(col)]) => Ok(self.board().numbered(row, col).into()),
            (Op::Digits, &[Int(number)]) => numbers::digits(number),
            (Op::Number, [digits]) => numbers::number(self.fuel.walk(digits.elements())?),

            (Op::Text(_) | Op::Join(_) | Op::Upper | Op::Lower, _)
            | (Op::Code | Op::Char | Op::Int | Op::ParseInt | Op::Ints | Op::Split, _) => {
                self.on_text(op, operands)
            }
            (&Op::DistancesFrom(edges), _) => self.distances_from(edges, operands),
            (Op::Cells | Op::Neighbours | Op::Ray | Op::Between | Op::Flood, _)
            | (Op::Manhattan | Op::Clockwise | Op::Counterclockwise, _) => {
                self.on_board(op, operands)
            }

            (_, &[Int(operand)]) => numbers::unary(op, operand).map(Int),
            (_, &[Int(left), Int(right)]) => numbers::binary(op, left, right).map(Int),
            (
                Op::Subtract | Op::BitOr | Op::BitXor | Op::BitAnd,
                [Value::Set(a), Value::Set(b)],
            ) => self.combine_sets(op, a, b).map(Value::Set),
            (Op::Negate | Op::Add | Op::Subtract | Op::Multiply, _)
                if !operands.iter().any(|it| matches!(it, Value::List(_))) =>
            {
                self.on_board(op, operands)
            }
            _ => self.on_collection(op, operands),
        }
    }

    /// Pays for a collection that may have multiplied the values nested in it.
    fn weighed(&mut self, value: Value) -> Computed {
        self.fuel.reserve(value.weight() - 1)?;
        Ok(value)
    }

    fn board(&self) -> &'a Board {
        self.board.expect("the checker found a board")
    }

    fn printer(&self) -> Printer<'a> {
        Printer {
            board: self.board.map(|board| &**board),
        }
    }
}

fn chars(range: impl Iterator<Item = char>) -> Value {
    Value::Set(Set::ascending(range.map(Value::Char)))
}

fn mistyped(op: &Op, operands: &[Value]) -> ! {
    unreachable!("the checker allowed {op:?} on {operands:?}")
}

/// A part of a tuple, or the row (0) or column (1) of a cell or offset.
pub fn part(value: &Value, index: usize, board: Option<&Board>) -> Value {
    let (row, col) = match value {
        Value::Tuple(parts) => return parts[index].clone(),
        Value::Cell(cell) => board.expect("a cell has a board").numbers(*cell),
        Value::Offset(offset) => (offset.row, offset.col),
        _ => return Value::Undefined,
    };
    Value::Int([row, col][index])
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> bool {
    match (comparison, left, right) {
        (_, Value::Undefined, _) | (_, _, Value::Undefined) => false,
        (Comparison::LessOrEqual, Value::Set(inner), Value::Set(outer))
        | (Comparison::GreaterOrEqual, Value::Set(outer), Value::Set(inner)) => {
            inner.is_subset(outer)
        }
        (Comparison::Equal, ..) => left == right,
        (Comparison::NotEqual, ..) => left != right,
        (Comparison::Less, ..) => left < right,
        (Comparison::LessOrEqual, ..) => left <= right,
        (Comparison::Greater, ..) => left > right,
        (Comparison::GreaterOrEqual, ..) => left >= right,
        (Comparison::In, ..) => right.contains(left),
        (Comparison::NotIn, ..) => !right.contains(left),
    }
}
