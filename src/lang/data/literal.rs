//! Reading values that are written in brackets or quotes.

use std::ops::Range;

use super::reader::{Nesting, Read, Reader};
use super::{DataError, ValueSpec, a_value_of, codes, normalized, plural};
use crate::lang::model::{Board, Map, Type, Value};
use crate::lang::syntax::{Literal, LiteralError, LiteralKind, parse_literal};

/// Whether a literal has the brackets that a value of the type would have.
pub(super) fn fits(literal: &Literal, ty: &Type) -> bool {
    let all = |items: &[Literal], ty| items.iter().all(|item| fits(item, ty));
    match (&literal.kind, ty) {
        (LiteralKind::Quoted(_) | LiteralKind::Null, _) => true,
        (LiteralKind::Number, Type::Int | Type::Bool | Type::Char) => true,
        (
            LiteralKind::Word,
            Type::Int | Type::Bool | Type::Char | Type::Enum(_) | Type::Cell | Type::Offset,
        ) => true,
        (LiteralKind::Number | LiteralKind::Word, _) => ty.is_text(),
        (LiteralKind::Tuple(items) | LiteralKind::List(items), Type::Cell | Type::Offset) => {
            items.len() == 2 && items.iter().all(|item| item.kind == LiteralKind::Number)
        }
        (LiteralKind::Tuple(items) | LiteralKind::List(items), Type::Tuple(types)) => {
            items.len() == types.len()
                && std::iter::zip(items, &**types).all(|(item, ty)| fits(item, ty))
        }
        (LiteralKind::List(items), Type::List(_)) if ty.is_text() => items.iter().all(
            |item| matches!(&item.kind, LiteralKind::Quoted(text) if text.chars().count() == 1),
        ),
        (
            LiteralKind::List(items) | LiteralKind::Set(items) | LiteralKind::Tuple(items),
            Type::List(item) | Type::Set(item),
        ) => !ty.is_text() && all(items, item),
        (LiteralKind::List(items) | LiteralKind::Set(items), Type::Map(key, item)) => {
            all(items, item) || **key == Type::Cell && are_rows(items, item)
        }
        (LiteralKind::Map(entries), Type::Map(key, item)) => entries
            .iter()
            .all(|(left, right)| fits(left, key) && fits(right, item)),
        _ => false,
    }
}

pub(super) fn are_rows(rows: &[Literal], item: &Type) -> bool {
    rows.iter().all(|row| match &row.kind {
        LiteralKind::List(items) => items.iter().all(|it| fits(it, item)),
        LiteralKind::Quoted(_) => *item == Type::Char,
        _ => false,
    })
}

/// The type of the first thing in a value that is written without brackets.
fn leading(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Tuple(parts) => parts.first(),
        Type::List(_) | Type::Set(_) | Type::Map(..) if !ty.is_text() => Some(ty.item()),
        _ => None,
    }
}

impl Reader<'_> {
    /// The literal at the cursor, if a bracket or quote stands there.
    pub(super) fn peek_literal(&self) -> Option<Result<Literal, LiteralError>> {
        self.rest()
            .starts_with(['(', '[', '{', '"', '\''])
            .then(|| parse_literal(self.text, self.at))
    }

    /// Reads the value, if all of it is written as one literal.
    pub(super) fn literal(
        &mut self,
        shape: ValueSpec,
        count: Option<u64>,
        standing: Nesting,
    ) -> Read<Option<Value>> {
        let start = self.at;
        self.has_more();
        // A table's quotes are gone already, so what is left of them is part of a text.
        let is_verbatim = self.is_table
            && shape.ty.mentions(&Type::Char)
            && (shape.ty.is_text() || !self.rest().starts_with('['));
        let value = match (!is_verbatim).then(|| self.peek_literal()).flatten() {
            None => None,
            Some(Ok(literal)) => self.whole_literal(&literal, shape, count, standing),
            Some(Err(error)) => self.tolerate(error, shape).map(|()| None)?,
        };
        match &value {
            Some(value) => self.pay_for(value.weight())?,
            None => self.at = start,
        }
        Ok(value)
    }

    /// A stray bracket may well start a token of characters, but else it is a broken literal.
    fn tolerate(&self, error: LiteralError, shape: ValueSpec) -> Read<()> {
        let first = std::iter::successors(Some(shape.ty), |ty| leading(ty))
            .last()
            .unwrap_or(shape.ty);
        let is_token = *first == Type::Char
            || first.is_text()
                && (self.rest().starts_with('\'')
                    || shape.ty.is_text() && !self.rest().starts_with('"'));
        let (bytes, expected) = (self.at..self.at + 1, a_value_of(shape.ty));
        match error {
            LiteralError::Malformed if is_token => Ok(()),
            LiteralError::Malformed => Err(DataError::new(bytes, expected, error.to_string())
                .with_help("close every bracket and quote, and put commas between the elements")),
            _ => {
                Err(DataError::new(bytes, expected, error.to_string())
                    .with_code(codes::DATA_TOO_LARGE))
            }
        }
    }

    fn whole_literal(
        &mut self,
        literal: &Literal,
        shape: ValueSpec,
        count: Option<u64>,
        standing: Nesting,
    ) -> Option<Value> {
        let inner: Vec<_> = std::iter::successors(leading(shape.ty), |ty| leading(ty)).collect();
        let textual = |ty: &Type| ty.is_text() || *ty == Type::Char;
        let could_be_first = inner.iter().any(|ty| fits(literal, ty));
        self.at = literal.bytes.end;
        let is_whole = match &literal.kind {
            LiteralKind::Quoted(text) => match inner.last() {
                Some(Type::Char) => text.chars().count() != 1,
                Some(first) if first.is_text() => false,
                Some(_) => self.ends_value(standing),
                None => true,
            },
            _ => fits(literal, shape.ty) && (!could_be_first || self.ends_value(standing)),
        };
        if !is_whole {
            let is_plain =
                could_be_first || textual(inner.last().unwrap_or(&shape.ty)) && !shape.is_open();
            return (!is_plain).then(|| {
                self.slip(DataError::found(
                    self.text,
                    literal.bytes.clone(),
                    a_value_of(shape.ty),
                ))
            });
        }
        let value = self.convert(literal, shape);
        let length = value.elements().len();
        Some(match count {
            Some(count) if count != length => {
                self.miscounted(literal.bytes.clone(), count, length, "element")
            }
            _ => value,
        })
    }

    /// Whether nothing follows that could belong to the value that was just read.
    fn ends_value(&self, standing: Nesting) -> bool {
        match standing {
            Nesting::Alone => self.rest().chars().all(|letter| self.is_separator(letter)),
            _ => self.at_line_end(),
        }
    }

    /// The value of a literal that fits.
    pub(super) fn convert(&mut self, literal: &Literal, shape: ValueSpec) -> Value {
        let bytes = literal.bytes.clone();
        match (&literal.kind, shape.ty) {
            (LiteralKind::Number | LiteralKind::Word, _) => self.word(shape, bytes, Nesting::Inner),
            (LiteralKind::Null, _) => self.judged(shape, None, bytes),
            (LiteralKind::Quoted(text), Type::Char) => {
                self.judged(shape, normalized(text).parse().ok().map(Value::Char), bytes)
            }
            (LiteralKind::Quoted(text), ty) if ty.is_text() => {
                self.judged(shape, Some(Value::text(&normalized(text))), bytes)
            }
            (LiteralKind::Quoted(text), _) => self.inside_quotes(&normalized(text), shape, bytes),
            (LiteralKind::Map(entries), _) => {
                let key = ValueSpec::any(shape.ty.element());
                let entries = entries.iter().map(|(left, right)| {
                    (self.convert(left, key), self.convert(right, shape.item()))
                });
                entries.collect::<Map>().into()
            }
            (LiteralKind::Tuple(items) | LiteralKind::List(items), Type::Cell | Type::Offset) => {
                self.pair(shape, items[0].bytes.clone(), items[1].bytes.clone())
            }
            (LiteralKind::Tuple(items) | LiteralKind::List(items), Type::Tuple(_)) => Value::tuple(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.convert(item, shape.part(index))),
            ),
            (LiteralKind::List(rows), Type::Map(_, item))
                if let Some(board) = shape.grid_of(self.board)
                    && are_rows(rows, item)
                    && (rows.len() == board.rows as usize
                        || !rows.iter().all(|row| fits(row, item))) =>
            {
                self.grid_of_rows(rows, shape, board, bytes)
            }
            (LiteralKind::Tuple(items) | LiteralKind::List(items) | LiteralKind::Set(items), _) => {
                self.in_order(
                    items,
                    matches!(literal.kind, LiteralKind::Set(_)),
                    shape,
                    bytes,
                )
            }
        }
    }

    fn inside_quotes(&mut self, text: &str, shape: ValueSpec, bytes: Range<usize>) -> Value {
        let mut inner = Reader::new(text, 0..text.len(), self.board);
        (inner.judges, inner.format) = (self.judges, self.format);
        inner.whole(shape, None).unwrap_or_else(|mut error| {
            error.bytes = bytes;
            self.slip(error)
        })
    }

    fn in_order(
        &mut self,
        items: &[Literal],
        is_set: bool,
        shape: ValueSpec,
        bytes: Range<usize>,
    ) -> Value {
        if !items.iter().all(|item| fits(item, shape.ty.item())) {
            return self.slip(DataError::found(self.text, bytes, "a value for each key"));
        }
        let mut values: Vec<_> = items
            .iter()
            .map(|item| self.convert(item, shape.item()))
            .collect();
        if is_set {
            values.sort();
            values.dedup();
        }
        match (shape.ty, shape.keys(self.board)) {
            (Type::List(_), _) => Value::list(values),
            (Type::Set(_), _) => Value::set(values),
            (_, Some(keys)) if keys.len() == values.len() as u64 => Map::new(keys, values).into(),
            (_, Some(keys)) => self.miscounted(bytes, keys.len(), values.len() as u64, "value"),
            (_, None) if values.is_empty() => Map::default().into(),
            (_, None) => self.slip(DataError::found(
                self.text,
                bytes,
                "a map written as `{key: value, …}`",
            )),
        }
    }

    fn grid_of_rows(
        &mut self,
        rows: &[Literal],
        shape: ValueSpec,
        board: &Board,
        bytes: Range<usize>,
    ) -> Value {
        if rows.len() != board.rows as usize {
            return self.miscounted(bytes, board.rows.into(), rows.len() as u64, "row");
        }
        let mut values = Vec::new();
        for (index, row) in (0..).zip(rows) {
            let items = self.row(row, shape.ty.item());
            if items.len() != board.cols as usize {
                return self.miscounted(
                    row.bytes.clone(),
                    board.cols.into(),
                    items.len() as u64,
                    "column",
                );
            }
            values.extend(
                (0..)
                    .zip(items)
                    .filter(|&(col, _)| board.at(index, col).is_some())
                    .map(|(_, item)| item),
            );
        }
        Map::new(shape.keys(self.board).expect("a grid has keys"), values).into()
    }

    /// The values of one of a list of rows. Some may be holes, which no domain need allow.
    pub(super) fn row(&mut self, row: &Literal, item: &Type) -> Vec<Value> {
        let mut values: Vec<_> = match &row.kind {
            LiteralKind::List(items) => items
                .iter()
                .map(|it| self.convert(it, ValueSpec::any(item)))
                .collect(),
            LiteralKind::Quoted(text) => normalized(text).chars().map(Value::Char).collect(),
            _ => unreachable!("`are_rows` allows nothing else"),
        };
        for value in &mut values {
            if let Value::Char(letter) = value {
                *letter = self.format.meaning(*letter);
            }
        }
        values
    }

    pub(super) fn miscounted(
        &mut self,
        bytes: Range<usize>,
        wanted: u64,
        found: u64,
        noun: &str,
    ) -> Value {
        self.slip(DataError::new(
            bytes,
            plural(wanted, noun),
            format!("found {found}"),
        ))
    }
}
