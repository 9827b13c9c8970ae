//! The language's values, for Rust to read.

use crate::lang::model::{self, Board, Type};

/// The value of a state variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A bool.
    Bool(bool),
    /// An int.
    Int(i64),
    /// A char.
    Char(char),
    /// A list of chars.
    Text(String),
    /// The name of an enum's member.
    Member(String),
    /// A row and a column, numbered as the board numbers them.
    Cell(i64, i64),
    /// So many rows down and columns to the right.
    Offset(i64, i64),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A list of anything but chars.
    List(Vec<Value>),
    /// A set, in ascending order.
    Set(Vec<Value>),
    /// A map or a grid, in the order of its keys.
    Map(Vec<(Value, Value)>),
}

impl Value {
    pub(super) fn new(value: &model::Value, ty: &Type, board: Option<&Board>) -> Self {
        use model::Value as Inner;
        let element = |it: Inner| Self::new(&it, ty.element(), board);
        let printed = || model::Printer { board }.bare(value, ty);
        match value {
            Inner::Undefined => unreachable!("no state holds an undefined value"),
            Inner::Bool(truth) => Self::Bool(*truth),
            Inner::Int(number) => Self::Int(*number),
            Inner::Char(letter) => Self::Char(*letter),
            Inner::Member(_) => Self::Member(printed()),
            Inner::Cell(cell) => {
                let (row, col) = board.expect("cells need a board").numbers(*cell);
                Self::Cell(row, col)
            }
            Inner::Offset(offset) => Self::Offset(offset.row, offset.col),
            Inner::Tuple(parts) => {
                let part = |(place, it)| Self::new(it, ty.part(place), board);
                Self::Tuple(parts.iter().enumerate().map(part).collect())
            }
            Inner::List(_) if ty.is_text() => Self::Text(printed()),
            Inner::List(_) => Self::List(value.elements().iter().map(element).collect()),
            Inner::Set(set) => Self::Set(set.iter().map(element).collect()),
            Inner::Map(map) => {
                let entry = |(key, it)| (element(key), Self::new(it, ty.item(), board));
                Self::Map(map.entries().map(entry).collect())
            }
        }
    }
}
