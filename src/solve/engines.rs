//! Runs a search on the engine that suits it, starting again on another where one gives up.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::replay::Stage;
use super::{Algorithm, Halt, Method, Phase, Promise, Run, RuntimeError, codes};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Interrupt, fuse};
use crate::search::{Control, Shortcut, Stats};
use crate::solve::engine::{Abandonment, Engine, Refusal, Slowdown};

/// A millisecond or so of interpreting, in `Interpreter::work`. Compiling takes at least twice that.
const ALLOWANCE: u64 = 8000;
/// A wide state takes longer to compile for, and so gets another allowance for each so many fields.
const FIELDS_PER_ALLOWANCE: u64 = 8;
/// Where the moves are compiled already, and only the goal is still to pay.
const WARM_ALLOWANCE: u64 = 3000;
/// An allowance is looked at between states. This much more work ends even the first one.
const OVERDRAFT: u64 = 150_000;
/// Compiling that would take longer than this waits until the interpreter has had as long.
const SHORT_COMPILING: u64 = 500_000;

type Fuse = Box<dyn Fn() -> bool + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum EngineChoice {
    Auto,
    Interpreter,
    Native,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EngineUsed {
    /// The interpreter, because it was asked for.
    Interpreter,
    /// The interpreter, which finished before compiling could pay.
    Tiny,
    /// The interpreter, because the algorithm has no use for native code.
    Sufficient,
    /// The interpreter, because the puzzle could not be compiled.
    Fallback {
        span: Option<Span>,
        reason: String,
    },
    Native {
        compiling: Duration,
    },
}

/// What a search needs of its engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requirement {
    Successors,
    /// The lowered rules too, whichever engine runs the moves.
    Rules,
    Interpreter,
    /// The interpreter, going through a list that states share only once.
    SharedTargets,
}

/// How one search was made, and what it took.
#[derive(Clone, Debug)]
pub struct RunStats {
    pub method: Method,
    pub engine: EngineUsed,
    pub bits_per_state: u64,
    pub derivations: Vec<String>,
    pub promises: Vec<Promise>,
    /// The searches that were given up before this one, each with the states that it visited.
    pub attempts: Vec<(Algorithm, u64)>,
    pub slowdowns: Vec<Slowdown>,
    pub stats: Stats,
    pub searching: Duration,
    pub memory_limit: Option<u64>,
}

impl RunStats {
    /// Takes in the time of a search that this one went on from.
    pub(super) fn follow(&mut self, first: &Self) {
        self.searching += first.searching;
        if let (EngineUsed::Native { compiling }, EngineUsed::Native { compiling: before }) =
            (&mut self.engine, &first.engine)
        {
            *compiling += *before;
        }
    }
}

impl Run<'_> {
    /// Calls `search` until an engine sees it through, so it must be safe to start again.
    pub(super) fn on_some_engine<T>(
        &mut self,
        method: Method,
        search: impl FnMut(&Stage) -> (T, Stats),
    ) -> Result<T, Halt> {
        self.on_engines(method, Requirement::Successors, search)
    }

    pub(super) fn on_engines<T>(
        &mut self,
        method: Method,
        need: Requirement,
        search: impl FnMut(&Stage) -> (T, Stats),
    ) -> Result<T, Halt> {
        self.host.enter(Phase::Preparing);
        let found = self.try_engines(method, need, search);
        self.host.enter(Phase::Reporting);
        found
    }

    fn try_engines<T>(
        &mut self,
        method: Method,
        need: Requirement,
        mut search: impl FnMut(&Stage) -> (T, Stats),
    ) -> Result<T, Halt> {
        let (instance, settings, mut control) =
            (self.instance, self.settings, self.control.clone());
        let limits = control.clone();
        let interrupt: Interrupt = &|| limits.check().is_err();
        let host = self.host;
        let interrupted = || settings.interruption(&limits, host);
        let starts = self.starts(interrupt)?;
        self.weigh_unordered()?;
        let (promises, trusted) = (self.promises(), self.trusted());
        let symmetries = self.symmetries(method, need != Requirement::Rules);
        let record = self.record.clone();
        let mut attempt = |engine: &Engine, used: EngineUsed, control: &Control| {
            let (began, memory_limit) = (Instant::now(), control.max_memory);
            let control = &Control {
                max_memory: memory_limit.map(|limit| host.room(limit)),
                ..control.clone()
            };
            host.enter(Phase::Searching);
            let stage = &Stage {
                host,
                memory_limit,
                instance,
                starts: &starts,
                engine,
                settings,
                control,
                interrupt,
                symmetries: &symmetries,
                trusted: &trusted,
            };
            let (found, stats) = match &record {
                Some(record) => record.accompany(stage, || search(stage)),
                None => search(stage),
            };
            let run_stats = RunStats {
                method,
                engine: used,
                bits_per_state: engine.bits_per_state(),
                derivations: engine.derivations(),
                promises: promises.clone(),
                attempts: Vec::new(),
                slowdowns: engine.slowdowns(stats.visited),
                stats,
                searching: began.elapsed(),
                memory_limit,
            };
            let stands = match engine.abandonment() {
                None => true,
                Some(Abandonment::Interrupted) => interrupt(),
                Some(Abandonment::AllowanceSpent | Abandonment::TooNarrow) => false,
            };
            stands.then_some((found, run_stats))
        };

        let interpreted = |interrupt| {
            Engine::interpreted(instance, &starts, interrupt).map(|it| it.merging(&symmetries))
        };
        let may_interpret = settings.engine == EngineChoice::Auto
            && need == Requirement::Successors
            && method != Method::LARGE;
        let mut finished = None;
        if may_interpret && !self.outgrew_interpreter {
            let overdraft = OnceLock::new();
            let gives_up = || overdraft.get().is_some_and(|it: &Fuse| it()) || interrupt();
            let plain = Engine::interpreted(instance, &starts, &gives_up)?.merging(&symmetries);
            if let Some((engine, used)) = self.tiny_engine(plain, method) {
                let allowed = engine.allowance();
                overdraft.get_or_init(|| Box::new(fuse(4 * allowed + OVERDRAFT)));
                finished = attempt(&engine, used, &control);
                *self.cache.work_interpreted(instance) += allowed - engine.allowance();
            }
        }
        self.outgrew_interpreter |= finished.is_none();
        let mut affordable = if may_interpret {
            SHORT_COMPILING
        } else {
            u64::MAX
        };
        while finished.is_none() {
            host.enter(Phase::Preparing);
            self.equip(&mut control, method);
            let (engine, used) = self
                .full_engine(interpreted(interrupt)?, need, affordable)?
                .ok_or_else(interrupted)?;
            let was_trial = used == EngineUsed::Tiny;
            finished = attempt(&engine, used, &control);
            affordable = u64::MAX;
            let wary = self.shortcuts - Shortcut::OF_REACHABLE_STATES;
            if finished.is_none()
                && !was_trial
                && std::mem::replace(&mut self.shortcuts, wary) == wary
            {
                return Err(RuntimeError::internal("a state does not fit its packing").into());
            }
        }
        let (found, run_stats) = finished.expect("the loop ends with a search");
        self.run_stats.push(run_stats);
        Ok(found)
    }

    /// For a first try that compiles nothing. The instances that have the same moves share an allowance.
    fn tiny_engine<'e>(
        &mut self,
        interpreted: Engine<'e>,
        method: Method,
    ) -> Option<(Engine<'e>, EngineUsed)> {
        match interpreted.with_cached_moves(self.shortcuts, self.cache) {
            Some(_) if method == Method::EXPLORING || self.cache.has_goal_of(self.instance) => None,
            Some(warm) => Some((
                warm.with_allowance(WARM_ALLOWANCE),
                EngineUsed::Native {
                    compiling: Duration::ZERO,
                },
            )),
            None => {
                let left =
                    (4 * ALLOWANCE).saturating_sub(*self.cache.work_interpreted(self.instance));
                let fields = interpreted.layout().maxima.len() as u64;
                let bulk = (fields / FIELDS_PER_ALLOWANCE).saturating_sub(2).max(1);
                let allowance = bulk * left.clamp(ALLOWANCE / 8, ALLOWANCE);
                Some((interpreted.with_allowance(allowance), EngineUsed::Tiny))
            }
        }
    }

    /// Gives a search that is not tiny the machine's threads and memory.
    fn equip(&self, control: &mut Control, method: Method) {
        control.threads = self.threads.unwrap_or_else(|| self.host.cores());
        if control.trace.is_some() {
            control.threads = 1;
        }
        control.max_memory = self.settings.max_memory.or_else(|| self.host.memory());
        control.progress = Arc::default();
        let by_cost = method != Method::EXPLORING && self.instance.program.has_costs();
        self.host.watch(&control.progress, by_cost);
    }

    /// The engine for a search that is not tiny, unless compiling is interrupted.
    fn full_engine<'e>(
        &mut self,
        interpreted: Engine<'e>,
        need: Requirement,
        affordable: u64,
    ) -> Result<Option<(Engine<'e>, EngineUsed)>, Diagnostic> {
        let began = Instant::now();
        let affordable = (self.settings.engine == EngineChoice::Auto).then_some(affordable);
        let compiled = match need {
            Requirement::Interpreter | Requirement::SharedTargets => {
                let engine = interpreted.sharing_targets(need == Requirement::SharedTargets);
                return Ok(Some((engine, EngineUsed::Sufficient)));
            }
            Requirement::Rules => interpreted.for_analysis(self.shortcuts, affordable, self.cache),
            _ if self.cache.has_backend() => {
                interpreted.compiled(self.shortcuts, affordable, self.cache)
            }
            _ => Err(no_backend()),
        };
        let (engine, refusal) = match compiled {
            Ok(native) if self.cache.has_backend() => {
                let compiling = began.elapsed();
                return Ok(Some((native, EngineUsed::Native { compiling })));
            }
            Ok(with_rules) => (with_rules, no_backend()),
            Err(refusal) => (interpreted, refusal),
        };
        match (refusal, self.settings.engine) {
            (Refusal::Interrupted, _) => Ok(None),
            (Refusal::Premature(work), _) => {
                Ok(Some((engine.with_allowance(work), EngineUsed::Tiny)))
            }
            (_, EngineChoice::Interpreter) => Ok(Some((engine, EngineUsed::Interpreter))),
            (Refusal::Unsupported { span, reason }, EngineChoice::Native) => {
                Err(not_compiled(span, &reason))
            }
            (Refusal::Unsupported { span, reason }, EngineChoice::Auto) => {
                Ok(Some((engine, EngineUsed::Fallback { span, reason })))
            }
        }
    }
}

fn no_backend() -> Refusal {
    let reason = "there is no code generator for this system".into();
    Refusal::Unsupported { span: None, reason }
}

fn not_compiled(span: Option<Span>, reason: &str) -> Diagnostic {
    let message = format!("this puzzle cannot run as native code: {reason}");
    let refusal = Diagnostic::error(codes::NOT_COMPILED, message)
        .with_help("without `--engine native` it runs on the interpreter, with the same answer");
    match span {
        Some(span) => refusal.with_label(span, "this cannot be compiled"),
        None => refusal,
    }
}
