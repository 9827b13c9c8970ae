//! Walks a space in the plainest way, and keeps its answers.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::search::{Abandoned, Space, Successors, Verdict, Worker};

/// All that an engine says of one state.
#[derive(Debug, Default)]
pub struct Answer<S> {
    pub successors: Vec<S>,
    pub costs: Vec<u64>,
    /// How many successors come before the first move that fails.
    pub failure: Option<u32>,
    pub verdict: Option<Verdict>,
}

/// It names a state by its place in `met`.
pub struct Walk {
    /// The states end to end, the starts first.
    pub met: Vec<u64>,
    /// Each is of a start, or of a successor of an earlier one.
    pub visits: Vec<(usize, Answer<usize>)>,
    pub was_abandoned: bool,
}

/// Cost and moves.
pub type Worth = (u64, usize);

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

    pub fn is_goal(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Goal { .. }))
    }

    pub fn fails(&self) -> bool {
        self.failure.is_some() || self.verdict == Some(Verdict::Failed)
    }
}

impl Walk {
    /// `next` takes a state from those that wait, or ends the walk.
    pub fn of(
        space: &dyn Space,
        goes_past_goals: bool,
        mut next: impl FnMut(&mut VecDeque<usize>, &Self) -> Option<usize>,
    ) -> Self {
        let (mut worker, width) = (space.worker(), space.width());
        let mut walk = Self {
            met: space.starts().to_vec(),
            visits: Vec::new(),
            was_abandoned: false,
        };
        let mut places: FxHashMap<_, _> =
            walk.met.chunks(width).map(<[_]>::to_vec).zip(0..).collect();
        let mut open = VecDeque::from_iter(0..walk.met.len() / width);
        while !open.is_empty()
            && let Some(place) = next(&mut open, &walk)
        {
            let met = &mut walk.met;
            let Ok(mut answers) = ask(space, &mut *worker, &met[place * width..][..width]) else {
                walk.was_abandoned = true;
                break;
            };
            if answers[0].is_goal() && !goes_past_goals {
                (answers[0].successors, answers[0].failure) = (Vec::new(), None);
            }
            let answer = answers[0].map(|words| {
                *places.entry(words.clone()).or_insert_with(|| {
                    open.push_back(met.len() / width);
                    met.extend(words);
                    met.len() / width - 1
                })
            });
            walk.visits.push((place, answer));
        }
        walk
    }
}

/// How far each state is from a goal. Every figure is improved by every move until none changes.
pub fn remaining(
    is_goal: impl Iterator<Item = bool>,
    moves: &[(usize, usize, u64)],
) -> Vec<Option<Worth>> {
    let mut remaining = Vec::from_iter(is_goal.map(|it| it.then_some((0u64, 0))));
    loop {
        let before = remaining.clone();
        for &(from, to, cost) in moves.iter().rev() {
            let through = remaining[to].map(|it| (it.0.saturating_add(cost), it.1 + 1));
            remaining[from] = through.into_iter().chain(remaining[from]).min();
        }
        if remaining == before {
            return remaining;
        }
    }
}

/// The answer for each state of a batch.
pub fn ask(
    space: &dyn Space,
    worker: &mut dyn Worker,
    batch: &[u64],
) -> Result<Vec<Answer<Vec<u64>>>, Abandoned> {
    let (mut out, mut findings) = (Successors::default(), Vec::new());
    worker.expand(batch, &mut out)?;
    worker.judge(batch, &mut findings)?;
    let width = space.width();
    let count = out.ends.last().map_or(0, |&end| end as usize);
    assert_eq!(
        out.ends.len() * width,
        batch.len(),
        "an end for each parent"
    );
    assert_eq!(out.states.len(), count * width, "words for each successor");
    assert_eq!(out.costs.len(), if space.has_costs() { count } else { 0 });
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
