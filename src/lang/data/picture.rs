//! The rows of a picture of chars, from its lines.

use std::borrow::Cow;
use std::ops::Range;

use super::legend::{Legend, is_invisible};
use super::reader::{Read, Reader};
use super::run_length::{self, MAX_RUN_CELLS};
use super::table::{EMPTY, PADDING, ends_field};
use super::{Alphabet, DataError, codes};

impl<'a> Reader<'a> {
    /// One character for each cell, as the data spells it. `lines` have no trailing spaces.
    pub(super) fn rows_of_chars(
        &mut self,
        alphabet: Alphabet,
        legend: &Legend,
        lines: &[Range<usize>],
    ) -> Read<Vec<Cow<'a, str>>> {
        let text = self.text;
        let mut rows: Vec<Cow<str>> = lines.iter().map(|it| text[it.clone()].into()).collect();
        let separator = self.cell_separator(alphabet, lines);
        if let Some(stray) = lines
            .iter()
            .find_map(|it| self.stray(it, separator, alphabet, legend))
        {
            self.slip(stray);
            return Ok(rows);
        }
        for (row, line) in std::iter::zip(&mut rows, lines) {
            if self.is_table {
                *row = self.row_of_fields(line).into();
            } else if separator.is_some() {
                *row = row.chars().step_by(2).collect();
            } else if row.contains(['\u{feff}', '\u{200b}']) {
                *row = row.replace(['\u{feff}', '\u{200b}'], "").into();
            }
        }
        if self.format.has_runs {
            rows = self.expanded(&rows, lines, legend)?;
        } else if separator.is_none() {
            self.refuse_trailing_cells(&rows, lines, alphabet);
        }
        Ok(rows)
    }

    fn stray(
        &self,
        line: &Range<usize>,
        separator: Option<char>,
        alphabet: Alphabet,
        legend: &Legend,
    ) -> Option<DataError> {
        let is_wrong = |&(_, letter): &(_, char)| {
            (letter == '\t' && !self.is_table
                || legend.is_stray(letter) && !legend.is_notation(letter))
                && Some(letter) != separator
        };
        let (at, letter) = self.text[line.clone()].char_indices().find(is_wrong)?;
        let bytes = line.start + at..line.start + at + letter.len_utf8();
        Some(match letter {
            '\t' => DataError::new(bytes, "one character for each cell", "found a tab")
                .with_help("how wide a tab is depends on the editor: write spaces"),
            _ => DataError::found(self.text, bytes, self.expected(alphabet.item)),
        })
    }

    /// What stands between each two cells of every row, as in `S . #`, if it is no cell itself.
    fn cell_separator(&mut self, alphabet: Alphabet, lines: &[Range<usize>]) -> Option<char> {
        let text = self.text;
        let mut rows = lines.iter().map(|line| &text[line.clone()]);
        let separator = rows.clone().find_map(|row| row.chars().nth(1))?;
        let is_separated = |row: &str| {
            row.chars()
                .enumerate()
                .all(|(index, it)| index % 2 == 0 || it == separator)
                && row.contains(|it| it != separator)
        };
        if self.is_table || !" \t,;".contains(separator) || !rows.all(is_separated) {
            return None;
        }
        let meant = self.format.meaning(separator);
        if separator == '\t' && lines.len() == 1 && alphabet.item.lists(' ') {
            // In a lone row it may as well stand for spaces.
            return None;
        }
        if !alphabet.allows(meant) {
            // With a cell missing between two of them, they would be taken for a cell.
            let is_full = |line: &Range<usize>| {
                text[line.clone()]
                    .chars()
                    .step_by(2)
                    .all(|it| it != separator)
            };
            return lines.iter().all(is_full).then_some(separator);
        }
        if separator == ' '
            && lines.len() > 1
            && alphabet.item.lists(meant)
            && !alphabet.is_hole(meant)
        {
            self.slip(
                DataError::new(
                    lines[0].clone(),
                    "one character for each cell",
                    "every second column is of spaces, which could be cells or only part them",
                )
                .with_help(
                    "take the spaces out, or write another character for those that are cells",
                ),
            );
        }
        None
    }

    /// A table's row has a field for each cell, or one field for them all.
    fn row_of_fields(&mut self, line: &Range<usize>) -> String {
        let text = &self.text[line.clone()];
        if !text.contains(ends_field) {
            return self.field_as_row(line).to_owned();
        }
        let (mut reader, mut row) = (self.within(line.clone()), String::new());
        while let Some(field) = reader.peek_field() {
            reader.at = field.end;
            match self.text[field.clone()].parse() {
                Ok(letter) => row.push(if letter == EMPTY { ' ' } else { letter }),
                Err(_) => drop(self.slip(DataError::found(
                    self.text,
                    field,
                    "one character in each field",
                ))),
            }
        }
        row
    }

    /// Its leading spaces are cells, but for the one that has taken the place of a quote.
    fn field_as_row(&self, line: &Range<usize>) -> &'a str {
        let source = self.document.map_or("", |it| &it.source.text);
        let is_quoted = !line.is_empty() && source.as_bytes().get(line.start) == Some(&b'"');
        &self.text[line.start + usize::from(is_quoted)..line.end]
    }

    fn expanded(
        &mut self,
        rows: &[Cow<str>],
        lines: &[Range<usize>],
        legend: &Legend,
    ) -> Read<Vec<Cow<'a, str>>> {
        let (mut expanded, mut width, mut has_counts) = (Vec::new(), 0, false);
        for (written, line) in std::iter::zip(rows, lines) {
            has_counts |= written.contains(|letter| legend.is_notation(letter));
            for row in legend.rows_in(written) {
                if !run_length::is_well_formed(row) {
                    let expected = "a character or a group in brackets after each count";
                    self.slip(DataError::found(self.text, line.clone(), expected));
                    continue;
                }
                let row = run_length::expanded(row, MAX_RUN_CELLS.max(row.len()));
                width = width.max(row.as_ref().map_or(usize::MAX, |it| it.chars().count()));
                if has_counts && width.max(1).saturating_mul(expanded.len() + 1) > MAX_RUN_CELLS {
                    let expected = format!(
                        "at most {MAX_RUN_CELLS} cells, which is the limit for run-length rows"
                    );
                    return Err(DataError::new(line.clone(), expected, "there are more")
                        .with_code(codes::DATA_TOO_LARGE));
                }
                expanded.extend(row.map(Cow::Owned));
            }
        }
        Ok(expanded)
    }

    /// Trailing spaces are dropped. But where spaces are this picture's floor, its right edge is
    /// open and every row runs on, they could as well be a last column.
    fn refuse_trailing_cells(
        &mut self,
        rows: &[Cow<str>],
        lines: &[Range<usize>],
        alphabet: Alphabet,
    ) {
        let floor = self.format.meaning(' ');
        let is_blank_cell = |letter: char| {
            if self.is_table {
                letter == PADDING
            } else {
                is_invisible(letter)
            }
        };
        let trailing = |line: &Range<usize>| {
            let rest = self.document.map_or(self.text, |it| it.text())[line.end..].chars();
            let rest = rest.take_while(|&it| {
                it.is_whitespace() && !matches!(it, '\n' | super::document::SKIPPED)
            });
            rest.filter(|&it| is_blank_cell(it)).count()
        };
        if !alphabet.item.lists(floor)
            || alphabet.is_hole(floor)
            || lines.iter().any(|it| trailing(it) == 0)
        {
            return;
        }
        let widths = rows.iter().map(|row| row.chars().count());
        let width = widths.clone().max().unwrap_or(0);
        let has = |letter: char| rows.iter().any(|row| row.contains(letter));
        if widths
            .zip(lines)
            .all(|(own, line)| own + trailing(line) > width)
            && (has(' ') || floor != ' ' && !has(floor))
            && !rows
                .iter()
                .all(|row| row.ends_with(|last| alphabet.is_hole(last)))
        {
            self.slip(
                DataError::new(lines[0].clone(), "rows that end in a visible cell", "every row ends in spaces, which could be cells or not")
                    .with_help("take the trailing spaces out, or write another character for those that are cells"),
            );
        }
    }
}
