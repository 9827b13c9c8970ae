//! The shortest-path DAG: the states that lie on optimal paths, and the walks through them.
//!
//! A move stays in the DAG if it brings exactly the label that its result has there.
//! Every such move leads on to a target, so no walk meets a dead end. The walks start from
//! the concrete starts, so where states have keys the paths are still real ones.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::batch::{Expander, STARTS_PER_BATCH, nth};
use super::memory::{Budget, Claim, List};
use super::nodes::{Nodes, PathLength};
use super::{Path, Stop};

pub struct ShortestPathDag<'a> {
    /// Those outside the DAG are absent, or have `PathLength::NONE`.
    nodes: Nodes<'a>,
    /// The length of every path through it.
    moves: usize,
    expander: Expander<'a>,
    numbers: Vec<Option<u32>>,
}

/// A state that a walk may enter.
#[derive(Clone, Copy)]
struct DagStep {
    /// Its place among the starts, or among its parent's successors.
    choice: usize,
    node: u32,
}

impl<'a> ShortestPathDag<'a> {
    pub fn new(nodes: Nodes<'a>, moves: usize) -> Self {
        Self {
            expander: Expander::new(nodes.space, &nodes.control.tuning),
            nodes,
            moves,
            numbers: Vec::new(),
        }
    }

    pub fn first_path(&mut self) -> Result<Path, Stop> {
        let mut first = None;
        self.list(&mut |path| {
            first = Some(path.clone());
            ControlFlow::Break(())
        })?;
        first.ok_or(Stop::Inconsistent)
    }

    /// The cost of the paths to one of its states.
    pub fn cost_of(&mut self, state: &[u64]) -> Result<u64, Stop> {
        self.nodes
            .look_up(&mut *self.expander.worker, state, &mut self.numbers);
        let node = self.numbers[0].ok_or(Stop::Inconsistent)?;
        Ok(self.nodes.labels[node as usize].cost)
    }

    /// Visits the paths in move order.
    pub fn list(&mut self, visit: &mut dyn FnMut(&Path) -> ControlFlow<()>) -> Result<(), Stop> {
        let (width, budget) = (self.nodes.space.width(), self.nodes.budget.clone());
        // The path lives outside the budget, so set aside room for it and for one copy.
        let mut claim = budget.claim();
        claim.resize(2 * (self.moves + 1) * (8 * width + 4))?;
        let mut path = Path::default();
        // The steps not yet taken, the next one on top, and their states.
        let (mut untaken, mut states) = (List::<DagStep>::new(&budget), List::new(&budget));
        for start in self.starts()?.iter().rev() {
            untaken.push(*start)?;
            states.extend(nth(self.nodes.space.starts(), width, start.choice))?;
        }
        let mut steps = Vec::new();
        while let Some(step) = untaken.pop() {
            self.nodes.control.check()?;
            let depth = self.nodes.labels[step.node as usize].moves as usize;
            path.states.truncate(depth * width);
            path.states.extend(nth(&states, width, untaken.len()));
            states.truncate(untaken.len() * width);
            path.choices.truncate(depth.saturating_sub(1));
            match depth {
                0 => path.start = step.choice,
                _ => path.choices.push(step.choice as u32),
            }
            if depth < self.moves {
                self.expand(path.last_state())?;
                self.steps_from(0, step.node, &mut steps)?;
                for step in steps.iter().rev() {
                    untaken.push(*step)?;
                    states.extend(nth(&self.expander.successors.states, width, step.choice))?;
                }
            } else if visit(&path).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Counts the paths a layer at a time. One state stands for all those with its key.
    pub fn count(&mut self) -> Result<BigUint, Stop> {
        let (width, budget) = (self.nodes.space.width(), self.nodes.budget.clone());
        let mut places = List::filled(self.nodes.labels.len(), None, &budget)?;
        let (mut layer, mut next) = (PathCounts::new(&budget), PathCounts::new(&budget));
        let one = BigUint::from(1u8);
        for start in self.starts()?.iter() {
            let state = nth(self.nodes.space.starts(), width, start.choice);
            layer.add(&mut places, start.node, state, &one)?;
        }
        let mut steps = Vec::new();
        for _ in 0..self.moves {
            let mut done = 0;
            while done < layer.nodes.len() {
                self.nodes.control.check()?;
                let end = layer.nodes.len().min(done + self.expander.batch_len());
                self.expand(&layer.states[done * width..end * width])?;
                for (parent, place) in (done..end).enumerate() {
                    self.steps_from(parent, layer.nodes[place], &mut steps)?;
                    let successors = &self.expander.successors;
                    let first = successors.of(parent).start;
                    for step in &steps {
                        let state = nth(&successors.states, width, first + step.choice);
                        next.add(&mut places, step.node, state, &layer.paths[place])?;
                    }
                }
                done = end;
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(layer.paths.iter().sum())
    }

    fn starts(&mut self) -> Result<List<DagStep>, Stop> {
        let space = self.nodes.space;
        let mut steps = List::new(&self.nodes.budget);
        let mut choice = 0;
        for starts in space.starts().chunks(STARTS_PER_BATCH * space.width()) {
            self.nodes.control.check()?;
            self.nodes
                .look_up(&mut *self.expander.worker, starts, &mut self.numbers);
            for &number in &self.numbers {
                if let Some(node) =
                    number.filter(|_| self.nodes.has_label(number, PathLength::START))
                {
                    steps.push(DagStep { choice, node })?;
                }
                choice += 1;
            }
        }
        Ok(steps)
    }

    fn expand(&mut self, parents: &[u64]) -> Result<(), Stop> {
        self.expander.expand(parents)?;
        let (worker, successors) = (&mut *self.expander.worker, &self.expander.successors);
        self.nodes
            .look_up(worker, &successors.states, &mut self.numbers);
        Ok(())
    }

    /// Replaces `steps` with the ways on from one of the parents just expanded.
    fn steps_from(&self, parent: usize, node: u32, steps: &mut Vec<DagStep>) -> Result<(), Stop> {
        let (successors, has_costs) = (&self.expander.successors, self.nodes.space.has_costs());
        let label = self.nodes.labels[node as usize];
        steps.clear();
        steps.extend(
            successors
                .of(parent)
                .enumerate()
                .filter_map(|(choice, place)| {
                    let node = self.numbers[place]?;
                    let reached = label.after(successors.cost(place, has_costs));
                    (self.nodes.labels[node as usize] == reached)
                        .then_some(DagStep { choice, node })
                }),
        );
        match steps.is_empty() {
            true => Err(Stop::Inconsistent),
            false => Ok(()),
        }
    }
}

/// One layer of the DAG, with the number of paths into each of its nodes.
struct PathCounts {
    nodes: List<u32>,
    states: List<u64>,
    paths: List<BigUint>,
    /// For the digits of `paths`, which are on the heap.
    digit_bytes: usize,
    claim: Claim,
}

impl PathCounts {
    fn new(budget: &Budget) -> Self {
        Self {
            nodes: List::new(budget),
            states: List::new(budget),
            paths: List::new(budget),
            digit_bytes: 0,
            claim: budget.claim(),
        }
    }

    /// `places` says where each node is in its layer.
    fn add(
        &mut self,
        places: &mut [Option<u32>],
        node: u32,
        state: &[u64],
        paths: &BigUint,
    ) -> Result<(), Stop> {
        if let Some(place) = places[node as usize] {
            self.paths[place as usize] += paths;
            return Ok(());
        }
        places[node as usize] = Some(self.nodes.len() as u32);
        self.digit_bytes += 32 + paths.bits() as usize / 4;
        self.claim.resize(self.digit_bytes)?;
        self.nodes.push(node)?;
        self.states.extend(state)?;
        self.paths.push(paths.clone())
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.paths.clear();
        self.digit_bytes = 0;
    }
}
