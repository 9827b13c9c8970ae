//! Lists solutions that are nearly optimal, or that are more than one another's moves in another order.
//!
//! Depth-first searches of the graph take each length in turn. They know every state's distance to a
//! goal, so they enter none that is too far from one.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::analyze::varied;
use super::answer::Lister;
use super::state_graph::StateGraph;
use super::{Answer, Halt, Run, RuntimeError, Solution, Solving, Wanted, codes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Program, State};
use crate::search::graph::{Distance, Edge, GraphScope};
use crate::search::{Path, Stop};

const STEPS_BETWEEN_CHECKS: u32 = 1 << 12;
/// About what an entry of a set of sums takes, while the set grows.
const BYTES_PER_SUM: u64 = 128;

/// Which solutions are counted and listed. By default, all the optimal ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// How much more than the least they may cost.
    pub slack: Option<u64>,
    /// Whether only the first is kept of those that have the same labels in any order.
    pub is_distinct: bool,
}

/// The sum of a random number for each label, which is the same in any order.
type LabelSum = u128;

struct PathNode {
    node: u32,
    /// Its place among the successors of the one before.
    choice: u32,
    distance: Distance,
    labels: LabelSum,
    /// The last is the next to be tried.
    untried: Vec<Edge>,
    /// The least depth of a state on the path that kept some way on from here from being taken.
    blocked_by: usize,
}

struct PathLister<'a, 'l> {
    state_graph: &'a StateGraph<'a>,
    listing: Listing,
    first: &'a Solution,
    each: Option<&'a mut Lister<'l>>,
    listed: u64,
    steps: u32,
    /// Where a state counts the moves that are left, the states without that.
    identities: IndexSet<State>,
    label_numbers: FxHashMap<String, LabelSum>,
    labels_of_nodes: FxHashMap<u32, Vec<LabelSum>>,
    sums_listed: FxHashSet<LabelSum>,
    rng: Rng,
}

impl Listing {
    pub fn admit(self, program: &Program) -> Result<(), Diagnostic> {
        let (Some(1..), Some(objective)) = (self.slack, &program.objective) else {
            return Ok(());
        };
        let message = "`--within` compares costs, and this puzzle compares values first";
        Err(Diagnostic::error(codes::UNFIT_ALGORITHM, message)
            .with_label(objective.value.span, "its objective")
            .with_help("make the values that will do a `goal`, in the place of the objective"))
    }
}

impl Run<'_> {
    pub(super) fn solve_with_alternatives(
        &mut self,
        mut wanted: Wanted,
    ) -> Result<Solving, RuntimeError> {
        let (listing, count) = (std::mem::take(&mut self.listing), wanted.count);
        let solving = self.solve(Wanted { count, each: None });
        self.listing = listing;
        let mut solving = solving?;
        solving.evidence.listing = listing;
        let Answer::Solved {
            solution,
            cut_short: cut_short @ None,
        } = &mut solving.answer
        else {
            return Ok(solving);
        };
        let program = &self.instance.program;
        let scope = match listing
            .slack
            .map(|it| it.saturating_add(solution.path.cost))
        {
            _ if program.objective.is_some() => GraphScope::Whole,
            None => GraphScope::NearestGoals,
            Some(most) if program.has_costs() => GraphScope::WithinCost(most),
            Some(most) => GraphScope::Within(most),
        };
        // A state that comes twice could not be told from two that `unordered` takes for one.
        let unfolded = (!program.unordered.is_empty())
            .then(|| varied(self.instance, |it| it.unordered.clear()));
        let listed = self.on_instance(unfolded.as_ref().unwrap_or(self.instance), |run| {
            run.unordered = None;
            run.with_state_graph(scope, |it| {
                PathLister::new(it, listing, solution, wanted.each.as_deref_mut()).run()
            })
        });
        match listed {
            Ok(count) => solving.evidence.alternatives = Some(count),
            Err(halt) => *cut_short = Some(halt.into_limit()?),
        }
        Ok(solving)
    }
}

impl<'a, 'l> PathLister<'a, 'l> {
    fn new(
        state_graph: &'a StateGraph<'a>,
        listing: Listing,
        first: &'a Solution,
        each: Option<&'a mut Lister<'l>>,
    ) -> Self {
        Self {
            state_graph,
            listing,
            first,
            each,
            listed: 0,
            steps: 0,
            identities: IndexSet::new(),
            label_numbers: FxHashMap::default(),
            labels_of_nodes: FxHashMap::default(),
            sums_listed: FxHashSet::default(),
            rng: Rng::with_seed(0),
        }
    }

    /// Gives how many were listed.
    fn run(mut self) -> Result<u64, Halt> {
        let StateGraph {
            graph,
            goal_distances,
            ..
        } = self.state_graph;
        let most = self
            .listing
            .slack
            .map(|it| it.saturating_add(self.first.path.cost));
        let sums_of_starts = Vec::from_iter(graph.starts.iter().map(|_| self.rng.u128(..)));
        let mut next = goal_distances.optimum;
        while let Some(length) = next.take() {
            for (start, &labels) in sums_of_starts.iter().enumerate() {
                if self.list(start, labels, length, &mut next)?.is_break() {
                    return Ok(self.listed);
                }
            }
            next = next.filter(|it| Some(it.cost) <= most);
        }
        Ok(self.listed)
    }

    /// Lists the solutions of just this length from one start, and lowers `next` to the next length.
    fn list(
        &mut self,
        start: usize,
        labels: LabelSum,
        length: Distance,
        next: &mut Option<Distance>,
    ) -> Result<ControlFlow<()>, Halt> {
        let StateGraph {
            graph,
            goal_distances,
            stage,
        } = self.state_graph;
        let (mut path, mut depths) = (Vec::<PathNode>::new(), FxHashMap::<u32, usize>::default());
        // From these every way on has been listed, whatever the path to them.
        let mut exhausted = FxHashSet::default();
        let mut arrival = Some((graph.starts[start], 0, Distance::START, labels));
        loop {
            self.steps = self.steps.wrapping_add(1);
            if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                stage.control.check().map_err(|it| stage.halt(it))?;
                stage.afford(BYTES_PER_SUM * (exhausted.len() + self.sums_listed.len()) as u64)?;
            }
            if let Some((node, choice, distance, labels)) = arrival.take()
                && let Some(remaining) = goal_distances.remaining(node)
            {
                let whole = Distance {
                    cost: distance.cost.saturating_add(remaining.cost),
                    moves: distance.moves + remaining.moves,
                };
                if whole > length {
                    *next = Some(next.map_or(whole, |it| it.min(whole)));
                } else if let (Some(&depth), Some(last)) =
                    (depths.get(&self.identity(node)), path.last_mut())
                {
                    last.blocked_by = last.blocked_by.min(depth);
                } else if !exhausted.contains(&(node, distance, labels)) {
                    let is_goal = goal_distances.is_goal(node);
                    let mut untried = Vec::from_iter(graph.edges(node).filter(|_| !is_goal));
                    untried.reverse();
                    depths.insert(self.identity(node), path.len());
                    path.push(PathNode {
                        node,
                        choice,
                        distance,
                        labels,
                        untried,
                        blocked_by: usize::MAX,
                    });
                    if is_goal && distance == length && self.report(start, &path)?.is_break() {
                        return Ok(Break(()));
                    }
                }
            }
            let Some(last) = path.last_mut() else {
                return Ok(Continue(()));
            };
            if let Some(edge) = last.untried.pop() {
                let labels = last
                    .labels
                    .wrapping_add(self.label(last.node, edge.choice)?);
                arrival = Some((
                    edge.target,
                    edge.choice,
                    last.distance.after(edge.cost),
                    labels,
                ));
            } else if let Some(left) = path.pop() {
                depths.remove(&self.identity(left.node));
                if self.listing.is_distinct && left.blocked_by >= path.len() {
                    exhausted.insert((left.node, left.distance, left.labels));
                }
                path.last_mut()
                    .iter_mut()
                    .for_each(|it| it.blocked_by = it.blocked_by.min(left.blocked_by));
            }
        }
    }

    fn identity(&mut self, node: u32) -> u32 {
        if self.state_graph.stage.instance.program.move_bound.is_none() {
            return node;
        }
        let mut state = self.state_graph.state(node);
        state.pop();
        self.identities.insert_full(state).0 as u32
    }

    fn label(&mut self, node: u32, choice: u32) -> Result<LabelSum, Halt> {
        if !self.listing.is_distinct {
            return Ok(0);
        }
        if !self.labels_of_nodes.contains_key(&node) {
            let (state, mut numbers) = (self.state_graph.state(node), Vec::new());
            let interpreter = &mut self.state_graph.stage.interpreter();
            for action in self.state_graph.moves(&state, interpreter)? {
                let label = self.state_graph.label(&state, &action, interpreter)?;
                numbers.push(
                    *self
                        .label_numbers
                        .entry(label)
                        .or_insert_with(|| self.rng.u128(..)),
                );
            }
            self.labels_of_nodes.insert(node, numbers);
        }
        Ok(self.labels_of_nodes[&node][choice as usize])
    }

    fn report(&mut self, start: usize, nodes: &[PathNode]) -> Result<ControlFlow<()>, Halt> {
        let (StateGraph { graph, stage, .. }, end) = (self.state_graph, &nodes[nodes.len() - 1]);
        if self.listing.is_distinct && !self.sums_listed.insert(end.labels) {
            return Ok(Continue(()));
        }
        if (stage.control.max_moves).is_some_and(|most| u64::from(end.distance.moves) > most) {
            return Err(stage.halt(Stop::Moves));
        }
        self.listed += 1;
        let Some(each) = &mut self.each else {
            return Ok(Continue(()));
        };
        let path = Path {
            start,
            choices: nodes[1..].iter().map(|it| it.choice).collect(),
            states: nodes
                .iter()
                .flat_map(|it| graph.state(it.node))
                .copied()
                .collect(),
        };
        let (best, count) = (self.first.best, self.first.count.clone());
        let score = stage
            .instance
            .program
            .objective
            .as_ref()
            .zip(best)
            .map(|(it, best)| it.score(best));
        let path = stage.confirm(&path, end.distance.cost, score)?;
        each(&Solution { path, best, count })
    }
}
