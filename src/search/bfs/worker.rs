//! The part of a layer's work that threads do side by side: finding candidates.

use std::ops::Range;

use super::BfsShared;
use crate::search::batch::{Expander, gather, keys_of};
use crate::search::{Judgement, Stop};

/// The successors of a run of parents that were unvisited when looked up, in move order.
/// Some may repeat each other, or those of an earlier run that is not yet recorded.
#[derive(Default)]
pub struct Candidates {
    /// Empty for starts.
    pub parents: Range<u64>,
    pub len: usize,
    pub states: Vec<u64>,
    pub names: Vec<u64>,
    pub findings: Vec<Judgement>,
    pub failure: Option<FailedMove>,
}

#[derive(Clone, Copy)]
pub struct FailedMove {
    pub parent: u64,
    pub after: u32,
    pub candidates_before: usize,
}

impl Candidates {
    fn reset(&mut self, parents: Range<u64>) {
        self.parents = parents;
        self.len = 0;
        self.states.clear();
        self.names.clear();
        self.findings.clear();
        self.failure = None;
    }
}

/// One thread's worker and buffers, kept off the cache lines of the next thread's.
#[repr(align(128))]
pub struct BfsWorker<'a> {
    pub expander: Expander<'a>,
    parents: Vec<u64>,
    keys: Vec<u64>,
    ranks: Vec<u64>,
    absent: Vec<u32>,
}

impl<'a> BfsWorker<'a> {
    pub fn new(shared: &BfsShared<'a>) -> Self {
        Self {
            expander: Expander::new(shared.space, &shared.control.tuning),
            parents: Vec::new(),
            keys: Vec::new(),
            ranks: Vec::new(),
            absent: Vec::new(),
        }
    }

    pub fn propose_starts(
        &mut self,
        shared: &BfsShared,
        starts: &[u64],
        out: &mut Candidates,
    ) -> Result<(), Stop> {
        shared.control.check()?;
        out.reset(0..0);
        starts.clone_into(&mut self.expander.successors.states);
        self.sift(shared, out);
        self.judge(shared, out)
    }

    pub fn propose(
        &mut self,
        shared: &BfsShared,
        parents: Range<u64>,
        out: &mut Candidates,
    ) -> Result<(), Stop> {
        self.expand(shared, parents, out)?;
        self.judge(shared, out)
    }

    /// Finds the candidates without judging them.
    pub fn expand(
        &mut self,
        shared: &BfsShared,
        parents: Range<u64>,
        out: &mut Candidates,
    ) -> Result<(), Stop> {
        out.reset(parents.clone());
        shared.queue().read(parents.clone(), &mut self.parents);
        let count = (parents.end - parents.start) as usize;
        let mut done = 0;
        while done < count {
            shared.control.check()?;
            let end = count.min(done + self.expander.batch_len());
            let batch = &self.parents[done * shared.width..end * shared.width];
            self.expander.expand(batch)?;
            shared.control.trace_batch(batch, &self.expander.successors);
            let earlier = out.len;
            self.sift(shared, out);
            let successors = &self.expander.successors;
            if let (None, Some(failure)) = (out.failure, successors.failures.iter().min()) {
                let place = successors.of(failure.parent as usize).start as u32 + failure.after;
                out.failure = Some(FailedMove {
                    parent: parents.start + done as u64 + u64::from(failure.parent),
                    after: failure.after,
                    candidates_before: earlier + self.absent.partition_point(|&at| at < place),
                });
            }
            done = end;
        }
        Ok(())
    }

    /// Adds the unvisited ones among the successors in hand to `out`.
    fn sift(&mut self, shared: &BfsShared, out: &mut Candidates) {
        let (worker, states) = (&mut *self.expander.worker, &self.expander.successors.states);
        let keys = keys_of(shared.space, worker, states, &mut self.keys);
        let visited = shared.visited();
        let names = visited.names(worker, keys, &mut self.ranks);
        visited.sift(names, &mut self.absent);
        gather(names, visited.name_width(), &self.absent, &mut out.names);
        gather(states, shared.width, &self.absent, &mut out.states);
        out.len += self.absent.len();
    }

    fn judge(&mut self, shared: &BfsShared, out: &mut Candidates) -> Result<(), Stop> {
        if shared.purpose.judges() && out.len > 0 {
            self.expander.worker.judge(&out.states, &mut out.findings)?;
        }
        Ok(())
    }
}
