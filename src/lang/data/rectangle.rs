//! Reading the grid that sizes the board.

use std::borrow::Cow;
use std::ops::Range;

use super::document::{is_blank, lines_at};
use super::legend::{Legend, LineKind};
use super::literal::are_rows;
use super::reader::{Nesting, Read, Reader, too_many_values};
use super::{Alphabet, DataError, ValueSpec, plural};
use crate::lang::model::{Column, MAX_ELEMENTS, Set, Type, Value};
use crate::lang::syntax::LiteralKind;
use crate::lang::syntax::ast::Side;

/// A grid of any size, before there is a board.
#[derive(Clone, Debug, Default)]
pub struct Rectangle {
    pub rows: usize,
    pub cols: usize,
    /// Row by row.
    pub values: Column,
}

impl Rectangle {
    /// Pads short rows with spaces, and takes each character for its meaning. `None` if that would
    /// be too large.
    pub fn of_chars(rows: &[impl AsRef<str>], meaning: impl Fn(char) -> char) -> Option<Self> {
        let cols = width(rows);
        if rows.len() as u64 * cols as u64 > MAX_ELEMENTS {
            return None;
        }
        let plain =
            |letter: char| Value::Char(meaning(if letter.is_whitespace() { ' ' } else { letter }));
        let mut values = Column::default();
        for row in rows {
            let padded = row.as_ref().chars().chain(std::iter::repeat(' '));
            values.extend(padded.take(cols).map(plain));
        }
        Some(Self {
            rows: rows.len(),
            cols,
            values,
        })
    }
}

fn width(rows: &[impl AsRef<str>]) -> usize {
    let widths = rows.iter().map(|row| row.as_ref().chars().count());
    widths.max().unwrap_or(0)
}

/// A rectangle as it was found. The values of a picture of chars are made only if they are wanted.
struct FoundRectangle<'a> {
    cells: Cells<'a>,
    bytes: Range<usize>,
    title: Option<String>,
}

enum Cells<'a> {
    Chars(Vec<Cow<'a, str>>),
    Values(Rectangle),
}

impl<'a> Reader<'a> {
    /// Reads a rectangle that is all the data, titles aside.
    pub fn whole_rectangle(
        mut self,
        alphabet: Alphabet,
        rows: Option<u64>,
    ) -> Result<Rectangle, DataError> {
        let read = self
            .rectangle(alphabet, rows, Nesting::Alone, true)
            .and_then(|found| match found.cells {
                Cells::Values(rectangle) => Ok(rectangle),
                Cells::Chars(rows) => Rectangle::of_chars(&rows, |it| self.format.meaning(it))
                    .ok_or_else(|| too_many_values(self.last_visible())),
            });
        self.has_more_pictures(alphabet);
        self.conclude(read)
    }

    /// Finds a rectangle and its title in a round of `input`. `is_alone` says that the round reads
    /// nothing else, so that only text and pictures can follow. Look for a slip afterwards.
    pub fn find_rectangle(
        &mut self,
        alphabet: Alphabet,
        rows: Option<u64>,
        is_alone: bool,
    ) -> Result<(Range<usize>, Option<String>), DataError> {
        let found = self.rectangle(alphabet, rows, Nesting::InRound, is_alone)?;
        Ok((found.bytes, found.title))
    }

    fn rectangle(
        &mut self,
        alphabet: Alphabet,
        rows: Option<u64>,
        standing: Nesting,
        is_alone: bool,
    ) -> Read<FoundRectangle<'a>> {
        self.open_ended = true;
        let legend = &Legend::new(Some(alphabet), self.format);
        let above = self.gap(legend);
        self.vouch_for_blocks(&above, legend)?;
        let start = self.at;
        if let Some(rectangle) = self.literal_rectangle(alphabet.item.ty, rows)? {
            return Ok(FoundRectangle {
                cells: Cells::Values(rectangle),
                bytes: start..self.at,
                title: self.title_above(&above, legend),
            });
        }
        let lines = self.picture_lines(alphabet, legend, rows, standing)?;
        let (cells, width) = match alphabet.item.ty {
            Type::Char => {
                let rows = self.rows_of_chars(alphabet, legend, &lines)?;
                let width = width(&rows);
                (Cells::Chars(rows), width)
            }
            _ => (Cells::Values(self.rows_of_tokens(alphabet, &lines)?), 0),
        };
        let text = self.text;
        let [top, bottom] =
            [lines.first(), lines.last()].map(|row| row.map_or("", |it| &text[it.clone()]));
        self.vouch_for_edge(&above, Side::Above, top, width, legend)?;
        let mut ahead = self.within(self.at..self.text.len());
        let below = ahead.gap(legend);
        if is_alone {
            self.vouch_for_edge(&below, Side::Below, bottom, width, legend)?;
            if ahead.rest().is_empty() {
                self.vouch_for_blocks(&below, legend)?;
            }
        }
        Ok(FoundRectangle {
            cells,
            bytes: lines.first().map_or(self.at, |first| first.start)..self.at,
            title: (self.title_below(&below, legend)).or_else(|| self.title_above(&above, legend)),
        })
    }

    /// Takes the lines of a picture, without their trailing spaces.
    fn picture_lines(
        &mut self,
        alphabet: Alphabet,
        legend: &Legend,
        rows: Option<u64>,
        standing: Nesting,
    ) -> Read<Vec<Range<usize>>> {
        if self.at > 0 && !self.text[..self.at].ends_with('\n') {
            self.skip_while(|_, letter| letter.is_whitespace());
        }
        // Blank lines wait in `lines` for a row to follow them, and `taken` leaves them out.
        let (mut lines, mut taken) = (Vec::<Range<usize>>::new(), 0);
        let mut has_spaces = alphabet.item.lists(' ');
        for (start, whole) in lines_at(self.text, self.at) {
            let (line, bytes) = (whole.trim_end(), start..start + whole.trim_end().len());
            has_spaces |= legend.is_of_chars() && line.contains([' ', '\u{a0}']);
            match legend.kind(line, lines.is_empty()) {
                _ if rows == Some(taken as u64) => break,
                LineKind::Declared | LineKind::Foreign => break,
                LineKind::Row => {}
                LineKind::Blank
                    if !is_blank(whole) && (rows.is_some() || !legend.is_of_chars()) =>
                {
                    continue;
                }
                LineKind::Blank if rows.is_some() && (has_spaces || self.format.has_blank_rows) => {
                }
                LineKind::Blank if rows.is_some() => continue,
                LineKind::Blank if self.format.has_blank_rows && is_blank(whole) => {
                    lines.push(bytes);
                    continue;
                }
                // Where a table is one value, and no row of it can be empty, nothing else could be meant.
                LineKind::Blank if self.is_table && standing == Nesting::Alone && !has_spaces => {
                    continue;
                }
                LineKind::Blank => {
                    self.refuse_empty_row()?;
                    self.refuse_row_of_spaces(start, whole, lines.last(), alphabet, legend)?;
                    break;
                }
            }
            self.at = bytes.end;
            lines.push(bytes);
            taken = lines.len();
            if taken as u64 > MAX_ELEMENTS {
                return Err(too_many_values(self.last_visible()));
            }
        }
        lines.truncate(taken);
        match rows {
            Some(rows) if rows > lines.len() as u64 => {
                Err(self.ends_early(plural(rows, "row"), &format!(" after {}", lines.len())))
            }
            None if lines.is_empty() => Err(match self.rest().trim_start() {
                "" => self.ends_early("a picture".to_owned(), ""),
                _ => DataError::found(
                    self.text,
                    self.at..self.line_end(),
                    "a picture, or a well-formed list of its rows",
                ),
            }),
            _ => Ok(lines),
        }
    }

    /// A blank line ends a picture, but one of just the right number of spaces could be a row.
    fn refuse_row_of_spaces(
        &self,
        start: usize,
        line: &str,
        last: Option<&Range<usize>>,
        alphabet: Alphabet,
        legend: &Legend,
    ) -> Read<()> {
        let Some(last) = last.filter(|_| is_blank(line) && !self.is_table) else {
            return Ok(());
        };
        let next = lines_at(self.text, start)
            .nth(1)
            .map_or("", |(_, next)| next);
        let width = line.chars().count();
        if alphabet.item.lists(self.format.meaning(' '))
            && width
                >= self.text[last.clone()]
                    .chars()
                    .count()
                    .max(next.trim_end().chars().count())
            && legend.kind(next, false) == LineKind::Row
        {
            let instead = "this line of spaces could be either";
            return Err(DataError::new(start..start + line.len(), "a row or a blank line", instead)
                .with_help("take the spaces out to end the picture; to make it a row, write another character or declare `blank_rows` in the block of `input`"));
        }
        Ok(())
    }

    fn rows_of_tokens(&mut self, alphabet: Alphabet, lines: &[Range<usize>]) -> Read<Rectangle> {
        let item = ValueSpec::any(alphabet.item.ty);
        let packs = alphabet.item.packs()
            && (*item.ty != Type::Int || alphabet.holes.is_subset(&Set::range(0, 9)));
        let mut rectangle = Rectangle::default();
        for line in lines {
            let mut reader = self.within(line.clone());
            (reader.board, reader.judges) = (None, true);
            let packs = packs && !(*item.ty == Type::Int && reader.has_numbers());
            let mut row = Vec::new();
            while reader.has_more() {
                let start = reader.at;
                let read = if packs {
                    reader.packed(item)
                } else {
                    reader.value(item, None, Nesting::InRow)
                };
                match read {
                    Ok(_) if reader.at == start => return Err(too_many_values(line.clone())),
                    Ok(value) => row.push(value),
                    Err(error) => {
                        reader.slip(error);
                        break;
                    }
                }
            }
            self.slip = self.slip.take().or(reader.slip);
            self.add_row(&mut rectangle, row, line.clone())?;
        }
        if !packs && *item.ty == Type::Int && rectangle.cols == 1 {
            self.refuse_rows_of_digits(lines);
        }
        Ok(rectangle)
    }

    /// `129` above `914` is a column of two numbers, or two rows of three digits.
    fn refuse_rows_of_digits(&mut self, lines: &[Range<usize>]) {
        let text = self.text;
        let mut rows = lines.iter().map(|line| text[line.clone()].trim());
        let width = rows.clone().next().map_or(0, str::len);
        let is_digits = |row: &str| row.len() == width && row.bytes().all(|it| it.is_ascii_digit());
        if width > 1 && rows.clone().all(is_digits)
            || rows.any(|row| row.len() > 1 && row.starts_with('0'))
        {
            self.slip = Some(
                DataError::found(text, lines[0].clone(), "numbers with spaces between them")
                    .with_help(
                        "for one digit a cell, declare the domain as `grid of 0..9`; \
                     for a board of one column, write `[[12], [34]]`",
                    ),
            );
        }
    }

    fn add_row(
        &mut self,
        rectangle: &mut Rectangle,
        row: Vec<Value>,
        bytes: Range<usize>,
    ) -> Read<()> {
        if rectangle.rows == 0 {
            rectangle.cols = row.len();
        } else if row.len() != rectangle.cols {
            let expected = format!(
                "{} as in the first row",
                plural(rectangle.cols as u64, "value")
            );
            self.slip(DataError::new(
                bytes.clone(),
                expected,
                format!("found {}", row.len()),
            ));
        }
        rectangle.rows += 1;
        rectangle.values.extend(row);
        if rectangle.values.len() as u64 > MAX_ELEMENTS {
            Err(too_many_values(bytes))
        } else {
            Ok(())
        }
    }

    fn literal_rectangle(&mut self, item: &Type, count: Option<u64>) -> Read<Option<Rectangle>> {
        let start = self.at;
        self.has_more();
        if let Some(Ok(literal)) = self.peek_literal()
            && let LiteralKind::List(rows) = &literal.kind
            && !rows.is_empty()
            && are_rows(rows, item)
        {
            self.at = literal.bytes.end;
            let mut rectangle = Rectangle::default();
            for row in rows {
                let values = self.row(row, item);
                self.add_row(&mut rectangle, values, row.bytes.clone())?;
            }
            if let Some(count) = count.filter(|&count| count != rows.len() as u64) {
                self.miscounted(literal.bytes.clone(), count, rows.len() as u64, "row");
            }
            return Ok(Some(rectangle));
        }
        self.at = start;
        Ok(None)
    }
}
