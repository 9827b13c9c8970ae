//! A search on disk or on a cluster gives the answer of the one in memory.

use std::path::Path as FilePath;

use fastrand::Rng;
use tempfile::TempDir;

use super::Coverage;
use super::graph::Graph;
use crate::search::external::disk::{Field, Fingerprint, Stored, StoredPacking};
use crate::search::external::{self, Deployment, ExternalError, ExternalOutcome, Query};
use crate::search::*;

const GRAPHS: u64 = 200;
const QUESTS: [Query; 4] = [
    Query::Layers,
    Query::LayersAndGoals,
    Query::NearestGoal,
    Query::BestGoal,
];

/// A random graph in which every move has one back.
struct TwoWay {
    neighbours: Vec<Vec<u64>>,
    verdicts: Vec<Option<Verdict>>,
    starts: Vec<u64>,
}

impl TwoWay {
    fn random(rng: &mut Rng, with_scores: bool) -> Self {
        let (size, reach) = (rng.usize(3..400), [15, 400][rng.usize(..2)]);
        let mut neighbours = vec![Vec::new(); size];
        for from in (0..size).chain(0..size) {
            let to = (from + rng.usize(..reach)) % size;
            neighbours[from].push(to as u64);
            neighbours[to].push(from as u64);
        }
        neighbours.iter_mut().for_each(|it| rng.shuffle(it));
        let verdict = |_| match rng.usize(..300) {
            0 => Some(Verdict::Failed),
            1..4 => Some(Verdict::Goal {
                score: rng.i64(0..3) * i64::from(with_scores),
            }),
            _ => None,
        };
        Self {
            neighbours,
            verdicts: (0..size).map(verdict).collect(),
            starts: (0..rng.u64(1..3)).collect(),
        }
    }
}

impl Space for TwoWay {
    fn width(&self) -> usize {
        1
    }

    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &TwoWay {
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        out.clear();
        for &state in states {
            out.states.extend(&self.neighbours[state as usize]);
            out.ends.push(out.states.len() as u32);
        }
        Ok(())
    }

    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned> {
        out.clear();
        for (index, &state) in (0..).zip(states) {
            out.extend(self.verdicts[state as usize].map(|verdict| Judgement { index, verdict }));
        }
        Ok(())
    }
}

/// A space, and the questions that are put to it in turn.
struct Trial {
    space: Box<dyn Space>,
    reversible: bool,
    questions: Vec<(Query, Control)>,
}

impl Trial {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (with_scores, reversible) = (rng.bool(), rng.usize(..4) == 0);
        let space: Box<dyn Space> = match reversible {
            true => Box::new(TwoWay::random(rng, with_scores)),
            false => Box::new(Graph::random(rng, with_scores)),
        };
        let question = |_| {
            let query = match QUESTS[rng.usize(..if space.has_costs() { 2 } else { 4 })] {
                Query::NearestGoal if with_scores => Query::BestGoal,
                query => query,
            };
            // Where this strikes within the layer of a goal or a fault is no part of the answer.
            let max_states = (rng.usize(..5) == 0).then(|| rng.u64(..40));
            let control = Control {
                threads: rng.usize(1..4),
                tuning: [Tuning::EAGER, Tuning::EAGER, Tuning::default()][rng.usize(..3)],
                max_moves: (rng.usize(..3) == 0).then(|| rng.u64(..8)),
                max_states,
                ..Control::default()
            };
            (query, control)
        };
        let questions = (0..3).map(question).collect();
        Self {
            space,
            reversible,
            questions,
        }
    }

    fn run(
        &self,
        mut search: impl FnMut(Query, &Control) -> ExternalOutcome,
        coverage: &mut Coverage,
        seed: u64,
    ) {
        for (query, control) in &self.questions {
            let outcome = search(*query, control);
            let found = outcome.found.clone().unwrap_or_else(|error| match error {
                ExternalError::Stop(stop) | ExternalError::Elsewhere(stop) => Err(stop.into()),
                other => panic!("seed {seed}: {other:?}"),
            });
            let limited = Control {
                max_states: (control.max_states)
                    .filter(|_| matches!(found, Err(Unfinished::Stopped(_)) | Ok(None))),
                ..control.clone()
            };
            assert_eq!(
                found,
                self.in_memory(*query, &limited, &outcome, seed),
                "seed {seed}"
            );
            coverage.note("end", found == Ok(None));
            coverage.note("goal", matches!(&found, Ok(Some(it)) if it.moves() > 1));
            coverage.note("moves", found == Err(Stop::Moves.into()));
            coverage.note("states", found == Err(Stop::States.into()));
            let is_fault = |kind: fn(FaultKind) -> bool| matches!(&found, Err(Unfinished::Failed(it)) if kind(it.kind));
            coverage.note("failed goal", is_fault(|it| it == FaultKind::Judging));
            coverage.note("failed move", is_fault(|it| it != FaultKind::Judging));
            coverage.note("keys", self.space.has_keys());
            coverage.note("threads", outcome.stats.threads > 1);
        }
    }

    /// What the search in memory finds. It must agree with `outcome` on the rest.
    fn in_memory(
        &self,
        query: Query,
        control: &Control,
        outcome: &ExternalOutcome,
        seed: u64,
    ) -> Ending<Path> {
        let aim = match query {
            Query::NearestGoal => Aim::Nearest,
            Query::BestGoal => Aim::Best,
            Query::Layers | Query::LayersAndGoals => {
                let count_goals = query == Query::LayersAndGoals;
                let found = explore(&*self.space, ExploreOptions { count_goals }, control);
                assert_eq!(outcome.layers, found.layers, "seed {seed}");
                assert_eq!(
                    count_goals.then_some(outcome.goals),
                    found.goals,
                    "seed {seed}"
                );
                return found.ending.map(|()| None);
            }
        };
        let options = SolveOptions {
            aim,
            ..SolveOptions::default()
        };
        let SearchResult { ending, proven, .. } = solve(&*self.space, options, control);
        let agrees = match (&ending, aim) {
            (Ok(Some(solution)), Aim::Best) => solution.score == outcome.score,
            (Err(Unfinished::Stopped(_)), Aim::Nearest) => {
                proven.lower_bound == outcome.layers.len() as u64
            }
            _ => true,
        };
        assert!(agrees, "seed {seed}");
        Ok(ending?.map(|it| it.path))
    }

    /// Files of different `release`s count as packed differently, and so are rewritten.
    fn on_disk(
        &self,
        folder: &FilePath,
        release: u32,
        query: Query,
        control: &Control,
    ) -> ExternalOutcome {
        let field = |word| Field {
            word,
            shift: 0,
            bits: 32 + release,
            values: None,
        };
        let stored = Stored {
            folder,
            fingerprint: &Fingerprint {
                puzzle: "graph".into(),
                settings: String::new(),
            },
            packing: StoredPacking {
                meaning: String::new(),
                width: self.space.width(),
                keys: self.space.has_keys(),
                fields: (0..self.space.width()).map(field).collect(),
            },
            pack: &|fields, words| {
                words.extend(fields);
                Ok(())
            },
        };
        external::search(
            &*self.space,
            query,
            self.reversible,
            Deployment::Disk(&stored),
            control,
        )
    }
}

fn layer_files(folder: &FilePath) -> Vec<std::path::PathBuf> {
    let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|it| !it.ends_with("wend-journal")).collect();
    paths.sort();
    paths
}

#[test]
fn one_folder_answers_question_after_question_though_files_are_lost() {
    let mut coverage = Coverage::default();
    for seed in 0..GRAPHS {
        let (trial, folder) = (Trial::random(seed), TempDir::new().unwrap());
        let mut rng = Rng::with_seed(seed);
        let search = |query, control: &Control| {
            let mut files = layer_files(folder.path());
            files.retain(|_| rng.usize(..8) == 0);
            files.iter().try_for_each(std::fs::remove_file).unwrap();
            trial.on_disk(folder.path(), rng.u32(..2), query, control)
        };
        trial.run(search, &mut coverage, seed);
    }
    coverage.confirm();
}

#[test]
fn exploring_reversible_moves_keeps_two_layers() {
    let trial = Trial {
        space: Box::new(TwoWay::random(&mut Rng::with_seed(1), false)),
        reversible: true,
        questions: Vec::new(),
    };
    let folder = TempDir::new().unwrap();
    let outcome = trial.on_disk(folder.path(), 0, Query::Layers, &Control::default());
    assert!(outcome.found == Ok(Ok(None)) && outcome.layers.len() > 4);
    assert_eq!(layer_files(folder.path()).len(), 2);
}

#[cfg(feature = "cluster")]
#[test]
fn every_process_of_a_cluster_has_the_answer() {
    use std::net::TcpListener;
    use std::time::Duration;

    use crate::search::external::cluster::Cluster;

    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let addresses = listeners.map(|it| it.local_addr().unwrap().to_string());
    let process = |own| {
        let cluster = Cluster::new(addresses.to_vec(), own, Duration::from_secs(60));
        let mut coverage = Coverage::default();
        for seed in 0..GRAPHS {
            let trial = Trial::random(seed);
            let search = |query, control: &Control| {
                let site = Deployment::Cluster(&cluster, &[]);
                external::search(&*trial.space, query, trial.reversible, site, control)
            };
            trial.run(search, &mut coverage, seed);
        }
        coverage.confirm();
    };
    std::thread::scope(|scope| {
        for own in 0..addresses.len() {
            scope.spawn(move || process(own));
        }
    });
}
