//! What to say of the word under the cursor, as Markdown.

use std::sync::LazyLock;

use regex::Regex;

use super::Draft;
use crate::lang::diagnostic::Span;
use crate::lang::reference::{ReferenceEntry, Topic};
use crate::lang::resolve::{NameKind, Referent, Symbol};
use crate::lang::syntax::ast::{DeclarationKind, Variable};
use crate::render::words::brief;

const MOST_LINES: usize = 24;
const LONGEST_LINE: usize = 200;

impl Draft {
    pub fn hover(&self, offset: usize) -> Option<(Span, String)> {
        let (span, target) = self.target_at(offset)?;
        let paragraphs = match target {
            Referent::Symbol(id) => self.describe(&self.symbols.all[id]),
            Referent::BuiltIn(topic) => built_in(topic, self.text(span.bytes())),
        };
        (!paragraphs.is_empty()).then(|| (span, paragraphs.join("\n\n")))
    }

    fn describe(&self, symbol: &Symbol) -> Vec<String> {
        let mut paragraphs = vec![fenced("wend", &self.signature(symbol))];
        if let Some(variable) = self.variable(symbol) {
            let worked = self.work_out(symbol);
            let (value, inherited) = worked.map_or((None, None), |it| (it.value, it.domain));
            let written = (variable.domain.as_ref()).map(|it| self.sources.text(it.span).into());
            paragraphs.extend(written.or(inherited).map(|domain| fact("Domain", &domain)));
            let heading = match symbol.kind {
                NameKind::Param => "Default",
                NameKind::State => "Start",
                _ => "Value",
            };
            paragraphs.extend(value.map(|value| fact(heading, &value)));
        }
        if !matches!(symbol.kind, NameKind::Local | NameKind::Member) {
            paragraphs.extend(self.comment_on(symbol).map(|it| fenced("text", &it)));
        }
        paragraphs
    }

    /// One line that says what it is, with its type where that is known.
    pub(super) fn signature(&self, symbol: &Symbol) -> String {
        let (name, declaration) = (&symbol.name, &self.file.declarations[symbol.declaration]);
        let up_to = |end| {
            self.sources
                .text(Span {
                    end,
                    ..declaration.span
                })
                .to_owned()
        };
        let head = match (symbol.kind, &declaration.kind) {
            (NameKind::Member, DeclarationKind::Enum { name: owner, .. }) => {
                format!("{}.{}", owner.text, name.text)
            }
            (NameKind::Local | NameKind::Member, _) => name.text.clone(),
            (NameKind::Enum, _) => up_to(declaration.span.end),
            (_, DeclarationKind::ConstParts { .. }) => format!("const {}", name.text),
            (NameKind::Move, DeclarationKind::Move(rule)) => up_to(rule.body.span.start),
            (NameKind::Def, DeclarationKind::Def(def)) if !def.parameters.is_empty() => {
                let parameters: Vec<_> = def.parameters.iter().map(|it| &*it.text).collect();
                format!("def {}({})", name.text, parameters.join(", "))
            }
            _ => up_to(name.span.end),
        };
        let head = brief(head.trim_end(), LONGEST_LINE);
        match self.type_of(symbol) {
            Some(ty) => format!("{head}: {ty}"),
            None => head,
        }
    }

    /// A `def` and its local names have a type for each way in which it is called.
    pub(super) fn type_of(&self, symbol: &Symbol) -> Option<String> {
        let types = self.checked.types.of(symbol.name.span);
        let types: Vec<_> = types.iter().map(ToString::to_string).collect();
        (!types.is_empty()).then(|| types.join(" or "))
    }

    fn variable(&self, symbol: &Symbol) -> Option<&Variable> {
        match &self.file.declarations[symbol.declaration].kind {
            _ if symbol.kind == NameKind::Local => None,
            DeclarationKind::Param(variable)
            | DeclarationKind::Const(variable)
            | DeclarationKind::State { variable, .. } => Some(variable),
            DeclarationKind::ConstParts { whole, .. } if whole.domain.is_none() => Some(whole),
            _ => None,
        }
    }

    /// The lines of comment just above its declaration.
    fn comment_on(&self, symbol: &Symbol) -> Option<String> {
        let span = self.file.declarations[symbol.declaration].span;
        let above = self.source_of(span).text[..span.start as usize]
            .trim_end_matches([' ', '\t'])
            .lines()
            .rev();
        let comments = above.map_while(|line| line.trim_start().strip_prefix('#'));
        let mut lines: Vec<_> = comments
            .map(|it| it.strip_prefix(' ').unwrap_or(it))
            .collect();
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

fn built_in(topic: Topic, name: &str) -> Vec<String> {
    let entries = topic.entries().filter(|entry| entry.name == name);
    (entries.flat_map(|entry| [fenced("wend", entry.usage), description(entry)])).collect()
}

pub(super) fn description(entry: &ReferenceEntry) -> String {
    // An editor has no page for a link to lead to.
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[([^\[\]]*)\]\([^)]*\)").expect("it is valid"));
    let fact = |&(heading, text): &(&str, &str)| {
        format!("**{heading}:** {}", LINK.replace_all(text, "$1"))
    };
    Vec::from_iter(entry.facts.iter().map(fact)).join("\n\n")
}

fn fact(heading: &str, text: &str) -> String {
    let text = text.trim_end_matches('\n');
    match text.contains(['\n', '`']) || text.trim().is_empty() {
        true => format!("**{heading}:**\n{}", fenced("text", text)),
        false => format!("**{heading}:** `{}`", brief(text, LONGEST_LINE)),
    }
}

/// A block of code, whose fence is longer than any that the text holds.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let mut lines: Vec<_> = text.lines().take(MOST_LINES + 1).collect();
    if let Some(excess) = lines.get_mut(MOST_LINES) {
        *excess = "…";
    }
    format!("{fence}{language}\n{}\n{fence}", lines.join("\n"))
}
