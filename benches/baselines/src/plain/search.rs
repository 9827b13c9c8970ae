//! Breadth-first search, with and without a path.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Layers;

/// What to do with a puzzle. It is a type, so that the moves are inlined into each search.
pub trait Search<State = u64> {
    type Answer;

    fn run(self, start: State, successors: impl Fn(State, &mut Vec<State>)) -> Self::Answer;
}

/// Visits every reachable state.
pub struct Exhaust;

impl<State: Copy + Eq + Hash> Search<State> for Exhaust {
    type Answer = Layers;

    fn run(self, start: State, successors: impl Fn(State, &mut Vec<State>)) -> Layers {
        let mut seen = FxHashSet::default();
        seen.insert(start);
        let mut layers = Layers::new();
        let mut frontier = vec![start];
        let mut children = Vec::new();
        while !frontier.is_empty() {
            layers.push(frontier.len());
            let mut next = Vec::new();
            for state in frontier {
                successors(state, &mut children);
                next.extend(children.drain(..).filter(|&child| seen.insert(child)));
            }
            frontier = next;
        }
        layers
    }
}

/// Finds the states on a shortest path to this one, both ends included.
pub struct PathTo(pub u64);

impl Search for PathTo {
    type Answer = Option<Vec<u64>>;

    fn run(self, start: u64, successors: impl Fn(u64, &mut Vec<u64>)) -> Self::Answer {
        let Self(target) = self;
        let mut parents = FxHashMap::default();
        parents.insert(start, start);
        let mut queue = VecDeque::from([start]);
        let mut children = Vec::new();
        let mut found = start == target;
        while !found {
            let state = queue.pop_front()?;
            successors(state, &mut children);
            for child in children.drain(..) {
                if let Entry::Vacant(parent) = parents.entry(child) {
                    parent.insert(state);
                    queue.push_back(child);
                    found |= child == target;
                }
            }
        }
        let back = |state: &u64| (*state != start).then(|| parents[state]);
        let mut path: Vec<u64> = std::iter::successors(Some(target), back).collect();
        path.reverse();
        Some(path)
    }
}

#[cfg(test)]
mod tests {
    use super::{PathTo, Search};

    fn add_one_or_double(n: u64, out: &mut Vec<u64>) {
        out.extend([n + 1, 2 * n].into_iter().filter(|&next| next <= 20));
    }

    #[test]
    fn a_path_is_shortest_and_runs_from_start_to_target() {
        let path = |target| PathTo(target).run(1, add_one_or_double);
        assert_eq!(path(10), Some(vec![1, 2, 4, 5, 10]));
        assert_eq!(path(1), Some(vec![1]));
        assert_eq!(path(21), None);
    }
}
