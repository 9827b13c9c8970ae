//! Sets of squares: their borders, and which of them touch.

use std::collections::BTreeSet;

use crate::lang::model::{Cell, Offset};

pub type Squares = BTreeSet<Cell>;

pub fn step(from: Cell, by: Offset) -> Option<Cell> {
    Some(Cell {
        row: from.row.checked_add_signed(by.row as i32)?,
        col: from.col.checked_add_signed(by.col as i32)?,
    })
}

pub fn border(all: &Squares) -> Squares {
    let is_inner = |cell: Cell| {
        let mut beside = Offset::ORTHOGONAL.into_iter().map(|it| step(cell, it));
        beside.all(|it| it.is_some_and(|it| all.contains(&it)))
    };
    all.iter().copied().filter(|&it| !is_inner(it)).collect()
}

pub fn flood(mut reached: Squares, through: &Squares) -> Squares {
    let mut waiting = Vec::from_iter(reached.iter().copied());
    while let Some(cell) = waiting.pop() {
        let beside = Offset::ORTHOGONAL
            .into_iter()
            .filter_map(|it| step(cell, it));
        waiting.extend(beside.filter(|it| through.contains(it) && reached.insert(*it)));
    }
    reached
}

pub fn is_connected(squares: &Squares) -> bool {
    flood(squares.iter().copied().take(1).collect(), squares) == *squares
}
