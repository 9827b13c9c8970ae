//! Searches on disk or on a cluster, and what those cannot do.

mod errors;

use std::path::PathBuf;
#[cfg(feature = "cluster")]
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::answer::stopped;
use super::replay::Stage;
use super::{
    Algorithm, Answer, Evidence, Exploration, Gather, Halt, Limit, Method, Question, Run,
    RuntimeError, Solution, Solving, codes,
};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Program, ResultName};
#[cfg(feature = "cluster")]
use crate::search::external::cluster::Cluster;
use crate::search::external::disk::{Fingerprint, Stored};
use crate::search::external::{self, Deployment, ExternalError, ExternalOutcome, Query};
use crate::search::{Path, Stop};

/// Where the states of a large search are kept.
#[derive(Clone)]
pub enum Storage {
    Folder(PathBuf),
    #[cfg(feature = "cluster")]
    Cluster(Arc<Cluster>),
}

/// One instance's storage.
#[derive(Clone)]
pub struct Large {
    pub storage: Storage,
    pub fingerprint: Fingerprint,
}

/// What a command wants of its searches.
pub struct Demand<'a> {
    pub algorithm: Algorithm,
    pub question: &'a Question,
    pub solves: bool,
    /// A flag that was given, and that wants more than layers and a first solution.
    pub extra: Option<&'static str>,
}

impl Storage {
    /// `own` is this process's place among the addresses.
    #[cfg(feature = "cluster")]
    pub fn cluster(addresses: Vec<String>, own: usize, patience: std::time::Duration) -> Self {
        Self::Cluster(Cluster::new(addresses, own, patience).into())
    }

    /// Refuses what cannot be done here, before any search has taken its time.
    pub fn admit(&self, program: &Program, demand: &Demand) -> Result<(), Diagnostic> {
        let flag = match self {
            Self::Folder(_) => "--work-dir",
            #[cfg(feature = "cluster")]
            Self::Cluster(_) => "--hosts",
        };
        let refusal = |reason: String| {
            Diagnostic::error(codes::UNFIT_LARGE_SEARCH, format!("`{flag}` {reason}")).with_help(
                format!("without `{flag}` the search is made in this machine's memory"),
            )
        };
        let costly = program.moves.iter().find(|it| it.has_cost);
        if let Some(costly) = costly.filter(|_| demand.solves) {
            let reason = "finds the fewest moves, not the least cost".into();
            return Err(refusal(reason).with_label(costly.name_span, "this move has a `cost`"));
        }
        if !matches!(demand.algorithm, Algorithm::Auto | Algorithm::Bfs) {
            let reason = format!("makes a breadth-first search, not {}", demand.algorithm);
            return Err(refusal(reason));
        }
        let results = [
            (ResultName::Solutions, "solutions"),
            (ResultName::Reached, "reached"),
            (ResultName::ReachedStates, "reached_states"),
            (ResultName::OptimalStates, "optimal_states"),
            (ResultName::Distances, "distances"),
            (ResultName::DeadEnds, "dead_ends"),
            (ResultName::Hardest, "hardest"),
        ];
        let result = results
            .into_iter()
            .find(|it| demand.question.mentions(it.0));
        match demand.extra.or(result.map(|it| it.1)) {
            None => Ok(()),
            Some(wanted) => Err(refusal(format!(
                "finds only the sizes of the layers and the first solution, so it cannot give `{wanted}`"
            ))),
        }
    }
}

impl Run<'_> {
    pub(super) fn explore_large(
        &mut self,
        large: &Large,
        gather: Gather,
    ) -> Result<Exploration, RuntimeError> {
        let query = match gather.goals {
            true => Query::LayersAndGoals,
            false => Query::Layers,
        };
        let searched = self.on_some_engine(Method::LARGE, |stage| {
            let outcome = large.search(query, stage);
            let halt = match outcome.found {
                Ok(ending) => ending.err().map(|it| stage.halt(it)),
                Err(error) => Some(large.halt(error, stage)),
            };
            let exploration = Exploration {
                layers: outcome.layers,
                goals: gather.goals.then_some(outcome.goals),
                ..Exploration::default()
            };
            ((exploration, halt), outcome.stats)
        });
        let (mut exploration, halt) =
            searched.unwrap_or_else(|halt| (Exploration::default(), Some(halt)));
        exploration.limit = halt.map(Halt::into_limit).transpose()?;
        Ok(exploration)
    }

    pub(super) fn solve_large(&mut self, large: &Large) -> Result<Solving, RuntimeError> {
        let query = match self.instance.program.objective {
            Some(_) => Query::BestGoal,
            None => Query::NearestGoal,
        };
        let searched = self.on_some_engine(Method::LARGE, |stage| {
            let outcome = large.search(query, stage);
            let (stats, visited) = (outcome.stats, outcome.stats.visited);
            let answer = large.confirm(outcome, stage);
            let evidence = Evidence::default();
            (
                answer.map(|answer| Solving {
                    answer,
                    visited,
                    evidence,
                }),
                stats,
            )
        });
        searched.unwrap_or_else(Solving::unbegun)
    }
}

/// Layers mean one thing only under one set of `unordered` lines, and a journal does not say which.
/// So the folder itself is for a search that uses them all, and whose states do not count moves.
fn place_in(folder: &std::path::Path, stage: &Stage) -> PathBuf {
    let folder = &match stage.instance.program.move_bound {
        Some(_) => folder.join("counting-moves"),
        None => folder.into(),
    };
    let unused =
        (0..stage.instance.program.unordered.len()).filter(|it| !stage.symmetries.contains(it));
    let numbers: String = unused.map(|it| format!("-{}", it + 1)).collect();
    match numbers.is_empty() {
        true => folder.clone(),
        false => folder.join(format!("without-unordered{numbers}")),
    }
}

impl Large {
    fn search(&self, query: Query, stage: &Stage) -> ExternalOutcome {
        let (engine, fingerprint) = (stage.engine, &self.fingerprint);
        let search = |site: Deployment| {
            external::search(engine, query, engine.is_reversible(), site, stage.control)
        };
        match &self.storage {
            Storage::Folder(folder) => search(Deployment::Disk(&Stored {
                folder: &place_in(folder, stage),
                fingerprint,
                packing: engine.stored_packing(),
                pack: &|fields, words| engine.pack_stored(fields, words),
            })),
            #[cfg(feature = "cluster")]
            Storage::Cluster(cluster) => {
                let packing = (engine.is_native(), engine.stored_packing());
                let terms = [
                    ("puzzle file", fingerprint.puzzle.clone()),
                    ("case, setting, goal or input", fingerprint.settings.clone()),
                    ("`--trust`", format!("{:?}", stage.symmetries)),
                    ("time limit", format!("{:?}", stage.settings.max_time)),
                    ("`--engine` or `--without`", format!("{packing:?}")),
                ];
                search(Deployment::Cluster(cluster, &terms))
            }
        }
    }

    fn confirm(&self, outcome: ExternalOutcome, stage: &Stage) -> Result<Answer, RuntimeError> {
        let objective = stage.instance.program.objective.as_ref();
        let score = objective.and(outcome.score);
        let best = objective.zip(score).map(|(it, score)| it.score(score));
        let replay = |path: Path| stage.confirm(&path, path.moves() as u64, score);
        let path = match outcome.found {
            Ok(Ok(None)) => return Ok(Answer::Unsolvable),
            Ok(Ok(Some(path))) => replay(path),
            Ok(Err(unfinished)) => Err(stage.halt(unfinished)),
            Err(error) => Err(self.halt(error, stage)),
        };
        // None of the finished layers has a goal.
        let lower_bound = objective.map_or(outcome.layers.len() as u64, |_| 0);
        let solved = |path| Answer::Solved {
            solution: Solution {
                path,
                best,
                count: None,
            },
            cut_short: None,
        };
        path.map(solved)
            .or_else(|halt| stopped(halt, lower_bound, best))
    }

    fn halt(&self, error: ExternalError, stage: &Stage) -> Halt {
        match error {
            ExternalError::Elsewhere(Stop::Interrupted) => {
                stage.control.interrupt.store(true, Relaxed);
                Halt::Limit(Limit::Interrupt)
            }
            ExternalError::Elsewhere(Stop::Time) => {
                Halt::Limit(Limit::Time(stage.settings.max_time.unwrap_or_default()))
            }
            ExternalError::Elsewhere(Stop::Memory) => Halt::Limit(Limit::Memory(None)),
            ExternalError::Elsewhere(Stop::Abandoned) => {
                stage.halt(stage.engine.prove_too_narrow())
            }
            ExternalError::Stop(stop) | ExternalError::Elsewhere(stop) => stage.halt(stop),
            ExternalError::DiskFull => Halt::Limit(Limit::Disk),
            ExternalError::Folder(error) => errors::of_folder(error).into(),
            #[cfg(feature = "cluster")]
            ExternalError::Cluster(error) => errors::of_cluster(error).into(),
        }
    }
}
