//! Iterated local search, in a few climbs whose neighbours are graded side by side.
//!
//! In each round a climb takes the best of some neighbours, if that is not much worse than the best
//! level that it has had: record-to-record travel. When it has long made no gain, it wanders off at
//! random and begins again. A round has the same candidates with any number of threads.

use fastrand::Rng;

use super::criteria::Grade;
use super::examiner::{CandidateFailure, Examiner};
use super::family::{ItemId, LevelFamily};
use super::shared_graph::Grader;
use super::shortlist::LevelRecord;
use super::{Generator, GeneratorRun};
use crate::lang::model::{Instance, State};
use crate::solve::Halt;

const CANDIDATES_OF_A_ROUND: usize = 16;
/// Few long climbs get higher than many short ones.
const FEWEST_CLIMBS: usize = 2;
/// A climb ends after so many candidates without a gain, or as many as its last gain took.
const PATIENCE: u64 = 600;
/// Rounds of wandering between one climb and the next.
const WALK: u32 = 8;
/// A climb may give up one part in so many of its best score, or this much of its least shortfall.
const PARTS_OF_A_SCORE: i64 = 5;
const SHORTFALL_GIVEN_UP: u64 = 500;
/// A larger graph takes too long to be worth looking through for a better start.
const STATES_LOOKED_THROUGH: u64 = 300_000;
/// A neighbour is passed over if its graph is larger than twice that of the climb's level, and this.
/// Hard levels tend to be tight ones, and a few loose ones would take most of the time.
const STATES_OF_GROWTH: u64 = 5000;
const STARTS_TRIED: usize = 4;
/// Better starts are no longer looked for once that has failed so many times for each success.
const FAILURES_PER_JUMP: u64 = 64;

/// The lower, the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    shortfall: u64,
    /// The pieces that are not needed, where all must be. It is the greatest if they were not counted.
    spare: usize,
    score: i64,
}

const UNFIT: Fitness = Fitness {
    shortfall: Grade::HOPELESS.shortfall,
    spare: usize::MAX,
    score: Grade::HOPELESS.score,
};

pub struct LocalSearch {
    climbs: Vec<Climb>,
    /// How many have begun.
    begun: usize,
    jumps: u64,
    failed_jumps: u64,
    rng: Rng,
}

struct Climb {
    number: usize,
    at: Option<GradedLevel>,
    /// The rounds in which it will take any level that is not hopeless.
    walk: u32,
    tried: u64,
    /// With the number of candidates that it took.
    best: (Fitness, u64),
    /// The score of its last record.
    recorded: Option<i64>,
}

/// A candidate that has been graded.
struct GradedLevel {
    level: Vec<ItemId>,
    fitness: Fitness,
    /// Those of its whole graph, if that was made.
    states: Option<u64>,
    /// Whether looking for a better start worked, if there was one to look for.
    has_jumped: Option<bool>,
    record: Option<LevelRecord>,
}

impl LocalSearch {
    pub fn new(generator: &Generator, rng: &mut Rng) -> Self {
        // Where the best are wanted, each should come from a climb of its own.
        let wanted = (generator.options.take).filter(|_| generator.criteria.measure.is_some());
        let begun =
            (wanted.unwrap_or(0).next_power_of_two()).clamp(FEWEST_CLIMBS, CANDIDATES_OF_A_ROUND);
        let walk = |number| {
            if number == 0 || generator.criteria.measure.is_some() {
                0
            } else {
                WALK
            }
        };
        Self {
            climbs: (0..begun)
                .map(|it| Climb::new(it, None, walk(it)))
                .collect(),
            begun,
            jumps: 0,
            failed_jumps: 0,
            rng: rng.fork(),
        }
    }

    pub fn round(&mut self, run: &mut GeneratorRun) -> Result<(), Halt> {
        run.check_in()?;
        let (generator, mut jobs) = (run.generator, Vec::new());
        let each = CANDIDATES_OF_A_ROUND / self.climbs.len();
        for (index, climb) in self.climbs.iter().enumerate() {
            let turns = if climb.is_unstarted() { 1 } else { each };
            for _ in 0..turns {
                let level = climb.candidate(&generator.family, &mut self.rng);
                jobs.extend(level.map(|it| (index, it, self.rng.u64(..))));
            }
        }
        // A limit on states must end even a search that finds no candidate.
        run.counts.states += 1;
        let may_jump =
            generator.shares_graphs && self.failed_jumps <= FAILURES_PER_JUMP * (1 + self.jumps);
        let (outcomes, mut halt) = run.share(jobs, |examiner, (index, level, seed)| {
            let climb: &Climb = &self.climbs[index];
            Ok(examiner
                .grade_neighbour(level, climb, may_jump.then_some(seed))?
                .map(|it| (index, it)))
        });
        let mut neighbours = Vec::from_iter(self.climbs.iter().map(|_| Vec::new()));
        for (index, graded) in outcomes.into_iter().flatten() {
            self.jumps += u64::from(graded.has_jumped == Some(true));
            self.failed_jumps += u64::from(graded.has_jumped == Some(false));
            neighbours[index].push(graded);
        }
        let has_measure = generator.criteria.measure.is_some();
        for (climb, neighbours) in self.climbs.iter_mut().zip(neighbours) {
            climb.tried += each as u64;
            let record = climb.step(neighbours);
            if record.is_some() && !has_measure
                || climb.tried - climb.best.1 > PATIENCE.max(climb.best.1)
            {
                *climb = Climb::new(self.begun, climb.at.take(), WALK);
                self.begun += 1;
            }
            halt = halt.and(record.map_or(Ok(()), |it| run.admit(it)));
        }
        halt
    }
}

impl Fitness {
    fn is_near(self, best: Self) -> bool {
        let score = best
            .score
            .saturating_add((best.score / PARTS_OF_A_SCORE).abs());
        match best.shortfall {
            0 => self.shortfall == 0 && self.spare <= best.spare && self.score <= score,
            least => self.shortfall <= least.saturating_add(SHORTFALL_GIVEN_UP),
        }
    }
}

impl Climb {
    fn new(number: usize, at: Option<GradedLevel>, walk: u32) -> Self {
        Self {
            number,
            at,
            walk,
            tried: 0,
            best: (UNFIT, 0),
            recorded: None,
        }
    }

    /// Its first round has the instance's own level alone, which shows how large a neighbour may be.
    fn is_unstarted(&self) -> bool {
        self.at.is_none() && self.tried == 0
    }

    fn candidate(&self, family: &LevelFamily, rng: &mut Rng) -> Option<Vec<ItemId>> {
        let Some(GradedLevel { level, .. }) = &self.at else {
            return match self.is_unstarted() && family.contains(&family.own) {
                true => Some(family.own.clone()),
                false => family.random_level(rng),
            };
        };
        let neighbour = family.neighbour(level, rng);
        let further = neighbour.as_ref().filter(|_| self.walk > 0);
        (further
            .and_then(|it| family.neighbour(it, rng))
            .or(neighbour))
        .or_else(|| family.random_level(rng))
    }

    /// Gives the best record among the neighbours.
    fn step(&mut self, mut neighbours: Vec<GradedLevel>) -> Option<LevelRecord> {
        let is_walking = self.walk > 0;
        self.walk = self.walk.saturating_sub(1);
        // Most such neighbours have jumped back to the same level, and would keep the climb on the spot.
        if let Some(at) = self.at.as_ref().filter(|it| it.states.is_some()) {
            neighbours.retain(|it| {
                (it.fitness, it.states) != (at.fitness, at.states) || it.record.is_some()
            });
        }
        match is_walking {
            true => neighbours.sort_by_key(|it| it.fitness == UNFIT),
            // Of equals, the tighter level is quicker to search, and has done better in trials.
            false => neighbours.sort_by_key(|it| (it.fitness, it.states)),
        }
        let record = neighbours.iter_mut().find_map(|it| it.record.take());
        self.recorded = record.as_ref().map(|it| it.score).or(self.recorded);
        let is_taken = |next: &GradedLevel| {
            next.fitness != UNFIT && (is_walking || next.fitness.is_near(self.best.0))
                || self.at.as_ref().is_none_or(|it| next.fitness <= it.fitness)
        };
        if let Some(next) = neighbours.into_iter().next().filter(is_taken) {
            if is_walking || next.fitness < self.best.0 {
                self.best = (next.fitness, self.tried);
            }
            self.at = Some(next);
        }
        record
    }
}

impl Examiner<'_> {
    /// With a seed it may jump: give a level that starts in the best state that this one leads to.
    fn grade_neighbour(
        &mut self,
        level: Vec<ItemId>,
        climb: &Climb,
        seed: Option<u64>,
    ) -> Result<Option<GradedLevel>, Halt> {
        let mut graded = GradedLevel {
            level,
            fitness: UNFIT,
            states: None,
            has_jumped: None,
            record: None,
        };
        let grade = self.instance(&graded.level).and_then(|instance| {
            let seed = seed.filter(|_| instance.starts.len() == 1);
            let jumped = seed.map(|seed| self.jump(&mut graded, &instance, climb, seed));
            jumped
                .transpose()?
                .flatten()
                .map_or_else(|| self.grade(&instance), Ok)
        });
        let Some(grade) = self.count(grade)? else {
            return Ok(None);
        };
        (graded.fitness.shortfall, graded.fitness.score) = (grade.shortfall, grade.score);
        if grade.qualifies() && climb.walk == 0 {
            let recorded = self.try_to_record(&mut graded, grade, climb);
            self.note(recorded)?;
        }
        Ok(Some(graded))
    }

    fn try_to_record(
        &mut self,
        graded: &mut GradedLevel,
        grade: Grade,
        climb: &Climb,
    ) -> Result<(), CandidateFailure> {
        let (level, rival) = (
            &graded.level,
            climb.at.as_ref().map_or(UNFIT, |it| it.fitness),
        );
        graded.fitness.spare = match self.generator.options.is_minimal {
            false => 0,
            // Counting takes a search for each piece, so it stops once the level has lost.
            true if rival.spare == 0 && rival.score < grade.score => return Ok(()),
            true => self.spare_pieces(level, rival.spare.saturating_add(1))?,
        };
        if graded.fitness.spare == 0 && climb.recorded.is_none_or(|it| grade.score < it) {
            let confirmed = self.confirm(level, grade)?;
            graded.record = Some(LevelRecord::new(
                level,
                grade,
                confirmed,
                Some(climb.number),
            ));
        }
        Ok(())
    }

    /// Gives no grade where the level needs a search of its own.
    fn jump(
        &mut self,
        graded: &mut GradedLevel,
        instance: &Instance,
        climb: &Climb,
        seed: u64,
    ) -> Result<Option<Grade>, CandidateFailure> {
        let most = self.generator.budget.min(STATES_LOOKED_THROUGH);
        let of_climb = (climb.at.as_ref())
            .filter(|it| it.fitness != UNFIT)
            .and_then(|it| it.states);
        let budget = of_climb.map_or(most, |it| most.min(2 * it + STATES_OF_GROWTH));
        let found = self.with_grader(instance, None, budget, |grader| {
            graded.states = Some(grader.state_graph.graph.nodes().len() as u64);
            better_starts(grader, seed)
        });
        let Some((own, better)) = found.map_err(CandidateFailure::Halted)?.flatten() else {
            let is_loose = budget < most && graded.states.is_none();
            graded.has_jumped = (!is_loose).then_some(false);
            return Ok(is_loose.then_some(Grade::HOPELESS));
        };
        let mut landings = better.iter().filter_map(|(grade, state)| {
            Some((
                *grade,
                self.level_starting_in(state, &graded.level, instance)?,
            ))
        });
        let Some((grade, (level, landed))) = landings.next() else {
            graded.has_jumped = (!better.is_empty()).then_some(false);
            return Ok(Some(own));
        };
        (graded.level, graded.has_jumped) = (level, Some(true));
        match self.generator.criteria_read_level {
            true => self.grade(&landed).map(Some),
            false => Ok(Some(grade)),
        }
    }

    fn level_starting_in(
        &mut self,
        state: &State,
        level: &[ItemId],
        instance: &Instance,
    ) -> Option<(Vec<ItemId>, Instance)> {
        let Generator { family, rules, .. } = self.generator;
        let moved = family.level_starting_in(state, level, &instance.starts[0])?;
        let other = self.instance(&moved).ok()?;
        let starts_there = other.starts == std::slice::from_ref(state);
        (starts_there && rules.differ_only_in_start(instance, &other)).then_some((moved, other))
    }
}

/// The grade of the start, and a few of the best states that have a better one.
fn better_starts(grader: &mut Grader, seed: u64) -> Option<(Grade, Vec<(Grade, State)>)> {
    let (state_graph, mut rng) = (grader.state_graph, Rng::with_seed(seed));
    let own = grader.grade(state_graph.graph.starts[0], None)?.ok()?;
    let mut better = Vec::new();
    for node in state_graph.graph.nodes() {
        let grade = grader.grade(node, None).and_then(Result::ok);
        better.extend(
            grade
                .filter(|&it| it < own)
                .map(|it| (it, rng.u32(..), node)),
        );
    }
    if better.len() > STARTS_TRIED {
        better.select_nth_unstable(STARTS_TRIED);
        better.truncate(STARTS_TRIED);
    }
    better.sort_unstable();
    let with_state = |(grade, _, node)| (grade, state_graph.state(node));
    Some((own, better.into_iter().map(with_state).collect()))
}
