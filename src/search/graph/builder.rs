//! Walks a space a layer at a time, and keeps what it meets.

use super::open_list::OpenList;
use super::{Distance, ExplicitGraph, GraphNode, GraphScope, NOWHERE};
use crate::search::batch::{Expander, STARTS_PER_BATCH, gather, nth};
use crate::search::memory::{Budget, List};
use crate::search::nodes::Nodes;
use crate::search::{Control, FaultKind, SearchFault, Space, Stats, Stop, Unfinished, Verdict};

struct GraphBuilder<'a> {
    graph: ExplicitGraph,
    reach: GraphScope,
    /// Whether layers go by cost, and not by moves alone.
    by_cost: bool,
    index: Nodes<'a>,
    expander: Expander<'a>,
    open_list: OpenList,
    /// The first in move order. It is reported once no goal can come before it.
    fault: Option<(u32, FaultKind)>,
}

pub fn chart(
    space: &dyn Space,
    reach: GraphScope,
    control: &Control,
) -> (Result<ExplicitGraph, Unfinished>, Stats) {
    let budget = Budget::new(control.max_memory);
    let mut builder = GraphBuilder {
        graph: ExplicitGraph {
            starts: Vec::new(),
            goals: List::new(&budget),
            width: space.width(),
            has_costs: space.has_costs(),
            states: List::new(&budget),
            nodes: List::new(&budget),
            targets: List::new(&budget),
            costs: List::new(&budget),
            budget: budget.clone(),
        },
        reach,
        by_cost: matches!(reach, GraphScope::NearestGoals | GraphScope::WithinCost(_))
            && space.has_costs(),
        index: Nodes::new(space, control, &budget),
        expander: Expander::new(space, &control.tuning),
        open_list: OpenList::new(&budget),
        fault: None,
    };
    let finished = builder.run();
    let stats = Stats {
        store: builder.index.store(),
        visited: builder.index.labels.len() as u64,
        peak_bytes: budget.peak(),
        threads: 1,
    };
    (finished.map(|()| builder.graph), stats)
}

impl GraphBuilder<'_> {
    fn run(&mut self) -> Result<(), Unfinished> {
        self.add_starts()?;
        while let Some((distance, layer)) = self.open_list.next(&self.index.labels)? {
            if matches!(self.reach, GraphScope::WithinCost(most) if distance.cost > most) {
                break;
            }
            if !self.index.control.allows_moves(distance.moves.into()) {
                return Err(Stop::Moves.into());
            }
            self.judge(&layer)?;
            if self.reach == GraphScope::NearestGoals && !self.graph.goals.is_empty() {
                return Ok(());
            }
            self.report_fault()?;
            let mut rest = &layer[..];
            while !rest.is_empty() {
                let parents;
                (parents, rest) = rest.split_at(self.expander.batch_len().min(rest.len()));
                self.expand(parents, distance)?;
            }
            if self.by_cost {
                self.report_fault()?;
            }
        }
        self.report_fault()
    }

    fn report_fault(&self) -> Result<(), Unfinished> {
        self.fault.map_or(Ok(()), |(node, kind)| {
            let path = self.graph.path_to(node);
            Err(Unfinished::Failed(SearchFault { path, kind }))
        })
    }

    fn add_starts(&mut self) -> Result<(), Stop> {
        let (starts, width) = (self.index.space.starts(), self.graph.width);
        (self.index).number(&mut *self.expander.worker, starts, &mut self.graph.starts)?;
        for (place, state) in starts.chunks(width).enumerate() {
            let node = self.graph.starts[place];
            if self.index.labels[node as usize] == Distance::NONE {
                self.index.labels[node as usize] = Distance::START;
                self.graph.settle(node, state, NOWHERE, 0)?;
                self.open_list.add(node, Distance::START)?;
            }
        }
        self.index.control.report(self.index.labels.len() as u64, 0)
    }

    fn judge(&mut self, layer: &[u32]) -> Result<(), Stop> {
        let mut findings = Vec::new();
        for nodes in layer.chunks(STARTS_PER_BATCH) {
            self.index.control.check()?;
            let states = self.graph.states_of(nodes);
            self.expander.worker.judge(&states, &mut findings)?;
            for finding in &findings {
                let node = nodes[finding.index as usize];
                match finding.verdict {
                    Verdict::Goal { score } => self.graph.goals.push((node, score))?,
                    Verdict::Failed => self.fault = self.fault.or(Some((node, FaultKind::Judging))),
                }
            }
        }
        Ok(())
    }

    fn expand(&mut self, parents: &[u32], distance: Distance) -> Result<(), Stop> {
        self.index.control.check()?;
        self.expander.expand(&self.graph.states_of(parents))?;
        let is_rim = self.reach == GraphScope::Within(distance.moves.into());
        let targets = self.number_successors(is_rim)?;
        let (graph, successors) = (&mut self.graph, &self.expander.successors);
        if let Some(failure) = successors.failures.first().filter(|_| !is_rim) {
            let after = failure.after;
            let fault = (
                parents[failure.parent as usize],
                FaultKind::Expanding { after },
            );
            self.fault = self.fault.or(Some(fault));
        }
        let edges_before = graph.targets.len();
        u32::try_from(edges_before + targets.len()).map_err(|_| Stop::Memory)?;
        graph.targets.extend(&targets)?;
        graph.costs.extend(&successors.costs)?;
        for (place, &parent) in parents.iter().enumerate() {
            let own = successors.of(place);
            let node = &mut graph.nodes[parent as usize];
            node.first_edge = (edges_before + own.start) as u32;
            node.edge_count = own.len() as u32;
            for (choice, place) in (0..).zip(own).filter(|_| !is_rim) {
                let target = targets[place];
                let through = distance.after(successors.cost(place, self.by_cost));
                if through < self.index.labels[target as usize] {
                    self.index.labels[target as usize] = through;
                    let state = nth(&successors.states, graph.width, place);
                    graph.settle(target, state, parent, choice)?;
                    self.open_list.add(target, through)?;
                }
            }
        }
        (self.index.control).report(self.index.labels.len() as u64, distance.cost)
    }

    /// From the last layer that is wanted, moves make no new nodes.
    fn number_successors(&mut self, is_rim: bool) -> Result<Vec<u32>, Stop> {
        let (worker, states) = (&mut *self.expander.worker, &self.expander.successors.states);
        let (mut numbers, mut known) = (Vec::new(), Vec::new());
        match is_rim {
            true => self.index.look_up(worker, states, &mut known),
            false => self.index.number(worker, states, &mut numbers)?,
        }
        numbers.extend(known.into_iter().map(|it| it.unwrap_or(NOWHERE)));
        Ok(numbers)
    }
}

impl ExplicitGraph {
    fn states_of(&self, nodes: &[u32]) -> Vec<u64> {
        let mut states = Vec::new();
        gather(&self.states, self.width, nodes, &mut states);
        states
    }

    /// Notes the best way so far to a node that is yet to be expanded.
    fn settle(&mut self, node: u32, state: &[u64], parent: u32, choice: u32) -> Result<(), Stop> {
        let (place, width) = (node as usize, self.width);
        let entry = GraphNode {
            first_edge: 0,
            edge_count: 0,
            parent,
            choice,
        };
        self.nodes.lengthen(place + 1, entry)?;
        self.nodes[place] = entry;
        self.states.lengthen((place + 1) * width, 0)?;
        self.states[place * width..][..width].copy_from_slice(state);
        Ok(())
    }
}
