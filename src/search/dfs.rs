//! Depth-first search, for any solution.
//!
//! It finds the first path in move order that repeats no state. Remembering the states that led
//! nowhere only saves time, so they are forgotten whenever memory runs short.

use super::batch::{Expander, nth};
use super::memory::{Budget, List};
use super::nodes::{Nodes, PathLength};
use super::{
    Control, Ending, FaultKind, Judgement, Path, SearchFault, Space, Stats, Stop, Unfinished,
    Verdict,
};

/// A state on the path, or one that is still to be tried.
#[derive(Clone, Copy)]
struct StackEntry {
    label: PathLength,
    /// Its place among the starts, or among its parent's successors.
    choice: u32,
}

pub struct Depth<'a> {
    met: Nodes<'a>,
    expander: Expander<'a>,
    /// The next one is on top.
    untried: List<StackEntry>,
    untried_states: List<u64>,
    path: List<StackEntry>,
    path_states: List<u64>,
    visited: u64,
    /// For the steps, where `met` has its own.
    budget: Budget,
    numbers: Vec<u32>,
    findings: Vec<Judgement>,
}

impl<'a> Depth<'a> {
    pub fn new(space: &'a dyn Space, control: &'a Control) -> Self {
        let half = || Budget::new(control.max_memory.map(|bytes| bytes / 2));
        let budget = half();
        Self {
            met: Nodes::new(space, control, &half()),
            expander: Expander::new(space, &control.tuning),
            untried: List::new(&budget),
            untried_states: List::new(&budget),
            path: List::new(&budget),
            path_states: List::new(&budget),
            visited: 0,
            budget,
            numbers: Vec::new(),
            findings: Vec::new(),
        }
    }

    pub fn stats(&self) -> Stats {
        Stats {
            store: self.met.store(),
            visited: self.visited,
            peak_bytes: self.budget.peak() + self.met.budget.peak(),
            threads: 1,
        }
    }

    /// The path comes with its cost.
    pub fn run(&mut self) -> Ending<(Path, u64)> {
        let (space, control) = (self.met.space, self.met.control);
        let width = space.width();
        for (choice, start) in space.starts().chunks(width).enumerate().rev() {
            let (label, choice) = (PathLength::START, choice as u32);
            self.untried.push(StackEntry { label, choice })?;
            self.untried_states.extend(start)?;
        }
        let (mut state, mut was_cut) = (Vec::new(), false);
        while let Some(step) = self.untried.pop() {
            control.check()?;
            nth(&self.untried_states, width, self.untried.len()).clone_into(&mut state);
            self.untried_states.truncate(self.untried.len() * width);
            self.path.truncate(step.label.moves as usize);
            self.path_states.truncate(self.path.len() * width);
            if !self.enter(&state, step.label)? {
                continue;
            }
            if !control.allows_moves(step.label.moves.into()) {
                was_cut = true;
                continue;
            }
            self.visited += 1;
            self.path.push(step)?;
            self.path_states.extend(&state)?;
            if let Some(end) = self.visit(&state, step.label)? {
                return Ok(Some(end));
            }
            control.report(self.visited, step.label.moves.into())?;
        }
        match was_cut {
            true => Err(Stop::Moves.into()),
            false => Ok(None),
        }
    }

    /// Whether a state is new or, under a limit on moves, now has more of them left.
    fn enter(&mut self, state: &[u64], label: PathLength) -> Result<bool, Stop> {
        let worker = &mut *self.expander.worker;
        if self.met.number(worker, state, &mut self.numbers).is_err() {
            self.met.clear();
            // Unless this frees most of the room, it would only be done over and over.
            let _reserve = List::filled(8 * self.path_states.len(), 0u64, &self.met.budget)?;
            self.met.add(worker, &self.path_states, PathLength::START)?;
            self.met.number(worker, state, &mut self.numbers)?;
        }
        let held = &mut self.met.labels[self.numbers[0] as usize];
        let is_better = match self.met.control.max_moves {
            Some(_) => label.moves < held.moves,
            None => *held == PathLength::NONE,
        };
        if is_better {
            *held = label;
        }
        Ok(is_better)
    }

    fn visit(&mut self, state: &[u64], label: PathLength) -> Ending<(Path, u64)> {
        let failed = |path, kind| Err(Unfinished::Failed(SearchFault { path, kind }));
        self.expander.worker.judge(state, &mut self.findings)?;
        match self.findings.first().map(|finding| finding.verdict) {
            Some(Verdict::Goal { .. }) => return Ok(Some((self.path(), label.cost))),
            Some(Verdict::Failed) => return failed(self.path(), FaultKind::Judging),
            None => self.expander.expand(state)?,
        }
        let (successors, space) = (&self.expander.successors, self.met.space);
        self.met.control.trace_batch(state, successors);
        if let Some(failure) = successors.failures.first() {
            return failed(
                self.path(),
                FaultKind::Expanding {
                    after: failure.after,
                },
            );
        }
        for place in successors.of(0).rev() {
            let label = label.after(successors.cost(place, space.has_costs()));
            i64::try_from(label.cost).map_err(|_| Stop::CostOverflow)?;
            self.untried.push(StackEntry {
                label,
                choice: place as u32,
            })?;
            self.untried_states
                .extend(nth(&successors.states, state.len(), place))?;
        }
        Ok(None)
    }

    fn path(&self) -> Path {
        Path {
            start: self.path[0].choice as usize,
            choices: self.path[1..].iter().map(|step| step.choice).collect(),
            states: self.path_states.to_vec(),
        }
    }
}
