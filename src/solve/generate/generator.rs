//! What all the threads that search a family share, and the choice of how to search it.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::criteria::Criteria;
use super::enumeration::{STATES_OF_A_COHORT, enumerate};
use super::examiner::{Examiner, Setback};
use super::family::{FamilySize, LevelFamily};
use super::local_search::search_locally;
use super::{Brief, Campaign, Direction, Harvest, Strategy};
use crate::lang::check::{self, Variation};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Interpreter;
use crate::lang::model::{ConstantId, Constraint, Instance, Program, Reads};
use crate::search::{Control, Shortcut};
use crate::solve::{Algorithm, Halt, Host, Limit, OneCore, Phase, RuntimeError, Settings, Trust};

const USUAL_BUDGET: u64 = 1_000_000;
/// Unless a limit is given.
const TIME_OF_LOCAL_SEARCH: Duration = Duration::from_secs(10);
const TIME_OF_ENUMERATION: Duration = Duration::from_secs(120);
/// Unless a limit is given, a family is enumerated if that is reckoned to take no longer.
const SHORT_ENUMERATION: Duration = Duration::from_secs(30);

/// What work is reckoned to take, in microseconds. No clock is asked, so that the choice repeats.
const PER_BRANCH: f64 = 0.05;
const PER_LEVEL: f64 = 4.0;
const PER_SEARCH: f64 = 50.0;
const PER_COMPILING: f64 = 3000.0;
const PER_INTERPRETED_STATE: f64 = 5.0;
const PER_NATIVE_STATE: f64 = 0.2;
const SAMPLES: u64 = 8;

pub struct Generator<'a> {
    pub brief: &'a Brief,
    pub variation: &'a Variation<'a>,
    pub family: LevelFamily,
    pub criteria: Criteria<'a>,
    /// Whether they read a constant that differs from level to level.
    pub criteria_read_level: bool,
    /// Whether they can be graded from the distances in a graph that several starts share.
    pub shares_graphs: bool,
    /// With the constraints that the start of a level may break.
    pub rules_of_starts: Arc<Program>,
    /// With those that read the state. The others would keep levels from sharing compiled moves.
    pub rules_of_searches: Arc<Program>,
    /// The constants that the moves and the goal read, and that differ from level to level.
    basis: Vec<ConstantId>,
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
    (brief, direction): (&Brief, Direction),
    settings: &Settings,
    host: &dyn Host,
    report: &mut dyn FnMut(&Harvest),
) -> Result<Harvest, RuntimeError> {
    let mut rng = Rng::with_seed(brief.seed);
    host.enter(Phase::Beginning);
    host.enter(Phase::Holding);
    let mut generator = Generator::new(variation, (brief, direction), settings, host, &mut rng)?;
    let is_unlimited = settings.max_time.is_none() && settings.max_states.is_none();
    generator.limit_time(is_unlimited.then_some(TIME_OF_ENUMERATION));
    let strategy = generator
        .strategy(settings, &mut rng)
        .or_else(|it| it.into_limit().map(|_| Strategy::LocalSearch))?;
    generator.limit_time(
        (is_unlimited && strategy == Strategy::LocalSearch).then_some(TIME_OF_LOCAL_SEARCH),
    );
    let mut campaign = match Campaign::new(&generator, strategy, rng.fork(), report) {
        Ok(campaign) => campaign,
        Err(halt) => {
            return Err(halt
                .into_limit()
                .map_or_else(|it| it, |_| RuntimeError::internal("no search began")));
        }
    };
    let ended = match strategy {
        Strategy::Enumeration => enumerate(&mut campaign),
        Strategy::LocalSearch => search_locally(&mut campaign, &mut rng),
    };
    let limit = match ended.err().map(Halt::into_limit).transpose()? {
        Some(Limit::Interrupt) => Some(
            generator
                .settings
                .interruption(&generator.control, host)
                .into_limit()
                .unwrap_or(Limit::Interrupt),
        ),
        limit => limit,
    };
    Ok(Harvest {
        is_finished: limit.is_none(),
        limit,
        ..campaign.harvest()
    })
}

pub fn can_vary(variation: &Variation) -> bool {
    LevelFamily::new(variation).is_ok_and(|it| !it.own.is_empty())
}

impl<'a> Generator<'a> {
    fn new(
        variation: &'a Variation<'a>,
        (brief, direction): (&'a Brief, Direction),
        settings: &Settings,
        host: &dyn Host,
        rng: &mut Rng,
    ) -> Result<Self, Diagnostic> {
        let (began, own) = (Instant::now(), &variation.own);
        let criteria = Criteria::new(variation.puzzle(), direction);
        let mut family = LevelFamily::new(variation)?;
        admit(brief, &family, &criteria, settings, &own.program)?;
        let mut trial = variation.fork()?;
        trial.instance(family.items(&family.own))?;
        let is_own_valid = own
            .starts
            .first()
            .is_some_and(|it| matches!(Interpreter::new(own).broken_constraint(it), Ok(None)));
        let rules_of_starts = keeping(&own.program, |reads| {
            !is_own_valid
                || !reads.variables.is_empty()
                || reads.constants.iter().any(|&it| trial.changes(it))
                || trial.changes_board()
        });
        let rules_of_searches = keeping(&own.program, |reads| !reads.variables.is_empty());
        let basis =
            &rules_of_searches.constants_of_moves() | &rules_of_searches.constants_of_goal();
        let mut basis = Vec::from_iter(basis.into_iter().filter(|&it| trial.changes(it)));
        // The classes of `unordered` decide which states a graph takes for one.
        let mut classes = Reads::default();
        (own.program.unordered.iter().flat_map(|it| &it.by)).for_each(|it| classes.expr(it));
        basis.extend(classes.constants);
        let criteria_read_level = criteria.read_level(&trial);
        family.find_carried(rng, |family, level| {
            let other = trial.instance(family.items(level)).ok()?;
            Some(differ_only_in_start(own, &other, &basis))
        });
        let threads = settings.threads.unwrap_or_else(|| host.cores());
        let budget = brief.budget.unwrap_or(USUAL_BUDGET);
        Ok(Self {
            brief,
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
            rules_of_starts,
            rules_of_searches,
            basis,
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

    pub fn differ_only_in_start(&self, a: &Instance, b: &Instance) -> bool {
        differ_only_in_start(a, b, &self.basis)
    }

    /// Enumerates where that is reckoned to end within the limits.
    fn strategy(&self, limits: &Settings, rng: &mut Rng) -> Result<Strategy, Halt> {
        let FamilySize {
            levels,
            cohorts,
            branches,
        } = self.family.size(rng);
        let searches = if self.shares_graphs {
            cohorts.min(levels)
        } else {
            levels
        };
        let fits = |states_of_a_search: f64| {
            let states = states_of_a_search.max(levels / searches.max(1.0));
            let natively =
                PER_COMPILING * (cohorts / searches.max(1.0)).min(1.0) + PER_NATIVE_STATE * states;
            let search = PER_SEARCH + natively.min(PER_INTERPRETED_STATE * states);
            let micros = PER_BRANCH * branches + PER_LEVEL * levels + search * searches;
            let is_quick = |time: Duration| micros <= time.as_micros() as f64;
            states <= STATES_OF_A_COHORT as f64
                && match limits.max_states {
                    // The limit on time must not decide, or it would change the levels of a run that it never stops.
                    Some(most) => levels + states * searches + branches / 100.0 <= most as f64,
                    None => is_quick(limits.max_time.unwrap_or(SHORT_ENUMERATION)),
                }
        };
        let is_small = fits(0.0) && (searches < SAMPLES as f64 || fits(self.mean_states(rng)?));
        Ok(if is_small {
            Strategy::Enumeration
        } else {
            Strategy::LocalSearch
        })
    }

    /// In the search of a random level.
    fn mean_states(&self, rng: &mut Rng) -> Result<f64, Halt> {
        let mut examiner = Examiner::new(self)?;
        for _ in 0..SAMPLES {
            let level = self
                .family
                .random_level(rng)
                .unwrap_or_else(|| self.family.own.clone());
            if let Err(Setback::Halted(halt)) =
                examiner.instance(&level).and_then(|it| examiner.grade(&it))
            {
                return Err(halt);
            }
        }
        Ok(examiner.counts.states as f64 / SAMPLES as f64)
    }
}

fn differ_only_in_start(a: &Instance, b: &Instance, basis: &[ConstantId]) -> bool {
    a.board == b.board
        && a.domains == b.domains
        && basis
            .iter()
            .all(|it| a.constants[it.0] == b.constants[it.0])
}

/// The rules with only those constraints that pass a test of what they read.
fn keeping(program: &Program, is_kept: impl Fn(&Reads) -> bool) -> Arc<Program> {
    let mut program = program.clone();
    program.constraints.retain(
        |Constraint {
             condition, clauses, ..
         }| {
            let mut reads = Reads::default();
            (clauses.iter().map(|it| it.expr()).chain([condition])).for_each(|it| reads.expr(it));
            is_kept(&reads)
        },
    );
    Arc::new(program)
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
    brief: &Brief,
    family: &LevelFamily,
    criteria: &Criteria,
    settings: &Settings,
    program: &Program,
) -> Result<(), Diagnostic> {
    settings
        .algorithm
        .must_be_optimal("give a level's figures")?;
    if criteria.question.needs_solving() || brief.is_minimal {
        settings.algorithm.for_solving(program)?;
    } else {
        Algorithm::for_exploring(settings.algorithm)?;
    }
    let places = &family.params[0].places;
    let (message, label) = match () {
        () if family.own.is_empty() => ("there is nothing to vary", "this is empty"),
        () if brief.is_minimal && !family.has_pieces() => (
            "`--minimal` removes pieces, and there are none",
            "this is no grid, list or set",
        ),
        () => return Ok(()),
    };
    Err(Diagnostic::error(check::codes::CANNOT_VARY, message).with_label(places.span, label))
}
