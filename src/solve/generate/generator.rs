//! What all the threads that search a family share.

use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::criteria::Criteria;
use super::family::LevelFamily;
use super::plan::SearchPlan;
use super::rules::SharedRules;
use super::{Direction, GenerateOptions, Generation, GeneratorRun};
use crate::lang::check::{self, Variation};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::Program;
use crate::search::{Control, Shortcut};
use crate::solve::{Halt, Host, Limit, OneCore, Phase, RuntimeError, Settings, Trust};

const USUAL_BUDGET: u64 = 1_000_000;
/// Unless a limit is given.
const TIME_OF_LOCAL_SEARCH: Duration = Duration::from_secs(10);
const TIME_OF_ENUMERATION: Duration = Duration::from_secs(120);

pub struct Generator<'a> {
    pub options: &'a GenerateOptions,
    pub variation: &'a Variation<'a>,
    pub family: LevelFamily,
    pub criteria: Criteria<'a>,
    /// Whether they read a constant that differs from level to level.
    pub criteria_read_level: bool,
    /// Whether they can be graded from the distances in a graph that several starts share.
    pub shares_graphs: bool,
    pub rules: SharedRules,
    /// For each search of a candidate.
    pub settings: Settings,
    pub budget: u64,
    pub host: OneCore,
    /// For all of them together.
    pub control: Control,
    pub max_states: Option<u64>,
    pub began: Instant,
}

/// In `settings`, the limits on states and time are for the whole of it. `report` is told a few times
/// a second what has been found so far, on this thread.
pub fn generate(
    variation: &Variation,
    (options, direction): (&GenerateOptions, Direction),
    settings: &Settings,
    host: &dyn Host,
    report: &mut dyn FnMut(&Generation),
) -> Result<Generation, RuntimeError> {
    let mut rng = Rng::with_seed(options.seed);
    host.enter(Phase::Beginning);
    host.enter(Phase::Holding);
    let mut generator = Generator::new(variation, (options, direction), settings, host, &mut rng)?;
    let is_unlimited = settings.max_time.is_none() && settings.max_states.is_none();
    generator.limit_time(is_unlimited.then_some(TIME_OF_ENUMERATION));
    let plan = match generator.plan(settings, &mut rng) {
        Ok(plan) => plan,
        // The search will meet the same limit, and say so.
        Err(halt) => halt.into_limit().map(|_| SearchPlan::Enumerate)?,
    };
    let is_local = matches!(plan, SearchPlan::SearchLocally { .. });
    generator.limit_time((is_unlimited && is_local).then_some(TIME_OF_LOCAL_SEARCH));
    let mut run = GeneratorRun::new(&generator, rng.fork(), report)?;
    let limit = match run.follow(plan, &mut rng).err() {
        None => None,
        Some(Halt::Limit(limit)) if limit != Limit::Interrupt => Some(limit),
        Some(Halt::Mistake(mistake)) if mistake.diagnostic.code != check::codes::STOPPED => {
            return Err(mistake);
        }
        // Only the real host knows whether that was Ctrl-C or a lack of memory.
        Some(_) => Some(
            generator
                .settings
                .interruption(&generator.control, host)
                .into_limit()?,
        ),
    };
    Ok(Generation {
        is_finished: limit.is_none(),
        limit,
        ..run.generation()
    })
}

impl<'a> Generator<'a> {
    fn new(
        variation: &'a Variation<'a>,
        (options, direction): (&'a GenerateOptions, Direction),
        settings: &Settings,
        host: &dyn Host,
        rng: &mut Rng,
    ) -> Result<Self, Diagnostic> {
        let (began, own) = (Instant::now(), &variation.own);
        let criteria = Criteria::new(variation.puzzle(), direction);
        let mut family = LevelFamily::new(variation)?;
        admit(options, &family, &criteria, settings, &own.program)?;
        let mut trial = variation.fork()?;
        trial.instance(family.items(&family.own))?;
        let rules = SharedRules::new(&trial);
        let criteria_read_level = criteria.read_level(&trial);
        family.find_carried(rng, |family, level| {
            let other = trial.instance(family.items(level)).ok()?;
            Some(rules.differ_only_in_start(own, &other))
        });
        let threads = settings.threads.unwrap_or_else(|| host.cores());
        let budget = options.budget.unwrap_or(USUAL_BUDGET);
        Ok(Self {
            options,
            variation,
            family,
            criteria_read_level,
            shares_graphs: criteria.has_goal
                && criteria.question.is_of_distances()
                && own.program.objective.is_none()
                && settings.max_moves.is_none()
                && settings.shortcuts.contains(Shortcut::GoalTables),
            settings: of_a_candidate(settings, &own.program, threads, host),
            criteria,
            rules,
            budget: budget.min(settings.max_states.unwrap_or(u64::MAX)),
            host: OneCore::of(host),
            control: Control {
                threads,
                ..settings.control(host)
            },
            max_states: settings.max_states,
            began,
        })
    }

    fn limit_time(&mut self, time: Option<Duration>) {
        if let Some(time) = time {
            (self.settings.max_time, self.control.deadline) = (Some(time), Some(self.began + time));
        }
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.control.check().map_err(|_| self.interruption())
    }

    pub fn interruption(&self) -> Halt {
        self.settings.interruption(&self.control, &self.host)
    }
}

fn of_a_candidate(
    settings: &Settings,
    program: &Program,
    threads: usize,
    host: &dyn Host,
) -> Settings {
    let memory = settings.max_memory.or_else(|| host.memory());
    Settings {
        // `auto` looks at the clock, and remembers other instances.
        algorithm: (settings.algorithm.for_solving(program))
            .map_or(settings.algorithm, |it| it.algorithm),
        threads: Some(1),
        max_states: None,
        max_memory: memory.map(|it| it / threads as u64),
        // What is proved from one start would keep the code from serving others.
        shortcuts: settings.shortcuts
            - Shortcut::OF_REACHABLE_STATES
            - Shortcut::Products
            - Shortcut::BestSoFar,
        trust: Trust::Nothing,
        is_anytime: false,
        ..settings.clone()
    }
}

fn admit(
    options: &GenerateOptions,
    family: &LevelFamily,
    criteria: &Criteria,
    settings: &Settings,
    program: &Program,
) -> Result<(), Diagnostic> {
    settings
        .algorithm
        .must_be_optimal("give a level's figures")?;
    if criteria.question.needs_solving() || options.is_minimal {
        settings.algorithm.for_solving(program)?;
    } else {
        settings.algorithm.for_exploring()?;
    }
    let refusal = |message, label| {
        let span = family.params[0].places.span;
        Err(Diagnostic::error(check::codes::CANNOT_VARY, message).with_label(span, label))
    };
    if family.own.is_empty() {
        return refusal("there is nothing to vary", "this is empty");
    }
    if family.is_all_fixed() {
        return refusal(
            "there is nothing to vary",
            "all of this is fixed, or is the outer wall",
        );
    }
    if options.is_minimal && !family.has_pieces() {
        return refusal(
            "`--minimal` removes pieces, and there are none",
            "this is no grid, list or set",
        );
    }
    Ok(())
}
