//! The part of a layer's work that is done in order: deciding which candidates are new.

use super::worker::Candidates;
use super::{BfsAim, BfsShared};
use crate::search::batch::gather;
use crate::search::memory::List;
use crate::search::{FaultKind, Stop, Verdict};

/// What the search has met so far. States are known by their numbers in the queue.
pub struct Record {
    pub states: u64,
    pub goals: u64,
    /// The moves to the layer being built.
    pub depth: u64,
    /// The first of the goals with the lowest score.
    pub best: Option<Goal>,
    /// The first failure in move order.
    pub fault: Option<(u64, FaultKind)>,
    /// Present if paths are wanted.
    pub signposts: Option<List<Signpost>>,
    added: Vec<u32>,
    winners: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub state: u64,
    pub score: i64,
}

/// The states from `child` to the next signpost's have their parents from `parent` on.
#[derive(Clone, Copy)]
pub struct Signpost {
    pub parent: u64,
    pub child: u64,
}

impl Record {
    pub fn new(signposts: Option<List<Signpost>>) -> Self {
        Self {
            states: 0,
            goals: 0,
            depth: 0,
            best: None,
            fault: None,
            signposts,
            added: Vec::new(),
            winners: Vec::new(),
        }
    }

    /// Whether the rest of the layer can no longer change the outcome.
    pub fn is_decided(&self, purpose: BfsAim) -> bool {
        match purpose {
            BfsAim::NearestGoal => self.best.is_some(),
            _ => self.fault.is_some(),
        }
    }

    pub(super) fn commit(
        &mut self,
        shared: &BfsShared,
        candidates: &Candidates,
    ) -> Result<(), Stop> {
        if !shared.visited().has_room(candidates.len) {
            shared.visited_mut().make_room(candidates.len)?;
        }
        shared.visited().insert(&candidates.names, &mut self.added);
        self.enqueue(shared, candidates)?;
        self.note_findings(candidates, shared.purpose);
        self.states += self.added.len() as u64;
        let within_limit = shared.control.report(self.states, self.depth);
        match self.is_decided(shared.purpose) {
            true => Ok(()),
            false => within_limit,
        }
    }

    fn enqueue(&mut self, shared: &BfsShared, candidates: &Candidates) -> Result<(), Stop> {
        let mut winners = &candidates.states;
        if self.added.len() < candidates.len {
            self.winners.clear();
            gather(winners, shared.width, &self.added, &mut self.winners);
            winners = &self.winners;
        }
        let mut queue = shared.queue();
        match &mut self.signposts {
            None => queue.forget_before(candidates.parents.end),
            Some(_) if winners.is_empty() || candidates.parents.is_empty() => {}
            Some(signposts) => signposts.push(Signpost {
                parent: candidates.parents.start,
                child: self.states,
            })?,
        }
        queue.push(winners)
    }

    fn note_findings(&mut self, candidates: &Candidates, purpose: BfsAim) {
        let scores_count = purpose == BfsAim::BestGoal;
        let mut winners_before = 0;
        for finding in &candidates.findings {
            let later = self.added[winners_before..].iter();
            winners_before += later.take_while(|&&place| place < finding.index).count();
            if self.added.get(winners_before) != Some(&finding.index) {
                continue;
            }
            let state = self.states + winners_before as u64;
            match finding.verdict {
                Verdict::Goal { score } => {
                    self.goals += 1;
                    if self
                        .best
                        .is_none_or(|best| scores_count && score < best.score)
                    {
                        self.best = Some(Goal { state, score });
                    }
                }
                Verdict::Failed => {
                    let comes_first = candidates
                        .failure
                        .is_none_or(|failed| (finding.index as usize) < failed.candidates_before);
                    if comes_first {
                        self.fault.get_or_insert((state, FaultKind::Judging));
                    }
                }
            }
        }
        if let Some(failed) = candidates.failure {
            let kind = FaultKind::Expanding {
                after: failed.after,
            };
            self.fault.get_or_insert((failed.parent, kind));
        }
    }
}
