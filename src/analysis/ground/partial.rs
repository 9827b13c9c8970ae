//! A value as far as a region of states decides it.

use std::rc::Rc;

use crate::compile::lower::graph::{Binary, Interval, LARGEST_ROOT};

/// A function of one slot: an entry for each value that the slot is allowed.
#[derive(Clone)]
pub struct SlotFunction {
    pub slot: usize,
    pub table: Rc<[i64]>,
}

/// One bit of a word: the value of a slot of a set, or else 0, and then perhaps flipped.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Bit {
    pub slot: Option<u16>,
    pub is_flipped: bool,
}

#[derive(Clone)]
pub enum Partial {
    Known(i64),
    Of(SlotFunction),
    /// It depends on several slots of sets, bit by bit.
    Bits(Rc<[Bit; 64]>),
    /// It depends on more. Dividing the region by the split, if there is one, will tell more.
    Tangled(Option<SlotFunction>, Interval),
}

impl Partial {
    pub const ANYTHING: Self = Self::Tangled(None, Interval::ALL);

    pub fn known(&self) -> Option<i64> {
        match self {
            Self::Known(value) => Some(*value),
            _ => None,
        }
    }

    pub fn split(&self) -> Option<SlotFunction> {
        match self {
            Self::Known(_) => None,
            Self::Of(split) => Some(split.clone()),
            Self::Bits(bits) => Some(SlotFunction {
                slot: bits.iter().find_map(|bit| bit.slot)?.into(),
                table: [0, 1].into(),
            }),
            Self::Tangled(split, _) => split.clone(),
        }
    }

    pub fn range(&self) -> Interval {
        match self {
            Self::Known(value) => Interval::point(*value),
            Self::Of(split) => (split.table.iter().map(|&it| Interval::point(it)))
                .reduce(Interval::hull)
                .unwrap_or(Interval::ALL),
            Self::Bits(bits) => Interval::up_to(word(bits, true) as u64 | word(bits, false) as u64),
            Self::Tangled(_, range) => *range,
        }
    }

    pub fn of(slot: usize, table: Rc<[i64]>) -> Self {
        match table.iter().all(|&value| value == table[0]) {
            true => Self::Known(table[0]),
            false => Self::Of(SlotFunction { slot, table }),
        }
    }

    pub fn of_bits(bits: [Bit; 64]) -> Self {
        let mut slots = bits.iter().filter_map(|bit| bit.slot);
        match slots.next() {
            None => Self::Known(word(&bits, false)),
            Some(slot) if slots.all(|other| other == slot) => {
                Self::of(slot.into(), [word(&bits, false), word(&bits, true)].into())
            }
            Some(_) => Self::Bits(Rc::new(bits)),
        }
    }

    pub fn tangled(split: Option<SlotFunction>, range: Interval) -> Self {
        match range.lo == range.hi {
            true => Self::Known(range.lo),
            false => Self::Tangled(split, range),
        }
    }
}

/// The word where every slot holds the same.
pub fn word(bits: &[Bit; 64], held: bool) -> i64 {
    let value = |bit: &Bit| (held && bit.slot.is_some()) != bit.is_flipped;
    (bits.iter().rev()).fold(0, |word, bit| word << 1 | i64::from(value(bit)))
}

impl Bit {
    fn of_word(word: i64) -> [Self; 64] {
        std::array::from_fn(|at| Self {
            slot: None,
            is_flipped: word >> at & 1 == 1,
        })
    }

    /// Fails where the result depends on two slots.
    pub fn combined(self, op: Binary, other: Self) -> Option<Self> {
        let slot = match (self.slot, other.slot) {
            (Some(a), Some(b)) if a != b => return None,
            (a, b) => a.or(b),
        };
        let [off, on] = [false, true].map(|held| {
            let [a, b] = [self, other].map(|it| (held && it.slot.is_some()) != it.is_flipped);
            op.apply(a.into(), b.into()) != 0
        });
        Some(Self {
            slot: slot.filter(|_| off != on),
            is_flipped: off,
        })
    }
}

/// Any function of a word, by trying all that its slots may hold, if those are few. With the
/// number that were tried.
pub fn tabulated(bits: &[Bit; 64], function: impl Fn(i64) -> i64) -> Option<(Partial, usize)> {
    let mut slots: Vec<u16> = bits.iter().filter_map(|bit| bit.slot).collect();
    slots.sort_unstable();
    slots.dedup();
    (slots.len() <= LARGEST_ROOT.ilog2() as usize).then_some(())?;
    let mut words = vec![word(bits, false)];
    for &slot in &slots {
        let flips =
            (bits.iter().rev()).fold(0, |word, bit| word << 1 | i64::from(bit.slot == Some(slot)));
        words.extend(words.clone().iter().map(|word| word ^ flips));
    }
    let results: Vec<i64> = words.into_iter().map(function).collect();
    let (mut found, mut taken) = (Bit::of_word(results[0]), 0);
    for (at, &slot) in slots.iter().enumerate() {
        let differences = results
            .iter()
            .enumerate()
            .map(|(case, result)| result ^ results[case ^ 1 << at]);
        let swayed = differences.fold(0, |all, some| all | some);
        if swayed & taken != 0 {
            let range = results
                .iter()
                .map(|&it| Interval::point(it))
                .reduce(Interval::hull)?;
            let split = SlotFunction {
                slot: slot.into(),
                table: [0, 1].into(),
            };
            return Some((Partial::Tangled(Some(split), range), results.len()));
        }
        taken |= swayed;
        for (_, bit) in found
            .iter_mut()
            .enumerate()
            .filter(|it| swayed >> it.0 & 1 == 1)
        {
            bit.slot = Some(slot);
        }
    }
    Some((Partial::of_bits(found), results.len()))
}
