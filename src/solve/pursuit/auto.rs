//! What `auto` does once a plain search has proved not to be small.
//!
//! Unless it is told to trust an `estimate`, it uses only what is proved, and only where no error
//! can be met on the way. So its choices change how long it takes, and nothing else.

use std::ops::ControlFlow::Continue;

use super::guided::{Guides, SMALLEST_PATTERN};
use super::{Attempt, Attempted, Pursuit};
use crate::search::guide::{Guide, Pruned};
use crate::search::{self, Backward, SolveOptions, Space, Stop};
use crate::solve::engine::{Aid, Effort, Insight};
use crate::solve::{Algorithm, Method};

/// In states, for the plain search that comes before any reasoning.
pub const FIRST_PATIENCE: u64 = 20_000;
/// For the one that comes before reasoning that may take longer than a glance.
const PATIENCE_BEFORE_STUDY: u64 = 1_000_000;
/// The same where the layers hardly grow, as on a map, since less can be gained there.
const PATIENCE_BEFORE_STUDY_IF_FLAT: u64 = 16_000_000;
/// For the blind search before pattern databases are tried, and the states of each of those.
const PATIENCE_BEFORE_PATTERNS: u64 = 4_000_000;
const TRIAL_PATTERN: u64 = 16 * SMALLEST_PATTERN;
/// Layers that grow by this much make it worth searching from both ends…
const SPREADING: f64 = 1.15;
/// …and by this much, make IDA*'s repeated rounds cheap and a good bound worth the most.
const BUSHY: f64 = 2.0;

impl Pursuit<'_, '_> {
    pub(super) fn automatically(&mut self) -> Attempted {
        let (engine, plain) = (self.stage.engine, self.log.method);
        let growth = match engine.has_costs() {
            true => 1.0,
            false => (self.log.stats.visited as f64).powf(1.0 / self.least.max(1) as f64),
        };
        let has_estimate = self.stage.instance.program.estimate.is_some();
        let mut insight = engine.insight(Effort::Glance);
        if insight.as_ref().is_none_or(Insight::was_hurried) {
            let patience = match growth >= SPREADING || has_estimate {
                true => PATIENCE_BEFORE_STUDY,
                false => PATIENCE_BEFORE_STUDY_IF_FLAT,
            };
            let setback = self.blindly(None, None, plain, Some(patience))?;
            insight = engine.insight(Effort::Study);
            if insight.is_none() && !has_estimate && setback.stop == Stop::Memory {
                return Continue(setback);
            }
        }
        let insight = insight.as_ref().filter(|it| it.is_complete());
        if let Some(insight) = insight {
            self.refute(insight)?;
            if self.allows(Aid::Heuristics) && self.sliding_puzzle(insight).is_some() {
                let method = Method::new(
                    Algorithm::Ida,
                    "distances that add up give it a close bound",
                );
                return self.guided(Some(insight), None, method);
            }
            self.follow_grading(insight)?;
        }
        self.race(insight, growth, plain)
    }

    /// Where all solutions are as long, the first that depth-first search meets is the one.
    fn follow_grading(&mut self, insight: &Insight) -> Attempted<()> {
        let is_wanted = self.allows(Aid::Grading) && !self.solver.wants_others();
        if let Some(grading) = is_wanted.then(|| insight.grading()).flatten() {
            self.note(format!(
                "all solutions are as long, since {}",
                grading.description
            ));
            let method = Method::new(
                Algorithm::Ida,
                "one round of it, depth first, finds the first solution",
            );
            let (derived, estimate) = (vec![&*grading.guide], None);
            self.attempt_guided(&Guides { derived, estimate }, method, None)?;
        }
        Continue(())
    }

    /// Searches blindly, unless a short trial shows that a bound proves more for the same work.
    fn race(&mut self, insight: Option<&Insight>, growth: f64, plain: Method) -> Attempted {
        let algorithm = if growth >= BUSHY {
            Algorithm::Ida
        } else {
            Algorithm::Astar
        };
        let guided = Method::new(algorithm, "a derived bound got further than a blind search");
        let dead = insight.and_then(|it| self.dead_places(it));
        let pruned = dead.as_ref().map(|guide| self.pruned(guide));
        let is_wanted = self.allows(Aid::Predecessors) && growth >= SPREADING;
        let reversed = insight
            .filter(|_| is_wanted)
            .and_then(|it| it.backward(FIRST_PATIENCE / 4).ok());
        let backward = reversed.as_ref().map(|space| Backward {
            space,
            slowness: space.slowness(),
        });
        let blindly =
            |this: &mut Self, patience| this.blindly(pruned.as_ref(), backward, plain, patience);
        let estimate = self.usable_estimate(insight);
        if let Some(estimate) = &estimate {
            self.take_turns(insight, estimate, algorithm, &blindly)?;
        }
        let Some(insight) = insight.filter(|_| self.allows(Aid::Heuristics)) else {
            return blindly(self, None);
        };
        // A grading is far ahead at once, and yet spares a count no state.
        let is_counted = self.solver.wants_others() && insight.grading().is_some();
        let has_trials = growth >= BUSHY && !is_counted;
        let heuristics = if has_trials {
            self.heuristics(insight)
        } else {
            Vec::new()
        };
        let trials = [
            (2 * FIRST_PATIENCE, None),
            (PATIENCE_BEFORE_PATTERNS, Some(TRIAL_PATTERN)),
        ];
        for (patience, pattern) in trials.into_iter().filter(|_| has_trials) {
            if pattern.is_none() && heuristics.is_empty() {
                continue;
            }
            if backward.is_some() || patience > 4 * self.log.stats.visited {
                blindly(self, Some(patience))?;
            }
            if let Some(size) = pattern {
                self.build_patterns(insight, size)?;
            }
            let (patterns, proved) = (self.shelved_patterns(insight), self.least);
            let mut derived: Vec<&dyn Guide> = heuristics.iter().map(|it| &*it.guide).collect();
            derived.extend(patterns.iter().map(|it| &**it as &dyn Guide));
            if !derived.is_empty() {
                self.attempt_guided(
                    &Guides {
                        derived,
                        estimate: None,
                    },
                    guided,
                    Some(patience / 8),
                )?;
            }
            if self.least > proved + 1 {
                return self.guided(Some(insight), None, guided);
            }
        }
        blindly(self, None)?;
        self.guided(
            Some(insight),
            estimate.as_ref(),
            Method::new(Algorithm::Astar, "a blind search ran out of memory"),
        )
    }

    fn blindly(
        &mut self,
        pruned: Option<&Pruned>,
        backward: Option<Backward>,
        plain: Method,
        patience: Option<u64>,
    ) -> Attempted {
        if let Some(backward) = backward {
            let method = Method::new(
                Algorithm::Bidirectional,
                "the goals are few and the moves can be run backward",
            );
            return self.meet(pruned, backward, method, patience);
        }
        let (space, control) = (self.space(pruned), self.control(patience));
        self.conclude(
            Attempt::blind(plain, pruned.is_some()),
            search::solve(space, SolveOptions::default(), &control),
        )
    }
}
