//! A cursor in data, which reads one value after another.

use std::ops::Range;
use std::sync::Arc;

use super::format::UNDECLARED;
use super::table::{EMPTY, PADDING, ends_field, is_empty_field};
use super::{DataError, Document, Format, ValueSpec, codes};
use crate::lang::model::{Board, MAX_ELEMENTS, Type, Value};

pub(super) type Read<T = Value> = Result<T, DataError>;

/// Where a value stands, which decides where a list without a length ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nesting {
    /// It is all the data.
    Alone,
    /// It is one param of `input`.
    InRound,
    Inner,
    /// In a grid or a list of fixed length.
    InRow,
}

/// A mistake after which it is still clear where the value ends is a *slip*: reading goes on, and
/// the first is kept. Any other is returned as an error.
pub struct Reader<'a> {
    /// Cut off where reading must stop, so that offsets are those of the whole data.
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) board: Option<&'a Arc<Board>>,
    pub(super) document: Option<&'a Document>,
    pub(super) format: &'a Format,
    /// Whether the text is CSV or TSV, as `table` has rewritten it.
    pub(super) is_table: bool,
    /// Whether the empty fields at the end of a table's row are values.
    pub(super) keeps_padding: bool,
    /// Whether a value outside its domain, or a cell without a board, is a slip.
    pub(super) judges: bool,
    /// A semicolon may be part of a text, so it separates only where none is read.
    semicolon_separates: bool,
    pub(super) slip: Option<DataError>,
    /// What is wrong if the tokens do not turn out to flow freely over the lines.
    pub(super) doubt: Option<DataError>,
    /// Where the last value ended, if it was read a character at a time.
    pub(super) packed_end: Option<usize>,
    pub(super) open_ended: bool,
    values_read: u64,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, bytes: Range<usize>, board: Option<&'a Arc<Board>>) -> Self {
        Self {
            text: &text[..bytes.end],
            at: bytes.start,
            board,
            document: None,
            format: &UNDECLARED,
            is_table: false,
            keeps_padding: false,
            doubt: None,
            judges: true,
            semicolon_separates: true,
            slip: None,
            packed_end: None,
            open_ended: false,
            values_read: 0,
        }
    }

    /// A fresh reader of the same kind, for a part of the text.
    pub(super) fn within(&self, bytes: Range<usize>) -> Self {
        Self {
            document: self.document,
            format: self.format,
            is_table: self.is_table,
            judges: self.judges,
            semicolon_separates: self.semicolon_separates,
            ..Self::new(self.text, bytes, self.board)
        }
    }

    /// Takes values as the data gives them, whatever their domains allow.
    #[must_use]
    pub fn lenient(mut self) -> Self {
        self.judges = false;
        self
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn take_slip(&mut self) -> Option<DataError> {
        self.slip.take()
    }

    pub fn take_doubt(&mut self) -> Option<DataError> {
        self.doubt.take()
    }

    /// Whether it took a blank line or a title to end something that was read.
    pub fn was_open_ended(&self) -> bool {
        self.open_ended
    }

    /// Reads one value that is all the data, of `count` elements if that is given.
    pub fn whole(mut self, shape: ValueSpec, count: Option<u64>) -> Result<Value, DataError> {
        let value = self.outermost(shape, count, Nesting::Alone);
        self.conclude(value)
    }

    /// Reads one param of a round of `input`. Look for a slip afterwards.
    pub fn item(&mut self, shape: ValueSpec, count: Option<u64>) -> Result<Value, DataError> {
        self.outermost(shape, count, Nesting::InRound)
    }

    /// Passes over separators, and says whether anything follows them.
    pub fn has_more(&mut self) -> bool {
        self.skip_while(Self::is_separator);
        !self.rest().is_empty()
    }

    /// Whether only separators are left of the line.
    pub fn at_line_end(&self) -> bool {
        self.rest()
            .chars()
            .find(|&letter| letter == '\n' || !self.is_separator(letter))
            .is_none_or(|letter| letter == '\n')
    }

    /// The error for data that is left over, if there is any.
    pub fn excess(&mut self) -> Option<DataError> {
        self.keeps_padding = false;
        let token = self.peek_field()?;
        Some(DataError::found(self.text, token, "no more data").with_code(codes::EXCESS_DATA))
    }

    pub(super) fn conclude<T>(mut self, read: Read<T>) -> Read<T> {
        if let Some(slip) = self.slip.take() {
            return Err(slip);
        }
        let value = read?;
        self.excess().map_or(Ok(value), Err)
    }

    fn outermost(&mut self, shape: ValueSpec, count: Option<u64>, standing: Nesting) -> Read {
        self.semicolon_separates = !shape.ty.mentions(&Type::Char);
        let start = self.at;
        let value = self.value(shape, count, standing)?;
        if standing == Nesting::InRound {
            self.realign_packed(start);
        }
        Ok(value)
    }

    pub(super) fn value(
        &mut self,
        shape: ValueSpec,
        count: Option<u64>,
        standing: Nesting,
    ) -> Read {
        self.pay_for(1)?;
        if let Some(value) = self.literal(shape, count, standing)? {
            return Ok(value);
        }
        let length = count.or(shape.fixed_length());
        match shape.ty {
            Type::Tuple(parts) => self.tuple(shape, parts.len()),
            Type::Map(..) => self.map(shape),
            Type::List(_) if shape.ty.is_text() && length.is_none() => self.scalar(shape, standing),
            Type::List(_) => self.elements(shape, length, standing).map(Value::list),
            Type::Set(_) => self.elements(shape, length, standing).map(Value::set),
            _ => self.scalar(shape, standing),
        }
    }

    fn tuple(&mut self, shape: ValueSpec, parts: usize) -> Read {
        let part = |index: usize| {
            let part = shape.part(index);
            let follows_on_the_line = index > 0 && !shape.part(index - 1).is_open();
            if part.is_open() && follows_on_the_line && self.at_line_end() {
                return Ok(if matches!(part.ty, Type::Set(_)) {
                    Value::set([])
                } else {
                    Value::list([])
                });
            }
            // A first row that is filled out with empty fields is sooner a title than data.
            if self.is_table
                && part.ty.is_text()
                && index > 0
                && self.text[..self.at].trim_start().contains('\n')
            {
                self.skip_while(|_, letter| letter == ' ');
                if self.rest().starts_with(PADDING) {
                    self.at += 1;
                    let empty = self.word(part, self.at - 1..self.at, Nesting::Inner);
                    return Ok(self.unless_left_empty(empty));
                }
            }
            let value = self.value(part, None, Nesting::Inner)?;
            Ok(match self.is_table && part.ty.is_text() {
                true => self.unless_left_empty(value),
                false => value,
            })
        };
        (0..parts).map(part).collect::<Read<_>>().map(Value::Tuple)
    }

    /// A tuple's empty field is as often a missing value as an empty text, unless it has quotes.
    fn unless_left_empty(&mut self, text: Value) -> Value {
        let (mark, written) = (
            self.at.saturating_sub(1)..self.at,
            self.document.map_or("", |it| &it.source.text),
        );
        let is_mark = self.text.get(mark.clone()).is_some_and(is_empty_field);
        if !is_mark
            || written[..mark.start].ends_with("\"\"")
            || written[mark.end..].starts_with("\"\"")
        {
            return text;
        }
        let error = DataError::new(mark, "a text", "the field is empty");
        self.slip(error.with_help("fill it in or remove the row; write `\"\"` for an empty text"))
    }

    pub(super) fn pay_for(&mut self, values: u64) -> Read<()> {
        self.values_read += values;
        if self.values_read <= MAX_ELEMENTS {
            return Ok(());
        }
        Err(too_many_values(self.last_visible()))
    }

    /// Notes a slip, and gives a stand-in for the value.
    pub(super) fn slip(&mut self, error: DataError) -> Value {
        self.slip.get_or_insert(error);
        Value::Undefined
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn is_separator(&self, letter: char) -> bool {
        if self.is_table {
            return letter.is_whitespace() && !(letter == PADDING && self.keeps_padding)
                || matches!(letter, '\u{feff}' | '\u{200b}');
        }
        letter.is_whitespace()
            || matches!(letter, ',' | '，' | '、' | '\u{feff}' | '\u{200b}')
            || self.semicolon_separates && matches!(letter, ';' | '；')
    }

    pub(super) fn skip_while(&mut self, test: impl Fn(&Self, char) -> bool) {
        self.at += self
            .rest()
            .find(|letter| !test(self, letter))
            .unwrap_or(self.rest().len());
    }

    pub(super) fn peek_token(&mut self) -> Option<Range<usize>> {
        self.peek_until(|reader, letter| {
            reader.is_separator(letter) || reader.is_table && matches!(letter, EMPTY | PADDING)
        })
    }

    /// The next field of a table, spaces and all. In other data, the next token.
    pub(super) fn peek_field(&mut self) -> Option<Range<usize>> {
        match self.is_table {
            true => self.peek_until(|_, letter| ends_field(letter)),
            false => self.peek_token(),
        }
    }

    fn peek_until(&mut self, is_end: impl Fn(&Self, char) -> bool) -> Option<Range<usize>> {
        let rest = self.has_more().then(|| self.rest())?;
        let length = match self.is_table && is_empty_field(rest) {
            true => 1,
            false => {
                let end = rest.find(|letter| is_end(self, letter));
                rest[..end.unwrap_or(rest.len())].trim_end().len()
            }
        };
        Some(self.at..self.at + length)
    }

    pub(super) fn token(&mut self, expected: impl FnOnce() -> String) -> Read<Range<usize>> {
        let token = self
            .peek_token()
            .ok_or_else(|| self.ends_early(expected(), ""))?;
        self.at = token.end;
        Ok(token)
    }

    /// The end of the line that the cursor is on.
    pub(super) fn line_end(&self) -> usize {
        self.rest()
            .find('\n')
            .map_or(self.text.len(), |length| self.at + length)
    }

    pub(super) fn ends_early(&self, expected: String, progress: &str) -> DataError {
        DataError::new(
            self.last_visible(),
            expected,
            format!("the data ends{progress}"),
        )
        .with_code(codes::DATA_ENDS_EARLY)
    }

    /// The last visible character before the cursor.
    pub(super) fn last_visible(&self) -> Range<usize> {
        let end = self.text[..self.at].trim_end().len();
        self.text.floor_char_boundary(end.saturating_sub(1))..end
    }
}

pub(super) fn too_many_values(bytes: Range<usize>) -> DataError {
    DataError::new(
        bytes,
        format!("at most {MAX_ELEMENTS} values, which is the limit"),
        "there are more",
    )
    .with_code(codes::DATA_TOO_LARGE)
}
