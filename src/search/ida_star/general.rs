//! Any space as a tree. A transposition table of the best path to each state keeps cycles and
//! repeats out.

use super::{Brancher, Children, ParentLink, Tree};
use crate::search::batch::{Expander, nth};
use crate::search::heuristic::{DEAD, Estimator, FAILED, GREATEST_BOUND, Heuristic};
use crate::search::memory::{Budget, List};
use crate::search::nodes::{Nodes, PathLength};
use crate::search::{Control, Judgement, Space, Stop, Verdict};

/// What a table takes for each state, besides its key.
const BYTES_PER_STATE: u64 = 96;
/// The bit of a node's cost which says that its estimate failed.
const HAS_FAILED: u64 = 1 << 63;

pub struct General<'a> {
    pub space: &'a dyn Space,
    pub heuristic: &'a dyn Heuristic,
    pub control: &'a Control,
}

struct Grower<'a> {
    expander: Expander<'a>,
    estimator: Box<dyn Estimator + 'a>,
    transpositions: Nodes<'a>,
    /// For each of those, the last round that it was let into.
    rounds: List<u32>,
    most_transpositions: usize,
    round: u32,
    bound: u64,
    /// Whether this round has found a better path to any state.
    has_advanced: bool,
    /// After a round that has not, only a child that would be new may raise the bound. That is
    /// how a space is found to be exhausted.
    is_wary: bool,
    /// The children in hand, and their states.
    children: Vec<(ParentLink, PathLength)>,
    states: Vec<u64>,
    bounds: Vec<u64>,
    numbers: Vec<u32>,
    findings: Vec<Judgement>,
}

/// A node is its state, and then its cost.
impl Tree for General<'_> {
    type Part = u64;

    fn width(&self) -> usize {
        self.space.width() + 1
    }

    fn has_costs(&self) -> bool {
        self.space.has_costs()
    }

    fn batch_len(&self) -> usize {
        (self.control.tuning.batch_words / 16 / self.space.width()).max(1)
    }

    fn brancher(&self, budget: &Budget) -> Box<dyn Brancher<u64> + '_> {
        let (space, control) = (self.space, self.control);
        let room = control.max_memory.unwrap_or(u64::MAX) / 2 / control.threads as u64;
        Box::new(Grower {
            expander: Expander::new(space, &control.tuning),
            estimator: self.heuristic.estimator(),
            transpositions: Nodes::new(space, control, budget),
            rounds: List::new(budget),
            most_transpositions: (room / (BYTES_PER_STATE + 16 * space.width() as u64)).min(1 << 30)
                as usize,
            round: 0,
            bound: 0,
            has_advanced: true,
            is_wary: false,
            children: Vec::new(),
            states: Vec::new(),
            bounds: Vec::new(),
            numbers: Vec::new(),
            findings: Vec::new(),
        })
    }
}

impl Brancher<u64> for Grower<'_> {
    fn begin(&mut self, bound: u64) {
        (self.round, self.bound) = (self.round.wrapping_add(1), bound);
        self.is_wary |= !std::mem::take(&mut self.has_advanced) || bound == GREATEST_BOUND;
    }

    fn roots(&mut self, out: &mut Children<u64>) -> Result<(), Stop> {
        let space = self.transpositions.space;
        space
            .starts()
            .clone_into(&mut self.expander.successors.states);
        let starts = 0..(space.starts().len() / space.width()) as u32;
        self.children = starts
            .map(|choice| (ParentLink { parent: 0, choice }, PathLength::START))
            .collect();
        self.admit(out)
    }

    fn branch(&mut self, parents: &[u64], moves: u32, out: &mut Children<u64>) -> Result<(), Stop> {
        let (width, has_costs) = (
            self.transpositions.space.width(),
            self.transpositions.space.has_costs(),
        );
        let cost_of = |parent: u32| nth(parents, width + 1, parent as usize)[width];
        let marked = |parent: u32| (parent, cost_of(parent) & !HAS_FAILED);
        self.states.clear();
        (parents.chunks(width + 1)).for_each(|node| self.states.extend_from_slice(&node[..width]));
        self.expander
            .worker
            .judge(&self.states, &mut self.findings)?;
        for finding in &self.findings {
            match finding.verdict {
                Verdict::Goal { .. } => out.goals.push(marked(finding.index)),
                Verdict::Failed => out.faults.push(marked(finding.index)),
            }
        }
        self.expander.expand(&self.states)?;
        let successors = &self.expander.successors;
        self.transpositions
            .control
            .trace_batch(&self.states, successors);
        out.faults
            .extend(successors.failures.iter().map(|it| marked(it.parent)));
        self.children.clear();
        for parent in 0..successors.ends.len() as u32 {
            out.faults
                .extend((cost_of(parent) & HAS_FAILED != 0).then(|| marked(parent)));
            let label = PathLength {
                cost: marked(parent).1,
                moves,
            };
            let child = |(choice, place)| {
                (
                    ParentLink { parent, choice },
                    label.after(successors.cost(place, has_costs)),
                )
            };
            self.children
                .extend((0..).zip(successors.of(parent as usize)).map(child));
        }
        self.admit(out)
    }
}

impl Grower<'_> {
    /// Passes on the children in hand that are within the bound, and no repeats.
    fn admit(&mut self, out: &mut Children<u64>) -> Result<(), Stop> {
        let (width, all) = (
            self.transpositions.space.width(),
            &self.expander.successors.states,
        );
        self.estimator.estimate(all, width, &mut self.bounds)?;
        out.visited += self.children.len() as u64;
        let least = |label: PathLength, bound: u64| match bound {
            FAILED => label.cost,
            _ => label.cost.saturating_add(bound).min(DEAD),
        };
        self.states.clear();
        let mut kept = 0;
        for place in 0..self.children.len() {
            let (child, bound) = (self.children[place], self.bounds[place]);
            if bound == DEAD {
                continue;
            }
            if least(child.1, bound) > self.bound && !self.is_wary {
                out.cut = out.cut.min(least(child.1, bound));
                continue;
            }
            self.states.extend_from_slice(nth(all, width, place));
            (self.children[kept], self.bounds[kept]) = (child, bound);
            kept += 1;
        }
        if self.transpositions.labels.len() > self.most_transpositions {
            self.transpositions.clear();
            self.rounds.clear();
        }
        self.transpositions
            .number(&mut *self.expander.worker, &self.states, &mut self.numbers)?;
        self.rounds.lengthen(self.transpositions.labels.len(), 0)?;
        out.nodes.clear();
        out.links.clear();
        for (place, &number) in self.numbers.iter().enumerate() {
            let ((link, label), bound) = (self.children[place], self.bounds[place]);
            let (held, round) = (
                &mut self.transpositions.labels[number as usize],
                &mut self.rounds[number as usize],
            );
            if label > *held || label == *held && *round == self.round {
                continue;
            }
            if least(label, bound) > self.bound {
                out.cut = out.cut.min(least(label, bound));
                continue;
            }
            self.has_advanced |= label < *held;
            (*held, *round) = (label, self.round);
            out.nodes.extend_from_slice(nth(&self.states, width, place));
            out.nodes
                .push(label.cost | (u64::from(bound == FAILED) * HAS_FAILED));
            out.links.push(link);
        }
        out.len = out.links.len();
        Ok(())
    }
}
