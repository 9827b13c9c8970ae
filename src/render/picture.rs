//! A board's squares as lines of text.

use super::theme::{TextStyle, Theme, flush_right, width};
use crate::lang::model::{Board, Cell};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Square {
    /// It is clean.
    pub text: String,
    pub style: TextStyle,
}

#[derive(Clone, Debug)]
pub struct Picture<'a> {
    pub board: &'a Board,
    /// Row by row, holes included.
    pub squares: Vec<Square>,
}

impl Square {
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        let text = text.into();
        Self { text, style }
    }
}

impl Picture<'_> {
    pub fn at(&mut self, cell: Cell) -> &mut Square {
        &mut self.squares[cell.row as usize * self.board.cols as usize + cell.col as usize]
    }

    pub fn widest_square(&self) -> usize {
        let widths = self.squares.iter().map(|square| width(&square.text));
        widths.max().unwrap_or(0).max(1)
    }

    #[must_use]
    pub fn marking_changes_from(&self, before: &Self) -> Self {
        let mut marked = self.clone();
        for (square, old) in marked.squares.iter_mut().zip(&before.squares) {
            if square.text != old.text && square.style != TextStyle::Faint {
                square.style = TextStyle::Changed;
            }
        }
        marked
    }

    /// Each square takes `columns`. A chess board gets its ranks and files.
    pub fn lines(&self, columns: usize, theme: Theme) -> Vec<String> {
        let (rows, cols) = (self.board.rows as usize, self.board.cols as usize);
        // Spaces make squares look square, but are not worth running off the screen.
        let gap = if columns == 1 && 2 * cols > theme.columns {
            ""
        } else {
            " "
        };
        let row = |squares: &[Square]| {
            let painted = |it: &Square| flush_right(&theme.paint(it.style, &it.text), columns);
            squares.iter().map(painted).collect::<Vec<_>>().join(gap)
        };
        let lines = self.squares.chunks(cols.max(1)).map(row);
        if !self.board.options.chess {
            return lines.collect();
        }
        let files: Vec<Square> = ('a'..='z')
            .take(cols)
            .map(|it| Square::new(it, TextStyle::Faint))
            .collect();
        let ranks = (1..=rows)
            .rev()
            .map(|rank| rank.to_string())
            .chain([String::new()]);
        let margin = rows.to_string().len();
        std::iter::zip(ranks, lines.chain([row(&files)]))
            .map(|(rank, line)| {
                format!(
                    "{}  {line}",
                    theme.paint(TextStyle::Faint, flush_right(&rank, margin))
                )
            })
            .collect()
    }
}
