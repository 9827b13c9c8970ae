//! Whether the puzzle's `estimate` may bound a search, and whether that pays.

use std::ops::ControlFlow::Continue;

use super::informed::Heuristics;
use super::{Attempted, FIRST_NODE_BUDGET, Portfolio};
use crate::search::Stop;
use crate::search::heuristic::Heuristic;
use crate::solve::engine::{Estimate, TaskAnalysis};
use crate::solve::{Algorithm, Doubt, Method, Promise, PromiseKind, Standing, Trust};

/// How many times the node budget grows from one turn to the next.
const GROWTH: u64 = 8;
/// An estimate that is still ahead of a blind search of so many states goes on alone.
const LAST_NODE_BUDGET: u64 = 16_000_000;
/// A state of A* takes about as long as this many of a blind search.
const BLIND_STATES_PER_STATE: u64 = 4;

impl<'a> Portfolio<'a, '_> {
    /// It, if it is proved or trusted. `task` is complete.
    pub(super) fn usable_estimate(&mut self, task: Option<&TaskAnalysis>) -> Option<Estimate<'a>> {
        let (engine, program) = (self.stage.engine, &self.stage.instance.program);
        let (estimate, span) = (engine.estimate()?, program.estimate.as_ref()?.span);
        let proof = match task {
            Some(task) => task.prove_estimate(),
            None => Err("the moves are too tangled to be taken apart, or one might be an error"),
        };
        let standing = match proof.map_err(Doubt::Estimate) {
            Ok(()) => Standing::Proved,
            Err(doubt) if self.trust >= Trust::Estimate => Standing::Trusted(doubt),
            Err(doubt) => Standing::Unused(doubt),
        };
        let kind = PromiseKind::Estimate;
        self.log.estimate = Some(Promise {
            kind,
            span,
            standing,
        });
        (!matches!(standing, Standing::Unused(_))).then_some(estimate)
    }

    pub(super) fn trusts_estimate(&self) -> bool {
        (self.log.estimate).is_some_and(|it| matches!(it.standing, Standing::Trusted(_)))
    }

    /// The estimate and a blind search take turns of about equal time, since even a good bound
    /// spares nothing where there is no solution. It goes on without an answer once the estimate
    /// has proved no more than the blind search.
    pub(super) fn take_turns(
        &mut self,
        task: Option<&TaskAnalysis>,
        estimate: &Estimate,
        algorithm: Algorithm,
        blindly: &dyn Fn(&mut Self, Option<u64>) -> Attempted,
    ) -> Attempted<()> {
        let method = Method::new(algorithm, "the `estimate` got further than a blind search");
        let heuristics = task.map_or(Vec::new(), |it| self.heuristics(it));
        let heuristics = Heuristics {
            derived: heuristics
                .iter()
                .map(|it| &*it.heuristic as &dyn Heuristic)
                .collect(),
            estimate: Some(estimate),
        };
        let (mut node_budget, mut blind_bound) =
            (FIRST_NODE_BUDGET.max(self.log.stats.visited), self.least);
        while node_budget <= LAST_NODE_BUDGET {
            let share = match algorithm {
                Algorithm::Astar => node_budget / BLIND_STATES_PER_STATE,
                _ => node_budget,
            };
            let guided = self.attempt_guided(&heuristics, method, Some(share))?;
            if guided.lower_bound <= blind_bound + (blind_bound / 8).max(1) {
                return Continue(());
            }
            node_budget *= GROWTH;
            let blind = blindly(self, Some(node_budget))?;
            if blind.stop == Stop::Memory {
                break;
            }
            blind_bound = blind.lower_bound;
        }
        self.guided(task, Some(estimate), method)?;
        Continue(())
    }
}
