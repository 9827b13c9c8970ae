//! Why a move is illegal.

use super::Seen;
use crate::lang::diagnostic::Span;
use crate::lang::model::VariableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Obstacle {
    Require,
    /// A value stored into the state, a place or a cost is undefined.
    Edge,
    Domain(VariableId),
    /// A place in `Program::constraints`.
    Constraint(usize),
    /// The move leaves the state as it was.
    NoChange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub obstacle: Obstacle,
    /// The statement or constraint; for a domain, the last store to the variable.
    pub span: Span,
    /// The author's reason. This and `values` are worked out only when describing.
    pub because: Option<String>,
    /// What the parts of the statement or constraint were, innermost first.
    pub values: Vec<Seen>,
}

impl Obstacle {
    pub fn at(self, span: Span) -> Rejection {
        Rejection {
            obstacle: self,
            span,
            because: None,
            values: Vec::new(),
        }
    }
}
