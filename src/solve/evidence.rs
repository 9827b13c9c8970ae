//! What an answer rests on.

use super::{Listing, Promise};
use crate::solve::engine::Reason;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub optimality: Optimality,
    pub proof: Proof,
    /// What is proved of the least cost, where a solution's optimality is not.
    pub proven_bound: Option<u64>,
    /// The promises that it takes at their word.
    pub trusted: Vec<Promise>,
    /// At a limit, what a solution costs at least if those hold, where that says more.
    pub trusted_bound: Option<u64>,
    pub listing: Listing,
    /// How many solutions that lets in, unless it is the default or they were not all found.
    pub alternatives: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimality {
    #[default]
    Proven,
    IfTrusted,
    Unsought,
    /// A limit came before a proof.
    Unproved,
}

/// How it is known that there is no solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Proof {
    /// Every reachable state was visited.
    #[default]
    Exhaustion,
    /// Every reachable state was visited, or shown to lead to no goal.
    Pruning,
    /// Every reachable state was visited, or is no better than one that was.
    Dominance,
    /// The states that the starts lead to are not among those that lead to a goal.
    NoMeeting,
    /// Any would take more moves than these, which are all that `within` allows.
    Beyond(u64),
    /// Without a reason, no values that the variables can take make a goal.
    Reasons(Vec<Reason>),
}
