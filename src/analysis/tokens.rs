//! Values that moves carry from slot to slot, and never make or destroy.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::ground::{Change, Ground, Region, Rule, Slots, Values};
use crate::search::graph::costs_to;

/// In rules times values, for one variable.
const MOST_WORK: usize = 1 << 18;

/// One value of one variable. Of a set, the value is membership.
#[derive(Clone, Debug)]
pub struct Token {
    pub variable: usize,
    /// As `Slots::meaning` gives it.
    pub value: u64,
    /// Each slot that can hold it, and what it then stores.
    pub homes: Vec<(usize, u32)>,
    hops: Vec<Hop>,
}

/// A way for a token to change slots.
#[derive(Clone, Copy, Debug)]
struct Hop {
    to: usize,
    from: usize,
    rule: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    No,
    Maybe,
    Yes,
}

pub fn conserved(moves: &Ground, slots: &Slots) -> Vec<Token> {
    let mut tokens = Vec::new();
    for group in slots.by_variable().iter().filter(|group| group.len() > 1) {
        let most_values = group.iter().map(|&slot| slots.values(slot).len()).max();
        if most_values.unwrap_or(0) * (moves.rules.len() + group.len()) > MOST_WORK {
            continue;
        }
        for value in values_of(group, slots) {
            let home = |&slot: &usize| Some((slot, slots.stored(slot, value)?));
            let mut token = Token {
                variable: slots.origins[group[0]].variable,
                value,
                homes: group.iter().filter_map(home).collect(),
                hops: Vec::new(),
            };
            let mut rules = moves.rules.iter().enumerate();
            if rules.all(|(index, rule)| token.follow(index, rule, slots).is_some()) {
                tokens.push(token);
            }
        }
    }
    tokens
}

/// The values that are worth counting among some slots.
pub fn values_of(group: &[usize], slots: &Slots) -> BTreeSet<u64> {
    let of_slot = |&slot: &usize| {
        let counted = slots.values(slot).iter().skip(slots.is_bit(slot).into());
        counted.map(move |&stored| slots.meaning(slot, stored))
    };
    group.iter().flat_map(of_slot).collect()
}

fn holds(stored: u32, possible: &[u32]) -> Holds {
    match (possible.binary_search(&stored), possible.len()) {
        (Err(_), _) => Holds::No,
        (Ok(_), 1) => Holds::Yes,
        (Ok(_), _) => Holds::Maybe,
    }
}

impl Token {
    fn stored_in(&self, slot: usize) -> Option<u32> {
        let at = self.homes.binary_search_by_key(&slot, |it| it.0).ok()?;
        Some(self.homes[at].1)
    }

    /// Notes the rule's hops, or fails if it may change how many there are.
    fn follow(&mut self, index: usize, rule: &Rule, slots: &Slots) -> Option<()> {
        let (mut lost, mut gained) = (Vec::new(), Vec::new());
        let (mut perhaps_lost, mut copied) = (Vec::new(), Vec::new());
        let mut hop = Vec::new();
        for (slot, change) in &rule.changes {
            let Some(stored) = self.stored_in(*slot) else {
                continue;
            };
            let before = holds(stored, rule.region.allowed(*slot, slots));
            let after = match change {
                Change::From {
                    source,
                    is_copy: true,
                    ..
                } => (slots.stored(*source, self.value)).map_or(Holds::No, |it| {
                    holds(it, rule.region.allowed(*source, slots))
                }),
                _ => holds(stored, &rule.leaves(*slot, slots)),
            };
            match before {
                Holds::No => {}
                Holds::Maybe => perhaps_lost.push(*slot),
                Holds::Yes => lost.push(*slot),
            }
            match after {
                Holds::No => {}
                Holds::Maybe => {
                    copied.push(change.copied()?);
                    hop.push((change.copied()?, *slot));
                }
                Holds::Yes => gained.push(*slot),
            }
        }
        copied.sort_unstable();
        (copied == perhaps_lost && lost.len() == gained.len()).then_some(())?;
        hop.extend(
            lost.iter()
                .flat_map(|&from| gained.iter().map(move |&to| (from, to))),
        );
        let rule = index;
        self.hops
            .extend(hop.into_iter().map(|(from, to)| Hop { to, from, rule }));
        Some(())
    }

    pub fn count(&self, state: &[u64], slots: &Slots) -> usize {
        let holders = self.homes.iter();
        holders.filter(|it| slots.read(it.0, state) == it.1).count()
    }

    pub fn count_in(&self, region: &Region, slots: &Slots) -> RangeInclusive<usize> {
        let (mut least, mut most) = (0, 0);
        for &(slot, stored) in &self.homes {
            let holds = holds(stored, region.allowed(slot, slots));
            least += usize::from(holds == Holds::Yes);
            most += usize::from(holds != Holds::No);
        }
        least..=most
    }

    /// For each of its homes, the least that the rules cost which take it from there to a slot
    /// where a goal may have it.
    pub fn distances(&self, moves: &Ground, goal: &Ground, slots: &Slots) -> Vec<Option<u64>> {
        let is_wanted = |&&(slot, stored): &&(usize, u32)| {
            (goal.rules.iter()).any(|case| case.region.allows(slot, stored, slots))
        };
        let wanted = self.homes.iter().filter(is_wanted).map(|it| it.0);
        let hops = || (self.hops.iter()).map(|it| (it.from, it.to, moves.rules[it.rule].cost));
        let costs = costs_to(wanted, slots.len(), hops);
        let cost = |&(slot, _): &(usize, u32)| costs.as_ref().map_or(Some(0), |it| it[slot]);
        self.homes.iter().map(cost).collect()
    }
}

/// Those of one variable's tokens whose ways are worth adding up, and the most that one move
/// carries. A value is left out, as a gap is, only if that leaves fewer to share each move's cost.
pub fn travellers(tokens: &[Token]) -> Option<(Vec<&Token>, usize)> {
    const MOST_TRIED: usize = 64;
    let without = |left_out: usize| {
        (tokens.iter().enumerate())
            .filter(move |it| it.0 != left_out)
            .map(|it| it.1)
    };
    let choices = std::iter::once(usize::MAX).chain(0..tokens.len().min(MOST_TRIED));
    let shares = choices
        .map(|it| (most_carried(without(it)), it))
        .filter(|it| it.0 > 0);
    let (carried, left_out) = shares.min_by_key(|it| it.0)?;
    Some((without(left_out).collect(), carried))
}

fn most_carried<'a>(tokens: impl Iterator<Item = &'a Token>) -> usize {
    let hops = tokens.flat_map(|token| &token.hops);
    let mut arrivals: Vec<(usize, usize)> = hops.map(|hop| (hop.rule, hop.to)).collect();
    arrivals.sort_unstable();
    arrivals.dedup();
    let by_rule = arrivals.chunk_by(|a, b| a.0 == b.0);
    by_rule.map(<[_]>::len).max().unwrap_or(0)
}

/// The same moves where there is just one of each of some tokens: a rule that pins one to a slot
/// allows it in no other.
pub fn with_unique(moves: &Ground, unique: &[&Token], slots: &Slots) -> Ground {
    let tightened = |rule: &Rule| {
        let mut allowed: BTreeMap<usize, Values> = rule.region.0.iter().cloned().collect();
        let is_pinned =
            |&(slot, stored): &(usize, u32)| rule.region.pinned(slot, slots) == Some(stored);
        for token in unique
            .iter()
            .filter(|token| token.homes.iter().any(is_pinned))
        {
            for &(slot, stored) in token.homes.iter().filter(|it| !is_pinned(it)) {
                let values = allowed
                    .entry(slot)
                    .or_insert_with(|| slots.values(slot).clone());
                *values = values.iter().copied().filter(|&it| it != stored).collect();
            }
        }
        allowed
            .values()
            .all(|values| !values.is_empty())
            .then(|| Rule {
                region: Region(allowed.into_iter().collect()),
                ..rule.clone()
            })
    };
    Ground {
        rules: moves.rules.iter().filter_map(tightened).collect(),
        escapes: moves.escapes.clone(),
        ..*moves
    }
}
