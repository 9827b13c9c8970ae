//! What a command must print for its time to count.

use serde::Deserialize;

use crate::job::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    Space {
        states: u64,
        depth: u64,
    },
    /// The size of every layer, folded by [`digest`].
    Layers(u64),
    /// Of all the instances together.
    Moves(u64),
    Cost(u64),
    /// Of the bare numbers that are printed.
    Total(u64),
    /// So many instances, each in any number of moves.
    Solved(usize),
    Version,
}

/// The fields of `wend --json` that hold answers.
#[derive(Deserialize)]
struct Printed {
    states: Option<u64>,
    depth: Option<u64>,
    layers: Option<Vec<u64>>,
    moves: Option<u64>,
    cost: Option<u64>,
}

impl Answer {
    pub fn check(self, program: Program, output: &str) -> Result<(), String> {
        let found = match program {
            Program::Wend | Program::Python => self.read_like(output),
            Program::Baselines => Self::from_baseline(output),
        };
        match found {
            Some(found) if found == self => Ok(()),
            Some(found) => Err(format!("expected {self:?}, found {found:?}")),
            None => Err(format!("expected {self:?}, found `{:.200}`", output.trim())),
        }
    }

    /// Where the answer leaves that open.
    pub fn mean_moves(self, output: &str) -> Option<f64> {
        let Self::Solved(count) = self else {
            return None;
        };
        Some(lengths(output).sum::<u64>() as f64 / count as f64)
    }

    /// The answer of this kind in what `wend` or a script printed.
    fn read_like(self, output: &str) -> Option<Self> {
        let json = serde_json::from_str::<Printed>(output).ok();
        match self {
            Self::Space { .. } => {
                let Printed { states, depth, .. } = json?;
                let (states, depth) = states.zip(depth)?;
                Some(Self::Space { states, depth })
            }
            Self::Layers(_) => Some(Self::Layers(digest(&json?.layers?))),
            Self::Moves(_) => {
                let moves = |line| serde_json::from_str::<Printed>(line).ok()?.moves;
                output
                    .lines()
                    .map(moves)
                    .sum::<Option<u64>>()
                    .map(Self::Moves)
            }
            Self::Cost(_) => json?.cost.map(Self::Cost),
            Self::Total(_) => output
                .lines()
                .map(|it| it.parse::<u64>().ok())
                .sum::<Option<_>>()
                .map(Self::Total),
            Self::Solved(_) => Some(Self::Solved(lengths(output).count())),
            Self::Version => output.starts_with("wend ").then_some(self),
        }
    }

    fn from_baseline(output: &str) -> Option<Self> {
        Some(match output.split_whitespace().collect::<Vec<_>>()[..] {
            ["states", states, "depth", depth] => Self::Space {
                states: states.parse().ok()?,
                depth: depth.parse().ok()?,
            },
            ["moves", moves, ..] => Self::Moves(moves.parse().ok()?),
            ["cost", cost] => Self::Cost(cost.parse().ok()?),
            _ => return None,
        })
    }
}

fn lengths(output: &str) -> impl Iterator<Item = u64> {
    (output.lines()).filter_map(|line| serde_json::from_str::<Printed>(line).ok()?.moves)
}

/// The layers as the digits of a number in base 1,000,000,007, modulo 2^64.
fn digest(layers: &[u64]) -> u64 {
    let append = |digest: u64, &layer| digest.wrapping_mul(1_000_000_007).wrapping_add(layer);
    layers.iter().fold(0, append)
}
