//! What each word and literal is, for an editor that has no grammar of its own.

use serde::Serialize;

use super::Draft;
use crate::lang::diagnostic::Span;
use crate::lang::reference::Topic;
use crate::lang::resolve::{NameKind, Referent};
use crate::lang::syntax::ast::Name;
use crate::lang::syntax::{
    DECLARATION_WORDS, EXPRESSION_WORDS, FORMAT_WORDS, LINKING_WORDS, STATEMENT_WORDS, VARY_WORDS,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HighlightKind {
    Comment,
    Text,
    Number,
    Keyword,
    BuiltIn,
    Constant,
    State,
    /// A move or a `def`.
    Rule,
}

impl Draft {
    /// In order, and none within another. Local names and punctuation have none.
    pub fn highlights(&self) -> Vec<(Span, HighlightKind)> {
        let passages = self
            .code
            .passages
            .iter()
            .map(|&(span, is_comment)| match is_comment {
                true => (span, HighlightKind::Comment),
                false => (span, HighlightKind::Text),
            });
        let words = (self
            .code
            .words_in(self.source.span(0..self.source.text.len())))
        .filter_map(|word| Some((word.span, self.highlight(&word)?)));
        let mut all = Vec::from_iter(passages.chain(words));
        all.sort_by_key(|(span, _)| (span.start, !span.end));
        let mut end = 0;
        all.retain(|(span, _)| {
            let is_outermost = span.start >= end && span.start < span.end;
            end = end.max(span.end);
            is_outermost
        });
        all
    }

    fn highlight(&self, word: &Name) -> Option<HighlightKind> {
        let text = word.text.as_str();
        let keywords = [
            DECLARATION_WORDS,
            STATEMENT_WORDS,
            FORMAT_WORDS,
            VARY_WORDS,
            EXPRESSION_WORDS,
            LINKING_WORDS,
            &["expect"],
        ];
        let referent = self.symbols.mention_at(word.span);
        match referent.unwrap_or_else(|| self.guess(word)) {
            _ if text.starts_with(|it: char| it.is_ascii_digit()) => Some(HighlightKind::Number),
            Referent::Symbol(id) => match self.symbols.all[id].kind {
                NameKind::State => Some(HighlightKind::State),
                NameKind::Def | NameKind::Move => Some(HighlightKind::Rule),
                NameKind::Local => None,
                _ => Some(HighlightKind::Constant),
            },
            Referent::BuiltIn(topic) if topic != Topic::Keyword && topic.find(text).is_some() => {
                Some(HighlightKind::BuiltIn)
            }
            _ if keywords.iter().any(|it| it.contains(&text)) => Some(HighlightKind::Keyword),
            _ => Topic::Domain.find(text).map(|_| HighlightKind::BuiltIn),
        }
    }
}
