//! What the words of a line that does not parse most likely mean.

use super::Draft;
use crate::lang::diagnostic::Span;
use crate::lang::reference::Topic;
use crate::lang::resolve::{NameKind, Referent, Symbol};
use crate::lang::syntax::ast::Name;

impl Draft {
    pub(super) fn guess_locals(&mut self) {
        for unread in self.symbols.unread.clone() {
            let Some(end) = unread.scope_end.filter(|_| unread.span.is_in_main_file()) else {
                continue;
            };
            // The spaces at the end of a broken line are where the next word is about to be typed.
            let after = self.code.after(end as usize);
            let end = end + (after.len() - after.trim_start().len()) as u32;
            for name in self.locals_in(unread.span) {
                if self.symbols.mention_at(name.span).is_none()
                    && matches!(self.guess(&name), Referent::BuiltIn(_))
                {
                    self.symbols.add(Symbol {
                        name,
                        kind: NameKind::Local,
                        declaration: unread.declaration,
                        scope: unread.span.start..=end,
                        hides: None,
                    });
                }
            }
        }
    }

    /// The words that stand where a local name is declared.
    fn locals_in(&self, span: Span) -> Vec<Name> {
        let (mut locals, mut is_in_pattern) = (Vec::new(), false);
        let mut earlier: [String; 2] = Default::default();
        for word in self.code.words_in(span) {
            let sign = self
                .code
                .before(word.span.start as usize)
                .trim_end()
                .chars()
                .last();
            let opens_parameters = sign == Some('(') && ["def", "move"].contains(&&*earlier[0]);
            let is_parameter = sign == Some(',') && self.next_word_is(&word, "in");
            is_in_pattern = ["let", "for", "draw"].contains(&&*earlier[1])
                || opens_parameters
                || is_parameter
                || is_in_pattern && sign == Some(',');
            earlier = [std::mem::take(&mut earlier[1]), word.text.clone()];
            locals.extend(is_in_pattern.then_some(word));
        }
        locals
    }

    fn next_word_is(&self, word: &Name, wanted: &str) -> bool {
        self.code
            .after(word.span.end as usize)
            .split_whitespace()
            .next()
            == Some(wanted)
    }

    /// Whether `offset` is in an `expect`.
    pub(super) fn reads_results(&self, offset: usize) -> bool {
        let line = self
            .code
            .before(offset)
            .rsplit(['\n', ';'])
            .next()
            .unwrap_or("");
        line.split([' ', '\t', '{']).any(|word| word == "expect")
    }

    /// Whether a declaration or a statement may begin at `offset`.
    pub(super) fn starts_line(&self, offset: usize) -> bool {
        let before = self.code.before(offset).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', ';', '{'])
    }

    /// For a word that the tree does not have: a keyword, or one in a broken line.
    pub(super) fn guess(&self, word: &Name) -> Referent {
        let (name, start) = (word.text.as_str(), word.span.start as usize);
        let is_unread = self
            .symbols
            .unread
            .iter()
            .any(|it| it.span.is_in_main_file() && it.span.to(word.span) == it.span);
        let is_keyword = self.starts_line(start) && Topic::Keyword.find(name).is_some();
        if !is_unread || is_keyword {
            Referent::BuiltIn(Topic::Keyword)
        } else if let Some(owner) = self.code.owner_before(start) {
            self.symbols.field(owner, name)
        } else if self.code.after(word.span.end as usize).starts_with('(') {
            self.symbols.function(name)
        } else if let Some(id) = self
            .symbols
            .locals_at(start)
            .find(|&it| self.symbols.all[it].name.text == name)
        {
            Referent::Symbol(id)
        } else if self.reads_results(start) && self.symbols.is_result(name) {
            Referent::BuiltIn(Topic::Result)
        } else {
            self.symbols.value(name)
        }
    }
}
