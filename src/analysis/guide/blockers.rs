//! The slots that must change: those that the goal finds wrong, and those in their way.

use std::sync::Arc;

use crate::analysis::ground::{Ground, Rule, Slots};
use crate::compile::layout::BitField;
use crate::search::guide::GuideFn;
use crate::search::heuristic::HeuristicFn;

/// One bit for each slot.
type SlotSet = u128;

const MOST_ATOMS: usize = 1 << 14;

pub struct Blockers {
    /// For each slot, by what it stores.
    slots: Vec<(BitField, Vec<Occupancy>)>,
    /// The most slots that a move changes, and the least that one costs.
    most_changed: u64,
    least_cost: u64,
}

/// What it means that a slot holds a value.
#[derive(Clone, Copy, Default)]
struct Occupancy {
    is_wrong: bool,
    /// The slots that no move can change meanwhile.
    holds: SlotSet,
    /// The slots that no move can put right meanwhile.
    hinders: SlotSet,
}

pub enum BlockersGuide {
    /// How many slots must change.
    Count(Arc<Blockers>),
    /// How often one of them is in the way of another.
    Conflicts(Arc<Blockers>),
}

impl Blockers {
    pub fn new(moves: &Ground, goal: &Ground, slots: &Slots) -> Option<Self> {
        let atoms: usize = (0..slots.len()).map(|it| slots.values(it).len()).sum();
        let is_small = slots.len() <= SlotSet::BITS as usize && atoms <= MOST_ATOMS;
        (is_small && !(0..slots.len()).any(|it| slots.is_wide(it))).then_some(())?;
        let of_slot = |slot: usize| {
            let atom = |&value: &u32| Occupancy {
                is_wrong: !(goal.rules.iter()).any(|it| it.region.allows(slot, value, slots)),
                ..Occupancy::default()
            };
            (
                slots.places[slot].clone(),
                Vec::from_iter(slots.values(slot).iter().map(atom)),
            )
        };
        let mut all = Vec::from_iter((0..slots.len()).map(of_slot));
        for slot in 0..slots.len() {
            let changers = moves.rules.iter().filter(|it| it.change(slot).is_some());
            let puts_right = |rule: &&Rule| {
                (rule.leaves(slot, slots).iter()).any(|&it| !all[slot].1[it as usize].is_wrong)
            };
            let hindering = forbidden_by_all(changers.clone().filter(puts_right), slot, slots);
            for (other, value) in hindering {
                all[other].1[value as usize].hinders |= 1 << slot;
            }
            for (other, value) in forbidden_by_all(changers, slot, slots) {
                all[other].1[value as usize].holds |= 1 << slot;
            }
        }
        Some(Self {
            slots: all,
            most_changed: moves.rules.iter().map(|it| it.changes.len() as u64).max()?,
            least_cost: moves.rules.iter().map(|it| it.cost).min()?.min(1 << 32),
        })
    }

    /// Whether any slot is ever in the way of another.
    pub fn interfere(&self) -> bool {
        (self.slots.iter().flat_map(|it| &it.1)).any(|it| it.hinders != 0)
    }

    fn atoms<'a>(&'a self, state: &'a [u64]) -> impl Iterator<Item = &'a Occupancy> {
        (self.slots.iter()).map(|(place, atoms)| &atoms[place.read(state) as usize])
    }

    /// Those that are wrong, and all that must change.
    fn closure(&self, state: &[u64]) -> (SlotSet, SlotSet) {
        let mark = |all, (slot, it): (usize, &Occupancy)| all | SlotSet::from(it.is_wrong) << slot;
        let wrong = self.atoms(state).enumerate().fold(0, mark);
        let mut changing = wrong;
        loop {
            let (before, mut others) = (
                changing,
                !changing & SlotSet::MAX >> (128 - self.slots.len()),
            );
            while others != 0 {
                let slot = others.trailing_zeros() as usize;
                let (place, atoms) = &self.slots[slot];
                let atom = &atoms[place.read(state) as usize];
                changing |=
                    SlotSet::from(atom.holds & changing | atom.hinders & wrong != 0) << slot;
                others &= others - 1;
            }
            if changing == before {
                return (wrong, changing);
            }
        }
    }
}

/// The values of other slots that none of the rules allows.
fn forbidden_by_all<'a>(
    mut rules: impl Iterator<Item = &'a Rule>,
    slot: usize,
    slots: &Slots,
) -> Vec<(usize, u32)> {
    let named = rules.next().into_iter().flat_map(|it| &it.region.0);
    let forbidden = named
        .filter(|it| it.0 != slot)
        .flat_map(|(other, allowed)| {
            let values = slots
                .values(*other)
                .iter()
                .filter(|it| allowed.binary_search(it).is_err());
            values.map(|&value| (*other, value))
        });
    let mut forbidden = Vec::from_iter(forbidden);
    for rule in rules {
        forbidden.retain(|&(other, value)| !rule.region.allows(other, value, slots));
    }
    forbidden
}

impl HeuristicFn for Blockers {
    fn bound(&self, state: &[u64]) -> u64 {
        u64::from(self.closure(state).1.count_ones()).div_ceil(self.most_changed) * self.least_cost
    }
}

impl GuideFn for BlockersGuide {
    fn rating(&self, state: &[u64]) -> f32 {
        let (Self::Count(blockers) | Self::Conflicts(blockers)) = self;
        let (wrong, changing) = blockers.closure(state);
        let conflicts = |it: &Occupancy| {
            u32::from(it.holds & changing != 0) + u32::from(it.hinders & wrong != 0)
        };
        match self {
            Self::Count(_) => changing.count_ones() as f32,
            Self::Conflicts(_) => blockers.atoms(state).map(conflicts).sum::<u32>() as f32,
        }
    }
}
