//! Dijkstra's algorithm over a weighted grid, for a rover that pays to turn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

const TURN_COST: u32 = 3;

/// Clockwise, from the one that the rover starts with.
const HEADINGS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// The least cost known for each state, which is four times its cell plus its heading.
pub trait Costs {
    fn new(states: usize) -> Self;
    fn of(&mut self, state: u32) -> &mut u32;
}

/// As in the other plain searches.
pub type Hashed = FxHashMap<u32, u32>;

impl Costs for Hashed {
    fn new(_: usize) -> Self {
        Self::default()
    }

    fn of(&mut self, state: u32) -> &mut u32 {
        self.entry(state).or_insert(u32::MAX)
    }
}

/// No more work to write, on a grid, and faster.
pub type Array = Vec<u32>;

impl Costs for Array {
    fn new(states: usize) -> Self {
        vec![u32::MAX; states]
    }

    fn of(&mut self, state: u32) -> &mut u32 {
        &mut self[state as usize]
    }
}

/// From the top left to the bottom right of `terrain`, which is one line of digits a row.
pub fn least_cost<C: Costs>(terrain: &str) -> Option<u32> {
    let terrain: Vec<&[u8]> = terrain.lines().map(str::as_bytes).collect();
    let (rows, cols) = (terrain.len(), terrain[0].len());
    let mut costs = C::new(4 * rows * cols);
    *costs.of(0) = 0;
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((cost, state))) = heap.pop() {
        if cost > *costs.of(state) {
            continue;
        }
        let (cell, heading) = (state as usize / 4, state as usize % 4);
        if cell == rows * cols - 1 {
            return Some(cost);
        }
        let mut reach = |cell: usize, heading: usize, cost: u32| {
            let state = (4 * cell + heading % 4) as u32;
            let known = costs.of(state);
            if cost < *known {
                *known = cost;
                heap.push(Reverse((cost, state)));
            }
        };
        let (down, right) = HEADINGS[heading];
        let row = (cell / cols).wrapping_add_signed(down);
        let col = (cell % cols).wrapping_add_signed(right);
        if row < rows && col < cols {
            let effort = u32::from(terrain[row][col] - b'0');
            reach(row * cols + col, heading, cost + effort);
        }
        reach(cell, heading + 1, cost + TURN_COST);
        reach(cell, heading + 3, cost + TURN_COST);
    }
    None
}
