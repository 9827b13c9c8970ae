//! The members of the portfolio, but for the beams.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use web_time::Instant;

use crate::search::group::Tower;
use crate::search::pushing::{Penalties, PushSearch, Pushed};
use crate::search::{Aim, Control, Incumbent, Stop, side_by_side};
use crate::solve::engine::{DomainAnalysis, Engine, TaskAnalysis};

pub trait Searcher {
    fn has_work(&self, context: &Context) -> bool;

    /// A piece of work that is about as long as all those before it, or shorter.
    fn step(&mut self, context: &Context) -> TurnResult;

    /// How many states of a beam take as long as one of its own.
    fn slowness(&self) -> u64;

    /// What it has done, for `--stats`.
    fn note(&self) -> Option<String>;
}

pub struct Context<'a> {
    pub engine: &'a Engine<'a>,
    /// For one step.
    pub control: &'a Control,
    pub aim: Aim,
    pub best: Option<&'a Incumbent>,
    /// From the beginning to the deadline, where a step may be fitted to the time that is left.
    pub clock: Option<Range<Instant>>,
}

#[derive(Default)]
pub struct TurnResult {
    pub found: Option<Incumbent>,
    pub visited: u64,
    pub peak_bytes: u64,
    pub stop: Option<Stop>,
}

impl TurnResult {
    /// Takes in one that was made beside it.
    pub fn join(mut self, other: Self) -> Self {
        self.found = self
            .found
            .into_iter()
            .chain(other.found)
            .min_by_key(Incumbent::standing);
        self.visited += other.visited;
        self.peak_bytes += other.peak_bytes;
        self.stop = other.stop.filter(ends_all).or(self.stop);
        self
    }
}

/// Any other ends only the step that meets it.
pub fn ends_all(stop: &Stop) -> bool {
    matches!(stop, Stop::Time | Stop::Interrupted | Stop::Abandoned)
}

impl Context<'_> {
    pub fn states_left(&self) -> u64 {
        self.control.max_states.unwrap_or(u64::MAX)
    }
}

/// Exact searches in ever larger neighbourhoods of the best solution.
#[derive(Default)]
pub struct Shortening {
    /// The solution in hand, and the states around it that gave nothing better.
    tried: Option<(Incumbent, u64)>,
    /// A neighbourhood of this size is past the memory, or larger than the space.
    too_many: Option<u64>,
    gains: u64,
}

impl Shortening {
    fn next_size(&self, best: &Incumbent) -> u64 {
        const STATES_PER_MOVE: u64 = 64;
        match &self.tried {
            Some((tried, states)) if tried == best => 4 * states,
            _ => STATES_PER_MOVE * (best.moves() as u64 + 16),
        }
    }
}

impl Searcher for Shortening {
    fn has_work(&self, context: &Context) -> bool {
        (context.best).is_some_and(|it| self.next_size(it) < self.too_many.unwrap_or(u64::MAX))
    }

    fn step(&mut self, context: &Context) -> TurnResult {
        let best = context.best.expect("it has work");
        let size = self.next_size(best);
        let states = size.min(context.states_left());
        let nearby = best.best_nearby(
            context.engine,
            context.aim,
            states as usize,
            context.control,
        );
        let (found, visited) = nearby.clone().unwrap_or((None, states));
        if nearby.is_err() || visited < states {
            self.too_many = Some(size + u64::from(nearby.is_ok()));
        }
        let found = found.filter(|it| it.standing() < best.standing());
        self.gains += u64::from(found.is_some());
        // What is shortened once is often shortened again at the same size.
        self.tried = Some(
            found
                .clone()
                .map_or((best.clone(), size), |it| (it, size / 4)),
        );
        TurnResult {
            found,
            visited,
            peak_bytes: 0,
            stop: nearby.err(),
        }
    }

    fn slowness(&self) -> u64 {
        16
    }

    fn note(&self) -> Option<String> {
        (self.gains > 0).then(|| "exact searches near a solution have improved it".into())
    }
}

/// Several searches for pushes, side by side. Each ends at its first solution.
pub struct Pushing {
    domain: Arc<DomainAnalysis>,
    searches: Vec<PushSearch>,
}

impl Pushing {
    pub fn new(task: &TaskAnalysis, control: &Control) -> Option<Self> {
        let (warehouse, all) = (task.warehouse()?, Penalties::VARIED);
        let memory = control.max_memory.map(|it| it / all.len() as u64);
        Some(Self {
            domain: Arc::clone(&task.domain),
            searches: all
                .map(|it| PushSearch::new(warehouse.clone(), it, memory))
                .into(),
        })
    }
}

impl Searcher for Pushing {
    fn has_work(&self, _: &Context) -> bool {
        !self.searches.is_empty()
    }

    fn step(&mut self, context: &Context) -> TurnResult {
        let (so_far, count) = (self.searches[0].visited, self.searches.len() as u64);
        let placings = so_far
            .clamp(1 << 14, 1 << 20)
            .min(context.states_left().div_ceil(count));
        let resume = |mut search: PushSearch| {
            let before = search.visited;
            let pushed = search.resume(placings, context.control);
            (search.visited - before, pushed, search)
        };
        let mut all = TurnResult::default();
        for (visited, pushed, search) in
            side_by_side(std::mem::take(&mut self.searches), context.control, resume)
        {
            let found = match &pushed {
                Ok(Pushed::Solved(rules)) => {
                    (self.domain).solution(rules.iter().map(|&it| it as usize), context.engine)
                }
                _ => None,
            };
            let (peak_bytes, is_paused) =
                (search.peak_bytes(), matches!(pushed, Ok(Pushed::Paused)));
            all = all.join(TurnResult {
                found,
                visited,
                peak_bytes,
                stop: pushed.err(),
            });
            self.searches.extend(is_paused.then_some(search));
        }
        all
    }

    fn slowness(&self) -> u64 {
        2
    }

    fn note(&self) -> Option<String> {
        Some("a walker shifts like values one at a time, so its free steps are folded into those moves".into())
    }
}

/// Descents through a tower of subgroups: in ever fewer stages, and then from other first moves.
pub struct Staging {
    domain: Arc<DomainAnalysis>,
    tower: Tower,
    /// The stages still to be tried, the next one last.
    plans: Vec<Vec<usize>>,
    /// The fewest stages that have worked.
    proven: Option<Vec<usize>>,
    is_done: bool,
    random: Rng,
}

impl Staging {
    /// The binary logarithm of the most cosets in a stage, for each plan. A stage visits about ten
    /// times the square root.
    const BITS: [f64; 4] = [36.0, 30.0, 24.0, 18.0];

    pub fn new(task: &TaskAnalysis, control: &Control) -> Option<Self> {
        let tower = task.tower(Self::BITS[0], control)?;
        let mut plans = Vec::from_iter(Self::BITS.iter().filter_map(|&it| tower.stages(it)));
        plans.dedup();
        Some(Self {
            domain: Arc::clone(&task.domain),
            tower,
            plans,
            proven: None,
            is_done: false,
            random: Rng::with_seed(0),
        })
    }
}

impl Searcher for Staging {
    fn has_work(&self, _: &Context) -> bool {
        !self.plans.is_empty()
            || !self.is_done && self.proven.as_ref().is_some_and(|it| it.len() > 2)
    }

    fn step(&mut self, context: &Context) -> TurnResult {
        let length = if self.plans.is_empty() {
            self.random.usize(1..=3)
        } else {
            0
        };
        let opening = (0..length)
            .map(|_| self.random.usize(..self.tower.move_count()))
            .collect();
        let stages = self
            .plans
            .pop()
            .or_else(|| self.proven.clone())
            .expect("it has work");
        let control = &Control {
            node_budget: context.control.max_states,
            max_states: None,
            max_moves: None,
            ..context.control.clone()
        };
        let descent = self.tower.descend(&stages, opening, control);
        let stop = descent.moves.as_ref().err().copied();
        let found = descent
            .moves
            .ok()
            .and_then(|it| self.domain.solution(it, context.engine));
        match found {
            Some(_) => self.proven = Some(stages),
            None if self.plans.is_empty() && self.proven == Some(stages) => self.is_done = true,
            None => self.plans.clear(),
        }
        TurnResult {
            found,
            visited: descent.visited,
            peak_bytes: descent.peak_bytes,
            stop,
        }
    }

    fn slowness(&self) -> u64 {
        16
    }

    fn note(&self) -> Option<String> {
        let stages = self.proven.as_ref()?.len() - 1;
        Some(format!(
            "the moves permute, and the goal is reached through subgroups; stages: {stages}"
        ))
    }
}
