//! Telling the rows of a picture from the text around it.

use super::table::{EMPTY, PADDING};
use super::{Format, ValueSpec, run_length};
use crate::lang::model::{Set, Type, Value};

/// What may stand in a rectangle.
#[derive(Clone, Copy)]
pub struct Alphabet<'a> {
    pub item: ValueSpec<'a>,
    /// The values that `without` names, which the domain need not list.
    pub holes: &'a Set,
}

impl Alphabet<'_> {
    /// Whether a picture of chars may hold it.
    pub(super) fn allows(self, letter: char) -> bool {
        self.item.members().is_none() || self.item.lists(letter) || self.is_hole(letter)
    }

    pub(super) fn is_hole(self, letter: char) -> bool {
        self.holes.contains(&Value::Char(letter))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    Blank,
    /// Data, whether or not it is good data.
    Row,
    /// The format says that it is text.
    Declared,
    /// It is mostly of characters that no row has.
    Foreign,
}

/// An alphabet together with a format.
pub(super) struct Legend<'a> {
    /// Absent unless the data is a picture of chars.
    alphabet: Option<Alphabet<'a>>,
    pub format: &'a Format,
    /// A bit for each ASCII character that is a stray, since a large picture asks of each cell.
    ascii_strays: u128,
}

impl<'a> Legend<'a> {
    pub fn new(alphabet: Option<Alphabet<'a>>, format: &'a Format) -> Self {
        let mut legend = Self {
            alphabet: alphabet.filter(|it| *it.item.ty == Type::Char),
            format,
            ascii_strays: 0,
        };
        if legend.alphabet.is_some() {
            let strays = (0..128_u8).filter(|&code| legend.lacks(code.into()));
            legend.ascii_strays = strays.map(|code| 1 << code).sum();
        }
        legend
    }

    pub fn is_of_chars(&self) -> bool {
        self.alphabet.is_some()
    }

    fn lacks(&self, letter: char) -> bool {
        let is_allowed = |alphabet: Alphabet| alphabet.allows(self.format.meaning(letter));
        !is_invisible(letter) && !self.alphabet.is_none_or(is_allowed)
    }

    /// Whether it is visible, and stands for no cell.
    pub fn is_stray(&self, letter: char) -> bool {
        match letter.is_ascii() {
            true => self.ascii_strays >> letter as u32 & 1 == 1,
            false => self.lacks(letter),
        }
    }

    /// Whether it spells runs or parts rows.
    pub fn is_notation(&self, letter: char) -> bool {
        self.format.has_runs
            && (matches!(letter, '0'..='9' | '(' | ')')
                || Some(letter) == self.format.row_separator)
    }

    pub fn rows_in<'t>(&self, line: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        let separator = self.format.row_separator;
        let line = separator
            .and_then(|it| line.strip_suffix(it))
            .unwrap_or(line);
        line.split(separator.unwrap_or('\n'))
    }

    /// `starts_picture` says that no row lies directly above the line.
    pub fn kind(&self, line: &str, starts_picture: bool) -> LineKind {
        let line = line.trim();
        if line.is_empty() {
            return LineKind::Blank;
        }
        if self.format.title(line).is_some() {
            return LineKind::Declared;
        }
        let Some(alphabet) = self.alphabet else {
            let first = line.split_whitespace().next().unwrap_or(line);
            let is_note =
                self.format.has_notes && first.starts_with(char::is_alphabetic) && has_word(first);
            return if is_note {
                LineKind::Declared
            } else {
                LineKind::Row
            };
        };
        let strays = line.chars().filter(|&letter| self.is_stray(letter)).count();
        if strays == 0 {
            return LineKind::Row;
        }
        let lacks_holes =
            || !alphabet.holes.is_empty() && !line.contains(|it| alphabet.is_hole(it));
        if self.format.has_notes && (self.is_marked(line) || has_word(line) && lacks_holes()) {
            return LineKind::Declared;
        }
        let is_encoded = self.format.has_runs
            && line.chars().all(|it| !self.is_stray(it) || self.is_notation(it))
            && self.rows_in(line).all(run_length::is_well_formed)
            // Above a picture, `1.` is its number sooner than a row of one cell.
            && !(starts_picture && line.len() <= 4 && line.ends_with('.') && !alphabet.is_hole('.'));
        // Another spelling is often a letter, and so no sign that a line is a row.
        let is_foreign =
            |&letter: &char| self.is_stray(letter) || self.format.meaning(letter) != letter;
        let visible = line.chars().filter(|&letter| !is_invisible(letter));
        match !is_encoded && visible.clone().filter(is_foreign).count() * 2 >= visible.count() {
            true => LineKind::Foreign,
            false => LineKind::Row,
        }
    }

    /// Whether a line starts as text does: with a comment's mark, a quote, or a `Key:`.
    fn is_marked(&self, line: &str) -> bool {
        let starts_with_mark =
            line.starts_with(|first| ";:/%'\"".contains(first) && self.is_stray(first));
        starts_with_mark || self.is_stray(':') && has_key(line)
    }

    /// Whether a row has a cell that is neither a hole nor blank.
    pub fn is_open(&self, row: &str) -> bool {
        let is_hole = |letter| self.alphabet.is_some_and(|it| it.is_hole(letter));
        row.contains(|letter| !is_invisible(letter) && !is_hole(letter))
    }

    /// Whether a foreign line beside a picture of this width could be a row of it. One word
    /// could be if the picture `is_open` to it, as it is not behind a wall of holes.
    pub fn could_be_row(&self, line: &str, width: usize, is_open: bool) -> bool {
        let fields = line.split(|it: char| is_invisible(it) || matches!(it, ',' | ';'));
        let cells: Option<usize> = fields
            .map(|it| Some(it.chars().count()).filter(|&it| it < 2))
            .sum();
        let cells = cells.map(|cells| cells + line.matches([EMPTY, PADDING]).count());
        let is_as_wide = line.trim_end().chars().count() == width || cells == Some(width);
        let is_symbol = |it: char| !is_invisible(it) && !it.is_alphanumeric() && !self.is_stray(it);
        let has_symbol = line.contains(is_symbol);
        match has_word(line) {
            _ if self.is_marked(line.trim()) => false,
            true => {
                let is_one_word = !self.format.has_notes && !line.trim().contains(' ');
                is_as_wide && (has_symbol || is_open && is_one_word)
            }
            false if self.format.has_notes => {
                let has_hole = self
                    .alphabet
                    .is_some_and(|alphabet| line.contains(|it| alphabet.is_hole(it)));
                is_as_wide && has_symbol || has_hole && line.trim_end().ends_with(is_symbol)
            }
            false => is_as_wide || line.trim_end().ends_with(is_symbol),
        }
    }
}

/// White space, or a character of no width that a paste or a joined file leaves behind.
pub(super) fn is_invisible(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\0' | '\u{feff}' | '\u{200b}')
}

/// Whether a line starts as `Author: …` does.
pub(super) fn has_key(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| {
        has_word(key)
            && key
                .chars()
                .all(|it| it.is_alphanumeric() || " -_".contains(it))
    })
}

/// A word has three different letters in a row, or one of another script. `ooo` and `xox` are none.
pub(super) fn has_word(line: &str) -> bool {
    line.split(|letter: char| !letter.is_alphabetic())
        .any(|run| {
            let letters = run
                .bytes()
                .fold(0_u32, |seen, letter| seen | 1 << (letter % 32));
            match run.is_ascii() {
                true => letters.count_ones() >= 3,
                false => run.chars().any(|letter| !run.starts_with(letter)),
            }
        })
}
