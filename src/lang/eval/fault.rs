//! Errors met while working something out, and their wording.

use super::codes;
use super::fuel::{MAX_IN_LARGE_COLLECTIONS, MAX_ROUNDS, MAX_WHILE_ROUNDS};
use crate::lang::diagnostic::{Code, Diagnostic, Span};
use crate::lang::model::{Expr, MAX_ELEMENTS, Printer, Type, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Overflow,
    DivisionByZero,
    IndexOutOfRange {
        index: i64,
        length: u64,
    },
    MissingKey,
    NotFound,
    NoElements,
    /// A result such as `moves` is read, and there is no solution.
    NoSolution,
    /// What was wanted, as a sentence.
    BadArgument(&'static str),
    StoreOutOfRange {
        index: i64,
        length: u64,
    },
    StoreToNewKey,
    StoreWrongLength {
        keys: u64,
        values: u64,
    },
    NoSuchCell,
    NegativeCost(i64),
    EndlessLoop,
    NoReturn {
        function: String,
    },
    ShapeChanged {
        variable: String,
    },
    TooLarge,
    TooManyLarge,
    TooMuchWork,
    /// Not a mistake: the caller's `Interrupt` asked to stop.
    Interrupted,
}

/// The value that a piece of the source had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    pub span: Span,
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<FaultDetails>);

/// Boxed, since every result of the evaluator has room for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultDetails {
    pub problem: Problem,
    pub span: Span,
    /// The operands of what went wrong.
    pub operands: Vec<Seen>,
}

impl Seen {
    pub fn new(expr: &Expr, value: Value) -> Self {
        Self {
            span: expr.span,
            ty: expr.ty.clone(),
            value,
        }
    }

    /// The value as written, cut short where it would swamp a message.
    pub fn brief(&self, printer: Printer) -> String {
        const LONGEST: usize = 100;
        const HEAVIEST: u64 = 10_000;
        if self.value.weight() > HEAVIEST {
            return format!("a {} of length {}", self.ty, self.value.elements().len());
        }
        let written = printer.quoted(&self.value, &self.ty);
        match written.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{}…", &written[..end]),
            None => written,
        }
    }
}

impl Problem {
    #[cold]
    pub fn at(self, span: Span) -> Fault {
        Fault(Box::new(FaultDetails {
            problem: self,
            span,
            operands: Vec::new(),
        }))
    }

    /// Whether `??` and `defined` catch it.
    pub fn is_missing(&self) -> bool {
        self.code() == codes::MISSING_VALUE
    }

    fn code(&self) -> Code {
        match self {
            Self::Overflow => codes::OVERFLOW,
            Self::DivisionByZero => codes::DIVISION_BY_ZERO,
            Self::IndexOutOfRange { .. }
            | Self::MissingKey
            | Self::NotFound
            | Self::NoElements
            | Self::NoSolution => codes::MISSING_VALUE,
            Self::BadArgument(_) => codes::BAD_ARGUMENT,
            Self::StoreOutOfRange { .. } | Self::StoreToNewKey | Self::StoreWrongLength { .. } => {
                codes::BAD_STORE
            }
            Self::NoSuchCell => codes::NO_SUCH_CELL,
            Self::NegativeCost(_) => codes::NEGATIVE_COST,
            Self::EndlessLoop => codes::ENDLESS_LOOP,
            Self::NoReturn { .. } => codes::NO_RETURN,
            Self::ShapeChanged { .. } => codes::SHAPE_CHANGED,
            Self::TooLarge | Self::TooManyLarge => codes::TOO_LARGE,
            Self::TooMuchWork | Self::Interrupted => codes::TOO_MUCH_WORK,
        }
    }

    fn message(&self) -> String {
        match self {
            Self::Overflow => "the result does not fit in a 64-bit int".into(),
            Self::DivisionByZero => "division by zero".into(),
            Self::IndexOutOfRange { index, length } | Self::StoreOutOfRange { index, length } => {
                format!("index {index} is out of range for a list of length {length}")
            }
            Self::MissingKey => "the map has no such key".into(),
            Self::NotFound => "`find` found nothing".into(),
            Self::NoElements => "there is no element to take: the collection is empty".into(),
            Self::NoSolution => "there is no solution".into(),
            Self::BadArgument(wanted) => (*wanted).into(),
            Self::StoreToNewKey => "a map in the state cannot gain a key".into(),
            Self::StoreWrongLength { keys, values } => {
                format!("a list of length {values} is stored to a list of keys of length {keys}")
            }
            Self::NoSuchCell => "this names no cell of the board".into(),
            Self::NegativeCost(cost) => format!("a cost may not be negative, and this is {cost}"),
            Self::EndlessLoop => {
                format!("this `while` does not end within its limit of {MAX_WHILE_ROUNDS} rounds")
            }
            Self::NoReturn { function } => format!("`{function}` ended without a `return`"),
            Self::ShapeChanged { variable } => {
                format!(
                    "`{variable}` ends the move with other lengths or keys than it started with"
                )
            }
            Self::TooLarge => {
                format!("this is past the limit of {MAX_ELEMENTS} values in one collection")
            }
            Self::TooManyLarge => format!(
                "this is past the limit of {MAX_IN_LARGE_COLLECTIONS} values in the large collections made for one constant or move"
            ),
            Self::TooMuchWork => format!(
                "this is past the limit on work for one constant or move, about {MAX_ROUNDS} rounds of loops"
            ),
            Self::Interrupted => "stopped while working this out".into(),
        }
    }

    fn help(&self, printer: Printer) -> Option<String> {
        Some(match self {
            Self::IndexOutOfRange { index, .. } | Self::StoreOutOfRange { index, .. }
                if *index < 0 =>
            {
                "indices count from 0; the last element is `last(xs)`".into()
            }
            _ if self.is_missing() => {
                "if that can happen, give a value to use then with `?? …`, or test `defined(…)`"
                    .into()
            }
            Self::StoreOutOfRange { .. } => "to make a list longer, write `xs += [value]`".into(),
            Self::StoreToNewKey => "declare every key, as in `state m: Keys -> Values = …`".into(),
            Self::ShapeChanged { variable } => format!(
                "declare the lengths that it may have, as in `state {variable}: list[0..9] of int = …`"
            ),
            Self::NoSuchCell => printer.board?.extent(),
            _ => return None,
        })
    }
}

impl std::ops::Deref for Fault {
    type Target = FaultDetails;

    fn deref(&self) -> &FaultDetails {
        &self.0
    }
}

impl Fault {
    #[must_use]
    pub fn with_operands(mut self, operands: impl IntoIterator<Item = Seen>) -> Self {
        self.0.operands.extend(operands);
        self
    }

    pub fn is_interruption(&self) -> bool {
        self.problem == Problem::Interrupted
    }

    pub fn to_diagnostic(&self, printer: Printer) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(self.problem.code(), self.problem.message());
        if self.operands.iter().all(|seen| seen.span != self.span) {
            diagnostic = diagnostic.with_label(self.span, "here");
        }
        for seen in &self.operands {
            diagnostic =
                diagnostic.with_label(seen.span, format!("this is {}", seen.brief(printer)));
        }
        match self.problem.help(printer) {
            Some(help) => diagnostic.with_help(help),
            None => diagnostic,
        }
    }
}
