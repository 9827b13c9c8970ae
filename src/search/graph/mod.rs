//! A space held whole, with every move, for questions that look backward from the goals.

mod builder;
mod fingerprint;
mod goal_distances;
mod open_list;
mod policy;

use std::ops::Range;

use super::Path;
use super::batch::nth;
use super::memory::{Budget, List};
pub use builder::chart;
pub use fingerprint::fingerprint;
pub use goal_distances::{GoalDistances, costs_to, distances_from_starts};
pub use policy::Policy;

pub use super::nodes::PathLength as Distance;

/// Stands for no node: the parent of a start, or the end of a move that leaves the graph.
const NOWHERE: u32 = u32::MAX;

/// How much of a space a graph holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphScope {
    Whole,
    /// The states within this many moves of a start.
    Within(u64),
    /// The states within this cost of a start, and those that their moves lead to.
    WithinCost(u64),
    /// Every optimal path to a goal, and whatever was met on the way.
    NearestGoals,
}

/// Nodes are numbered as they are met, which is breadth-first unless the scope goes by cost.
/// Of the states that share a key, a node holds the one that its path leads to.
pub struct ExplicitGraph {
    /// The node of each of the space's starts.
    pub starts: Vec<u32>,
    /// Each with its score.
    pub goals: List<(u32, i64)>,
    width: usize,
    has_costs: bool,
    states: List<u64>,
    nodes: List<GraphNode>,
    targets: List<u32>,
    costs: List<u64>,
    budget: Budget,
}

#[derive(Clone, Copy)]
struct GraphNode {
    first_edge: u32,
    edge_count: u32,
    parent: u32,
    /// The place of this state among its parent's successors.
    choice: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Its place among the successors of the state that it leaves.
    pub choice: u32,
    pub target: u32,
    pub cost: u64,
}

impl ExplicitGraph {
    pub fn nodes(&self) -> Range<u32> {
        0..self.nodes.len() as u32
    }

    pub fn state(&self, node: u32) -> &[u64] {
        nth(&self.states, self.width, node as usize)
    }

    /// The node from which this one was reached, unless it is a start.
    pub fn parent(&self, node: u32) -> Option<u32> {
        Some(self.nodes[node as usize].parent).filter(|&parent| parent != NOWHERE)
    }

    /// In move order.
    pub fn edges(&self, node: u32) -> impl Iterator<Item = Edge> {
        let node = self.nodes[node as usize];
        let edge = move |choice| {
            let place = (node.first_edge + choice) as usize;
            Edge {
                choice,
                target: self.targets[place],
                cost: if self.has_costs { self.costs[place] } else { 1 },
            }
        };
        (0..node.edge_count)
            .map(edge)
            .filter(|edge| edge.target != NOWHERE)
    }

    /// The path by which a node was reached.
    pub fn path_to(&self, node: u32) -> Path {
        let mut nodes: Vec<u32> =
            std::iter::successors(Some(node), |&it| self.parent(it)).collect();
        nodes.reverse();
        let start = self.starts.iter().position(|&start| start == nodes[0]);
        let choice = |&node: &u32| self.nodes[node as usize].choice;
        Path {
            start: start.expect("a node without a parent is a start"),
            choices: nodes[1..].iter().map(choice).collect(),
            states: (nodes.iter().flat_map(|&it| self.state(it)).copied()).collect(),
        }
    }
}
