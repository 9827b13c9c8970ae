//! What stands in a puzzle's way: the lines that stop its moves, and how near the goal it gets.

use super::gauge::conjuncts;
use super::survey::{Coverage, MoveCounts, Survey};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Evaluator, Seen, fuse};
use crate::lang::model::{Instance, Value};
use crate::solve::ActionPath;

/// About a tenth of a second, in `Interpreter::work`.
const BUDGET: u64 = 150_000;
const LEAST_BUDGET: u64 = 2000;

pub struct Explanation {
    pub coverage: Coverage,
    /// For each of the program's moves.
    pub tallies: Vec<MoveCounts>,
    pub nearest: Option<Nearest>,
    /// The path to a goal, if one was met.
    pub goal: Option<ActionPath>,
}

/// The state that comes nearest the goal without being one.
pub struct Nearest {
    pub path: ActionPath,
    pub unmet: Option<Unmet>,
}

/// The first part of the goal that does not hold in a state.
pub struct Unmet {
    pub span: Span,
    pub values: Vec<Seen>,
}

/// The instances of a batch share the budget, so that explaining them all takes little longer.
pub fn explain(instance: &Instance, batch_size: usize) -> Explanation {
    let survey = Survey::new(
        instance,
        (BUDGET / batch_size.isqrt().max(1) as u64).max(LEAST_BUDGET),
    );
    let measured = (0..survey.nodes.len()).filter(|&node| survey.nodes[node].gap < u64::MAX);
    let nearest = (measured.min_by_key(|&node| survey.nodes[node].gap))
        .filter(|&node| !survey.nodes[node].is_goal && !instance.program.goals.is_empty())
        .map(|node| Nearest {
            path: survey.path_to(node),
            unmet: unmet(instance, &survey.nodes[node].state),
        });
    let goal = survey.nodes.iter().position(|node| node.is_goal);
    Explanation {
        goal: goal.map(|node| survey.path_to(node)),
        coverage: survey.coverage,
        tallies: survey.tallies,
        nearest,
    }
}

pub fn unmet(instance: &Instance, state: &[Value]) -> Option<Unmet> {
    let fuse = fuse(BUDGET);
    let mut evaluator = Evaluator::of(instance).with_interrupt(&fuse);
    conjuncts(&instance.program).into_iter().find_map(|part| {
        let (value, values) = evaluator.evaluate_traced(part, state);
        let span = part.span;
        value
            .is_ok_and(|it| !it.is_true())
            .then_some(Unmet { span, values })
    })
}
