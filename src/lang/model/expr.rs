//! Typed expressions, with every name resolved and every conversion spelled out.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{ConstantId, Function, Op, Reads, Type, Value, VariableId};
use crate::lang::diagnostic::Span;

/// A local name within its move, function or declaration, counted from 0.
/// It is greater than that of every local in scope where it is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub usize);

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// Whether it reads the state or a search's results, through calls too.
    reads_state: bool,
    /// The first of the locals that it reads and does not bind itself.
    outermost_local: Option<LocalId>,
    is_flat: bool,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Value),
    Constant(ConstantId),
    State(VariableId),
    Local(LocalId),
    Result(ResultName),
    Board(BoardProperty),
    Apply(Op, Vec<Expr>),
    /// A text with `{…}` in it: the parts are printed and joined, an undefined one as `?`.
    Interpolate(Vec<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Not(Box<Expr>),
    /// The condition and the two branches.
    If(Box<[Expr; 3]>),
    /// `a ?? b`
    Fallback(Box<[Expr; 2]>),
    Defined(Box<Expr>),
    Comprehension(Box<Comprehension>),
    Call(Arc<Function>, Vec<Expr>),
}

/// What `expect` and `--print` may ask about a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ResultName {
    Solvable,
    Solutions,
    Moves,
    Cost,
    Best,
    Path,
    Shown,
    States,
    Depth,
    Layers,
    Reached,
    Distances,
    DeadEnds,
    Hardest,
    ReachedStates,
    OptimalStates,
    Instance,
}

impl ResultName {
    /// The others give way to a declaration of their name, which a file is free to have.
    pub fn hides_declarations(self) -> bool {
        !matches!(
            self,
            Self::ReachedStates | Self::OptimalStates | Self::Instance
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardProperty {
    Cells,
    Rows,
    Cols,
    /// A corner that is a hole is undefined.
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    /// A name like `e4`: its file from 0 and its rank from 1. Off the board it is an error.
    ChessSquare(i64, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    /// Between two sets, this and `GreaterOrEqual` test for a subset.
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub collector: Collector,
    pub element: Expr,
    pub clauses: Vec<Clause>,
}

/// What becomes of a comprehension's elements. The last four are those built-ins given a
/// bare comprehension; any other built-in gets it as a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collector {
    List,
    Set,
    /// The element is a tuple of key and value.
    Map,
    All,
    Any,
    Count,
    First,
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Ignore,
    Local(LocalId),
    /// Takes a tuple, cell or offset apart.
    Parts(Vec<Pattern>),
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        let (mut reads_state, mut outermost_local) = match &kind {
            ExprKind::State(_) | ExprKind::Result(_) => (true, None),
            ExprKind::Call(function, _) => (function.reads_state, None),
            ExprKind::Local(local) => (false, Some(*local)),
            _ => (false, None),
        };
        let mut is_flat = match &kind {
            ExprKind::Apply(op, _) => {
                op.may_give_a_part() || op.is_slice() || matches!(ty, Type::Int | Type::Cell)
            }
            ExprKind::Interpolate(_) | ExprKind::Comprehension(_) | ExprKind::Call(..) => false,
            _ => true,
        };
        for child in kind.children() {
            is_flat &= child.is_flat || child.is_constant();
            reads_state |= child.reads_state;
            outermost_local = outermost_local
                .into_iter()
                .chain(child.outermost_local)
                .min();
        }
        if let ExprKind::Comprehension(comprehension) = &kind
            && let Some(first_bound) = comprehension.first_bound_local()
        {
            outermost_local = outermost_local.filter(|&local| local < first_bound);
        }
        Self {
            kind,
            ty,
            span,
            reads_state,
            outermost_local,
            is_flat,
        }
    }

    /// Whether its value is fixed before the search starts.
    pub fn is_constant(&self) -> bool {
        !self.reads_state && self.outermost_local.is_none()
    }

    /// Whether, constants aside, it only looks at values and does arithmetic: it has no call or loop.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    pub fn reads_state(&self) -> bool {
        self.reads_state
    }

    /// The state variables that it reads, through calls too.
    pub fn variables_read(&self) -> BTreeSet<VariableId> {
        let mut read = Reads::default();
        read.expr(self);
        read.variables
    }

    /// Visits this expression and all within it, but not the bodies of the functions it calls.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for child in self.kind.children() {
            child.walk(visit);
        }
    }
}

impl ExprKind {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Literal(_)
            | Self::Constant(_)
            | Self::State(_)
            | Self::Local(_)
            | Self::Result(_)
            | Self::Board(_) => Vec::new(),
            Self::Apply(_, operands) | Self::Interpolate(operands) | Self::Call(_, operands) => {
                operands.iter().collect()
            }
            Self::Compare(first, links) => std::iter::once(&**first)
                .chain(links.iter().map(|(_, operand)| operand))
                .collect(),
            Self::And(pair) | Self::Or(pair) | Self::Fallback(pair) => pair.iter().collect(),
            Self::Not(operand) | Self::Defined(operand) => vec![operand],
            Self::If(parts) => parts.iter().collect(),
            Self::Comprehension(comprehension) => (comprehension.clauses.iter())
                .map(Clause::expr)
                .chain([&comprehension.element])
                .collect(),
        }
    }
}

impl Comprehension {
    fn first_bound_local(&self) -> Option<LocalId> {
        let bound = self.clauses.iter().flat_map(|clause| match clause {
            Clause::For(pattern, _) => pattern.locals(),
            Clause::If(_) => Vec::new(),
        });
        bound.min()
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        match self {
            Self::For(_, expr) | Self::If(expr) => expr,
        }
    }
}

impl Pattern {
    pub fn locals(&self) -> Vec<LocalId> {
        match self {
            Self::Ignore => Vec::new(),
            Self::Local(local) => vec![*local],
            Self::Parts(parts) => parts.iter().flat_map(Self::locals).collect(),
        }
    }
}
