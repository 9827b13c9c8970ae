//! Name resolution: what a file declares, and what each name in it stands for. The checker and
//! the editor both go by this.

mod resolver;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::reference::{BuiltIn, Topic};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::Name;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Param,
    Const,
    State,
    Def,
    Enum,
    Member,
    Move,
    Local,
    Case,
    /// A declaration that names nothing, such as a goal.
    Rule,
    Function,
    Value,
    Field,
    Keyword,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: Name,
    pub kind: NameKind,
    /// The place of its declaration in the file.
    pub declaration: usize,
    /// The offsets at which a local name may be typed.
    pub scope: RangeInclusive<u32>,
    /// Of a local name, the local one that it hides.
    pub hides: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// A place in `Symbols::all`.
    Symbol(usize),
    /// Nothing of the file's. If it is anything, the reference has it under this topic.
    BuiltIn(Topic),
}

#[derive(Debug, Default)]
pub struct Symbols {
    pub all: Vec<Symbol>,
    /// All but moves and locals.
    pub declared: FxHashMap<String, usize>,
    /// Declarations included.
    pub mentions: BTreeMap<Span, Referent>,
    pub unread: Vec<Unread>,
}

/// Where a mistake of syntax hides what the words mean.
#[derive(Clone, Copy, Debug)]
pub struct Unread {
    pub span: Span,
    pub declaration: usize,
    /// Where the scope would end of a local name that it declares.
    pub scope_end: Option<u32>,
}

impl Symbols {
    pub fn add(&mut self, symbol: Symbol) -> usize {
        let id = self.all.len();
        if !matches!(symbol.kind, NameKind::Move | NameKind::Local) {
            self.declared.entry(symbol.name.text.clone()).or_insert(id);
        }
        self.mentions.insert(symbol.name.span, Referent::Symbol(id));
        self.all.push(symbol);
        id
    }

    /// The declaration of that name, if it is of this kind.
    pub fn find(&self, name: &str, kind: NameKind) -> Option<usize> {
        (self.declared.get(name).copied()).filter(|&id| self.all[id].kind == kind)
    }

    /// What a name stands for, if no local name or result is in the way.
    pub fn value(&self, name: &str) -> Referent {
        or_built_in(self.declared.get(name).copied(), Topic::Value)
    }

    /// Whether a name that is no local one stands for a result, where results can be read.
    pub fn is_result(&self, name: &str) -> bool {
        match Topic::Result.meaning(name) {
            Some(BuiltIn::Result(result)) => {
                result.hides_declarations() || !self.declared.contains_key(name)
            }
            _ => false,
        }
    }

    pub fn function(&self, name: &str) -> Referent {
        or_built_in(self.find(name, NameKind::Def), Topic::Function)
    }

    pub fn field(&self, owner: &str, name: &str) -> Referent {
        let member = self
            .find(owner, NameKind::Enum)
            .and(self.find(name, NameKind::Member));
        // Of a state as a value.
        let variable = || {
            self.find(name, NameKind::State)
                .filter(|_| Topic::Field.find(name).is_none())
        };
        or_built_in(member.or_else(variable), Topic::Field)
    }

    pub fn mention_at(&self, word: Span) -> Option<Referent> {
        self.mentions.get(&word).copied()
    }

    /// What the name at that place stands for, if the file declares it.
    pub fn symbol_at(&self, word: Span) -> Option<&Symbol> {
        match self.mention_at(word)? {
            Referent::Symbol(id) => Some(&self.all[id]),
            Referent::BuiltIn(_) => None,
        }
    }

    /// Each place within a span that names something of the file's, but for declarations.
    pub fn uses_in(&self, span: Span) -> impl DoubleEndedIterator<Item = (Span, &Symbol)> {
        let at = |offset| Span::new(span.source, offset..offset);
        let within = self
            .mentions
            .range(at(span.start as usize)..at(span.end as usize));
        let symbols = within.filter_map(|(&word, _)| Some((word, self.symbol_at(word)?)));
        symbols.filter(|(word, symbol)| *word != symbol.name.span)
    }

    pub fn mentions_of(&self, id: usize) -> impl Iterator<Item = Span> {
        let mentions = self.mentions.iter();
        mentions.filter_map(move |(&span, &it)| (it == Referent::Symbol(id)).then_some(span))
    }

    /// The local names in scope at a place of the main file, innermost first.
    pub fn locals_at(&self, offset: usize) -> impl Iterator<Item = usize> {
        (0..self.all.len()).rev().filter(move |&id| {
            let Symbol {
                name, kind, scope, ..
            } = &self.all[id];
            *kind == NameKind::Local
                && name.span.is_in_main_file()
                && scope.contains(&(offset as u32))
        })
    }
}

fn or_built_in(symbol: Option<usize>, topic: Topic) -> Referent {
    symbol.map_or(Referent::BuiltIn(topic), Referent::Symbol)
}
