//! Typed statements and functions.

use std::sync::Arc;

use super::{Expr, ExprKind, LocalId, Op, Pattern, Type, VariableId};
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

impl Assignment {
    /// The operation and its operands, if this adds to the list or set in its place, or takes from that set.
    pub fn as_update(&self) -> Option<(&Op, &[Expr])> {
        let (op, operands) = match (&self.value.ty, &self.value.kind) {
            (Type::List(_), ExprKind::Apply(op @ Op::Add, operands))
            | (
                Type::Set(_),
                ExprKind::Apply(op @ (Op::BitOr | Op::BitXor | Op::Subtract), operands),
            ) => (op, operands),
            _ => return None,
        };
        let mut read = &operands[0];
        // Only in a compound assignment are the indices known to be the same.
        let is_same = self.place.indices.is_empty() || read.span == self.place.span;
        for _ in &self.place.indices {
            let ExprKind::Apply(Op::Index, parts) = &read.kind else {
                return None;
            };
            read = &parts[0];
        }
        let root = match read.kind {
            ExprKind::Local(id) => Root::Local(id),
            ExprKind::State(id) => Root::State(id),
            _ => return None,
        };
        (is_same && root == self.place.root).then_some((op, operands))
    }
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
