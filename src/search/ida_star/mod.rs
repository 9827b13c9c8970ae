//! IDA*: depth-first search within a bound on the cost, again and again with a higher one.
//!
//! Nodes go down in batches, and the children of one batch are dealt with before the next. So at
//! each depth the nodes come in move order, and yet no step waits on a branch or a cache miss.

mod descent;
mod general;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::heuristic::GREATEST_BOUND;
use super::memory::Budget;
use super::pool::LazyThreadPool;
use super::trace::Event;
use super::{Control, Ending, Stats, Stop, StoreKind, Unfinished};
use descent::{Descent, Discoveries, NodeCount};
pub use general::General;

/// Threads share a level of the tree, in tasks of this many nodes.
const NODES_PER_TASK: usize = 8;

/// A space as IDA* sees it. A node is a state, with whatever else makes its children quick to find.
pub trait Tree: Sync {
    type Part: Copy + Send + Sync;

    /// Parts in one node.
    fn width(&self) -> usize;

    fn has_costs(&self) -> bool;

    /// The most parents in a batch.
    fn batch_len(&self) -> usize;

    /// What one thread works with, in so many bytes.
    fn brancher(&self, budget: &Budget) -> Box<dyn Brancher<Self::Part> + '_>;
}

pub trait Brancher<Part>: Send {
    /// A round begins. The last one's bound was lower.
    fn begin(&mut self, bound: u64);

    /// Puts the starts that are within the bound in `out`.
    fn roots(&mut self, out: &mut Children<Part>) -> Result<(), Stop>;

    /// Judges parents that are so many moves deep, and puts their children that are within the
    /// bound in `out`, in move order. It may leave out one that an earlier path is as good for.
    fn branch(
        &mut self,
        parents: &[Part],
        moves: u32,
        out: &mut Children<Part>,
    ) -> Result<(), Stop>;
}

/// What comes of a batch. Only the first `len` nodes count, so that the rest need not be cleared.
pub struct Children<Part> {
    pub len: usize,
    pub nodes: Vec<Part>,
    pub links: Vec<ParentLink>,
    /// The places of the parents that are goals, each with its cost.
    pub goals: Vec<(u32, u64)>,
    /// Likewise of those where something could not be worked out.
    pub faults: Vec<(u32, u64)>,
    /// The least bound that would let in one more child.
    pub cut: u64,
    /// Children that were looked at, kept or not.
    pub visited: u64,
}

#[derive(Clone, Copy, Default)]
pub struct ParentLink {
    /// The parent's place in its batch.
    pub parent: u32,
    /// The child's place among the starts, or among its parent's successors.
    pub choice: u32,
}

pub struct IdaStar<'a, T: Tree> {
    tree: &'a T,
    control: &'a Control,
    pool: LazyThreadPool,
    descents: Vec<Descent<'a, T>>,
    tally: NodeCount,
    budget: Budget,
    /// No solution costs less.
    pub bound: u64,
}

impl<'a, T: Tree> IdaStar<'a, T> {
    pub fn new(tree: &'a T, least: u64, control: &'a Control) -> Self {
        let budget = Budget::new(control.max_memory);
        Self {
            descents: vec![Descent::new(tree, control, &budget)],
            tree,
            control,
            pool: LazyThreadPool::new(control.threads),
            tally: NodeCount::default(),
            budget,
            bound: least,
        }
    }

    pub fn stats(&self) -> Stats {
        Stats {
            store: StoreKind::Path,
            visited: self.tally.load(Relaxed),
            peak_bytes: self.budget.peak(),
            threads: self.descents.len(),
        }
    }

    /// A path is the start's place and then the choices. That to a goal comes with its cost.
    pub fn run(&mut self) -> Ending<(Vec<u32>, u64), Vec<u32>> {
        let (control, mut sizes) = (self.control, [0, 0]);
        loop {
            if !self.tree.has_costs() && !control.allows_moves(self.bound) {
                return Err(Stop::Moves.into());
            }
            let before = self.tally.load(Relaxed);
            let [earlier, last] = sizes;
            let growth = (last / earlier.max(1)).min(8);
            control.endure(before + last * growth)?;
            control.trace(Event::Round(self.bound));
            // Threads cannot tell each other what they have seen, which costs little only where
            // most nodes of a round are new.
            let is_shared = last >= control.tuning.shared_states.pow(2) / 16
                && growth >= 2
                && !self.pool.is_alone();
            let found = self.round(is_shared)?;
            sizes = [last, self.tally.load(Relaxed) - before];
            match found {
                Discoveries {
                    goal: Some(goal), ..
                } => return Ok(Some((goal.choices, goal.cost))),
                Discoveries {
                    fault: Some(fault), ..
                } => return Err(Unfinished::Failed(fault.choices)),
                Discoveries {
                    was_too_deep: true, ..
                } => return Err(Stop::Moves.into()),
                Discoveries { cut: u64::MAX, .. } => return Ok(None),
                // One last round tells a path that is too dear from one that is merely a detour.
                Discoveries { cut, .. } if self.bound < GREATEST_BOUND => {
                    self.bound = cut.min(GREATEST_BOUND)
                }
                Discoveries { .. } => return Err(Stop::CostOverflow.into()),
            }
        }
    }

    fn round(&mut self, is_shared: bool) -> Result<Discoveries, Stop> {
        if is_shared {
            let threads = self.pool.muster();
            let another = || Descent::new(self.tree, self.control, &self.budget);
            self.descents.resize_with(threads, another);
        }
        self.descents.iter_mut().for_each(|it| it.begin(self.bound));
        let (first, tally) = (&mut self.descents[0], &self.tally);
        first.plant(tally)?;
        if !is_shared {
            first.descend(tally, &|| false)?;
            return Ok(first.take_findings());
        }
        let crown = first.spread(
            self.control.tuning.shared_states as usize * NODES_PER_TASK,
            tally,
        )?;
        let (next, last_needed) = (AtomicUsize::new(0), AtomicUsize::new(crown.len()));
        let mut results = vec![Ok(()); self.descents.len()];
        self.pool.run(
            self.descents.iter_mut().zip(&mut results),
            |(descent, result)| {
                while result.is_ok() {
                    let task = next.fetch_add(NODES_PER_TASK, Relaxed);
                    let is_needless = || task >= last_needed.load(Relaxed);
                    if is_needless() {
                        return;
                    }
                    descent.graft(&crown, task..crown.len().min(task + NODES_PER_TASK));
                    *result = descent.descend(tally, &is_needless);
                    if descent.has_first_goal() {
                        last_needed.fetch_min(task + 1, Relaxed);
                        return;
                    }
                }
                last_needed.store(0, Relaxed);
            },
        );
        results.into_iter().collect::<Result<(), Stop>>()?;
        let findings = self.descents.iter_mut().map(Descent::take_findings);
        Ok(findings.fold(Discoveries::default(), Discoveries::merged))
    }
}

impl<Part> Default for Children<Part> {
    fn default() -> Self {
        Self {
            len: 0,
            nodes: Vec::new(),
            links: Vec::new(),
            goals: Vec::new(),
            faults: Vec::new(),
            cut: u64::MAX,
            visited: 0,
        }
    }
}
