//! Solutions that need not be optimal: `--good`, and the best so far of a long exact search.
//!
//! An `Improver` looks for them. Only the exact searches and the proved bounds ever call one optimal.

mod alongside;
mod beams;
mod improver;
mod searchers;
#[cfg(test)]
mod tests;
mod trials;
mod weights;

use std::sync::Arc;

pub use alongside::BestKnown;
use improver::Improver;

use super::answer::{Solver, stopped};
use super::engines::Requirement;
use super::replay::follow;
use super::{
    Algorithm, Answer, Evidence, Halt, Limit, Method, Optimality, Phase, Run, RunStats,
    RuntimeError, Solution, Solving, Wanted,
};
use crate::lang::eval::Interpreter;
use crate::search::{Aim, Incumbent, Shortcut};

/// In first node budgets: how long the improver works before an exact search has another turn.
const FIRST_TURN: u64 = 16;
/// In first node budgets: a search that is stopped sooner is not long, and gets no best so far.
const LONG_SEARCH: u64 = 50;

/// What the exact searches have done for `--good`.
#[derive(Default)]
struct Proving {
    /// In states: what the latest was allowed, and what they have all had.
    latest: u64,
    spent: u64,
    lower_bound: u64,
    attempts: Vec<(Algorithm, u64)>,
}

impl Run<'_> {
    /// Takes turns between the improver and exact searches, with budgets that grow.
    pub(super) fn search_anytime(&mut self) -> Result<Solving, RuntimeError> {
        let (most, earlier_stats) = (self.control.max_states, self.run_stats.len());
        let (mut improver, mut proving) = (
            Improver::new(self.aim(), self.shortcuts),
            Proving::default(),
        );
        let mut run_stats: Option<RunStats> = None;
        let (mut budget, mut turn) = (
            2 * self.first_node_budget,
            FIRST_TURN * self.first_node_budget,
        );
        let left = |proving: &Proving, improver: &Improver| {
            most.unwrap_or(u64::MAX)
                .saturating_sub(proving.spent + improver.visited)
        };
        let limit = loop {
            budget = budget.min(left(&proving, &improver) / 2);
            if budget / 3 > proving.latest {
                let solving = self.search_exactly(budget, improver.best.as_ref())?;
                let Answer::Stopped {
                    limit, lower_bound, ..
                } = solving.answer
                else {
                    let visited = solving.visited + proving.spent + improver.visited;
                    return self.agreed(Solving { visited, ..solving }, improver.best.as_ref());
                };
                proving.note(
                    budget,
                    limit,
                    lower_bound,
                    self.run_stats.drain(earlier_stats..),
                );
                if !matches!(limit, Limit::States(_) | Limit::Memory(_)) {
                    break Some(limit);
                }
            }
            improver.lower_bound = improver.lower_bound.max(proving.lower_bound);
            let allowed = left(&proving, &improver);
            let advanced = self.improve(&mut improver, turn, allowed, true);
            if let Some(mut latest) = self.run_stats.drain(earlier_stats..).next_back() {
                run_stats.inspect(|it| latest.follow(it));
                run_stats = Some(latest);
            }
            match advanced {
                _ if improver.is_optimal() => break None,
                Err(halt) => break Some(halt.into_limit()?),
                Ok(()) if left(&proving, &improver) == 0 => break most.map(Limit::States),
                Ok(()) => {}
            }
            turn = 2 * improver.visited.max(turn);
            budget = improver.states_for_proving();
        };
        let (visited, lower_bound) = (
            proving.spent + improver.visited,
            improver.lower_bound.max(proving.lower_bound),
        );
        self.run_stats.extend(run_stats.map(|mut it| {
            it.derivations.extend(improver.notes());
            (it.attempts, it.stats.visited) = (proving.attempts, visited);
            it
        }));
        let mut evidence = Evidence::default();
        if limit.is_some() {
            evidence.optimality = Optimality::Unproved;
            evidence.proven_bound = Some(lower_bound);
        }
        let answer = match (&improver.best, limit) {
            (Some(best), _) => Answer::Solved {
                solution: self.replayed(best)?,
                cut_short: None,
            },
            (None, Some(limit)) => stopped(Halt::Limit(limit), lower_bound, None)?,
            (None, None) => unreachable!("only a solution is optimal"),
        };
        Ok(Solving {
            answer,
            visited,
            evidence,
        })
    }

    fn search_exactly(
        &mut self,
        states: u64,
        best: Option<&Incumbent>,
    ) -> Result<Solving, RuntimeError> {
        let most = self.control.max_states.replace(states);
        // Where threads stop at a limit on states varies from run to run.
        self.threads = most.map(|_| 1).or(self.settings.threads);
        self.record = Some(Arc::new(BestKnown::settled(best.cloned())));
        let solving = self.search_for(&mut Solver::new(Wanted::default()));
        (self.control.max_states, self.threads, self.record) = (most, self.settings.threads, None);
        solving
    }

    /// Until the improver has visited `turn` states in all, or `allowed` more.
    fn improve(
        &mut self,
        improver: &mut Improver,
        turn: u64,
        allowed: u64,
        is_all: bool,
    ) -> Result<(), Halt> {
        let end = improver.visited.saturating_add(allowed);
        let may_hurry = is_all && self.control.max_states.is_none();
        self.on_engines(Method::IMPROVING, Requirement::Rules, |stage| {
            let show = |best: &Incumbent| {
                stage.host.enter(Phase::Holding);
                stage.host.keep(best);
                alongside::show(best, stage.instance, stage.control);
            };
            let advanced =
                improver.advance(stage.engine, stage.control, turn, end, may_hurry, &show);
            (
                advanced.map_err(|stop| stage.halt(stop)),
                improver.stats(stage.control),
            )
        })?
    }

    /// An exact search, with the best solution that was found meanwhile if it stops at a limit.
    pub(super) fn search_optimally(
        &mut self,
        solver: &mut Solver,
    ) -> Result<Solving, RuntimeError> {
        let is_wanted = self.shortcuts.contains(Shortcut::BestSoFar)
            && self.settings.algorithm == Algorithm::Auto
            && self.large.is_none()
            && self.control.trace.is_none();
        let is_counted = self.control.max_states.is_some();
        self.record = (is_wanted && !is_counted).then(Arc::default);
        let solving = self.search_for(solver);
        let mut best = self.record.take().and_then(|it| it.best());
        let mut solving = self.agreed(solving?, best.as_ref())?;
        let is_long = solving.visited >= LONG_SEARCH * self.first_node_budget;
        let Answer::Stopped { best_so_far, .. } = &mut solving.answer else {
            return Ok(solving);
        };
        // Under a limit on states it comes afterwards, so that runs repeat.
        if is_wanted && is_counted && is_long {
            let (mut improver, states) = (
                Improver::new(self.aim(), self.shortcuts),
                solving.visited / 10,
            );
            let earlier_stats = self.run_stats.len();
            self.improve(&mut improver, states, states, false)
                .or_else(|it| it.into_limit().map(drop))?;
            self.run_stats.truncate(earlier_stats);
            best = improver.best;
        }
        *best_so_far = best
            .map(|it| self.replayed(&it).map(Box::new))
            .transpose()?;
        Ok(solving)
    }

    /// Holds an exact answer to a solution that was found another way.
    fn agreed(&self, solving: Solving, best: Option<&Incumbent>) -> Result<Solving, RuntimeError> {
        match (&solving.answer, best) {
            (Answer::Unsolvable, Some(_)) => Err(RuntimeError::inconsistent(&self.trusted())),
            _ => Ok(solving),
        }
    }

    /// No limit stops this, since one may have passed already.
    pub(super) fn replayed(&mut self, found: &Incumbent) -> Result<Solution, RuntimeError> {
        self.host.enter(Phase::Holding);
        let (instance, mut interpreter) = (self.instance, Interpreter::new(self.instance));
        let starts = self.starts(&|| false).ok().unwrap_or_default();
        let start = starts.get(found.choices[0] as usize);
        let path = start.and_then(|it| follow(it, &found.choices[1..], &mut interpreter));
        let path = path.filter(|it| {
            it.cost == found.cost && interpreter.judge(&it.end).ok() == Some(Some(found.score))
        });
        let objective = (instance.program.objective.as_ref()).filter(|_| self.aim() == Aim::Best);
        Ok(Solution {
            path: path.ok_or_else(|| {
                RuntimeError::internal("the search and the interpreter disagree on a solution")
            })?,
            best: objective.map(|it| it.score(found.score)),
            count: None,
        })
    }
}

impl Proving {
    fn note(
        &mut self,
        budget: u64,
        limit: Limit,
        lower_bound: u64,
        made: impl Iterator<Item = RunStats>,
    ) {
        // More states will not bring more memory.
        self.latest = if matches!(limit, Limit::Memory(_)) {
            u64::MAX
        } else {
            budget
        };
        self.lower_bound = self.lower_bound.max(lower_bound);
        let attempt = made
            .last()
            .map(|it| (it.method.algorithm, it.stats.visited));
        self.spent += attempt.map_or(0, |it| it.1);
        self.attempts.extend(attempt);
    }
}
