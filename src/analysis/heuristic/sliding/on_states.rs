//! A tile heuristic over whole states, for the searches that have no nodes of their own.

use super::tree::TileHeuristic;
use crate::analysis::Tray;
use crate::analysis::ground::Slots;
use crate::compile::layout::BitField;
use crate::search::heuristic::HeuristicFn;

pub struct OnStates<'a, G> {
    gauge: &'a G,
    /// For each place, its slot, and the value that each number stored there stands for.
    places: Vec<(BitField, Vec<u8>)>,
}

impl<'a, G> OnStates<'a, G> {
    pub fn new(gauge: &'a G, tray: &Tray, slots: &Slots) -> Self {
        let place = |&slot: &usize| {
            let value = |&stored: &u32| {
                tray.wanted
                    .iter()
                    .position(|&it| it == slots.meaning(slot, stored))
            };
            let values = slots
                .values(slot)
                .iter()
                .map(|it| value(it).unwrap_or(0) as u8);
            (slots.places[slot].clone(), values.collect())
        };
        let places = tray.group.iter().map(place).collect();
        Self { gauge, places }
    }
}

impl<G: TileHeuristic<u64> + TileHeuristic<u128>> HeuristicFn for OnStates<'_, G> {
    fn bound(&self, state: &[u64]) -> u64 {
        let mut values = [0; 32];
        for (value, (place, by_stored)) in values.iter_mut().zip(&self.places) {
            *value = by_stored[place.read(state) as usize].into();
        }
        let arrangement = &values[..self.places.len()];
        match arrangement.len() {
            ..=16 => TileHeuristic::<u64>::read(self.gauge, arrangement).1 as u64,
            _ => TileHeuristic::<u128>::read(self.gauge, arrangement).1 as u64,
        }
    }
}
