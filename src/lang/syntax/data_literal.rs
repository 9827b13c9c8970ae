//! Literals in data files: `[1, 2]`, `(3, 4)`, `"two words"`, `{a, b}`.

use std::ops::Range;

use pest::Parser;

use super::MAX_NESTING;
use super::json_literal::parse_json;
use super::literals::escaped;
use super::parser::{Grammar, Pair, Parts, Rule};

/// For what is not JSON. The parser takes about a hundred bytes for each value.
const MAX_LITERAL_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub kind: LiteralKind,
    /// In the text that was given to [`parse_literal`].
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LiteralKind {
    Number,
    Word,
    /// JSON's, which no type has a value for.
    Null,
    /// In quotes of either kind.
    Quoted(String),
    Tuple(Vec<Literal>),
    List(Vec<Literal>),
    Set(Vec<Literal>),
    Map(Vec<(Literal, Literal)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LiteralError {
    #[error("this is not a well-formed literal")]
    Malformed,
    #[error("this literal nests deeper than the limit of {MAX_NESTING} levels")]
    TooDeep,
    #[error("this literal does not end within the limit of {} MiB", MAX_LITERAL_BYTES >> 20)]
    TooLong,
}

/// Parses the literal at the offset `start`, leaving the rest.
pub fn parse_literal(text: &str, start: usize) -> Result<Literal, LiteralError> {
    if let Some(literal) = parse_json(text, start) {
        return Ok(literal);
    }
    let text = &text[start..];
    let head = &text[..text.floor_char_boundary(MAX_LITERAL_BYTES)];
    let mut pairs = Grammar::parse(Rule::lone_literal, head).map_err(|_| LiteralError::TooDeep)?;
    match pairs.next().and_then(|pair| Parts::of(pair).next()) {
        Some(pair) => literal(pair, start, 0),
        None if head.len() < text.len() && !closes(head) => Err(LiteralError::TooLong),
        None => Err(LiteralError::Malformed),
    }
}

/// Whether the bracket that `text` starts with is closed in it, at a glance.
fn closes(text: &str) -> bool {
    let mut open = 0;
    text.bytes().any(|byte| {
        open += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        open == 0
    })
}

fn literal(pair: Pair, offset: usize, depth: usize) -> Result<Literal, LiteralError> {
    if depth > MAX_NESTING {
        return Err(LiteralError::TooDeep);
    }
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let bytes = offset + pair.as_span().start()..offset + pair.as_span().end();
    let (mut items, mut entries) = (Vec::new(), Vec::new());
    let mut parts = Parts::of(pair);
    while let Some(item) = parts.next() {
        let item = literal(item, offset, depth + 1)?;
        match parts.accept(Rule::COLON) {
            Some(_) => entries.push((item, literal(parts.any(), offset, depth + 1)?)),
            None => items.push(item),
        }
    }
    let kind = match rule {
        Rule::literal_curly if items.is_empty() && !entries.is_empty() => LiteralKind::Map(entries),
        _ if !entries.is_empty() => return Err(LiteralError::Malformed),
        Rule::literal_curly => LiteralKind::Set(items),
        Rule::literal_square => LiteralKind::List(items),
        Rule::literal_round => LiteralKind::Tuple(items),
        Rule::literal_text => {
            LiteralKind::Quoted(unescape(&text[1..text.len() - 1]).ok_or(LiteralError::Malformed)?)
        }
        Rule::literal_number => LiteralKind::Number,
        _ => LiteralKind::Word,
    };
    Ok(Literal { kind, bytes })
}

fn unescape(text: &str) -> Option<String> {
    let mut chars = text.chars();
    let mut letters = String::new();
    while let Some(letter) = chars.next() {
        letters.push(if letter == '\\' {
            escaped(chars.next()?)?
        } else {
            letter
        });
    }
    Some(letters)
}
