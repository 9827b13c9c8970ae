//! What a puzzle declares of its data files, in the block of `input`.

use std::ops::Range;

use super::LinePattern;
use crate::lang::syntax::ast::Side;

/// Starts a line that names an instance, whatever the puzzle declares.
pub const TITLE_MARK: &str = "; Title: ";
/// Starts a first line that names the params of each instance, in the place of the puzzle's `input`.
pub const INPUT_MARK: &str = "; Input: ";

/// That line, and the names in it. Pasting may have put blanks before it.
pub fn input_line(text: &str) -> Option<(Range<usize>, &str)> {
    let rest = text.trim_start();
    let (start, line) = (text.len() - rest.len(), rest.lines().next()?);
    Some((start..start + line.len(), line.strip_prefix(INPUT_MARK)?))
}

#[derive(Debug, Default)]
pub struct Format {
    /// What starts a comment.
    pub comments: Vec<String>,
    /// The lines that a file may start with.
    pub headers: Vec<LinePattern>,
    pub titles: Vec<(LinePattern, Option<Side>)>,
    /// Whether any prose may stand between instances.
    pub has_notes: bool,
    /// Each character with the one that it stands for.
    pub spellings: Vec<(char, char)>,
    pub has_runs: bool,
    /// Parts the rows that share a line.
    pub row_separator: Option<char>,
    /// Whether a blank line between two rows of a picture is a row.
    pub has_blank_rows: bool,
}

/// Of a puzzle that declares nothing, and of the texts inside a puzzle.
pub(super) static UNDECLARED: Format = Format {
    comments: Vec::new(),
    headers: Vec::new(),
    titles: Vec::new(),
    has_notes: false,
    spellings: Vec::new(),
    has_runs: false,
    row_separator: None,
    has_blank_rows: false,
};

impl Format {
    /// The character that this one stands for.
    pub(super) fn meaning(&self, letter: char) -> char {
        let spelling = self.spellings.iter().find(|it| it.0 == letter);
        spelling.map_or(letter, |it| it.1)
    }

    /// Where a line's comment starts. A mark inside a word is part of the word.
    pub(super) fn comment_in(&self, line: &str) -> Option<usize> {
        let start_of = |mark: &String| {
            let mut places = line.match_indices(mark.as_str()).map(|(at, _)| at);
            places.find(|&at| at == 0 || line[..at].ends_with(char::is_whitespace))
        };
        self.comments.iter().filter_map(start_of).min()
    }

    /// What a line that is declared a title says, and where it stands.
    pub(super) fn title<'t>(&self, line: &'t str) -> Option<(&'t str, Option<Side>)> {
        let mut titles = self.titles.iter();
        (titles.find_map(|(pattern, side)| Some((pattern.caption(line)?, *side))))
            .or_else(|| Some((line.strip_prefix(TITLE_MARK)?.trim(), None)))
    }
}
