//! Moves that are always possible, and add constants to slots modulo one prime.
//!
//! Such moves commute, so a solution is how often each is made: a solution of linear equations.

use super::echelon::{Echelon, SparseRow};
use super::ground::{Change, Ground, Slots};
use crate::lang::eval::Interrupt;

const PRIMES: [usize; 4] = [2, 3, 5, 7];
const MOST_RULES: usize = 2048;
/// In solutions times moves.
const MOST_WORK: u64 = 1 << 30;

/// The rules of the first shortest solution, in order. There is none where the moves are not such,
/// the solutions are too many to compare, or there is no solution.
pub fn by_elimination(
    [moves, goal]: [&Ground; 2],
    start: &[u64],
    slots: &Slots,
    interrupt: Interrupt,
) -> Option<Vec<usize>> {
    let (rules, [case]) = (&moves.rules, &goal.rules[..]) else {
        return None;
    };
    let prime = slots.values(rules.first()?.changes[0].0).len();
    let is_free = rules.iter().all(|it| it.is_exact && it.region.0.is_empty());
    (is_free && case.is_exact && PRIMES.contains(&prime) && rules.len() <= MOST_RULES)
        .then_some(())?;
    // After a column for each slot comes one for each rule, which counts how often it is made.
    let (mut span, mut target) = (Echelon::new(prime as u8), SparseRow::new());
    for (slot, _) in &case.region.0 {
        let (wanted, held) = (case.region.pinned(*slot, slots)?, slots.read(*slot, start));
        (wanted == held || slots.values(*slot).len() == prime).then_some(())?;
        span.add_to(&mut target, *slot, i64::from(held) - i64::from(wanted));
    }
    for (index, rule) in rules.iter().enumerate() {
        let mut row = SparseRow::from([(slots.len() + index, 1)]);
        for (slot, change) in &rule.changes {
            let added = added(*slot, change, prime)?;
            if case.region.pinned(*slot, slots).is_some() {
                span.add_to(&mut row, *slot, added.into());
            }
        }
        span.include(row);
        (!interrupt()).then_some(())?;
    }
    let counts = |row: &SparseRow| {
        let count = |rule: usize| row.get(&(slots.len() + rule)).copied().unwrap_or(0);
        Vec::from_iter((0..rules.len()).map(count))
    };
    let rest = span.reduced(target);
    rest.keys().all(|&it| it >= slots.len()).then_some(())?;
    let kernel = Vec::from_iter(span.rows_from(slots.len()).map(counts));
    let best = fewest(counts(&rest), &kernel, prime as u8, interrupt)?;
    let made = best.into_iter().enumerate();
    Some(
        made.flat_map(|(rule, times)| std::iter::repeat_n(rule, times.into()))
            .collect(),
    )
}

fn added(slot: usize, change: &Change, prime: usize) -> Option<u32> {
    let Change::From { source, table, .. } = change else {
        return None;
    };
    let sums = (0..prime as u32).map(|old| (old + table[0]) % prime as u32);
    (*source == slot && sums.eq(table.iter().copied())).then(|| table[0])
}

/// Of all the solutions, the one with the fewest moves, and then with the most of the earliest.
fn fewest(
    mut counts: Vec<u8>,
    kernel: &[Vec<u8>],
    prime: u8,
    interrupt: Interrupt,
) -> Option<Vec<u8>> {
    let solutions = u64::from(prime).checked_pow(kernel.len() as u32)?;
    (solutions.checked_mul(counts.len() as u64)? <= MOST_WORK).then_some(())?;
    let total = |counts: &[u8]| counts.iter().map(|&it| u32::from(it)).sum::<u32>();
    let mut best = (total(&counts), counts.clone());
    // A modular Gray code: each step adds one vector of the kernel.
    for step in 1..solutions {
        (step % (1 << 16) != 0 || !interrupt()).then_some(())?;
        let digit = (1..)
            .take_while(|&it| step % u64::from(prime).pow(it) == 0)
            .count();
        for (count, added) in counts.iter_mut().zip(&kernel[digit]) {
            *count = (*count + added).min((*count + added).wrapping_sub(prime));
        }
        if (total(&counts), &best.1) < (best.0, &counts) {
            best = (total(&counts), counts.clone());
        }
    }
    Some(best.1)
}
