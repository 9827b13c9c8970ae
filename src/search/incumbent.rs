//! A solution that need not be optimal, and a search for a better one near it.

use serde::{Deserialize, Serialize};

use super::distances::Neighbourhood;
use super::heuristic::Pruned;
use super::{
    Aim, Control, Distances, OptimalPaths, Path, Proven, SearchResult, SolveOptions, Space, Stats,
    Stop, StoreKind, Successors, Unfinished, Verdict, Worker,
};

/// It holds no states, so it outlasts the way that they are packed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incumbent {
    /// The start's place, and then each move's place among the successors.
    pub choices: Vec<u32>,
    pub cost: u64,
    /// 0 without an objective.
    pub score: i64,
}

impl Incumbent {
    /// The least is the best.
    pub fn standing(&self) -> (i64, u64, usize) {
        (self.score, self.cost, self.moves())
    }

    pub fn moves(&self) -> usize {
        self.choices.len() - 1
    }

    /// The solution that goes from a start through these states, if there is one. A state that
    /// repeats the one before is passed over.
    pub fn through(space: &dyn Space, start: usize, states: &[u64]) -> Option<Self> {
        let (width, mut worker) = (space.width(), space.worker());
        let (mut successors, mut findings) = (Successors::default(), Vec::new());
        let mut last = &space.starts()[start * width..][..width];
        let (mut choices, mut cost) = (vec![start as u32], 0u64);
        for state in states.chunks(width) {
            if state == last {
                continue;
            }
            worker.expand(last, &mut successors).ok()?;
            let ways = (successors.states.chunks(width).enumerate()).filter(|it| it.1 == state);
            let costs = ways.map(|(place, _)| (successors.cost(place, space.has_costs()), place));
            let (paid, choice) = costs.min()?;
            choices.push(choice as u32);
            cost = cost.checked_add(paid).filter(|&it| it <= i64::MAX as u64)?;
            last = state;
        }
        worker.judge(last, &mut findings).ok()?;
        let Verdict::Goal { score } = findings.first()?.verdict else {
            return None;
        };
        Some(Self {
            choices,
            cost,
            score,
        })
    }

    /// For one that is known to be the first optimal one, and took no search.
    pub fn as_optimal(&self, space: &dyn Space) -> SearchResult<'static> {
        let path = Path::follow(space, &self.choices).map_err(Unfinished::Stopped);
        SearchResult {
            ending: path.map(|it| Some(OptimalPaths::only(it, self.cost, None))),
            proven: Proven::new(Aim::Nearest, self.cost, None),
            stats: Stats {
                store: StoreKind::None,
                visited: 0,
                peak_bytes: 0,
                threads: 1,
            },
        }
    }

    /// The best solution that keeps within about so many states around this one's. This is the
    /// plan neighbourhood graph search of Nakhost and Müller. It comes with the states that it took.
    pub fn best_nearby(
        &self,
        space: &dyn Space,
        aim: Aim,
        states: usize,
        control: &Control,
    ) -> Result<(Option<Self>, u64), Stop> {
        let path = Path::follow(space, &self.choices)?;
        let around = FromPath { space, path: &path };
        let near = Distances::of(&around, states, u64::MAX, control)?;
        let control = &Control {
            max_memory: (control.max_memory).map(|it| it.saturating_sub(near.bytes)),
            max_states: None,
            ..control.clone()
        };
        let heuristic = &Neighbourhood { space, near: &near };
        let options = SolveOptions {
            aim,
            dijkstra: false,
        };
        let pruned = Pruned { space, heuristic };
        let found = match super::solve(&pruned, options, control).ending {
            Ok(found) => found.map(|it| Self {
                choices: [&[it.path.start as u32], &it.path.choices[..]].concat(),
                cost: it.cost,
                score: it.score.unwrap_or(0),
            }),
            Err(Unfinished::Failed(_) | Unfinished::Stopped(Stop::Moves)) => None,
            Err(Unfinished::Stopped(stop)) => return Err(stop),
        };
        Ok((found, near.len() as u64))
    }
}

/// A space that starts from every state of a path, and counts moves.
struct FromPath<'a> {
    space: &'a dyn Space,
    path: &'a Path,
}

impl Space for FromPath<'_> {
    fn width(&self) -> usize {
        self.space.width()
    }

    fn starts(&self) -> &[u64] {
        &self.path.states
    }

    fn has_keys(&self) -> bool {
        self.space.has_keys()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        self.space.worker()
    }
}
