//! The words of a file that may be half written.

use pest::Parser;
use pest::unicode::XID_CONTINUE as is_word_part;

use super::ast::Name;
use super::parser::{Grammar, Rule};
use crate::lang::diagnostic::{Source, Span};

/// Stands for each byte of a comment or a literal.
const PROSE: char = '"';

/// A file's text with comments and literals blanked out. What a text inserts is code, and stays.
pub struct BlankedText {
    text: String,
    whole: Span,
    /// The ends of comments and of unclosed literals, where typing would add to them.
    open_ends: Vec<usize>,
    /// What was blanked out, in order, and whether it is a comment.
    pub passages: Vec<(Span, bool)>,
}

impl BlankedText {
    pub fn of(source: &Source) -> Self {
        let (mut text, mut open_ends) = (source.text.clone(), Vec::new());
        let mut passages = Vec::new();
        // A text that nests too deeply stays as it is.
        let pairs = Grammar::parse(Rule::prose, &source.text).into_iter();
        for pair in pairs.flat_map(|it| it.flatten()) {
            let bytes = pair.as_span().start()..pair.as_span().end();
            if matches!(pair.as_rule(), Rule::remark | Rule::no_quote) {
                open_ends.push(bytes.end);
            }
            match pair.as_rule() {
                Rule::prose => {}
                // What is typed after it is code.
                Rule::INSERT => text.replace_range(bytes, " "),
                rule => {
                    passages.push((source.span(bytes.clone()), rule == Rule::remark));
                    text.replace_range(bytes.clone(), &String::from(PROSE).repeat(bytes.len()));
                }
            }
        }
        Self {
            whole: source.span(0..text.len()),
            text,
            open_ends,
            passages,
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

/// The pieces of a text that lie between its comments.
pub fn without_comments(text: &str) -> Vec<&str> {
    let pairs = Grammar::parse(Rule::prose, text)
        .into_iter()
        .flat_map(|it| it.flatten());
    let (mut pieces, mut from) = (Vec::new(), 0);
    for comment in pairs.filter(|it| it.as_rule() == Rule::remark) {
        pieces.push(&text[from..comment.as_span().start()]);
        from = comment.as_span().end();
    }
    pieces.push(&text[from..]);
    pieces
}
