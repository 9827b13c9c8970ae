//! Searches on disk or on a cluster, and what those cannot do.

mod errors;

use std::path::PathBuf;
#[cfg(feature = "cluster")]
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::answer::stopped;
use super::replay::Stage;
use super::{
    Algorithm, Answer, Exploration, Gather, Grounds, Halt, Limit, Method, Mistake, Question, Run,
    Solution, Solving, codes,
};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Program, ResultName};
#[cfg(feature = "cluster")]
use crate::search::large::cluster::Cluster;
use crate::search::large::disk::{Fingerprint, Stored};
use crate::search::large::{self, Found, Outcome, Quest, Site, Trouble};
use crate::search::{Path, Stop};

/// Where the states of a large search are kept.
#[derive(Clone)]
pub enum Venue {
    Folder(PathBuf),
    #[cfg(feature = "cluster")]
    Cluster(Arc<Cluster>),
}

/// One instance's venue.
#[derive(Clone)]
pub struct Large {
    pub venue: Venue,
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

impl Venue {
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
    ) -> Result<Exploration, Mistake> {
        let quest = match gather.goals {
            true => Quest::LayersAndGoals,
            false => Quest::Layers,
        };
        let searched = self.on_some_engine(Method::LARGE, |stage| {
            let outcome = large.search(quest, stage);
            let halt = match outcome.found {
                Ok(Found::End | Found::Goal(_)) => None,
                Ok(Found::Fault(fault)) => Some(stage.diagnose(&fault)),
                Err(trouble) => Some(large.halt(trouble, stage)),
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

    pub(super) fn solve_large(&mut self, large: &Large) -> Result<Solving, Mistake> {
        let quest = match self.instance.program.objective {
            Some(_) => Quest::BestGoal,
            None => Quest::NearestGoal,
        };
        let searched = self.on_some_engine(Method::LARGE, |stage| {
            let outcome = large.search(quest, stage);
            let (stats, visited) = (outcome.stats, outcome.stats.visited);
            let answer = large.confirm(outcome, stage);
            let grounds = Grounds::default();
            (
                answer.map(|answer| Solving {
                    answer,
                    visited,
                    grounds,
                }),
                stats,
            )
        });
        searched.unwrap_or_else(Solving::unbegun)
    }
}

/// Layers mean one thing only under one set of `unordered` lines, and a journal does not say which.
/// So the folder itself is for a search that uses them all.
fn place_in(folder: &std::path::Path, stage: &Stage) -> PathBuf {
    let unused =
        (0..stage.instance.program.unordered.len()).filter(|it| !stage.symmetries.contains(it));
    let numbers: String = unused.map(|it| format!("-{}", it + 1)).collect();
    match numbers.is_empty() {
        true => folder.into(),
        false => folder.join(format!("without-unordered{numbers}")),
    }
}

impl Large {
    fn search(&self, quest: Quest, stage: &Stage) -> Outcome {
        let (engine, fingerprint) = (stage.engine, &self.fingerprint);
        let search =
            |site: Site| large::search(engine, quest, engine.is_reversible(), site, stage.control);
        match &self.venue {
            Venue::Folder(folder) => search(Site::Disk(&Stored {
                folder: &place_in(folder, stage),
                fingerprint,
                packing: engine.stored_packing(),
                pack: &|fields, words| engine.pack_stored(fields, words),
            })),
            #[cfg(feature = "cluster")]
            Venue::Cluster(cluster) => {
                let packing = (engine.is_native(), engine.stored_packing());
                let terms = [
                    ("puzzle file", fingerprint.puzzle.clone()),
                    ("case, setting, goal or input", fingerprint.settings.clone()),
                    ("`--trust`", format!("{:?}", stage.symmetries)),
                    ("time limit", format!("{:?}", stage.settings.max_time)),
                    ("`--engine` or `--without`", format!("{packing:?}")),
                ];
                search(Site::Cluster(cluster, &terms))
            }
        }
    }

    fn confirm(&self, outcome: Outcome, stage: &Stage) -> Result<Answer, Mistake> {
        let objective = stage.instance.program.objective.as_ref();
        let score = objective.and(outcome.score);
        let best = objective.zip(score).map(|(it, score)| it.score(score));
        let replay = |path: Path| stage.confirm(&path, path.moves() as u64, score);
        let trail = match outcome.found {
            Ok(Found::End) => return Ok(Answer::Unsolvable),
            Ok(Found::Goal(path)) => replay(path),
            Ok(Found::Fault(fault)) => Err(stage.diagnose(&fault)),
            Err(trouble) => Err(self.halt(trouble, stage)),
        };
        // None of the finished layers has a goal.
        let lower_bound = objective.map_or(outcome.layers.len() as u64, |_| 0);
        let solved = |trail| Answer::Solved {
            solution: Solution {
                trail,
                best,
                count: None,
            },
            cut_short: None,
        };
        trail
            .map(solved)
            .or_else(|halt| stopped(halt, lower_bound, best))
    }

    fn halt(&self, trouble: Trouble, stage: &Stage) -> Halt {
        match trouble {
            Trouble::Elsewhere(Stop::Interrupted) => {
                stage.control.interrupt.store(true, Relaxed);
                Halt::Limit(Limit::Interrupt)
            }
            Trouble::Elsewhere(Stop::Time) => {
                Halt::Limit(Limit::Time(stage.settings.max_time.unwrap_or_default()))
            }
            Trouble::Elsewhere(Stop::Memory) => Halt::Limit(Limit::Memory(None)),
            Trouble::Elsewhere(Stop::Abandoned) => {
                stage.halt(stage.engine.prove_too_narrow().into())
            }
            Trouble::Stop(stop) | Trouble::Elsewhere(stop) => stage.halt(stop),
            Trouble::DiskFull => Halt::Limit(Limit::Disk),
            Trouble::Folder(error) => errors::of_folder(error).into(),
            #[cfg(feature = "cluster")]
            Trouble::Cluster(error) => errors::of_cluster(error).into(),
        }
    }
}
