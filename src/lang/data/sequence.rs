//! Reading lists, sets, maps and the grids of a known size.

use super::document::is_blank;
use super::reader::{Nesting, Read, Reader};
use super::table::PADDING;
use super::{DataError, ValueSpec, a_value_of, codes, plural};
use crate::lang::model::{Board, Domain, Map, Type, Value};

/// A known number of values, some of which may stand for holes.
#[derive(Clone, Copy)]
struct FixedSequence<'a> {
    item: ValueSpec<'a>,
    length: u64,
    standing: Nesting,
    board: Option<&'a Board>,
}

impl FixedSequence<'_> {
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
        *self.item.ty == Type::Char || self.standing == Nesting::InRow && self.item.packs()
    }
}

impl Reader<'_> {
    pub(super) fn elements(
        &mut self,
        shape: ValueSpec,
        length: Option<u64>,
        standing: Nesting,
    ) -> Read<Vec<Value>> {
        let item = shape.item();
        let Some(length) = length else {
            return self.open_elements(shape, standing);
        };
        let is_row = matches!(shape.domain, Domain::List { .. }) && shape.fixed_length().is_some();
        let standing = if is_row {
            Nesting::InRow
        } else {
            Nesting::Inner
        };
        self.run(FixedSequence {
            item,
            length,
            standing,
            board: None,
        })
    }

    pub(super) fn map(&mut self, shape: ValueSpec) -> Read {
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
                let values = self.run(FixedSequence {
                    item,
                    length,
                    standing: Nesting::InRow,
                    board: Some(board),
                })?;
                self.refuse_sideways(board, start);
                values
            }
            None => self.run(FixedSequence {
                item,
                length: keys.len(),
                standing: Nesting::Inner,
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

    fn run(&mut self, run: FixedSequence) -> Read<Vec<Value>> {
        let mut values = Vec::new();
        let row_length = run.board.map_or(run.length, |board| board.cols.into());
        let spaced = run.item.lists(' ') && !self.is_table;
        let (first, mut lines) = (self.at, self.follow_lines(run.item));
        self.keeps_padding |= run.item.lists(' ');
        for index in 0..run.length {
            if spaced && index % row_length == 0 {
                self.leave_blank_lines();
            }
            let (earlier_slip, start) = (self.slip.is_some(), self.at);
            let token_start = lines.as_ref().map(|_| self.next_token_start());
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
            if let Some((lines, start)) = lines.as_mut().zip(token_start) {
                self.note_element(lines, start);
                if read.is_err() {
                    self.hold_to_lines(lines, run.item);
                }
            }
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
        if let Some(lines) = lines.filter(|_| run.board.is_none()) {
            self.hold_to_count(&lines, run.item, run.length)?;
        }
        if run.packs() && *run.item.ty == Type::Int {
            self.refuse_numbers(first, row_length.max(1) as usize);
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

    fn open_elements(&mut self, shape: ValueSpec, standing: Nesting) -> Read<Vec<Value>> {
        if !self.has_more() && standing != Nesting::Alone {
            return Err(self
                .ends_early(a_value_of(shape.ty), "")
                .with_help("an empty one is written `[]`"));
        }
        let end = match standing {
            Nesting::Alone => self.text.len(),
            Nesting::InRound => self.paragraph_end(),
            Nesting::Inner | Nesting::InRow => self.line_end(),
        };
        self.open_ended = true;
        let all = self.text;
        self.text = &all[..end];
        // On a row of its own, a list of texts has no longer row to be filled out to.
        self.keeps_padding = shape.ty.item().is_text()
            && standing != Nesting::Inner
            && !self.rest().trim_end().contains('\n');
        let read = self.remaining_elements(shape.item());
        self.keeps_padding = false;
        self.text = all;
        self.at = end;
        if standing == Nesting::InRound {
            self.refuse_empty_row()?;
        }
        Ok(read.unwrap_or_else(|error| vec![self.slip(error)]))
    }

    fn remaining_elements(&mut self, item: ValueSpec) -> Read<Vec<Value>> {
        let (mut values, mut lines) = (Vec::new(), self.follow_lines(item));
        let mut read = Ok(());
        while read.is_ok() && self.has_more() {
            let start = self.at;
            let value = match item.ty {
                Type::Char if !self.rest().starts_with(['\'', '"']) => self.packed(item),
                _ => self.value(item, None, Nesting::Inner),
            };
            read = value.map(|value| values.push(value));
            if let Some(lines) = &mut lines {
                self.note_element(lines, start);
            }
            if self.at == start && read.is_ok() {
                read = Err(self.excess().expect("there is more"));
            }
        }
        if let Some(lines) = &lines {
            self.hold_to_lines(lines, item);
        }
        read.map(|()| values)
    }

    pub(super) fn paragraph_end(&self) -> usize {
        let lines = self.rest().split_inclusive('\n').enumerate();
        let paragraph = lines.take_while(|(index, line)| *index == 0 || !is_blank(line));
        let length: usize = paragraph.map(|(_, line)| line.len()).sum();
        let is_space = |letter: char| letter.is_whitespace() && letter != PADDING;
        self.at + self.rest()[..length].trim_end_matches(is_space).len()
    }
}
