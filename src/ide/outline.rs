//! The declarations of a file, as an editor lists them.

use super::Draft;
use crate::lang::diagnostic::Span;
use crate::lang::resolve::{NameKind, Symbol};
use crate::lang::syntax::ast::{Declaration, DeclarationKind};
use crate::lang::syntax::parse_file;
use crate::render::words::brief;

const LONGEST_RULE: usize = 60;

#[derive(Debug)]
pub struct Heading {
    /// Never blank.
    pub name: String,
    pub detail: Option<String>,
    pub kind: NameKind,
    pub span: Span,
    pub name_span: Span,
    pub members: Vec<Heading>,
}

/// A param, as a form asks for it.
pub struct ParamField {
    pub name: String,
    /// These two as they are written.
    pub domain: Option<String>,
    pub default: String,
}

impl Draft {
    pub fn params(&self) -> Vec<ParamField> {
        let written = |span| self.sources.text(span).to_owned();
        let field = |declaration: &Declaration| match &declaration.kind {
            DeclarationKind::Param(param) => Some(ParamField {
                name: param.name.text.clone(),
                domain: param.domain.as_ref().map(|it| written(it.span)),
                default: written(param.value.span),
            }),
            _ => None,
        };
        self.file.declarations.iter().filter_map(field).collect()
    }

    pub fn cases(&self) -> Vec<&str> {
        let cases = self
            .file
            .declarations
            .iter()
            .filter_map(|it| match &it.kind {
                DeclarationKind::Case(case) => Some(case.name.text.as_str()),
                _ => None,
            });
        cases.collect()
    }

    /// The names of the files that its `use` lines ask for.
    pub fn uses(&self) -> Vec<String> {
        let own = parse_file(&self.source).0.declarations.into_iter();
        let names = own.filter_map(|it| match it.kind {
            DeclarationKind::Use(name) => Some(name.text),
            _ => None,
        });
        names.collect()
    }

    pub fn outline(&self) -> Vec<Heading> {
        let named = self
            .symbols
            .all
            .iter()
            .filter(|it| it.kind != NameKind::Local);
        let mut named = named.peekable();
        let mut headings = Vec::new();
        for (place, declaration) in self.file.declarations.iter().enumerate() {
            let mut own = std::iter::from_fn(|| named.next_if(|it| it.declaration == place));
            headings.extend(match own.next() {
                Some(symbol) => Some(Heading {
                    span: declaration.span.to(symbol.name.span),
                    members: own.map(|member| self.heading(member)).collect(),
                    ..self.heading(symbol)
                }),
                None => self.nameless(declaration),
            });
        }
        headings.retain(|it| it.span.is_in_main_file());
        headings.sort_by_key(|it| it.span);
        headings
    }

    fn heading(&self, symbol: &Symbol) -> Heading {
        Heading {
            name: symbol.name.text.clone(),
            detail: self.type_of(symbol),
            kind: symbol.kind,
            span: symbol.name.span,
            name_span: symbol.name.span,
            members: Vec::new(),
        }
    }

    fn nameless(&self, declaration: &Declaration) -> Option<Heading> {
        let span = declaration.span;
        let (kind, name_span) = match &declaration.kind {
            DeclarationKind::Broken(_) => return None,
            DeclarationKind::Case(case) => (NameKind::Case, case.name.span),
            _ => (NameKind::Rule, span),
        };
        Some(Heading {
            name: brief(
                self.sources.text(Span {
                    end: name_span.end,
                    ..span
                }),
                LONGEST_RULE,
            ),
            detail: None,
            kind,
            span,
            name_span,
            members: Vec::new(),
        })
    }
}
