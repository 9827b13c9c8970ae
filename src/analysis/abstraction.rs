//! Smaller puzzles that every solution also solves: some slots are left out, or some values merged.

use rustc_hash::FxHashMap;

use super::ground::{Change, Ground, Region, Rule, Slots, Values};
use crate::compile::layout::Packing;

/// More tables than this cost more to look into than they tell.
const MOST_ABSTRACTIONS: usize = 4;

pub struct Abstraction {
    /// For each of its own slots, the puzzle's slot and what each value of that becomes.
    pub kept: Vec<(usize, Vec<u32>)>,
    pub slots: Slots,
    pub rules: Vec<Rule>,
    pub goals: Vec<Region>,
    /// For each of the puzzle's rules, whether it changes anything here.
    pub is_affected: Vec<bool>,
}

/// Some with about `size` states each at most, which together cover much of the goal.
pub fn abstractions(moves: &Ground, goal: &Ground, slots: &Slots, size: u64) -> Vec<Abstraction> {
    let untracked = moves.untracked(slots);
    let mut is_wanted = vec![false; slots.len()];
    for (slot, _) in goal.rules.iter().flat_map(|case| &case.region.0) {
        is_wanted[*slot] = !untracked[*slot];
    }
    let mut choices = Vec::new();
    for group in slots.by_variable() {
        let merged = mergers(&group, moves, goal, slots, size);
        if !merged.is_empty() {
            group.iter().for_each(|&slot| is_wanted[slot] = false);
        }
        choices.extend(merged);
    }
    let (wanted, others) = (0..slots.len())
        .filter(|&slot| !untracked[slot] && slots.values(slot).len() > 1)
        .partition(|&slot| is_wanted[slot]);
    choices.splice(
        choices.len().min(2)..choices.len().min(2),
        projections(wanted, others, moves, slots, size),
    );
    let made = choices
        .into_iter()
        .map(|kept| Abstraction::new(kept, moves, goal, slots));
    made.filter(|it| !it.rules.is_empty())
        .take(MOST_ABSTRACTIONS)
        .collect()
}

/// Where values are only rearranged: a few at a time are told apart, and the rest look alike.
fn mergers(
    group: &[usize],
    moves: &Ground,
    goal: &Ground,
    slots: &Slots,
    size: u64,
) -> Vec<Vec<(usize, Vec<u32>)>> {
    let is_rearranged = group.len() > 2
        && group.iter().all(|&slot| !slots.is_bit(slot))
        && (moves.rules.iter()).all(|rule| rule.rearrangement(group, slots).is_some());
    let wanted =
        |&slot: &usize| Some(slots.meaning(slot, goal.rules.first()?.region.pinned(slot, slots)?));
    let Some(wanted) = group
        .iter()
        .map(wanted)
        .collect::<Option<Vec<u64>>>()
        .filter(|_| is_rearranged)
    else {
        return Vec::new();
    };
    let mut values: Vec<u64> = Vec::new();
    for value in wanted.iter().rev() {
        values.extend((!values.contains(value)).then_some(*value));
    }
    let is_asked_for = |value: &u64| {
        let pins = |rule: &Rule| {
            group.iter().any(|&it| {
                rule.region
                    .pinned(it, slots)
                    .is_some_and(|held| slots.meaning(it, held) == *value)
            })
        };
        2 * moves.rules.iter().filter(|rule| pins(rule)).count() > moves.rules.len()
    };
    // A value that most rules ask for says where a move is possible, so every table keeps it.
    let (shared, mut rest): (Vec<u64>, Vec<u64>) = values.into_iter().partition(is_asked_for);
    let placements = |told_apart: &[u64]| {
        let (mut ways, mut free) = (1f64, group.len());
        for value in told_apart {
            for copy in 1..=wanted.iter().filter(|it| *it == value).count() {
                ways *= free as f64 / copy as f64;
                free -= 1;
            }
        }
        ways
    };
    let mut choices = Vec::new();
    while !rest.is_empty() {
        let fits = |count: &usize| placements(&[&shared, &rest[..*count]].concat()) <= size as f64;
        let count = (2..=rest.len()).take_while(fits).last().unwrap_or(1);
        let told_apart: Vec<u64> = shared.iter().copied().chain(rest.drain(..count)).collect();
        let merge = |&slot: &usize| {
            let class = |&value: &u32| {
                let place = told_apart
                    .iter()
                    .position(|&it| it == slots.meaning(slot, value));
                place.map_or(0, |place| place as u32 + 1)
            };
            (slot, slots.values(slot).iter().map(class).collect())
        };
        choices.push(group.iter().map(merge).collect());
    }
    choices
}

/// Runs of the slots that the goal speaks of, each with the other slots that its rules need.
fn projections(
    mut wanted: Vec<usize>,
    others: Vec<usize>,
    moves: &Ground,
    slots: &Slots,
    size: u64,
) -> Vec<Vec<(usize, Vec<u32>)>> {
    let mut is_needed = vec![false; slots.len()];
    for rule in moves
        .rules
        .iter()
        .filter(|rule| rule.changes_among(&wanted).next().is_some())
    {
        let sources = rule.changes.iter().filter_map(|it| it.1.source());
        (rule.region.0.iter().map(|it| it.0).chain(sources))
            .for_each(|slot| is_needed[slot] = true);
    }
    let states = |chosen: &[usize]| {
        let counts = chosen.iter().map(|&slot| slots.values(slot).len() as u64);
        counts.fold(1, u64::saturating_mul)
    };
    let mut context = Vec::new();
    for slot in others.into_iter().filter(|&slot| is_needed[slot]) {
        context.push(slot);
        if states(&context) > size.isqrt() {
            context.pop();
        }
    }
    let mut choices = Vec::new();
    while let Some(last) = wanted.pop().filter(|_| choices.len() < MOST_ABSTRACTIONS) {
        let mut chosen = [&context[..], &[last]].concat();
        while let Some(next) =
            wanted.pop_if(|next| states(&chosen).saturating_mul(states(&[*next])) <= size)
        {
            chosen.push(next);
        }
        chosen.sort_unstable();
        choices.push(
            chosen
                .into_iter()
                .map(|slot| (slot, slots.values(slot).to_vec()))
                .collect(),
        );
    }
    choices
}

impl Abstraction {
    fn new(kept: Vec<(usize, Vec<u32>)>, moves: &Ground, goal: &Ground, slots: &Slots) -> Self {
        let maxima = kept
            .iter()
            .map(|it| (it.1.iter().max().copied().unwrap_or(0).into(), None));
        let packing = Packing::new(maxima, &[]);
        let mut made = Self {
            kept,
            slots: Slots::of_places(packing.places, packing.width),
            rules: Vec::new(),
            goals: Vec::new(),
            is_affected: Vec::new(),
        };
        made.goals = goal
            .rules
            .iter()
            .map(|case| made.region(&case.region))
            .collect();
        made.goals.dedup();
        let mut known = FxHashMap::default();
        for rule in &moves.rules {
            let rule = made.rule(rule, slots);
            made.is_affected.push(!rule.changes.is_empty());
            if !rule.changes.is_empty() {
                let at = *known
                    .entry((rule.region.clone(), rule.changes.clone()))
                    .or_insert(made.rules.len());
                match made.rules.get_mut(at) {
                    Some(twin) => twin.cost = twin.cost.min(rule.cost),
                    None => made.rules.push(rule),
                }
            }
        }
        made
    }

    fn own_slot(&self, slot: usize) -> Option<usize> {
        self.kept.binary_search_by_key(&slot, |it| it.0).ok()
    }

    fn region(&self, region: &Region) -> Region {
        let merged = |(slot, values): &(usize, Values)| {
            let own = self.own_slot(*slot)?;
            let mut classes: Vec<u32> = values
                .iter()
                .map(|&it| self.kept[own].1[it as usize])
                .collect();
            classes.sort_unstable();
            classes.dedup();
            (classes.len() < self.slots.values(own).len()).then(|| (own, classes.into()))
        };
        Region(region.0.iter().filter_map(merged).collect())
    }

    fn rule(&self, rule: &Rule, slots: &Slots) -> Rule {
        let region = self.region(&rule.region);
        let merged = |(slot, change): &(usize, Change)| {
            let own = self.own_slot(*slot)?;
            let change = self
                .change(own, change, rule, slots)
                .unwrap_or(Change::Unknown);
            let keeps = |&old: &u32| {
                change.source().is_none_or(|it| it == own) && change.given(old) == Some(old)
            };
            (!region.allowed(own, &self.slots).iter().all(keeps)).then_some((own, change))
        };
        Rule {
            changes: rule.changes.iter().filter_map(merged).collect(),
            region,
            cost: rule.cost,
            is_exact: false,
        }
    }

    /// Fails where what is kept of the state does not decide the new value.
    fn change(&self, own: usize, change: &Change, rule: &Rule, slots: &Slots) -> Option<Change> {
        let class_after = |old| Some(self.kept[own].1[change.given(old)? as usize]);
        let Some(from) = change.source() else {
            return class_after(0).map(Change::To);
        };
        let source = self.own_slot(from)?;
        let mut table = vec![None; self.slots.values(source).len()];
        for &old in rule.region.allowed(from, slots).iter() {
            let new = class_after(old)?;
            (*table[self.kept[source].1[old as usize] as usize].get_or_insert(new) == new)
                .then_some(())?;
        }
        Some(Change::From {
            source,
            table: table.into_iter().map(Option::unwrap_or_default).collect(),
            is_copy: false,
        })
    }

    /// Appends what is kept of a state.
    #[inline]
    pub fn reduce(&self, state: &[u64], slots: &Slots, out: &mut Vec<u64>) {
        let first = out.len();
        out.resize(first + self.slots.width, 0);
        for ((slot, classes), place) in self.kept.iter().zip(&self.slots.places) {
            out[first + place.word] |=
                u64::from(classes[slots.read(*slot, state) as usize]) << place.shift;
        }
    }
}
