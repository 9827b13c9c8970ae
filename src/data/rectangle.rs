//! Reading the grid that sizes the board, and the titles around it.

use std::ops::Range;

use super::literal::are_rows;
use super::reader::{Read, Reader, Standing, too_many_values};
use super::{DataError, Shape, plural};
use crate::model::{MAX_ELEMENTS, Set, Type, Value};
use crate::syntax::LiteralKind;

/// How far into a paragraph a `Title:` is looked for.
const MOST_TITLE_LINES: usize = 100;

/// A grid of any size, before there is a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rectangle {
    pub rows: usize,
    pub cols: usize,
    /// Row by row.
    pub values: Vec<Value>,
}

impl Rectangle {
    /// Pads short rows with spaces. `None` if that would be too large.
    pub fn of_chars(rows: &[&str]) -> Option<Self> {
        let cols = rows
            .iter()
            .map(|row| row.chars().count())
            .max()
            .unwrap_or(0);
        let plain = |letter: char| Value::Char(if letter.is_whitespace() { ' ' } else { letter });
        let padded = |row: &&'_ str| {
            row.chars()
                .chain(std::iter::repeat(' '))
                .take(cols)
                .map(plain)
                .collect::<Vec<_>>()
        };
        (rows.len() as u64 * cols as u64 <= MAX_ELEMENTS).then(|| Self {
            rows: rows.len(),
            cols,
            values: rows.iter().flat_map(padded).collect(),
        })
    }
}

/// What may stand in a rectangle.
#[derive(Clone, Copy)]
pub struct Alphabet<'a> {
    pub item: Shape<'a>,
    /// The values that `without` names, which the domain need not list.
    pub holes: &'a Set,
}

impl Alphabet<'_> {
    fn is_stray(self, letter: char) -> bool {
        let has = |set: &Set| set.contains(&Value::Char(letter));
        *self.item.ty == Type::Char
            && !letter.is_whitespace()
            && self
                .item
                .members()
                .is_some_and(|members| !has(members) && !has(self.holes))
    }

    fn is_title(self, line: &str) -> bool {
        let visible = line.chars().filter(|letter| !letter.is_whitespace());
        let strays = visible
            .clone()
            .filter(|&letter| self.is_stray(letter))
            .count();
        strays > 0 && strays * 2 >= visible.count()
    }
}

/// What a `Title:` line says.
fn labelled_title(line: &str) -> Option<&str> {
    let (key, title) = line.split_once(':')?;
    key.trim_start_matches([';', ' '])
        .eq_ignore_ascii_case("title")
        .then(|| title.trim())
}

/// The title among the lines just above a picture. More than two are a preamble, not a name.
fn title_above(lines: &[&str]) -> Option<String> {
    if let Some(title) = lines.iter().find_map(|line| labelled_title(line)) {
        return Some(title.to_owned());
    }
    let words: Vec<_> = lines
        .iter()
        .map(|line| line.trim_start_matches([';', ':', ' ']).trim())
        .collect();
    Some(words.join(" ").trim().to_owned()).filter(|title| !title.is_empty() && lines.len() <= 2)
}

impl<'a> Reader<'a> {
    /// Reads a rectangle that is all the data, titles aside.
    pub fn whole_rectangle(
        mut self,
        alphabet: Alphabet,
        rows: Option<u64>,
    ) -> Result<Rectangle, DataError> {
        let read = self
            .rectangle(alphabet, rows)
            .map(|(rectangle, _)| rectangle);
        self.skip_titles(alphabet);
        self.conclude(read)
    }

    /// Reads a rectangle and its title in a round of `input`. Look for a slip afterwards.
    pub fn rectangle(
        &mut self,
        alphabet: Alphabet,
        rows: Option<u64>,
    ) -> Result<(Rectangle, Option<String>), DataError> {
        self.open_ended = true;
        if let Some(rectangle) = self.literal_rectangle(alphabet.item.ty, rows)? {
            return Ok((rectangle, None));
        }
        let above = self.skip_titles(alphabet);
        let lines = self.picture_lines(alphabet, rows)?;
        let title = self.title_below(alphabet).or_else(|| title_above(&above));
        let rectangle = match alphabet.item.ty {
            Type::Char => self.rows_of_chars(alphabet, &lines)?,
            _ => self.rows_of_tokens(alphabet, &lines)?,
        };
        Ok((rectangle, title))
    }

    /// Passes over titles and blank lines, and says whether anything follows them.
    pub fn has_more_pictures(&mut self, alphabet: Alphabet) -> bool {
        self.skip_titles(alphabet);
        !self.rest().is_empty()
    }

    /// Gives the last paragraph of what it passed over.
    fn skip_titles(&mut self, alphabet: Alphabet) -> Vec<&'a str> {
        let mut paragraph = Vec::new();
        loop {
            let start = self.at;
            self.leave_blank_lines();
            let line = &self.text[self.at..self.line_end()];
            if !alphabet.is_title(line) {
                return paragraph;
            }
            if self.text[start..self.at].matches('\n').count() > 1 {
                paragraph.clear();
            }
            if paragraph.len() < MOST_TITLE_LINES {
                paragraph.push(line.trim());
            }
            self.at = self.line_end();
        }
    }

    /// A `Title:` in the lines that follow a picture directly and lead to no other.
    fn title_below(&self, alphabet: Alphabet) -> Option<String> {
        let mut title = None;
        for line in self
            .rest()
            .lines()
            .skip(1)
            .take_while(|line| !line.trim().is_empty())
        {
            if !alphabet.is_title(line) {
                return None;
            }
            title = title.or(labelled_title(line));
        }
        title.map(str::to_owned)
    }

    /// Takes the lines of a picture, without their trailing spaces.
    fn picture_lines(&mut self, alphabet: Alphabet, rows: Option<u64>) -> Read<Vec<Range<usize>>> {
        if self.at > 0 && !self.text[..self.at].ends_with('\n') {
            self.skip_while(|_, letter| letter.is_whitespace());
        }
        let (mut lines, mut start) = (Vec::new(), self.at);
        let mut has_spaces = alphabet.item.lists(' ');
        for whole in self.rest().split_inclusive('\n') {
            let (line, bytes) = (whole.trim_end(), start..start + whole.trim_end().len());
            start += whole.len();
            if rows == Some(lines.len() as u64)
                || alphabet.is_title(line)
                || line.is_empty() && rows.is_none()
            {
                break;
            }
            has_spaces |= *alphabet.item.ty == Type::Char && line.contains([' ', '\u{a0}']);
            if !line.is_empty() || has_spaces {
                self.at = bytes.end;
                lines.push(bytes);
            }
            if lines.len() as u64 > MAX_ELEMENTS {
                return Err(too_many_values(self.last_visible()));
            }
        }
        match rows {
            Some(rows) if rows > lines.len() as u64 => {
                Err(self.ends_early(plural(rows, "row"), &format!(" after {}", lines.len())))
            }
            None if lines.is_empty() => Err(self.ends_early("a picture".to_owned(), "")),
            _ => Ok(lines),
        }
    }

    fn rows_of_chars(&mut self, alphabet: Alphabet, lines: &[Range<usize>]) -> Read<Rectangle> {
        let rows: Vec<_> = lines.iter().map(|line| &self.text[line.clone()]).collect();
        for (row, line) in std::iter::zip(&rows, lines) {
            let is_wrong = |&(_, letter): &(_, char)| letter == '\t' || alphabet.is_stray(letter);
            if let Some((at, letter)) = row.char_indices().find(is_wrong) {
                let bytes = line.start + at..line.start + at + letter.len_utf8();
                self.slip(match letter {
                    '\t' => DataError::new(bytes, "one character for each cell", "found a tab")
                        .with_help("how wide a tab is depends on the editor: write spaces"),
                    _ => DataError::found(self.text, bytes, self.expected(alphabet.item)),
                });
                break;
            }
        }
        Rectangle::of_chars(&rows).ok_or_else(|| too_many_values(self.last_visible()))
    }

    fn rows_of_tokens(&mut self, alphabet: Alphabet, lines: &[Range<usize>]) -> Read<Rectangle> {
        let item = Shape::any(alphabet.item.ty);
        let packs = alphabet.item.packs()
            && (*item.ty != Type::Int || alphabet.holes.is_subset(&Set::range(0, 9)));
        let mut rectangle = Rectangle::default();
        for line in lines {
            let mut reader = Reader::new(self.text, line.clone(), None);
            let mut row = Vec::new();
            while reader.has_more() {
                let start = reader.at;
                let read = if packs {
                    reader.packed(item)
                } else {
                    reader.value(item, None, Standing::InRow)
                };
                match read.and_then(|value| {
                    if reader.at > start {
                        Ok(value)
                    } else {
                        Err(too_many_values(line.clone()))
                    }
                }) {
                    Ok(value) => row.push(value),
                    Err(error) => {
                        reader.slip(error);
                        break;
                    }
                }
            }
            self.slip = self.slip.take().or(reader.slip);
            let written = self.text[line.clone()].trim();
            if !packs
                && *item.ty == Type::Int
                && row.len() == 1
                && written.len() > 1
                && written.starts_with('0')
            {
                self.slip(
                    DataError::found(self.text, line.clone(), "numbers with spaces between them")
                        .with_help("for one digit a cell, declare the domain as `grid of 0..9`"),
                );
            }
            self.add_row(&mut rectangle, row, line.clone())?;
        }
        Ok(rectangle)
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
