//! A* and IDA* where every move swaps a pivot with a neighbour.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::guided::Guides;
use super::{Attempt, Attempted, Pursuit};
use crate::analysis::heuristic::sliding::{Gauge, OnStates, SlidingTree, Tables, Weights};
use crate::analysis::{Slides, Tray};
use crate::search::guide::Guide;
use crate::search::{self, Space, Stop};
use crate::solve::engine::{Aid, Estimate, Insight};
use crate::solve::{Algorithm, Method};

/// Values in each of the first tables.
const SMALLEST_PATTERN: usize = 4;
/// A placing takes about as long to put in a table as this many nodes take to visit.
const NODES_PER_PLACING: u64 = 8;
/// A state of A* takes about as long as this many nodes of IDA*.
const NODES_PER_STATE: u64 = 32;
/// In nodes, for the puzzle's own estimate before tables take over.
const ESTIMATE_PATIENCE: u64 = 1 << 20;

pub struct SlidingPuzzle {
    slides: Slides,
    tray: Tray,
    /// Those that can be solved, with their places among all the starts.
    starts: Vec<(u32, Vec<usize>)>,
}

impl Pursuit<'_, '_> {
    pub(super) fn sliding_puzzle(&self, insight: &Insight) -> Option<SlidingPuzzle> {
        let is_wanted = self.allows(Aid::Pivots) && self.stage.control.trace.is_none();
        let (slides, tray) = is_wanted.then(|| insight.slides())??;
        let slots = &insight.theory.slots;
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
        insight: &Insight,
        estimate: Option<&Estimate>,
        method: Method,
    ) -> Attempted {
        let (slides, slots) = (&puzzle.slides, &insight.theory.slots);
        let (distances, derives) = (Weights::of_distances(slides), self.allows(Aid::Heuristics));
        self.note("every move swaps one value with a neighbour, so a bound is updated from the two slots that it writes".into());
        if estimate.is_some() || !derives {
            let patience = derives.then_some(ESTIMATE_PATIENCE / nodes_per_step(method));
            if derives {
                self.bound_by(&OnStates::new(&distances, &puzzle.tray, slots));
            }
            let as_weights =
                |it: &Estimate| Weights::of_sum(&it.as_sum(slots)?, slides, &puzzle.tray, slots);
            let setback = match estimate.and_then(|it| Some((it, as_weights(it)?))) {
                Some((estimate, weights)) => {
                    let is_trusting = self.trusts_estimate();
                    self.attempt_sliding(puzzle, &weights, estimate, is_trusting, method, patience)?
                }
                None => self.attempt_guided(
                    &Guides {
                        derived: Vec::new(),
                        estimate,
                    },
                    method,
                    patience,
                )?,
            };
            if setback.stop != Stop::Patience {
                return Continue(setback);
            }
        }
        if self.shelf.sliding.take_if(|it| it.0 != *slides).is_some() {
            self.shelf.sliding_nodes = 0;
        }
        let mut may_grow = true;
        loop {
            let tables = self.shelf.sliding.as_ref().map(|it| Arc::clone(&it.1));
            let size = tables.as_ref().map_or(SMALLEST_PATTERN, |it| it.size + 1);
            let memory = self.stage.control.max_memory.unwrap_or(u64::MAX);
            let work = Tables::work(slides, size, memory).filter(|_| may_grow);
            let nodes_left = work
                .map(|work| (work * NODES_PER_PLACING).saturating_sub(self.shelf.sliding_nodes));
            let (patience, before) = (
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
                        patience,
                    )
                }
                None => self.attempt_sliding(
                    puzzle,
                    &distances,
                    &OnStates::new(&distances, &puzzle.tray, slots),
                    false,
                    method,
                    patience,
                ),
            };
            self.shelf.sliding_nodes += (self.log.stats.visited - before) * nodes_per_step(method);
            let setback = attempted?;
            if setback.stop != Stop::Patience {
                return Continue(setback);
            }
            match Tables::build(slides, size, self.stage.control) {
                Ok(tables) => self.shelf.sliding = Some((slides.clone(), Arc::new(tables))),
                Err(Stop::Memory) => may_grow = false,
                Err(stop) => return Break(self.stopped(stop, 0)),
            }
        }
    }

    /// `guide` says of a state what `gauge` says of a node.
    fn attempt_sliding<G: Gauge<u64> + Gauge<u128>>(
        &mut self,
        puzzle: &SlidingPuzzle,
        gauge: &G,
        guide: &dyn Guide,
        is_trusting: bool,
        method: Method,
        patience: Option<u64>,
    ) -> Attempted {
        let (space, control) = (self.stage.engine, self.control(patience));
        let SlidingPuzzle { slides, starts, .. } = puzzle;
        if !is_trusting {
            self.bound_by(guide);
        }
        let least = self.least;
        let solving = match slides.len() {
            _ if method.algorithm == Algorithm::Astar => search::a_star(space, guide, &control),
            ..=16 => search::deepen(
                space,
                &SlidingTree::<u64, G>::new(slides, starts, gauge),
                guide,
                least,
                &control,
            ),
            _ => search::deepen(
                space,
                &SlidingTree::<u128, G>::new(slides, starts, gauge),
                guide,
                least,
                &control,
            ),
        };
        self.conclude(Attempt::guided(method, guide, is_trusting), solving)
    }
}

fn nodes_per_step(method: Method) -> u64 {
    match method.algorithm {
        Algorithm::Astar => NODES_PER_STATE,
        _ => 1,
    }
}
