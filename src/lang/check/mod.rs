//! Names and types, once a file; then one instance for each set of settings.
//!
//! Run these on a 64 MB stack: the limits on nesting assume one.

mod advice;
mod board;
mod builtins;
mod calls;
mod checker;
pub mod codes;
mod comparisons;
mod conversion;
mod declarations;
mod domains;
mod expressions;
mod graphs;
mod indexing;
mod input;
mod instance;
mod limits;
mod lints;
mod lookup;
mod move_bound;
mod name_types;
mod names;
mod operators;
mod order;
mod patience;
mod places;
mod reach;
mod recipe;
mod rules;
mod scope;
mod settings;
mod shorthands;
mod statements;
#[cfg(test)]
mod tests;
mod typing;
mod vary;

use std::sync::Arc;

use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::model::{Expr, Instance, Program};
use crate::lang::resolve::Symbols;
use crate::lang::syntax::{self, Linked, UsedFile};
use checker::Checker;
use recipe::{Needs, Recipe, Setting};

pub use instance::{Mention, PackFormat, PlaceKind, PlaceRow, Rounds, Variation};
pub use name_types::NameTypes;
pub use patience::Patience;
pub use reach::rule_exprs;

/// What the command line adds to a file.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Replaces the file's goals.
    pub goal: Option<Arc<Source>>,
    /// What an `expect` may hold, of any type.
    pub print: Option<Arc<Source>>,
    /// May read constants, params and the state.
    pub eval: Option<Arc<Source>>,
    /// A condition, as an `expect` has.
    pub expect: Option<Arc<Source>>,
    /// An int that may read what an `expect` can.
    pub measure: Option<Arc<Source>>,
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
    pub types: NameTypes,
    pub symbols: Symbols,
}

/// A file and its flags, with nothing wrong in names and types.
#[derive(Debug)]
pub struct Puzzle {
    pub program: Arc<Program>,
    pub used: Vec<UsedFile>,
    pub cases: Vec<Case>,
    pub print: Option<Expr>,
    pub eval: Option<Expr>,
    pub expect: Option<Expr>,
    pub measure: Option<Expr>,
    /// An instance that outlasts this gives a diagnostic with the code `stopped`.
    pub patience: Patience,
    recipe: Recipe,
}

#[derive(Debug)]
pub struct Case {
    pub name: String,
    pub name_span: Span,
    /// Bools that read results and constants, but not the state.
    pub expects: Vec<Expr>,
    settings: Vec<Setting>,
    /// What its `expect` lines read.
    needs: Needs,
}

/// Parses and checks a text that uses no other, together with its flags.
pub fn check(source: &Source, flags: &Flags) -> Checked {
    check_linked(
        source,
        &syntax::link(source, &mut syntax::find_no_file),
        flags,
    )
}

pub fn check_linked(source: &Source, linked: &Linked, flags: &Flags) -> Checked {
    if linked.file.declarations.is_empty() && !linked.mistakes.is_empty() || linked.is_incomplete {
        return Checked {
            puzzle: None,
            diagnostics: linked.mistakes.clone(),
            types: NameTypes::default(),
            symbols: Symbols::default(),
        };
    }
    Checker::new(source, linked, flags).run()
}

impl Puzzle {
    /// The case that `--case` names.
    pub fn case(&self, name: &str) -> Result<&Case, Diagnostic> {
        let found = self.cases.iter().find(|case| case.name == name);
        found.ok_or_else(|| {
            advice::unknown(
                "case",
                name,
                self.cases.iter().map(|case| case.name.as_str()),
            )
        })
    }

    /// The instance that the defaults, a case and `--set` make; later in that list wins.
    pub fn instance(&self, case: Option<&Case>) -> Result<Instance, Diagnostic> {
        instance::InstanceBuilder::new(self, case).instance()
    }

    /// The instances of the defaults and of each case. Once they are too large together, a warning
    /// stands for the rest.
    pub fn all_instances(&self) -> Vec<(Option<&Case>, Result<Instance, Diagnostic>)> {
        instance::of_all_cases(self)
    }

    /// One instance for each round of `input` in `data`. The data wins over the case, and `--set`
    /// over both. It is an error if there is no `input`, no round, or an unheeded leading count.
    pub fn rounds<'a>(
        &'a self,
        case: Option<&'a Case>,
        data: Arc<Source>,
        counted: bool,
        open: instance::Opener,
    ) -> Result<Rounds<'a>, Diagnostic> {
        Rounds::read(self, case, data, counted, open)
    }

    /// Others like that instance, with other values of the params of these names. Without a name it
    /// takes the params that have a `vary`, or else the only one that there could be.
    pub fn variation<'a>(
        &'a self,
        case: Option<&'a Case>,
        names: &[String],
    ) -> Result<Variation<'a>, Diagnostic> {
        Variation::new(instance::InstanceBuilder::new(self, case), names)
    }

    /// Warnings of comparisons that are false in every state of every one of these instances.
    pub fn false_comparisons(&self, instances: &[Instance]) -> Vec<Diagnostic> {
        lints::false_comparisons(self, instances)
    }
}
