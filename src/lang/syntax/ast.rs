//! A file as it was written. A span runs from the first byte of a node's first token to the last
//! of its last, so that the comments are whatever lies between spans.

pub use super::input::{FormatLine, PatternPart, PatternSyntax, Side};
use crate::lang::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub struct File {
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Puzzle(Name),
    Use(Name),
    Param(Variable),
    Const(Variable),
    /// `const (a, b) = …`. The name of `whole` lists the others, for messages.
    ConstParts {
        pattern: Pattern,
        whole: Variable,
    },
    State {
        variable: Variable,
        one_of: bool,
    },
    Enum {
        name: Name,
        members: Vec<Name>,
    },
    Board(Board),
    Def(Def),
    Move(Move),
    Constraint(Constraint),
    Goal(Expr),
    Maximize(Expr),
    Minimize(Expr),
    Estimate(Expr),
    Prefer(Expr),
    Within(Expr),
    Unordered {
        variable: Name,
        by: Option<Expr>,
    },
    Show(Expr),
    Draw {
        cell: Pattern,
        look: Expr,
    },
    Input(Input),
    Vary(Vary),
    Case(Case),
    /// Already reported. It holds the words that it may have meant to declare, its keyword first.
    Broken(Vec<Name>),
}

impl DeclarationKind {
    /// Those that it declares, but for a move's.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Param(variable) | Self::Const(variable) | Self::State { variable, .. } => {
                vec![&variable.name]
            }
            Self::ConstParts { pattern, .. } => pattern.names(),
            Self::Def(def) => vec![&def.name],
            Self::Enum { name, .. } => vec![name],
            _ => Vec::new(),
        }
    }

    /// What to call it, if a puzzle may have only one.
    pub fn single(&self) -> Option<&'static str> {
        Some(match self {
            Self::Puzzle(_) => "title",
            Self::Board(_) => "board",
            Self::Maximize(_) | Self::Minimize(_) => "`maximize` or `minimize`",
            Self::Estimate(_) => "`estimate`",
            Self::Prefer(_) => "`prefer`",
            Self::Within(_) => "`within`",
            Self::Show(_) => "`show`",
            Self::Draw { .. } => "`draw`",
            Self::Input(_) => "`input`",
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Vary {
    pub param: Name,
    pub lines: Vec<VaryLine>,
}

#[derive(Clone, Debug)]
pub struct VaryLine {
    pub word: VaryWord,
    /// What follows the word, and then what follows its `of`, `like` or `as`.
    pub operands: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum VaryWord {
    Fixed,
    Allow,
    Values,
    Require,
    Empty,
    Shapes,
    Upright,
    Overlay,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub domain: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Board {
    pub shape: BoardShape,
    pub origin: i64,
    pub chess: bool,
    pub wrap: bool,
}

#[derive(Clone, Debug)]
pub enum BoardShape {
    Sized { rows: Expr, cols: Expr },
    Like { grid: Name, without: Option<Expr> },
}

#[derive(Clone, Debug)]
pub struct Def {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: DefBody,
}

#[derive(Clone, Debug)]
pub enum DefBody {
    Expr(Expr),
    Block(Block),
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: Name,
    pub parameters: Vec<Binding>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    /// `never` rather than `always`.
    pub never: bool,
    pub condition: Expr,
    pub clauses: Vec<Clause>,
    pub because: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Input {
    /// The ways in which a file may give one instance.
    pub layouts: Vec<Vec<InputItem>>,
    pub until: Option<Expr>,
    pub format: Vec<(FormatLine, Span)>,
}

#[derive(Clone, Debug)]
pub enum InputItem {
    Param {
        name: Name,
        count: Option<Expr>,
        each: Option<PatternSyntax>,
    },
    Line(PatternSyntax),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: Name,
    pub lines: Vec<CaseLine>,
}

#[derive(Clone, Debug)]
pub enum CaseLine {
    Setting { param: Name, value: Expr },
    Expect(Expr),
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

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
    Let {
        pattern: Pattern,
        value: Expr,
    },
    /// `operator` is the `+` of `+=`.
    Assign {
        places: Vec<Expr>,
        operator: Option<Operator>,
        values: Vec<Expr>,
    },
    Swap(Expr, Expr),
    /// An `else if` is a block of that one statement, with the same span.
    If {
        condition: Expr,
        then: Block,
        otherwise: Option<Block>,
    },
    For {
        binding: Binding,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Break,
    Return(Expr),
    Cost(Expr),
    Label(Expr),
    Run {
        action: Name,
        arguments: Vec<Expr>,
    },
    /// Already reported. It holds the words that it may have meant to declare.
    Broken(Vec<Name>),
}

/// `pattern in collection`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub pattern: Pattern,
    pub collection: Expr,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// `_` included.
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Binding),
    If(Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    Int(i64),
    Char(char),
    Text(Vec<TextPart>),
    /// The rows, without their common indentation and trailing spaces.
    Picture(Vec<PictureRow>),
    Name(String),
    Parenthesized(Box<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    /// `{}` is this, though it may stand for a map.
    Set(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    Comprehension(Box<Comprehension>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<Link>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Call(Name, Vec<Expr>),
    Index(Box<Expr>, Vec<Expr>),
    /// `.row`, and also `.0`.
    Field(Box<Expr>, Name),
    /// `a of b`, in a domain.
    Of(Box<Expr>, Box<Expr>),
    /// `a -> b`, in a domain.
    Arrow(Box<Expr>, Box<Expr>),
}

#[derive(Clone, Debug)]
pub enum TextPart {
    Letters(String),
    Insertion(Expr),
}

#[derive(Clone, Debug)]
pub struct PictureRow {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub yields: Yield,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub enum Yield {
    List(Expr),
    Set(Expr),
    Map(Expr, Expr),
    /// Without brackets, as a call's first argument.
    Bare(Expr),
}

#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub kind: BinaryOp,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Fallback,
    Union,
    Xor,
    Intersect,
    Range,
    RangeBelow,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// One step of a chain of comparisons.
#[derive(Clone, Debug)]
pub struct Link {
    pub relation: Relation,
    pub span: Span,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Expr {
    pub fn without_parentheses(&self) -> &Self {
        match &self.kind {
            ExprKind::Parenthesized(inner) => inner.without_parentheses(),
            _ => self,
        }
    }

    pub fn as_name(&self) -> Option<&str> {
        match &self.without_parentheses().kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl Pattern {
    /// All but `_`.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => Vec::from_iter((name.text != "_").then_some(name)),
            Self::Tuple(parts, _) => parts.iter().flat_map(Self::names).collect(),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Tuple(_, span) => *span,
        }
    }
}
