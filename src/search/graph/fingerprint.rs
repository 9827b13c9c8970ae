//! A hash of a graph's shape, whatever the states are and however they are numbered.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use super::{ExplicitGraph, GoalDistances};
use crate::search::{Control, Stop};

/// Colour refinement: nodes keep one colour for as long as their moves lead, at the same costs, to
/// the same colours. Two graphs with one fingerprint can so be played move for move alike.
pub fn fingerprint(
    graph: &ExplicitGraph,
    goal_distances: &GoalDistances,
    control: &Control,
) -> Result<u64, Stop> {
    let remaining = graph.nodes().map(|it| goal_distances.remaining(it));
    let mut colours: Vec<u64> = remaining.map(hash).collect();
    for &(node, score) in graph.goals.iter() {
        colours[node as usize] = hash((colours[node as usize], score));
    }
    let mut classes = 0;
    loop {
        control.check()?;
        let refined = |node: u32| {
            let moves = graph
                .edges(node)
                .map(|it| (colours[it.target as usize], it.cost));
            hash((colours[node as usize], hash_of_multiset(moves)))
        };
        colours = graph.nodes().map(refined).collect();
        let count = FxHashSet::from_iter(&colours).len();
        if std::mem::replace(&mut classes, count) == count {
            let starts = graph.starts.iter().map(|&it| colours[it as usize]);
            return Ok(hash((
                hash_of_multiset(starts),
                hash_of_multiset(colours.iter()),
            )));
        }
    }
}

fn hash_of_multiset(members: impl Iterator<Item: Hash>) -> u64 {
    members.map(hash).fold(0, u64::wrapping_add)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
