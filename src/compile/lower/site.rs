//! Work that the graph leaves to the interpreter's own operations: in advance, for every value
//! of a few small operands, or else by a call from native code.

use std::sync::Arc;

use super::graph::NodeId;
use super::symbolic::{ScalarKind, Symbolic, Valuation};
use crate::compile::layout::Shape;
use crate::lang::diagnostic::Span;
use crate::lang::eval::{self, Fuel, Operations, Problem};
use crate::lang::model::{Board, Comparison, Op, Scatter, Set, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CallKind {
    Apply(Op),
    Compare(Comparison),
    Identity,
    /// Undefined for a value that is not a member.
    Position(Set),
    /// Takes a collection, a value and the indices to store it at.
    Store {
        scatter: Option<Scatter>,
        may_add_key: bool,
    },
    WithoutRepeats,
    MapOfPairs,
    /// The list of a value's fields, or undefined if it has another shape.
    Encode(Shape),
    /// Takes the fields.
    Decode(Shape),
    /// Adds an element to a chain, which starts as an empty list. Nothing is copied.
    Link,
    /// A chain as a list.
    Unlink,
    /// Gives a scalar's number instead of a handle.
    Number,
}

#[derive(Debug)]
pub struct CallSite {
    pub task: CallKind,
    /// Of the first expression or statement to make the call.
    pub span: Span,
    pub operands: Vec<Symbolic>,
    /// The operands' nodes in ascending order, whose values are the call's arguments.
    pub arguments: Vec<NodeId>,
}

/// What a call gives. The handles of values come after these.
pub mod handle {
    pub const UNDEFINED: i64 = 0;
    pub const MISSING: i64 = 1;
    pub const FAILED: i64 = 2;
    pub const FIRST_VALUE: i64 = 3;
    /// Any call may give this, even one that cannot fail, so native code bails out on the spot.
    /// A `CallKind::Number` that happens to equal it only costs time.
    pub const NO_ROOM: i64 = i64::MIN + 0xF011;
}

impl CallKind {
    pub fn perform(
        &self,
        operands: &[Value],
        board: Option<&Arc<Board>>,
    ) -> Result<Value, Problem> {
        Ok(match self {
            Self::Apply(op) => Operations::new(board, &mut Fuel::default()).apply(op, operands)?,
            Self::Compare(how) => Value::Bool(eval::compare(*how, &operands[0], &operands[1])),
            Self::Identity | Self::Number => operands[0].clone(),
            Self::Position(set) => {
                (set.position(&operands[0])).map_or(Value::Undefined, |at| Value::Int(at as i64))
            }
            Self::Store {
                scatter,
                may_add_key,
            } => {
                let (mut root, value) = (operands[0].clone(), operands[1].clone());
                eval::store_within(&mut root, &operands[2..], *scatter, value, *may_add_key)?;
                Fuel::default().reserve(root.weight())?;
                root
            }
            Self::WithoutRepeats => eval::without_repeats(operands[0].clone()),
            Self::MapOfPairs => eval::map_of_pairs(operands[0].elements().iter()),
            Self::Encode(shape) => {
                let mut fields = Vec::new();
                match shape.encode(&operands[0], &mut fields) {
                    true => Value::list(fields.into_iter().map(|field| Value::Int(field as i64))),
                    false => Value::Undefined,
                }
            }
            Self::Decode(shape) => {
                shape.decode(&mut operands.iter().map(|field| field.int() as u64))
            }
            Self::Link => Value::tuple(operands.iter().cloned()),
            Self::Unlink => {
                let mut elements = Vec::new();
                let mut chain = &operands[0];
                while let Value::Tuple(link) = chain {
                    elements.push(link[1].clone());
                    chain = &link[0];
                }
                elements.reverse();
                Operations::new(board, &mut Fuel::default()).apply(&Op::MakeList, &elements)?
            }
        })
    }
}

/// The values that calls have made for the state in hand.
pub struct HandleTable<'a> {
    board: Option<&'a Arc<Board>>,
    values: Vec<Value>,
    elements: u64,
}

struct CallArguments<'a> {
    site: &'a CallSite,
    values: &'a [i64],
    handles: &'a HandleTable<'a>,
}

impl<'a> HandleTable<'a> {
    pub fn new(board: Option<&'a Arc<Board>>) -> Self {
        Self {
            board,
            values: Vec::new(),
            elements: 0,
        }
    }

    pub fn clear(&mut self) {
        // Newest first, so that a long chain is not dropped by recursion.
        while self.values.pop().is_some() {}
        self.elements = 0;
    }

    pub fn call(&mut self, site: &CallSite, arguments: &[i64]) -> i64 {
        let given = CallArguments {
            site,
            values: arguments,
            handles: self,
        };
        let operands: Option<Vec<Value>> =
            site.operands.iter().map(|it| it.concrete(&given)).collect();
        match operands.map(|operands| site.task.perform(&operands, self.board)) {
            None | Some(Ok(Value::Undefined)) => handle::UNDEFINED,
            Some(Err(problem)) if problem.is_missing() => handle::MISSING,
            Some(Err(_)) => handle::FAILED,
            Some(Ok(value)) if site.task == CallKind::Number => {
                ScalarKind::number(&value, given.board())
            }
            Some(Ok(value)) => self.keep(value),
        }
    }

    fn keep(&mut self, value: Value) -> i64 {
        self.elements += 1 + value.elements().len().min(crate::lang::model::MAX_ELEMENTS);
        if self.elements > 2 * crate::lang::model::MAX_ELEMENTS {
            return handle::NO_ROOM;
        }
        self.values.push(value);
        handle::FIRST_VALUE + self.values.len() as i64 - 1
    }
}

impl Drop for HandleTable<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Valuation for CallArguments<'_> {
    fn board(&self) -> Option<&Board> {
        self.handles.board.map(|board| &**board)
    }

    fn node(&self, id: NodeId) -> i64 {
        self.values[self.site.arguments.partition_point(|&other| other < id)]
    }

    fn boxed(&self, handle: i64) -> Option<Value> {
        self.handles
            .values
            .get(handle.wrapping_sub(handle::FIRST_VALUE) as usize)
            .cloned()
    }
}
