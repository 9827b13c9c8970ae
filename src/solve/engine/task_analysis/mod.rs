//! What the ground rules say of one instance.

mod backward;
mod guidance;
mod names;
mod refutation;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use backward::NoWayBack;
pub use refutation::{Quantity, Reason};

use super::compile::Compiled;
use super::{Engine, Slowdown};
use crate::analysis::ground::{Change, Ground, Region, Slots, as_sums};
use crate::analysis::heuristic::{DeadPlaces, GapHeuristic, Sum};
use crate::analysis::{self, Invariants, Slides, Token, Tray};
use crate::compile::lower::Risk;
use crate::lang::model::MAX_ELEMENTS;
use crate::search::heuristic::Heuristic;
use crate::search::{Shortcut, Shortcuts, Space};
use names::FieldNames;

/// How hard to try for ground rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A few milliseconds at most.
    Glance,
    Study,
}

/// What holds of some moves, whatever the starts and the goal.
pub struct DomainAnalysis {
    pub slots: Slots,
    pub moves: Ground,
    tokens: Vec<Token>,
    names: FieldNames,
    /// For the latest starts, and so most likely for the next.
    latest: Mutex<Option<Arc<Refined>>>,
}

/// What holds of the moves where there is just one of each of some tokens.
struct Refined {
    /// For each token.
    is_unique: Vec<bool>,
    moves: Ground,
    invariants: OnceLock<Invariants>,
}

/// One for each `Effort`, once it has been tried for.
#[derive(Default)]
pub struct DomainAnalyses([OnceLock<Option<Arc<DomainAnalysis>>>; 2]);

pub struct TaskAnalysis<'a> {
    engine: &'a Engine<'a>,
    pub domain: Arc<DomainAnalysis>,
    pub goal: Ground,
}

/// A bound that costs next to nothing to set up.
pub struct DerivedHeuristic {
    pub heuristic: Box<dyn Heuristic>,
    /// What it measures, as a clause.
    pub description: String,
}

impl Effort {
    fn in_nodes(self) -> u64 {
        match self {
            Self::Glance => 1_000_000,
            Self::Study => 24_000_000,
        }
    }
}

impl<'a> Engine<'a> {
    fn domain(&self, effort: Effort) -> Option<Arc<DomainAnalysis>> {
        let Compiled { moves, .. } = self.compiled.as_ref()?;
        let glanced = (effort == Effort::Study)
            .then(|| self.domain(Effort::Glance))
            .flatten();
        if let Some(domain) = glanced.filter(|it| !it.moves.was_hurried) {
            return Some(domain);
        }
        let derive = || {
            let slots = Slots::new(&self.layout)?;
            let moves = Ground::of_moves(
                &moves.expand.rules,
                &slots,
                effort.in_nodes(),
                self.interrupt,
            )?;
            Some(Arc::new(DomainAnalysis {
                tokens: analysis::conserved(&moves, &slots),
                names: FieldNames::new(self.instance, &self.layout),
                latest: Mutex::default(),
                slots,
                moves,
            }))
        };
        let kept = &moves.domain_analyses.0[effort as usize];
        if kept.get().is_none() {
            let domain = derive();
            // The next instance has time of its own, and should not inherit a stunted analysis.
            (!(self.interrupt)()).then_some(())?;
            kept.get_or_init(|| domain);
        }
        kept.get()?.clone()
    }

    /// None without compiled rules, or where they are too tangled.
    pub fn task(&'a self, effort: Effort) -> Option<TaskAnalysis<'a>> {
        let domain = self.domain(effort).filter(|_| !self.starts.is_empty())?;
        let rules = &self.compiled.as_ref()?.goal.as_ref()?.rules;
        Some(TaskAnalysis {
            engine: self,
            goal: Ground::of_goal(rules, &domain.slots, effort.in_nodes() / 4, self.interrupt)?,
            domain,
        })
    }

    /// Whether it is proved that, in every reachable state, one move takes back any other.
    pub fn is_reversible(&self) -> bool {
        (self.domain(Effort::Study)).is_some_and(|domain| domain.is_reversible(&self.starts))
    }

    pub(super) fn variable_name(&self, variable: usize) -> &str {
        &self.instance.program.variables[variable].name
    }
}

impl DomainAnalysis {
    /// Whether a region has the wrong number of some token for every start.
    fn rules_out(&self, region: &Region, starts: &[u64]) -> bool {
        self.tokens.iter().any(|token| {
            let counts = token.count_in(region, &self.slots);
            (starts.chunks(self.slots.width))
                .all(|start| !counts.contains(&token.count(start, &self.slots)))
        })
    }

    /// It holds of every state that `is_like_a_start`.
    fn is_reversible(&self, starts: &[u64]) -> bool {
        (self.moves.escapes.iter()).all(|(escape, _)| self.rules_out(escape, starts))
            && analysis::is_reversible(&self.refined(starts).moves, &self.slots)
    }

    /// Whether it has as many of each token as one of the starts has.
    fn is_like_a_start(&self, state: &[u64], starts: &[u64]) -> bool {
        let slots = &self.slots;
        (starts.chunks(slots.width)).any(|start| {
            (self.tokens.iter()).all(|it| it.count(start, slots) == it.count(state, slots))
        })
    }

    fn refined(&self, starts: &[u64]) -> Arc<Refined> {
        let is_unique = |token: &Token| {
            (starts.chunks(self.slots.width)).all(|start| token.count(start, &self.slots) == 1)
        };
        let is_unique: Vec<bool> = self.tokens.iter().map(is_unique).collect();
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|it| it.is_unique != is_unique);
        Arc::clone(latest.get_or_insert_with(|| {
            let unique = self
                .tokens
                .iter()
                .zip(&is_unique)
                .filter(|it| *it.1)
                .map(|it| it.0);
            Arc::new(Refined {
                moves: analysis::with_unique(&self.moves, &Vec::from_iter(unique), &self.slots),
                is_unique,
                invariants: OnceLock::new(),
            })
        }))
    }

    fn tokens_by_variable(&self) -> impl Iterator<Item = &[Token]> {
        self.tokens.chunk_by(|a, b| a.variable == b.variable)
    }
}

impl TaskAnalysis<'_> {
    pub fn was_hurried(&self) -> bool {
        self.domain.moves.was_hurried
    }

    /// Whether the ground rules cover all that can happen on the way to a goal. Then there is no
    /// error on the way either. Nothing but `backward` may be relied on otherwise.
    pub fn is_complete(&self) -> bool {
        self.open_risk().is_none()
    }

    /// The first that keeps the analysis from being complete.
    pub fn open_risk(&self) -> Option<Risk> {
        let (domain, starts) = (&self.domain, self.engine.starts());
        let is_at_goal = |escape: &Region| {
            let mut cases = self.goal.rules.iter();
            cases.any(|case| case.is_exact && case.region.includes(escape, &domain.slots))
        };
        let on_the_way = (domain.moves.escapes.iter()).filter(|it| !is_at_goal(&it.0));
        let mut escapes = on_the_way.chain(&self.goal.escapes);
        escapes
            .find(|it| !domain.rules_out(&it.0, starts))
            .map(|it| it.1)
    }

    /// The first variable that some move changes in a way that is not known.
    pub fn untracked(&self) -> Option<Slowdown> {
        let mut changes = self.domain.moves.rules.iter().flat_map(|it| &it.changes);
        let (slot, _) = changes.find(|it| it.1 == Change::Unknown)?;
        let variable = self.domain.slots.origins[*slot].variable;
        Some(Slowdown::Untracked(
            self.engine.instance.program.variables[variable].name_span,
        ))
    }

    /// Proves that the puzzle's `estimate` is never too high and never fails, or says why not.
    /// The analysis must be complete.
    pub fn prove_estimate(&self) -> Result<(), &'static str> {
        const TANGLED: &str = "it is too tangled to be taken apart";
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        let (engine, effort) = (self.engine, Effort::Glance.in_nodes());
        let code = engine.compiled.as_ref().and_then(|it| it.estimate.as_ref());
        let rules = &code.ok_or(TANGLED)?.rules;
        let ground = Ground::of_goal(rules, slots, effort, engine.interrupt).ok_or(TANGLED)?;
        if !(ground.escapes.iter()).all(|it| self.domain.rules_out(&it.0, engine.starts())) {
            return Err("working it out might be an error");
        }
        let sums = as_sums(rules, slots).ok_or(TANGLED)?;
        let holds_for = |goal: &Ground| {
            (sums.iter())
                .all(|sum| analysis::is_consistent(sum, moves, goal, slots, engine.interrupt))
        };
        (holds_for(&self.goal) || self.closer_goal().is_some_and(|it| holds_for(&it)))
            .then_some(())
            .ok_or("it might be above 0 at a goal, or fall by more than a move costs")
    }

    /// With effort enough to look at every square of a map.
    fn closer_goal(&self) -> Option<Ground> {
        const NODES_PER_SQUARE: u64 = 64;
        let Engine {
            instance,
            compiled,
            interrupt,
            ..
        } = self.engine;
        let squares = instance
            .board
            .as_ref()
            .map_or(0, |it| it.cell_count().min(MAX_ELEMENTS));
        let effort = Effort::Study.in_nodes() / 4 + NODES_PER_SQUARE * squares;
        Ground::of_goal(
            &compiled.as_ref()?.goal.as_ref()?.rules,
            &self.domain.slots,
            effort,
            *interrupt,
        )
    }

    /// Why there is no solution, if the rules alone show it. The analysis must be complete.
    pub fn reasons(&self, allowed: Shortcuts) -> Option<Vec<Reason>> {
        let invariant = allowed
            .contains(Shortcut::Invariants)
            .then(|| self.refutation());
        invariant.flatten().or_else(|| {
            allowed
                .contains(Shortcut::DeadStates)
                .then(|| self.stranded())?
        })
    }

    pub fn dead_places(&self) -> Option<DeadPlaces> {
        let DomainAnalysis {
            slots,
            moves,
            tokens,
            ..
        } = &*self.domain;
        DeadPlaces::new(tokens, moves, &self.goal, slots)
    }

    /// The exact number of moves left, where every solution has the same.
    pub fn grading(&self) -> Option<DerivedHeuristic> {
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        let grading =
            analysis::grading(moves, &self.goal, slots).filter(|_| !self.engine.has_costs())?;
        let name = self
            .engine
            .variable_name(slots.origins[grading.group[0]].variable);
        Some(DerivedHeuristic {
            heuristic: Box::new(Sum::of_grading(&grading, slots)),
            description: format!("every move takes `{name}` one step toward what the goal fixes"),
        })
    }

    pub fn heuristics(&self) -> Vec<DerivedHeuristic> {
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        let distances = self.domain.tokens_by_variable().filter_map(|tokens| {
            let name = self.engine.variable_name(tokens[0].variable);
            Some(DerivedHeuristic {
                heuristic: Box::new(Sum::of_tokens(tokens, moves, &self.goal, slots)?),
                description: format!("what `{name}` holds must travel to where the goal wants it"),
            })
        });
        let links = slots.by_variable().into_iter().filter_map(|group| {
            let links = GapHeuristic::new(&group, moves, &self.goal, slots)?;
            let (name, joined) = (self.engine.variable_name(links.variable), links.joined);
            Some(DerivedHeuristic {
                heuristic: Box::new(links),
                description: format!("the goal wants other neighbours in `{name}`, and a move changes at most {joined} of the pairs"),
            })
        });
        distances.chain(links).collect()
    }

    pub fn slides(&self) -> Option<(Slides, Tray)> {
        let DomainAnalysis { slots, moves, .. } = &*self.domain;
        analysis::slides(moves, &self.goal, self.engine.starts(), slots)
            .filter(|_| !self.engine.has_costs())
    }
}
