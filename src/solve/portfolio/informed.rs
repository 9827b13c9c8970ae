//! A* and IDA*, with larger and larger pattern databases.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::{Attempted, Portfolio, Strategy};
use crate::analysis::Slides;
use crate::analysis::ground::Ground;
use crate::analysis::heuristic::sliding::AdditiveTables;
use crate::analysis::heuristic::{BYTES_PER_PATTERN, PatternDatabases};
use crate::search::heuristic::{DEAD, Heuristic};
use crate::search::ida_star::General;
use crate::search::{self, Shortcut, Space, Stop};
use crate::solve::engine::{DerivedHeuristic, DomainAnalysis, Estimate, TaskAnalysis};
use crate::solve::{Algorithm, Method, Optimality};

/// States in each of the first tables, and how many times as many in the next.
pub const SMALLEST_PATTERN: u64 = 1 << 13;
const PATTERN_GROWTH: u64 = 16;
const LARGEST_PATTERN: u64 = 1 << 25;
/// Tables take about as long to build as it takes to visit this many times the states of one.
pub const NODE_BUDGET_PER_PATTERN: u64 = 8;

/// The tables that are kept from one instance for the next.
#[derive(Default)]
pub struct HeuristicCache {
    patterns: Option<Shelved>,
    pub(super) sliding: Option<(Slides, Arc<AdditiveTables>)>,
    /// The nodes that have been visited with the help of those, in all instances.
    pub(super) sliding_nodes: u64,
}

struct Shelved {
    domain: Arc<DomainAnalysis>,
    goal: Ground,
    size: u64,
    patterns: Arc<PatternDatabases>,
    /// Larger ones would be the same.
    are_whole: bool,
}

impl HeuristicCache {
    pub(super) fn bytes(&self) -> u64 {
        let patterns = self.patterns.as_ref().map_or(0, |it| it.patterns.bytes());
        patterns + self.sliding.as_ref().map_or(0, |it| it.1.bytes)
    }

    fn patterns_for(&self, task: &TaskAnalysis) -> Option<&Shelved> {
        (self.patterns.as_ref())
            .filter(|it| Arc::ptr_eq(&it.domain, &task.domain) && it.goal == task.goal)
    }
}

/// What guides an attempt.
pub struct Heuristics<'a> {
    pub derived: Vec<&'a dyn Heuristic>,
    pub estimate: Option<&'a Estimate<'a>>,
}

impl Portfolio<'_, '_> {
    /// `task` is complete, and `method` is A* or IDA*.
    pub(super) fn guided(
        &mut self,
        task: Option<&TaskAnalysis>,
        estimate: Option<&Estimate>,
        method: Method,
    ) -> Attempted {
        if let Some(task) = task
            && let Some(puzzle) = self.sliding_puzzle(task)
        {
            return self.slide(&puzzle, task, estimate, method);
        }
        let dead = task.and_then(|it| self.dead_places(it));
        let heuristics = task.map_or(Vec::new(), |it| self.heuristics(it));
        loop {
            let patterns = task.and_then(|it| self.shelved_patterns(it));
            let next_size = task.and_then(|it| self.next_pattern_size(it));
            let mut derived: Vec<&dyn Heuristic> =
                heuristics.iter().map(|it| &*it.heuristic).collect();
            derived.extend(dead.iter().map(|it| it as &dyn Heuristic));
            derived.extend(patterns.iter().map(|it| &**it as &dyn Heuristic));
            let node_budget = next_size.map(|size| size * NODE_BUDGET_PER_PATTERN);
            let exceeded =
                self.attempt_guided(&Heuristics { derived, estimate }, method, node_budget)?;
            match (exceeded.stop, task.zip(next_size)) {
                (Stop::Patience, Some((task, size))) => self.build_patterns(task, size)?,
                _ => return Continue(exceeded),
            }
        }
    }

    pub(super) fn heuristics(&mut self, task: &TaskAnalysis) -> Vec<DerivedHeuristic> {
        let grading = self
            .allows(Shortcut::Grading)
            .then(|| task.grading())
            .flatten();
        let others = self.allows(Shortcut::Heuristics).then(|| task.heuristics());
        let all: Vec<DerivedHeuristic> = grading
            .into_iter()
            .chain(others.into_iter().flatten())
            .collect();
        for DerivedHeuristic { description, .. } in &all {
            self.note(format!("a lower bound, since {description}"));
        }
        all
    }

    pub(super) fn attempt_guided(
        &mut self,
        heuristics: &Heuristics,
        method: Method,
        node_budget: Option<u64>,
    ) -> Attempted {
        let (space, control) = (self.stage.engine, self.control(node_budget));
        let is_trusting = heuristics.estimate.is_some() && self.trusts_estimate();
        let mut heuristic = heuristics.derived.clone();
        heuristic.extend(heuristics.estimate.map(|it| it as &dyn Heuristic));
        self.bound_by(if is_trusting {
            &heuristics.derived
        } else {
            &heuristic
        });
        let solving = match method.algorithm {
            Algorithm::Astar => search::a_star(space, &heuristic, &control),
            _ => {
                let tree = General {
                    space,
                    heuristic: &heuristic,
                    control: &control,
                };
                search::deepen(space, &tree, &heuristic, self.least, &control)
            }
        };
        self.conclude(Strategy::guided(method, &heuristic, is_trusting), solving)
    }

    /// Raises the proven bound to what a heuristic says of the starts.
    pub(super) fn bound_by(&mut self, heuristic: &dyn Heuristic) {
        let (space, mut bounds) = (self.stage.engine, Vec::new());
        if heuristic
            .estimator()
            .estimate(space.starts(), space.width(), &mut bounds)
            .is_ok()
        {
            let least = bounds.into_iter().min().filter(|&it| it < DEAD);
            self.least = self.least.max(least.unwrap_or(0));
        }
    }

    pub(super) fn shelved_patterns(
        &mut self,
        task: &TaskAnalysis,
    ) -> Option<Arc<PatternDatabases>> {
        let patterns = Arc::clone(&self.kept.patterns_for(task)?.patterns);
        let (sizes, how) = (
            patterns.sizes(),
            if patterns.is_additive {
                "added up"
            } else {
                "the greatest counting"
            },
        );
        let listed: Vec<String> = sizes.iter().map(u64::to_string).collect();
        (!sizes.is_empty()).then_some(())?;
        self.note(format!(
            "pattern databases of {} states, {how}",
            listed.join(", ")
        ));
        Some(patterns)
    }

    fn next_pattern_size(&self, task: &TaskAnalysis) -> Option<u64> {
        let size = match self.kept.patterns_for(task) {
            Some(Shelved {
                are_whole: true, ..
            }) => return None,
            Some(shelved) => shelved.size * PATTERN_GROWTH,
            None => SMALLEST_PATTERN,
        };
        let affordable = self.stage.control.max_memory.unwrap_or(u64::MAX) / BYTES_PER_PATTERN;
        (self.allows(Shortcut::Heuristics) && size <= affordable.min(LARGEST_PATTERN))
            .then_some(size)
    }

    /// Keeps them, unless tables as large are kept already.
    pub(super) fn build_patterns(&mut self, task: &TaskAnalysis, size: u64) -> Attempted<()> {
        let earlier = self.kept.patterns_for(task);
        if earlier.is_some_and(|it| it.size >= size) {
            return Continue(());
        }
        let earlier = earlier.map(|it| Arc::clone(&it.patterns));
        let DomainAnalysis { slots, moves, .. } = &*task.domain;
        let (patterns, are_whole) =
            match PatternDatabases::build(moves, &task.goal, slots, size, self.stage.control) {
                Ok(patterns) => {
                    let are_whole = earlier.is_some_and(|it| it.sizes() == patterns.sizes());
                    (Arc::new(patterns), are_whole)
                }
                Err(Stop::Memory) => (
                    earlier.unwrap_or_else(|| Arc::new(PatternDatabases::none(slots))),
                    true,
                ),
                Err(stop) => return Break(self.stopped(stop, 0)),
            };
        self.kept.patterns = Some(Shelved {
            domain: Arc::clone(&task.domain),
            goal: task.goal.clone(),
            size,
            patterns,
            are_whole,
        });
        Continue(())
    }
}

impl<'a> Strategy<'a> {
    pub(super) fn guided(
        method: Method,
        heuristic: &'a dyn Heuristic,
        trusts_estimate: bool,
    ) -> Self {
        let mut attempt = Self::blind(method, true);
        attempt.heuristic = Some(heuristic);
        if trusts_estimate {
            attempt.evidence.optimality = Optimality::IfTrusted;
        }
        attempt
    }
}
