//! The declarations of a file, as an editor lists them.

use super::Draft;
use crate::lang::diagnostic::Span;
use crate::lang::resolve::{NameKind, Symbol};
use crate::lang::syntax::ast::{Declaration, DeclarationKind};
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

impl Draft {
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
