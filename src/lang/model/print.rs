//! Values as they are written.

use super::{Board, Cell, Offset, Type, Value};

/// A longer range prints as its two ends.
const LONGEST_SPELLED_RANGE: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub board: Option<&'a Board>,
}

impl Printer<'_> {
    /// A value that stands alone: a char or text has no quotes.
    pub fn bare(self, value: &Value, ty: &Type) -> String {
        match value {
            Value::Char(ch) => ch.to_string(),
            Value::List(chars) if ty.is_text() => text_of(chars),
            _ => self.quoted(value, ty),
        }
    }

    /// A value as it would be written in a puzzle.
    pub fn quoted(self, value: &Value, ty: &Type) -> String {
        let element = |element: Value| self.quoted(&element, ty.element());
        match value {
            Value::Undefined => "?".into(),
            Value::Bool(truth) => truth.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Char(ch) => quote(&ch.to_string(), '\''),
            Value::Member(index) => match ty {
                Type::Enum(declared) => declared.members[*index as usize].clone(),
                _ => unreachable!("a member was typed as {ty}"),
            },
            Value::Cell(cell) => self.cell(*cell),
            Value::Offset(offset) => offset_name(*offset),
            Value::Tuple(parts) => {
                let part = |(index, part)| self.quoted(part, ty.part(index));
                enclose('(', parts.iter().enumerate().map(part), ')')
            }
            Value::List(chars) if ty.is_text() => quote(&text_of(chars), '"'),
            Value::List(_) => enclose('[', value.elements().iter().map(element), ']'),
            Value::Set(set) if set.len() > LONGEST_SPELLED_RANGE && set.listed().is_empty() => {
                let range = set.as_range();
                range.map_or("board".into(), |(first, last)| format!("{first}..{last}"))
            }
            Value::Set(set) => enclose('{', set.iter().map(element), '}'),
            Value::Map(map) => {
                let entry =
                    |(key, item)| format!("{}: {}", element(key), self.quoted(item, ty.item()));
                enclose('{', map.entries().map(entry), '}')
            }
        }
    }

    pub fn cell(self, cell: Cell) -> String {
        match self.board {
            Some(board) if board.options.chess => {
                let file = char::from(b'a' + cell.col as u8);
                format!("{file}{}", board.rows - cell.row)
            }
            Some(board) => {
                let (row, col) = board.numbers(cell);
                format!("({row},{col})")
            }
            None => format!("({},{})", cell.row, cell.col),
        }
    }
}

fn offset_name(offset: Offset) -> String {
    match Offset::NAMED.iter().find(|(_, named)| *named == offset) {
        Some((name, _)) => (*name).into(),
        None => format!("({},{})", offset.row, offset.col),
    }
}

fn text_of(chars: &[Value]) -> String {
    let as_char = |value: &Value| match value {
        Value::Char(ch) => *ch,
        other => unreachable!("{other:?} was typed as a char"),
    };
    chars.iter().map(as_char).collect()
}

fn enclose(open: char, parts: impl Iterator<Item = String>, close: char) -> String {
    format!("{open}{}{close}", parts.collect::<Vec<_>>().join(", "))
}

fn quote(text: &str, mark: char) -> String {
    let mut quoted = String::from(mark);
    for ch in text.chars() {
        match ch {
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if ch == '\\' || ch == mark => quoted.extend(['\\', ch]),
            _ => quoted.push(ch),
        }
    }
    quoted.push(mark);
    quoted
}
