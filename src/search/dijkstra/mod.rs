//! Dijkstra's search, by cost and then by moves.
//!
//! A *layer* is the states of one cost and move count, and a *level* all those of one
//! cost. While no move is free, the states of a level cannot improve each other, so the
//! whole level is settled in large batches. After the first free move, it goes by layers.
//!
//! With a heuristic this is A*. A label's cost then includes the node's estimate, and a move that
//! does not raise that sum counts as free.

mod estimates;
mod heap;
mod relaxations;
mod targets;

use std::cmp::Reverse;

use super::batch::{Expander, STARTS_PER_BATCH, nth};
use super::cpu::prefetch;
use super::heuristic::Heuristic;
use super::memory::{Budget, List};
use super::nodes::{Nodes, PathLength};
use super::shortest_paths::ShortestPathDag;
use super::{Aim, Control, Ending, Judgement, Space, Stats, Stop, Unfinished, Verdict};
use estimates::Estimates;
pub use heap::{Heap, HeapEntry};
use relaxations::RelaxationLog;
use targets::Targets;

pub struct Dijkstra<'a, 'g> {
    aim: Aim,
    estimates: Option<Estimates<'g>>,
    /// Another search has found the goal, so no fault or want of node budget ends this one.
    is_rerun: bool,
    nodes: Nodes<'a>,
    /// For each node, the state that gave it its label.
    states: List<u64>,
    heap: Heap,
    trail: RelaxationLog,
    pub goals: Targets,
    faults: Targets,
    /// The first layer that has too many moves.
    beyond: PathLength,
    /// Every cheaper state is settled.
    pub cost: u64,
    by_layers: bool,
    /// What free moves have reached from the layer in hand.
    freed: List<HeapEntry>,
    expander: Expander<'a>,
    batch: Vec<HeapEntry>,
    parents: Vec<u64>,
    findings: Vec<Judgement>,
    numbers: Vec<u32>,
}

impl<'a, 'g> Dijkstra<'a, 'g> {
    pub fn new(space: &'a dyn Space, control: &'a Control, aim: Aim) -> Self {
        let budget = Budget::new(control.max_memory);
        Self {
            aim,
            estimates: None,
            is_rerun: false,
            nodes: Nodes::new(space, control, &budget),
            states: List::new(&budget),
            heap: Heap::new(&budget),
            trail: RelaxationLog::new(&budget),
            goals: Targets::new(&budget),
            faults: Targets::new(&budget),
            beyond: PathLength::NONE,
            cost: 0,
            by_layers: false,
            freed: List::new(&budget),
            expander: Expander::new(space, &control.tuning),
            batch: Vec::new(),
            parents: Vec::new(),
            findings: Vec::new(),
            numbers: Vec::new(),
        }
    }

    pub fn guided(
        space: &'a dyn Space,
        heuristic: &'g dyn Heuristic,
        control: &'a Control,
    ) -> Self {
        let plain = Self::new(space, control, Aim::Nearest);
        Self {
            estimates: Some(Estimates::new(
                heuristic,
                space.width(),
                &plain.nodes.budget,
            )),
            by_layers: true,
            ..plain
        }
    }

    /// The optimal paths to a goal that is known to be there.
    pub fn rerun(mut self) -> Result<ShortestPathDag<'a>, Stop> {
        self.is_rerun = true;
        match self.run() {
            Ok(Some(())) => self.into_dag(true),
            Err(Unfinished::Stopped(stop)) => Err(stop),
            _ => Err(Stop::Inconsistent),
        }
    }

    pub fn run(&mut self) -> Ending<(), ()> {
        self.enter_starts()?;
        let mut level = List::new(&self.nodes.budget);
        while self.heap.pop_level(&mut level)? {
            level.retain(|entry| self.nodes.labels[entry.node as usize] == entry.label());
            let Some(first) = level.first() else {
                continue;
            };
            self.cost = first.cost;
            if i64::try_from(self.cost).is_err() {
                return Err(Stop::CostOverflow.into());
            }
            let control = self.nodes.control;
            let counts_moves = self.estimates.is_some() && !self.nodes.space.has_costs();
            if counts_moves && !control.allows_moves(self.cost) {
                return Err(Stop::Moves.into());
            }
            if !self.is_rerun {
                control.endure(self.nodes.labels.len() as u64)?;
            }
            if !self.by_layers {
                self.settle(&level)?;
            }
            // Settling a level again is harmless: it only repeats or improves what was done.
            if self.by_layers {
                self.settle_by_layers(&mut level)?;
            }
            if let Some(found) = self.decision() {
                return found;
            }
        }
        Ok(self.goals.best.map(drop))
    }

    pub fn stats(&self) -> Stats {
        Stats {
            store: self.nodes.store(),
            visited: self.nodes.labels.len() as u64,
            peak_bytes: self.nodes.budget.peak(),
            threads: 1,
        }
    }

    /// The optimal paths to the goals that were found, or else to the faults.
    pub fn into_dag(mut self, is_solved: bool) -> Result<ShortestPathDag<'a>, Stop> {
        drop((self.states, self.heap));
        let mut targets = if is_solved {
            self.goals.nodes
        } else {
            self.faults.nodes
        };
        let labels = &mut self.nodes.labels;
        self.estimates.iter().for_each(|it| it.take_from(labels));
        let least = targets.iter().map(|&node| labels[node as usize]).min();
        targets.retain(|&node| Some(labels[node as usize]) == least);
        let is_in_order = self.estimates.is_none();
        self.trail.narrow(&mut self.nodes, &targets, is_in_order)?;
        let moves = least.ok_or(Stop::Inconsistent)?.moves;
        Ok(ShortestPathDag::new(self.nodes, moves as usize))
    }

    /// The first layer known to end the search.
    fn last_layer(&self) -> PathLength {
        let goal = match self.aim {
            Aim::Nearest => self.goals.label(),
            Aim::Best => PathLength::NONE,
        };
        let fault = if self.is_rerun {
            PathLength::NONE
        } else {
            self.faults.label()
        };
        goal.min(fault).min(self.beyond)
    }

    /// How the search ends, given that all the layers up to the last one are settled.
    fn decision(&self) -> Option<Ending<(), ()>> {
        match self.last_layer() {
            PathLength::NONE => None,
            last if self.aim == Aim::Nearest && last == self.goals.label() => Some(Ok(Some(()))),
            last if last == self.faults.label() => Some(Err(Unfinished::Failed(()))),
            _ => Some(Err(Stop::Moves.into())),
        }
    }

    fn enter_starts(&mut self) -> Result<(), Stop> {
        let (space, control) = (self.nodes.space, self.nodes.control);
        for starts in space.starts().chunks(STARTS_PER_BATCH * space.width()) {
            control.check()?;
            self.nodes
                .number(&mut *self.expander.worker, starts, &mut self.numbers)?;
            if let Some(estimates) = &mut self.estimates {
                estimates.add(starts, &self.numbers)?;
            }
            self.states
                .lengthen(self.nodes.labels.len() * space.width(), 0)?;
            for (start, &node) in starts.chunks(space.width()).zip(&self.numbers) {
                let label = (self.estimates.as_ref()).map_or(Some(PathLength::START), |it| {
                    it.added(PathLength::START, node)
                });
                if let Some(label) =
                    label.filter(|_| self.nodes.labels[node as usize] == PathLength::NONE)
                {
                    self.nodes.labels[node as usize] = label;
                    self.states[node as usize * start.len()..][..start.len()]
                        .copy_from_slice(start);
                    self.heap.push(HeapEntry::new(label, node))?;
                }
            }
        }
        Ok(())
    }

    fn settle_by_layers(&mut self, level: &mut List<HeapEntry>) -> Result<(), Stop> {
        level.sort_unstable_by_key(|entry| Reverse(entry.moves));
        while let Some(&next) = level.last() {
            let layer = level
                .iter()
                .rev()
                .take_while(|entry| entry.moves == next.moves);
            let rest = level.len() - layer.count();
            self.settle(&level[rest..])?;
            // What is left has more moves than this layer, so the order holds.
            level.truncate(rest);
            level.extend(&self.freed)?;
            self.freed.clear();
        }
        Ok(())
    }

    /// Judges and expands the entries. Gives up on meeting the first free move.
    fn settle(&mut self, mut entries: &[HeapEntry]) -> Result<(), Stop> {
        let (control, has_costs) = (self.nodes.control, self.nodes.space.has_costs());
        while !entries.is_empty() {
            control.check()?;
            let batch;
            (batch, entries) = entries.split_at(entries.len().min(self.expander.batch_len()));
            self.load(batch);
            if self.batch.is_empty() {
                continue;
            }
            self.judge()?;
            self.expander.expand(&self.parents)?;
            let successors = &self.expander.successors;
            if !self.by_layers && has_costs && successors.costs.contains(&0) {
                self.by_layers = true;
                // A free move may yet bring that state within the bound.
                self.beyond = PathLength::NONE;
                return Ok(());
            }
            control.trace_batch(&self.parents, successors);
            for failure in &successors.failures {
                self.faults.offer(0, self.batch[failure.parent as usize])?;
            }
            self.relax()?;
            let within_limit = control.report(self.nodes.labels.len() as u64, self.cost);
            if self.last_layer() == PathLength::NONE {
                within_limit?;
            }
        }
        Ok(())
    }

    /// Makes the batch of those entries that are current, still matter and are within the bound on moves.
    fn load(&mut self, entries: &[HeapEntry]) {
        let (width, last) = (self.nodes.space.width(), self.last_layer());
        self.batch.clear();
        self.parents.clear();
        for entry in entries {
            prefetch(&self.states, entry.node as usize * width);
        }
        for &entry in entries {
            // One below the level has been reached a better way, which its successors must hear of.
            let is_late = entry.label() > last && entry.cost >= self.cost;
            if self.nodes.labels[entry.node as usize] != entry.label() || is_late {
                continue;
            }
            if self.nodes.control.allows_moves(entry.moves.into()) {
                self.batch.push(entry);
                self.parents.extend(
                    nth(&self.states, width, entry.node as usize)
                        .iter()
                        .copied(),
                );
            } else {
                self.beyond = self.beyond.min(entry.label());
            }
        }
    }

    fn judge(&mut self) -> Result<(), Stop> {
        self.expander
            .worker
            .judge(&self.parents, &mut self.findings)?;
        for finding in &self.findings {
            let entry = self.batch[finding.index as usize];
            match (finding.verdict, self.aim) {
                (Verdict::Goal { score }, Aim::Best) => self.goals.offer(score, entry)?,
                (Verdict::Goal { .. }, Aim::Nearest) => self.goals.offer(0, entry)?,
                (Verdict::Failed, _) => self.faults.offer(0, entry)?,
            }
        }
        if let Some(estimates) = &self.estimates {
            for &entry in self.batch.iter().filter(|it| estimates.has_failed(it.node)) {
                self.faults.offer(0, entry)?;
            }
        }
        Ok(())
    }

    /// Offers each successor of the batch its new label.
    fn relax(&mut self) -> Result<(), Stop> {
        let space = self.nodes.space;
        let (width, has_costs, has_keys) = (space.width(), space.has_costs(), space.has_keys());
        let successors = &self.expander.successors;
        self.nodes.number(
            &mut *self.expander.worker,
            &successors.states,
            &mut self.numbers,
        )?;
        self.states.lengthen(self.nodes.labels.len() * width, 0)?;
        if let Some(estimates) = &mut self.estimates {
            estimates.add(&successors.states, &self.numbers)?;
        }
        let upper_bound = self.nodes.control.progress.upper_bound();
        let (labels, estimates) = (&mut *self.nodes.labels, self.estimates.as_ref());
        for &node in &self.numbers {
            prefetch(labels, node as usize);
        }
        for (index, parent) in self.batch.iter().enumerate() {
            let so_far =
                estimates.map_or(parent.label(), |it| it.taken(parent.label(), parent.node));
            for place in successors.of(index) {
                let node = self.numbers[place];
                let label = so_far.after(successors.cost(place, has_costs));
                let Some(label) = estimates.map_or(Some(label), |it| it.added(label, node)) else {
                    continue;
                };
                let held = labels[node as usize];
                if label > held || label.cost > upper_bound {
                    continue;
                }
                self.trail.push(parent.node, node, label < held)?;
                if label == held {
                    continue;
                }
                labels[node as usize] = label;
                if has_keys || held == PathLength::NONE {
                    let state = nth(&successors.states, width, place);
                    match state {
                        &[word] => self.states[node as usize] = word,
                        _ => self.states[node as usize * width..][..width].copy_from_slice(state),
                    }
                }
                match label.cost <= self.cost {
                    true => self.freed.push(HeapEntry::new(label, node))?,
                    false => self.heap.push(HeapEntry::new(label, node))?,
                }
            }
        }
        Ok(())
    }
}
