//! Lower bounds on what it still costs to reach a goal.

use super::batch::{nth, paired};
use super::{Abandoned, Judgement, Space, Successors, Worker};

/// No goal can be reached from the state.
pub const DEAD: u64 = u64::MAX - 1;
/// The bound could not be worked out, which is an error in the state.
pub const FAILED: u64 = u64::MAX;
/// Any other bound is at most this.
pub const GREATEST_BOUND: u64 = i64::MAX as u64;

pub trait Heuristic: Sync {
    /// The scratch space that one thread works with.
    fn estimator(&self) -> Box<dyn Estimator + '_>;
}

pub trait Estimator: Send {
    /// Raises each state's bound to what this knows of it.
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned>;
}

/// The greatest of several bounds, or 0 without any.
impl Heuristic for Vec<&dyn Heuristic> {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        Box::new(Vec::from_iter(
            self.iter().map(|heuristic| heuristic.estimator()),
        ))
    }
}

impl Estimator for Vec<Box<dyn Estimator + '_>> {
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned> {
        self.iter_mut().try_for_each(|it| it.raise(states, bounds))
    }
}

/// A heuristic that needs no scratch space.
pub trait HeuristicFn: Sync {
    fn bound(&self, state: &[u64]) -> u64;
}

impl<F: HeuristicFn> Heuristic for F {
    fn estimator(&self) -> Box<dyn Estimator + '_> {
        Box::new(self)
    }
}

impl<F: HeuristicFn> Estimator for &F {
    fn raise(&mut self, states: &[u64], bounds: &mut [u64]) -> Result<(), Abandoned> {
        for (state, bound) in paired(states, bounds) {
            *bound = self.bound(state).max(*bound);
        }
        Ok(())
    }
}

impl dyn Estimator + '_ {
    /// Replaces `bounds` with one for each state.
    pub fn estimate(
        &mut self,
        states: &[u64],
        width: usize,
        bounds: &mut Vec<u64>,
    ) -> Result<(), Abandoned> {
        bounds.clear();
        bounds.resize(states.len() / width, 0);
        match states {
            [] => Ok(()),
            _ => self.raise(states, bounds),
        }
    }
}

/// A space without the states that a heuristic finds dead. A move into one leads back to where it
/// was made, so that the other moves keep their places and a path is one of the whole space.
pub struct Pruned<'a> {
    pub space: &'a dyn Space,
    pub heuristic: &'a dyn Heuristic,
}

struct Pruner<'a> {
    width: usize,
    worker: Box<dyn Worker + 'a>,
    estimator: Box<dyn Estimator + 'a>,
    bounds: Vec<u64>,
}

impl Space for Pruned<'_> {
    fn width(&self) -> usize {
        self.space.width()
    }

    fn starts(&self) -> &[u64] {
        self.space.starts()
    }

    fn has_costs(&self) -> bool {
        self.space.has_costs()
    }

    fn has_keys(&self) -> bool {
        self.space.has_keys()
    }

    fn rank_count(&self) -> Option<u64> {
        self.space.rank_count()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Pruner {
            width: self.width(),
            worker: self.space.worker(),
            estimator: self.heuristic.estimator(),
            bounds: Vec::new(),
        })
    }
}

impl Worker for Pruner<'_> {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        let width = self.width;
        self.worker.expand(states, out)?;
        self.estimator
            .estimate(&out.states, width, &mut self.bounds)?;
        let mut parent = 0;
        for (place, _) in self.bounds.iter().enumerate().filter(|it| *it.1 == DEAD) {
            while out.ends[parent] as usize <= place {
                parent += 1;
            }
            out.states[place * width..][..width].copy_from_slice(nth(states, width, parent));
        }
        Ok(())
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        self.worker.judge(states, out)
    }

    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        self.worker.keys(states, out);
    }

    fn ranks(&mut self, keys: &[u64], out: &mut Vec<u64>) {
        self.worker.ranks(keys, out);
    }
}
