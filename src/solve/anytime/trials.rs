//! How the weights that have been tried at one width have done.

use super::weights::Weights;
use crate::search::BeamResult;

/// The best come first. One run says little, so only weights that have had two count as proven.
#[derive(Default)]
pub struct Trials(Vec<Trial>);

struct Trial {
    weights: Weights,
    runs: u32,
    failures: u32,
    /// The sums over the runs that solved it, and over those that did not.
    score: f64,
    cost: f64,
    closest: f64,
}

impl Trial {
    /// The least is the best.
    fn standing(&self) -> [f64; 4] {
        let (failures, solved) = (
            f64::from(self.failures),
            f64::from(self.runs - self.failures),
        );
        let [score, cost] = [self.score, self.cost].map(|it| it / solved.max(1.0));
        [
            failures / f64::from(self.runs),
            score,
            cost,
            self.closest / failures.max(1.0),
        ]
    }
}

impl Trials {
    pub fn runs(&self) -> usize {
        self.0.iter().map(|it| it.runs as usize).sum()
    }

    pub fn record(&mut self, weights: Weights, result: &BeamResult) {
        let known = self.0.iter().position(|it| it.weights == weights);
        let mut trial = known.map(|it| self.0.remove(it)).unwrap_or(Trial {
            weights,
            runs: 0,
            failures: 0,
            score: 0.0,
            cost: 0.0,
            closest: 0.0,
        });
        trial.runs += 1;
        match &result.best {
            Some(best) => {
                (trial.score, trial.cost) = (
                    trial.score + best.score as f64,
                    trial.cost + best.cost as f64,
                )
            }
            None => {
                (trial.failures, trial.closest) = (
                    trial.failures + 1,
                    trial.closest + f64::from(result.closest),
                )
            }
        }
        // Weights that come as close may drift, but a solution has to be beaten.
        let is_ahead = |other: &Trial| match trial.failures == trial.runs {
            true => other.standing() < trial.standing(),
            false => other.standing() <= trial.standing(),
        };
        let place = self.0.iter().take_while(|it| is_ahead(it)).count();
        self.0.insert(place, trial);
    }

    /// The best of those that are proven, if any is.
    pub fn leader(&self) -> Option<&Weights> {
        let proven = self.0.iter().find(|it| it.runs > 1);
        proven.or(self.0.first()).map(|it| &it.weights)
    }

    /// Those that look better than the leader after one run, and the leader.
    pub fn contenders(&self) -> impl Iterator<Item = &Weights> {
        let ahead = self.0.iter().take_while(|it| it.runs == 1).count();
        self.0.iter().take(ahead + 1).map(|it| &it.weights)
    }

    /// The leader, and then the others from the best on.
    pub fn ranking(&self) -> impl Iterator<Item = &Weights> {
        let others = self
            .0
            .iter()
            .map(|it| &it.weights)
            .filter(|it| Some(*it) != self.leader());
        self.leader().into_iter().chain(others)
    }
}
