//! The bounded search of `wend check`, over all of a file's instances.

use super::survey::Survey;
use super::{inherited, promises, slips, warnings};
use crate::compile::layout::Layout;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::Instance;
use crate::solve::RuntimeError;

/// For a whole file, in `Interpreter::work`: about a fifth of a second.
const BUDGET: u64 = 250_000;
/// For one instance, however many there are.
const LEAST_BUDGET: u64 = 3000;

pub struct Finding {
    pub mistake: RuntimeError,
    /// The place of the instance that shows it, unless it is true of them all.
    pub instance: Option<usize>,
}

/// `may_be_unsolvable` says that the author knows of instances without a solution.
pub fn review(instances: &[Instance], may_be_unsolvable: bool) -> Vec<Finding> {
    let distinct: Vec<usize> = (0..instances.len())
        .filter(|&at| {
            !instances[..at]
                .last()
                .is_some_and(|it| is_same(it, &instances[at]))
        })
        .collect();
    let budget = (BUDGET / distinct.len().max(1) as u64).max(LEAST_BUDGET);
    let mut findings = Findings::default();
    let mut surveys = Vec::new();
    for at in distinct {
        match Layout::new(&instances[at]) {
            Ok(_) => {
                let mut survey = Survey::new(&instances[at], budget / 3 * 2);
                findings.of_one(at, std::mem::take(&mut survey.errors));
                findings.of_one(at, promises::broken(&survey, budget / 6));
                findings.of_one(at, slips::made(&survey, budget / 6));
                let bounds = inherited::met_in(&survey).into_iter();
                findings.of_one(at, bounds.map(RuntimeError::from).collect());
                surveys.push(survey);
            }
            Err(error) => findings.of_one(at, vec![error.into()]),
        }
    }
    // An error hides what lies behind it, which would then seem never to happen.
    if !surveys.is_empty() && !findings.0.iter().any(|it| it.mistake.diagnostic.is_error()) {
        findings.of_all(warnings::of_all(&surveys, may_be_unsolvable));
    }
    findings.0
}

/// A first case often only adds `expect` lines to the defaults.
fn is_same(a: &Instance, b: &Instance) -> bool {
    (&a.constants, &a.board, &a.starts) == (&b.constants, &b.board, &b.starts)
}

#[derive(Default)]
struct Findings(Vec<Finding>);

impl Findings {
    /// What several instances show is reported for the first.
    fn of_one(&mut self, instance: usize, mistakes: Vec<RuntimeError>) {
        let identity = |it: &RuntimeError| (it.diagnostic.code, it.diagnostic.span());
        for mistake in mistakes {
            if self
                .0
                .iter()
                .all(|it| identity(&it.mistake) != identity(&mistake))
            {
                let instance = Some(instance);
                self.0.push(Finding { mistake, instance });
            }
        }
    }

    fn of_all(&mut self, warnings: Vec<Diagnostic>) {
        self.0.extend(warnings.into_iter().map(|warning| Finding {
            mistake: warning.into(),
            instance: None,
        }));
    }
}
