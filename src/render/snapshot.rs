//! One state of a game, for a screen of a given size.

use super::changes;
use super::painter::Painter;
use super::picture::Picture;
use super::theme::{TextStyle, clean, flush_right};
use crate::lang::eval::Interpreter;
use crate::lang::model::{Cell, Instance, Type, Value};

const MOST_SQUARES: u64 = 600 * 600;
/// For the ranks of a chess board.
const MARGIN: usize = 3;

/// A text in its style, and whether it is of the piece that the player holds.
pub type StyledText = (TextStyle, String, bool);

pub struct Snapshot<'a> {
    picture: Option<Picture<'a>>,
    /// For each square, whether it is of the piece that is held.
    is_held: Vec<bool>,
    /// What should stay in view on a large board.
    focus: Cell,
    /// The lines that go under the board.
    pub notes: Vec<(TextStyle, String)>,
}

impl<'a> Snapshot<'a> {
    /// `held` names the piece that the player holds, by its cell or its look.
    pub fn new(
        instance: &'a Instance,
        [start, before, now]: [&[Value]; 3],
        held: &[Value],
    ) -> Self {
        let mut painter = Painter::new(instance, start, MOST_SQUARES);
        let picture = painter.as_mut().and_then(|painter| {
            Some((painter.paint(now).ok()?).marking_changes_from(&painter.paint(before).ok()?))
        });
        let painter = painter.filter(|_| picture.is_some());
        let looks: Vec<String> = (held
            .iter()
            .filter(|it| matches!(it, Value::Char(_) | Value::Int(_))))
        .map(|it| clean(&instance.printer().bare(it, &Type::Unknown)))
        .collect();
        let squares = || {
            picture
                .iter()
                .flat_map(|it| it.board.squares().zip(&it.squares))
        };
        let is_held: Vec<bool> = squares()
            .map(|(cell, it)| held.contains(&Value::Cell(cell)) || looks.contains(&it.text))
            .collect();
        let walker = now
            .iter()
            .find(|it| matches!(it, Value::Cell(_)))
            .map(Value::cell);
        let of_held = squares()
            .zip(&is_held)
            .find(|(_, is_held)| **is_held)
            .map(|(it, _)| it.0);
        let changed = squares()
            .find(|(_, it)| it.style == TextStyle::Changed)
            .map(|it| it.0);
        Self {
            focus: (of_held.or(walker).or(changed)).unwrap_or(Cell { row: 0, col: 0 }),
            notes: notes(instance, [before, now], painter.as_ref()),
            picture,
            is_held,
        }
    }

    /// The rows of as much of the board as fits, around the focus.
    pub fn window(&self, width: usize, height: usize) -> Vec<Vec<StyledText>> {
        let Some(picture) = &self.picture else {
            return Vec::new();
        };
        let (board, pitch) = (picture.board, picture.widest_square() + 1);
        let is_chess = board.options.chess;
        let span = |focus: u32, size: u32, room: usize| {
            let room = room.min(size as usize);
            let first = (focus as usize)
                .saturating_sub(room / 2)
                .min(size as usize - room);
            first..first + room
        };
        let rows = span(
            self.focus.row,
            board.rows,
            height.saturating_sub(is_chess.into()),
        );
        let cols = span(
            self.focus.col,
            board.cols,
            width.saturating_sub(MARGIN) / pitch,
        );
        let faint = |text: String, width| (TextStyle::Faint, flush_right(&text, width), false);
        let line = |row: usize| {
            let rank = is_chess.then(|| faint(format!("{} ", board.rows as usize - row), MARGIN));
            let places = cols.clone().map(|col| row * board.cols as usize + col);
            let square = |at: usize| {
                let square = &picture.squares[at];
                (
                    square.style,
                    flush_right(&square.text, pitch - 1) + " ",
                    self.is_held[at],
                )
            };
            rank.into_iter().chain(places.map(square)).collect()
        };
        let mut lines: Vec<Vec<StyledText>> = rows.map(line).collect();
        if is_chess {
            let files = ('a'..='z').skip(cols.start).take(cols.len());
            let files = files.map(|file| faint(format!("{file} "), pitch));
            lines.push(
                std::iter::once(faint(String::new(), MARGIN))
                    .chain(files)
                    .collect(),
            );
        }
        lines
    }
}

/// The puzzle's `show`, or else the variables that no picture shows. Then the picture's legend.
fn notes(
    instance: &Instance,
    [before, now]: [&[Value]; 2],
    painter: Option<&Painter>,
) -> Vec<(TextStyle, String)> {
    let shown = (instance.program.show.as_ref().filter(|_| painter.is_none()))
        .and_then(|_| Interpreter::new(instance).show(now).ok());
    let mut notes: Vec<_> = (shown
        .iter()
        .flat_map(|it| it.lines())
        .map(|it| (TextStyle::Strong, clean(it))))
    .collect();
    for variable in (0..now.len()).filter(|&it| painter.is_none_or(|painter| !painter.draws(it))) {
        let style = if before[variable] == now[variable] {
            TextStyle::Plain
        } else {
            TextStyle::Changed
        };
        let lines = changes::whole(instance, now, |it| it == variable);
        notes.extend(lines.into_iter().map(|line| (style, line)));
    }
    let legend = painter.into_iter().flat_map(Painter::legend);
    notes.extend(legend.map(|(mark, name)| (TextStyle::Faint, format!("{mark} {}", clean(name)))));
    notes
}
