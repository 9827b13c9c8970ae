//! Rush Hour on a bitboard, where a slide of any length is one move.

use super::search::{Exhaust, Search};
use crate::Layers;

const SIDE: usize = 6;

/// A state gives each vehicle this many bits for its place along its lane.
const PLACE_BITS: usize = 3;

/// `lot` is 36 characters: a letter for each vehicle, `x` for a wall and `o` or `.` for a gap.
pub fn explore(lot: &str) -> Layers {
    let cells = |letter: char| -> u64 {
        let marks = lot.chars().filter(|it| !it.is_whitespace()).enumerate();
        marks.map(|(i, it)| u64::from(it == letter) << i).sum()
    };
    let walls = cells('x');
    let mut start = 0;
    // For each vehicle, the cells that it covers at each place.
    let mut lanes: Vec<Vec<u64>> = Vec::new();
    for covered in ('A'..='Z').map(cells).filter(|&it| it != 0) {
        let first = covered.trailing_zeros() as usize;
        let (place, stride) = match covered >> first & 2 {
            0 => (first / SIDE, SIDE),
            _ => (first % SIDE, 1),
        };
        start |= (place as u64) << (PLACE_BITS * lanes.len());
        let places = 0..=SIDE - covered.count_ones() as usize;
        let home = covered >> (place * stride);
        lanes.push(places.map(|i| home << (i * stride)).collect());
    }

    Exhaust.run(start, |state: u64, out| {
        let place = |vehicle: usize| (state >> (PLACE_BITS * vehicle) & 7) as usize;
        let vehicles = || lanes.iter().enumerate();
        let taken = vehicles().fold(walls, |all, (vehicle, lane)| all | lane[place(vehicle)]);
        for (vehicle, lane) in vehicles() {
            let from = place(vehicle);
            let others = taken ^ lane[from];
            let clear = |to: &usize| lane[*to] & others == 0;
            let moved = |to: usize| state ^ ((from ^ to) as u64) << (PLACE_BITS * vehicle);
            out.extend((0..from).rev().take_while(clear).map(moved));
            out.extend((from + 1..lane.len()).take_while(clear).map(moved));
        }
    })
}
