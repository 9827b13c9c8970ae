//! Breadth-first search with dominance pruning: of the states that differ only in some
//! resources, it keeps the Pareto front.
//!
//! A state is dropped if an earlier one is as good in every resource, since whatever follows the
//! one follows the other, and sooner in move order. So the path is that of plain search.

use super::batch::{Expander, STARTS_PER_BATCH, gather, keys_of, nth};
use super::memory::{Budget, List};
use super::store::KeyTable;
use super::{
    Aim, Control, Ending, Judgement, OptimalPaths, Path, Proven, SearchResult, Space, Stats, Stop,
    StoreKind, Successors, Verdict,
};

const NO_NODE: u32 = u32::MAX;
/// From this many states on, it gives up unless it drops one for every four that it keeps.
const PROBATION: u64 = 200_000;
/// Where resources trade off, fronts grow long and little is dropped. It gives up after this many
/// comparisons, but each state that is offered allows some more, and each that is dropped many.
const MOST_COMPARISONS: u64 = 4_000_000;
const COMPARISONS_PER_OFFER: u64 = 16;
const COMPARISONS_PER_DROP: u64 = 256;

/// A field of which more, or less, is never worse. Its *merit* is higher where it is better.
#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub word: usize,
    pub shift: u32,
    pub mask: u64,
    pub wants_less: bool,
    /// Whether a higher merit always leads to a better score, so that a later state wins too.
    pub is_strict: bool,
    /// The highest merit for which all this is true.
    pub most_merit: i64,
}

impl Resource {
    fn merit(&self, state: &[u64]) -> i64 {
        (state[self.word] >> self.shift & self.mask) as i64 ^ -i64::from(self.wants_less)
    }
}

#[derive(Clone, Copy)]
struct FrontNode {
    parent: u32,
    /// The next in its key's front.
    next: u32,
    is_superseded: bool,
}

pub struct DominanceSearch<'a> {
    space: &'a dyn Space,
    control: &'a Control,
    resources: &'a [Resource],
    aim: Aim,
    expander: Expander<'a>,
    budget: Budget,
    /// Of the states without their resources.
    keys: KeyTable,
    /// For each key, the first node of its front.
    fronts: List<u32>,
    /// In the order of the queue.
    nodes: List<FrontNode>,
    states: List<u64>,
    /// How many states were dropped for a different one.
    dominated: u64,
    offered: u64,
    comparisons: u64,
    depth: u64,
    /// The lowest score, and the first node to have it.
    best: Option<(i64, u32)>,
    /// The resource that went past its `most_merit`, if one did.
    pub exceeded: Option<usize>,
}

impl<'a> DominanceSearch<'a> {
    /// Every move must cost 1.
    pub fn new(
        space: &'a dyn Space,
        resources: &'a [Resource],
        aim: Aim,
        control: &'a Control,
    ) -> Self {
        let budget = Budget::new(control.max_memory);
        Self {
            space,
            control,
            resources,
            aim,
            expander: Expander::new(space, &control.tuning),
            keys: KeyTable::new(space.width(), &budget),
            fronts: List::new(&budget),
            nodes: List::new(&budget),
            states: List::new(&budget),
            budget,
            dominated: 0,
            offered: 0,
            comparisons: 0,
            depth: 0,
            best: None,
            exceeded: None,
        }
    }

    /// It leaves the search to another, with `Stop::Patience`, where it drops too few states,
    /// meets a failure, or a resource is exceeded.
    pub fn run(&mut self) -> SearchResult<'a> {
        let ending = self.search();
        SearchResult {
            ending,
            proven: Proven::new(self.aim, self.depth, self.best.map(|it| it.0)),
            stats: Stats {
                store: StoreKind::Hash,
                visited: self.nodes.len() as u64,
                peak_bytes: self.budget.peak(),
                threads: 1,
            },
        }
    }

    fn search(&mut self) -> Ending<OptimalPaths<'a>> {
        let mut scratch = FrontScratch::default();
        for starts in self
            .space
            .starts()
            .chunks(STARTS_PER_BATCH * self.space.width())
        {
            self.admit(starts, |_| NO_NODE, &mut scratch)?;
        }
        let mut layer = 0..self.nodes.len() as u32;
        while !layer.is_empty() && !self.is_decided() {
            if !self.control.allows_moves(self.depth) {
                return Err(Stop::Moves.into());
            }
            self.control.endure(layer.end.into())?;
            self.depth += 1;
            self.expand_layer(layer.clone(), &mut scratch)?;
            layer = layer.end..self.nodes.len() as u32;
        }
        if self.is_decided() && !self.control.allows_moves(self.depth) {
            return Err(Stop::Moves.into());
        }
        let Some((score, goal)) = self.best else {
            return Ok(None);
        };
        let path = self.path_to(goal)?;
        let (cost, score) = (
            path.moves() as u64,
            (self.aim == Aim::Best).then_some(score),
        );
        Ok(Some(OptimalPaths::only(path, cost, score)))
    }

    fn is_decided(&self) -> bool {
        self.aim == Aim::Nearest && self.best.is_some()
    }

    fn expand_layer(
        &mut self,
        mut layer: std::ops::Range<u32>,
        scratch: &mut FrontScratch,
    ) -> Result<(), Stop> {
        let (mut parents, mut states, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        while !layer.is_empty() && !self.is_decided() {
            self.control.check()?;
            let live = layer
                .by_ref()
                .filter(|&it| !self.nodes[it as usize].is_superseded);
            parents.clear();
            parents.extend(live.take(self.expander.batch_len()));
            states.clear();
            gather(&self.states, self.space.width(), &parents, &mut states);
            self.expander.expand_unseen(&states)?;
            let successors = std::mem::take(&mut self.expander.successors);
            if !successors.failures.is_empty() {
                return Err(Stop::Patience);
            }
            owners.clear();
            for (&parent, &end) in parents.iter().zip(&successors.ends) {
                owners.resize(end as usize, parent);
            }
            self.admit(&successors.states, |place| owners[place], scratch)?;
            self.expander.successors = successors;
        }
        let kept = self.nodes.len() as u64;
        if !self.resources.is_empty()
            && !self.is_decided()
            && kept > PROBATION.max(4 * self.dominated)
        {
            return Err(Stop::Patience);
        }
        Ok(())
    }

    /// Adds those of the states that nothing dominates, and judges them.
    fn admit(
        &mut self,
        states: &[u64],
        parent: impl Fn(usize) -> u32,
        scratch: &mut FrontScratch,
    ) -> Result<(), Stop> {
        let (width, first) = (self.space.width(), self.nodes.len());
        if states.is_empty() {
            return Ok(());
        }
        u32::try_from(first + states.len() + 1).map_err(|_| Stop::Memory)?;
        keys_of(
            self.space,
            &mut *self.expander.worker,
            states,
            &mut scratch.buffer,
        )
        .clone_into(&mut scratch.keys);
        for resource in self.resources {
            let words = scratch.keys[resource.word..].iter_mut().step_by(width);
            words.for_each(|word| *word &= !(resource.mask << resource.shift));
        }
        self.keys.number(&scratch.keys, &mut scratch.numbers)?;
        self.fronts.lengthen(self.keys.len(), NO_NODE)?;
        for (place, (state, &key)) in states.chunks_exact(width).zip(&scratch.numbers).enumerate() {
            self.offered += 1;
            let earned =
                COMPARISONS_PER_OFFER * self.offered + COMPARISONS_PER_DROP * self.dominated;
            if self.comparisons > MOST_COMPARISONS + earned {
                return Err(Stop::Patience);
            }
            if self.clears_front(key as usize, state) {
                self.exceeded = self
                    .resources
                    .iter()
                    .position(|it| it.merit(state) > it.most_merit);
                if self.exceeded.is_some() {
                    return Err(Stop::Patience);
                }
                let next =
                    std::mem::replace(&mut self.fronts[key as usize], self.nodes.len() as u32);
                self.nodes.push(FrontNode {
                    parent: parent(place),
                    next,
                    is_superseded: false,
                })?;
                self.states.extend(state)?;
            }
        }
        self.expander
            .worker
            .judge(&self.states[first * width..], &mut scratch.findings)?;
        for finding in &scratch.findings {
            let Verdict::Goal { score } = finding.verdict else {
                return Err(Stop::Patience);
            };
            let goal = (score, first as u32 + finding.index);
            self.best = Some(self.best.map_or(goal, |best| best.min(goal)));
        }
        match self.is_decided() {
            true => Ok(()),
            false => self.control.report(self.nodes.len() as u64, self.depth),
        }
    }

    /// Says whether no node of a front is as good as a state, and takes out those that are no better.
    fn clears_front(&mut self, key: usize, state: &[u64]) -> bool {
        let (mut before, mut node) = (NO_NODE, self.fronts[key]);
        while node != NO_NODE {
            self.comparisons += 1;
            let rival = nth(&self.states, state.len(), node as usize);
            let (mut is_better, mut is_worse, mut wins) = (false, false, false);
            for resource in self.resources {
                let (own, other) = (resource.merit(state), resource.merit(rival));
                is_better |= own > other;
                is_worse |= own < other;
                wins |= own > other && resource.is_strict;
            }
            let next = self.nodes[node as usize].next;
            match (is_better, is_worse) {
                (false, _) => {
                    self.dominated += u64::from(is_worse);
                    return false;
                }
                (true, true) => before = node,
                (true, false) => {
                    self.nodes[node as usize].is_superseded = wins;
                    self.dominated += u64::from(wins);
                    match before {
                        NO_NODE => self.fronts[key] = next,
                        _ => self.nodes[before as usize].next = next,
                    }
                }
            }
            node = next;
        }
        true
    }

    fn path_to(&mut self, goal: u32) -> Result<Path, Stop> {
        let parent = |&it: &u32| Some(self.nodes[it as usize].parent).filter(|&it| it != NO_NODE);
        let mut nodes = Vec::from_iter(std::iter::successors(Some(goal), parent));
        nodes.reverse();
        let (width, mut path, mut next) =
            (self.space.width(), Path::default(), Successors::default());
        gather(&self.states, width, &nodes, &mut path.states);
        let place = |among: &[u64], step| {
            let wanted = nth(&path.states, width, step);
            among
                .chunks(width)
                .position(|it| it == wanted)
                .ok_or(Stop::Inconsistent)
        };
        path.start = place(self.space.starts(), 0)?;
        for step in 1..nodes.len() {
            self.expander
                .worker
                .expand(nth(&path.states, width, step - 1), &mut next)?;
            path.choices.push(place(&next.states, step)? as u32);
        }
        Ok(path)
    }
}

#[derive(Default)]
struct FrontScratch {
    buffer: Vec<u64>,
    keys: Vec<u64>,
    numbers: Vec<u32>,
    findings: Vec<Judgement>,
}
