//! The ways in which a search can end without its answer.

use std::fmt::Display;
use std::time::Duration;

use super::{Action, ActionPath, Promise, PromiseKind, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Fault;
use crate::lang::model::Instance;

#[derive(Debug)]
pub enum Halt {
    Limit(Limit),
    Mistake(RuntimeError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    States(u64),
    Moves(u64),
    Time(Duration),
    /// With the bytes allowed, where that is known.
    Memory(Option<u64>),
    /// The work folder has no more room.
    Disk,
    Interrupt,
}

/// A diagnostic, and the state that shows it if there is one.
#[derive(Debug)]
pub struct RuntimeError {
    pub diagnostic: Diagnostic,
    pub scene: Option<Box<Scene>>,
}

#[derive(Debug)]
pub struct Scene {
    /// Ends in the state.
    pub path: ActionPath,
    /// The move that was being tried there.
    pub attempt: Option<Action>,
}

impl RuntimeError {
    pub fn at(diagnostic: Diagnostic, path: ActionPath, attempt: Option<Action>) -> Self {
        let scene = Some(Box::new(Scene { path, attempt }));
        Self { diagnostic, scene }
    }

    pub fn of_fault(
        fault: &Fault,
        instance: &Instance,
        path: ActionPath,
        attempt: Option<Action>,
    ) -> Self {
        Self::at(fault.to_diagnostic(instance.printer()), path, attempt)
    }

    /// The search has contradicted itself, as only a false promise that is trusted, or a bug, can make it.
    pub fn inconsistent(trusted: &[Promise]) -> Self {
        Self::broken_promise(trusted)
            .unwrap_or_else(|| Self::internal("the search has contradicted itself"))
    }

    pub(super) fn broken_promise(trusted: &[Promise]) -> Option<Self> {
        let message = "states that `unordered` counts as one do not behave alike";
        let error = Diagnostic::error(codes::BROKEN_PROMISE, message).with_help(
            "leave `--trust` out; `wend check` looks for a state that shows why the line is false",
        );
        let promises = trusted
            .iter()
            .filter(|it| it.kind == PromiseKind::Unordered);
        let error = promises.fold(error, |error, it| {
            error.with_label(it.span, "promised here")
        });
        error.span().map(|_| error.into())
    }

    pub(super) fn internal(what: impl Display) -> Self {
        Diagnostic::error(codes::INTERNAL_ERROR, format!("internal error: {what}"))
            .with_note("this is a bug in Wend, not in the puzzle, so no answer is given")
            .with_help("please report it with this file; `--engine interpreter` may get round it")
            .into()
    }
}

impl From<Diagnostic> for RuntimeError {
    fn from(diagnostic: Diagnostic) -> Self {
        let scene = None;
        Self { diagnostic, scene }
    }
}

impl<T: Into<RuntimeError>> From<T> for Halt {
    fn from(mistake: T) -> Self {
        Self::Mistake(mistake.into())
    }
}

impl Halt {
    /// Passes a mistake on, for a caller that has something to say at a limit.
    pub fn into_limit(self) -> Result<Limit, RuntimeError> {
        match self {
            Self::Limit(limit) => Ok(limit),
            Self::Mistake(mistake) => Err(mistake),
        }
    }
}
