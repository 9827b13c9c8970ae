//! All that can go wrong.

use std::fmt;
use std::path::PathBuf;

use crate::lang::diagnostic::{self, Sources};
use crate::solve;

/// Why there is no answer. That a puzzle has no solution is an answer, and not one of these.
///
/// ```
/// use wend::{Error, Puzzle};
///
/// let Err(Error::Invalid(mistakes)) = Puzzle::parse("state lit = ture") else { panic!() };
/// assert_eq!(mistakes[0].code, "unknown-name");
/// assert_eq!(mistakes[0].to_string(), "puzzle:1:13: nothing is named `ture`; did you mean `true`?");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("cannot read `{}`", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// The puzzle or its settings have these mistakes, of which there is at least one.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Invalid(Vec<Diagnostic>),
    /// A rule could not be worked out in some state, as when an index is out of range.
    #[error("{mistake}")]
    #[non_exhaustive]
    Failed {
        /// What went wrong.
        mistake: Box<Diagnostic>,
        /// The labels of the moves to that state, from where the call began.
        path: Vec<String>,
    },
    /// A limit of the [`Options`](crate::Options) came first.
    #[error("the search was stopped by {limit}")]
    #[non_exhaustive]
    Stopped {
        /// Which one.
        limit: Limit,
        /// When solving, no solution costs less than this.
        lower_bound: u64,
        /// When exploring, the sizes of the layers that were finished.
        layers: Vec<u64>,
    },
    /// No move that is legal in the state has this label.
    #[error("`{label}` is not a legal move{}", because.iter().map(|it| format!(": {it}")).collect::<String>())]
    #[non_exhaustive]
    Illegal {
        /// The label that was given.
        label: String,
        /// The `because` text of the line that forbids it, if there is one.
        because: Option<String>,
    },
    /// A [`Space`](crate::Space) gave different answers for one state.
    #[error("the space gave different answers for one state")]
    Inconsistent,
}

/// What stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::max_states`](crate::Options::max_states).
    States,
    /// [`Options::max_moves`](crate::Options::max_moves).
    Moves,
    /// [`Options::max_time`](crate::Options::max_time).
    Time,
    /// [`Options::max_memory`](crate::Options::max_memory), or the system's refusal of more.
    Memory,
    /// [`Options::interrupt`](crate::Options::interrupt).
    Interrupt,
    /// The cost of going further does not fit in 63 bits.
    Cost,
}

/// A mistake, or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of its kind, such as `unknown-name`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it starts, if it is in some text.
    pub place: Option<Place>,
}

/// A place in a puzzle, or in the value of a setting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file, or else `puzzle` or the name of the param.
    pub source: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl Diagnostic {
    pub(super) fn new(found: &diagnostic::Diagnostic, sources: &Sources) -> Self {
        let place = found.span().map(|span| {
            let source = sources.get(span.source);
            let (line, column) = source.position(span.start);
            let source = source.name.clone();
            Place {
                source,
                line,
                column,
            }
        });
        Self {
            code: found.code.0,
            message: found.message.clone(),
            help: found.help.clone().filter(|help| !help.is_empty()),
            place,
        }
    }
}

impl Error {
    pub(super) fn invalid(found: &[diagnostic::Diagnostic], sources: &Sources) -> Self {
        let errors = found.iter().filter(|it| it.is_error());
        Self::Invalid(errors.map(|it| Diagnostic::new(it, sources)).collect())
    }

    pub(super) fn stopped(limit: impl Into<Limit>, lower_bound: u64, layers: Vec<u64>) -> Self {
        Self::Stopped {
            limit: limit.into(),
            lower_bound,
            layers,
        }
    }
}

impl From<solve::Limit> for Limit {
    fn from(limit: solve::Limit) -> Self {
        match limit {
            solve::Limit::States(_) => Self::States,
            solve::Limit::Moves(_) => Self::Moves,
            solve::Limit::Time(_) => Self::Time,
            // The library has no search on disk.
            solve::Limit::Memory(_) | solve::Limit::Disk => Self::Memory,
            solve::Limit::Interrupt => Self::Interrupt,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::States => "the limit on states",
            Self::Moves => "the limit on moves",
            Self::Time => "the limit on time",
            Self::Memory => "the limit on memory",
            Self::Interrupt => "an interrupt",
            Self::Cost => "a cost too large to hold",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}:{}:{}: ", place.source, place.line, place.column)?;
        }
        out.write_str(&self.message)?;
        self.help
            .iter()
            .try_for_each(|help| write!(out, "; {help}"))
    }
}
