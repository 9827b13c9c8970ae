//! Visits the whole reachable space, by move count and on through goals.

use super::bfs::{Bfs, BfsAim};
use super::{Abandoned, Control, SearchFault, Space, Stats, Stop, Unfinished};

#[derive(Clone, Copy, Debug, Default)]
pub struct ExploreOptions {
    /// Judge every state, and count the goals. A state that cannot be judged is then a fault.
    pub count_goals: bool,
}

#[derive(Clone, Debug)]
pub struct LayerCounts {
    /// The size of each finished layer, none of them empty.
    pub layers: Vec<u64>,
    /// The goals in those layers, if they were counted.
    pub goals: Option<u64>,
    pub ending: Result<(), Unfinished>,
    pub stats: Stats,
}

/// Is given the states of each finished layer with its depth, in one or more batches and in
/// the order in which a first-in-first-out search meets them.
pub type Visitor<'a> = dyn FnMut(u64, &[u64]) -> Result<(), Abandoned> + 'a;

pub fn explore(space: &dyn Space, options: ExploreOptions, control: &Control) -> LayerCounts {
    run(space, options, control, None)
}

pub fn explore_with(
    space: &dyn Space,
    options: ExploreOptions,
    control: &Control,
    visitor: &mut Visitor,
) -> LayerCounts {
    run(space, options, control, Some(visitor))
}

fn run(
    space: &dyn Space,
    options: ExploreOptions,
    control: &Control,
    mut visitor: Option<&mut Visitor>,
) -> LayerCounts {
    let purpose = match options.count_goals {
        true => BfsAim::LayersAndGoals,
        false => BfsAim::Layers,
    };
    let mut search = Bfs::new(space, control, purpose, false);
    let mut goals = 0;
    let mut visit_layers = || {
        while search.advance()? {
            goals = search.record.goals;
            if let Some(visitor) = &mut visitor {
                search.read_frontier(|states| Ok(visitor(search.record.depth, states)?))?;
            }
        }
        Ok(())
    };
    let finished = visit_layers();
    let (stats, has_fault) = (search.stats(), search.record.fault.is_some());
    let layers = search.into_layers();
    let ending = finished.and_then(|()| match has_fault {
        true => Err(Unfinished::Failed(trace_fault(space, control, purpose)?)),
        false => Ok(()),
    });
    LayerCounts {
        layers,
        goals: options.count_goals.then_some(goals),
        ending,
        stats,
    }
}

/// Exploring keeps no paths, so the one to a fault takes a second search.
fn trace_fault(space: &dyn Space, control: &Control, purpose: BfsAim) -> Result<SearchFault, Stop> {
    let mut search = Bfs::new(space, control, purpose, true);
    while search.advance()? {}
    let (state, kind) = search.record.fault.ok_or(Stop::Inconsistent)?;
    let path = search.into_history().path_to(state)?;
    Ok(SearchFault { path, kind })
}
