//! The texts that spans point into: the puzzle, data files, and expressions given in flags.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::lang::data::normalized;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(u32);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: SourceId, bytes: Range<usize>) -> Self {
        Self {
            source,
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }

    /// The least span that covers both.
    #[must_use]
    pub fn to(self, other: Self) -> Self {
        Self {
            source: self.source,
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    /// The puzzle is the first source that is read.
    pub fn is_in_main_file(self) -> bool {
        self.source == SourceId(0)
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct Source {
    pub id: SourceId,
    /// A path, or the flag that gave the text.
    pub name: String,
    pub text: String,
    /// The text as it was given, if it had to be normalized.
    pub given: Option<String>,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.id, bytes)
    }

    /// The line and column of a byte offset. Both count from 1, and columns count characters.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.line_starts[line - 1] as usize..offset as usize];
        (line, before.chars().count() + 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        self.push(name.into(), text.into(), None)
    }

    /// Adds a text in Unicode's form NFC.
    pub fn add_normalized(
        &mut self,
        name: impl Into<String>,
        given: impl Into<String>,
    ) -> Arc<Source> {
        let given = given.into();
        match normalized(&given) {
            Cow::Borrowed(_) => self.add(name, given),
            Cow::Owned(text) => self.push(name.into(), text, Some(given)),
        }
    }

    fn push(&mut self, name: String, text: String, given: Option<String>) -> Arc<Source> {
        let after_line_ends = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let source = Arc::new(Source {
            id: SourceId(self.0.len() as u32),
            name,
            given,
            line_starts: std::iter::once(0).chain(after_line_ends).collect(),
            text,
        });
        self.0.push(Arc::clone(&source));
        source
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.0[id.0 as usize]
    }

    pub fn find(&self, is_wanted: impl Fn(&Source) -> bool) -> Option<Arc<Source>> {
        self.0.iter().find(|it| is_wanted(it)).cloned()
    }

    /// In the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().map(|source| &**source)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.source).text[span.bytes()]
    }

    /// The line on which a span starts, counting from 1.
    pub fn line(&self, span: Span) -> usize {
        self.get(span.source).position(span.start).0
    }
}
