//! How far each value is from where the goal wants it, and each slot from what it should hold.

use std::collections::{BTreeMap, BTreeSet};

use super::SlotTable;
use crate::analysis::ground::{Change, Ground, Rule, Slots};
use crate::analysis::{Token, travellers};
use crate::search::graph::costs_to;

/// In changes of a value, for one slot.
const MOST_TRANSITIONS: usize = 1 << 21;

/// Of one variable's tokens.
pub fn token_distances(
    tokens: &[Token],
    moves: &Ground,
    goal: &Ground,
    slots: &Slots,
) -> Option<SlotTable> {
    let mut terms = BTreeMap::new();
    for token in travellers(tokens)?.0 {
        let distances = as_terms(&token.distances(moves, goal, slots));
        for (&(slot, stored), distance) in token.homes.iter().zip(distances) {
            let blank = || vec![0.0; slots.values(slot).len()];
            terms.entry(slot).or_insert_with(blank)[stored as usize] = distance;
        }
    }
    SlotTable::new(terms, slots)
}

/// The distances in each slot's domain transition graph. Where values are only carried about, those
/// say nothing.
pub fn slot_distances(
    tokens: &[Token],
    moves: &Ground,
    goal: &Ground,
    slots: &Slots,
) -> Option<SlotTable> {
    let carrying = BTreeSet::from_iter(tokens.iter().map(|it| it.variable));
    let named = goal.rules.iter().flat_map(|case| &case.region.0);
    let named = named.filter(|it| !carrying.contains(&slots.origins[it.0].variable));
    let mut changers: BTreeMap<_, _> = named.map(|it| (it.0, Vec::new())).collect();
    for rule in &moves.rules {
        for (slot, change) in &rule.changes {
            changers
                .entry(*slot)
                .and_modify(|it| it.push((rule, change)));
        }
    }
    let of_slot = |(slot, changers): (usize, Vec<(&Rule, &Change)>)| {
        let mut transitions = Vec::new();
        for (rule, change) in changers {
            let olds = rule.region.allowed(slot, slots).iter();
            let edge = |old: u32, new: u32| (old as usize, new as usize, rule.cost);
            if change.source() == Some(slot) {
                transitions.extend(olds.filter_map(|&old| Some(edge(old, change.given(old)?))));
            } else {
                let news = rule.leaves(slot, slots);
                (olds.len() * news.len() <= MOST_TRANSITIONS).then_some(())?;
                transitions
                    .extend(olds.flat_map(|&old| news.iter().map(move |&new| edge(old, new))));
            }
            (transitions.len() <= MOST_TRANSITIONS).then_some(())?;
        }
        let wanted = (goal.rules.iter()).flat_map(|it| it.region.allowed(slot, slots).iter());
        let wanted = BTreeSet::from_iter(wanted.map(|&it| it as usize)).into_iter();
        let costs = costs_to(wanted, slots.values(slot).len(), || {
            transitions.iter().copied()
        })?;
        Some((slot, as_terms(&costs)))
    };
    SlotTable::new(changers.into_iter().filter_map(of_slot).collect(), slots)
}

/// Where there is no way, the term is well above the others.
fn as_terms(distances: &[Option<u64>]) -> Vec<f32> {
    let lost = 4.0
        * (1.0
            + distances
                .iter()
                .flatten()
                .max()
                .map_or(0.0, |&it| it as f32));
    let term = |distance: &Option<u64>| distance.map_or(lost, |it| it as f32);
    distances.iter().map(term).collect()
}
