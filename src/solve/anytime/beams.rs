//! Ever wider beams, whose guides are weighed by trial.
//!
//! At each width the best weights so far are tried again, and then mutations of the best. Narrow
//! beams are cheap and get many trials. Given a deadline, the time that is left goes to one wide beam.

use fastrand::Rng;
use web_time::Instant;

use super::searchers::{Context, Searcher, TurnResult};
use super::trials::Trials;
use super::weights::Weights;
use crate::analysis::guide::TableSum;
use crate::analysis::heuristic::DeadPlaces;
use crate::search::guide::{FAR, Guide};
use crate::search::heuristic::Pruned;
use crate::search::{Aim, Beam, BeamResult, Control, Space, Stop, Successors, side_by_side};
use crate::solve::engine::{Engine, Guidance, GuideSource, Sense};

const FIRST_WIDTH: usize = 16;
const WIDENING: usize = 4;
/// In states, for the trials of the first width, and how many times as many for each after it.
const FIRST_BUDGET: f64 = 400_000.0;
const BUDGET_GROWTH: f64 = 2.5;
const MOST_TRIALS: usize = 64;
/// Trials that are made side by side, and that are carried on to the next width.
const GENERATION: usize = 4;
/// The part of the time that trials may take, and the part of the rest for the wide beam.
const TRYING: f64 = 0.3;
const FINISHING: f64 = 0.9;
/// Setting a beam up takes about as long as this many states.
const LEAST_VISITED: u64 = 500;

pub struct Beams {
    /// Each with the size of a typical change in it.
    guides: Vec<(Guidance, f32)>,
    pub dead: Option<DeadPlaces>,
    sample: Sample,
    /// How often the width has grown.
    level: u32,
    /// Wider beams do not fit in memory.
    widest: usize,
    trials: Trials,
    /// Weights that are to be tried before any mutation, the next last.
    waiting: Vec<Weights>,
    spent: u64,
    was_full: bool,
    /// Of the best trial lately.
    states_per_width: f64,
    states_per_second: f64,
    random: Rng,
    /// The width and weights of the best solution, after its score and cost.
    champion: Option<((i64, u64), usize, Weights)>,
}

/// Some moves near the starts, which show how much each guide changes.
#[derive(Default)]
struct Sample {
    /// For each move, the states before and after it.
    states: Vec<u64>,
    /// The mean number of moves from a state.
    branching: u64,
    mean_cost: f32,
}

impl Sample {
    fn new(engine: &Engine) -> Self {
        const STEPS: usize = 128;
        const MOVES_PER_STEP: usize = 4;
        let (width, mut worker, random) = (engine.width(), engine.worker(), &mut Rng::with_seed(0));
        let (mut sample, mut successors, mut costs) =
            (Self::default(), Successors::default(), Vec::new());
        let (start, mut moves) = (&engine.starts()[..width], 0);
        let mut state = start.to_vec();
        for _ in 0..STEPS {
            if worker.expand(&state, &mut successors).is_err() {
                break;
            }
            let next = Vec::from_iter(successors.states.chunks(width));
            moves += next.len();
            costs.extend(
                successors
                    .costs
                    .iter()
                    .filter(|&&it| it > 0)
                    .map(|&it| it as f32),
            );
            for after in (0..MOVES_PER_STEP).filter_map(|_| random.choice(&next)) {
                sample.states.extend(state.iter().chain(*after));
            }
            state = random.choice(next).unwrap_or(start).to_vec();
        }
        sample.branching = (moves / STEPS).max(1) as u64;
        sample.mean_cost = mean(costs).unwrap_or(1.0);
        sample
    }

    /// The mean size of the changes, if there are any.
    fn change(&self, guide: &dyn Guide, width: usize) -> Option<f32> {
        let mut ratings = Vec::new();
        guide.rater().rate(&self.states, width, &mut ratings).ok()?;
        let changes = ratings.chunks(2).map(|it| (it[0] - it[1]).abs());
        mean(changes.filter(|&it| it > 0.0 && it < FAR / 2.0).collect())
    }
}

fn mean(values: Vec<f32>) -> Option<f32> {
    (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32)
}

/// Calls `work` with the sum of some guides, each times its weight.
fn with_sum<'g, T>(
    parts: impl Iterator<Item = (&'g Guidance, f32)>,
    engine: &Engine,
    work: impl FnOnce(&dyn Guide) -> T,
) -> T {
    let (mut tables, mut values, mut derived) = (Vec::new(), Vec::new(), Vec::new());
    for (guidance, weight) in parts {
        match &guidance.source {
            GuideSource::Table(table) => tables.push((table, weight)),
            GuideSource::Derived(guide) => derived.push((&**guide, weight)),
            GuideSource::Value(expr, code) => values.push((engine.value_guide(expr, code), weight)),
        }
    }
    let table = (!tables.is_empty()).then(|| TableSum::new(tables));
    let mut all: Vec<(&dyn Guide, f32)> = derived;
    all.extend(values.iter().map(|it| (&it.0 as &dyn Guide, it.1)));
    all.extend(table.iter().map(|it| (it as &dyn Guide, 1.0)));
    work(&all)
}

impl Beams {
    pub fn new(engine: &Engine) -> Self {
        Self {
            guides: Vec::new(),
            dead: None,
            sample: Sample::new(engine),
            level: 0,
            widest: usize::MAX,
            trials: Trials::default(),
            waiting: vec![Weights::new([])],
            spent: 0,
            was_full: false,
            states_per_width: 0.0,
            states_per_second: 0.0,
            random: Rng::with_seed(0),
            champion: None,
        }
    }

    /// About how many moves a state has.
    pub fn branching(&self) -> u64 {
        self.sample.branching
    }

    /// The trials of this width begin again, with each new guide alone and beside the best weights.
    pub fn add(&mut self, guides: Vec<Guidance>, engine: &Engine) {
        let first = self.guides.len();
        for guidance in guides {
            let measure = |guide: &dyn Guide| self.sample.change(guide, engine.width());
            let change = with_sum([(&guidance, 1.0)].into_iter(), engine, measure);
            if change.is_some() || guidance.sense != Sense::Unknown {
                self.guides.push((guidance, change.unwrap_or(1.0)));
            }
        }
        if self.guides.len() == first {
            return;
        }
        let best = self.trials.leader().cloned();
        self.waiting.retain(|it| it.in_use().next().is_some());
        let signs = Vec::from_iter(self.guides.iter().map(|it| it.0.sense.sign()));
        let is_quick = |it: &Guidance| it.work <= 4 * base_work(engine);
        let mut fresh = vec![self.sum_of(is_quick)];
        for (guide, &sign) in signs
            .iter()
            .enumerate()
            .skip(first)
            .filter(|it| *it.1 != 0.0)
        {
            fresh.push(Weights::new([]).with(guide, sign));
            fresh.extend(best.iter().map(|it| it.with(guide, sign * it.greatest())));
        }
        self.waiting.extend(fresh.into_iter().rev());
        self.begin_trials();
    }

    /// Of the chosen guides, with equal weights.
    fn sum_of(&self, is_chosen: impl Fn(&Guidance) -> bool) -> Weights {
        Weights::new((self.guides.iter()).map(|it| {
            if is_chosen(&it.0) {
                it.0.sense.sign()
            } else {
                0.0
            }
        }))
    }

    /// The first guess, with each guide of unknown sense in turn. How close a beam comes can
    /// mislead the mutations, and less of a thing, or of disorder, is more often good than bad.
    fn tidy_guesses(&self) -> Vec<Weights> {
        let guess = self.sum_of(|it| it.is_promising);
        let guides = self.guides.iter().enumerate();
        let unknown = guides.filter(|it| it.1.0.sense == Sense::Unknown);
        unknown.map(|it| guess.with(it.0, 1.0)).collect()
    }

    /// The first guess is tried at every width, since narrow beams may mislead.
    fn begin_trials(&mut self) {
        let mut first = Vec::from_iter(self.trials.ranking().take(GENERATION - 1).cloned());
        let guess = self.sum_of(|it| it.is_promising);
        if guess.in_use().next().is_some() && !first.contains(&guess) {
            first.insert(first.len().min(1), guess);
        }
        self.waiting.extend(first.into_iter().rev());
        (self.trials, self.spent, self.was_full) = (Trials::default(), 0, false);
    }

    fn width(&self) -> usize {
        (WIDENING
            .saturating_pow(self.level)
            .saturating_mul(FIRST_WIDTH))
        .min(self.widest)
    }

    fn budget(&self) -> f64 {
        FIRST_BUDGET * BUDGET_GROWTH.powi(self.level as i32)
    }

    /// The weights to try next, at a width that may have grown.
    fn next_generation(&mut self, context: &Context) -> Vec<Weights> {
        let is_spent = self.spent as f64 >= self.budget() || self.trials.runs() >= MOST_TRIALS;
        if is_spent && (self.waiting.is_empty() || self.spent as f64 >= 3.0 * self.budget()) {
            self.level += u32::from(self.was_full && self.width() < self.widest);
            self.waiting.clear();
            if self.champion.is_none() {
                self.waiting = self.tidy_guesses();
            }
            self.begin_trials();
        }
        let affordable = self.budget() / (self.states_per_width * self.width() as f64);
        let size = match affordable as usize {
            0..2 => 1,
            2..GENERATION => 2,
            _ => GENERATION,
        };
        let senses = Vec::from_iter(self.guides.iter().map(|it| it.0.sense));
        let mut generation = Vec::from_iter((0..size).map_while(|_| self.waiting.pop()));
        let reruns = (size - generation.len()).min(size / 2);
        generation.extend(self.trials.contenders().take(reruns).cloned());
        let parent = self.trials.leader().or(generation.first()).cloned();
        let parent = parent.unwrap_or_else(|| Weights::new([]));
        let mutation = || parent.mutated(&senses, context.engine.has_costs(), &mut self.random);
        generation.resize_with(size, mutation);
        generation
    }

    /// If the time has come for the last beam: its width, and the layers that it must make by when.
    fn finale(&self, context: &Context) -> Option<(usize, (usize, Instant))> {
        let (clock, best, now) = (context.clock.as_ref()?, context.best?, Instant::now());
        let (whole, left) = (
            clock.end - clock.start,
            clock.end.saturating_duration_since(now),
        );
        let affordable = left.as_secs_f64() * self.states_per_second / self.states_per_width;
        let is_due =
            left < whole.mul_f64(1.0 - TRYING) || affordable < (4 * WIDENING * self.width()) as f64;
        let schedule = (best.moves(), now + left.mul_f64(FINISHING));
        (is_due && self.was_full && self.trials.runs() > 0)
            .then_some(((affordable as usize).max(1), schedule))
    }

    /// Slow guides make a beam narrower, so that trials of one width cost alike.
    fn search(
        &self,
        (weights, seed): (&Weights, u64),
        width: usize,
        schedule: Option<(usize, Instant)>,
        context: &Context,
        control: &Control,
    ) -> (usize, BeamResult) {
        let engine = context.engine;
        let work: usize = weights.in_use().map(|it| self.guides[it.0].0.work).sum();
        let layers = context.best.map_or(256, |it| it.moves());
        let room = control.max_memory.unwrap_or(u64::MAX) / Beam::bytes_per_state(engine, layers);
        let narrowed = width as f64 * base_work(engine) as f64 / (base_work(engine) + work) as f64;
        let width = (narrowed as usize)
            .min(usize::try_from(room).unwrap_or(usize::MAX))
            .clamp(1, 1 << 26);
        let pruned = (self.dead.as_ref()).map(|heuristic| Pruned {
            space: engine,
            heuristic,
        });
        let most_cost = match (context.best, context.aim, schedule) {
            (Some(best), Aim::Nearest, Some(_)) => best.cost.saturating_sub(1),
            // A trial that is somewhat worse still says something of its weights.
            (Some(best), Aim::Nearest, None) => best.cost.saturating_add(best.cost / 2),
            _ => u64::MAX,
        };
        let scaled =
            |(guide, weight): (usize, f32)| (&self.guides[guide].0, weight / self.guides[guide].1);
        let pointing = self.sum_of(|_| true);
        let result = with_sum(weights.in_use().map(scaled), engine, |guide| {
            with_sum(pointing.in_use().map(scaled), engine, |yardstick| {
                let beam = Beam {
                    space: pruned.as_ref().map_or(engine, |it| it as &dyn Space),
                    aim: context.aim,
                    guide,
                    cost_weight: if engine.has_costs() {
                        weights.cost / self.sample.mean_cost
                    } else {
                        0.0
                    },
                    yardstick,
                    width,
                    patience: 48 << (self.level / 2).min(16),
                    most_cost: most_cost.min(i64::MAX as u64),
                    seed,
                    schedule,
                };
                beam.search(control)
            })
        });
        (width, result)
    }

    fn record(
        &mut self,
        weights: Weights,
        nominal: usize,
        (width, result): (usize, BeamResult),
    ) -> TurnResult {
        let solution = result.best.as_ref().map(|it| (it.score, it.cost));
        if let Some(standing) =
            solution.filter(|it| self.champion.as_ref().is_none_or(|best| *it < best.0))
        {
            self.champion = Some((standing, width, weights.clone()));
        }
        if result.stop == Some(Stop::Memory) {
            self.widest = nominal / 2;
        }
        let visited = result.visited.max(LEAST_VISITED);
        (self.spent, self.was_full) = (self.spent + visited, self.was_full || result.was_full);
        self.trials.record(weights.clone(), &result);
        if self.trials.leader() == Some(&weights) {
            self.states_per_width = visited as f64 / nominal as f64;
        }
        TurnResult {
            found: result.best,
            visited,
            peak_bytes: result.peak_bytes,
            stop: result.stop,
        }
    }
}

/// About how many nanoseconds a successor takes, without its guides.
fn base_work(engine: &Engine) -> usize {
    100 + 10 * engine.width()
}

impl Searcher for Beams {
    fn has_work(&self, _: &Context) -> bool {
        self.widest > 0
    }

    fn step(&mut self, context: &Context) -> TurnResult {
        let began = Instant::now();
        let (width, schedule, generation) = match self.finale(context) {
            Some((width, schedule)) => (
                width.min(self.widest),
                Some(schedule),
                Vec::from_iter(self.trials.leader().cloned()),
            ),
            None => {
                let generation = self.next_generation(context);
                (self.width(), None, generation)
            }
        };
        let (shared, count) = (context.control, generation.len() as u64);
        let control = &Control {
            threads: (shared.threads / generation.len()).max(1),
            max_states: shared.max_states.map(|it| it / count),
            max_memory: shared.max_memory.map(|it| it / count),
            ..shared.clone()
        };
        let seeded = Vec::from_iter(generation.iter().map(|it| (it, self.random.u64(..))));
        let results = side_by_side(seeded, shared, |it| {
            self.search(it, width, schedule, context, control)
        });
        let steps = generation
            .into_iter()
            .zip(results)
            .map(|(weights, it)| self.record(weights, width, it));
        let step = steps.fold(TurnResult::default(), TurnResult::join);
        self.states_per_second = step.visited as f64 / began.elapsed().as_secs_f64();
        step
    }

    fn slowness(&self) -> u64 {
        1
    }

    fn note(&self) -> Option<String> {
        let (_, width, weights) = self.champion.as_ref()?;
        let named = |(guide, weight): (usize, f32)| {
            format!(
                "{:.2} × {}",
                weight / weights.greatest(),
                self.guides[guide].0.description
            )
        };
        let sum = Vec::from_iter(weights.in_use().map(named)).join(" + ");
        Some(format!(
            "the best beam kept {width} states a layer, by {}",
            if sum.is_empty() { "chance" } else { &sum }
        ))
    }
}
