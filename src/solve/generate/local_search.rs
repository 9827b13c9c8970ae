//! Late-acceptance hill climbing, in several climbs side by side.
//!
//! A climb takes a neighbour that is no worse than its level, or than the level that it had some
//! steps before. That needs no temperature, so it suits any criteria. The climbs are as many with
//! any number of threads, and meet only between rounds.

use fastrand::Rng;

use super::Campaign;
use super::criteria::Grade;
use super::examiner::{Examiner, Setback};
use super::family::ItemId;
use super::shared_graph::Grader;
use super::shortlist::LevelRecord;
use crate::lang::model::{Instance, State};
use crate::search::side_by_side;
use crate::solve::Halt;

const CLIMBS: usize = 16;
/// How many steps back a neighbour is compared.
const HISTORY: usize = 12;
/// A climb's round ends at whichever comes first.
const STEPS_OF_A_ROUND: usize = 64;
const STATES_OF_A_ROUND: u64 = 100_000;
/// A climb starts afresh after so many steps without a gain, or as many as its last gain took.
const PATIENCE: u64 = 400;
/// A larger graph takes too long to be worth looking through for a better start.
const STATES_LOOKED_THROUGH: u64 = 300_000;
const STARTS_TRIED: usize = 4;
/// A climb stops looking for better starts once that has failed so many more times than it has worked.
const MOST_FAILURES: i64 = 24;

/// The lower, the better. The second is the number of pieces that are not needed, if they must be.
type Fitness = (Grade, usize);

const UNFIT: Fitness = (Grade::HOPELESS, usize::MAX);
/// Any level will do that is not hopeless, so a climb begins as a random walk.
const LENIENT: Fitness = (
    Grade {
        shortfall: u64::MAX - 1,
        score: 0,
    },
    0,
);

struct Climb<'a> {
    examiner: Examiner<'a>,
    rng: Rng,
    /// It changes whenever the climb starts afresh.
    number: usize,
    level: Vec<ItemId>,
    fitness: Fitness,
    history: [Fitness; HISTORY],
    steps: u64,
    /// With the step that reached it.
    best: (Fitness, u64),
    /// The score of its last record.
    recorded: Option<i64>,
    failures: i64,
}

pub fn search_locally(campaign: &mut Campaign, rng: &mut Rng) -> Result<(), Halt> {
    let generator = campaign.generator;
    let mut climbs = Vec::new();
    for number in 0..CLIMBS {
        climbs.push(Climb::new(Examiner::new(generator)?, number, rng.fork()));
    }
    while generator.criteria.measure.is_some() || !campaign.shortlist.has_enough() {
        campaign.check_in()?;
        let states = STATES_OF_A_ROUND.min(campaign.states_left() / CLIMBS as u64);
        let rounds = side_by_side(climbs.iter_mut().collect(), &generator.control, |climb| {
            let mut records = Vec::new();
            let ended = climb.round(states, &mut records);
            (records, ended, std::mem::take(&mut climb.examiner.counts))
        });
        let mut halt = Ok(());
        for (records, ended, counts) in rounds {
            campaign.counts.add(counts);
            let admitted = records.into_iter().map(|it| campaign.admit(it));
            halt = admitted.fold(halt, Result::and).and(ended);
        }
        halt?;
    }
    Ok(())
}

impl<'a> Climb<'a> {
    fn new(examiner: Examiner<'a>, number: usize, rng: Rng) -> Self {
        Self {
            level: Vec::new(),
            examiner,
            rng,
            number,
            fitness: UNFIT,
            history: [LENIENT; HISTORY],
            steps: 0,
            best: (UNFIT, 0),
            recorded: None,
            failures: 0,
        }
    }

    fn start_afresh(&mut self) {
        self.number += CLIMBS;
        (self.history, self.steps) = ([LENIENT; HISTORY], 0);
        (self.best, self.recorded) = ((UNFIT, 0), None);
    }

    fn round(&mut self, states: u64, records: &mut Vec<LevelRecord>) -> Result<(), Halt> {
        for _ in 0..STEPS_OF_A_ROUND {
            self.examiner.generator.check()?;
            if let Some(record) = self.step()? {
                records.retain(|it| it.climb != record.climb);
                records.push(record);
            }
            if self.examiner.counts.states >= states {
                break;
            }
        }
        Ok(())
    }

    fn proposal(&mut self) -> Option<Vec<ItemId>> {
        let family = &self.examiner.generator.family;
        match self.level.is_empty() {
            true if self.steps == 0 && family.contains(&family.own) => Some(family.own.clone()),
            true => family.random_level(&mut self.rng),
            false => (family.neighbour(&self.level, &mut self.rng))
                .or_else(|| family.random_level(&mut self.rng)),
        }
    }

    fn step(&mut self) -> Result<Option<LevelRecord>, Halt> {
        let (slot, mut record) = (self.steps as usize % HISTORY, None);
        let proposal = self.proposal();
        self.steps += 1;
        let Some(mut level) = proposal else {
            self.examiner.counts.states += 1;
            return Ok(None);
        };
        let grade = self.grade(&mut level);
        if let Some(grade) = self.examiner.count(grade)? {
            let mut fitness = (grade, usize::MAX);
            if grade.qualifies()
                && self.has_wandered()
                && self.recorded.is_none_or(|it| grade.score < it)
            {
                let tried = self.try_to_record(&level, &mut fitness);
                record = self.examiner.note(tried)?.flatten();
            }
            if fitness <= self.fitness.max(self.history[slot]) {
                (self.level, self.fitness) = (level, fitness);
            }
        }
        self.history[slot] = self.fitness;
        if self.fitness < self.best.0 {
            self.best = (self.fitness, self.steps);
        }
        let is_done = record.is_some() && self.examiner.generator.criteria.measure.is_none();
        if is_done || self.steps - self.best.1 > PATIENCE.max(self.best.1) {
            self.start_afresh();
        }
        Ok(record)
    }

    /// Where any level that qualifies will do, the next should not be a near copy of the last.
    fn has_wandered(&self) -> bool {
        let is_first = self.number == 0;
        is_first
            || self.steps > HISTORY as u64
            || self.examiner.generator.criteria.measure.is_some()
    }

    fn try_to_record(
        &mut self,
        level: &[ItemId],
        fitness: &mut Fitness,
    ) -> Result<Option<LevelRecord>, Setback> {
        if self.examiner.generator.brief.is_minimal {
            fitness.1 = self.examiner.spare_pieces(level, usize::MAX)?;
            if fitness.1 > 0 {
                return Ok(None);
            }
        }
        let confirmed = self.examiner.confirm(level, fitness.0)?;
        self.recorded = Some(fitness.0.score);
        Ok(Some(LevelRecord::new(
            level,
            fitness.0,
            confirmed,
            Some(self.number),
        )))
    }

    /// It may change the level to one that starts in the best state that this one leads to.
    fn grade(&mut self, level: &mut Vec<ItemId>) -> Result<Grade, Setback> {
        let (generator, instance) = (self.examiner.generator, self.examiner.instance(level)?);
        if !generator.shares_graphs || instance.starts.len() != 1 || self.failures > MOST_FAILURES {
            return self.examiner.grade(&instance);
        }
        let (budget, seed) = (
            generator.budget.min(STATES_LOOKED_THROUGH),
            self.rng.u64(..),
        );
        let found = self
            .examiner
            .with_grader(&instance, None, budget, |it| better_starts(it, seed));
        let Some((own, better)) = found.map_err(Setback::Halted)?.flatten() else {
            self.failures += 1;
            return self.examiner.grade(&instance);
        };
        for (grade, state) in &better {
            if let Some(moved) = self.level_starting_in(state, level, &instance) {
                (*level, self.failures) = (moved, (self.failures - MOST_FAILURES).max(-1000));
                return match generator.criteria_read_level {
                    true => self
                        .examiner
                        .instance(level)
                        .and_then(|it| self.examiner.grade(&it)),
                    false => Ok(*grade),
                };
            }
        }
        self.failures += i64::from(!better.is_empty());
        Ok(own)
    }

    fn level_starting_in(
        &mut self,
        state: &State,
        level: &[ItemId],
        instance: &Instance,
    ) -> Option<Vec<ItemId>> {
        let generator = self.examiner.generator;
        let moved = generator
            .family
            .level_starting_in(state, level, &instance.starts[0])?;
        let other = self.examiner.instance(&moved).ok()?;
        let starts_there = other.starts == std::slice::from_ref(state);
        (starts_there && generator.differ_only_in_start(instance, &other)).then_some(moved)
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
    Some((
        own,
        better
            .into_iter()
            .map(|it| (it.0, state_graph.state(it.2)))
            .collect(),
    ))
}
