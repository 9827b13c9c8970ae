//! Reading lists, sets, maps and the grids of a known size.

use super::reader::{Read, Reader, Standing};
use super::scalar::truth;
use super::{DataError, Shape, a_value_of, codes, packed_value, plural};
use crate::model::{Board, Domain, Map, Type, Value};

/// A known number of values, some of which may stand for holes.
#[derive(Clone, Copy)]
struct Run<'a> {
    item: Shape<'a>,
    length: u64,
    standing: Standing,
    board: Option<&'a Board>,
}

impl Run<'_> {
    fn is_hole(&self, index: u64) -> bool {
        self.board
            .filter(|board| board.has_holes())
            .is_some_and(|board| {
                let cols = u64::from(board.cols);
                board
                    .at((index / cols) as i64, (index % cols) as i64)
                    .is_none()
            })
    }

    fn packs(&self) -> bool {
        *self.item.ty == Type::Char || self.standing == Standing::InRow && self.item.packs()
    }
}

impl Reader<'_> {
    pub(super) fn elements(
        &mut self,
        shape: Shape,
        length: Option<u64>,
        standing: Standing,
    ) -> Read<Vec<Value>> {
        let item = shape.item();
        let Some(length) = length else {
            return self.open_elements(shape, standing);
        };
        let is_row = matches!(shape.domain, Domain::List { .. }) && shape.fixed_length().is_some();
        let standing = if is_row {
            Standing::InRow
        } else {
            Standing::Inner
        };
        self.run(Run {
            item,
            length,
            standing,
            board: None,
        })
    }

    pub(super) fn map(&mut self, shape: Shape) -> Read {
        let Some(keys) = shape.keys(self.board) else {
            let token = self.token(|| a_value_of(shape.ty))?;
            return Err(
                DataError::found(self.text, token, "a map written as `{key: value, …}`")
                    .with_help("with a domain that lists the keys, the values alone will do"),
            );
        };
        let item = shape.item();
        let values = match shape.grid_of(self.board) {
            Some(board) => {
                let (start, length) = (self.at, u64::from(board.rows) * u64::from(board.cols));
                let values = self.run(Run {
                    item,
                    length,
                    standing: Standing::InRow,
                    board: Some(board),
                })?;
                self.refuse_sideways(board, start);
                values
            }
            None => self.run(Run {
                item,
                length: keys.len(),
                standing: Standing::Inner,
                board: None,
            })?,
        };
        Ok(Map::new(keys, values).into())
    }

    /// Three even lines do hold the six values of a 2 by 3 grid, but are hardly meant as one.
    fn refuse_sideways(&mut self, board: &Board, start: usize) {
        let (rows, cols) = (board.rows as usize, board.cols as usize);
        let lines = self.text[start..self.at]
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let holds_a_column = |line: &str| {
            let tokens = line
                .split(|letter| self.is_separator(letter))
                .filter(|token| !token.is_empty());
            tokens.count() == rows || line.chars().count() == rows
        };
        if rows != cols
            && rows.min(cols) > 1
            && lines.clone().count() == cols
            && lines.clone().all(holds_a_column)
        {
            let start = self.at - self.text[start..self.at].trim_start().len();
            self.slip(DataError::new(
                start..self.at,
                format!("{rows} rows of {cols}"),
                format!("found {cols} rows of {rows}"),
            ));
        }
    }

    fn run(&mut self, run: Run) -> Read<Vec<Value>> {
        let mut values = Vec::new();
        let row_length = run.board.map_or(run.length, |board| board.cols.into());
        let spaced = run.item.lists(' ');
        for index in 0..run.length {
            if spaced && index % row_length == 0 {
                self.leave_blank_lines();
            }
            let (earlier_slip, start) = (self.slip.is_some(), self.at);
            let read = if spaced
                && index % row_length > 0
                && self.rest().chars().next().is_none_or(|next| next == '\n')
            {
                self.pay_for(1).map(|()| Value::Char(' '))
            } else if run.packs() {
                self.packed(run.item)
            } else {
                self.value(run.item, None, run.standing)
            };
            let value = read.map_err(|error| match error.code {
                codes::DATA_ENDS_EARLY if self.text[start..].trim().is_empty() => {
                    self.ends_early(plural(run.length, "value"), &format!(" after {index}"))
                }
                _ => error,
            })?;
            if !run.is_hole(index) {
                values.push(value);
            } else if !earlier_slip {
                self.slip = None;
            }
        }
        Ok(values)
    }

    /// Moves to the start of the next line with something on it, unless this one has more.
    pub(super) fn leave_blank_lines(&mut self) {
        let blank = &self.rest()[..self.rest().len() - self.rest().trim_start().len()];
        self.at += if blank.len() == self.rest().len() {
            blank.len()
        } else {
            blank.rfind('\n').map_or(0, |end| end + 1)
        };
    }

    /// Reads one character as a value.
    pub(super) fn packed(&mut self, item: Shape) -> Read {
        self.pay_for(1)?;
        let plain = |letter| if letter == '\u{a0}' { ' ' } else { letter };
        self.skip_while(|reader, letter| reader.is_separator(letter) && !item.lists(plain(letter)));
        let Some(letter) = self.rest().chars().next() else {
            return Err(self.ends_early(self.expected(item), ""));
        };
        if *item.ty == Type::Bool
            && letter.is_alphabetic()
            && let Some(word) = self.rest().split(|letter| self.is_separator(letter)).next()
            && truth(word).is_some()
        {
            return self.scalar(item, Standing::InRow);
        }
        let bytes = self.at..self.at + letter.len_utf8();
        self.at = bytes.end;
        self.packed_end = Some(self.at);
        Ok(self.judged(item, packed_value(plain(letter), item.ty), bytes))
    }

    /// A value that ends in the middle of a token was too short or too long. Either way the next
    /// one must not start there.
    pub(super) fn realign_packed(&mut self, start: usize) {
        if self.packed_end != Some(self.at)
            || self
                .rest()
                .chars()
                .next()
                .is_none_or(|next| self.is_separator(next))
        {
            return;
        }
        let read = &self.text[start..self.at];
        let token_start = start
            + read
                .trim_end_matches(|letter| !self.is_separator(letter))
                .len();
        let earlier = &self.text[start..token_start];
        let visible = earlier
            .chars()
            .filter(|&letter| !self.is_separator(letter))
            .count() as u64;
        let wanted = plural(
            visible + self.text[token_start..self.at].chars().count() as u64,
            "value",
        );
        let error = if visible > 0 && earlier[earlier.trim_end().len()..].contains('\n') {
            self.at = start + earlier.trim_end().len();
            DataError::new(
                self.at - earlier.trim().len()..self.at,
                wanted,
                format!("found only {visible}"),
            )
        } else {
            let excess = self.at;
            self.skip_while(|reader, letter| !reader.is_separator(letter));
            DataError::new(excess..self.at, wanted, "found more")
        };
        self.slip(error);
    }

    fn open_elements(&mut self, shape: Shape, standing: Standing) -> Read<Vec<Value>> {
        if !self.has_more() && standing != Standing::Alone {
            return Err(self
                .ends_early(a_value_of(shape.ty), "")
                .with_help("an empty one is written `[]`"));
        }
        let end = match standing {
            Standing::Alone => self.text.len(),
            Standing::InRound => self.paragraph_end(),
            Standing::Inner | Standing::InRow => self.line_end(),
        };
        self.open_ended = true;
        let all = self.text;
        self.text = &all[..end];
        let read = self.remaining_elements(shape.item());
        self.text = all;
        self.at = end;
        Ok(read.unwrap_or_else(|error| vec![self.slip(error)]))
    }

    fn remaining_elements(&mut self, item: Shape) -> Read<Vec<Value>> {
        let mut values = Vec::new();
        while self.has_more() {
            let start = self.at;
            values.push(match item.ty {
                Type::Char if !self.rest().starts_with(['\'', '"']) => self.packed(item)?,
                _ => self.value(item, None, Standing::Inner)?,
            });
            if self.at == start {
                return Err(self.excess().expect("there is more"));
            }
        }
        Ok(values)
    }

    pub(super) fn paragraph_end(&self) -> usize {
        let lines = self.rest().split_inclusive('\n').enumerate();
        let paragraph = lines.take_while(|(index, line)| *index == 0 || !line.trim().is_empty());
        let length: usize = paragraph.map(|(_, line)| line.len()).sum();
        self.at + self.rest()[..length].trim_end().len()
    }
}
