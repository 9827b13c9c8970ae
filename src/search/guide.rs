//! Guesses at how far a state is from a goal. Unlike a heuristic, a guide promises nothing.

use super::heuristic::{DEAD, Estimator, Heuristic};
use super::{Abandoned, paired};

/// Stands for a state that is dead, or cannot be judged.
pub const FAR: f32 = 1e9;

pub trait Guide: Sync {
    /// The scratch space that one thread works with.
    fn rater(&self) -> Box<dyn Rater + '_>;
}

pub trait Rater: Send {
    /// Adds each state's rating, times `weight`, to its total. Lower looks closer.
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned>;
}

impl dyn Rater + '_ {
    /// Replaces `ratings` with one for each state.
    pub fn rate(
        &mut self,
        states: &[u64],
        width: usize,
        ratings: &mut Vec<f32>,
    ) -> Result<(), Abandoned> {
        ratings.clear();
        ratings.resize(states.len() / width, 0.0);
        match states {
            [] => Ok(()),
            _ => self.add(states, 1.0, ratings),
        }
    }
}

/// A guide that needs no scratch space.
pub trait GuideFn: Sync {
    fn rating(&self, state: &[u64]) -> f32;
}

impl<F: GuideFn> Guide for F {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(self)
    }
}

impl<F: GuideFn> Rater for &F {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        paired(states, totals).for_each(|(state, total)| *total += weight * self.rating(state));
        Ok(())
    }
}

/// A weighted sum.
impl Guide for Vec<(&dyn Guide, f32)> {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(Vec::from_iter(self.iter().map(|it| (it.0.rater(), it.1))))
    }
}

impl Rater for Vec<(Box<dyn Rater + '_>, f32)> {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        (self.iter_mut()).try_for_each(|(part, share)| part.add(states, weight * *share, totals))
    }
}

/// A lower bound as a guide.
pub struct ByBound<H>(pub H);

impl<H: Heuristic> Guide for ByBound<H> {
    fn rater(&self) -> Box<dyn Rater + '_> {
        Box::new(BoundRater {
            estimator: self.0.estimator(),
            bounds: Vec::new(),
        })
    }
}

struct BoundRater<'a> {
    estimator: Box<dyn Estimator + 'a>,
    bounds: Vec<u64>,
}

impl Rater for BoundRater<'_> {
    fn add(&mut self, states: &[u64], weight: f32, totals: &mut [f32]) -> Result<(), Abandoned> {
        let width = states.len() / totals.len();
        self.estimator.estimate(states, width, &mut self.bounds)?;
        for (total, &bound) in totals.iter_mut().zip(&self.bounds) {
            *total += if bound < DEAD {
                weight * bound as f32
            } else {
                FAR
            };
        }
        Ok(())
    }
}
