//! Typed statements and functions.

use std::sync::Arc;

use super::{Expr, LocalId, Pattern, VariableId};
use crate::lang::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Require {
        condition: Expr,
        because: Option<Expr>,
    },
    Let(Pattern, Expr),
    /// Also `swap` and the compound assignments, which read their place as an expression.
    Assign(Vec<Assignment>),
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    For(Pattern, Expr, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Break,
    Return(Expr),
    Cost(Expr),
    /// Of any type, printed bare.
    Label(Expr),
    /// Runs an action.
    Run(Arc<Function>, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub place: Place,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    pub indices: Vec<Expr>,
    /// Present where the last index is a list or set of keys.
    pub scatter: Option<Scatter>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    State(VariableId),
    Local(LocalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scatter {
    /// The value is a list or set, with one element for each key.
    Each,
    /// One value for all the keys.
    Fill,
}

/// A `def`, typed for one list of argument types. Its arguments are its first locals.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub name_span: Span,
    pub body: FunctionBody,
    /// Whether it reads the state, through calls too.
    pub reads_state: bool,
}

#[derive(Debug)]
pub enum FunctionBody {
    Expr(Expr),
    Block(Vec<Statement>),
}

impl Statement {
    /// Visits a block's statements and all within them, but not the actions that they run.
    pub fn walk<'a>(block: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for statement in block {
            visit(statement);
            match &statement.kind {
                StatementKind::If {
                    then, otherwise, ..
                } => {
                    Self::walk(then, visit);
                    Self::walk(otherwise, visit);
                }
                StatementKind::For(_, _, body) | StatementKind::While(_, body) => {
                    Self::walk(body, visit);
                }
                _ => {}
            }
        }
    }

    /// The expressions of this statement itself, without those of its blocks.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StatementKind::Require { condition, because } => {
                std::iter::once(condition).chain(because).collect()
            }
            StatementKind::Assign(assignments) => assignments
                .iter()
                .flat_map(|it| it.place.indices.iter().chain([&it.value]))
                .collect(),
            StatementKind::Run(_, arguments) => arguments.iter().collect(),
            StatementKind::Break => Vec::new(),
            StatementKind::If {
                condition: expr, ..
            }
            | StatementKind::Let(_, expr)
            | StatementKind::For(_, expr, _)
            | StatementKind::While(expr, _)
            | StatementKind::Return(expr)
            | StatementKind::Cost(expr)
            | StatementKind::Label(expr) => vec![expr],
        }
    }
}
