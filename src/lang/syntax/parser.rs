//! The generated parser, and what the builders of the tree share.

use std::iter::Peekable;

use pest::Parser;
use pest::error::InputLocation;
use rustc_hash::FxHashSet;

use super::ast::Name;
use super::{MAX_FILE_BYTES, MAX_NESTING, codes};
use crate::lang::diagnostic::{Diagnostic, Source, Span};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/wend.pest"]
pub struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Parsed<T> = Result<T, Diagnostic>;

/// Past this many mistakes the text is hardly a puzzle, and more would not help.
const MAX_MISTAKES: usize = 100;

pub struct TreeBuilder<'a> {
    pub source: &'a Source,
    diagnostics: Vec<Diagnostic>,
    depth: usize,
    /// Reserved words that were declared as names: their uses are the same mistake.
    misused_words: FxHashSet<&'a str>,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            diagnostics: Vec::new(),
            depth: 0,
            misused_words: FxHashSet::default(),
        }
    }

    pub fn parse(&self, rule: Rule) -> Parsed<Pair<'a>> {
        let text = &self.source.text;
        if text.len() > MAX_FILE_BYTES {
            let message = format!(
                "`{}` is larger than the limit of {} MiB",
                self.source.name,
                MAX_FILE_BYTES >> 20
            );
            return Err(Diagnostic::error(codes::FILE_TOO_LARGE, message)
                .with_help("keep large data in a file of its own, and read it with `--input` or `--set name=@file`"));
        }
        match Grammar::parse(rule, text) {
            Ok(mut pairs) => Ok(pairs.next().expect("the rule gives a pair")),
            // The grammar accepts any text, so pest gives up only when the stack runs low.
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                Err(too_deep(
                    self.source.span(at..text.ceil_char_boundary(at + 1)),
                ))
            }
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(Diagnostic::span);
        self.diagnostics
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        let word = diagnostic.span().map_or("", |span| self.text(span));
        let repeated = diagnostic.code == codes::RESERVED_WORD && !self.misused_words.insert(word);
        let again_too_deep = diagnostic.code == codes::NESTED_TOO_DEEPLY
            && self
                .diagnostics
                .last()
                .is_some_and(|last| last.code == diagnostic.code);
        if !repeated && !again_too_deep && !self.has_given_up() {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.diagnostics.len() >= MAX_MISTAKES
    }

    pub fn mistakes_so_far(&self) -> usize {
        self.diagnostics.len()
    }

    pub fn is_misused(&self, word: &str) -> bool {
        self.misused_words.contains(word)
    }

    /// Builds something that lies `levels` deeper in the tree.
    pub fn nested<T>(
        &mut self,
        levels: usize,
        at: &Pair,
        build: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.depth + levels > MAX_NESTING {
            let start = at.as_span().start();
            return Err(too_deep(
                self.source
                    .span(start..self.source.text.ceil_char_boundary(start + 1)),
            ));
        }
        self.depth += levels;
        let built = build(self);
        self.depth -= levels;
        built
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.bytes()]
    }

    /// The span of a pair that ends in a token.
    pub fn span(&self, pair: &Pair) -> Span {
        self.source
            .span(pair.as_span().start()..pair.as_span().end())
    }

    /// The span of any pair, without the spaces and comment that pest skipped after it.
    pub fn trimmed_span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while !matches!(
            last.as_rule(),
            Rule::text | Rule::title | Rule::character | Rule::picture
        ) && let Some(inner) = last.clone().into_inner().next_back()
        {
            last = inner;
        }
        self.source
            .span(pair.as_span().start()..last.as_span().end())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name {
            text: pair.as_str().to_owned(),
            span: self.span(pair),
        }
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        codes::NESTED_TOO_DEEPLY,
        format!("this nests deeper than the limit of {MAX_NESTING} levels"),
    )
    .with_label(span, "too deep here")
    .with_note("each bracket, block, `else if` and operator of a chain counts as a level")
    .with_help("name some of the parts with `def`, or put the values in a list")
}

/// The children of a pair in which nothing is missing, in order.
pub struct Parts<'a>(Peekable<pest::iterators::Pairs<'a, Rule>>);

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner().peekable())
    }

    /// The next child, if it is of that rule.
    pub fn accept(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    /// The next child of that rule, passing over keywords.
    pub fn expect(&mut self, rule: Rule) -> Pair<'a> {
        self.all(rule).next().expect("the grammar requires it")
    }

    pub fn any(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires it")
    }

    pub fn all(&mut self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        self.filter(move |pair| pair.as_rule() == rule)
    }

    pub fn peek(&mut self) -> Option<&Pair<'a>> {
        self.0.peek()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}
