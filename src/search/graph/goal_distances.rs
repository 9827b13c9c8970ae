//! How far each node of a graph is from a goal, found by following the moves backward.

use super::open_list::OpenList;
use super::{Distance, Edge, ExplicitGraph};
use crate::search::memory::List;
use crate::search::{Control, Stop};

const NODES_BETWEEN_CHECKS: u32 = 1 << 14;

/// Only the goals with the best score count.
pub struct GoalDistances {
    /// Of an optimal path, if there is one.
    pub optimum: Option<Distance>,
    remaining: List<Distance>,
    is_on_optimal_path: List<bool>,
}

/// The moves into each node, those of one node together.
struct ReverseAdjacency {
    /// For each node where its moves begin, and then their total.
    firsts: List<u32>,
    sources: List<u32>,
    costs: List<u64>,
}

impl GoalDistances {
    pub fn new(graph: &ExplicitGraph, control: &Control) -> Result<Self, Stop> {
        let remaining = distances_to_goals(graph, control)?;
        let of_starts = graph.starts.iter().map(|&start| remaining[start as usize]);
        let mut goal_distances = Self {
            optimum: of_starts.min().filter(|&it| it != Distance::NONE),
            is_on_optimal_path: List::filled(remaining.len(), false, &graph.budget)?,
            remaining,
        };
        let mut waiting = List::new(&graph.budget);
        waiting.extend(&goal_distances.best_starts(graph))?;
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut goal_distances.is_on_optimal_path[node as usize], true) {
                continue;
            }
            for edge in graph
                .edges(node)
                .filter(|it| goal_distances.is_best(node, it))
            {
                waiting.push(edge.target)?;
            }
        }
        Ok(goal_distances)
    }

    /// A dead end has none.
    pub fn remaining(&self, node: u32) -> Option<Distance> {
        Some(self.remaining[node as usize]).filter(|&it| it != Distance::NONE)
    }

    pub fn is_goal(&self, node: u32) -> bool {
        self.remaining(node) == Some(Distance::START)
    }

    pub fn is_on_optimal_path(&self, node: u32) -> bool {
        self.is_on_optimal_path[node as usize]
    }

    /// Whether an edge begins a best way from its node to a goal.
    pub fn is_best(&self, node: u32, edge: &Edge) -> bool {
        let through = self.remaining(edge.target).map(|it| it.after(edge.cost));
        through.is_some() && through == self.remaining(node)
    }

    fn best_starts(&self, graph: &ExplicitGraph) -> Vec<u32> {
        let is_best =
            |start: &u32| self.optimum.is_some() && self.remaining(*start) == self.optimum;
        graph.starts.iter().copied().filter(is_best).collect()
    }
}

fn distances_to_goals(graph: &ExplicitGraph, control: &Control) -> Result<List<Distance>, Stop> {
    let incoming = ReverseAdjacency::new(graph, control)?;
    let mut remaining = List::filled(graph.nodes.len(), Distance::NONE, &graph.budget)?;
    let mut open_list = OpenList::new(&graph.budget);
    let best = graph.goals.iter().map(|&(_, score)| score).min();
    for &(goal, _) in graph.goals.iter().filter(|(_, score)| Some(*score) == best) {
        remaining[goal as usize] = Distance::START;
        open_list.add(goal, Distance::START)?;
    }
    while let Some((distance, layer)) = open_list.next(&remaining)? {
        for &node in layer.iter() {
            check_now_and_then(node, control)?;
            for place in incoming.firsts[node as usize]..incoming.firsts[node as usize + 1] {
                let source = incoming.sources[place as usize];
                let through = distance.after(*incoming.costs.get(place as usize).unwrap_or(&1));
                if through < remaining[source as usize] {
                    remaining[source as usize] = through;
                    open_list.add(source, through)?;
                }
            }
        }
    }
    Ok(remaining)
}

impl ReverseAdjacency {
    fn new(graph: &ExplicitGraph, control: &Control) -> Result<Self, Stop> {
        let mut firsts = List::filled(graph.nodes.len() + 1, 0, &graph.budget)?;
        for node in graph.nodes() {
            check_now_and_then(node, control)?;
            graph
                .edges(node)
                .for_each(|it| firsts[it.target as usize] += 1);
        }
        for node in graph.nodes() {
            firsts[node as usize + 1] += firsts[node as usize];
        }
        // Each entry is now the end of its node's run, which is filled from the back.
        let mut sources = List::filled(graph.targets.len(), 0, &graph.budget)?;
        let mut costs = List::filled(graph.costs.len(), 0, &graph.budget)?;
        for node in graph.nodes() {
            check_now_and_then(node, control)?;
            for edge in graph.edges(node) {
                let place = &mut firsts[edge.target as usize];
                *place -= 1;
                sources[*place as usize] = node;
                if graph.has_costs {
                    costs[*place as usize] = edge.cost;
                }
            }
        }
        Ok(Self {
            firsts,
            sources,
            costs,
        })
    }
}

fn check_now_and_then(node: u32, control: &Control) -> Result<(), Stop> {
    match node.is_multiple_of(NODES_BETWEEN_CHECKS) {
        true => control.check(),
        false => Ok(()),
    }
}
