//! The board, its cells, and the steps between them.

use super::BitVector;

/// Counted from 0 at the top left, whatever the board's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub row: u32,
    pub col: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Offset {
    pub row: i64,
    pub col: i64,
}

impl Cell {
    /// The offset that leads from `other` to this cell without wrapping.
    pub fn minus(self, other: Self) -> Offset {
        Offset::new(
            i64::from(self.row) - i64::from(other.row),
            i64::from(self.col) - i64::from(other.col),
        )
    }
}

impl Offset {
    pub const NAMED: [(&str, Self); 5] = [
        ("up", Self::ORTHOGONAL[0]),
        ("down", Self::ORTHOGONAL[1]),
        ("left", Self::ORTHOGONAL[2]),
        ("right", Self::ORTHOGONAL[3]),
        ("stay", Self::new(0, 0)),
    ];
    pub const ORTHOGONAL: [Self; 4] = [
        Self::new(-1, 0),
        Self::new(1, 0),
        Self::new(0, -1),
        Self::new(0, 1),
    ];
    pub const DIAGONAL: [Self; 4] = [
        Self::new(-1, -1),
        Self::new(-1, 1),
        Self::new(1, -1),
        Self::new(1, 1),
    ];
    pub const KNIGHT: [Self; 8] = [
        Self::new(2, 1),
        Self::new(1, 2),
        Self::new(-1, 2),
        Self::new(-2, 1),
        Self::new(-2, -1),
        Self::new(-1, -2),
        Self::new(1, -2),
        Self::new(2, -1),
    ];

    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BoardOptions {
    /// The number that the author gives the first row and column.
    pub origin: i64,
    pub chess: bool,
    pub wrap: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub rows: u32,
    pub cols: u32,
    pub options: BoardOptions,
    /// Which squares are cells, row by row. A full rectangle needs none, so a huge one costs nothing.
    mask: Option<BitVector>,
}

impl Board {
    pub fn new(rows: u32, cols: u32, options: BoardOptions) -> Self {
        Self {
            rows,
            cols,
            options,
            mask: None,
        }
    }

    /// `holes` says of each square whether it is one.
    #[must_use]
    pub fn without(mut self, holes: impl Iterator<Item = bool>) -> Self {
        let mask = BitVector::from_iter(holes.map(|it| !it));
        self.mask = (mask.count() < self.cell_count()).then_some(mask);
        self
    }

    /// Every square of the rectangle row by row, holes included.
    pub fn squares(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Cell { row, col }))
    }

    /// Which cells there are, as a sentence for someone who named another.
    pub fn extent(&self) -> String {
        let first = self.options.origin;
        let last = |count| first + i64::from(count) - 1;
        let (bottom, right) = (last(self.rows), last(self.cols));
        let holes = if self.has_holes() {
            ", less its holes"
        } else {
            ""
        };
        let names = match ('a'..='z').take(self.cols as usize).last() {
            Some(file) if self.options.chess => format!(" (a1 to {file}{})", self.rows),
            _ => String::new(),
        };
        format!("the board has rows {first}..{bottom} and columns {first}..{right}{names}{holes}")
    }

    pub fn has_holes(&self) -> bool {
        self.mask.is_some()
    }

    pub fn mask(&self) -> Option<&BitVector> {
        self.mask.as_ref()
    }

    pub fn cell_count(&self) -> u64 {
        (self.mask()).map_or(
            u64::from(self.rows) * u64::from(self.cols),
            BitVector::count,
        )
    }

    /// The cell at `index` in ascending order.
    pub fn nth(&self, index: u64) -> Cell {
        let square = self.mask().map_or(index, |it| it.select(index));
        Cell {
            row: (square / u64::from(self.cols)) as u32,
            col: (square % u64::from(self.cols)) as u32,
        }
    }

    /// A cell's place in ascending order, unless it is a hole or off the board.
    #[inline]
    pub fn position(&self, cell: Cell) -> Option<u64> {
        if cell.row >= self.rows || cell.col >= self.cols {
            return None;
        }
        let square = u64::from(cell.row) * u64::from(self.cols) + u64::from(cell.col);
        self.mask().map_or(Some(square), |it| it.rank(square))
    }

    /// The cell at coordinates counted from 0.
    #[inline]
    pub fn at(&self, row: i64, col: i64) -> Option<Cell> {
        let cell = Cell {
            row: row.try_into().ok()?,
            col: col.try_into().ok()?,
        };
        self.position(cell).map(|_| cell)
    }

    /// The cell at coordinates as the author counts them.
    pub fn numbered(&self, row: i64, col: i64) -> Option<Cell> {
        let origin = self.options.origin;
        self.at(row.checked_sub(origin)?, col.checked_sub(origin)?)
    }

    /// A cell's row and column as the author counts them.
    pub fn numbers(&self, cell: Cell) -> (i64, i64) {
        let origin = self.options.origin;
        (i64::from(cell.row) + origin, i64::from(cell.col) + origin)
    }

    /// The cell with a name like `e4`, given as its file from 0 and its rank from 1.
    pub fn chess_square(&self, file: i64, rank: i64) -> Option<Cell> {
        self.at(i64::from(self.rows).checked_sub(rank)?, file)
    }

    #[inline]
    pub fn step(&self, from: Cell, by: Offset) -> Option<Cell> {
        let along = |start: u32, by: i64, size: u32| {
            let (start, size) = (i64::from(start), i64::from(size));
            if self.options.wrap {
                Some((start + by.rem_euclid(size)) % size)
            } else {
                start.checked_add(by)
            }
        };
        self.at(
            along(from.row, by.row, self.rows)?,
            along(from.col, by.col, self.cols)?,
        )
    }

    /// The cells from `from + by` up to the edge, a hole, or `from` again.
    pub fn ray(&self, from: Cell, by: Offset) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.step(from, by), move |&cell| self.step(cell, by))
            .take_while(move |&cell| cell != from)
    }

    /// The cells strictly between two on a row, column or diagonal without a hole.
    pub fn between(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        let Offset { row, col } = to.minus(from);
        if row != 0 && col != 0 && row.abs() != col.abs() {
            return None;
        }
        (1..row.abs().max(col.abs()))
            .map(|steps| {
                self.at(
                    i64::from(from.row) + steps * row.signum(),
                    i64::from(from.col) + steps * col.signum(),
                )
            })
            .collect()
    }
}
