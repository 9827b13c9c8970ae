//! Walks a puzzle on the interpreter, and keeps its answers.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::lang::model::{Instance, State};
use crate::search::{Abandoned, Space, Successors, Verdict, Worker};
use crate::solve::engine::Engine;

/// The walk ends at whichever of these comes first.
const MOST_VISITS: usize = 150;
const MOST_ROUNDS: u64 = 30_000;
const MOST_POLLS: u32 = 8;

/// All that an engine says of one state.
#[derive(Debug, Default)]
pub struct Answer<S> {
    pub successors: Vec<S>,
    pub costs: Vec<u64>,
    /// How many successors come before the first move that fails.
    pub failure: Option<u32>,
    pub verdict: Option<Verdict>,
}

/// It names a state by its place in `states`.
#[derive(Default)]
pub struct Reference {
    /// Every state that was met, the starts first.
    pub states: Vec<State>,
    /// For each state, the first that has its key.
    pub classes: Vec<usize>,
    /// Each is of a start, or of a successor of an earlier one.
    pub visits: Vec<(usize, Answer<usize>)>,
}

impl<S> Answer<S> {
    pub fn map<T>(&self, change: impl FnMut(&S) -> T) -> Answer<T> {
        Answer {
            successors: self.successors.iter().map(change).collect(),
            costs: self.costs.clone(),
            failure: self.failure,
            verdict: self.verdict,
        }
    }

    pub fn outline(&self) -> (usize, &[u64], Option<u32>, Option<Verdict>) {
        (
            self.successors.len(),
            &self.costs,
            self.failure,
            self.verdict,
        )
    }

    pub fn fails(&self) -> bool {
        self.failure.is_some() || self.verdict == Some(Verdict::Failed)
    }
}

impl Reference {
    pub fn walk(instance: &Instance, starts: &[State]) -> Result<Self, String> {
        let polls = AtomicU32::new(0);
        let interrupt = || polls.fetch_add(1, Relaxed) >= MOST_POLLS;
        let engine = Engine::interpreted(instance, starts, &interrupt)
            .map_err(|mistake| mistake.message.clone())?
            .with_allowance(MOST_ROUNDS);
        let (mut worker, width) = (engine.worker(), engine.width());
        let mut rng = fastrand::Rng::with_seed(0);
        let mut met = engine.starts().to_vec();
        let mut places: FxHashMap<_, _> = met.chunks(width).map(<[_]>::to_vec).zip(0..).collect();
        let (mut open, mut visits) = (Vec::from_iter(0..starts.len()), Vec::new());
        while !open.is_empty() && visits.len() < MOST_VISITS {
            // Mostly a recent state, to get further from the start than breadth would.
            let recent = if rng.u8(..4) == 0 {
                0
            } else {
                open.len().saturating_sub(12)
            };
            let place = open.swap_remove(rng.usize(recent..open.len()));
            let Ok(answers) = ask(&engine, &mut *worker, &met[place * width..][..width]) else {
                break;
            };
            let answer = answers[0].map(|words| {
                *places.entry(words.clone()).or_insert_with(|| {
                    open.push(met.len() / width);
                    met.extend(words);
                    met.len() / width - 1
                })
            });
            visits.push((place, answer));
        }
        let mut keys = Vec::new();
        worker.keys(&met, &mut keys);
        Ok(Self {
            states: met
                .chunks(width)
                .map(|words| engine.decode(words))
                .collect(),
            classes: classes(keys.chunks(width)),
            visits,
        })
    }
}

/// For each item, the place of the first that equals it.
pub fn classes<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    (items
        .enumerate()
        .map(|(place, item)| *firsts.entry(item).or_insert(place)))
    .collect()
}

/// The answer for each state of a batch.
pub fn ask(
    engine: &Engine,
    worker: &mut dyn Worker,
    batch: &[u64],
) -> Result<Vec<Answer<Vec<u64>>>, Abandoned> {
    let (mut out, mut findings) = (Successors::default(), Vec::new());
    worker.expand(batch, &mut out)?;
    worker.judge(batch, &mut findings)?;
    let width = engine.width();
    let count = out.ends.last().map_or(0, |&end| end as usize);
    assert_eq!(
        out.ends.len() * width,
        batch.len(),
        "an end for each parent"
    );
    assert_eq!(out.states.len(), count * width, "words for each successor");
    assert_eq!(out.costs.len(), if engine.has_costs() { count } else { 0 });
    assert!(out.failures.is_sorted_by(|a, b| a.parent < b.parent));
    assert!(findings.is_sorted_by(|a, b| a.index < b.index));

    let (mut answers, mut start) = (Vec::new(), 0);
    for end in out.ends.iter().map(|&end| end as usize) {
        let successors = out.states[start * width..end * width].chunks(width);
        answers.push(Answer {
            successors: successors.map(<[_]>::to_vec).collect(),
            costs: out.costs.get(start..end).unwrap_or_default().to_vec(),
            ..Answer::default()
        });
        start = end;
    }
    for failure in out.failures {
        answers[failure.parent as usize].failure = Some(failure.after);
    }
    for finding in findings {
        answers[finding.index as usize].verdict = Some(finding.verdict);
    }
    Ok(answers)
}
