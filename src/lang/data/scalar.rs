//! Reading the values that take one token or character, and cells and offsets.

use std::ops::Range;

use super::reader::{Nesting, Read, Reader};
use super::table::is_empty_field;
use super::{DataError, ValueSpec, a_value_of, describe_members};
use crate::lang::model::{Offset, Printer, Type, Value};

/// The file from 0 and the rank from 1 of a name like `e4`.
pub fn chess_square(name: &str) -> Option<(i64, i64)> {
    let file = name.bytes().next().filter(u8::is_ascii_lowercase)?;
    let rank = name[1..]
        .parse()
        .ok()
        .filter(|_| name[1..].starts_with(|first| matches!(first, '1'..='9')))?;
    Some((i64::from(file - b'a'), rank))
}

/// The char, bool or digit that one character of a row stands for.
pub fn packed_value(letter: char, ty: &Type) -> Option<Value> {
    match (ty, letter) {
        (Type::Char, _) => Some(Value::Char(letter)),
        (Type::Bool, '0' | '1') => Some(Value::Bool(letter == '1')),
        (Type::Int, '.' | '_') => Some(Value::Int(0)),
        (Type::Int, _) => letter.to_digit(10).map(|digit| Value::Int(digit.into())),
        _ => None,
    }
}

pub(super) fn truth(word: &str) -> Option<bool> {
    [("true", true), ("false", false)]
        .into_iter()
        .find(|(name, _)| word.eq_ignore_ascii_case(name))
        .map(|(_, truth)| truth)
}

fn number(token: &str) -> Option<i64> {
    token.parse().ok().or_else(|| {
        let grouped = token
            .split('_')
            .all(|group| group.ends_with(|last: char| last.is_ascii_digit()));
        token
            .replace('_', "")
            .replacen('−', "-", 1)
            .parse()
            .ok()
            .filter(|_| grouped)
            .or_else(|| whole_decimal(token))
    })
}

/// The int that `7.0` or `1.2e3` is exactly. `1.000` is none, since it may as well be a thousand.
fn whole_decimal(token: &str) -> Option<i64> {
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(fraction)
        || whole.parse::<i64>().is_err()
        || fraction.len() == 3 && mantissa == token
    {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let shift = exponent
        .parse::<u32>()
        .ok()?
        .checked_sub(fraction.len().try_into().ok()?)?;
    (whole.to_owned() + fraction)
        .parse::<i64>()
        .ok()?
        .checked_mul(10_i64.checked_pow(shift)?)
}

impl Reader<'_> {
    pub(super) fn expected(&self, shape: ValueSpec) -> String {
        let printer = Printer {
            board: self.board.map(|board| &**board),
        };
        match (shape.ty, shape.members()) {
            (Type::Bool, None) => "`true`, `false`, `1` or `0`".to_owned(),
            (Type::Enum(declared), None) => format!("one of {}", declared.members.join(", ")),
            (Type::Cell, members) if members.is_none_or(|members| members.listed().is_empty()) => {
                let chess = self.board.is_some_and(|board| board.options.chess);
                if chess {
                    "a cell, such as `a1`"
                } else {
                    "a cell"
                }
                .to_owned()
            }
            (Type::Offset, None) => "an offset: two ints, or a name such as `up`".to_owned(),
            (ty, Some(members)) => format!(
                "{} in {}",
                a_value_of(ty),
                describe_members(members, ty, printer)
            ),
            (ty, None) => a_value_of(ty),
        }
    }

    pub(super) fn scalar(&mut self, shape: ValueSpec, standing: Nesting) -> Read {
        // One field may hold a whole row, or both parts of a cell.
        let is_part = matches!(shape.ty, Type::Cell | Type::Offset)
            || standing == Nesting::InRow && !shape.ty.is_text();
        let Some(token) = (if is_part {
            self.peek_token()
        } else {
            self.peek_field()
        }) else {
            return Err(self.ends_early(self.expected(shape), ""));
        };
        self.at = token.end;
        if shape.ty.is_text() {
            self.pay_for(token.len() as u64)?;
        }
        if matches!(shape.ty, Type::Cell | Type::Offset)
            && number(&self.text[token.clone()]).is_some()
        {
            let col = self.token(|| format!("the column of {}", a_value_of(shape.ty)))?;
            return Ok(self.pair(shape, token, col));
        }
        Ok(self.word(shape, token, standing))
    }

    /// The value that a token stands for.
    pub(super) fn word(
        &mut self,
        shape: ValueSpec,
        token: Range<usize>,
        standing: Nesting,
    ) -> Value {
        let (mut word, mut meaning) = (&self.text[token.clone()], [0; 4]);
        let mut only_letter = word.parse::<char>().ok();
        if self.is_table && is_empty_field(word) {
            (word, only_letter) = ("", None);
        } else if let Some(letter) = &mut only_letter
            && standing == Nesting::InRow
            && !shape.ty.is_text()
        {
            *letter = self.format.meaning(*letter);
            word = letter.encode_utf8(&mut meaning);
        }
        let value = match shape.ty {
            Type::Int if standing == Nesting::InRow && matches!(word, "." | "_") => {
                Some(Value::Int(0))
            }
            Type::Int => number(word).map(Value::Int),
            Type::Bool | Type::Char if let Some(letter) = only_letter => {
                packed_value(letter, shape.ty)
            }
            Type::Bool => truth(word).map(Value::Bool),
            Type::Enum(declared) => declared
                .members
                .iter()
                .position(|it| it == word)
                .map(|it| Value::Member(it as u32)),
            Type::Offset => Offset::NAMED
                .iter()
                .find(|(name, _)| *name == word)
                .map(|&(_, it)| Value::Offset(it)),
            Type::Cell => return self.named_cell(shape, token),
            Type::List(_) => Some(Value::text(word)),
            _ => None,
        };
        self.judged(shape, value, token)
    }

    /// A slip unless there is a value, and its domain allows it.
    pub(super) fn judged(
        &mut self,
        shape: ValueSpec,
        value: Option<Value>,
        bytes: Range<usize>,
    ) -> Value {
        match value {
            Some(value)
                if !self.judges
                    || shape
                        .members()
                        .is_none_or(|members| members.contains(&value)) =>
            {
                value
            }
            _ if self.slip.is_some() => Value::Undefined,
            _ if self.is_table && is_empty_field(&self.text[bytes.clone()]) => self.slip(
                DataError::new(bytes, self.expected(shape), "the field is empty"),
            ),
            _ => self.slip(DataError::found(self.text, bytes, self.expected(shape))),
        }
    }

    fn named_cell(&mut self, shape: ValueSpec, token: Range<usize>) -> Value {
        match (
            chess_square(&self.text[token.clone()].to_ascii_lowercase()),
            self.board,
        ) {
            (None, _) => self.judged(shape, None, token),
            (Some(_), Some(board)) if !board.options.chess => self.slip(
                DataError::found(self.text, token, "a cell as its row and column")
                    .with_help("cells have such names only on a `board … chess`"),
            ),
            (Some((file, rank)), board) => self.cell(
                shape,
                board
                    .and_then(|board| board.chess_square(file, rank))
                    .into(),
                token,
            ),
        }
    }

    /// The cell or offset that two tokens stand for.
    pub(super) fn pair(&mut self, shape: ValueSpec, row: Range<usize>, col: Range<usize>) -> Value {
        let bytes = row.start..col.end;
        match (
            number(&self.text[row]).zip(number(&self.text[col])),
            shape.ty,
        ) {
            (Some((row, col)), Type::Cell) => self.cell(
                shape,
                self.board.and_then(|board| board.numbered(row, col)).into(),
                bytes,
            ),
            (numbers, _) => self.judged(
                shape,
                numbers.map(|(row, col)| Value::Offset(Offset::new(row, col))),
                bytes,
            ),
        }
    }

    fn cell(&mut self, shape: ValueSpec, cell: Value, bytes: Range<usize>) -> Value {
        match self.board {
            Some(board) if !cell.is_defined() => self.slip(
                DataError::found(self.text, bytes, "a cell of the board").with_help(board.extent()),
            ),
            None if !self.judges => cell,
            _ => self.judged(shape, Some(cell).filter(Value::is_defined), bytes),
        }
    }
}
