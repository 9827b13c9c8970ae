//! What an editor asks about a file, which may be half written. Places are byte offsets: only
//! `cli` knows the protocol.

mod completion;
mod findings;
mod guesses;
mod highlight;
mod hover;
mod outline;
mod rename;
#[cfg(test)]
mod tests;
mod values;

use std::ops::Range;
use std::sync::Arc;

use crate::lang::check::{self, Checked, Flags};
use crate::lang::diagnostic::{Diagnostic, Source, Sources, Span};
use crate::lang::resolve::{Referent, Symbols};
use crate::lang::syntax::{BlankedText, FindUsed, ast, link, seen_from_main};

pub use crate::lang::resolve::NameKind;
pub use findings::{fix_title, full_message};
pub use highlight::HighlightKind;
pub use outline::{Heading, ParamField};

/// One version of a file, parsed and with its names and types worked out as far as they can be.
pub struct Draft {
    source: Arc<Source>,
    /// That one, and those that it uses.
    sources: Sources,
    find_used: FindUsed,
    file: ast::File,
    code: BlankedText,
    symbols: Symbols,
    checked: Checked,
}

impl Draft {
    /// The lines of `text` must end in `\n` alone.
    pub fn new(path: &str, text: &str, find_used: FindUsed) -> Self {
        let mut sources = Sources::default();
        let source = sources.add(path, text);
        let linked = link(&source, &mut |user, name| {
            find_used(&mut sources, user, name)
        });
        let mut checked = check::check_linked(&source, &linked, &Flags::default());
        let diagnostics = checked.diagnostics.into_iter();
        checked.diagnostics = diagnostics
            .map(|it| seen_from_main(it, &linked.used))
            .collect();
        let mut draft = Self {
            sources,
            find_used,
            file: linked.file,
            code: BlankedText::of(&source),
            symbols: std::mem::take(&mut checked.symbols),
            checked,
            source,
        };
        draft.guess_locals();
        draft
    }

    /// Those of syntax, names and types.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.checked.diagnostics
    }

    /// Where the name at `offset` is declared.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        Some(self.symbols.all[self.symbol_at(offset)?.1].name.span)
    }

    /// The file that a span is in.
    pub fn source_of(&self, span: Span) -> &Source {
        self.sources.get(span.source)
    }

    /// Every place that names what the name at `offset` does, its declaration included.
    pub fn mentions(&self, offset: usize) -> Vec<Span> {
        let symbol = self.symbol_at(offset);
        symbol.map_or_else(Vec::new, |(_, id)| self.symbols.mentions_of(id).collect())
    }

    fn symbol_at(&self, offset: usize) -> Option<(Span, usize)> {
        match self.target_at(offset)? {
            (span, Referent::Symbol(id)) => Some((span, id)),
            _ => None,
        }
    }

    /// The word that `offset` is in or just after, and what it stands for.
    fn target_at(&self, offset: usize) -> Option<(Span, Referent)> {
        let word = self.code.word_at(offset)?;
        let exact = self.symbols.mention_at(word.span);
        let target = exact.unwrap_or_else(|| self.guess(&word));
        Some((word.span, target))
    }

    fn text(&self, bytes: Range<usize>) -> &str {
        &self.source.text[bytes]
    }
}
