//! The one place that picks the algorithm, the store and the engine, and can say why.
//!
//! A [`Planner`] lasts for a whole command, and gives a [`Run`] for each instance.
//! No path leaves this module before the interpreter has replayed it.

mod algorithm;
mod analyze;
mod answer;
mod atlas;
pub mod codes;
pub mod engine;
mod engines;
mod explore;
mod grounds;
#[cfg(feature = "cli")]
mod large;
mod network;
mod outcome;
mod promises;
mod pursuit;
mod replay;
mod results;
mod starts;
mod story;
mod tally;
#[cfg(test)]
mod testing;
mod trail;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub use algorithm::{Algorithm, Method};
pub use analyze::{Analysis, Detail, Hardest, Moves, Terrain, Usage};
pub use answer::{Answer, Solution, Solving, Wanted};
pub use engines::{Account, EngineChoice, EngineUsed};
pub use explore::{Exploration, Gather};
pub use grounds::{Grounds, Optimality, Proof};
#[cfg(feature = "cli")]
pub use large::{Demand, Large, Venue};
pub use network::{Network, Place};
pub use outcome::{Halt, Limit, Mistake};
pub use promises::{Doubt, Promise, PromiseKind, Standing, Trust};
use pursuit::{FIRST_PATIENCE, Shelf};
pub use results::{Evaluation, Question, Reply, Results};
pub use story::{Entry, Scene, Step as StoryStep, Story};
pub use tally::Tally;
pub use trail::{Played, Trail};

use crate::lang::eval::Rejection;
use crate::lang::model::Instance;
use crate::search::{Control, Progress};
use crate::solve::engine::{CodeCache, Shortcuts};

/// How to search. Nothing here but `trust` changes an answer, though a limit may come before it.
#[derive(Clone, Debug)]
pub struct Settings {
    pub algorithm: Algorithm,
    pub engine: EngineChoice,
    /// By default, all that the host has. Likewise `max_memory`.
    pub threads: Option<usize>,
    pub max_states: Option<u64>,
    pub max_moves: Option<u64>,
    pub max_time: Option<Duration>,
    pub max_memory: Option<u64>,
    pub dense: bool,
    pub shortcuts: Shortcuts,
    pub trust: Trust,
}

/// The machine that searches run on. A tiny search asks it for nothing but its interrupt.
pub trait Host {
    /// Is set to stop the search.
    fn interrupt(&self) -> Arc<AtomicBool>;

    fn cores(&self) -> usize;

    /// The bytes that a search may use, if that can be known.
    fn memory(&self) -> Option<u64>;

    /// Why the interrupt is set.
    fn interruption(&self) -> Limit {
        Limit::Interrupt
    }

    /// How much of a limit on memory is left for a search.
    fn room(&self, limit: u64) -> u64 {
        limit
    }

    fn enter(&self, _: Phase) {}

    /// A search that may take a while begins.
    fn watch(&self, progress: &Arc<Progress>, by_cost: bool);
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Its clock starts.
    Beginning,
    Preparing,
    Searching,
    /// A search has ended, and its caller has the result.
    Reporting,
}

pub struct Planner<'a> {
    settings: Settings,
    host: &'a dyn Host,
    cache: CodeCache,
    shelf: Shelf,
}

/// The searches of one instance, which share a deadline.
pub struct Run<'a> {
    pub instance: &'a Instance,
    /// How each search so far was made.
    pub accounts: Vec<Account>,
    /// If every start breaks a constraint, each such constraint once.
    pub broken_starts: Vec<Rejection>,
    /// Set this to search on disk or on a cluster, once its venue has admitted the demand.
    #[cfg(feature = "cli")]
    pub large: Option<Large>,
    /// After `trace`, the last search step by step.
    pub story: Option<Story>,
    settings: &'a Settings,
    host: &'a dyn Host,
    cache: &'a mut CodeCache,
    shelf: &'a mut Shelf,
    /// In states, for the plain search that `auto` begins with.
    first_patience: u64,
    control: Control,
    /// Those of the settings, less any that failed on this instance.
    shortcuts: Shortcuts,
    outgrew_interpreter: bool,
    /// Once they have been weighed, and the `estimate` once a search has wanted it.
    unordered: Option<Vec<Promise>>,
    estimate: Option<Promise>,
    /// Whether every state has been looked at for the sake of an `unordered`.
    is_surveyed: bool,
}

impl<'a> Planner<'a> {
    pub fn new(settings: Settings, host: &'a dyn Host) -> Self {
        Self {
            settings,
            host,
            cache: CodeCache::default(),
            shelf: Shelf::default(),
        }
    }

    /// The clock starts now.
    pub fn run<'r>(&'r mut self, instance: &'r Instance) -> Run<'r> {
        let settings = &self.settings;
        self.host.enter(Phase::Beginning);
        Run {
            instance,
            accounts: Vec::new(),
            broken_starts: Vec::new(),
            #[cfg(feature = "cli")]
            large: None,
            settings,
            host: self.host,
            cache: &mut self.cache,
            shelf: &mut self.shelf,
            first_patience: FIRST_PATIENCE,
            story: None,
            control: Control {
                max_states: settings.max_states,
                max_moves: settings.max_moves,
                deadline: (settings.max_time).and_then(|time| Instant::now().checked_add(time)),
                max_memory: settings.max_memory,
                interrupt: self.host.interrupt(),
                dense: settings.dense,
                ..Control::default()
            },
            shortcuts: settings.shortcuts,
            outgrew_interpreter: false,
            unordered: None,
            estimate: None,
            is_surveyed: false,
        }
    }
}
