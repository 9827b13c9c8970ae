//! The words that may be typed at a place. The editor narrows them to those that match.

use rustc_hash::FxHashSet;

use super::Draft;
use super::hover::description;
use crate::lang::diagnostic::Span;
use crate::lang::reference::{ReferenceEntry, Topic};
use crate::lang::resolve::NameKind;
use crate::lang::syntax::ast::DeclarationKind;
use crate::lang::syntax::{
    DECLARATION_WORDS, EXPRESSION_WORDS, FORMAT_WORDS, LINKING_WORDS, STATEMENT_WORDS, VARY_WORDS,
};

#[derive(Debug)]
pub struct Completion {
    pub word: String,
    pub kind: NameKind,
    pub detail: Option<String>,
    /// Markdown.
    pub description: Option<String>,
}

impl Draft {
    /// The likeliest first.
    pub fn completions(&self, offset: usize) -> Vec<Completion> {
        if self.code.is_in_prose(offset) {
            return Vec::new();
        }
        let start = self.code.word_start(offset);
        let mut found = match self.code.owner_before(start) {
            Some(owner) => self.fields(owner),
            None => self.words(start),
        };
        let mut seen = FxHashSet::default();
        found.retain(|it| {
            seen.insert((
                it.word.clone(),
                matches!(it.kind, NameKind::Def | NameKind::Function),
            ))
        });
        found
    }

    fn fields(&self, owner: &str) -> Vec<Completion> {
        if let Some(id) = self.symbols.find(owner, NameKind::Enum) {
            let members = (id + 1..self.symbols.all.len())
                .take_while(|&it| self.symbols.all[it].kind == NameKind::Member);
            return members.map(|id| self.of_symbol(id)).collect();
        }
        let fields = Topic::Field.entries();
        let fields = fields.filter(|it| ["row", "col"].contains(&it.name) != (owner == "board"));
        fields.map(|it| of_entry(it, NameKind::Field)).collect()
    }

    fn words(&self, start: usize) -> Vec<Completion> {
        let is_earlier = |span: Span| span.is_in_main_file() && (span.start as usize) < start;
        let earlier = self
            .file
            .declarations
            .iter()
            .filter(|it| is_earlier(it.span));
        let declaration = earlier.max_by_key(|it| it.span);
        let so_far =
            declaration.map_or("", |it| &self.code.before(start)[it.span.start as usize..]);
        let is_open =
            |opener, closer| so_far.matches(opener).count() > so_far.matches(closer).count();
        let is_case = declaration.is_some_and(|it| matches!(it.kind, DeclarationKind::Case(_)));
        let starts_line = self.starts_line(start) && !is_open('(', ')') && !is_open('[', ']');
        let is_indented = self.code.before(start).ends_with([' ', '\t']);
        match (starts_line, is_open('{', '}')) {
            (true, false) if !is_indented || so_far.trim_end().ends_with(';') => {
                keywords(DECLARATION_WORDS).collect()
            }
            (true, true) if is_case => {
                let params = self.declared().filter(|it| it.kind == NameKind::Param);
                params.chain(keywords(&["expect"])).collect()
            }
            (true, true) if so_far.starts_with("input") => keywords(FORMAT_WORDS).collect(),
            (true, true) if so_far.starts_with("vary") => keywords(VARY_WORDS).collect(),
            (true, true) => (self.operands(start).chain(keywords(STATEMENT_WORDS))).collect(),
            _ => {
                let is_in_domain = so_far.contains(':')
                    && !so_far.contains(['=', '\n'])
                    && !so_far.starts_with("draw");
                let types = Topic::Domain.entries().filter(|_| is_in_domain);
                (types.map(|it| of_entry(it, NameKind::Keyword)))
                    .chain(self.operands(start))
                    .chain(
                        keywords(LINKING_WORDS)
                            .filter(|it| it.word != "moves" || so_far.starts_with("within")),
                    )
                    .collect()
            }
        }
    }

    /// In the order in which one name hides another.
    fn operands(&self, start: usize) -> impl Iterator<Item = Completion> {
        let reads_results = self.reads_results(start);
        let built_in = |topic: Topic, kind| topic.entries().map(move |it| of_entry(it, kind));
        (self.symbols.locals_at(start).map(|id| self.of_symbol(id)))
            .chain(built_in(Topic::Result, NameKind::Value).filter(move |_| reads_results))
            .chain(self.declared())
            .chain(built_in(Topic::Value, NameKind::Value))
            .chain(built_in(Topic::Function, NameKind::Function))
            .chain(keywords(EXPRESSION_WORDS))
    }

    fn declared(&self) -> impl Iterator<Item = Completion> {
        let is_value =
            |&id: &usize| !matches!(self.symbols.all[id].kind, NameKind::Move | NameKind::Local);
        (0..self.symbols.all.len())
            .filter(is_value)
            .map(|id| self.of_symbol(id))
    }

    fn of_symbol(&self, id: usize) -> Completion {
        let symbol = &self.symbols.all[id];
        Completion {
            word: symbol.name.text.clone(),
            kind: symbol.kind,
            detail: Some(self.signature(symbol)),
            description: None,
        }
    }
}

fn keywords(words: &[&str]) -> impl Iterator<Item = Completion> {
    words.iter().map(|&word| match Topic::Keyword.find(word) {
        Some(entry) => of_entry(entry, NameKind::Keyword),
        None => Completion {
            word: word.into(),
            kind: NameKind::Keyword,
            detail: None,
            description: None,
        },
    })
}

fn of_entry(entry: &'static ReferenceEntry, kind: NameKind) -> Completion {
    Completion {
        word: entry.name.into(),
        kind,
        detail: Some(entry.usage.into()),
        description: Some(description(entry)),
    }
}
