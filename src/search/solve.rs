//! Finds the first optimal path in move order.

use std::fmt;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::bfs::{Bfs, BfsAim, History};
use super::dijkstra::Dijkstra;
use super::shortest_paths::ShortestPathDag;
use super::{
    Control, Ending, FaultKind, Path, SearchFault, Space, Stats, Stop, Successors, Unfinished,
    Verdict,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct SolveOptions {
    pub aim: Aim,
    /// Search by cost even though every move costs 1. A space with costs always is.
    pub dijkstra: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aim {
    /// The least cost, and then the fewest moves. A goal wins over a failure in its layer.
    #[default]
    Nearest,
    /// Before those, the lowest score in the whole space. Any failure wins.
    Best,
}

#[derive(Debug)]
pub struct SearchResult<'a> {
    pub ending: Ending<OptimalPaths<'a>>,
    pub proven: Proven,
    pub stats: Stats,
}

/// What a stopped search knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proven {
    /// With `Aim::Nearest`, no solution costs less; without costs, has fewer moves.
    /// With `Aim::Best` it is 0.
    pub lower_bound: u64,
    /// With `Aim::Best`, the lowest score met. There may be lower ones.
    pub best_score: Option<i64>,
}

/// An optimal solution. It holds on to the search's memory, for counting and listing.
pub struct OptimalPaths<'a> {
    pub path: Path,
    /// At most `i64::MAX`. Without costs, the number of moves.
    pub cost: u64,
    /// Present with `Aim::Best`.
    pub score: Option<i64>,
    others: Box<Others<'a>>,
}

enum Others<'a> {
    /// The search kept too little, and this is another that finds them.
    Unsought(Box<dyn Fn() -> Result<ShortestPathDag<'a>, Stop> + 'a>),
    Unswept(History<'a>),
    Swept(ShortestPathDag<'a>),
}

impl<'a> OptimalPaths<'a> {
    pub(super) fn alone(
        path: Path,
        cost: u64,
        others: impl Fn() -> Result<ShortestPathDag<'a>, Stop> + 'a,
    ) -> Self {
        Self {
            path,
            cost,
            score: None,
            others: Box::new(Others::Unsought(Box::new(others))),
        }
    }

    /// The first path through a DAG.
    pub(super) fn of_dag(mut dag: ShortestPathDag<'a>) -> Result<Self, Stop> {
        let path = dag.first_path()?;
        Ok(Self {
            cost: dag.cost_of(path.last_state())?,
            path,
            score: None,
            others: Box::new(Others::Swept(dag)),
        })
    }

    /// From a search that cannot tell what others there are.
    pub(super) fn only(path: Path, cost: u64, score: Option<i64>) -> Self {
        Self {
            score,
            ..Self::alone(path, cost, || Err(Stop::Inconsistent))
        }
    }

    /// How many solutions are optimal. Two differ when their start or a choice does.
    pub fn count(&mut self) -> Result<BigUint, Stop> {
        self.dag()?.count()
    }

    /// Visits the optimal solutions in move order, until `visit` breaks.
    pub fn list(&mut self, mut visit: impl FnMut(&Path) -> ControlFlow<()>) -> Result<(), Stop> {
        self.dag()?.list(&mut visit)
    }

    fn dag(&mut self) -> Result<&mut ShortestPathDag<'a>, Stop> {
        let dag = match &mut *self.others {
            Others::Unsought(search) => Some(search()?),
            Others::Unswept(history) => Some(history.dag(self.path.moves(), self.score)?),
            Others::Swept(_) => None,
        };
        if let Some(dag) = dag {
            *self.others = Others::Swept(dag);
        }
        match &mut *self.others {
            Others::Swept(dag) => Ok(dag),
            _ => unreachable!("it was swept above"),
        }
    }
}

impl fmt::Debug for OptimalPaths<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solution")
            .field("path", &self.path)
            .field("cost", &self.cost)
            .field("score", &self.score)
            .finish_non_exhaustive()
    }
}

pub fn solve<'a>(
    space: &'a dyn Space,
    options: SolveOptions,
    control: &'a Control,
) -> SearchResult<'a> {
    match options.dijkstra || space.has_costs() {
        true => by_cost(
            space,
            options.aim,
            Dijkstra::new(space, control, options.aim),
        ),
        false => by_moves(space, options.aim, control),
    }
}

impl Proven {
    pub(super) fn new(aim: Aim, lower_bound: u64, score: Option<i64>) -> Self {
        Self {
            lower_bound: if aim == Aim::Nearest { lower_bound } else { 0 },
            best_score: score.filter(|_| aim == Aim::Best),
        }
    }
}

fn by_moves<'a>(space: &'a dyn Space, aim: Aim, control: &'a Control) -> SearchResult<'a> {
    let purpose = match aim {
        Aim::Nearest => BfsAim::NearestGoal,
        Aim::Best => BfsAim::BestGoal,
    };
    let mut search = Bfs::new(space, control, purpose, true);
    let mut advanced = Ok(true);
    while advanced == Ok(true) {
        advanced = search.advance();
    }
    let (stats, goal) = (search.stats(), search.record.best);
    let fault = search
        .record
        .fault
        .filter(|_| aim == Aim::Best || goal.is_none());
    let proven = Proven::new(aim, search.record.depth, goal.map(|goal| goal.score));
    let mut history = search.into_history();
    let ending = advanced.map_err(Unfinished::Stopped).and_then(|_| {
        if let Some((state, kind)) = fault {
            let path = history.path_to(state)?;
            return Err(Unfinished::Failed(SearchFault { path, kind }));
        }
        let path = goal.map(|it| history.path_to(it.state)).transpose()?;
        Ok(path.map(|path| OptimalPaths {
            cost: path.moves() as u64,
            path,
            score: proven.best_score,
            others: Box::new(Others::Unswept(history)),
        }))
    });
    SearchResult {
        ending,
        proven,
        stats,
    }
}

pub(super) fn by_cost<'a>(
    space: &'a dyn Space,
    aim: Aim,
    mut search: Dijkstra<'a, '_>,
) -> SearchResult<'a> {
    let found = search.run();
    let (stats, goal) = (search.stats(), search.goals.best);
    let proven = Proven::new(aim, search.cost, goal.map(|(score, _)| score));
    let retrace = |is_solved| {
        let mut dag = search.into_dag(is_solved)?;
        let path = dag.first_path()?;
        // With keys the path may end in another state than the one that the search judged.
        match verdict_on(space, path.last_state())? {
            _ if !is_solved => Err(Unfinished::Failed(fault_at(space, path)?)),
            Some(Verdict::Goal { .. }) => Ok(Some(OptimalPaths {
                cost: dag.cost_of(path.last_state())?,
                path,
                score: proven.best_score,
                others: Box::new(Others::Swept(dag)),
            })),
            _ => Err(Stop::Inconsistent.into()),
        }
    };
    let ending = match found {
        Ok(None) => Ok(None),
        Err(Unfinished::Stopped(stop)) => Err(stop.into()),
        found => retrace(found.is_ok()),
    };
    SearchResult {
        ending,
        proven,
        stats,
    }
}

fn verdict_on(space: &dyn Space, state: &[u64]) -> Result<Option<Verdict>, Stop> {
    let mut findings = Vec::new();
    space.worker().judge(state, &mut findings)?;
    Ok(findings.first().map(|finding| finding.verdict))
}

/// What is wrong with the state that a path ends in. A failing estimate counts as judging.
pub(super) fn fault_at(space: &dyn Space, path: Path) -> Result<SearchFault, Stop> {
    let mut successors = Successors::default();
    if verdict_on(space, path.last_state())? != Some(Verdict::Failed) {
        space.worker().expand(path.last_state(), &mut successors)?;
    }
    let kind = match successors.failures.first() {
        Some(failure) => FaultKind::Expanding {
            after: failure.after,
        },
        None => FaultKind::Judging,
    };
    Ok(SearchFault { path, kind })
}
