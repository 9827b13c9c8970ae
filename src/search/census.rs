//! Finds out whether states with one key behave alike, by visiting every one of them.
//!
//! If they do, the keys are a bisimulation, and a search forward may keep one state for each.

use super::batch::nth;
use super::memory::{Budget, List};
use super::nodes::Nodes;
use super::{
    Abandoned, Control, ExploreOptions, Judgement, LayerCounts, Space, Stats, Stop, Successors,
    Unfinished, Verdict, Worker, explore_with,
};

pub struct Census {
    /// Of the keys, unless two states with one key behave differently or a move fails.
    pub keys: Option<LayerCounts>,
    pub stats: Stats,
}

/// A space in which every state counts for itself.
struct Unmerged<'a>(&'a dyn Space);

/// Whether a state is a goal, and the keys and costs of its successors, sorted.
#[derive(PartialEq)]
struct KeyBehaviour {
    verdict: Option<Verdict>,
    successors: Vec<(Vec<u64>, u64)>,
}

struct KeyCounter<'a> {
    worker: Box<dyn Worker + 'a>,
    keys: Nodes<'a>,
    /// For each key, the first state that had it.
    firsts: List<u64>,
    /// For each depth, the keys that are new there, and how many of those are goals.
    layers: Vec<(u64, u64)>,
}

/// The search and the keys get half of the memory each.
pub fn census(space: &dyn Space, control: &Control) -> Census {
    let control = &Control {
        max_memory: control.max_memory.map(|bytes| bytes / 2),
        ..control.clone()
    };
    let budget = Budget::new(control.max_memory);
    let mut counter = KeyCounter {
        worker: space.worker(),
        keys: Nodes::new(space, control, &budget),
        firsts: List::new(&budget),
        layers: Vec::new(),
    };
    let (mut counted, mut finished) = (Ok(()), 0);
    let options = ExploreOptions::default();
    let found = explore_with(&Unmerged(space), options, control, &mut |depth, states| {
        counted = counter.count(depth as usize, states);
        finished = depth as usize;
        counted.map_err(|_| Abandoned)
    });
    let ending = counted
        .map_err(Unfinished::Stopped)
        .and(found.ending.clone());
    // A limit may strike while a finished layer is being counted.
    let is_whole = matches!(ending, Ok(()) | Err(Unfinished::Stopped(Stop::Moves)));
    counter.layers.truncate(finished + usize::from(is_whole));
    counter.layers.retain(|it| it.0 > 0);
    let are_alike = !matches!(
        ending,
        Err(Unfinished::Failed(_) | Unfinished::Stopped(Stop::Inconsistent))
    );
    Census {
        stats: found.stats,
        keys: are_alike.then(|| LayerCounts {
            layers: counter.layers.iter().map(|it| it.0).collect(),
            goals: Some(counter.layers.iter().map(|it| it.1).sum()),
            ending,
            ..found
        }),
    }
}

impl KeyCounter<'_> {
    fn count(&mut self, depth: usize, states: &[u64]) -> Result<(), Stop> {
        let (width, mut numbers) = (self.keys.space.width(), Vec::new());
        self.layers.resize(depth + 1, (0, 0));
        self.keys.number(&mut *self.worker, states, &mut numbers)?;
        for (state, number) in states.chunks(width).zip(numbers) {
            self.keys.control.check()?;
            let behaviour = self.behaviour(state)?;
            if number as usize * width == self.firsts.len() {
                self.firsts.extend(state)?;
                let (keys, goals) = &mut self.layers[depth];
                *keys += 1;
                *goals += u64::from(matches!(behaviour.verdict, Some(Verdict::Goal { .. })));
            } else {
                let first = nth(&self.firsts, width, number as usize).to_vec();
                (self.behaviour(&first)? == behaviour)
                    .then_some(())
                    .ok_or(Stop::Inconsistent)?;
            }
        }
        Ok(())
    }

    fn behaviour(&mut self, state: &[u64]) -> Result<KeyBehaviour, Abandoned> {
        let (mut next, mut keys) = (Successors::default(), Vec::new());
        let mut findings: Vec<Judgement> = Vec::new();
        self.worker.judge(state, &mut findings)?;
        self.worker.expand(state, &mut next)?;
        self.worker.keys(&next.states, &mut keys);
        let has_costs = self.keys.space.has_costs();
        let successor = |(place, key): (_, &[u64])| (key.to_vec(), next.cost(place, has_costs));
        let mut successors = Vec::from_iter(keys.chunks(state.len()).enumerate().map(successor));
        successors.sort_unstable();
        Ok(KeyBehaviour {
            verdict: findings.first().map(|it| it.verdict),
            successors,
        })
    }
}

impl Space for Unmerged<'_> {
    fn width(&self) -> usize {
        self.0.width()
    }

    fn starts(&self) -> &[u64] {
        self.0.starts()
    }

    fn has_costs(&self) -> bool {
        self.0.has_costs()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        self.0.worker()
    }
}
