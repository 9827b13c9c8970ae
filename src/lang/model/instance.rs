//! A program together with the values that one set of settings gives it.

use std::sync::Arc;

use super::{Board, Domain, Printer, Program, Value};

/// One value for each state variable.
pub type State = Vec<Value>;

#[derive(Clone, Debug)]
pub struct Instance {
    pub program: Arc<Program>,
    pub board: Option<Arc<Board>>,
    /// The grid that `board like` names, to draw the state over.
    pub picture: Option<Value>,
    /// What `ExprKind::Constant` reads.
    pub constants: Vec<Value>,
    /// For each state variable. One without a domain keeps the lengths and keys that it has.
    pub domains: Vec<Option<Domain>>,
    /// Every start once, in order and within its domains. Constraints are not yet applied.
    pub starts: Vec<State>,
    /// Its place in the data, from 1.
    pub number: usize,
}

impl Instance {
    /// At the start, if `within` bounds them.
    pub fn moves_left(&self) -> Option<u64> {
        self.program.move_bound?;
        Some(self.starts.first()?.last()?.int() as u64)
    }

    pub fn printer(&self) -> Printer<'_> {
        Printer {
            board: self.board.as_deref(),
        }
    }
}
