//! Bounds with one term for each slot.

use std::collections::BTreeMap;

use crate::analysis::ground::{Ground, Slots};
use crate::analysis::{Grading, Token, travellers};
use crate::compile::layout::BitField;
use crate::search::heuristic::{DEAD, HeuristicFn};

/// No sum of other terms comes near it.
const DEAD_TERM: i64 = 1 << 46;
const LARGEST_TERM: u64 = 1 << 24;

/// By slot, and then by what the slot stores.
type SlotTerms = BTreeMap<usize, Vec<i64>>;

/// A sum of terms, over a divisor.
pub struct Sum {
    constant: i64,
    fields: Vec<(BitField, Vec<i64>)>,
    /// For the slots of one bit: the word, the bits of it that count, and what each adds.
    bits: Vec<(usize, u64, [i64; 64])>,
    divisor: i64,
}

/// Values in places that they can never get to the goal from.
pub struct DeadPlaces {
    /// For the slots of one bit: the word, the bits that matter, and what those must be.
    bits: Vec<(usize, u64, u64)>,
    fields: Vec<(BitField, Vec<bool>)>,
    pub count: usize,
}

impl Sum {
    fn new(mut constant: i64, terms: SlotTerms, divisor: i64, slots: &Slots) -> Self {
        let (mut fields, mut words) = (Vec::new(), BTreeMap::new());
        for (slot, terms) in terms {
            let place = &slots.places[slot];
            let [off, on] = terms[..] else {
                fields.push((place.clone(), terms));
                continue;
            };
            let (mask, added) = words.entry(place.word).or_insert((0, [0; 64]));
            *mask |= u64::from(on != off) << place.shift;
            added[place.shift as usize] = on - off;
            constant += off;
        }
        Self {
            constant,
            fields,
            bits: words
                .into_iter()
                .map(|(word, (mask, added))| (word, mask, added))
                .collect(),
            divisor,
        }
    }

    /// Exactly the moves that any solution still takes.
    pub fn of_grading(grading: &Grading, slots: &Slots) -> Self {
        let sign = grading.step.signum();
        let terms = grading.group.iter().map(|&slot| {
            let values = slots.values(slot).iter();
            (
                slot,
                values
                    .map(|&it| -sign * grading.term(slot, it, slots))
                    .collect(),
            )
        });
        Self::new(
            sign * grading.at_goal,
            terms.collect(),
            grading.step.abs(),
            slots,
        )
    }

    /// How far each of one variable's tokens is from a place where the goal may have it.
    pub fn of_tokens(
        tokens: &[Token],
        moves: &Ground,
        goal: &Ground,
        slots: &Slots,
    ) -> Option<Self> {
        let (tokens, carried) = travellers(tokens)?;
        let mut terms = SlotTerms::new();
        for token in tokens {
            for (&(slot, stored), distance) in
                token.homes.iter().zip(token.distances(moves, goal, slots))
            {
                let of_slot = terms
                    .entry(slot)
                    .or_insert_with(|| vec![0; slots.values(slot).len()]);
                of_slot[stored as usize] =
                    distance.map_or(DEAD_TERM, |it| it.min(LARGEST_TERM) as i64);
            }
        }
        let tells = terms.values().flatten().any(|&term| term > 0);
        tells.then(|| Self::new(0, terms, carried as i64, slots))
    }
}

impl HeuristicFn for Sum {
    #[inline]
    fn bound(&self, state: &[u64]) -> u64 {
        let term = |(place, terms): &(BitField, Vec<i64>)| terms[place.read(state) as usize];
        let mut sum = self.constant + self.fields.iter().map(term).sum::<i64>();
        for (word, mask, added) in &self.bits {
            let mut bits = state[*word] & mask;
            while bits != 0 {
                sum += added[bits.trailing_zeros() as usize];
                bits &= bits - 1;
            }
        }
        match sum {
            // Only a grading can be negative, once the state is past the goal for good.
            ..0 | DEAD_TERM.. => DEAD,
            _ if self.divisor == 1 => sum as u64,
            _ => (sum as u64).div_ceil(self.divisor as u64),
        }
    }
}

impl DeadPlaces {
    pub fn new(tokens: &[Token], moves: &Ground, goal: &Ground, slots: &Slots) -> Option<Self> {
        let mut dead: BTreeMap<usize, Vec<bool>> = BTreeMap::new();
        for token in tokens {
            let homes = token.homes.iter().zip(token.distances(moves, goal, slots));
            for (&(slot, stored), _) in homes.filter(|it| it.1.is_none()) {
                dead.entry(slot)
                    .or_insert_with(|| vec![false; slots.values(slot).len()])[stored as usize] =
                    true;
            }
        }
        let count = dead.values().flatten().filter(|&&is_dead| is_dead).count();
        let (mut fields, mut words) = (Vec::new(), BTreeMap::new());
        for (slot, is_dead) in dead {
            let place = &slots.places[slot];
            match is_dead[..] {
                [off, on] if off != on => {
                    let (mask, alive) = words.entry(place.word).or_insert((0, 0));
                    *mask |= 1 << place.shift;
                    *alive |= u64::from(off) << place.shift;
                }
                _ => fields.push((place.clone(), is_dead)),
            }
        }
        let bits = words
            .into_iter()
            .map(|(word, (mask, alive))| (word, mask, alive))
            .collect();
        (count > 0).then_some(Self {
            bits,
            fields,
            count,
        })
    }
}

impl HeuristicFn for DeadPlaces {
    #[inline]
    fn bound(&self, state: &[u64]) -> u64 {
        let strays =
            |all, &(word, mask, alive): &(usize, u64, u64)| all | (state[word] & mask) ^ alive;
        let is_dead = self.bits.iter().fold(0, strays) != 0
            || (self.fields.iter()).any(|(place, is_dead)| is_dead[place.read(state) as usize]);
        u64::from(is_dead) * DEAD
    }
}
