//! Reasons why no start can reach a goal, found without a search.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{DomainAnalysis, Refined, TaskAnalysis};
use crate::analysis::ground::Region;
use crate::analysis::{Feature, Invariant, Invariants, Token};
use crate::search::Space;

/// More than this many would not be read.
const MOST_REASONS: usize = 6;
/// Of starts and cases of the goal.
const MOST_PAIRS: usize = 1024;

/// Each speaks of one start and some of the goals. Together they cover all of both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// No move changes how many there are of something.
    Count {
        of: Quantity,
        at_start: usize,
        at_goal: RangeInclusive<usize>,
    },
    /// No move changes a sum's remainder.
    Remainder {
        modulus: u8,
        /// Each with its weight.
        terms: Vec<(Quantity, u8)>,
        /// The remainder, and the sum itself where that is known.
        at_start: (u8, Option<i128>),
        at_goal: (u8, Option<i128>),
    },
    /// Something starts in a place that it can never get to the goal from.
    Stranded(Quantity),
}

/// A number that can be read off a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    /// The pairs of items that are out of order.
    Inversions { of: String },
    /// How many of these are in a set, or without any, how many members it has.
    Members { of: String, among: Vec<String> },
    /// At how many of these keys, or of all, a list or map has a value.
    Occurrences {
        of: String,
        value: String,
        among: Vec<String>,
    },
    /// The sum of the items at these keys. Without any, `of` is a number itself.
    Amounts { of: String, among: Vec<String> },
    /// 1 if it has one of these values.
    OneOf { of: String, among: Vec<String> },
}

/// A reason, as far as it is needed to see which other pairs it covers.
enum Argument<'a> {
    Count(&'a Token),
    Remainder(Invariant),
}

impl Quantity {
    fn among(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Self::Inversions { .. } => None,
            Self::Members { among, .. }
            | Self::Occurrences { among, .. }
            | Self::Amounts { among, .. }
            | Self::OneOf { among, .. } => Some(among),
        }
    }
}

impl TaskAnalysis<'_> {
    /// Why there is no solution, if invariants show it. There may be no reason to give: then no
    /// values that the variables can take make a goal.
    pub fn refutation(&self) -> Option<Vec<Reason>> {
        let (domain, starts) = (&*self.domain, self.engine.starts());
        let (slots, refined) = (&domain.slots, domain.refined(starts));
        (starts.len() / slots.width * self.goal.rules.len() <= MOST_PAIRS).then_some(())?;
        let (mut arguments, mut reasons) = (Vec::new(), Vec::new());
        for start in starts.chunks(slots.width) {
            for goal in self.goal.rules.iter().map(|case| &case.region) {
                if arguments
                    .iter()
                    .any(|it| self.reason(it, start, goal).is_some())
                {
                    continue;
                }
                let counts = domain.tokens.iter().map(Argument::Count);
                let invariant = || {
                    domain
                        .invariants(&refined)
                        .separating(start, goal, &refined.moves, slots)
                };
                let mut candidates = counts.chain(
                    std::iter::once_with(invariant)
                        .flatten()
                        .map(Argument::Remainder),
                );
                let (reason, argument) =
                    candidates.find_map(|it| Some((self.reason(&it, start, goal)?, it)))?;
                arguments.push(argument);
                reasons.push(reason);
                (reasons.len() <= MOST_REASONS).then_some(())?;
            }
        }
        Some(reasons)
    }

    /// For each start, something that is in a dead place.
    pub fn stranded(&self) -> Option<Vec<Reason>> {
        let DomainAnalysis {
            slots,
            moves,
            tokens,
            ..
        } = &*self.domain;
        let mut dead = Vec::new();
        for token in tokens {
            let homes = token
                .homes
                .iter()
                .zip(token.distances(moves, &self.goal, slots));
            dead.extend(homes.filter(|it| it.1.is_none()).map(|it| *it.0));
        }
        let stranded = |start: &[u64]| {
            let &(slot, value) = dead.iter().find(|it| slots.read(it.0, start) == it.1)?;
            self.term(&Feature::Holds(slot, value))
                .map(Reason::Stranded)
        };
        let mut reasons: Vec<Reason> = self
            .engine
            .starts()
            .chunks(slots.width)
            .map(stranded)
            .collect::<Option<_>>()?;
        reasons.dedup();
        Some(reasons).filter(|it| it.len() <= MOST_REASONS)
    }

    /// What an argument says of a start and a case of the goal, if it tells them apart.
    fn reason(&self, argument: &Argument, start: &[u64], goal: &Region) -> Option<Reason> {
        let DomainAnalysis { slots, names, .. } = &*self.domain;
        match argument {
            Argument::Count(token) => {
                let (at_start, at_goal) = (token.count(start, slots), token.count_in(goal, slots));
                (!at_goal.contains(&at_start)).then_some(())?;
                let features = token.homes.iter().map(|it| (Feature::Holds(it.0, it.1), 1));
                let [(mut of, _)] = self.terms(&Vec::from_iter(features))?.try_into().ok()?;
                of.among()?.clear();
                Some(Reason::Count {
                    of,
                    at_start,
                    at_goal,
                })
            }
            Argument::Remainder(invariant) => {
                let bases: Vec<i64> = (0..slots.len())
                    .map(|it| names.base(it, slots).unwrap_or(0))
                    .collect();
                let value = |at: &Region| {
                    Some((
                        invariant.remainder(at, slots, &bases)?,
                        invariant.total(at, slots, &bases),
                    ))
                };
                let pinned = (0..slots.len()).map(|slot| (slot, [slots.read(slot, start)].into()));
                let (at_start, at_goal) = (value(&Region(pinned.collect()))?, value(goal)?);
                (at_start.0 != at_goal.0).then_some(())?;
                Some(Reason::Remainder {
                    modulus: invariant.modulus,
                    terms: self.terms(&invariant.terms)?,
                    at_start,
                    at_goal,
                })
            }
        }
    }

    /// Features that differ only in a key or a value are said together.
    fn terms(&self, features: &[(Feature, u8)]) -> Option<Vec<(Quantity, u8)>> {
        let mut lists: BTreeMap<(Quantity, u8), Vec<String>> = BTreeMap::new();
        for (feature, weight) in features {
            let mut term = self.term(feature)?;
            let among = term.among().map(std::mem::take);
            lists
                .entry((term, *weight))
                .or_default()
                .extend(among.into_iter().flatten());
        }
        let filled = |((mut term, weight), list): ((Quantity, u8), _)| {
            term.among()
                .into_iter()
                .for_each(|among| among.clone_from(&list));
            (term, weight)
        };
        Some(lists.into_iter().map(filled).collect())
    }

    fn term(&self, feature: &Feature) -> Option<Quantity> {
        let DomainAnalysis { slots, names, .. } = &*self.domain;
        Some(match *feature {
            Feature::Inversions(ref group) => Quantity::Inversions {
                of: names.of(group[0], slots)?.whole.clone(),
            },
            Feature::Amount(slot) => {
                let name = names.of(slot, slots)?;
                Quantity::Amounts {
                    of: name.whole.clone(),
                    among: Vec::from_iter(name.key.clone()),
                }
            }
            Feature::Holds(slot, stored) => {
                let name = names.of(slot, slots)?;
                let value = names.value(slot, stored, slots, self.engine.instance.printer())?;
                match (slots.is_bit(slot), name.key.clone()) {
                    (true, _) => Quantity::Members {
                        of: name.place(),
                        among: vec![value],
                    },
                    (_, Some(key)) => Quantity::Occurrences {
                        of: name.whole.clone(),
                        value,
                        among: vec![key],
                    },
                    (_, None) => Quantity::OneOf {
                        of: name.place(),
                        among: vec![value],
                    },
                }
            }
        })
    }
}

impl DomainAnalysis {
    fn invariants<'r>(&self, refined: &'r Refined) -> &'r Invariants {
        refined.invariants.get_or_init(|| {
            let (slots, names) = (&self.slots, &self.names);
            let is_named = Vec::from_iter((0..slots.len()).map(|it| names.of(it, slots).is_some()));
            let is_number =
                Vec::from_iter((0..slots.len()).map(|it| names.base(it, slots).is_some()));
            // Pairs out of order can be counted only among all the items of one list or map.
            let is_a_list = |group: &[usize]| {
                let whole = |slot: usize| {
                    names
                        .of(slot, slots)
                        .filter(|it| it.key.is_some())
                        .map(|it| &it.whole)
                };
                let items = (0..slots.len())
                    .filter(|&it| whole(it).is_some() && whole(it) == whole(group[0]));
                items.eq(group.iter().copied())
            };
            Invariants::new(&refined.moves, slots, &is_named, &is_number, &is_a_list)
        })
    }
}
