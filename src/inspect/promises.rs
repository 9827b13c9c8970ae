//! Says which `unordered` lines are not proved, and looks for a state that shows a promise to be false.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::codes;
use super::probe::Probe;
use super::survey::Survey;
use crate::analysis::{Asymmetry, prove_unordered};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Outcome, Seen, fuse};
use crate::lang::model::{Expr, Map, State, Unordered, Value};
use crate::search::graph::costs_to;
use crate::solve::RuntimeError;

const GOES_WITHOUT: &str = "searches go without this";

pub fn broken(survey: &Survey, budget: u64) -> Vec<RuntimeError> {
    let program = &survey.instance.program;
    let estimate = program
        .estimate
        .as_ref()
        .filter(|_| program.objective.is_none());
    let mut found = Vec::from_iter(estimate.and_then(|it| too_high(it, survey, budget)));
    let budget = budget / program.unordered.len().max(1) as u64;
    let verdicts = prove_unordered(survey.instance, &|| false).unwrap_or_default();
    for (promise, verdict) in program.unordered.iter().zip(verdicts) {
        let Err(asymmetry) = verdict else {
            continue;
        };
        let mut finding =
            false_symmetry(promise, survey, budget).unwrap_or_else(|| unproved(promise).into());
        finding.diagnostic = match asymmetry {
            Asymmetry::Rule(span) => finding
                .diagnostic
                .with_label(span, "this may tell the items apart"),
            Asymmetry::TooHard(span) => finding
                .diagnostic
                .with_label(span, "this is too much to follow"),
        };
        found.push(finding);
    }
    found
}

fn unproved(promise: &Unordered) -> Diagnostic {
    Diagnostic::warning(codes::UNPROVED_UNORDERED, "`unordered` is not proved")
        .with_label(promise.span, GOES_WITHOUT)
        .with_help(
            "treat all the items alike, and do not depend on which comes first; or give `--trust`",
        )
}

fn too_high(estimate: &Expr, survey: &Survey, budget: u64) -> Option<RuntimeError> {
    let fuse = fuse(budget);
    let mut probe = Probe::new(survey.instance, budget, &fuse);
    for (node, cost) in costs_to_goal(survey) {
        let state = &survey.nodes[node].state;
        probe.handle(state);
        match probe.interpreter.evaluate(estimate, state) {
            _ if probe.is_spent() => break,
            Ok(Value::Int(promised)) if u64::try_from(promised).is_ok_and(|it| it > cost) => {
                let truth = match cost {
                    _ if survey.nodes[node].is_goal => "in a goal state".into(),
                    _ => format!("where a goal can be reached at cost {cost}"),
                };
                let warning = Diagnostic::warning(
                    codes::ESTIMATE_TOO_HIGH,
                    "the `estimate` is too high",
                )
                .with_label(estimate.span, format!("this is {promised} {truth}"))
                .with_help(
                    "it must never be more than the cost still to pay, so searches go without it",
                );
                let warning = warning.with_note("proved by the state below");
                return Some(RuntimeError::at(warning, survey.path_to(node), None));
            }
            Err(fault) if !fault.is_interruption() => {
                return Some(RuntimeError::of_fault(
                    &fault,
                    survey.instance,
                    survey.path_to(node),
                    None,
                ));
            }
            _ => {}
        }
    }
    None
}

/// The nodes from which a goal is known to be reached, cheapest first. In a sample the true
/// cost may be lower still, which only makes an estimate above it the more wrong.
fn costs_to_goal(survey: &Survey) -> Vec<(usize, u64)> {
    let nodes = || survey.nodes.iter().enumerate();
    let goals = nodes().filter(|it| it.1.is_goal).map(|it| it.0);
    let edges =
        || nodes().flat_map(|(from, it)| it.edges.iter().map(move |it| (from, it.to, it.cost)));
    let costs = costs_to(goals, survey.nodes.len(), edges).unwrap_or_default();
    let mut known = Vec::from_iter((0..).zip(costs).filter_map(|(node, it)| Some((node, it?))));
    known.sort_by_key(|it| it.1);
    known
}

fn false_symmetry(promise: &Unordered, survey: &Survey, budget: u64) -> Option<RuntimeError> {
    let (instance, fuse) = (survey.instance, fuse(budget));
    let mut probe = Probe::new(instance, budget, &fuse);
    let symmetries = (instance.program.unordered.iter())
        .map(|promise| SymmetryClaim::new(promise, &mut probe))
        .collect::<Option<Vec<_>>>()?;
    let symmetry = SymmetryClaim::new(promise, &mut probe)?;
    // A goal is where a broken promise shows most directly, and may be far down the list.
    let first_goal = survey.nodes.iter().position(|node| node.is_goal);
    for node in first_goal.into_iter().chain(0..survey.nodes.len()) {
        let state = &survey.nodes[node].state;
        let behaviour = StateBehaviour::of(state, &symmetries, &mut probe);
        for twin in symmetry.twins(state) {
            let other = StateBehaviour::of(&twin, &symmetries, &mut probe);
            if probe.is_spent() {
                return None;
            }
            if let Some(difference) = behaviour
                .as_ref()
                .zip(other)
                .and_then(|(it, other)| it.difference(&other))
            {
                let warning = unlike(promise, &twin, difference, survey);
                return Some(RuntimeError::at(warning, survey.path_to(node), None));
            }
        }
        if probe.is_spent() {
            break;
        }
    }
    None
}

fn unlike(promise: &Unordered, twin: &State, difference: &str, survey: &Survey) -> Diagnostic {
    let variable = &survey.instance.program.variables[promise.variable.0];
    let (name, ty, value) = (
        &variable.name,
        variable.ty.clone(),
        twin[promise.variable.0].clone(),
    );
    let reordered = Seen {
        span: promise.span,
        ty,
        value,
    }
    .brief(survey.instance.printer());
    Diagnostic::warning(
        codes::FALSE_UNORDERED,
        format!("`unordered` is false: the order of `{name}` matters"),
    )
    .with_label(promise.span, GOES_WITHOUT)
    .with_note(format!(
        "proved: the state below would count as one with `{name} = {reordered}`, but {difference}"
    ))
    .with_help(format!(
        "remove the line, or say which keys are alike with `unordered {name} by …`"
    ))
}

/// One `unordered`, with its `by` worked out.
struct SymmetryClaim {
    variable: usize,
    by: Option<Value>,
}

impl SymmetryClaim {
    fn new<'a>(promise: &'a Unordered, probe: &mut Probe<'a>) -> Option<Self> {
        let by = promise
            .by
            .as_ref()
            .map(|by| probe.interpreter.evaluate(by, &[]));
        Some(Self {
            variable: promise.variable.0,
            by: by.transpose().ok()?,
        })
    }

    /// The places of the items that may trade places, in groups.
    fn groups(&self, value: &Value) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<Option<Value>, Vec<usize>>::new();
        for place in 0..value.items().len() {
            let kind = |by: &Value| Some(by.items().nth(by.position_of_key(&value.key_at(place))?));
            groups
                .entry(self.by.as_ref().and_then(kind))
                .or_default()
                .push(place as usize);
        }
        groups.into_values().collect()
    }

    /// The states in which two neighbours of a group, with different values, have traded places.
    fn twins(&self, state: &State) -> impl Iterator<Item = State> {
        let items = Vec::from_iter(state[self.variable].items().iter());
        let groups = self.groups(&state[self.variable]);
        let pairs = groups
            .iter()
            .flat_map(|group| group.windows(2).map(|it| (it[0], it[1])));
        let pairs = Vec::from_iter(pairs.filter(|&(a, b)| items[a] != items[b]));
        pairs.into_iter().map(move |(a, b)| {
            let (mut twin, mut items) = (state.clone(), items.clone());
            items.swap(a, b);
            replace_items(&mut twin[self.variable], items);
            twin
        })
    }

    fn sort(&self, state: &mut State) {
        let mut items = Vec::from_iter(state[self.variable].items().iter());
        for group in self.groups(&state[self.variable]) {
            let mut sorted = Vec::from_iter(group.iter().map(|&place| items[place].clone()));
            sorted.sort();
            std::iter::zip(group, sorted).for_each(|(place, item)| items[place] = item);
        }
        replace_items(&mut state[self.variable], items);
    }
}

fn replace_items(collection: &mut Value, items: Vec<Value>) {
    *collection = match collection {
        Value::Map(map) => Map::new(map.keys().clone(), items).into(),
        _ => Value::List(Arc::new(items)),
    };
}

/// All that the promise says two states share.
struct StateBehaviour {
    keeps_constraints: bool,
    score: Option<i64>,
    /// With their costs, sorted within each state and among them.
    successors: Vec<(State, u64)>,
}

impl StateBehaviour {
    /// Gives `None` where any of it cannot be worked out.
    fn of(state: &State, symmetries: &[SymmetryClaim], probe: &mut Probe) -> Option<Self> {
        probe.handle(state);
        let mut behaviour = Self {
            keeps_constraints: probe.interpreter.broken_constraint(state).ok()?.is_none(),
            score: probe.interpreter.judge(state).ok()?,
            successors: Vec::new(),
        };
        for (_, outcome) in probe.attempts(state)? {
            match outcome {
                Outcome::Legal(mut next) => {
                    symmetries
                        .iter()
                        .for_each(|symmetry| symmetry.sort(&mut next.state));
                    behaviour.successors.push((next.state, next.cost));
                }
                Outcome::Illegal(_) => {}
                Outcome::Failed(_) => return None,
            }
        }
        behaviour.successors.sort();
        Some(behaviour)
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let tests = [
            (!other.keeps_constraints, "that one breaks a constraint"),
            (
                self.score.is_some() != other.score.is_some(),
                "only one of the two is a goal",
            ),
            (self.score != other.score, "their values differ"),
            (
                self.successors.len() != other.successors.len(),
                "one has more legal moves than the other",
            ),
            (
                !self.results().eq(other.results()),
                "their moves lead to different states",
            ),
            (
                self.successors != other.successors,
                "their moves have different costs",
            ),
        ];
        tests
            .into_iter()
            .find_map(|(differs, how)| differs.then_some(how))
    }

    fn results(&self) -> impl Iterator<Item = &State> {
        self.successors.iter().map(|(state, _)| state)
    }
}
