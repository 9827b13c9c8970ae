//! Searches that a proof about the typed tree makes smaller. Each gives the path of plain search, or
//! declines and leaves the instance to the next.

use std::ops::ControlFlow::Break;

use super::answer::Solver;
use super::engine::{Effort, TaskAnalysis, Unwriting};
use super::engines::Requirement;
use super::replay::Stage;
use super::{Algorithm, Answer, EngineChoice, Evidence, Method, Proof, Run, RuntimeError, Solving};
use crate::analysis::{self, Monotone};
use crate::compile::layout::{Layout, Shape};
use crate::lang::model::{Domain, Instance, Set};
use crate::search::dominance::{DominanceSearch, Resource};
use crate::search::{
    self, Aim, Backward, Control, SearchResult, Shortcut, Stats, Stop, Unfinished,
};

/// In states, for the plain search that comes before running rewrites backward.
const FEW_TEXTS: u64 = 200;

type Reduced = Result<Option<Solving>, RuntimeError>;

impl Method {
    const SHARING: Self = Self::new(
        Algorithm::Bfs,
        "many states share a long list of targets, and it is gone through once",
    );
    const DOMINATING: Self = Self::new(
        Algorithm::Bfs,
        "a state is dropped where an earlier one is as good",
    );
    const UNWRITING: Self = Self::new(
        Algorithm::Bidirectional,
        "the moves replace parts of a list, and can be run backward",
    );
}

impl Run<'_> {
    fn may_reduce(&self, shortcut: Shortcut) -> bool {
        // These searches may meet a better value past a limit on moves, which plain search would not report.
        let is_cut = self.aim() == Aim::Best && self.settings.max_moves.is_some();
        self.shortcuts.contains(shortcut)
            && !is_cut
            && self.control.trace.is_none()
            && !self.instance.program.has_costs()
    }

    /// For where even a short plain search would take long.
    pub(super) fn reduce_at_once(&mut self, plain: Method, solver: &mut Solver) -> Reduced {
        if self.settings.engine == EngineChoice::Native {
            return Ok(None);
        }
        if self.may_reduce(Shortcut::SharedTargets)
            && !solver.wants_others()
            && analysis::shared_targets(self.instance)
                .iter()
                .any(Option::is_some)
        {
            let aim = self.aim();
            return self.reduced(
                Method::SHARING,
                Requirement::SharedTargets,
                Proof::Exhaustion,
                solver,
                |stage, conclude| {
                    conclude(DominanceSearch::new(stage.engine, &[], aim, stage.control).run());
                },
            );
        }
        let is_allowed =
            self.may_reduce(Shortcut::Predecessors) && self.instance.program.unordered.is_empty();
        let Some(system) = is_allowed
            .then(|| analysis::rewriting_system(self.instance))
            .flatten()
        else {
            return Ok(None);
        };
        let few = Some(FEW_TEXTS.min(self.first_node_budget));
        if let Break(solving) = self.plainly(plain, Requirement::Interpreter, solver, few)? {
            return Ok(Some(solving));
        }
        self.run_stats.pop();
        self.reduced(
            Method::UNWRITING,
            Requirement::Interpreter,
            Proof::NoMeeting,
            solver,
            |stage, conclude| {
                let space = &Unwriting::new(stage.engine, &system);
                conclude(search::meet(
                    stage.engine,
                    Backward { space, slowness: 1 },
                    stage.control,
                ));
            },
        )
    }

    pub(super) fn may_dominate(&self, solver: &Solver) -> bool {
        self.may_reduce(Shortcut::Dominance) && !solver.wants_others()
    }

    /// `most_states` leaves a space that stays large to the portfolio.
    pub(super) fn dominate(&mut self, solver: &mut Solver, most_states: Option<u64>) -> Reduced {
        let (aim, mut refuted) = (self.aim(), Vec::new());
        loop {
            let proved = analysis::monotone_variables(self.instance, &refuted);
            if proved.is_empty() {
                return Ok(None);
            }
            let (widened, mut exceeded) = (past_hazards(self.instance, &proved), None);
            let found = self.on_instance(&widened, |run| {
                run.reduced(
                    Method::DOMINATING,
                    Requirement::Successors,
                    Proof::Dominance,
                    solver,
                    |stage, conclude| {
                        let resources = Vec::from_iter(
                            proved.iter().map(|it| resource(it, stage.engine.layout())),
                        );
                        let control = &Control {
                            node_budget: most_states,
                            ..stage.control.clone()
                        };
                        let mut search =
                            DominanceSearch::new(stage.engine, &resources, aim, control);
                        conclude(search.run());
                        exceeded = search.exceeded;
                    },
                )
            })?;
            match (found, exceeded) {
                (None, Some(place)) => refuted.push(proved[place].preference),
                (None, None) => return Ok(None),
                (found, _) => {
                    let said = proved.iter().map(|it| sentence(it, self.instance));
                    self.run_stats
                        .last_mut()
                        .into_iter()
                        .for_each(|it| it.derivations.extend(said.clone()));
                    return Ok(found);
                }
            }
        }
    }

    /// An invariant says more than a search can of why there is no solution.
    pub(super) fn with_reasons(&mut self, mut solving: Solving) -> Solving {
        let is_unsolvable = matches!(solving.answer, Answer::Unsolvable);
        let Some(stats) = self
            .run_stats
            .last()
            .map(|it| it.stats)
            .filter(|_| is_unsolvable)
        else {
            return solving;
        };
        let reasons = self.on_engines(Method::REFUTING, Requirement::Rules, |stage| {
            let task = stage
                .engine
                .task(Effort::Glance)
                .filter(TaskAnalysis::is_complete);
            (
                task.and_then(|it| it.reasons(stage.settings.shortcuts)),
                stats,
            )
        });
        if let Ok(reasons) = reasons {
            self.run_stats.pop();
            solving.evidence.proof = reasons.map_or(Proof::Dominance, Proof::Reasons);
        }
        solving
    }

    /// `search` gives its result to its second argument.
    fn reduced(
        &mut self,
        method: Method,
        need: Requirement,
        proof: Proof,
        solver: &mut Solver,
        mut search: impl FnMut(&Stage, &mut dyn FnMut(SearchResult)),
    ) -> Reduced {
        let searched = self.on_engines(method, need, |stage| {
            let mut outcome = None;
            search(stage, &mut |found| {
                outcome = Some(concluded(found, &proof, solver, stage))
            });
            outcome.expect("every search has a result")
        });
        let found = searched.unwrap_or_else(|halt| Solving::unbegun(halt).map(Some))?;
        if found.is_none() {
            self.run_stats.pop();
        }
        Ok(found)
    }

    /// What `auto` does where there is an objective.
    pub(super) fn optimize(
        &mut self,
        plain: Method,
        solver: &mut Solver,
    ) -> Result<Solving, RuntimeError> {
        let is_hopeful = self.may_dominate(solver)
            && !analysis::monotone_variables(self.instance, &[]).is_empty();
        let mut node_budget = is_hopeful.then_some(self.first_node_budget);
        loop {
            if let Break(solving) =
                self.plainly(plain, Requirement::Successors, solver, node_budget.take())?
            {
                return Ok(solving);
            }
            self.run_stats.pop();
            if let Some(solving) = self.dominate(solver, None)? {
                return Ok(solving);
            }
        }
    }
}

fn concluded(
    found: SearchResult,
    proof: &Proof,
    solver: &mut Solver,
    stage: &Stage,
) -> (Reduced, Stats) {
    let stats = found.stats;
    if matches!(found.ending, Err(Unfinished::Stopped(Stop::Patience))) {
        return (Ok(None), stats);
    }
    let evidence = Evidence {
        proof: proof.clone(),
        ..Evidence::default()
    };
    let solving = |answer| {
        Some(Solving {
            answer,
            visited: stats.visited,
            evidence,
        })
    };
    (solver.confirm(found, stage).map(solving), stats)
}

/// The instance in which a move that a hazard would forbid is made, and so can be noticed.
fn past_hazards(instance: &Instance, proved: &[Monotone]) -> Instance {
    let mut widened = instance.clone();
    for it in proved {
        if let (Some((_, reach)), Some(Domain::Members(members))) =
            (it.hazard, &mut widened.domains[it.preference.variable])
            && let Some((first, last)) = members.as_range()
        {
            *members = Set::range(first.min(reach), last.max(reach));
        }
    }
    widened
}

fn resource(proved: &Monotone, layout: &Layout) -> Resource {
    let wants_less = proved.preference.wants_less;
    let Some((&Shape::Int { first, last }, field)) =
        layout.variables().nth(proved.preference.variable)
    else {
        unreachable!("a range of ints is one field");
    };
    let place = &layout.packing.places[field];
    let stored = |bound: i64| {
        let field = bound - Shape::int_base(first, last);
        match &place.values {
            None => field,
            Some(values) if wants_less => values.partition_point(|&it| (it as i64) < field) as i64,
            Some(values) => values.partition_point(|&it| it as i64 <= field) as i64 - 1,
        }
    };
    let flip = -i64::from(wants_less);
    Resource {
        word: place.word,
        shift: place.shift,
        mask: place.mask(),
        wants_less,
        is_strict: proved.is_strict,
        most_merit: proved
            .hazard
            .map_or(i64::MAX, |(bound, _)| stored(bound) ^ flip),
    }
}

fn sentence(proved: &Monotone, instance: &Instance) -> String {
    let name = &instance.program.variables[proved.preference.variable].name;
    let way = if proved.preference.wants_less {
        "lower"
    } else {
        "higher"
    };
    format!("a {way} `{name}` is never worse")
}
