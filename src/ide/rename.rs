//! Renaming, which is refused unless every name in the file keeps its meaning.

use super::Draft;
use crate::lang::diagnostic::{Sources, Span};
use crate::lang::resolve::Referent;
use crate::lang::syntax::parse_expression;

impl Draft {
    /// The name at `offset`, if it is one that the file declares.
    pub fn renamable(&self, offset: usize) -> Option<Span> {
        self.symbol_at(offset).map(|(span, _)| span)
    }

    /// The places at which to write `name`, or else why not.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<Span>, String> {
        let (_, id) =
            (self.symbol_at(offset)).ok_or("only a name that this file declares can be renamed")?;
        if !is_name(name) {
            return Err(format!("`{name}` cannot be a name"));
        }
        let old = &self.symbols.all[id].name.text;
        let unread = self
            .symbols
            .unread
            .iter()
            .filter(|it| it.span.is_in_main_file());
        let mut unread = unread.flat_map(|it| self.code.words_in(it.span));
        if let Some(word) =
            unread.find(|it| it.text == *old && self.symbols.mention_at(it.span).is_none())
        {
            let (line, _) = self.source.position(word.span.start);
            return Err(format!(
                "`{old}` is also on line {line}, which cannot be read; mend that first"
            ));
        }
        let places: Vec<_> = self.symbols.mentions_of(id).collect();
        if let Some(&elsewhere) = places.iter().find(|it| !it.is_in_main_file()) {
            return Err(format!(
                "`{old}` is also in `{}`",
                self.source_of(elsewhere).name
            ));
        }
        let renamed = Self::new(
            &self.source.name,
            &self.replaced(&places, name),
            self.find_used.clone(),
        );
        if !renamed.targets().eq(self.targets()) || renamed.errors() > self.errors() {
            return Err(format!("`{name}` already means something else here"));
        }
        Ok(places)
    }

    pub(super) fn replaced(&self, places: &[Span], name: &str) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for place in places {
            text.extend([self.text(from..place.start as usize), name]);
            from = place.end as usize;
        }
        text + &self.source.text[from..]
    }

    fn targets(&self) -> impl Iterator<Item = Referent> {
        self.symbols.mentions.values().copied()
    }

    fn errors(&self) -> usize {
        self.diagnostics().iter().filter(|it| it.is_error()).count()
    }
}

fn is_name(text: &str) -> bool {
    let parsed = parse_expression(&Sources::default().add("", text));
    text != "_" && parsed.is_ok_and(|expr| expr.as_name() == Some(text))
}
