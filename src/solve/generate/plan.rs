//! The choice between enumerating a family and a local search.

use std::time::Duration;

use fastrand::Rng;

use super::Generator;
use super::enumeration::STATES_OF_A_GROUP;
use super::examiner::{CandidateFailure, Examiner};
use super::family::ItemId;
use crate::solve::{Halt, Settings};

/// Unless a limit is given, a family is enumerated if that is reckoned to take no longer.
const SHORT_ENUMERATION: Duration = Duration::from_secs(30);
/// A longer one should have something to show if it is stopped.
const BRIEF_ENUMERATION: Duration = Duration::from_secs(3);

/// What work is reckoned to take, in microseconds. No clock is asked, so that the choice repeats.
const PER_BRANCH: f64 = 0.05;
const PER_LEVEL: f64 = 3.0;
const PER_SEARCH: f64 = 50.0;
const PER_COMPILING: f64 = 3000.0;
const PER_INTERPRETED_STATE: f64 = 3.0;
const PER_NATIVE_STATE: f64 = 0.2;
/// So many partial levels count as one state toward a limit on those.
const BRANCHES_PER_STATE: f64 = 100.0;
const SAMPLES: u64 = 8;
/// A sample may meet so many states, and so many for each that the instance's own level does.
const STATES_OF_A_SAMPLE: u64 = 20_000;
const GROWTH_OF_A_SAMPLE: u64 = 10;

#[derive(Clone, Copy)]
pub enum SearchPlan {
    Enumerate,
    /// After a few steps of a local search, since one graph for many levels grades none until it is whole.
    WarmUpAndEnumerate,
    /// Once it has tried so many candidates, it might as well try them all.
    SearchLocally {
        until: u64,
    },
}

impl Generator<'_> {
    /// Enumerates where that is reckoned to end within the limits.
    pub fn plan(&self, limits: &Settings, rng: &mut Rng) -> Result<SearchPlan, Halt> {
        let size = self.family.size(rng);
        let groups = size.groups.min(size.levels).max(1.0);
        let searches = if self.shares_graphs {
            groups
        } else {
            size.levels.max(1.0)
        };
        let plan = |states_of_a_search: f64| {
            let states = states_of_a_search.max(size.levels / searches);
            let natively = PER_COMPILING * groups / searches + PER_NATIVE_STATE * states;
            let search = PER_SEARCH + natively.min(PER_INTERPRETED_STATE * states);
            let micros = PER_BRANCH * size.branches + PER_LEVEL * size.levels + search * searches;
            let all_states = size.levels + states * searches + size.branches / BRANCHES_PER_STATE;
            let takes_at_most = |time: Duration| micros <= time.as_micros() as f64;
            // Beside a limit on states, one on time must not change the levels of a run that it never stops.
            match limits.max_states {
                _ if states > STATES_OF_A_GROUP as f64 => None,
                Some(most) => (all_states <= most as f64).then_some(SearchPlan::Enumerate),
                None if !takes_at_most(limits.max_time.unwrap_or(SHORT_ENUMERATION)) => None,
                None if takes_at_most(BRIEF_ENUMERATION) => Some(SearchPlan::Enumerate),
                None => Some(SearchPlan::WarmUpAndEnumerate),
            }
        };
        let planned = match plan(0.0) {
            Some(_) if searches >= SAMPLES as f64 => plan(self.mean_states(rng)?),
            planned => planned,
        };
        let until = size.levels.max(size.branches / BRANCHES_PER_STATE) as u64 / 2;
        Ok(planned.unwrap_or(SearchPlan::SearchLocally { until }))
    }

    /// In the search of a random level. If one is far larger than the instance's own, that is taken
    /// to be the whole budget, since finding out could take all the time that there is.
    fn mean_states(&self, rng: &mut Rng) -> Result<f64, Halt> {
        let mut examiner = Examiner::new(self)?;
        let mut states_of = |level: &[ItemId], most: u64| {
            let searched = examiner.instance(level).and_then(|it| {
                examiner.search(&it, Some(most), |run| run.answer(&self.criteria.question))
            });
            match searched {
                Err(CandidateFailure::Halted(halt)) => Err(halt),
                _ => Ok(std::mem::take(&mut examiner.counts.states)),
            }
        };
        let own = states_of(&self.family.own, self.budget)?;
        let most = (self.budget).min(STATES_OF_A_SAMPLE + GROWTH_OF_A_SAMPLE * own);
        let mut total = 0;
        for _ in 0..SAMPLES {
            let level = self.family.random_level(rng);
            match states_of(level.as_ref().unwrap_or(&self.family.own), most)? {
                states if states >= most && most < self.budget => return Ok(self.budget as f64),
                states => total += states,
            }
        }
        Ok(total as f64 / SAMPLES as f64)
    }
}
