//! The dead ends of a space, and its states that lie farthest from a goal.

use crate::lang::model::State;
use crate::search::graph::{Distance, GraphScope};
use crate::solve::state_graph::StateGraph;
use crate::solve::{ActionPath, Answer, Halt, Run};

const MOST_HARDEST_KEPT: usize = 100;

/// With an objective, the goals are the states that have its best value.
#[derive(Debug)]
pub struct Terrain {
    pub states: u64,
    pub goals: u64,
    /// The states from which no goal can be reached.
    pub dead_ends: u64,
    /// The first in move order of the shortest ways into a dead end.
    pub first_dead_end: Option<ActionPath>,
    /// Whether that way has met a goal already.
    pub passes_a_goal: bool,
    pub hardest: Option<Hardest>,
    pub(super) optimum: Option<Distance>,
}

/// The states whose optimal solutions are the worst.
#[derive(Debug)]
pub struct Hardest {
    pub cost: u64,
    pub moves: usize,
    pub count: u64,
    /// The first of them in breadth-first order.
    pub states: Vec<State>,
}

impl Run<'_> {
    pub fn terrain(&mut self) -> Result<Terrain, Halt> {
        crate::solve::Algorithm::Auto.for_solving(&self.instance.program)?;
        self.with_state_graph(GraphScope::Whole, Terrain::new)
    }
}

impl Terrain {
    pub(super) fn new(state_graph: &StateGraph) -> Result<Self, Halt> {
        let StateGraph {
            graph,
            goal_distances,
            ..
        } = state_graph;
        let at = |distance| {
            graph
                .nodes()
                .filter(move |&it| goal_distances.remaining(it) == distance)
        };
        let farthest = graph
            .nodes()
            .filter_map(|it| goal_distances.remaining(it))
            .max();
        let first_dead_end = at(None).next();
        let mut way_in = std::iter::successors(first_dead_end, |&node| graph.parent(node));
        Ok(Self {
            states: graph.nodes().len() as u64,
            goals: at(Some(Distance::START)).count() as u64,
            dead_ends: at(None).count() as u64,
            first_dead_end: first_dead_end
                .map(|it| state_graph.path_to(it))
                .transpose()?,
            passes_a_goal: way_in.any(|node| goal_distances.is_goal(node)),
            hardest: farthest.map(|distance| Hardest {
                cost: distance.cost,
                moves: distance.moves as usize,
                count: at(farthest).count() as u64,
                states: (at(farthest).take(MOST_HARDEST_KEPT))
                    .map(|node| state_graph.state(node))
                    .collect(),
            }),
            optimum: goal_distances.optimum,
        })
    }

    /// Whether the search backward from the goals found what the search forward did.
    pub(super) fn agrees_with(&self, answer: &Answer) -> bool {
        let forward = match answer {
            Answer::Solved { solution, .. } => {
                Some((solution.path.cost, solution.path.moves.len()))
            }
            _ => None,
        };
        forward == self.optimum.map(|it| (it.cost, it.moves as usize))
    }
}
