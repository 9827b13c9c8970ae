//! Types, values, domains, the board, and the typed tree of a checked puzzle.

mod bit_vector;
mod board;
mod column;
mod domain;
mod expr;
mod instance;
mod map;
mod op;
mod print;
mod program;
mod set;
mod statement;
mod types;
mod value;

pub use bit_vector::BitVector;
pub use board::{Board, BoardOptions, Cell, Offset};
pub use column::{Column, EncodedColumn};
pub use domain::Domain;
pub use expr::{
    BoardProperty, Clause, Collector, Comparison, Comprehension, Expr, ExprKind, LocalId, Pattern,
    ResultName,
};
pub use instance::{Instance, State};
pub use map::Map;
pub use op::{Edges, Op};
pub use print::Printer;
pub use program::*;
pub use set::Set;
pub use statement::{
    Assignment, Function, FunctionBody, Place, Root, Scatter, Statement, StatementKind,
};
pub use types::{Enum, Type};
pub use value::{MAX_ELEMENTS, Sequence, Value};
