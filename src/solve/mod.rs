//! The one place that picks the algorithm, the store and the engine, and can say why.
//!
//! A [`Planner`] lasts for a whole command, and gives a [`Run`] for each instance.
//! No path leaves this module before the interpreter has replayed it.

mod algorithm;
mod alternatives;
mod analyze;
mod answer;
mod anytime;
pub mod codes;
pub mod engine;
mod engines;
mod evidence;
mod explore;
pub mod generate;
mod goal_table;
mod large;
mod move_bound;
mod network;
mod outcome;
mod path;
mod portfolio;
mod presolve;
mod promises;
mod reductions;
mod replay;
mod results;
mod starts;
mod state_graph;
mod tally;
#[cfg(test)]
mod tests;
mod trace;
mod visit;

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

pub use algorithm::{Algorithm, Method};
pub use alternatives::Listing;
pub use analyze::{Analysis, Detail, Hardest, MoveUsage, PieceRemoval, Terrain, Usage};
pub use answer::{Answer, Solution, Solving, Wanted};
use anytime::BestKnown;
pub use engines::{EngineChoice, EngineUsed, RunStats};
pub use evidence::{Evidence, Optimality, Proof};
pub use explore::{Exploration, Gather};
use goal_table::GoalTableCache;
pub use large::{Demand, Large, Storage};
use move_bound::UnboundedProgram;
pub use network::{Network, NetworkNode};
pub use outcome::{Halt, Limit, RuntimeError};
pub use path::{Action, ActionPath, LegalMoves};
use portfolio::{FIRST_NODE_BUDGET, HeuristicCache};
pub use presolve::Presolved;
pub use promises::{Doubt, Promise, PromiseKind, Standing, Trust};
pub use results::{Evaluation, Question, Reply, Results};
pub use tally::Tally;
pub use trace::{SearchTrace, TraceEvent, TracedState, TracedStep};

use crate::compile::{self, Backend};
use crate::lang::eval::Rejection;
use crate::lang::model::Instance;
use crate::search::{Control, Incumbent, Progress, Shortcut, Shortcuts};
use crate::solve::engine::CodeCache;

/// How to search. Nothing here but `trust` and `is_anytime` changes an answer, though a limit may come before it.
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
    pub shortcuts: Shortcuts,
    pub trust: Trust,
    /// Whether the best solution that is found within the limits will do.
    pub is_anytime: bool,
}

/// The machine that searches run on. A tiny search asks it for nothing but its interrupt.
pub trait Host {
    /// Is set to stop the search.
    fn interrupt(&self) -> Arc<AtomicBool>;

    fn cores(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// What makes code here, if anything does.
    fn backend(&self) -> Option<&'static dyn Backend> {
        compile::NATIVE
    }

    /// The bytes that a search may use, if that can be known.
    fn memory(&self) -> Option<u64> {
        None
    }

    /// Why the interrupt is set.
    fn interruption(&self) -> Limit {
        Limit::Interrupt
    }

    /// How much of a limit on memory is left for a search.
    fn room(&self, limit: u64) -> u64 {
        limit
    }

    fn enter(&self, _: Phase) {}

    /// A search for a good solution has this one, which `Planner::adopt` can make a result of.
    fn keep(&self, _best: &Incumbent) {}

    /// A search that may take a while begins.
    fn watch(&self, _progress: &Arc<Progress>, _by_cost: bool) {}
}

/// The host of a thread that shares the work of another host.
pub struct OneCore {
    interrupt: Arc<AtomicBool>,
    backend: Option<&'static dyn Backend>,
}

impl OneCore {
    pub fn of(host: &dyn Host) -> Self {
        Self {
            interrupt: host.interrupt(),
            backend: host.backend(),
        }
    }
}

impl Host for OneCore {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupt)
    }

    fn cores(&self) -> usize {
        1
    }

    fn backend(&self) -> Option<&'static dyn Backend> {
        self.backend
    }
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
    /// From now on it has a solution, which a limit must not lose.
    Holding,
}

pub struct Planner<'a> {
    pub settings: Settings,
    pub host: &'a dyn Host,
    pub cache: CodeCache,
    kept: HeuristicCache,
    goal_table: Option<GoalTableCache>,
    unbounded: UnboundedProgram,
    plain_solves: usize,
}

/// The searches of one instance, which share a deadline.
pub struct Run<'a> {
    pub instance: &'a Instance,
    /// How each search so far was made.
    pub run_stats: Vec<RunStats>,
    /// If every start breaks a constraint, each such constraint once.
    pub broken_starts: Vec<Rejection>,
    /// Set this to search on disk or on a cluster, once its storage has admitted the demand.
    pub large: Option<Large>,
    /// After `trace`, the last search step by step.
    pub trace: Option<SearchTrace>,
    /// Set this to spare the run its search for a solution.
    pub presolved: Option<Presolved>,
    /// Set this to count and list other solutions than the optimal ones.
    pub listing: Listing,
    plain_solves: &'a mut usize,
    settings: &'a Settings,
    host: &'a dyn Host,
    cache: &'a mut CodeCache,
    kept: &'a mut HeuristicCache,
    goal_table: &'a mut Option<GoalTableCache>,
    unbounded: &'a mut UnboundedProgram,
    /// In states, for the plain search that `auto` begins with.
    first_node_budget: u64,
    control: Control,
    /// Those of the settings, unless a search must repeat exactly.
    threads: Option<usize>,
    /// While exact searches run that should hear of other solutions.
    record: Option<Arc<BestKnown>>,
    /// Those of the settings, less any that failed on this instance.
    shortcuts: Shortcuts,
    outgrew_interpreter: bool,
    /// Once they have been weighed, and the `estimate` once a search has wanted it.
    unordered: Option<Vec<Promise>>,
    estimate: Option<Promise>,
    /// Whether every state has been looked at for the sake of an `unordered`.
    is_surveyed: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Auto,
            engine: EngineChoice::Auto,
            threads: None,
            max_states: None,
            max_moves: None,
            max_time: None,
            max_memory: None,
            shortcuts: Shortcuts::all(),
            trust: Trust::Nothing,
            is_anytime: false,
        }
    }
}

impl Settings {
    /// The clock starts now.
    pub fn control(&self, host: &dyn Host) -> Control {
        Control {
            max_states: self.max_states,
            max_moves: self.max_moves,
            deadline: (self.max_time).and_then(|time| Instant::now().checked_add(time)),
            max_memory: self.max_memory,
            interrupt: host.interrupt(),
            dense: self.shortcuts.contains(Shortcut::Dense),
            ..Control::default()
        }
    }
}

impl<'a> Planner<'a> {
    pub fn new(settings: Settings, host: &'a dyn Host) -> Self {
        let backend = (host.backend()).filter(|_| settings.engine != EngineChoice::Interpreter);
        Self {
            settings,
            host,
            cache: CodeCache::new(backend),
            kept: HeuristicCache::default(),
            goal_table: None,
            unbounded: None,
            plain_solves: 0,
        }
    }

    /// The clock starts now.
    pub fn run<'r>(&'r mut self, instance: &'r Instance) -> Run<'r> {
        let settings = &self.settings;
        self.host.enter(Phase::Beginning);
        Run {
            instance,
            run_stats: Vec::new(),
            broken_starts: Vec::new(),
            large: None,
            settings,
            host: self.host,
            cache: &mut self.cache,
            kept: &mut self.kept,
            goal_table: &mut self.goal_table,
            unbounded: &mut self.unbounded,
            presolved: None,
            listing: Listing::default(),
            plain_solves: &mut self.plain_solves,
            first_node_budget: FIRST_NODE_BUDGET,
            trace: None,
            control: settings.control(self.host),
            threads: settings.threads,
            record: None,
            shortcuts: settings.shortcuts,
            outgrew_interpreter: false,
            unordered: None,
            estimate: None,
            is_surveyed: false,
        }
    }
}

impl Run<'_> {
    /// Does a part of this run on a variation of its instance.
    fn on_instance<T>(&mut self, instance: &Instance, work: impl FnOnce(&mut Run) -> T) -> T {
        let mut run = Run {
            instance,
            run_stats: Vec::new(),
            broken_starts: Vec::new(),
            large: None,
            trace: None,
            cache: self.cache,
            kept: self.kept,
            goal_table: self.goal_table,
            unbounded: self.unbounded,
            presolved: None,
            plain_solves: self.plain_solves,
            control: self.control.clone(),
            record: None,
            unordered: self.unordered.clone(),
            ..*self
        };
        let done = work(&mut run);
        self.run_stats.extend(run.run_stats);
        done
    }
}
