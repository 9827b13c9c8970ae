//! Goes through the layers until they answer the question.

use serde::Serialize;

use super::ExternalError;
#[cfg(feature = "cluster")]
use super::cluster::Cluster;
use super::disk::{Folder, Stored};
use super::layers::Layers;
use super::peers::Alone;
use super::sorter::{ExternalSorter, SorterShared};
use super::trace::Tracer;
use crate::search::{
    Control, Ending, Path, ProcessUsage, Space, Stats, Stop, StoreKind, Unfinished,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Query {
    Layers,
    /// A state that cannot be judged is then a fault.
    LayersAndGoals,
    NearestGoal,
    BestGoal,
}

#[derive(Clone, Copy)]
pub enum Deployment<'a> {
    Disk(&'a Stored<'a>),
    /// With the terms that all the processes must have alike, each under its name.
    #[cfg(feature = "cluster")]
    Cluster(&'a Cluster, &'a [(&'static str, String)]),
}

#[derive(Debug)]
pub struct ExternalOutcome {
    /// A limit is an error here, as the other processes must hear of it.
    pub found: Result<Ending<Path>, ExternalError>,
    /// The size of each finished layer that is within the limits, none of them empty.
    pub layers: Vec<u64>,
    /// The goals in those layers, and their lowest score.
    pub goals: u64,
    pub score: Option<i64>,
    pub stats: Stats,
}

/// Every move must cost 1. If they are `reversible`, each has one that undoes it.
pub fn search(
    space: &dyn Space,
    query: Query,
    reversible: bool,
    site: Deployment,
    control: &Control,
) -> ExternalOutcome {
    let mut outcome = ExternalOutcome {
        found: Ok(Ok(None)),
        layers: Vec::new(),
        goals: 0,
        score: None,
        stats: Stats {
            store: StoreKind::Disk(ProcessUsage::default()),
            visited: 0,
            peak_bytes: 0,
            threads: 1,
        },
    };
    outcome.found = match site {
        Deployment::Disk(stored) => Folder::open(stored, reversible).and_then(|mut folder| {
            let shared = SorterShared::new(space, control, &Alone, folder.scratch());
            let mut sorter = ExternalSorter::new(&shared);
            folder.take_over(&mut sorter)?;
            let (tallies, reversible) = (folder.tallies().to_vec(), folder.is_reversible());
            let mut layers = Layers::new(sorter, &mut folder);
            (layers.tallies, layers.reversible) = (tallies, reversible);
            outcome.pursue(query, &mut layers)
        }),
        #[cfg(feature = "cluster")]
        Deployment::Cluster(cluster, terms) => {
            outcome.stats.store = StoreKind::Cluster(ProcessUsage::default());
            cluster.begin(terms, query, control).and_then(|peers| {
                let shared = SorterShared::new(space, control, peers, Default::default());
                let mut layer_store = super::layer_store::InMemory::default();
                let mut layers = Layers::new(ExternalSorter::new(&shared), &mut layer_store);
                let is_proved = shared.peers.gather(&reversible, &shared.packer)?;
                layers.reversible = is_proved.contains(&true);
                outcome.pursue(query, &mut layers)
            })
        }
    };
    outcome
}

impl ExternalOutcome {
    fn pursue(&mut self, query: Query, layers: &mut Layers) -> Result<Ending<Path>, ExternalError> {
        let (shared, resumed_layers) = (layers.sorter.shared, layers.tallies.len() as u64);
        let sent_before = shared.peers.sent();
        layers.keeps_all = matches!(query, Query::NearestGoal | Query::BestGoal);
        let found = self.go_through(query, layers).map_err(|error| match error {
            // A worker that is interrupted says only that it gave up.
            ExternalError::Stop(Stop::Abandoned) => shared
                .control
                .check()
                .map_or_else(ExternalError::Stop, |()| error),
            _ => error,
        });
        let concluded = shared.peers.conclude(found.as_ref().err().cloned());
        self.stats.peak_bytes = shared.packer.budget.peak();
        self.stats.threads = layers.sorter.threads();
        let store = match shared.scratch.is_memory() {
            true => StoreKind::Cluster,
            false => StoreKind::Disk,
        };
        self.stats.store = store(ProcessUsage {
            resumed_layers,
            built_states: layers.built.0,
            built_bytes: layers.built.1,
            peak_disk_bytes: shared.scratch.gauge.peak(),
            sent_bytes: shared.peers.sent() - sent_before,
        });
        concluded.and(found)
    }

    fn go_through(
        &mut self,
        query: Query,
        layers: &mut Layers,
    ) -> Result<Ending<Path>, ExternalError> {
        let (control, judges) = (layers.sorter.shared.control, query != Query::Layers);
        let mut best_depth = 0;
        for depth in 0.. {
            if !control.allows_moves(depth as u64) {
                match layers.is_void(depth)? {
                    true => break,
                    false => return Err(Stop::Moves.into()),
                }
            }
            let tally = layers.tally(depth)?;
            self.stats.visited += tally.states;
            let within_limit = control.report(self.stats.visited, depth as u64);
            if let (Query::NearestGoal, Some(score)) = (query, tally.score) {
                return Tracer::new(layers, depth)?
                    .goal(depth, score)
                    .map(|path| Ok(Some(path)));
            }
            if tally.failed_move || judges && tally.failed_goal {
                return Tracer::new(layers, depth)?
                    .fault(depth, judges)
                    .map(|fault| Err(Unfinished::Failed(fault)));
            }
            within_limit?;
            if tally.states == 0 {
                break;
            }
            self.layers.push(tally.states);
            self.goals += tally.goals;
            if tally
                .score
                .is_some_and(|score| self.score.is_none_or(|best| score < best))
            {
                (self.score, best_depth) = (tally.score, depth);
            }
        }
        match (query, self.score) {
            (Query::BestGoal, Some(score)) => (Tracer::new(layers, best_depth)?
                .goal(best_depth, score))
            .map(|path| Ok(Some(path))),
            _ => Ok(Ok(None)),
        }
    }
}
