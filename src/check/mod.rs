//! Names and types, once a file; then one instance for each set of settings.
//!
//! Run these on a 64 MB stack: the limits on nesting assume one.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::model::{Expr, Instance, Program};

/// What the command line adds to a file.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Replaces the file's goals.
    pub goal: Option<Arc<Source>>,
    /// What an `expect` may hold, of any type.
    pub print: Option<Arc<Source>>,
    /// May read constants, params and the state.
    pub eval: Option<Arc<Source>>,
    /// Of two for one param, the later wins.
    pub sets: Vec<SetFlag>,
}

/// `--set name=value` or `--set name=@file`.
#[derive(Clone, Debug)]
pub struct SetFlag {
    pub name: String,
    /// What follows the `=`, or the decoded text of the file.
    pub value: Arc<Source>,
    pub from_file: bool,
}

#[derive(Debug)]
pub struct Checked {
    /// Present unless there is an error.
    pub puzzle: Option<Puzzle>,
    /// Errors and warnings, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// A file and its flags, with nothing wrong in names and types.
#[derive(Debug)]
pub struct Puzzle {
    pub program: Arc<Program>,
    pub cases: Vec<Case>,
    pub print: Option<Expr>,
    pub eval: Option<Expr>,
}

#[derive(Debug)]
pub struct Case {
    pub name: String,
    pub name_span: Span,
    /// Bools that read results and constants, but not the state.
    pub expects: Vec<Expr>,
}

/// One round of `input`.
#[derive(Debug)]
pub struct Round {
    /// What the data calls its picture, if it has one.
    pub title: Option<String>,
    pub instance: Result<Instance, Diagnostic>,
}

/// Parses and checks a file together with its flags.
pub fn check(_source: &Source, _flags: &Flags) -> Checked {
    todo!()
}

impl Puzzle {
    /// The case that `--case` names.
    pub fn case(&self, _name: &str) -> Result<&Case, Diagnostic> {
        todo!()
    }

    /// The instance that the defaults, a case and `--set` make; later in that list wins.
    pub fn instance(&self, _case: Option<&Case>) -> Result<Instance, Diagnostic> {
        todo!()
    }

    /// One instance for each round of `input` in `data`, each made when it is asked for. The data
    /// wins over the case, and `--set` over both. A bad round holds its mistake, and the others
    /// still come. It is an error if there is no `input`, no round, or an unheeded leading count.
    pub fn rounds<'a>(
        &'a self,
        _case: Option<&'a Case>,
        _data: &'a Source,
        _counted: bool,
    ) -> Result<impl ExactSizeIterator<Item = Round> + 'a, Diagnostic> {
        Ok(std::iter::empty())
    }

    /// Warnings of comparisons that are false in every state of every one of these instances.
    pub fn false_comparisons(&self, _instances: &[Instance]) -> Vec<Diagnostic> {
        todo!()
    }
}
