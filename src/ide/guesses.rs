//! What the words of a line that does not parse most likely mean.

use super::code::BlankedText;
use super::reference::{self, Topic};
use super::symbols::{NameKind, Referent, Symbols};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::Name;

pub struct GuessedName {
    pub name: Name,
    pub kind: NameKind,
    pub members: Vec<Name>,
}

impl BlankedText {
    /// What a broken declaration has got far enough to declare.
    pub fn declared_in(&self, span: Span) -> Option<GuessedName> {
        let mut words = self.words_in(span);
        let kind = match words.next()?.text.as_str() {
            "param" => NameKind::Param,
            "const" => NameKind::Const,
            "state" => NameKind::State,
            "def" => NameKind::Def,
            "move" => NameKind::Move,
            "enum" => NameKind::Enum,
            _ => return None,
        };
        Some(GuessedName {
            name: words.next()?,
            kind,
            members: words.take_while(|_| kind == NameKind::Enum).collect(),
        })
    }

    /// The words that stand where a local name is declared.
    pub fn locals_in(&self, span: Span) -> Vec<Name> {
        let (mut locals, mut is_in_pattern) = (Vec::new(), false);
        let mut earlier: [String; 2] = Default::default();
        for word in self.words_in(span) {
            let sign = self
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
        self.after(word.span.end as usize).split_whitespace().next() == Some(wanted)
    }

    /// Whether `offset` is in an `expect`.
    pub fn reads_results(&self, offset: usize) -> bool {
        let line = self.before(offset).rsplit(['\n', ';']).next().unwrap_or("");
        line.split([' ', '\t', '{']).any(|word| word == "expect")
    }

    /// Whether a declaration or a statement may begin at `offset`.
    pub fn starts_line(&self, offset: usize) -> bool {
        let before = self.before(offset).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', ';', '{'])
    }
}

impl Symbols {
    /// For a word that the tree does not have: a keyword, or one in a broken line.
    pub fn guess(&self, word: &Name, code: &BlankedText) -> Referent {
        let (name, start) = (word.text.as_str(), word.span.start as usize);
        let is_unread = self.unread.iter().any(|it| it.to(word.span) == *it);
        let is_keyword = code.starts_line(start) && reference::find(Topic::Keyword, name).is_some();
        if !is_unread || is_keyword {
            Referent::BuiltIn(Topic::Keyword)
        } else if let Some(owner) = code.owner_before(start) {
            self.field(owner, name)
        } else if code.after(word.span.end as usize).starts_with('(') {
            self.function(name)
        } else if let Some(id) = self
            .locals_at(start)
            .find(|&it| self.all[it].name.text == name)
        {
            Referent::Symbol(id)
        } else if code.reads_results(start) && reference::find(Topic::Result, name).is_some() {
            Referent::BuiltIn(Topic::Result)
        } else {
            self.value(name)
        }
    }
}
