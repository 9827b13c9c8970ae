//! The dead ends of a space, and its states that lie farthest from a goal.

use crate::lang::model::State;
use crate::search::graph::{Distance, Reach};
use crate::solve::atlas::Atlas;
use crate::solve::{Answer, Halt, Run, Trail};

const MOST_HARDEST_KEPT: usize = 100;

/// With an objective, the goals are the states that have its best value.
#[derive(Debug)]
pub struct Terrain {
    pub states: u64,
    pub goals: u64,
    /// The states from which no goal can be reached.
    pub dead_ends: u64,
    /// The first in move order of the shortest ways into a dead end.
    pub first_dead_end: Option<Trail>,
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
        self.with_atlas(Reach::Whole, Terrain::new)
    }
}

impl Terrain {
    pub(super) fn new(atlas: &Atlas) -> Result<Self, Halt> {
        let Atlas { graph, outlook, .. } = atlas;
        let at = |distance| {
            graph
                .nodes()
                .filter(move |&it| outlook.remaining(it) == distance)
        };
        let farthest = graph.nodes().filter_map(|it| outlook.remaining(it)).max();
        let first_dead_end = at(None).next();
        let mut way_in = std::iter::successors(first_dead_end, |&node| graph.parent(node));
        Ok(Self {
            states: graph.nodes().len() as u64,
            goals: at(Some(Distance::START)).count() as u64,
            dead_ends: at(None).count() as u64,
            first_dead_end: first_dead_end.map(|it| atlas.trail_to(it)).transpose()?,
            passes_a_goal: way_in.any(|node| outlook.is_goal(node)),
            hardest: farthest.map(|distance| Hardest {
                cost: distance.cost,
                moves: distance.moves as usize,
                count: at(farthest).count() as u64,
                states: (at(farthest).take(MOST_HARDEST_KEPT))
                    .map(|node| atlas.state(node))
                    .collect(),
            }),
            optimum: outlook.optimum,
        })
    }

    /// Whether the search backward from the goals found what the search forward did.
    pub(super) fn agrees_with(&self, answer: &Answer) -> bool {
        let forward = match answer {
            Answer::Solved { solution, .. } => {
                Some((solution.trail.cost, solution.trail.moves.len()))
            }
            _ => None,
        };
        forward == self.optimum.map(|it| (it.cost, it.moves as usize))
    }
}
