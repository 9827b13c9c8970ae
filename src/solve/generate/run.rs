//! One search of a family: what it has found, what it has spent, and who is told of that.

use std::sync::Mutex;
use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::enumeration::enumerate;
use super::equivalence::Equivalence;
use super::examiner::Examiner;
use super::local_search::LocalSearch;
use super::plan::SearchPlan;
use super::shortlist::{LevelRecord, Shortlist};
use super::{CandidateCounts, FamilySearch, Generation, Generator};
use crate::lang::diagnostic::Diagnostic;
use crate::search::{side_by_side, unpoisoned};
use crate::solve::{Halt, Limit};

const ROUNDS_OF_WARMING_UP: usize = 8;
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(250);

pub struct GeneratorRun<'a> {
    pub generator: &'a Generator<'a>,
    pub shortlist: Shortlist,
    pub counts: CandidateCounts,
    strategy: FamilySearch,
    equivalence: Equivalence<'a>,
    idle: Mutex<Vec<Examiner<'a>>>,
    report: &'a mut dyn FnMut(&Generation),
    reported: Instant,
}

impl<'a> GeneratorRun<'a> {
    pub fn new(
        generator: &'a Generator<'a>,
        rng: Rng,
        report: &'a mut dyn FnMut(&Generation),
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            generator,
            shortlist: Shortlist::new(generator.options),
            counts: CandidateCounts::default(),
            strategy: FamilySearch::LocalSearch,
            equivalence: Equivalence::new(Examiner::new(generator)?, rng),
            idle: Mutex::default(),
            report,
            reported: generator.began,
        })
    }

    pub fn follow(&mut self, plan: SearchPlan, rng: &mut Rng) -> Result<(), Halt> {
        match plan {
            SearchPlan::Enumerate => {}
            SearchPlan::WarmUpAndEnumerate => {
                let mut search = LocalSearch::new(self.generator, rng);
                (0..ROUNDS_OF_WARMING_UP).try_for_each(|_| search.round(self))?;
            }
            SearchPlan::SearchLocally { until } => {
                let mut search = LocalSearch::new(self.generator, rng);
                while self.counts.tried < until {
                    search.round(self)?;
                    if self.generator.criteria.measure.is_none() && self.shortlist.has_enough() {
                        return Ok(());
                    }
                }
            }
        }
        // The counts of an enumeration are those of the family, each level once.
        let earlier = std::mem::take(&mut self.counts);
        (self.counts.states, self.strategy) = (earlier.states, FamilySearch::Enumeration);
        self.shortlist.forget_climbs();
        let ended = enumerate(self);
        if ended.is_err() {
            self.counts.add(CandidateCounts {
                states: 0,
                ..earlier
            });
            if matches!(plan, SearchPlan::SearchLocally { .. }) {
                self.strategy = FamilySearch::LocalSearch;
            }
        }
        ended
    }

    /// Does the jobs side by side. Those that were finished count even if another was halted.
    pub fn share<Job: Send, T: Send>(
        &mut self,
        jobs: Vec<Job>,
        work: impl Fn(&mut Examiner<'a>, Job) -> Result<T, Halt> + Sync,
    ) -> (Vec<T>, Result<(), Halt>) {
        let (generator, idle) = (self.generator, &self.idle);
        let outcomes = side_by_side(jobs, &generator.control, |job| {
            let waiting = unpoisoned(idle.lock()).pop();
            let mut examiner = waiting.map_or_else(|| Examiner::new(generator), Ok)?;
            let (done, counts) = (
                work(&mut examiner, job),
                std::mem::take(&mut examiner.counts),
            );
            unpoisoned(idle.lock()).push(examiner);
            Ok((done?, counts))
        });
        let (mut finished, mut halt) = (Vec::new(), Ok(()));
        for outcome in outcomes {
            halt = halt.and(outcome.map(|(done, counts)| {
                finished.push(done);
                self.counts.add(counts);
            }));
        }
        (finished, halt)
    }

    pub fn admit(&mut self, record: LevelRecord) -> Result<(), Halt> {
        if self.shortlist.wants_record(&record) {
            let is_listed = self.equivalence.is_listed(&record, &self.shortlist);
            self.counts
                .add(std::mem::take(&mut self.equivalence.examiner.counts));
            if !is_listed? {
                self.shortlist.add(record);
            }
        }
        Ok(())
    }

    pub fn states_left(&self) -> u64 {
        (self.generator.max_states).map_or(u64::MAX, |it| it.saturating_sub(self.counts.states))
    }

    /// Reports now and then, and fails at a limit.
    pub fn check_in(&mut self) -> Result<(), Halt> {
        if self.reported.elapsed() >= TIME_BETWEEN_REPORTS {
            let generation = self.generation();
            (self.report)(&generation);
            self.reported = Instant::now();
        }
        match self.generator.max_states {
            Some(most) if self.states_left() == 0 => Err(Halt::Limit(Limit::States(most))),
            _ => self.generator.check(),
        }
    }

    pub fn generation(&self) -> Generation {
        Generation {
            levels: self.shortlist.levels(),
            best: self
                .shortlist
                .records()
                .next()
                .and_then(|it| it.confirmed.figures.measure),
            has_more: self.shortlist.has_more(),
            counts: self.counts.clone(),
            family: (self.generator.family.params.iter())
                .map(|it| it.outline(self.generator.variation.own.printer()))
                .collect(),
            strategy: self.strategy,
            is_finished: false,
            limit: None,
            budget: self.generator.budget,
            max_moves: self.generator.settings.max_moves,
            elapsed: self.generator.began.elapsed(),
        }
    }
}
