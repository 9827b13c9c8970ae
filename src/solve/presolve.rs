//! A plain solve that is made by one planner, for a run of another.

use super::{
    Answer, Evidence, Optimality, Planner, Run, RunStats, RuntimeError, Solving, Trust, Wanted,
};
use crate::lang::eval::Rejection;
use crate::lang::model::Instance;
use crate::search::{Incumbent, Shortcut};

pub struct Presolved {
    solving: Solving,
    run_stats: Vec<RunStats>,
    broken_starts: Vec<Rejection>,
}

impl Planner<'_> {
    /// Whether, to judge by so many instances, the next will each want a plain solve of their own.
    pub fn may_presolve(&self, instances: usize) -> bool {
        let settings = &self.settings;
        settings.shortcuts.contains(Shortcut::Lookahead)
            && !settings.is_anytime
            && settings.max_memory.is_none()
            && settings.trust == Trust::Nothing
            && 2 * self.plain_solves > instances
            && !self.goal_table.as_ref().is_some_and(|it| it.is_shared())
    }

    /// Gives nothing after an error or a limit.
    pub fn presolve(&mut self, instance: &Instance) -> Option<Presolved> {
        let mut run = self.run(instance);
        let solving = run.solve(Wanted::default()).ok()?;
        (!matches!(solving.answer, Answer::Stopped { .. })).then_some(Presolved {
            solving,
            run_stats: run.run_stats,
            broken_starts: run.broken_starts,
        })
    }

    /// Replays the best solution of a search that was ended before it could give its result.
    pub fn adopt(
        &mut self,
        instance: &Instance,
        found: &Incumbent,
    ) -> Result<Presolved, RuntimeError> {
        let solution = self.run(instance).replayed(found)?;
        let solving = Solving {
            answer: Answer::Solved {
                solution,
                cut_short: None,
            },
            visited: 0,
            evidence: Evidence {
                optimality: Optimality::Unproved,
                ..Evidence::default()
            },
        };
        Ok(Presolved {
            solving,
            run_stats: Vec::new(),
            broken_starts: Vec::new(),
        })
    }
}

impl Run<'_> {
    /// The result that another planner has found, if that is all that is wanted.
    pub(super) fn presolved(&mut self, wanted: &Wanted) -> Option<Solving> {
        let is_plain = !wanted.count
            && wanted.each.is_none()
            && self.control.trace.is_none()
            && self.large.is_none();
        *self.plain_solves += usize::from(is_plain);
        let presolved = self.presolved.take().filter(|_| is_plain)?;
        self.run_stats.extend(presolved.run_stats);
        self.broken_starts = presolved.broken_starts;
        Some(presolved.solving)
    }
}
