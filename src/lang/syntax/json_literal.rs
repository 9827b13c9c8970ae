//! JSON as a literal of data, with the place of each value.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Deserializer, from_str};

use super::{Literal, LiteralKind};

/// Each level is parsed again for the places of its values. No type is this deep.
const MAX_DEPTH: usize = 32;

/// The JSON value at the offset `start`, if there is one.
pub fn parse_json(text: &str, start: usize) -> Option<Literal> {
    let mut values = Deserializer::from_str(&text[start..]).into_iter();
    literal(values.next()?.ok()?, text, 0)
}

/// `value` is borrowed from `text`.
fn literal(value: &RawValue, text: &str, depth: usize) -> Option<Literal> {
    let json = value.get();
    let start = json.as_ptr().addr() - text.as_ptr().addr();
    let inner = |value| literal(value, text, depth + 1);
    let kind = match json.as_bytes()[0] {
        _ if depth > MAX_DEPTH => return None,
        b'"' => LiteralKind::Quoted(from_str(json).ok()?),
        b'[' => {
            let items: Vec<&RawValue> = from_str(json).ok()?;
            let mut literals = Vec::with_capacity(items.len());
            for item in items {
                literals.push(inner(item)?);
            }
            LiteralKind::List(literals)
        }
        b'{' => {
            let entry = |(key, value)| {
                let value = inner(value)?;
                let (kind, bytes) = (LiteralKind::Quoted(key), value.bytes.clone());
                Some((Literal { kind, bytes }, value))
            };
            match from_str::<BTreeMap<String, &RawValue>>(json).ok()? {
                entries if entries.is_empty() => LiteralKind::Set(Vec::new()),
                entries => LiteralKind::Map(entries.into_iter().map(entry).collect::<Option<_>>()?),
            }
        }
        b'n' => LiteralKind::Null,
        b't' | b'f' => LiteralKind::Word,
        _ => LiteralKind::Number,
    };
    Some(Literal {
        kind,
        bytes: start..start + json.len(),
    })
}
