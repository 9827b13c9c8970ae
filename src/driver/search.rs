//! The searches of one task.

use super::Task;
use crate::inspect::{Explanation, explain};
use crate::lang::eval::Rejection;
use crate::lang::model::Expr;
use crate::render::Reporter;
use crate::solve::{
    Answer, Exploration, Gather, Halt, Promise, Proof, Run, RunStats, RuntimeError, SearchTrace,
    Solving, Tally, Wanted,
};

pub struct Search<'a> {
    pub(super) task: Task<'a>,
    pub(super) run: Run<'a>,
}

impl Search<'_> {
    pub fn solve(&mut self, wanted: Wanted) -> Result<Solving, RuntimeError> {
        self.run.solve(wanted)
    }

    /// With the labels of every optimal solution.
    pub fn all_paths(&mut self) -> Result<(Solving, Vec<Vec<String>>), RuntimeError> {
        self.run.all_paths()
    }

    pub fn explore(&mut self, gather: Gather) -> Result<Exploration, RuntimeError> {
        self.run.explore(gather)
    }

    /// Over the states of all optimal solutions.
    pub fn tally_solutions(&mut self, expr: &Expr) -> Result<Tally, Halt> {
        self.run.tally_solutions(expr)
    }

    pub fn tally_space(&mut self, expr: &Expr) -> Result<(Tally, Exploration), RuntimeError> {
        self.run.tally_space(expr)
    }

    /// Which lines stop the moves: where that `is_asked`, or nothing else says why there is no solution.
    pub fn explanation(
        &self,
        solving: &Solving,
        is_asked: bool,
    ) -> Result<Option<Explanation>, RuntimeError> {
        let is_unsolvable = matches!(solving.answer, Answer::Unsolvable);
        let (has_reason, has_no_start) = match &solving.evidence.proof {
            Proof::Reasons(reasons) => (!reasons.is_empty(), false),
            _ => (false, solving.visited == 0),
        };
        if has_no_start || !(is_asked || is_unsolvable && !has_reason) {
            return Ok(None);
        }
        let mut explanation = explain(self.task.instance, self.task.name.batch_size);
        // It takes no shortcut and trusts no promise, so a goal that it meets is real.
        if let Some(goal) = explanation.goal.take().filter(|_| is_unsolvable) {
            let error = RuntimeError::inconsistent(&solving.evidence.trusted).diagnostic;
            return Err(RuntimeError::at(
                error.with_note("the search missed the goal below"),
                goal,
                None,
            ));
        }
        Ok(Some(explanation))
    }

    /// The sentences that end an exploration.
    pub fn summary(&self, reporter: Reporter, exploration: &Exploration) -> String {
        reporter.extent(exploration)
            + &reporter.caveat(&self.trusted())
            + &reporter.broken_starts(self.broken_starts())
    }

    /// Has the searches record their first steps.
    pub fn record(&mut self, steps: usize) {
        self.run.trace(steps);
    }

    /// What the last search recorded.
    pub fn trace(&self) -> Option<&SearchTrace> {
        self.run.trace.as_ref()
    }

    /// How each search so far was made.
    pub fn stats(&self) -> &[RunStats] {
        &self.run.run_stats
    }

    /// If every start breaks a constraint, each such constraint once.
    pub fn broken_starts(&self) -> &[Rejection] {
        &self.run.broken_starts
    }

    /// The unproved promises that the results so far rest on.
    pub fn trusted(&self) -> Vec<Promise> {
        self.run.trusted()
    }
}
