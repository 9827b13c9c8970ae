//! The searches that visit less than everything near the start. All but `dive` give the path
//! that `solve` gives, as long as no heuristic overestimates.

use super::batch::nth;
use super::bidirectional::{Backward, Bidirectional};
use super::dfs::Depth;
use super::dijkstra::Dijkstra;
use super::distances::{Distances, Perimeter};
use super::heuristic::Heuristic;
use super::ida_star::{IdaStar, Tree};
use super::solve::{by_cost, fault_at};
use super::{
    Aim, Control, Ending, OptimalPaths, Path, Proven, SearchResult, Space, Stats, Stop, Successors,
    Unfinished,
};

pub fn a_star<'a>(
    space: &'a dyn Space,
    heuristic: &dyn Heuristic,
    control: &'a Control,
) -> SearchResult<'a> {
    by_cost(
        space,
        Aim::Nearest,
        Dijkstra::guided(space, heuristic, control),
    )
}

/// IDA* on a tree of the space, from the bound `least`. To count or list, A* follows with `heuristic`.
pub fn deepen<'a>(
    space: &'a dyn Space,
    tree: &impl Tree,
    heuristic: &'a dyn Heuristic,
    least: u64,
    control: &'a Control,
) -> SearchResult<'a> {
    let mut search = IdaStar::new(tree, least, control);
    let others = move || Dijkstra::guided(space, heuristic, control).rerun();
    let retrace = |found: Ending<(Vec<u32>, u64), Vec<u32>>| match found {
        Ok(None) => Ok(None),
        Ok(Some((choices, cost))) => Ok(Some(OptimalPaths::alone(
            Path::follow(space, &choices)?,
            cost,
            others,
        ))),
        Err(Unfinished::Failed(choices)) => Err(Unfinished::Failed(fault_at(
            space,
            Path::follow(space, &choices)?,
        )?)),
        Err(Unfinished::Stopped(stop)) => Err(stop.into()),
    };
    concluded(retrace(search.run()), search.bound, search.stats())
}

/// Bidirectional search, for a space without costs.
pub fn meet<'a>(
    space: &'a dyn Space,
    backward: Backward<'a>,
    control: &'a Control,
) -> SearchResult<'a> {
    let inner = Control {
        max_moves: None,
        node_budget: None,
        ..control.clone()
    };
    let mut search = Bidirectional::new(space, backward, control, &inner);
    let contact = search.run();
    let (least, stats) = (search.least, search.stats());
    let with_others = |(path, backward_moves): (Path, u64)| {
        let (backward, farthest) = (backward.space, backward_moves.saturating_sub(1));
        let others = move || {
            let distances = Distances::of(backward, usize::MAX, farthest, control)?;
            Dijkstra::guided(
                space,
                &Perimeter {
                    backward,
                    distances,
                },
                control,
            )
            .rerun()
        };
        let cost = path.moves() as u64;
        OptimalPaths::alone(path, cost, others)
    };
    let ending = contact
        .map_err(Unfinished::Stopped)
        .and_then(|it| search.finish(it));
    concluded(ending.map(|it| it.map(with_others)), least, stats)
}

/// Depth-first search. Its solution need not be optimal, so there are no others to count.
pub fn dive<'a>(space: &'a dyn Space, control: &'a Control) -> SearchResult<'a> {
    let mut search = Depth::new(space, control);
    let alone = |(path, cost)| OptimalPaths::only(path, cost, None);
    concluded(search.run().map(|it| it.map(alone)), 0, search.stats())
}

fn concluded(ending: Ending<OptimalPaths<'_>>, lower_bound: u64, stats: Stats) -> SearchResult<'_> {
    let proven = Proven::new(Aim::Nearest, lower_bound, None);
    SearchResult {
        ending,
        proven,
        stats,
    }
}

impl Path {
    /// The path of a start's place and the choices after it.
    pub(super) fn follow(space: &dyn Space, choices: &[u32]) -> Result<Self, Stop> {
        let (width, start) = (space.width(), choices[0] as usize);
        let (mut worker, mut successors) = (space.worker(), Successors::default());
        let mut path = Self {
            start,
            choices: Vec::new(),
            states: nth(space.starts(), width, start).to_vec(),
        };
        for &choice in &choices[1..] {
            worker.expand(path.last_state(), &mut successors)?;
            let next = successors.states.chunks(width).nth(choice as usize);
            path.states.extend(next.ok_or(Stop::Inconsistent)?);
            path.choices.push(choice);
        }
        Ok(path)
    }
}
