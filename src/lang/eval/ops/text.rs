//! Texts, chars, and conversions to and from ints.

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
            _ => mistyped(op, operands),
        }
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
