//! A* and IDA*, with larger and larger pattern databases.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::{Attempt, Attempted, Pursuit};
use crate::analysis::Slides;
use crate::analysis::ground::Ground;
use crate::analysis::heuristic::sliding::Tables;
use crate::analysis::heuristic::{BYTES_PER_PATTERN, Patterns};
use crate::search::deepening::General;
use crate::search::guide::{DEAD, Guide};
use crate::search::{self, Space, Stop};
use crate::solve::engine::{Aid, Estimate, Heuristic, Insight, Theory};
use crate::solve::{Algorithm, Method, Optimality};

/// States in each of the first tables, and how many times as many in the next.
pub const SMALLEST_PATTERN: u64 = 1 << 13;
const PATTERN_GROWTH: u64 = 16;
const LARGEST_PATTERN: u64 = 1 << 25;
/// Tables take about as long to build as it takes to visit this many times the states of one.
pub const PATIENCE_PER_PATTERN: u64 = 8;

/// The tables that are kept from one instance for the next.
#[derive(Default)]
pub struct Shelf {
    patterns: Option<Shelved>,
    pub(super) sliding: Option<(Slides, Arc<Tables>)>,
    /// The nodes that have been visited with the help of those, in all instances.
    pub(super) sliding_nodes: u64,
}

struct Shelved {
    theory: Arc<Theory>,
    goal: Ground,
    size: u64,
    patterns: Arc<Patterns>,
    /// Larger ones would be the same.
    are_whole: bool,
}

impl Shelf {
    pub(super) fn bytes(&self) -> u64 {
        let patterns = self.patterns.as_ref().map_or(0, |it| it.patterns.bytes());
        patterns + self.sliding.as_ref().map_or(0, |it| it.1.bytes)
    }

    fn patterns_for(&self, insight: &Insight) -> Option<&Shelved> {
        (self.patterns.as_ref())
            .filter(|it| Arc::ptr_eq(&it.theory, &insight.theory) && it.goal == insight.goal)
    }
}

/// What guides an attempt.
pub struct Guides<'a> {
    pub derived: Vec<&'a dyn Guide>,
    pub estimate: Option<&'a Estimate<'a>>,
}

impl Pursuit<'_, '_> {
    /// `insight` is complete, and `method` is A* or IDA*.
    pub(super) fn guided(
        &mut self,
        insight: Option<&Insight>,
        estimate: Option<&Estimate>,
        method: Method,
    ) -> Attempted {
        if let Some(insight) = insight
            && let Some(puzzle) = self.sliding_puzzle(insight)
        {
            return self.slide(&puzzle, insight, estimate, method);
        }
        let dead = insight.and_then(|it| self.dead_places(it));
        let heuristics = insight.map_or(Vec::new(), |it| self.heuristics(it));
        loop {
            let patterns = insight.and_then(|it| self.shelved_patterns(it));
            let next_size = insight.and_then(|it| self.next_pattern_size(it));
            let mut derived: Vec<&dyn Guide> = heuristics.iter().map(|it| &*it.guide).collect();
            derived.extend(dead.iter().map(|it| it as &dyn Guide));
            derived.extend(patterns.iter().map(|it| &**it as &dyn Guide));
            let patience = next_size.map(|size| size * PATIENCE_PER_PATTERN);
            let setback = self.attempt_guided(&Guides { derived, estimate }, method, patience)?;
            match (setback.stop, insight.zip(next_size)) {
                (Stop::Patience, Some((insight, size))) => self.build_patterns(insight, size)?,
                _ => return Continue(setback),
            }
        }
    }

    pub(super) fn heuristics(&mut self, insight: &Insight) -> Vec<Heuristic> {
        let grading = self
            .allows(Aid::Grading)
            .then(|| insight.grading())
            .flatten();
        let others = self.allows(Aid::Heuristics).then(|| insight.heuristics());
        let all: Vec<Heuristic> = grading
            .into_iter()
            .chain(others.into_iter().flatten())
            .collect();
        for Heuristic { description, .. } in &all {
            self.note(format!("a lower bound, since {description}"));
        }
        all
    }

    pub(super) fn attempt_guided(
        &mut self,
        guides: &Guides,
        method: Method,
        patience: Option<u64>,
    ) -> Attempted {
        let (space, control) = (self.stage.engine, self.control(patience));
        let is_trusting = guides.estimate.is_some() && self.trusts_estimate();
        let mut guide = guides.derived.clone();
        guide.extend(guides.estimate.map(|it| it as &dyn Guide));
        self.bound_by(if is_trusting { &guides.derived } else { &guide });
        let solving = match method.algorithm {
            Algorithm::Astar => search::a_star(space, &guide, &control),
            _ => {
                let tree = General {
                    space,
                    guide: &guide,
                    control: &control,
                };
                search::deepen(space, &tree, &guide, self.least, &control)
            }
        };
        self.conclude(Attempt::guided(method, &guide, is_trusting), solving)
    }

    /// Raises the proven bound to what a guide says of the starts.
    pub(super) fn bound_by(&mut self, guide: &dyn Guide) {
        let (space, mut bounds) = (self.stage.engine, Vec::new());
        if guide
            .estimator()
            .estimate(space.starts(), space.width(), &mut bounds)
            .is_ok()
        {
            let least = bounds.into_iter().min().filter(|&it| it < DEAD);
            self.least = self.least.max(least.unwrap_or(0));
        }
    }

    pub(super) fn shelved_patterns(&mut self, insight: &Insight) -> Option<Arc<Patterns>> {
        let patterns = Arc::clone(&self.shelf.patterns_for(insight)?.patterns);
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

    fn next_pattern_size(&self, insight: &Insight) -> Option<u64> {
        let size = match self.shelf.patterns_for(insight) {
            Some(Shelved {
                are_whole: true, ..
            }) => return None,
            Some(shelved) => shelved.size * PATTERN_GROWTH,
            None => SMALLEST_PATTERN,
        };
        let affordable = self.stage.control.max_memory.unwrap_or(u64::MAX) / BYTES_PER_PATTERN;
        (self.allows(Aid::Heuristics) && size <= affordable.min(LARGEST_PATTERN)).then_some(size)
    }

    /// Puts them on the shelf, unless it has as large ones.
    pub(super) fn build_patterns(&mut self, insight: &Insight, size: u64) -> Attempted<()> {
        let earlier = self.shelf.patterns_for(insight);
        if earlier.is_some_and(|it| it.size >= size) {
            return Continue(());
        }
        let earlier = earlier.map(|it| Arc::clone(&it.patterns));
        let Theory { slots, moves, .. } = &*insight.theory;
        let (patterns, are_whole) =
            match Patterns::build(moves, &insight.goal, slots, size, self.stage.control) {
                Ok(patterns) => {
                    let are_whole = earlier.is_some_and(|it| it.sizes() == patterns.sizes());
                    (Arc::new(patterns), are_whole)
                }
                Err(Stop::Memory) => (
                    earlier.unwrap_or_else(|| Arc::new(Patterns::none(slots))),
                    true,
                ),
                Err(stop) => return Break(self.stopped(stop, 0)),
            };
        self.shelf.patterns = Some(Shelved {
            theory: Arc::clone(&insight.theory),
            goal: insight.goal.clone(),
            size,
            patterns,
            are_whole,
        });
        Continue(())
    }
}

impl<'a> Attempt<'a> {
    pub(super) fn guided(method: Method, guide: &'a dyn Guide, trusts_estimate: bool) -> Self {
        let mut attempt = Self::blind(method, true);
        attempt.guide = Some(guide);
        if trusts_estimate {
            attempt.grounds.optimality = Optimality::IfTrusted;
        }
        attempt
    }
}
