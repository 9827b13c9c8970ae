//! The words of a file, found without parsing it.

use crate::lang::diagnostic::{Source, Span};
use crate::lang::syntax::ast::Name;

/// Stands for each byte of a comment or a literal.
const PROSE: char = '"';

/// A file's text with comments and literals blanked out. What a text inserts is code, and stays.
pub struct BlankedText {
    text: String,
    whole: Span,
    /// The ends of comments and of unclosed literals, where typing would add to them.
    open_ends: Vec<usize>,
}

impl BlankedText {
    pub fn of(source: &Source) -> Self {
        let (mut text, mut open_ends) = (String::new(), Vec::new());
        let mut rest = source.text.as_str();
        // For each open brace, whether its `}` goes back into a text.
        let mut braces: Vec<bool> = Vec::new();
        while let Some(next) = rest.chars().next() {
            let prose = match next {
                '#' => Some((rest.find('\n').unwrap_or(rest.len()), LiteralEnd::Open)),
                '"' if let Some(picture) = rest.strip_prefix("\"\"\"") => {
                    let closed = picture
                        .find("\"\"\"")
                        .map(|at| (at + 6, LiteralEnd::Closed));
                    Some(closed.unwrap_or((rest.len(), LiteralEnd::Open)))
                }
                '"' | '\'' => Some(literal(rest, next)),
                '}' if braces.pop() == Some(true) => Some(literal(rest, '"')),
                _ => None,
            };
            let length = prose.map_or(next.len_utf8(), |(length, _)| length);
            match prose {
                Some(_) => text.extend(std::iter::repeat_n(PROSE, length)),
                None => text.push(next),
            }
            match (prose, next) {
                (Some((_, LiteralEnd::Open)), _) => open_ends.push(text.len()),
                (Some((_, LiteralEnd::Insertion)), _) => {
                    // Its `{` is no prose, since what is typed after it is code.
                    braces.push(true);
                    text.pop();
                    text.push(' ');
                }
                (None, '{') => braces.push(false),
                (None, '\n') => braces.clear(),
                _ => {}
            }
            rest = &rest[length..];
        }
        Self {
            whole: source.span(0..text.len()),
            text,
            open_ends,
        }
    }

    pub fn before(&self, offset: usize) -> &str {
        &self.text[..offset]
    }

    pub fn after(&self, offset: usize) -> &str {
        &self.text[offset..]
    }

    /// Whether what is typed here goes into a comment or a literal.
    pub fn is_in_prose(&self, offset: usize) -> bool {
        self.before(offset).ends_with(PROSE) && self.after(offset).starts_with([PROSE])
            || self.open_ends.contains(&offset)
    }

    /// Where the word that ends at `offset` starts, which is `offset` if none does.
    pub fn word_start(&self, offset: usize) -> usize {
        self.before(offset).trim_end_matches(is_word_part).len()
    }

    pub fn word_at(&self, offset: usize) -> Option<Name> {
        let after = self.after(offset);
        let end = offset + after.find(|it| !is_word_part(it)).unwrap_or(after.len());
        let bytes = self.word_start(offset)..end;
        (!bytes.is_empty()).then(|| Name {
            text: self.text[bytes.clone()].into(),
            span: Span::new(self.whole.source, bytes),
        })
    }

    /// The word before the `.` that `offset` follows. It is empty if the owner is no plain name.
    pub fn owner_before(&self, offset: usize) -> Option<&str> {
        let owner = self.before(offset).strip_suffix('.')?;
        (!owner.ends_with('.')).then(|| &owner[self.word_start(owner.len())..])
    }

    pub fn words_in(&self, span: Span) -> impl Iterator<Item = Name> {
        let mut from = span.start as usize;
        std::iter::from_fn(move || {
            let start = from + self.text.get(from..span.end as usize)?.find(is_word_part)?;
            let word = self.word_at(start)?;
            from = word.span.end as usize;
            Some(word)
        })
    }
}

fn is_word_part(letter: char) -> bool {
    pest::unicode::XID_CONTINUE(letter)
}

#[derive(Clone, Copy)]
enum LiteralEnd {
    Closed,
    Open,
    Insertion,
}

/// How far a stretch of a literal goes from its first character.
fn literal(rest: &str, quote: char) -> (usize, LiteralEnd) {
    let mut letters = rest.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\n' => return (at, LiteralEnd::Open),
            '\\' => drop(letters.next_if(|&(_, it)| it != '\n')),
            '{' if quote == '"' && letters.next_if(|&(_, it)| it == '{').is_none() => {
                return (at + 1, LiteralEnd::Insertion);
            }
            _ if letter == quote => return (at + 1, LiteralEnd::Closed),
            _ => {}
        }
    }
    (rest.len(), LiteralEnd::Open)
}
