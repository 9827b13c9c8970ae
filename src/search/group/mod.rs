//! Reaches a goal in stages, where the moves permute some points.
//!
//! Subsets of the moves generate a tower of subgroups, as in Thistlethwaite's method for the cube.
//! Each stage searches from both ends for the shortest way into a smaller one.

mod chain;
mod cosets;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use super::{Backward, Control, Stop, Unfinished};
use chain::{Chain, compose, identity, inverse};
pub use chain::{MOST_POINTS, Mapping};
use cosets::Cosets;

/// Of the moves that could enlarge a subgroup, so many are tried.
const MOST_TRIED: usize = 18;
const TRIES_FOR_THE_GOAL: u64 = 1 << 19;

/// A move puts on each point what was on that point's image.
pub struct Tower {
    /// Each move, and its inverse.
    moves: Vec<[Mapping; 2]>,
    /// From the trivial group up, each with the moves that are in it.
    subgroups: Vec<(Chain, Vec<usize>)>,
    /// What the moves of a solution come to.
    target: Mapping,
}

pub struct StagedPath {
    /// Places among the moves.
    pub moves: Result<Vec<usize>, Stop>,
    pub visited: u64,
    pub peak_bytes: u64,
}

impl Tower {
    /// `fits` says whether a goal may have on its first point what the start has on its second.
    /// There is none if some stage would have more than `2^most_bits` cosets.
    pub fn new(
        moves: Vec<Mapping>,
        fits: impl Fn(usize, usize) -> bool,
        most_bits: f64,
        control: &Control,
    ) -> Option<Self> {
        let (points, random) = (moves.first()?.len(), &mut Rng::with_seed(0));
        let mut subgroups = vec![(Chain::default(), Vec::new())];
        loop {
            let (chain, members) = subgroups.last()?;
            let outside = (0..moves.len()).filter(|it| !members.contains(it));
            let mut least: Option<Chain> = None;
            for generator in outside.take(MOST_TRIED) {
                control.check().ok()?;
                let larger = chain.with(&moves[generator], random);
                // Nothing adds less than a bit.
                let is_least = larger.bits() < chain.bits() + 1.5;
                least = least
                    .filter(|it| it.bits() <= larger.bits() + 0.01)
                    .or(Some(larger));
                if is_least {
                    break;
                }
            }
            let Some(larger) = least else {
                break;
            };
            (larger.bits() - chain.bits() <= most_bits).then_some(())?;
            let members =
                Vec::from_iter((0..moves.len()).filter(|&it| larger.contains(&moves[it])));
            subgroups.push((larger, members));
        }
        Some(Self {
            target: subgroups
                .last()?
                .0
                .find(points, &fits, TRIES_FOR_THE_GOAL)?,
            moves: moves.iter().map(|it| [it.clone(), inverse(it)]).collect(),
            subgroups,
        })
    }

    /// The subgroups to go through, from the whole group down, if no stage need have more than
    /// `2^most_bits` cosets. They are those that promise the fewest moves.
    pub fn stages(&self, most_bits: f64) -> Option<Vec<usize>> {
        let mut best: Vec<(f64, usize)> = vec![(0.0, 0)];
        for (upper, (chain, members)) in self.subgroups.iter().enumerate().skip(1) {
            let through = |lower: usize| {
                let bits = chain.bits() - self.subgroups[lower].0.bits();
                let moves = 1.0 + bits / (members.len() as f64).log2().max(1.0);
                (bits <= most_bits).then_some((best[lower].0 + moves, lower))
            };
            best.push(
                (0..upper)
                    .filter_map(through)
                    .min_by(|a, b| a.0.total_cmp(&b.0))?,
            );
        }
        let below = |&upper: &usize| (upper > 0).then(|| best[upper].1);
        Some(std::iter::successors(Some(best.len() - 1), below).collect())
    }

    /// A solution that begins with the moves of `opening`.
    pub fn descend(&self, stages: &[usize], opening: Vec<usize>, control: &Control) -> StagedPath {
        let (mut visited, mut peak_bytes) = (0, 0);
        let home = identity(self.target.len());
        let moves = stages.windows(2).try_fold(opening, |mut made, pair| {
            let undo = |left: Mapping, &it: &usize| compose(&self.moves[it][1], &left);
            let left = made.iter().fold(self.target.clone(), undo);
            let (members, subgroup) = (&self.subgroups[pair[0]].1, &self.subgroups[pair[1]].0);
            let way = |way: usize| Vec::from_iter(members.iter().map(|&it| &self.moves[it][way]));
            let (forward, space) = (
                Cosets::new(subgroup, way(1), &left, &home),
                &Cosets::new(subgroup, way(0), &home, &left),
            );
            let control = &Control {
                node_budget: (control.node_budget).map(|it| it.saturating_sub(visited)),
                ..control.clone()
            };
            let found = super::meet(&forward, Backward { space, slowness: 1 }, control);
            visited += found.stats.visited;
            peak_bytes = peak_bytes.max(found.stats.peak_bytes);
            match found.ending {
                Ok(Some(it)) => made.extend(it.path.choices.iter().map(|&it| members[it as usize])),
                Err(Unfinished::Stopped(stop)) => return Err(stop),
                _ => return Err(Stop::Inconsistent),
            }
            Ok(made)
        });
        StagedPath {
            moves,
            visited,
            peak_bytes,
        }
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }
}
