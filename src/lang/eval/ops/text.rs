//! Texts, chars, and conversions to and from ints.

use std::num::IntErrorKind;
use std::sync::LazyLock;

use regex::Regex;

use super::{Computed, Operations, Problem, mistyped};
use crate::lang::model::{Op, Type, Value};

impl Operations<'_, '_> {
    pub(super) fn on_text(&mut self, op: &Op, operands: &[Value]) -> Computed {
        match (op, operands) {
            (Op::Text(ty), [value]) => self.text(&self.printer().bare(value, ty)),
            (Op::Join(ty), [values]) => self.join(values, ty, ""),
            (Op::Join(ty), [values, separator]) => {
                self.join(values, ty, &self.printer().bare(separator, &Type::text()))
            }
            (Op::Upper | Op::Lower, [ch @ Value::Char(_)]) => Ok(change_case(op, ch)),
            (Op::Upper | Op::Lower, [text]) => {
                let chars = self.fuel.walk(text.elements())?;
                Ok(Value::list(chars.map(|ch| change_case(op, &ch))))
            }
            (Op::Code, &[Value::Char(ch)]) => Ok(Value::Int(u32::from(ch).into())),
            (Op::Char, &[Value::Int(code)]) => (u32::try_from(code).ok())
                .and_then(char::from_u32)
                .map(Value::Char)
                .ok_or(Problem::BadArgument("no character has this code")),
            (Op::Int, &[Value::Int(number)]) => Ok(Value::Int(number)),
            (Op::Int, &[Value::Bool(truth)]) => Ok(Value::Int(truth.into())),
            (Op::Int, &[Value::Member(position)]) => Ok(Value::Int(position.into())),
            (Op::Int, &[Value::Char(ch)]) => (ch.to_digit(10))
                .map(|digit| Value::Int(digit.into()))
                .ok_or(Problem::BadArgument(
                    "`int` takes a char from '0' to '9'; `code` takes any",
                )),
            (Op::ParseInt, [text]) => parse_int(self.string(text)?.trim()),
            (Op::Ints, [text]) => {
                let ints: Result<Vec<_>, _> =
                    numerals(&self.string(text)?).map(parse_int).collect();
                Ok(Value::list(ints?))
            }
            (Op::Split, [text]) => {
                self.weighed_texts(text, |it| it.split_whitespace().map(Value::text).collect())
            }
            (Op::Split, [text, separator]) => match &*self.string(separator)? {
                "" => Err(Problem::BadArgument("a separator may not be empty")),
                separator => {
                    self.weighed_texts(text, |it| it.split(separator).map(Value::text).collect())
                }
            },
            _ => mistyped(op, operands),
        }
    }

    fn string(&mut self, text: &Value) -> Result<String, Problem> {
        self.fuel.charge(text.len())?;
        Ok(self.printer().bare(text, &Type::text()))
    }

    fn weighed_texts(&mut self, text: &Value, split: impl Fn(&str) -> Vec<Value>) -> Computed {
        let pieces = split(&self.string(text)?);
        self.weighed(Value::list(pieces))
    }

    fn text(&mut self, text: &str) -> Computed {
        self.fuel.reserve(text.len() as u64)?;
        Ok(Value::text(text))
    }

    fn join(&mut self, values: &Value, ty: &Type, separator: &str) -> Computed {
        let mut joined = String::new();
        for (index, value) in self.fuel.walk(values.elements())?.enumerate() {
            if index > 0 {
                joined += separator;
            }
            joined += &self.printer().bare(&value, ty);
            if joined.len() as u64 > crate::lang::model::MAX_ELEMENTS {
                return Err(Problem::TooLarge);
            }
        }
        self.text(&joined)
    }
}

fn parse_int(numeral: &str) -> Computed {
    numeral
        .parse()
        .map(Value::Int)
        .map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Problem::Overflow,
            _ => Problem::BadArgument(
                "`int` takes a text that is one whole number; `ints` finds those in any",
            ),
        })
}

/// A hyphen after a letter or a digit is no sign, as in `2-4` or `room-7`.
fn numerals(text: &str) -> impl Iterator<Item = &str> {
    static NUMERAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\B-)?[0-9]+").expect("it is valid"));
    NUMERAL.find_iter(text).map(|it| it.as_str())
}

/// A char whose other case is several chars stays as it is.
fn change_case(op: &Op, value: &Value) -> Value {
    let &Value::Char(ch) = value else {
        mistyped(op, std::slice::from_ref(value))
    };
    let changed: Vec<char> = match op {
        Op::Upper => ch.to_uppercase().collect(),
        _ => ch.to_lowercase().collect(),
    };
    Value::Char(if let [single] = changed[..] {
        single
    } else {
        ch
    })
}
