//! What lasts for a whole command: its settings, its host, and what it has compiled.

use std::time::Duration;

use super::{Search, Task, saved};
use crate::inspect::{self, Hindsight, SequenceEnd, Verification};
use crate::lang::check::Puzzle;
use crate::lang::diagnostic::Diagnostic;
use crate::search::Incumbent;
use crate::solve::engine::CodeCache;
use crate::solve::{
    Algorithm, Analysis, Demand, Detail, Halt, Host, Listing, Planner, Presolved, Question,
    RuntimeError, Settings, Storage, codes,
};

/// A verdict needs no search, so one that compares it with the best should not go on for long.
const VERIFYING_TIME: Duration = Duration::from_secs(5);
/// For each search for the moves still needed in a game.
const ADVISING_TIME: Duration = Duration::from_secs(10);
/// For improving a solution that need not be optimal.
const IMPROVING_TIME: Duration = Duration::from_secs(10);
/// So that one huge level does not hold up the analysis of a collection.
const STATES_OF_A_LEVEL: u64 = 5_000_000;

/// What a session is for. `extra` names a flag that asks for more than the plain answer.
#[derive(Clone, Copy, Debug)]
pub enum Intent {
    Solve {
        lists_all: bool,
        extra: Option<&'static str>,
    },
    Explore {
        extra: Option<&'static str>,
    },
    /// Nothing is refused in advance: a search that does not fit says so itself.
    Any,
    Verify,
    Analyze,
    Play,
}

pub struct Session<'h> {
    pub(super) intent: Intent,
    pub(super) planner: Planner<'h>,
    /// For the next task.
    pub(super) presolved: Option<Presolved>,
    /// Where searches keep their states, if not in this process's memory.
    pub storage: Option<Storage>,
    /// Which solutions are counted and listed.
    pub listing: Listing,
}

impl<'h> Session<'h> {
    /// Some intents have a limit of their own, unless the settings have one.
    pub fn new(intent: Intent, mut settings: Settings, host: &'h dyn Host) -> Self {
        let time = match intent {
            Intent::Verify => Some(VERIFYING_TIME),
            Intent::Play => Some(ADVISING_TIME),
            _ => settings.is_anytime.then_some(IMPROVING_TIME),
        };
        if settings.max_states.is_none() && (settings.max_moves.is_none() || settings.is_anytime) {
            settings.max_time = settings.max_time.or(time);
        }
        Self {
            intent,
            planner: Planner::new(settings, host),
            presolved: None,
            storage: None,
            listing: Listing::default(),
        }
    }

    /// Goes on from what an earlier session on a like host has compiled.
    pub fn reuse(&mut self, code: Option<CodeCache>) {
        if let Some(code) = code {
            self.planner.cache = code;
        }
    }

    pub fn into_code(self) -> CodeCache {
        self.planner.cache
    }

    /// Refuses, once for all its instances, a puzzle that the settings do not fit.
    pub fn admit(&self, puzzle: &Puzzle) -> Result<(), Diagnostic> {
        let (algorithm, program) = (self.planner.settings.algorithm, &puzzle.program);
        let question = &Question::new(&puzzle.print);
        self.listing.admit(program)?;
        let (solves, extra) = match self.intent {
            Intent::Solve { lists_all, extra } => {
                let solves = question.needs_solving() || puzzle.print.is_none();
                if solves || lists_all {
                    algorithm.for_solving(program)?;
                }
                (solves, extra)
            }
            Intent::Explore { extra } => {
                match question.needs_solving() {
                    true => algorithm.for_solving(program)?,
                    false => algorithm.for_exploring()?,
                };
                (question.needs_solving(), extra)
            }
            Intent::Any => return Ok(()),
            Intent::Verify => return algorithm.must_be_optimal("compare a sequence with the best"),
            Intent::Analyze => return algorithm.for_analyzing(program),
            Intent::Play if algorithm == Algorithm::Dfs => {
                let message =
                    "hints need an optimal solution, which depth-first search does not give";
                return Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message));
            }
            Intent::Play if !program.has_aim() => {
                return Ok(());
            }
            Intent::Play => return algorithm.for_solving(program).map(drop),
        };
        let demand = Demand {
            algorithm,
            question,
            solves,
            extra,
        };
        (self.storage.iter()).try_for_each(|storage| storage.admit(program, &demand))
    }

    /// The next search of this task gives that solution, as one that is not proved optimal.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    pub fn adopt(&mut self, task: &Task, found: &Incumbent) -> Result<(), RuntimeError> {
        self.presolved = Some(self.planner.adopt(task.instance, found)?);
        Ok(())
    }

    /// The searches that `work` makes share one deadline.
    pub fn search<T>(&mut self, task: &Task, work: impl FnOnce(&mut Search) -> T) -> T {
        let mut run = self.planner.run(task.instance);
        run.large = (self.storage.as_ref()).map(|storage| saved::place(storage, task));
        run.presolved = self.presolved.take();
        run.listing = self.listing;
        work(&mut Search { task: *task, run })
    }

    pub fn analyze(&mut self, task: &Task, detail: Detail) -> Result<Analysis, RuntimeError> {
        let settings = &mut self.planner.settings;
        if task.name.batch_size > 1 && settings.max_time.is_none() && settings.max_memory.is_none()
        {
            settings.max_states.get_or_insert(STATES_OF_A_LEVEL);
        }
        // After `--after` the start is no longer the one that the level draws.
        let has_pieces = task.name.batch_size == 1 && task.job.after.is_none();
        let level = has_pieces.then(|| task.puzzle.level_of(task.instance));
        self.planner.analyze(task.instance, level.flatten(), detail)
    }

    /// Compares a sequence with the best, if it was legal and there is something to reach.
    pub fn look_back(
        &mut self,
        task: &Task,
        verification: &Verification,
    ) -> Option<Result<Hindsight, Halt>> {
        let (instance, path) = (task.instance, &verification.path);
        let score = match verification.ending {
            SequenceEnd::Solved(score) => Some(score),
            SequenceEnd::Unfinished(_) if !instance.program.goals.is_empty() => None,
            _ => return None,
        };
        Some(inspect::look_back(&mut self.planner, instance, path, score))
    }

    /// For searches on another thread, which cannot ask the host.
    pub(super) fn standalone_settings(&self) -> Settings {
        let (settings, host) = (&self.planner.settings, self.planner.host);
        Settings {
            threads: settings.threads.or_else(|| Some(host.cores())),
            max_memory: settings.max_memory.or_else(|| host.memory()),
            ..settings.clone()
        }
    }
}
