//! Sorts numbered things into classes, by joining them in pairs.

use std::collections::BTreeMap;

pub struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
        }
    }

    /// The least member of a thing's class.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, members: impl IntoIterator<Item = usize>) {
        members.into_iter().reduce(|a, b| {
            let (a, b) = (self.leader(a), self.leader(b));
            self.parents[a.max(b)] = a.min(b);
            a.min(b)
        });
    }

    /// Each class's members, ascending.
    pub fn all(&mut self) -> Vec<Vec<usize>> {
        let mut classes: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for member in 0..self.parents.len() {
            classes.entry(self.leader(member)).or_default().push(member);
        }
        classes.into_values().collect()
    }
}
