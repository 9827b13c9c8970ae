//! A small state graph, spelled out for drawing.

use super::state_graph::StateGraph;
use super::{Halt, Run};
use crate::lang::eval::Interpreter;
use crate::lang::model::State;
use crate::search::graph::GraphScope;

/// States are in breadth-first order.
#[derive(Debug, Default)]
pub struct Network {
    pub places: Vec<NetworkNode>,
    /// Whether it is the whole space. If not, nothing is known of dead ends and optimal paths.
    pub is_whole: bool,
}

#[derive(Debug)]
pub struct NetworkNode {
    pub state: State,
    pub shown: String,
    /// The state from which it was first reached. A start has none.
    pub parent: Option<usize>,
    pub depth: usize,
    pub is_goal: bool,
    pub is_dead_end: bool,
    pub is_optimal: bool,
    /// The cost and the moves of a best way on to a goal.
    pub remaining: Option<(u64, usize)>,
    pub links: Vec<NetworkEdge>,
}

#[derive(Debug)]
pub struct NetworkEdge {
    pub to: usize,
    pub label: String,
    pub cost: u64,
    pub is_optimal: bool,
}

impl Run<'_> {
    /// The whole space, or else the states within so many moves.
    pub fn network(&mut self, within: Option<u64>) -> Result<Network, Halt> {
        if let Some(most) = self.instance.moves_left() {
            return self.network_within_bound(within.unwrap_or(most), most);
        }
        let (program, is_whole) = (&self.instance.program, within.is_none());
        let has_aim = program.has_aim();
        // In part of a space, the best value that was met need not be the best.
        let knows_goals = is_whole || program.objective.is_none();
        self.with_state_graph(
            within.map_or(GraphScope::Whole, GraphScope::Within),
            |state_graph| {
                let mut interpreter = state_graph.stage.interpreter();
                let mut places: Vec<NetworkNode> = Vec::new();
                for node in state_graph.graph.nodes() {
                    let mut place =
                        state_graph.place(node, is_whole && has_aim, &mut interpreter)?;
                    place.depth = place.parent.map_or(0, |parent| places[parent].depth + 1);
                    place.is_goal &= knows_goals;
                    places.push(place);
                }
                Ok(Network { places, is_whole })
            },
        )
    }
}

impl StateGraph<'_> {
    fn place(
        &self,
        node: u32,
        is_judged: bool,
        interpreter: &mut Interpreter,
    ) -> Result<NetworkNode, Halt> {
        let (state, goal_distances) = (self.state(node), &self.goal_distances);
        let remaining = goal_distances.remaining(node).filter(|_| is_judged);
        let is_optimal = is_judged && goal_distances.is_on_optimal_path(node);
        let (moves, mut links) = (self.moves(&state, interpreter)?, Vec::new());
        for edge in self.graph.edges(node) {
            links.push(NetworkEdge {
                to: edge.target as usize,
                label: self.label(&state, &moves[edge.choice as usize], interpreter)?,
                cost: edge.cost,
                is_optimal: is_optimal && goal_distances.is_best(node, &edge),
            });
        }
        Ok(NetworkNode {
            shown: (interpreter.show(&state)).map_err(|fault| self.blame(&fault, node))?,
            state,
            parent: self.graph.parent(node).map(|parent| parent as usize),
            depth: 0,
            is_goal: goal_distances.is_goal(node),
            is_dead_end: is_judged && remaining.is_none(),
            is_optimal,
            remaining: remaining.map(|it| (it.cost, it.moves as usize)),
            links,
        })
    }
}
