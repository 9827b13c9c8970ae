//! A* and IDA* where every move swaps a pivot with a neighbour.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::informed::Heuristics;
use super::{Attempted, Portfolio, Strategy};
use crate::analysis::heuristic::sliding::{
    AdditiveTables, ManhattanDistance, OnStates, SlidingTree, TileHeuristic,
};
use crate::analysis::{Slides, Tray};
use crate::search::heuristic::Heuristic;
use crate::search::{self, Shortcut, Space, Stop};
use crate::solve::engine::{Estimate, TaskAnalysis};
use crate::solve::{Algorithm, Method};

/// Values in each of the first tables.
const SMALLEST_PATTERN: usize = 4;
/// A placing takes about as long to put in a table as this many nodes take to visit.
const NODES_PER_PLACING: u64 = 8;
/// A state of A* takes about as long as this many nodes of IDA*.
const NODES_PER_STATE: u64 = 32;
/// In nodes, for the puzzle's own estimate before tables take over.
const ESTIMATE_NODE_BUDGET: u64 = 1 << 20;

pub struct SlidingPuzzle {
    slides: Slides,
    tray: Tray,
    /// Those that can be solved, with their places among all the starts.
    starts: Vec<(u32, Vec<usize>)>,
}

impl Portfolio<'_, '_> {
    pub(super) fn sliding_puzzle(&self, task: &TaskAnalysis) -> Option<SlidingPuzzle> {
        let is_wanted = self.allows(Shortcut::Pivots) && self.stage.control.trace.is_none();
        let (slides, tray) = is_wanted.then(|| task.slides())??;
        let slots = &task.domain.slots;
        let solvable = |(place, start)| {
            Some((
                place,
                tray.arrangement(start, slots)
                    .filter(|it| slides.can_solve(it))?,
            ))
        };
        let starts = (0..).zip(self.stage.engine.starts().chunks(slots.width));
        let starts: Vec<_> = starts.filter_map(solvable).collect();
        (!starts.is_empty()).then_some(SlidingPuzzle {
            slides,
            tray,
            starts,
        })
    }

    pub(super) fn slide(
        &mut self,
        puzzle: &SlidingPuzzle,
        task: &TaskAnalysis,
        estimate: Option<&Estimate>,
        method: Method,
    ) -> Attempted {
        let (slides, slots) = (&puzzle.slides, &task.domain.slots);
        let (distances, derives) = (
            ManhattanDistance::of_distances(slides),
            self.allows(Shortcut::Heuristics),
        );
        self.note("every move swaps one value with a neighbour, so a bound is updated from the two slots that it writes".into());
        if estimate.is_some() || !derives {
            let node_budget = derives.then_some(ESTIMATE_NODE_BUDGET / nodes_per_step(method));
            if derives {
                self.bound_by(&OnStates::new(&distances, &puzzle.tray, slots));
            }
            let as_weights = |it: &Estimate| {
                ManhattanDistance::of_sum(&it.as_sum(slots)?, slides, &puzzle.tray, slots)
            };
            let exceeded = match estimate.and_then(|it| Some((it, as_weights(it)?))) {
                Some((estimate, weights)) => {
                    let is_trusting = self.trusts_estimate();
                    self.attempt_sliding(
                        puzzle,
                        &weights,
                        estimate,
                        is_trusting,
                        method,
                        node_budget,
                    )?
                }
                None => self.attempt_guided(
                    &Heuristics {
                        derived: Vec::new(),
                        estimate,
                    },
                    method,
                    node_budget,
                )?,
            };
            if exceeded.stop != Stop::Patience {
                return Continue(exceeded);
            }
        }
        if self.kept.sliding.take_if(|it| it.0 != *slides).is_some() {
            self.kept.sliding_nodes = 0;
        }
        let mut may_grow = true;
        loop {
            let tables = self.kept.sliding.as_ref().map(|it| Arc::clone(&it.1));
            let size = tables.as_ref().map_or(SMALLEST_PATTERN, |it| it.size + 1);
            let memory = self.stage.control.max_memory.unwrap_or(u64::MAX);
            // What earlier instances have earned must not use up the time for a first solution.
            let is_in_time = |&work: &u64| {
                !self.stage.settings.is_anytime
                    || self.stage.control.max_states.is_some_and(|it| work <= it)
            };
            let work =
                AdditiveTables::work(slides, size, memory).filter(|it| may_grow && is_in_time(it));
            let nodes_left =
                work.map(|work| (work * NODES_PER_PLACING).saturating_sub(self.kept.sliding_nodes));
            let (node_budget, before) = (
                nodes_left.map(|it| it / nodes_per_step(method)),
                self.log.stats.visited,
            );
            let attempted = match &tables {
                Some(tables) => {
                    self.note(tables.description());
                    self.attempt_sliding(
                        puzzle,
                        &**tables,
                        &OnStates::new(&**tables, &puzzle.tray, slots),
                        false,
                        method,
                        node_budget,
                    )
                }
                None => self.attempt_sliding(
                    puzzle,
                    &distances,
                    &OnStates::new(&distances, &puzzle.tray, slots),
                    false,
                    method,
                    node_budget,
                ),
            };
            self.kept.sliding_nodes += (self.log.stats.visited - before) * nodes_per_step(method);
            let exceeded = attempted?;
            if exceeded.stop != Stop::Patience {
                return Continue(exceeded);
            }
            match AdditiveTables::build(slides, size, self.stage.control) {
                Ok(tables) => self.kept.sliding = Some((slides.clone(), Arc::new(tables))),
                Err(Stop::Memory) => may_grow = false,
                Err(stop) => return Break(self.stopped(stop, 0)),
            }
        }
    }

    /// `heuristic` says of a state what `gauge` says of a node.
    fn attempt_sliding<G: TileHeuristic<u64> + TileHeuristic<u128>>(
        &mut self,
        puzzle: &SlidingPuzzle,
        gauge: &G,
        heuristic: &dyn Heuristic,
        is_trusting: bool,
        method: Method,
        node_budget: Option<u64>,
    ) -> Attempted {
        let (space, control) = (self.stage.engine, self.control(node_budget));
        let SlidingPuzzle { slides, starts, .. } = puzzle;
        if !is_trusting {
            self.bound_by(heuristic);
        }
        let least = self.least;
        let solving = match slides.len() {
            _ if method.algorithm == Algorithm::Astar => search::a_star(space, heuristic, &control),
            ..=16 => search::deepen(
                space,
                &SlidingTree::<u64, G>::new(slides, starts, gauge),
                heuristic,
                least,
                &control,
            ),
            _ => search::deepen(
                space,
                &SlidingTree::<u128, G>::new(slides, starts, gauge),
                heuristic,
                least,
                &control,
            ),
        };
        self.conclude(Strategy::guided(method, heuristic, is_trusting), solving)
    }
}

fn nodes_per_step(method: Method) -> u64 {
    match method.algorithm {
        Algorithm::Astar => NODES_PER_STATE,
        _ => 1,
    }
}
