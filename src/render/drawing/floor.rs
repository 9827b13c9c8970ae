//! What stays still on a board: its floor, walls, marks and coordinates.

use std::fmt::Write;

use super::markup::{Point, circle, fitting_size, path, text};
use super::sprites::SQUARE;
use crate::lang::model::{Board, Cell};

/// On a larger board, seams and lettering would be too small to see.
const MOST_SQUARES_IN_DETAIL: usize = 100 * 100;
const MARGIN: i32 = 4;
const CHESS_MARGIN: i32 = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FloorTile {
    /// No part of the board.
    Void,
    Wall,
    Plain,
    Number(i64),
    Mark(String),
}

pub struct Floor<'a> {
    pub board: &'a Board,
    /// Row by row, holes included.
    pub squares: Vec<FloorTile>,
}

impl Floor<'_> {
    fn margin(&self) -> i32 {
        if self.board.options.chess {
            CHESS_MARGIN
        } else {
            MARGIN
        }
    }

    pub fn size(&self) -> Point {
        let length = |squares: u32| squares as i32 * SQUARE + 2 * self.margin();
        Point::new(length(self.board.cols), length(self.board.rows))
    }

    pub fn middle(&self, cell: Cell) -> Point {
        let along = |squares: u32| self.margin() + squares as i32 * SQUARE + SQUARE / 2;
        Point::new(along(cell.col), along(cell.row))
    }

    pub fn is_in_detail(&self) -> bool {
        self.squares.len() <= MOST_SQUARES_IN_DETAIL
    }

    pub fn draw(&self) -> String {
        [
            self.tiles(),
            self.shading(),
            self.seams(),
            self.walls(),
            self.marks(),
            self.coordinates(),
        ]
        .concat()
    }

    pub fn tiles(&self) -> String {
        let is_dark = |cell: Cell| (self.board.rows - cell.row + cell.col) % 2 == 1;
        let is_chequered = self.board.options.chess;
        path("floor", &self.outline(|_, it| *it != FloorTile::Void))
            + &path(
                "dark",
                &self.outline(|cell, it| is_chequered && is_dark(cell) && *it != FloorTile::Void),
            )
    }

    pub fn walls(&self) -> String {
        path("wall", &self.outline(|_, it| *it == FloorTile::Wall))
    }

    pub fn seams(&self) -> String {
        if !self.is_in_detail() {
            return String::new();
        }
        let (size, margin) = (self.size(), self.margin());
        let lines = |count: u32| (1..count as i32).map(move |it| margin + it * SQUARE);
        let across = lines(self.board.rows).map(|y| format!("M{margin} {y}H{}", size.x - margin));
        let down = lines(self.board.cols).map(|x| format!("M{x} {margin}V{}", size.y - margin));
        path("seam", &across.chain(down).collect::<String>())
    }

    pub fn coordinates(&self) -> String {
        if !self.board.options.chess {
            return String::new();
        }
        let (rows, edge) = (self.board.rows, CHESS_MARGIN / 2);
        let files = (0..self.board.cols).zip('a'..).map(|(col, file)| {
            let at = Point::new(self.middle(Cell { row: 0, col }).x, self.size().y - edge);
            text("note", at, 11, &file.to_string())
        });
        let ranks = (0..rows).map(|row| {
            let at = Point::new(edge, self.middle(Cell { row, col: 0 }).y);
            text("note", at, 11, &(rows - row).to_string())
        });
        files.chain(ranks).collect()
    }

    /// The greater a square's number, the darker it is.
    fn shading(&self) -> String {
        const SHADES: i128 = 8;
        let number = |ground: &FloorTile| match ground {
            FloorTile::Number(number) => Some(i128::from(*number)),
            _ => None,
        };
        let numbers = || self.squares.iter().filter_map(number);
        let (Some(least), Some(most)) = (numbers().min(), numbers().max()) else {
            return String::new();
        };
        let shade_of =
            |ground: &FloorTile| Some((number(ground)? - least) * SHADES / (most - least).max(1));
        let layer = |shade| {
            let area = path("shade", &self.outline(|_, it| shade_of(it) == Some(shade)));
            format!(r#"<g opacity="0.{:02}">{area}</g>"#, 6 * shade)
        };
        (1..=SHADES).map(layer).collect()
    }

    fn marks(&self) -> String {
        let mark = |(cell, ground): (Cell, &FloorTile)| {
            let at = self.middle(cell);
            let lettered = |class, it: &str, room| text(class, at, fitting_size(it, 16, room), it);
            match ground {
                FloorTile::Mark(mark) if mark == "." => {
                    circle("target", at, 18) + &circle("spot", at, 4)
                }
                FloorTile::Mark(mark) => circle("target", at, 18) + &lettered("spot", mark, 26),
                FloorTile::Number(number) if self.is_in_detail() => {
                    lettered("figure", &number.to_string(), 32)
                }
                _ => String::new(),
            }
        };
        self.board.squares().zip(&self.squares).map(mark).collect()
    }

    fn outline(&self, is_chosen: impl Fn(Cell, &FloorTile) -> bool) -> String {
        let squares = self.board.squares().zip(&self.squares);
        self.outline_of(squares.filter_map(|(cell, it)| is_chosen(cell, it).then_some(cell)))
    }

    /// Cells in ascending order, with those side by side joined into one bar.
    pub fn outline_of(&self, cells: impl Iterator<Item = Cell>) -> String {
        let (mut cells, mut outline) = (cells.peekable(), String::new());
        while let Some(first) = cells.next() {
            let mut length = 1;
            while cells
                .next_if(|it| it.row == first.row && it.col == first.col + length)
                .is_some()
            {
                length += 1;
            }
            let (Point { x, y }, width) = (self.middle(first), length as i32 * SQUARE);
            let (x, y) = (x - SQUARE / 2, y - SQUARE / 2);
            write!(outline, "M{x} {y}h{width}v{SQUARE}h-{width}z").expect("a string takes all");
        }
        outline
    }
}
