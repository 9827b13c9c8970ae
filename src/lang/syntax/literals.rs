//! Building numbers, chars, texts and pictures.

use super::ast::{Expr, ExprKind, Name, PictureRow, TextPart};
use super::codes;
use super::parser::{Pair, Parsed, Parts, Rule, TreeBuilder};
use crate::lang::diagnostic::{Diagnostic, Span};

/// What a backslash and this letter stand for.
pub fn escaped(letter: char) -> Option<char> {
    match letter {
        'n' => Some('\n'),
        't' => Some('\t'),
        '\\' | '\'' | '"' => Some(letter),
        _ => None,
    }
}

impl TreeBuilder<'_> {
    pub fn integer(&self, pair: &Pair, negative: bool) -> Parsed<i64> {
        let (text, span) = (pair.as_str(), self.span(pair));
        let digits = text.replace('_', "");
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let mistake = Diagnostic::error(
                codes::BAD_NUMBER,
                format!("`{text}` is neither a number nor a name"),
            )
            .with_label(span, "an int is written with the digits 0 to 9");
            return Err(match foreign_number(&digits) {
                Some(value) => mistake
                    .with_help(format!("write `{value}`"))
                    .with_fix(span, value.to_string()),
                None => mistake
                    .with_help("a name cannot start with a digit, and a product needs its `*`"),
            });
        }
        let sign = if negative { "-" } else { "" };
        format!("{sign}{digits}").parse().map_err(|_| {
            Diagnostic::error(codes::BAD_NUMBER, "this number does not fit in an int")
                .with_label(span, "more than 64 bits")
                .with_help(format!("ints run from {} to {}", i64::MIN, i64::MAX))
        })
    }

    pub fn character(&self, pair: &Pair) -> Parsed<char> {
        let span = self.span(pair);
        let inside = inside(span, 1);
        let letters = self.unescape(inside)?;
        let mut chars = letters.chars();
        if let (Some(only), None) = (chars.next(), chars.next()) {
            return Ok(only);
        }
        let text = format!("\"{}\"", self.text(inside).replace('"', "\\\""));
        Err(
            Diagnostic::error(codes::BAD_TEXT, "single quotes hold exactly one character")
                .with_label(span, format!("this holds {}", letters.chars().count()))
                .with_help(format!("a text takes double quotes: `{text}`"))
                .with_fix(span, text),
        )
    }

    /// The name of the puzzle or a case, in which nothing is inserted.
    pub fn title(&self, pair: &Pair) -> Parsed<Name> {
        let span = self.span(pair);
        Ok(Name {
            text: single_braces(&self.unescape(inside(span, 1))?),
            span,
        })
    }

    pub fn quoted_text(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let parts = Parts::of(pair).map(|part| match part.as_rule() {
            Rule::insertion => self.expr(Parts::of(part).any()).map(TextPart::Insertion),
            _ => self.letters(self.span(&part)).map(TextPart::Letters),
        });
        Ok(Expr {
            kind: ExprKind::Text(parts.collect::<Parsed<_>>()?),
            span,
        })
    }

    fn letters(&self, span: Span) -> Parsed<String> {
        if let Some(at) = self.text(span).replace("}}", "  ").find('}') {
            let at = span.start as usize + at;
            let brace = self.source.span(at..at + 1);
            return Err(
                Diagnostic::error(codes::BAD_TEXT, "this `}` closes nothing")
                    .with_label(brace, "in a text, braces insert a value")
                    .with_help("write `}}` for the brace itself")
                    .with_fix(brace, "}}"),
            );
        }
        Ok(single_braces(&self.unescape(span)?))
    }

    fn unescape(&self, span: Span) -> Parsed<String> {
        let mut letters = String::new();
        let mut chars = self.text(span).char_indices();
        while let Some((at, letter)) = chars.next() {
            if letter != '\\' {
                letters.push(if letter == '\u{a0}' { ' ' } else { letter });
                continue;
            }
            let letter = chars.next().map_or(' ', |(_, letter)| letter);
            letters.push(escaped(letter).ok_or_else(|| {
                let start = span.start as usize;
                Diagnostic::error(codes::BAD_TEXT, format!("`\\{letter}` is not an escape"))
                    .with_label(
                        self.source.span(start + at..start + chars.offset()),
                        "unknown escape",
                    )
                    .with_help(r#"the escapes are `\n`, `\t`, `\\`, `\'` and `\"`"#)
            })?);
        }
        Ok(letters)
    }

    pub fn picture(&self, pair: &Pair) -> Vec<PictureRow> {
        let body = inside(self.span(pair), 3);
        let mut start = body.start as usize;
        let mut lines = Vec::new();
        for line in self.text(body).split('\n') {
            lines.push((start, line.trim_end()));
            start += line.len() + 1;
        }
        lines.pop_if(|(_, line)| line.is_empty());
        let blank_first = lines.first().is_some_and(|(_, line)| line.is_empty());
        let lines = &lines[usize::from(blank_first)..];

        let indentation = common_indentation(lines.iter().map(|(_, line)| *line));
        let row = |&(start, line): &(usize, &str)| {
            let skipped = line.char_indices().nth(indentation).map_or(0, |(at, _)| at);
            PictureRow {
                text: line[skipped..].chars().map(plain_space).collect(),
                span: self.source.span(start + skipped..start + line.len()),
            }
        };
        lines.iter().map(row).collect()
    }
}

/// A tab stays what it is: how many cells it would cover is anybody's guess.
fn plain_space(letter: char) -> char {
    if letter.is_whitespace() && letter != '\t' {
        ' '
    } else {
        letter
    }
}

/// How many characters of white space all the lines that are not blank start with alike.
fn common_indentation<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let indentation = |line: &'a str| {
        line.chars()
            .take_while(|letter| letter.is_whitespace())
            .map(plain_space)
    };
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    let first = lines.peek().copied().unwrap_or_default();
    let shared = |line| {
        indentation(first)
            .zip(indentation(line))
            .take_while(|(a, b)| a == b)
            .count()
    };
    lines.map(shared).min().unwrap_or(0)
}

fn inside(span: Span, quotes: u32) -> Span {
    Span {
        start: span.start + quotes,
        end: span.end - quotes,
        ..span
    }
}

fn single_braces(text: &str) -> String {
    text.replace("{{", "{").replace("}}", "}")
}

/// The value of `0xff`, `0b101`, `0o17` or `1e9`.
fn foreign_number(text: &str) -> Option<i64> {
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return i64::from_str_radix(digits, radix).ok();
        }
    }
    let (digits, exponent) = text.split_once(['e', 'E'])?;
    digits
        .parse::<i64>()
        .ok()?
        .checked_mul(10_i64.checked_pow(exponent.parse().ok()?)?)
}
