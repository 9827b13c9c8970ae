//! Sums whose remainder no move changes, and which tell a start from the goal.
//!
//! Each *feature* of a state is a column, and each way that a move can change the features is a
//! row. Weights under which all those rows come to 0 are an invariant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::echelon::{Echelon, SparseRow};
use super::ground::{Ground, Region, Rule, Slots};

/// In entries handled, for one set of features and one prime.
const MOST_WORK: usize = 400_000;
const MOST_FEATURES: usize = 1 << 15;
const PRIMES: [u8; 4] = [2, 3, 5, 7];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// 1 if the slot stores this, and else 0.
    Holds(usize, u32),
    /// The slot's value, where that is a number.
    Amount(usize),
    /// How many pairs of these slots are out of order.
    Inversions(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invariant {
    pub modulus: u8,
    /// Each with its weight.
    pub terms: Vec<(Feature, u8)>,
}

/// The invariants of some moves, worked out as they are asked for.
pub struct Invariants {
    /// The simplest to state come first, and the last can say all that the others can.
    families: Vec<Family>,
    primes: Vec<u8>,
}

struct Family {
    features: Vec<Feature>,
    columns: BTreeMap<Feature, usize>,
    /// For each prime, unless it is too much work.
    spans: [OnceLock<Option<Echelon>>; PRIMES.len()],
}

impl Invariants {
    /// Only slots that `can_be_named` take part. Those that are `numbers` may be added up,
    /// and the order of a group counts if it `is_a_list`.
    pub fn new(
        moves: &Ground,
        slots: &Slots,
        can_be_named: &[bool],
        numbers: &[bool],
        is_a_list: &dyn Fn(&[usize]) -> bool,
    ) -> Self {
        let untracked = moves.untracked(slots);
        let usable = (0..slots.len())
            .filter(|&it| can_be_named[it] && !untracked[it] && slots.values(it).len() > 1);
        let usable: Vec<usize> = usable.collect();
        let is_usable = |slot: &usize| usable.binary_search(slot).is_ok();
        let is_rearranged = |group: &Vec<usize>| {
            group.len() > 1
                && is_a_list(group)
                && group
                    .iter()
                    .all(|slot| is_usable(slot) && !slots.is_bit(*slot))
                && (moves.rules.iter()).all(|rule| rule.rearrangement(group, slots).is_some())
        };
        let orders = slots.by_variable().into_iter().filter(is_rearranged);
        let orders: Vec<Feature> = orders.map(Feature::Inversions).collect();

        let amounts = usable
            .iter()
            .filter(|&&it| numbers[it])
            .map(|&it| Feature::Amount(it));
        let pinned: BTreeSet<Feature> = (moves.rules.iter())
            .flat_map(|rule| &rule.region.0)
            .filter(|(slot, values)| values.len() == 1 && is_usable(slot))
            .map(|(slot, values)| {
                Feature::Holds(*slot, if slots.is_bit(*slot) { 1 } else { values[0] })
            })
            .collect();
        let all = usable.iter().flat_map(|&slot| {
            let values = slots.values(slot).iter().skip(1);
            values.map(move |&value| Feature::Holds(slot, value))
        });
        let families = [
            amounts.collect(),
            Vec::from_iter(pinned),
            all.take(MOST_FEATURES + 1).collect(),
        ];
        let is_a_size = |prime: &u8| {
            *prime <= 3
                || usable
                    .iter()
                    .any(|&it| slots.values(it).len().is_multiple_of(usize::from(*prime)))
        };
        Self {
            families: families
                .map(|it| Family::new([it, orders.clone()].concat()))
                .into(),
            primes: PRIMES.into_iter().filter(is_a_size).collect(),
        }
    }

    /// An invariant that has one remainder at `start`, and another all over `goal`.
    pub fn separating(
        &self,
        start: &[u64],
        goal: &Region,
        moves: &Ground,
        slots: &Slots,
    ) -> Option<Invariant> {
        let (richest, simpler) = self.families.split_last()?;
        self.primes.iter().find_map(|&prime| {
            let find = |family: &Family| family.separating(prime, start, goal, moves, slots);
            let found = find(richest);
            let is_settled = found.is_none() && richest.span(prime, moves, slots).is_some();
            (simpler.iter().filter(|_| !is_settled))
                .find_map(find)
                .or(found)
        })
    }
}

impl Family {
    fn new(features: Vec<Feature>) -> Self {
        Self {
            columns: features.iter().cloned().zip(0..).collect(),
            features,
            spans: Default::default(),
        }
    }

    fn orders(&self) -> impl Iterator<Item = (usize, &[usize])> {
        let last_first = self.features.iter().enumerate().rev();
        last_first.map_while(|(column, feature)| match feature {
            Feature::Inversions(group) => Some((column, &group[..])),
            _ => None,
        })
    }

    /// Adds what a slot's holding a value brings to the features, so many times.
    fn add(
        &self,
        row: &mut SparseRow,
        (slot, value, times): (usize, u32, i64),
        span: &Echelon,
        slots: &Slots,
    ) {
        if let Some(&column) = self.columns.get(&Feature::Holds(slot, value)) {
            span.add_to(row, column, times);
        } else if let Some(&column) = self.columns.get(&Feature::Amount(slot)) {
            span.add_to(row, column, times * amount(slots.meaning(slot, value)));
        }
    }

    fn span(&self, prime: u8, moves: &Ground, slots: &Slots) -> Option<&Echelon> {
        let work_out = || {
            (self.features.len() <= MOST_FEATURES).then_some(())?;
            let mut span = Echelon::new(prime);
            for (column, _) in self.orders().filter(|_| prime != 2) {
                span.include(SparseRow::from([(column, 1)]));
            }
            for rule in &moves.rules {
                self.include_rule(rule, &mut span, slots)?;
            }
            Some(span)
        };
        let place = PRIMES.iter().position(|&it| it == prime)?;
        self.spans[place].get_or_init(work_out).as_ref()
    }

    /// The change in the first case of every strand, and the difference that each other makes.
    fn include_rule(&self, rule: &Rule, span: &mut Echelon, slots: &Slots) -> Option<()> {
        let mut whole = SparseRow::new();
        for strand in rule.strands(slots) {
            let (&first, others) = strand.cases.split_first()?;
            strand
                .exchanges(first)
                .for_each(|it| self.add(&mut whole, it, span, slots));
            for &case in others {
                let undone = strand
                    .exchanges(first)
                    .map(|(slot, value, sign)| (slot, value, -sign));
                let mut row = SparseRow::new();
                (strand.exchanges(case).chain(undone))
                    .for_each(|it| self.add(&mut row, it, span, slots));
                span.work += 4;
                span.include(row);
                (span.work <= MOST_WORK).then_some(())?;
            }
        }
        for (column, group) in self.orders() {
            let mut moved = rule.rearrangement(group, slots)?;
            moved.sort_unstable();
            let targets: Vec<u64> = moved.iter().map(|it| it.1 as u64).collect();
            span.add_to(&mut whole, column, inversions(&targets));
        }
        span.include(whole);
        (span.work <= MOST_WORK).then_some(())
    }

    fn separating(
        &self,
        prime: u8,
        start: &[u64],
        goal: &Region,
        moves: &Ground,
        slots: &Slots,
    ) -> Option<Invariant> {
        let mut span = self.span(prime, moves, slots)?.clone();
        let (mut target, allowance) = (SparseRow::new(), span.work + MOST_WORK);
        for slot in (0..slots.len()).filter(|&slot| !slots.is_wide(slot)) {
            let (&first, others) = goal.allowed(slot, slots).split_first()?;
            self.add(&mut target, (slot, first, 1), &span, slots);
            self.add(
                &mut target,
                (slot, slots.read(slot, start), -1),
                &span,
                slots,
            );
            for &other in others {
                let mut row = SparseRow::new();
                self.add(&mut row, (slot, other, 1), &span, slots);
                self.add(&mut row, (slot, first, -1), &span, slots);
                span.include(row);
                (span.work <= allowance).then_some(())?;
            }
        }
        for (column, group) in self.orders() {
            let at_start = order_of(group, slots, |slot| Some(slots.read(slot, start)));
            match (
                at_start,
                order_of(group, slots, |slot| goal.pinned(slot, slots)),
            ) {
                (Some(before), Some(after)) => span.add_to(&mut target, column, after - before),
                _ => span.include(SparseRow::from([(column, 1)])),
            }
        }
        let weights = span.separating(target)?.into_iter();
        Some(Invariant {
            modulus: prime,
            terms: weights
                .map(|(at, weight)| (self.features[at].clone(), weight))
                .collect(),
        })
    }
}

/// Has the remainders that the number has, for all the primes.
fn amount(meaning: u64) -> i64 {
    (meaning as i64).rem_euclid(PRIMES.iter().map(|&it| i64::from(it)).product())
}

/// The pairs that are out of order. Only where the values all differ does a swap change their parity.
fn order_of(group: &[usize], slots: &Slots, held: impl Fn(usize) -> Option<u32>) -> Option<i64> {
    let meaning = |&slot: &usize| Some(slots.meaning(slot, held(slot)?));
    let values: Vec<u64> = group.iter().map(meaning).collect::<Option<_>>()?;
    (BTreeSet::from_iter(&values).len() == values.len()).then(|| inversions(&values))
}

pub fn inversions(values: &[u64]) -> i64 {
    let after = |(at, &value): (usize, &u64)| {
        values[at..]
            .iter()
            .filter(|&&it| (it as i64) < value as i64)
            .count()
    };
    values.iter().enumerate().map(after).sum::<usize>() as i64
}

impl Invariant {
    /// Its sum, if that is the same all over a region. `bases` are added to the amounts, by slot.
    pub fn total(&self, region: &Region, slots: &Slots, bases: &[i64]) -> Option<i128> {
        let term = |(feature, weight): &(Feature, u8)| {
            let value = match *feature {
                Feature::Holds(slot, value) if !region.allows(slot, value, slots) => 0,
                Feature::Holds(slot, _) => region.pinned(slot, slots).map(|_| 1)?,
                Feature::Amount(slot) => {
                    let stored = region.pinned(slot, slots)?;
                    i128::from(slots.meaning(slot, stored) as i64) + i128::from(bases[slot])
                }
                Feature::Inversions(ref group) => {
                    order_of(group, slots, |it| region.pinned(it, slots))?.into()
                }
            };
            Some(value * i128::from(*weight))
        };
        self.terms.iter().map(term).sum()
    }

    /// Its remainder, if that is the same all over a region.
    pub fn remainder(&self, region: &Region, slots: &Slots, bases: &[i64]) -> Option<u8> {
        let slot_of = |term: &(Feature, u8)| match term.0 {
            Feature::Holds(slot, _) | Feature::Amount(slot) => Some(slot),
            Feature::Inversions(_) => None,
        };
        let mut sum = 0;
        for terms in self.terms.chunk_by(|a, b| slot_of(a) == slot_of(b)) {
            let part = Self {
                terms: terms.into(),
                ..*self
            };
            let left = |region: &Region| {
                Some(
                    part.total(region, slots, bases)?
                        .rem_euclid(self.modulus.into()),
                )
            };
            let Some(slot) = slot_of(&terms[0]) else {
                sum += left(region)?;
                continue;
            };
            let allowed = region.allowed(slot, slots).iter();
            let mut each = allowed.map(|&value| left(&Region(vec![(slot, [value].into())])));
            let first = each.next()??;
            sum += each.all(|other| other == Some(first)).then_some(first)?;
        }
        Some((sum % i128::from(self.modulus)) as u8)
    }
}
