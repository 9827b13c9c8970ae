//! What a search needs to know about a state space.
//!
//! A state is `width` words, and a batch is states laid end to end. Every call takes a
//! batch, so dynamic dispatch costs nothing that can be measured.

pub trait Space: Sync {
    /// Words in one state, and in one key. At least 1.
    fn width(&self) -> usize;

    /// The start states in order. They differ, but their keys may not.
    fn starts(&self) -> &[u64];

    /// Whether `expand` fills in costs. If not, every move costs 1.
    fn has_costs(&self) -> bool {
        false
    }

    /// Whether states that differ may count as one. If not, a state is its own key.
    fn has_keys(&self) -> bool {
        false
    }

    /// With a dense ranking, the number of ranks. Most of them may be unreachable.
    fn rank_count(&self) -> Option<u64> {
        None
    }

    /// The scratch space that one thread works with.
    fn worker(&self) -> Box<dyn Worker + '_>;
}

pub trait Worker: Send {
    /// Replaces `out` with the successors of each state, in move order.
    fn expand(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned>;

    /// Like `expand`, but it may leave out states that this worker has given, or been given, before.
    fn expand_unseen(&mut self, states: &[u64], out: &mut Successors) -> Result<(), Abandoned> {
        self.expand(states, out)
    }

    /// Replaces `out` with the states that are goals or cannot be judged, in order.
    fn judge(&mut self, states: &[u64], out: &mut Vec<Judgement>) -> Result<(), Abandoned>;

    /// Replaces `out` with each state's key. States with one key count as one.
    fn keys(&mut self, states: &[u64], out: &mut Vec<u64>) {
        out.clear();
        out.extend_from_slice(states);
    }

    /// Replaces `out` with each key's rank, which is below `rank_count` and is its alone.
    /// Called only where the space has a `rank_count`.
    fn ranks(&mut self, keys: &[u64], out: &mut Vec<u64>) {
        out.clear();
        out.extend_from_slice(keys);
    }
}

/// The space cannot go on, for a reason that it keeps for whoever made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abandoned;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Successors {
    /// Two moves with one effect give the state twice.
    pub states: Vec<u64>,
    /// For each parent, how many successors it and the parents before it have.
    pub ends: Vec<u32>,
    /// One for each successor where the space has costs, and at most `i64::MAX`.
    pub costs: Vec<u64>,
    /// The first failing move of each parent that has one. Its other moves are still tried.
    pub failures: Vec<Failure>,
}

impl Successors {
    pub fn clear(&mut self) {
        self.states.clear();
        self.ends.clear();
        self.costs.clear();
        self.failures.clear();
    }
}

/// A move that could not be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Failure {
    /// The parent's place in the batch.
    pub parent: u32,
    /// How many of that parent's successors come before the move.
    pub after: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The state's place in the batch.
    pub index: u32,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Where the best goal is wanted, the lowest score is best. Otherwise it is 0.
    Goal { score: i64 },
    /// Whether the state is a goal could not be worked out.
    Failed,
}
