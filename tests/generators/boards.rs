//! Boards of each kind that is held differently.

use fastrand::Rng;

use super::pick;

pub struct Board {
    pub declaration: String,
    /// In ascending order, as `(row, col)`.
    pub cells: Vec<(usize, usize)>,
}

impl Board {
    pub fn random(rng: &mut Rng) -> Self {
        let sizes: &[_] = match rng.u8(..10) {
            0 => &[(33, 34), (3, 400), (60, 25)],
            1 | 2 => &[(8, 8), (9, 9), (5, 13), (2, 70), (12, 11)],
            _ => &[
                (1, 1),
                (1, 5),
                (4, 1),
                (2, 2),
                (2, 3),
                (3, 3),
                (3, 4),
                (4, 4),
                (5, 3),
            ],
        };
        let size = pick(rng, sizes);
        Self::of_size(rng, size)
    }

    pub fn of_size(rng: &mut Rng, (rows, cols): (usize, usize)) -> Self {
        let has_holes = rows * cols > 4 && rng.u8(..3) == 0;
        let is_hole = |at: usize| has_holes && at != 1 && rng.usize(..6 + at / 40) == 0;
        let holes: Vec<bool> = (0..rows * cols).map(is_hole).collect();
        let mut declaration = if has_holes {
            let row = |row: &[bool]| -> String {
                let squares = row.iter().map(|&hole| if hole { 'x' } else { '.' });
                squares.chain(['\n']).collect()
            };
            let picture: String = holes.chunks(cols).map(row).collect();
            format!("const plan = \"\"\"\n{picture}\"\"\"\nboard like plan without 'x'")
        } else {
            format!("board {rows} by {cols}")
        };
        let origin = usize::from(rng.u8(..4) == 0);
        if origin == 1 {
            declaration += " origin 1";
        } else if cols <= 26 && rng.u8(..5) == 0 {
            declaration += " chess";
        }
        if rng.u8(..4) == 0 {
            declaration += " wrap";
        }
        let cells = (0..rows * cols)
            .filter(|&at| !holes[at])
            .map(|at| (at / cols + origin, at % cols + origin))
            .collect();
        Self { declaration, cells }
    }

    /// Mostly near the first corner, so that cells meet even on a large board.
    pub fn some_cell(&self, rng: &mut Rng) -> String {
        let near: Vec<_> = (self.cells.iter().copied())
            .filter(|&(row, col)| row < 4 && col < 4)
            .collect();
        let (row, col) = match rng.u8(..8) {
            0 => self.cells[self.cells.len() - 1],
            1 => pick(rng, &self.cells),
            _ if near.is_empty() => self.cells[0],
            _ => pick(rng, &near),
        };
        format!("cell({row}, {col})")
    }
}
