//! The searches that visit less than everything near the start. All but `dive` give the path
//! that `solve` gives, as long as no heuristic overestimates.

use super::batch::nth;
use super::bidirectional::{Backward, Bidirectional, Met};
use super::dfs::{Depth, Dive};
use super::dijkstra::Dijkstra;
use super::distances::{Distances, Perimeter};
use super::heuristic::Heuristic;
use super::ida_star::{Deepened, IdaStar, Tree};
use super::solve::{by_cost, fault_at};
use super::{
    Aim, Control, OptimalPaths, Path, Proven, SearchAnswer, SearchResult, Space, Stats, Stop,
    Successors,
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
    let answer = search.run().and_then(|found| match found {
        Deepened::Solved(choices, cost) => {
            let others = move || Dijkstra::guided(space, heuristic, control).rerun();
            Ok(SearchAnswer::Solved(OptimalPaths::alone(
                follow(space, &choices)?,
                cost,
                others,
            )))
        }
        Deepened::Failed(choices) => {
            fault_at(space, follow(space, &choices)?).map(SearchAnswer::Failed)
        }
        Deepened::Exhausted => Ok(SearchAnswer::Unsolvable),
    });
    concluded(answer, search.bound, search.stats())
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
    let answer = contact
        .and_then(|it| search.finish(it))
        .map(|met| match met {
            Met::Solved(path, backward_moves) => {
                let others = move || {
                    let farthest = backward_moves.saturating_sub(1);
                    let distances = Distances::of(backward.space, usize::MAX, farthest, control)?;
                    let backward = backward.space;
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
                SearchAnswer::Solved(OptimalPaths::alone(path, cost, others))
            }
            Met::Failed(fault) => SearchAnswer::Failed(fault),
            Met::Never => SearchAnswer::Unsolvable,
        });
    concluded(answer, least, stats)
}

/// Depth-first search. Its solution need not be optimal, so there are no others to count.
pub fn dive<'a>(space: &'a dyn Space, control: &'a Control) -> SearchResult<'a> {
    let mut search = Depth::new(space, control);
    let answer = search.run().map(|found| match found {
        Dive::Solved(path, cost) => {
            SearchAnswer::Solved(OptimalPaths::alone(path, cost, || Err(Stop::Inconsistent)))
        }
        Dive::Failed(fault) => SearchAnswer::Failed(fault),
        Dive::Exhausted => SearchAnswer::Unsolvable,
    });
    concluded(answer, 0, search.stats())
}

fn concluded(
    answer: Result<SearchAnswer<'_>, Stop>,
    lower_bound: u64,
    stats: Stats,
) -> SearchResult<'_> {
    let proven = Proven::new(Aim::Nearest, lower_bound, None);
    let answer = answer.unwrap_or_else(|stop| SearchAnswer::Stopped(stop, proven));
    SearchResult { answer, stats }
}

/// The path of a start's place and the choices after it.
fn follow(space: &dyn Space, choices: &[u32]) -> Result<Path, Stop> {
    let (width, start) = (space.width(), choices[0] as usize);
    let (mut worker, mut successors) = (space.worker(), Successors::default());
    let mut path = Path {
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
