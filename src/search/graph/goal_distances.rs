//! How far each node of a graph is from a goal, found by following the moves backward.

use super::open_list::OpenList;
use super::{Distance, Edge, ExplicitGraph};
use crate::search::memory::{Budget, List};
use crate::search::{Control, Stop};

const STEPS_BETWEEN_CHECKS: u32 = 1 << 14;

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
        let best = graph.goals.iter().map(|&(_, score)| score).min();
        let goals = graph.goals.iter().filter(|(_, score)| Some(*score) == best);
        let edges_of = |node| graph.edges(node).map(move |it| (node, it.target, it.cost));
        let edges = || graph.nodes().flat_map(edges_of);
        let (nodes, budget) = (graph.nodes.len(), &graph.budget);
        let remaining = ReverseAdjacency::new(nodes, edges, graph.has_costs, budget, control)?
            .distances_to(goals.map(|it| it.0), budget, control)?;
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

    /// For each node, the number of its best ways to a goal. It stops at `i64::MAX`.
    pub fn solution_counts(&self, graph: &ExplicitGraph) -> Result<List<i64>, Stop> {
        let mut counts = List::filled(self.remaining.len(), 0_i64, &graph.budget)?;
        let mut nearest_first = List::new(&graph.budget);
        for node in graph.nodes().filter(|&it| self.remaining(it).is_some()) {
            nearest_first.push(node)?;
        }
        nearest_first.sort_unstable_by_key(|&node| self.remaining[node as usize].moves);
        for &node in nearest_first.iter() {
            let best = graph.edges(node).filter(|it| self.is_best(node, it));
            let ways = best.map(|edge| counts[edge.target as usize]);
            counts[node as usize] = ways.fold(self.is_goal(node).into(), i64::saturating_add);
        }
        Ok(counts)
    }

    fn best_starts(&self, graph: &ExplicitGraph) -> Vec<u32> {
        let is_best =
            |start: &u32| self.optimum.is_some() && self.remaining(*start) == self.optimum;
        graph.starts.iter().copied().filter(is_best).collect()
    }
}

/// For each node, the best way to it by the moves that the graph holds.
pub fn distances_from_starts(
    graph: &ExplicitGraph,
    control: &Control,
) -> Result<List<Distance>, Stop> {
    let turned = |node| graph.edges(node).map(move |it| (it.target, node, it.cost));
    let (edges, budget) = (|| graph.nodes().flat_map(turned), &graph.budget);
    ReverseAdjacency::new(graph.nodes.len(), edges, graph.has_costs, budget, control)?.distances_to(
        graph.starts.iter().copied(),
        budget,
        control,
    )
}

/// For a small graph, whose edges are each a source, a target and a cost: the least cost from each
/// node to a goal. There is no answer if one does not fit in an int.
pub fn costs_to<Edges: Iterator<Item = (usize, usize, u64)>>(
    goals: impl Iterator<Item = usize>,
    nodes: usize,
    edges: impl Fn() -> Edges,
) -> Option<Vec<Option<u64>>> {
    let (budget, control) = (&Budget::new(None), &Control::default());
    let edges = || edges().map(|(from, to, cost)| (from as u32, to as u32, cost));
    let incoming = ReverseAdjacency::new(nodes, edges, true, budget, control).ok()?;
    let distances = incoming.distances_to(goals.map(|it| it as u32), budget, control);
    let cost = |it: &Distance| (*it != Distance::NONE).then_some(it.cost);
    Some(distances.ok()?.iter().map(cost).collect())
}

impl ReverseAdjacency {
    fn new<Edges: Iterator<Item = (u32, u32, u64)>>(
        nodes: usize,
        edges: impl Fn() -> Edges,
        has_costs: bool,
        budget: &Budget,
        control: &Control,
    ) -> Result<Self, Stop> {
        let mut firsts = List::filled(nodes + 1, 0, budget)?;
        // A `for` would go through the nested iterators of `edges` several times as slowly.
        edges().enumerate().try_for_each(|(step, (_, target, _))| {
            firsts[target as usize] += 1;
            check_now_and_then(step as u32, control)
        })?;
        (0..nodes).for_each(|node| firsts[node + 1] += firsts[node]);
        // Each entry is now the end of its node's run, which is filled from the back.
        let count = firsts[nodes] as usize;
        let mut sources = List::filled(count, 0, budget)?;
        let mut costs = List::filled(if has_costs { count } else { 0 }, 0, budget)?;
        edges()
            .enumerate()
            .try_for_each(|(step, (source, target, cost))| {
                let place = &mut firsts[target as usize];
                *place -= 1;
                sources[*place as usize] = source;
                if has_costs {
                    costs[*place as usize] = cost;
                }
                check_now_and_then(step as u32, control)
            })?;
        Ok(Self {
            firsts,
            sources,
            costs,
        })
    }

    /// Dijkstra's algorithm.
    fn distances_to(
        &self,
        goals: impl Iterator<Item = u32>,
        budget: &Budget,
        control: &Control,
    ) -> Result<List<Distance>, Stop> {
        let mut remaining = List::filled(self.firsts.len() - 1, Distance::NONE, budget)?;
        let mut open_list = OpenList::new(budget);
        for goal in goals {
            remaining[goal as usize] = Distance::START;
            open_list.add(goal, Distance::START)?;
        }
        while let Some((distance, layer)) = open_list.next(&remaining)? {
            for &node in layer.iter() {
                check_now_and_then(node, control)?;
                for place in self.firsts[node as usize]..self.firsts[node as usize + 1] {
                    let source = self.sources[place as usize];
                    let through = distance.after(*self.costs.get(place as usize).unwrap_or(&1));
                    if through < remaining[source as usize] {
                        remaining[source as usize] = through;
                        open_list.add(source, through)?;
                    }
                }
            }
        }
        Ok(remaining)
    }
}

fn check_now_and_then(step: u32, control: &Control) -> Result<(), Stop> {
    match step.is_multiple_of(STEPS_BETWEEN_CHECKS) {
        true => control.check(),
        false => Ok(()),
    }
}
