//! For every state of a graph, the first best move: a table that answers from any start.

use super::{ExplicitGraph, GoalDistances, NOWHERE};
use crate::search::Stop;
use crate::search::memory::List;
use crate::search::store::KeyTable;

pub struct Policy {
    /// Numbered as the nodes were.
    states: KeyTable,
    /// For each node, its choice and where that leads. A goal leads to itself.
    steps: List<(u32, u32)>,
}

impl Policy {
    /// The graph must be whole, and its space have no keys.
    pub fn new(graph: &ExplicitGraph, distances: &GoalDistances) -> Result<Self, Stop> {
        let (mut states, mut steps) = (
            KeyTable::new(graph.width, &graph.budget),
            List::new(&graph.budget),
        );
        for batch in graph.states.chunks(1024 * graph.width) {
            states.number(batch, &mut Vec::new())?;
        }
        for node in graph.nodes() {
            let best = graph.edges(node).find(|it| distances.is_best(node, it));
            let end = if distances.is_goal(node) {
                node
            } else {
                NOWHERE
            };
            steps.push(best.map_or((0, end), |it| (it.choice, it.target)))?;
        }
        Ok(Self { states, steps })
    }

    pub fn states(&self) -> u64 {
        self.steps.len() as u64
    }

    /// Those of the first optimal path, if the state is known and has one.
    pub fn choices_from(&self, state: &[u64]) -> Option<Vec<u32>> {
        let (mut node, mut choices) = (self.states.find(state)?, Vec::new());
        loop {
            let &(choice, next) = self.steps.get(node as usize)?;
            if next == node {
                return Some(choices);
            }
            choices.push(choice);
            node = next;
        }
    }
}
