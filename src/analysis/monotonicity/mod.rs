//! Proves that more, or less, of some int variables is never worse.
//!
//! Of two states that differ only in those, the better then has every move of the other, to a state
//! that is as good again, and meets every error that the other would. That is a simulation. The
//! proof is an abstract interpretation of the typed tree, over trends and intervals.

mod expr;
mod statement;
mod trend;

use crate::lang::model::{Domain, Instance, Type, Value};
use trend::{Abstract, Bounds, Trend};

/// More int variables than this are not tried.
const MOST_CANDIDATES: usize = 16;
/// In expressions and statements, for all the tries together.
const MOST_WORK: u64 = 200_000;
/// An int without a domain stays within `FAR` for as many moves as memory can hold, if no move
/// changes it by more than `STEP`.
const FAR: i128 = 1 << 61;
const STEP: i128 = 1 << 30;

/// A variable, and which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preference {
    pub variable: usize,
    pub wants_less: bool,
}

#[derive(Clone, Debug)]
pub struct Monotone {
    pub preference: Preference,
    /// Whether a better value always ends in a better value of the objective.
    pub is_strict: bool,
    /// A bound of the domain that may forbid a move to the better state alone, and how far past it
    /// one move can go. The proof holds for a search in which no move does.
    pub hazard: Option<(i64, i64)>,
}

/// As many variables as can be proved together, with none of the `refuted` preferences.
pub fn monotone_variables(instance: &Instance, refuted: &[Preference]) -> Vec<Monotone> {
    let variables = instance.program.variables.iter().enumerate();
    let ints = variables.filter(|it| it.1.ty == Type::Int).map(|it| it.0);
    let candidates = Vec::from_iter(ints.take(MOST_CANDIDATES));
    let (mut proved, mut prover) = (Vec::<Monotone>::new(), MonotonicityProver::new(instance));
    loop {
        let mut widened = candidates.iter().flat_map(|&variable| {
            let both = [true, false].map(|wants_less| Preference {
                variable,
                wants_less,
            });
            let is_new = proved.iter().all(|it| it.preference.variable != variable);
            let tries = both
                .into_iter()
                .filter(|it| is_new && !refuted.contains(it));
            let with = |new| Vec::from_iter(proved.iter().map(|it| it.preference).chain([new]));
            let proofs = tries.filter_map(|it| prover.prove(&with(it)));
            proofs.min_by_key(|all| all.iter().filter(|it| it.hazard.is_some()).count())
        });
        match widened.next() {
            Some(more) => proved = more,
            None => return proved,
        }
    }
}

struct MonotonicityProver<'a> {
    instance: &'a Instance,
    /// For each constant that has been read, the bounds of the ints in it.
    constants: Vec<Option<Bounds>>,
    state: Vec<Abstract>,
    /// Those of the function or move in hand.
    locals: Vec<Abstract>,
    /// How many loops are around this point.
    loops: u32,
    /// Inside `??` or `defined`, where an error of the better state alone would become a value.
    is_caught: bool,
    work: u64,
}

impl<'a> MonotonicityProver<'a> {
    fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            constants: vec![None; instance.constants.len()],
            state: Vec::new(),
            locals: Vec::new(),
            loops: 0,
            is_caught: false,
            work: 0,
        }
    }

    fn prove(&mut self, preferences: &[Preference]) -> Option<Vec<Monotone>> {
        let (instance, program) = (self.instance, &self.instance.program);
        let mut before = Vec::from_iter(
            instance
                .domains
                .iter()
                .map(|it| Abstract::fixed(bounds_of(it.as_ref()))),
        );
        for (place, it) in preferences.iter().enumerate() {
            before[it.variable] = Abstract {
                trend: it.trend(),
                bounds: self.range_of(it.variable)?.unwrap_or(Bounds(-FAR, FAR)),
                strict: 1 << place,
                may_fail: false,
            };
        }
        let mut strict = self.goal(&before)?;
        let mut reach = Vec::from_iter(before.iter().map(|it| it.bounds));
        for declared in &program.moves {
            self.state.clone_from(&before);
            self.whole_move(declared)?;
            for (variable, after) in self.state.iter().enumerate() {
                after.trend.fits(before[variable].trend).then_some(())?;
                reach[variable] = reach[variable].hull(after.bounds);
            }
            for (place, it) in preferences.iter().enumerate() {
                strict &= self.state[it.variable].strict | !(1 << place);
            }
        }
        // A constraint is also asked about a state that is past a hazard.
        self.state.clone_from(&before);
        for it in preferences {
            self.state[it.variable].bounds = reach[it.variable];
        }
        self.constraints()?;
        let monotone = |(place, &preference): (usize, &Preference)| {
            let (Bounds(lowest, highest), wants_less) =
                (reach[preference.variable], preference.wants_less);
            let hazard = match self.range_of(preference.variable)? {
                None => (-lowest <= FAR + STEP && highest <= FAR + STEP).then_some(None)?,
                Some(Bounds(first, _)) if wants_less => Some((first, lowest)),
                Some(Bounds(_, last)) => Some((last, highest)),
            };
            Some(Monotone {
                preference,
                is_strict: strict >> place & 1 == 1,
                hazard: hazard
                    .filter(|it| it.0 != it.1)
                    .map(|it| (it.0 as i64, it.1 as i64)),
            })
        };
        preferences.iter().enumerate().map(monotone).collect()
    }

    /// That of its domain, or none for any int. A variable with gaps in its domain will not do.
    fn range_of(&self, variable: usize) -> Option<Option<Bounds>> {
        let is_near = |start: &Vec<Value>| i128::from(start[variable].int()).abs() <= FAR;
        match &self.instance.domains[variable] {
            Some(Domain::Members(members)) => members
                .as_range()
                .map(|it| Some(Bounds(it.0.into(), it.1.into()))),
            _ => self.instance.starts.iter().all(is_near).then_some(None),
        }
    }

    /// Gives the preferences, as bits, in which the objective is strict.
    fn goal(&mut self, state: &[Abstract]) -> Option<u32> {
        let program = &self.instance.program;
        state.clone_into(&mut self.state);
        for goal in &program.goals {
            self.expect(goal, Trend::Rises)?;
        }
        program.objective.as_ref().map_or(Some(0), |objective| {
            let wanted = if objective.maximize {
                Trend::Rises
            } else {
                Trend::Falls
            };
            Some(self.expect(&objective.value, wanted)?.strict)
        })
    }

    fn spend(&mut self) -> Option<()> {
        self.work += 1;
        (self.work <= MOST_WORK).then_some(())
    }
}

impl Preference {
    fn trend(self) -> Trend {
        if self.wants_less {
            Trend::Falls
        } else {
            Trend::Rises
        }
    }
}

/// Of the ints at any depth in a domain's values.
fn bounds_of(domain: Option<&Domain>) -> Bounds {
    match domain {
        None | Some(Domain::Any) => Bounds::ANY,
        Some(Domain::Members(members)) => Bounds::of(&Value::Set(members.clone())),
        Some(Domain::Tuple(parts)) => parts
            .iter()
            .fold(Bounds::NONE, |all, it| all.hull(bounds_of(Some(it)))),
        Some(Domain::List { element, .. } | Domain::Set { element, .. }) => {
            bounds_of(Some(element))
        }
        Some(Domain::Map { keys, value }) => {
            bounds_of(Some(value)).hull(Bounds::of(&Value::Set(keys.clone())))
        }
    }
}
