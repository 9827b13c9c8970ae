//! Draws a state on its board: by the puzzle's `draw`, or else over the board's picture.

use std::collections::{BTreeMap, BTreeSet};

use super::picture::{Picture, Square};
use super::theme::{TextStyle, clean};
use crate::lang::eval::{Fault, Interpreter};
use crate::lang::model::{Board, Cell, Instance, Type, Value};

const FLOOR: &str = ".";
const WALL: &str = "#";

pub struct Painter<'a> {
    instance: &'a Instance,
    board: &'a Board,
    interpreter: Interpreter<'a>,
    uses_draw: bool,
    /// What shows where nothing stands.
    ground: Picture<'a>,
    /// A grid in the state, which hides the ground.
    grid: Option<usize>,
    pieces: Vec<PieceVariable>,
    /// The variables that a picture shows.
    drawn: BTreeSet<usize>,
}

/// A variable that is a cell, or a collection of them.
struct PieceVariable {
    variable: usize,
    /// Without one, each cell shows its key or index.
    mark: Option<String>,
}

/// One cell of a piece.
pub struct PieceCell {
    pub variable: usize,
    pub cell: Cell,
    /// It is clean.
    pub text: String,
}

impl<'a> Painter<'a> {
    /// Gives `None` where the board has more than `most_squares`, or nothing would show on it.
    /// The pieces take their looks from what the board's picture has under them at the `start`.
    pub fn new(instance: &'a Instance, start: &[Value], most_squares: u64) -> Option<Self> {
        let Some(draw) = &instance.program.draw else {
            return Self::without_draw(instance, start, most_squares);
        };
        let mut painter = Self::bare(instance, most_squares)?;
        painter.uses_draw = true;
        painter.drawn = draw.look.variables_read().iter().map(|it| it.0).collect();
        (!painter.drawn.is_empty()).then_some(painter)
    }

    /// As if the puzzle had no `draw`.
    pub fn without_draw(
        instance: &'a Instance,
        start: &[Value],
        most_squares: u64,
    ) -> Option<Self> {
        let mut painter = Self::bare(instance, most_squares)?;
        painter.find_pieces(start);
        (!painter.drawn.is_empty()).then_some(painter)
    }

    fn bare(instance: &'a Instance, most_squares: u64) -> Option<Self> {
        let ground = bare_board(instance, most_squares)?;
        Some(Self {
            instance,
            board: ground.board,
            interpreter: Interpreter::new(instance),
            uses_draw: false,
            ground,
            grid: None,
            pieces: Vec::new(),
            drawn: BTreeSet::new(),
        })
    }

    pub fn ground(&self) -> &Picture<'a> {
        &self.ground
    }

    /// Whether the state decides the look of each square, through `draw` or a grid.
    pub fn has_changing_ground(&self) -> bool {
        self.uses_draw || self.grid.is_some()
    }

    pub fn draws(&self, variable: usize) -> bool {
        self.drawn.contains(&variable)
    }

    /// The variable, if one cell is all that a picture shows.
    pub fn lone_walker(&self) -> Option<usize> {
        let variable = *self.drawn.first().filter(|_| self.drawn.len() == 1)?;
        (self.instance.program.variables[variable].ty == Type::Cell).then_some(variable)
    }

    /// Each mark with the name of its variable, where that is not plain from the picture.
    pub fn legend(&self) -> impl Iterator<Item = (&str, &str)> {
        let name = |piece: &PieceVariable| {
            self.instance.program.variables[piece.variable]
                .name
                .as_str()
        };
        (self.pieces.iter()).filter_map(move |piece| Some((piece.mark.as_deref()?, name(piece))))
    }

    pub fn paint(&mut self, state: &[Value]) -> Result<Picture<'a>, Fault> {
        let mut picture = self.paint_ground(state)?;
        for PieceCell {
            variable,
            cell,
            mut text,
        } in self.tokens(state)
        {
            // The numbers that a set covers are still of interest.
            if matches!(state[variable], Value::Set(_)) && self.has_numbers() {
                text += &picture.at(cell).text;
            }
            *picture.at(cell) = Square::new(text, TextStyle::Strong);
        }
        Ok(picture)
    }

    /// Everything but the tokens.
    pub fn paint_ground(&mut self, state: &[Value]) -> Result<Picture<'a>, Fault> {
        let mut picture = self.ground.clone();
        for cell in cells(self.board).filter(|_| self.uses_draw) {
            if let Some(look) = self.interpreter.draw(state, cell) {
                *picture.at(cell) = square(&look?);
            }
        }
        if let Some(grid) = self.grid {
            let ty = self.instance.program.variables[grid].ty.item();
            for (cell, value) in cells(self.board).zip(state[grid].items().iter()) {
                *picture.at(cell) = square(&look_of(&value, ty, self.instance));
            }
        }
        Ok(picture)
    }

    /// Those that go on top come last.
    pub fn tokens(&self, state: &[Value]) -> Vec<PieceCell> {
        let mut tokens = Vec::new();
        for &PieceVariable { variable, ref mark } in &self.pieces {
            let (value, ty) = (
                &state[variable],
                &self.instance.program.variables[variable].ty,
            );
            for (place, cell) in (0..).zip(cells_of(value)) {
                let text = match (mark, ty) {
                    (Some(mark), _) => mark.clone(),
                    (None, Type::Map(key, _)) => {
                        clean(&self.instance.printer().bare(&value.key_at(place), key))
                    }
                    (None, _) => place.to_string(),
                };
                tokens.push(PieceCell {
                    variable,
                    cell,
                    text,
                });
            }
        }
        tokens
    }

    pub fn has_numbers(&self) -> bool {
        let first = self
            .instance
            .picture
            .as_ref()
            .and_then(|it| it.items().iter().next());
        matches!(first, Some(Value::Int(_)))
    }

    fn find_pieces(&mut self, start: &[Value]) {
        let variables = &self.instance.program.variables;
        self.grid = (0..variables.len()).find(|&index| {
            matches!(&variables[index].ty, Type::Map(key, item) if **key == Type::Cell && is_small(item))
                && start[index].elements().len() == self.board.cell_count()
        });
        self.drawn.extend(self.grid);
        // Single cells come last, so that they are drawn on top.
        let collections = (0..variables.len()).filter(|&it| *variables[it].ty.item() == Type::Cell);
        let singles = (0..variables.len()).filter(|&it| variables[it].ty == Type::Cell);
        let movers: Vec<usize> = collections.chain(singles).collect();
        let floor = self.floor(movers.iter().flat_map(|&it| cells_of(&start[it])).collect());
        for variable in movers {
            let lifted = self.lift(&cells_of(&start[variable]).collect(), &floor);
            let mark = match &variables[variable].ty {
                Type::Cell => Some(lifted.unwrap_or_else(|| self.unused_mark("@&%$"))),
                Type::Set(_) if self.has_numbers() => Some(self.unused_mark("*+&%")),
                Type::Set(_) => Some(lifted.unwrap_or_else(|| self.unused_mark("#ox*+"))),
                _ => None,
            };
            self.pieces.push(PieceVariable { variable, mark });
            self.drawn.insert(variable);
        }
    }

    /// The commonest look of the cells on which nothing stands.
    fn floor(&mut self, covered: BTreeSet<Cell>) -> Square {
        let mut counts = BTreeMap::<String, u64>::new();
        for cell in cells(self.board).filter(|cell| !covered.contains(cell)) {
            *counts.entry(self.ground.at(cell).text.clone()).or_default() += 1;
        }
        counts.remove(WALL);
        let commonest = counts.into_iter().rev().max_by_key(|(_, count)| *count);
        Square::new(
            commonest.map_or(FLOOR.into(), |(text, _)| text),
            TextStyle::Faint,
        )
    }

    /// Takes the looks that only `covered` cells have off the ground, and gives the first.
    fn lift(&mut self, covered: &BTreeSet<Cell>, floor: &Square) -> Option<String> {
        if self.has_numbers() {
            return None;
        }
        let elsewhere: BTreeSet<String> = (cells(self.board)
            .filter(|cell| !covered.contains(cell)))
        .map(|cell| self.ground.at(cell).text.clone())
        .collect();
        let mut mark = None;
        for &cell in covered {
            let square = self.ground.at(cell);
            if square.text != floor.text && !elsewhere.contains(&square.text) {
                mark.get_or_insert(std::mem::replace(square, floor.clone()).text);
            }
        }
        mark
    }

    fn unused_mark(&self, candidates: &str) -> String {
        let is_used = |mark: &String| {
            self.ground
                .squares
                .iter()
                .any(|square| square.text == *mark)
                || self
                    .pieces
                    .iter()
                    .any(|piece| piece.mark.as_ref() == Some(mark))
        };
        let mut marks = candidates.chars().chain('A'..='Z').map(String::from);
        marks.find(|mark| !is_used(mark)).unwrap_or("?".into())
    }
}

/// The board with nothing on it but its picture, unless it has more than `most_squares`.
pub fn bare_board(instance: &Instance, most_squares: u64) -> Option<Picture<'_>> {
    let fits = |board: &&Board| u64::from(board.rows) * u64::from(board.cols) <= most_squares;
    Some(ground(instance, instance.board.as_deref().filter(fits)?))
}

fn ground<'a>(instance: &Instance, board: &'a Board) -> Picture<'a> {
    let look = |place| match instance.picture.as_ref().map(|it| it.items().nth(place)) {
        Some(Value::Char(ch)) => square(&ch.to_string()),
        Some(Value::Int(number)) => square(&number.to_string()),
        Some(Value::Bool(true)) => square(WALL),
        _ => square(FLOOR),
    };
    // Around empty floor the holes are walls. Around cells that are drawn in, they are blank.
    let drawn_in = (0..board.cell_count()).filter(|&place| look(place).style != TextStyle::Faint);
    let hole = match drawn_in.count() as u64 > board.cell_count() / 4 * 3
        && instance.program.draw.is_none()
    {
        true => " ",
        false => WALL,
    };
    let of_square = |cell| {
        board
            .position(cell)
            .map_or_else(|| Square::new(hole, TextStyle::Faint), look)
    };
    let squares = board.squares().map(of_square).collect();
    Picture { board, squares }
}

fn look_of(value: &Value, ty: &Type, instance: &Instance) -> String {
    match value {
        Value::Bool(truth) => if *truth { WALL } else { FLOOR }.into(),
        _ => instance.printer().bare(value, ty),
    }
}

/// What usually stands for an empty square is drawn faintly.
fn square(text: &str) -> Square {
    let is_empty = matches!(text, "." | "0" | "_" | " ");
    Square::new(
        clean(text),
        if is_empty {
            TextStyle::Faint
        } else {
            TextStyle::Plain
        },
    )
}

fn is_small(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Bool | Type::Int | Type::Char | Type::Enum(_) | Type::Offset
    )
}

fn cells(board: &Board) -> impl Iterator<Item = Cell> {
    (0..board.cell_count()).map(|place| board.nth(place))
}

fn cells_of(value: &Value) -> impl Iterator<Item = Cell> {
    let single = matches!(value, Value::Cell(_)).then(|| value.cell());
    single
        .into_iter()
        .chain(value.items().iter().map(|item| item.cell()))
}
