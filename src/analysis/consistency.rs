//! Proves a heuristic consistent: it is at most 0 at a goal, and no move lowers it by more than
//! the move costs. It is then never too high.

use super::ground::{Change, FactorSum, Ground, Region, Rule, Slots, Summand};
use super::union_find::UnionFind;
use crate::lang::eval::Interrupt;

/// In entries of tables looked up: a few tenths of a second.
const MOST_WORK: u64 = 1 << 26;

/// A factor before a move, or less the factor after it, as a function of the state before.
struct SignedSummand<'a> {
    factor: &'a Summand,
    /// For each of the factor's slots.
    changes: Vec<Option<&'a Change>>,
    sign: i64,
}

struct Maximiser<'a> {
    slots: &'a Slots,
    /// A value for each slot.
    state: Vec<u32>,
    work: u64,
    interrupt: Interrupt<'a>,
}

/// `moves` and `goal` must have no escape that can be reached.
pub fn is_consistent(
    sum: &FactorSum,
    moves: &Ground,
    goal: &Ground,
    slots: &Slots,
    interrupt: Interrupt,
) -> bool {
    let mut maximiser = Maximiser {
        slots,
        state: vec![0; slots.len()],
        work: 0,
        interrupt,
    };
    let whole = Vec::from_iter(sum.factors.iter().map(SignedSummand::before));
    let is_zero = |case: &Rule| {
        maximiser
            .greatest(&whole, &case.region)
            .is_some_and(|it| it < sum.divisor)
    };
    if !goal.rules.iter().all(is_zero) {
        return false;
    }
    moves.rules.iter().all(|rule| {
        maximiser.work += sum.factors.len() as u64;
        let most = i128::from(rule.cost) * i128::from(sum.divisor);
        let fall = falls(sum, rule).and_then(|it| maximiser.greatest(&it, &rule.region));
        fall.is_some_and(|it| i128::from(it) <= most)
    })
}

/// What adds up to the fall of a sum over one move, unless the move's changes are not known.
fn falls<'a>(sum: &'a FactorSum, rule: &'a Rule) -> Option<Vec<SignedSummand<'a>>> {
    let mut readings = Vec::new();
    for factor in &sum.factors {
        let changes = Vec::from_iter(factor.slots.iter().map(|&slot| rule.change(slot)));
        if changes.contains(&Some(&Change::Unknown)) {
            return None;
        }
        if changes.iter().any(Option::is_some) {
            let sign = -1;
            readings.extend([
                SignedSummand::before(factor),
                SignedSummand {
                    factor,
                    changes,
                    sign,
                },
            ]);
        }
    }
    Some(readings)
}

impl<'a> SignedSummand<'a> {
    fn before(factor: &'a Summand) -> Self {
        Self {
            factor,
            changes: vec![None; factor.slots.len()],
            sign: 1,
        }
    }

    fn sources(&self) -> impl Iterator<Item = usize> {
        let slots = self.factor.slots.iter().zip(&self.changes);
        slots.filter_map(|(&slot, change)| change.map_or(Some(slot), Change::source))
    }

    fn value(&self, state: &[u32], slots: &Slots) -> i64 {
        let mut entry = 0;
        for (&slot, change) in self.factor.slots.iter().zip(&self.changes) {
            let changed = change.and_then(|it| it.given(state[it.source().unwrap_or(slot)]));
            entry = entry * slots.values(slot).len() + changed.unwrap_or(state[slot]) as usize;
        }
        self.sign * self.factor.table[entry]
    }
}

impl Maximiser<'_> {
    /// The most that some readings add up to in a region. Those that share no slot which varies
    /// there are taken apart.
    fn greatest(&mut self, readings: &[SignedSummand], region: &Region) -> Option<i64> {
        (!(self.interrupt)()).then_some(())?;
        let mut uses: Vec<(usize, usize)> = Vec::new();
        for (at, reading) in readings.iter().enumerate() {
            uses.extend(reading.sources().map(|slot| (slot, at)));
        }
        uses.sort_unstable();
        let mut linked = UnionFind::new(readings.len());
        for users in uses.chunk_by(|a, b| a.0 == b.0) {
            if region.pinned(users[0].0, self.slots).is_none() {
                linked.join(users.iter().map(|it| it.1));
            }
        }
        let greatest = |members: Vec<usize>| {
            let readings = Vec::from_iter(members.iter().map(|&at| &readings[at]));
            self.try_all(&readings, region)
        };
        linked.all().into_iter().map(greatest).sum()
    }

    fn try_all(&mut self, readings: &[&SignedSummand], region: &Region) -> Option<i64> {
        let mut sources = Vec::from_iter(readings.iter().flat_map(|it| it.sources()));
        sources.sort_unstable();
        sources.dedup();
        let choices = Vec::from_iter(sources.iter().map(|&slot| region.allowed(slot, self.slots)));
        let count = (choices.iter()).try_fold(1, |count: usize, it| count.checked_mul(it.len()))?;
        let work = (count as u64).checked_mul(readings.len() as u64)?;
        self.work = self.work.checked_add(work).filter(|&it| it <= MOST_WORK)?;
        let total = |mut number: usize| {
            for (&slot, values) in sources.iter().zip(&choices) {
                self.state[slot] = values[number % values.len()];
                number /= values.len();
            }
            readings
                .iter()
                .map(|it| it.value(&self.state, self.slots))
                .sum()
        };
        (0..count).map(total).max()
    }
}
