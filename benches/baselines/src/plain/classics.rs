//! The puzzles that also have a tuned search.

use super::search::Search;
use crate::puzzles::{CORNERS, KNIGHT_JUMPS, cube_turns, light_presses};

fn nibble(state: u64, i: usize) -> u64 {
    state >> (4 * i) & 15
}

fn pack_identity(n: usize) -> u64 {
    (0..n as u64).map(|i| i << (4 * i)).sum()
}

/// One nibble per cell; the blank is 0 and starts in a corner.
pub fn tiles<S: Search>(search: S, rows: usize, cols: usize) -> S::Answer {
    let cells = rows * cols;
    search.run(pack_identity(cells), |state, out| {
        let blank = (0..cells)
            .find(|&i| nibble(state, i) == 0)
            .expect("a blank cell");
        let mut slide = |from: usize| {
            let tile = nibble(state, from);
            out.push(state ^ tile << (4 * from) ^ tile << (4 * blank));
        };
        if blank >= cols {
            slide(blank - cols);
        }
        if blank + cols < cells {
            slide(blank + cols);
        }
        if blank % cols > 0 {
            slide(blank - 1);
        }
        if blank % cols + 1 < cols {
            slide(blank + 1);
        }
    })
}

/// One nibble per pancake, the top one lowest.
pub fn pancake<S: Search>(search: S, n: usize) -> S::Answer {
    search.run(pack_identity(n), |state, out| {
        let mut flipped = nibble(state, 0);
        for k in 2..=n {
            flipped = flipped << 4 | nibble(state, k - 1);
            out.push(state >> (4 * k) << (4 * k) | flipped);
        }
    })
}

/// Two bits per disc name its peg, the smallest disc lowest.
pub fn hanoi<S: Search>(search: S, discs: usize) -> S::Answer {
    search.run(0, |state, out| {
        let mut top = [discs; 4];
        for disc in (0..discs).rev() {
            top[(state >> (2 * disc) & 3) as usize] = disc;
        }
        for from in 0..4 {
            for to in 0..4 {
                if top[from] < top[to] {
                    out.push(state ^ ((from ^ to) as u64) << (2 * top[from]));
                }
            }
        }
    })
}

/// One bit per light.
pub fn lights<S: Search>(search: S, side: usize) -> S::Answer {
    let presses = light_presses(side);
    search.run(0, |state, out| {
        out.extend(presses.iter().map(|press| state ^ press))
    })
}

/// One byte per slot: the corner in the low nibble, its twist in the high one.
pub fn cube<S: Search>(search: S) -> S::Answer {
    let turns = cube_turns();
    search.run(
        u64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 0]),
        |state, out| {
            let slots = state.to_le_bytes();
            for turn in &turns {
                let mut turned = [0; 8];
                for i in 0..CORNERS {
                    let slot = slots[turn.source[i]];
                    let twist = ((slot >> 4) + turn.twist[i] as u8) % 3;
                    turned[i] = twist << 4 | slot & 15;
                }
                out.push(u64::from_le_bytes(turned));
            }
        },
    )
}

/// The row in the high half, the column in the low half.
pub fn knight<S: Search>(search: S, side: isize) -> S::Answer {
    search.run(0, |state, out| {
        for (down, right) in KNIGHT_JUMPS {
            let row = (state >> 32) as isize + down;
            let col = state as u32 as isize + right;
            if (0..side).contains(&row) && (0..side).contains(&col) {
                out.push((row as u64) << 32 | col as u64);
            }
        }
    })
}
