//! One instance of a job, and what can be asked of it without a search.

use super::{InstanceName, Job, codes};
use crate::inspect::{self, Verification};
use crate::lang::check::Puzzle;
use crate::lang::data::normalized;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::eval::Interpreter;
use crate::lang::model::{Instance, State, Type, Value};
use crate::render::{Reporter, Theme};
use crate::solve::RuntimeError;

/// So many instances of a batch are looked at for a domain that removes moves unasked.
const MOST_INSTANCES_SURVEYED: usize = 10;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub job: &'a Job,
    pub puzzle: &'a Puzzle,
    pub sources: &'a Sources,
    pub instance: &'a Instance,
    pub name: &'a InstanceName,
}

impl<'a> Task<'a> {
    pub fn reporter_in(&self, theme: Theme) -> Reporter<'a> {
        Reporter {
            theme,
            sources: self.sources,
            instance: self.instance,
        }
    }

    /// The names of the puzzle, the case and the instance. It may be empty, and is not yet clean.
    pub fn heading(&self) -> String {
        let case = self
            .name
            .case
            .as_ref()
            .map(|name| format!("case \"{name}\""));
        let names = [
            self.puzzle.program.title.clone(),
            case,
            self.name.in_batch(),
        ];
        names.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// Warnings of domains that were taken from a start value, and remove moves.
    pub fn inherited_bounds(&self) -> Vec<Diagnostic> {
        match self.name.number() <= MOST_INSTANCES_SURVEYED {
            true => inspect::inherited_bounds(self.instance),
            false => Vec::new(),
        }
    }

    /// The job's `eval`, in the first start.
    pub fn evaluate(&self) -> Result<(Value, &'a Type), Diagnostic> {
        let (instance, expr) = (self.instance, self.puzzle.eval.as_ref());
        let expr = expr.expect("the job has an expression");
        let start = match instance.starts.first() {
            Some(start) => start.as_slice(),
            None if expr.is_constant() => &[],
            None => return Err(no_start().with_label(expr.span, "this reads the state")),
        };
        let value = Interpreter::new(instance).evaluate(expr, start);
        let value = value.map_err(|fault| fault.to_diagnostic(instance.printer()))?;
        Ok((value, &expr.ty))
    }

    /// Follows moves by their labels, from the start of that name or else from any.
    pub fn verify(
        &self,
        start: Option<&str>,
        labels: &[String],
    ) -> Result<Verification, RuntimeError> {
        if self.instance.starts.is_empty() {
            return Err(no_start().into());
        }
        let labels = Vec::from_iter(labels.iter().map(|it| normalized(it).into()));
        inspect::verify(self.instance, self.starts(start)?, &labels)
    }

    pub(super) fn starts(&self, name: Option<&str>) -> Result<&'a [State], RuntimeError> {
        match name {
            Some(name) => inspect::choose_start(self.instance, &normalized(name)),
            None => Ok(&self.instance.starts),
        }
    }
}

fn no_start() -> Diagnostic {
    Diagnostic::error(codes::NO_START, "this instance has no start")
}
