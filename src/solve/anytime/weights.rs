//! How much each guide counts in a beam, and how that is varied.

use fastrand::Rng;

use crate::solve::engine::Sense;

/// A weight of 1 makes a typical change in a guide count for 1.
#[derive(Clone, Debug)]
pub struct Weights {
    /// Those past the end are 0.
    guides: Vec<f32>,
    /// Of the cost so far.
    pub cost: f32,
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.in_use().eq(other.in_use()) && self.cost == other.cost
    }
}

impl Sense {
    /// The weight of a guide that points to the goal.
    pub(super) fn sign(self) -> f32 {
        match self {
            Self::Lower => 1.0,
            Self::Higher => -1.0,
            Self::Unknown => 0.0,
        }
    }
}

impl Weights {
    pub fn new(guides: impl IntoIterator<Item = f32>) -> Self {
        Self {
            guides: guides.into_iter().collect(),
            cost: 1.0,
        }
    }

    /// Each guide that counts, with its weight.
    pub fn in_use(&self) -> impl Iterator<Item = (usize, f32)> {
        self.guides
            .iter()
            .copied()
            .enumerate()
            .filter(|it| it.1 != 0.0)
    }

    #[must_use]
    pub fn with(&self, guide: usize, weight: f32) -> Self {
        let mut changed = self.clone();
        changed
            .guides
            .resize(changed.guides.len().max(guide + 1), 0.0);
        changed.guides[guide] = weight;
        changed
    }

    pub fn greatest(&self) -> f32 {
        self.in_use()
            .map(|it| it.1.abs())
            .reduce(f32::max)
            .unwrap_or(1.0)
    }

    /// One or two weights are changed. A guide is sometimes tried against its sense, since a
    /// `prefer` may be the wrong way round, and a goal may first have to be left behind.
    #[must_use]
    pub fn mutated(&self, senses: &[Sense], has_costs: bool, random: &mut Rng) -> Self {
        let mut changed = self.clone();
        let choices = senses.len() + usize::from(has_costs);
        for _ in 0..random.usize(1..=2).min(choices) {
            let guide = random.usize(..choices);
            let factor = [0.5, 0.7, 1.4, 2.0][random.usize(..4)];
            let Some(sense) = senses.get(guide) else {
                changed.cost *= factor * factor;
                continue;
            };
            let weight = match changed.guides.get(guide).filter(|&&it| it != 0.0) {
                Some(_) if random.u8(..4) == 0 => 0.0,
                Some(weight) => weight * factor,
                None => {
                    let (sign, against) = match sense {
                        Sense::Unknown => (1.0, 3),
                        _ => (sense.sign(), 8),
                    };
                    let sign = if random.u8(..against) == 0 {
                        -sign
                    } else {
                        sign
                    };
                    sign * changed.greatest() * [0.1, 0.25, 0.5, 1.0][random.usize(..4)]
                }
            };
            changed = changed.with(guide, weight);
        }
        changed
    }
}
