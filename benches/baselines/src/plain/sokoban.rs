//! Sokoban by single steps, with no test for dead ends.

use super::search::{Exhaust, Search};
use crate::Layers;

/// The low bits say which floor cells hold a box; those from here up number the keeper's cell.
const KEEPER: usize = 58;

/// `level` is in the usual notation, with walls all round and no floor outside them.
pub fn explore(level: &str) -> Layers {
    let mut floor = Vec::new();
    let mut start = 0;
    for (row, line) in (0i32..).zip(level.lines()) {
        for (col, square) in (0i32..).zip(line.chars()).filter(|&(_, it)| it != '#') {
            match square {
                '$' | '*' => start |= 1 << floor.len(),
                '@' | '+' => start |= (floor.len() as u64) << KEEPER,
                _ => {}
            }
            floor.push((row, col));
        }
    }
    assert!(floor.len() <= KEEPER, "the level does not fit a word");
    let neighbours: Vec<[Option<usize>; 4]> = floor
        .iter()
        .map(|&(row, col)| {
            [
                (row - 1, col),
                (row + 1, col),
                (row, col - 1),
                (row, col + 1),
            ]
            .map(|next| floor.iter().position(|&cell| cell == next))
        })
        .collect();

    Exhaust.run(start, |state: u64, out| {
        let boxes = state & ((1 << KEEPER) - 1);
        let has_box = |cell: usize| boxes >> cell & 1 == 1;
        for (way, &to) in neighbours[(state >> KEEPER) as usize].iter().enumerate() {
            let Some(to) = to else { continue };
            let stepped = boxes | (to as u64) << KEEPER;
            if !has_box(to) {
                out.push(stepped);
            } else if let Some(beyond) = neighbours[to][way].filter(|&it| !has_box(it)) {
                out.push(stepped ^ 1 << to ^ 1 << beyond);
            }
        }
    })
}
