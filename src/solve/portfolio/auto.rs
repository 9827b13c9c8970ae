//! What `auto` does once a plain search has proved not to be small.
//!
//! Unless it is told to trust an `estimate`, it uses only what is proved, and only where no error
//! can be met on the way. So its choices change how long it takes, and nothing else.

use std::ops::ControlFlow::{Break, Continue};

use super::informed::{Heuristics, SMALLEST_PATTERN};
use super::{Attempted, BudgetExceeded, Portfolio, Strategy};
use crate::search::heuristic::{Heuristic, Pruned};
use crate::search::{self, Backward, SearchResult, Shortcut, SolveOptions, Space, Stop};
use crate::solve::engine::{Effort, Slowdown, TaskAnalysis};
use crate::solve::{Algorithm, Answer, Method};

/// In states, for the plain search that comes before any reasoning.
pub const FIRST_NODE_BUDGET: u64 = 20_000;
/// For the one that comes before reasoning that may take longer than a glance.
const NODE_BUDGET_BEFORE_STUDY: u64 = 1_000_000;
/// The same where the layers hardly grow, as on a map, since less can be gained there.
const NODE_BUDGET_BEFORE_STUDY_IF_FLAT: u64 = 16_000_000;
/// For the blind search before pattern databases are tried, and the states of each of those.
const NODE_BUDGET_BEFORE_PATTERNS: u64 = 4_000_000;
const TRIAL_PATTERN: u64 = 16 * SMALLEST_PATTERN;
/// Layers that grow by this much make it worth searching from both ends…
const SPREADING: f64 = 1.15;
/// …and by this much, make IDA*'s repeated rounds cheap and a good bound worth the most.
const BUSHY: f64 = 2.0;

/// Layers that grow by less than this are those of a map.
const FLAT: f64 = 1.1;

impl BudgetExceeded {
    /// Where layers grow fast, a bound may gain far more than dominance can.
    pub fn node_budget_for_dominance(&self) -> Option<u64> {
        (growth(self.visited, self.lower_bound) >= BUSHY.sqrt())
            .then_some(NODE_BUDGET_BEFORE_PATTERNS)
    }
}

/// From one layer to the next, on average.
fn growth(states: u64, layers: u64) -> f64 {
    (states as f64).powf(1.0 / layers.max(1) as f64)
}

impl Portfolio<'_, '_> {
    pub(super) fn automatically(&mut self) -> Attempted {
        let (engine, mut plain) = (self.stage.engine, self.log.method);
        let growth = match engine.has_costs() {
            true => 1.0,
            false => growth(self.log.stats.visited, self.least),
        };
        let has_estimate = self.stage.instance.program.estimate.is_some();
        if growth < FLAT && !has_estimate && self.stage.control.max_states.is_none() {
            self.before_reasoning(plain)?;
        }
        let mut task = engine.task(Effort::Glance);
        if task.as_ref().is_none_or(TaskAnalysis::was_hurried) {
            let is_graded = |it: &&TaskAnalysis| it.is_complete() && it.grading().is_some();
            if let Some(task) = task.as_ref().filter(is_graded) {
                self.refute(task)?;
                self.follow_grading(task)?;
            }
            let node_budget = match growth >= SPREADING || has_estimate {
                true => NODE_BUDGET_BEFORE_STUDY,
                false => NODE_BUDGET_BEFORE_STUDY_IF_FLAT,
            };
            let method = self.with_true_reason(plain, task.as_ref());
            let exceeded = self.blindly(None, None, method, Some(node_budget))?;
            task = engine.task(Effort::Study);
            if task.is_none() && !has_estimate && exceeded.stop == Stop::Memory {
                return Continue(exceeded);
            }
        }
        plain = self.with_true_reason(plain, task.as_ref());
        let task = task.as_ref().filter(|it| it.is_complete());
        if let Some(task) = task {
            self.refute(task)?;
            self.eliminate(task)?;
            if self.allows(Shortcut::Heuristics) && self.sliding_puzzle(task).is_some() {
                let method = Method::new(
                    Algorithm::Ida,
                    "distances that add up give it a close bound",
                );
                return self.guided(Some(task), None, method);
            }
            self.follow_grading(task)?;
        }
        self.race(task, growth, plain)
    }

    /// Gives a plain search the reason why the analysis offers no other.
    fn with_true_reason(&mut self, plain: Method, task: Option<&TaskAnalysis>) -> Method {
        self.log.slowdown = task.and_then(|it| {
            it.open_risk()
                .map(Slowdown::Risk)
                .or_else(|| it.untracked())
        });
        let reason = match (task, self.log.slowdown) {
            (Some(_), None) => "nothing better was derived from the rules",
            (_, Some(Slowdown::Risk(_))) => {
                "a better search needs a proof that no error can be met"
            }
            _ => "the rules are too tangled for a better search to be derived",
        };
        Method { reason, ..plain }
    }

    /// On a map even a glance at the rules takes longer than most searches. It can still say why
    /// there is no solution.
    fn before_reasoning(&mut self, plain: Method) -> Attempted {
        let scaled =
            |states: u64| (self.log.stats.visited).saturating_mul(states / FIRST_NODE_BUDGET);
        let ranks = self.stage.engine.rank_count();
        let is_bounded = ranks.is_some_and(|it| it <= scaled(NODE_BUDGET_BEFORE_STUDY_IF_FLAT));
        let node_budget = (!is_bounded).then(|| scaled(NODE_BUDGET_BEFORE_STUDY));
        let attempted = self.blindly(None, None, plain, node_budget);
        if matches!(&attempted, Break(Ok(it)) if !matches!(it.answer, Answer::Solved { .. }))
            && let Some(task) = self
                .stage
                .engine
                .task(Effort::Glance)
                .filter(TaskAnalysis::is_complete)
        {
            self.refute(&task)?;
        }
        attempted
    }

    /// Where the moves are vectors, the solution needs no search.
    fn eliminate(&mut self, task: &TaskAnalysis) -> Attempted<()> {
        let (engine, control) = (self.stage.engine, self.stage.control);
        let is_wanted = self.allows(Shortcut::Elimination)
            && !self.solver.wants_others()
            && control.trace.is_none();
        let solution = is_wanted.then(|| task.eliminate()).flatten();
        if let Some(solution) =
            solution.filter(|it| control.max_moves.is_none_or(|most| it.cost <= most))
        {
            self.conclude(
                Strategy::blind(Method::ELIMINATING, false),
                solution.as_optimal(engine),
            )?;
        }
        Continue(())
    }

    /// Where all solutions are as long, the first that depth-first search meets is the one.
    fn follow_grading(&mut self, task: &TaskAnalysis) -> Attempted<()> {
        let is_wanted = self.allows(Shortcut::Grading) && !self.solver.wants_others();
        if let Some(grading) = is_wanted.then(|| task.grading()).flatten() {
            self.note(format!(
                "all solutions are as long, since {}",
                grading.description
            ));
            let method = Method::new(
                Algorithm::Ida,
                "one round of it, depth first, finds the first solution",
            );
            let (derived, estimate) = (vec![&*grading.heuristic], None);
            self.attempt_guided(&Heuristics { derived, estimate }, method, None)?;
        }
        Continue(())
    }

    /// Searches blindly, unless a short trial shows that a bound proves more for the same work.
    fn race(&mut self, task: Option<&TaskAnalysis>, growth: f64, plain: Method) -> Attempted {
        let algorithm = if growth >= BUSHY {
            Algorithm::Ida
        } else {
            Algorithm::Astar
        };
        let guided = Method::new(algorithm, "a derived bound got further than a blind search");
        let dead = task.and_then(|it| self.dead_places(it));
        let pruned = dead.as_ref().map(|heuristic| self.pruned(heuristic));
        let is_wanted = self.allows(Shortcut::Predecessors) && growth >= SPREADING;
        let reversed = task
            .filter(|_| is_wanted)
            .and_then(|it| it.backward(FIRST_NODE_BUDGET / 4).ok());
        let backward = reversed.as_ref().map(|space| Backward {
            space,
            slowness: space.slowness(),
        });
        let blindly = |this: &mut Self, node_budget| {
            this.blindly(pruned.as_ref(), backward, plain, node_budget)
        };
        let estimate = self.usable_estimate(task);
        if let Some(estimate) = &estimate {
            self.take_turns(task, estimate, algorithm, &blindly)?;
        }
        let Some(task) = task.filter(|_| self.allows(Shortcut::Heuristics)) else {
            return blindly(self, None);
        };
        // A grading is far ahead at once, and yet spares a count no state.
        let is_counted = self.solver.wants_others() && task.grading().is_some();
        let has_trials = growth >= BUSHY && !is_counted;
        let heuristics = if has_trials {
            self.heuristics(task)
        } else {
            Vec::new()
        };
        let trials = [
            (2 * FIRST_NODE_BUDGET, None),
            (NODE_BUDGET_BEFORE_PATTERNS, Some(TRIAL_PATTERN)),
        ];
        for (node_budget, pattern) in trials.into_iter().filter(|_| has_trials) {
            if pattern.is_none() && heuristics.is_empty() {
                continue;
            }
            if backward.is_some() || node_budget > 4 * self.log.stats.visited {
                blindly(self, Some(node_budget))?;
            }
            if let Some(size) = pattern {
                self.build_patterns(task, size)?;
            }
            let (patterns, proved) = (self.shelved_patterns(task), self.least);
            let mut derived: Vec<&dyn Heuristic> =
                heuristics.iter().map(|it| &*it.heuristic).collect();
            derived.extend(patterns.iter().map(|it| &**it as &dyn Heuristic));
            if !derived.is_empty() {
                self.attempt_guided(
                    &Heuristics {
                        derived,
                        estimate: None,
                    },
                    guided,
                    Some(node_budget / 8),
                )?;
            }
            if self.least > proved + 1 {
                return self.guided(Some(task), None, guided);
            }
        }
        blindly(self, None)?;
        self.guided(
            Some(task),
            estimate.as_ref(),
            Method::new(Algorithm::Astar, "a blind search ran out of memory"),
        )
    }

    fn blindly(
        &mut self,
        pruned: Option<&Pruned>,
        backward: Option<Backward>,
        plain: Method,
        node_budget: Option<u64>,
    ) -> Attempted {
        if let Some(backward) = backward {
            let method = Method::new(
                Algorithm::Bidirectional,
                "the goals are few and the moves can be run backward",
            );
            return self.meet(pruned, backward, method, node_budget);
        }
        let (options, control) = (SolveOptions::default(), &self.control(node_budget));
        let engine = self.stage.engine;
        let mut conclude =
            |found: SearchResult| self.conclude(Strategy::blind(plain, pruned.is_some()), found);
        match pruned {
            Some(pruned) => conclude(search::solve(pruned, options, control)),
            None => engine.search_plainly(options, control, conclude),
        }
    }
}
