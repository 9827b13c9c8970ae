//! Moves that are always possible and only permute things.
//!
//! A slot whose value is only ever copied is one *point*. Any other has a point for each of its
//! values, of which the one that it holds is marked.

use super::ground::{Change, Ground, Region, Rule, Slots};
use super::union_find::UnionFind;
use crate::search::group::{MOST_POINTS, Mapping};

const MOST_MOVES: usize = 512;

pub struct GroupAction {
    /// The slot, and the value if the slot has a point for each.
    points: Vec<(usize, Option<u32>)>,
    /// For each rule, the point whose contents each point gets.
    pub moves: Vec<Mapping>,
}

impl GroupAction {
    pub fn new(moves: &Ground, slots: &Slots) -> Option<Self> {
        let is_free = moves.rules.iter().all(|it| it.region.0.is_empty());
        (is_free && moves.rules.len() <= MOST_MOVES).then_some(())?;
        let changes = || moves.rules.iter().flat_map(|it| &it.changes);
        let mut classes = UnionFind::new(slots.len());
        for (slot, change) in changes() {
            classes.join([*slot, change.source()?]);
        }
        let (mut is_changed, mut is_altered) = (vec![false; slots.len()], vec![false; slots.len()]);
        for (slot, change) in changes() {
            is_changed[classes.leader(*slot)] = true;
            is_altered[classes.leader(*slot)] |= change.copied().is_none();
        }
        let mut points = Vec::new();
        for slot in 0..slots.len() {
            match classes.leader(slot) {
                class if is_altered[class] => {
                    points.extend(slots.values(slot).iter().map(|&it| (slot, Some(it))))
                }
                class => points.extend(is_changed[class].then_some((slot, None))),
            }
            (points.len() <= MOST_POINTS).then_some(())?;
        }
        let moves = moves
            .rules
            .iter()
            .map(|it| mapping(it, &points))
            .collect::<Option<_>>()?;
        Some(Self { points, moves })
    }

    /// Whether the goal allows on one point what a state has on another.
    pub fn fits(
        &self,
        goal: &Region,
        point: usize,
        state: &[u64],
        other: usize,
        slots: &Slots,
    ) -> bool {
        let ((slot, value), (source, source_value)) = (self.points[point], self.points[other]);
        let held = slots.read(source, state);
        match value {
            None => (slots.stored(slot, slots.meaning(source, held)))
                .is_some_and(|it| goal.allows(slot, it, slots)),
            Some(value) if source_value == Some(held) => goal.allows(slot, value, slots),
            Some(value) => goal.pinned(slot, slots) != Some(value),
        }
    }
}

/// There is none unless it is a permutation.
fn mapping(rule: &Rule, points: &[(usize, Option<u32>)]) -> Option<Mapping> {
    let source_of = |&(slot, value): &(usize, Option<u32>)| {
        let source = match (rule.change(slot), value) {
            (None, _) => (slot, value),
            (Some(change), None) => (change.copied()?, None),
            (Some(Change::From { source, table, .. }), Some(value)) => (
                *source,
                Some(table.iter().position(|&it| it == value)? as u32),
            ),
            _ => return None,
        };
        Some(points.binary_search(&source).ok()? as u8)
    };
    let mapping: Mapping = points.iter().map(source_of).collect::<Option<_>>()?;
    let mut sources = mapping.clone();
    sources.sort_unstable();
    sources.dedup();
    (sources.len() == mapping.len()).then_some(mapping)
}
