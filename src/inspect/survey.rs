//! A bounded search that keeps all that it sees: states, moves, and what stopped the other moves.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bounds::stray;
use super::gauge::Gauge;
use super::probe::Probe;
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Fault, Obstacle, Outcome, Rejection, Successor, fuse};
use crate::lang::model::{Instance, State, Type};
use crate::solve::{Action, ActionPath, RuntimeError};

pub struct Survey<'a> {
    pub instance: &'a Instance,
    /// In the order in which they were met, so the starts come first.
    pub nodes: Vec<SurveyNode>,
    /// For each of the program's moves.
    pub tallies: Vec<MoveCounts>,
    pub coverage: Coverage,
    /// One for each start that breaks a constraint.
    pub broken_starts: Vec<Rejection>,
    /// The first error at each place in the text, of those that solving could meet.
    pub errors: Vec<RuntimeError>,
}

pub struct SurveyNode {
    pub state: State,
    /// The node that it was first reached from, and which of that one's edges led here.
    pub parent: Option<(usize, usize)>,
    pub edges: Vec<SurveyEdge>,
    pub is_goal: bool,
    /// From the goal, as a `Gauge` measures it.
    pub gap: u64,
    depth: u64,
}

pub struct SurveyEdge {
    pub action: Action,
    pub to: usize,
    pub cost: u64,
}

/// What came of trying one move.
#[derive(Clone, Debug, Default)]
pub struct MoveCounts {
    pub legal: u64,
    pub failed: u64,
    pub rejected: BTreeMap<(Span, Obstacle), u64>,
    /// For each variable, how many of those took one of its ints out of bounds.
    pub past_bound: BTreeMap<usize, u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// The states in which every move was tried.
    pub states: u64,
    /// Whether those are all that can be reached.
    pub is_whole: bool,
}

/// Breadth alone would never see what happens late in a large puzzle, so it gets only the
/// first half of the budget. The rest goes deep, and then towards the goal.
#[derive(Clone, Copy)]
enum VisitOrder {
    Shallowest,
    Deepest,
    Nearest,
}

struct Surveyor<'a, 'p> {
    survey: Survey<'a>,
    probe: Probe<'p>,
    gauge: &'p Gauge,
    numbers: FxHashMap<State, usize>,
    order: VisitOrder,
    waiting: BinaryHeap<Reverse<(Priority, usize)>>,
    /// Solving stops at a goal, so an error at or beyond one is no mistake.
    is_past_goals: bool,
    was_cut_short: bool,
}

/// Goals wait until no other state does.
type Priority = (bool, u64, u64);

impl<'a> Survey<'a> {
    pub fn new(instance: &'a Instance, budget: u64) -> Self {
        let (gauge, fuse) = (Gauge::of(instance, budget / 8), fuse(budget));
        let mut surveyor = Surveyor {
            survey: Self {
                instance,
                nodes: Vec::new(),
                tallies: vec![MoveCounts::default(); instance.program.moves.len()],
                coverage: Coverage {
                    states: 0,
                    is_whole: false,
                },
                broken_starts: Vec::new(),
                errors: Vec::new(),
            },
            probe: Probe::new(instance, budget, &fuse),
            gauge: &gauge,
            numbers: FxHashMap::default(),
            order: VisitOrder::Shallowest,
            waiting: BinaryHeap::new(),
            is_past_goals: false,
            was_cut_short: false,
        };
        surveyor.add_starts(budget / 4);
        surveyor.go_on(VisitOrder::Shallowest, budget / 2);
        surveyor.go_on(VisitOrder::Deepest, budget / 4 * 3);
        surveyor.go_on(VisitOrder::Nearest, budget);
        surveyor.survey.coverage.is_whole = surveyor.waiting.is_empty() && !surveyor.was_cut_short;
        surveyor.survey
    }

    pub fn path_to(&self, node: usize) -> ActionPath {
        let parents = std::iter::successors(self.nodes[node].parent, |(from, _)| {
            self.nodes[*from].parent
        });
        let steps: Vec<(usize, usize)> = parents.collect();
        let start = steps.last().map_or(node, |(start, _)| *start);
        let mut path = ActionPath::new(self.nodes[start].state.clone());
        for &(from, edge) in steps.iter().rev() {
            let SurveyEdge { action, to, cost } = &self.nodes[from].edges[edge];
            let state = self.nodes[*to].state.clone();
            path.push(action.clone(), Successor { state, cost: *cost });
        }
        path
    }

    pub fn starts(&self) -> impl Iterator<Item = &SurveyNode> {
        self.nodes.iter().take_while(|node| node.parent.is_none())
    }
}

impl MoveCounts {
    pub fn tried(&self) -> u64 {
        self.legal + self.failed + self.rejected.values().sum::<u64>()
    }

    fn reject(&mut self, rejection: &Rejection, instance: &Instance) {
        *self
            .rejected
            .entry((rejection.span, rejection.obstacle))
            .or_default() += 1;
        if let (Obstacle::Domain(variable), [seen]) = (rejection.obstacle, &rejection.values[..])
            && let Some(domain) = &instance.domains[variable.0]
            && stray(&seen.value, &seen.ty, domain).is_some_and(|it| *it.ty == Type::Int)
        {
            *self.past_bound.entry(variable.0).or_default() += 1;
        }
    }
}

impl Surveyor<'_, '_> {
    fn add_starts(&mut self, until: u64) {
        for (number, start) in self.survey.instance.starts.iter().enumerate() {
            if number > 0 && self.probe.spent() > until {
                self.was_cut_short = true;
                return;
            }
            self.probe.handle(start);
            match self.probe.interpreter.broken_constraint(start) {
                Ok(None) => {
                    let node = self.meet(start.clone(), None);
                    self.judge(node);
                }
                Ok(Some(rejection)) => self.survey.broken_starts.push(rejection),
                Err(fault) => self.fail(&fault, None, |_| ActionPath::new(start.clone())),
            }
        }
    }

    fn go_on(&mut self, order: VisitOrder, until: u64) {
        self.order = order;
        let waiting = std::mem::take(&mut self.waiting);
        waiting
            .into_iter()
            .for_each(|Reverse((_, node))| self.queue(node));
        while self.probe.spent() < until
            && let Some(Reverse(((is_goal, ..), node))) = self.waiting.pop()
        {
            self.is_past_goals |= is_goal;
            self.expand(node);
        }
    }

    fn expand(&mut self, node: usize) {
        let Some(attempts) = self.probe.attempts(&self.survey.nodes[node].state) else {
            self.was_cut_short = true;
            return;
        };
        self.survey.coverage.states += 1;
        let first_new = self.survey.nodes.len();
        for (action, outcome) in attempts {
            let tally = &mut self.survey.tallies[action.move_index];
            match outcome {
                Outcome::Legal(Successor { state, cost }) => {
                    tally.legal += 1;
                    let to = self.meet(state, Some((node, self.survey.nodes[node].edges.len())));
                    self.survey.nodes[node]
                        .edges
                        .push(SurveyEdge { action, to, cost });
                }
                Outcome::Illegal(rejection) => tally.reject(&rejection, self.survey.instance),
                Outcome::Failed(fault) => {
                    tally.failed += 1;
                    self.fail(&fault, Some(action), |survey| survey.path_to(node));
                }
            }
        }
        (first_new..self.survey.nodes.len()).for_each(|new| self.judge(new));
    }

    /// A state's number. One that is new is still to be judged.
    fn meet(&mut self, state: State, parent: Option<(usize, usize)>) -> usize {
        let nodes = &mut self.survey.nodes;
        *self.numbers.entry(state).or_insert_with_key(|state| {
            nodes.push(SurveyNode {
                state: state.clone(),
                parent,
                edges: Vec::new(),
                is_goal: false,
                gap: u64::MAX,
                depth: parent.map_or(0, |(from, _)| nodes[from].depth + 1),
            });
            nodes.len() - 1
        })
    }

    fn judge(&mut self, number: usize) {
        let node = &mut self.survey.nodes[number];
        let gap = self.gauge.measure(&node.state, &mut self.probe.interpreter);
        match self.probe.interpreter.judge(&node.state) {
            Ok(score) => (node.is_goal, node.gap) = (score.is_some(), gap),
            Err(fault) => self.fail(&fault, None, |survey| survey.path_to(number)),
        }
        // Past the budget the gauge may have been cut off.
        if self.probe.is_spent() {
            self.survey.nodes[number].gap = u64::MAX;
        }
        self.queue(number);
    }

    fn queue(&mut self, number: usize) {
        let node = &self.survey.nodes[number];
        let ends_search = node.is_goal && self.survey.instance.program.objective.is_none();
        // Among equals, always taking the first move would try nothing else.
        let lot = FxBuildHasher.hash_one(number as u64).swap_bytes();
        let priority = match self.order {
            VisitOrder::Shallowest => (ends_search, node.depth, 0),
            VisitOrder::Deepest => (ends_search, !node.depth, lot),
            VisitOrder::Nearest => (ends_search, node.gap, lot),
        };
        self.waiting.push(Reverse((priority, number)));
    }

    fn fail(
        &mut self,
        fault: &Fault,
        attempt: Option<Action>,
        path: impl FnOnce(&Survey) -> ActionPath,
    ) {
        self.was_cut_short |= fault.is_interruption();
        if fault.is_interruption() || self.is_past_goals {
            return;
        }
        let diagnostic = fault.to_diagnostic(self.survey.instance.printer());
        if self
            .survey
            .errors
            .iter()
            .all(|it| it.diagnostic.span() != diagnostic.span())
        {
            let mistake = RuntimeError::at(diagnostic, path(&self.survey), attempt);
            self.survey.errors.push(mistake);
        }
    }
}
