//! A traced search, told in the puzzle's own terms.

use rustc_hash::FxHashMap;

use super::Algorithm;
use super::replay::Stage;
use crate::search::heuristic::{DEAD, Heuristic};
use crate::search::{Event, Space};

/// Of those that wait, the next few are named.
const NAMED_WAITING: usize = 4;

#[derive(Clone, Debug)]
pub struct SearchTrace {
    pub algorithm: Algorithm,
    pub scenes: Vec<TraceEvent>,
    /// How many more states were taken up.
    pub untold: u64,
}

#[derive(Clone, Debug)]
pub enum TraceEvent {
    /// IDA* starts again, with this bound.
    Round(u64),
    Side {
        is_backward: bool,
    },
    Step(TracedStep),
}

/// One state is taken from those that wait.
#[derive(Clone, Debug)]
pub struct TracedStep {
    pub taken: TracedState,
    pub added: Vec<TracedState>,
    /// Successors that were met before by as good a path.
    pub repeats: usize,
    /// Successors that are dead, or past the round's bound.
    pub cut: usize,
    pub waiting: usize,
    pub next: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct TracedState {
    pub shown: String,
    pub cost: u64,
    pub estimate: Option<u64>,
}

/// What one side of the search has met, by key.
#[derive(Default)]
struct TracedSide {
    labels: FxHashMap<Vec<u64>, (u64, u32)>,
    waiting: Vec<(Vec<u64>, TracedState)>,
}

struct Teller<'a> {
    stage: &'a Stage<'a>,
    algorithm: Algorithm,
    heuristic: Option<&'a dyn Heuristic>,
    sides: [TracedSide; 2],
    is_backward: bool,
    bound: u64,
}

impl SearchTrace {
    /// Empties the stage's trace, if it has one.
    pub fn of(
        stage: &Stage,
        algorithm: Algorithm,
        heuristic: Option<&dyn Heuristic>,
    ) -> Option<Self> {
        let (events, untold) = stage.control.trace.as_ref()?.take();
        let mut teller = Teller {
            stage,
            algorithm,
            heuristic,
            sides: Default::default(),
            is_backward: false,
            bound: DEAD - 1,
        };
        let turn = |event: &Event| match event {
            Event::Expanded { state, .. } => Some(teller.key(state)),
            _ => None,
        };
        let turns: Vec<Option<Vec<u64>>> = events.iter().map(turn).collect();
        teller.enter_starts();
        let scenes =
            (events.iter().enumerate()).map(|(at, event)| teller.tell(event, &turns[at + 1..]));
        let mut scenes: Vec<TraceEvent> = scenes.collect();
        // A side that only takes in its starts has nothing to show.
        scenes.dedup_by(|later, earlier| {
            let are_sides = matches!(
                (&earlier, &later),
                (TraceEvent::Side { .. }, TraceEvent::Side { .. })
            );
            if are_sides {
                std::mem::swap(earlier, later);
            }
            are_sides
        });
        Some(Self {
            algorithm,
            scenes,
            untold,
        })
    }
}

impl Teller<'_> {
    fn key(&self, state: &[u64]) -> Vec<u64> {
        let mut key = Vec::new();
        self.stage.engine.worker().keys(state, &mut key);
        key
    }

    fn entry(&self, state: &[u64], cost: u64) -> TracedState {
        let estimate = self.heuristic.and_then(|heuristic| {
            let mut bounds = Vec::new();
            heuristic
                .estimator()
                .estimate(state, state.len(), &mut bounds)
                .ok()?;
            bounds.pop()
        });
        let shown = self
            .stage
            .interpreter()
            .show(&self.stage.engine.decode(state));
        TracedState {
            shown: shown.unwrap_or_else(|_| "?".into()),
            cost,
            estimate,
        }
    }

    fn enter_starts(&mut self) {
        let engine = self.stage.engine;
        self.sides[0] = TracedSide::default();
        for start in engine.starts().chunks(engine.width()) {
            let (key, entry) = (self.key(start), self.entry(start, 0));
            if self.sides[0].labels.insert(key.clone(), (0, 0)).is_none() {
                self.sides[0].waiting.push((key, entry));
            }
        }
    }

    /// `later` are the keys of the states that are taken up after this.
    fn tell(&mut self, event: &Event, later: &[Option<Vec<u64>>]) -> TraceEvent {
        match *event {
            Event::Round(bound) => {
                self.bound = bound;
                self.enter_starts();
                TraceEvent::Round(bound)
            }
            Event::Side { is_backward } => {
                self.is_backward = is_backward;
                TraceEvent::Side { is_backward }
            }
            Event::Expanded {
                ref state,
                ref successors,
            } => TraceEvent::Step(self.step(state, successors, later)),
        }
    }

    fn step(
        &mut self,
        state: &[u64],
        successors: &[(Vec<u64>, u64)],
        later: &[Option<Vec<u64>>],
    ) -> TracedStep {
        let mut side = std::mem::take(&mut self.sides[usize::from(self.is_backward)]);
        let key = self.key(state);
        let (cost, moves) = *side.labels.entry(key.clone()).or_default();
        side.waiting.retain(|it| it.0 != key);
        let (mut added, mut repeats, mut cut) = (Vec::new(), 0, 0);
        for (successor, price) in successors {
            let (key, label) = (
                self.key(successor),
                (cost.saturating_add(*price), moves + 1),
            );
            let entry = self.entry(successor, label.0);
            let is_repeat = |held: &(u64, u32)| self.algorithm == Algorithm::Dfs || *held <= label;
            if successor == state || entry.least() > self.bound {
                cut += 1;
            } else if side.labels.get(&key).is_some_and(is_repeat) {
                repeats += 1;
            } else {
                side.labels.insert(key.clone(), label);
                side.waiting.retain(|it| it.0 != key);
                side.waiting.push((key, entry.clone()));
                added.push(entry);
            }
        }
        let turn = |key| {
            later
                .iter()
                .position(|it| it.as_ref() == Some(key))
                .unwrap_or(usize::MAX)
        };
        let mut order: Vec<_> = side.waiting.iter().collect();
        order.sort_by_cached_key(|(key, entry)| (turn(key), entry.least()));
        let step = TracedStep {
            taken: self.entry(state, cost),
            added,
            repeats,
            cut,
            waiting: order.len(),
            next: order
                .iter()
                .take(NAMED_WAITING)
                .map(|it| it.1.shown.clone())
                .collect(),
        };
        self.sides[usize::from(self.is_backward)] = side;
        step
    }
}

impl TracedState {
    fn least(&self) -> u64 {
        self.cost.saturating_add(self.estimate.unwrap_or(0))
    }
}
