//! The additive heuristic of Bonet and Geffner: what the goal would cost if no move took a value
//! away, and each condition had to be met by moves of its own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::analysis::ground::{Change, Ground, Region, Slots, Values};
use crate::compile::layout::BitField;
use crate::search::Abandoned;
use crate::search::guide::{FAR, Guide, Rater};
use crate::search::paired;

/// Every state costs about this many steps to rate.
const MOST_EDGES: usize = 30_000;
const GOAL: usize = 0;

/// An AND/OR graph. Its OR nodes are the goal, the slots' values, and sets of those.
pub struct AdditiveRelaxation {
    /// With the node of its first value.
    slots: Vec<(BitField, usize)>,
    /// For each node, the operators that need it.
    needed_by: Vec<Vec<u32>>,
    operators: Vec<Operator>,
    pub edges: usize,
}

struct Operator {
    needs: u32,
    cost: u32,
    gives: Vec<u32>,
}

struct Builder {
    graph: AdditiveRelaxation,
    sets: FxHashMap<(usize, Values), usize>,
}

impl AdditiveRelaxation {
    pub fn new(moves: &Ground, goal: &Ground, slots: &Slots) -> Option<Self> {
        let mut nodes = GOAL + 1;
        let numbered = |slot: usize| {
            nodes += slots.values(slot).len();
            (slots.places[slot].clone(), nodes - slots.values(slot).len())
        };
        let places = Vec::from_iter(
            (0..slots.len())
                .filter(|&it| !slots.is_wide(it))
                .map(numbered),
        );
        (places.len() == slots.len() && nodes <= MOST_EDGES).then_some(())?;
        let mut builder = Builder {
            graph: Self {
                slots: places,
                needed_by: vec![Vec::new(); nodes],
                operators: Vec::new(),
                edges: 0,
            },
            sets: FxHashMap::default(),
        };
        for case in &goal.rules {
            let needs = builder.conditions(&case.region)?;
            builder.add(&needs, 0, vec![GOAL])?;
        }
        for rule in &moves.rules {
            let (needs, cost) = (
                builder.conditions(&rule.region)?,
                rule.cost.min(1 << 16) as u32,
            );
            let mut gives = Vec::new();
            for (slot, change) in &rule.changes {
                let Change::From { source, table, .. } = change else {
                    gives.extend(
                        rule.leaves(*slot, slots)
                            .iter()
                            .map(|&it| builder.atom(*slot, it)),
                    );
                    continue;
                };
                for &old in rule.region.allowed(*source, slots).iter() {
                    let needs = [&needs[..], &[builder.atom(*source, old)]].concat();
                    builder.add(&needs, cost, vec![builder.atom(*slot, table[old as usize])])?;
                }
            }
            builder.add(&needs, cost, gives)?;
        }
        Some(builder.graph)
    }
}

impl Builder {
    fn atom(&self, slot: usize, value: u32) -> usize {
        self.graph.slots[slot].1 + value as usize
    }

    fn conditions(&mut self, region: &Region) -> Option<Vec<usize>> {
        region.0.iter().map(|it| self.condition(it)).collect()
    }

    fn condition(&mut self, condition: &(usize, Values)) -> Option<usize> {
        let (slot, values) = condition;
        if let [value] = values[..] {
            return Some(self.atom(*slot, value));
        }
        let fresh = self.graph.needed_by.len();
        let node = *self.sets.entry(condition.clone()).or_insert(fresh);
        if node == fresh {
            self.graph.needed_by.push(Vec::new());
            (values.iter()).try_for_each(|&it| self.add(&[self.atom(*slot, it)], 0, vec![node]))?;
        }
        Some(node)
    }

    fn add(&mut self, needs: &[usize], cost: u32, gives: Vec<usize>) -> Option<()> {
        let graph = &mut self.graph;
        graph.edges += needs.len() + gives.len();
        for &node in needs {
            graph.needed_by[node].push(graph.operators.len() as u32);
        }
        graph.operators.push(Operator {
            needs: needs.len() as u32,
            cost,
            gives: gives.into_iter().map(|it| it as u32).collect(),
        });
        (graph.edges <= MOST_EDGES).then_some(())
    }
}

struct RelaxedSearch<'a> {
    graph: &'a AdditiveRelaxation,
    costs: Vec<u32>,
    /// For each operator, the conditions not yet met and what the others have cost.
    waiting: Vec<(u32, u32)>,
    heap: BinaryHeap<Reverse<(u32, u32)>>,
}

impl RelaxedSearch<'_> {
    fn offer(&mut self, nodes: &[u32], cost: u32) {
        for &node in nodes {
            if cost < self.costs[node as usize] {
                self.costs[node as usize] = cost;
                self.heap.push(Reverse((cost, node)));
            }
        }
    }

    fn cost_of_goal(&mut self, state: &[u64]) -> Option<u32> {
        let graph = self.graph;
        self.costs.clear();
        self.costs.resize(graph.needed_by.len(), u32::MAX);
        self.heap.clear();
        self.waiting.clear();
        for operator in &graph.operators {
            self.waiting.push((operator.needs, operator.cost));
            if operator.needs == 0 {
                self.offer(&operator.gives, operator.cost);
            }
        }
        for (place, first) in &graph.slots {
            self.offer(&[*first as u32 + place.read(state) as u32], 0);
        }
        loop {
            let Reverse((cost, node)) = self.heap.pop()?;
            if node as usize == GOAL {
                return Some(cost);
            }
            if cost > self.costs[node as usize] {
                continue;
            }
            for &operator in &graph.needed_by[node as usize] {
                let (unmet, total) = &mut self.waiting[operator as usize];
                (*unmet, *total) = (*unmet - 1, total.saturating_add(cost).min(u32::MAX - 1));
                if let (0, total) = (*unmet, *total) {
                    self.offer(&graph.operators[operator as usize].gives, total);
                }
            }
        }
    }
}

impl Guide for AdditiveRelaxation {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(RelaxedSearch {
            graph: self,
            costs: Vec::new(),
            waiting: Vec::new(),
            heap: BinaryHeap::new(),
        })
    }
}

impl Rater for RelaxedSearch<'_> {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        for (state, total) in paired(states, totals) {
            *total += self
                .cost_of_goal(state)
                .map_or(FAR, |it| weight * it as f32);
        }
        Ok(())
    }
}
