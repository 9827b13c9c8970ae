//! The order in which declarations can be typed, and the cycles that leave none.

use super::codes;
use super::limits::MAX_DIAGNOSTICS;
use super::names::{Meaning, Names};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::resolve::{NameKind, Symbols};
use crate::lang::syntax::ast::{self, DeclarationKind, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
enum VisitState {
    NotYet,
    /// At this place on the path.
    Open(usize),
    Done,
}

struct Dependency<'a> {
    index: usize,
    name: &'a Name,
    /// The declarations that it mentions and that are still to be visited, last first.
    mentions: Vec<(usize, Span)>,
    /// The mention that is being followed.
    following: Span,
}

/// Every param, const, state variable and `def`, each after those that it mentions. The members
/// of a cycle are reported and marked as broken. Chains may be long, so this does not recurse.
pub fn dependencies_first<'a>(
    file: &'a ast::File,
    symbols: &Symbols,
    names: &mut Names<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<&'a DeclarationKind> {
    let kind = |index: usize| &file.declarations[index].kind;
    let mentions = |index: usize| {
        let uses = symbols.uses_in(file.declarations[index].span).rev();
        let uses = uses.filter(|(_, it)| it.kind != NameKind::Local);
        uses.map(|(span, it)| (it.declaration, span)).collect()
    };
    let mut visits = vec![VisitState::NotYet; file.declarations.len()];
    let mut order = Vec::new();
    for root in 0..visits.len() {
        let mut path: Vec<Dependency> = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(index) = next {
                match (visits[index], name_of(kind(index))) {
                    (VisitState::NotYet, Some(name)) => {
                        visits[index] = VisitState::Open(path.len());
                        path.push(Dependency {
                            index,
                            name,
                            mentions: mentions(index),
                            following: name.span,
                        });
                    }
                    (VisitState::Open(place), _) => break_cycle(&path[place..], names, diagnostics),
                    _ => {}
                }
            }
            let Some(step) = path.last_mut() else { break };
            next = step.mentions.pop().map(|(index, span)| {
                step.following = span;
                index
            });
            if next.is_none() {
                visits[step.index] = VisitState::Done;
                order.push(kind(step.index));
                path.pop();
            }
        }
    }
    order
}

fn name_of(kind: &DeclarationKind) -> Option<&Name> {
    let has_value = !matches!(kind, DeclarationKind::Enum { .. });
    kind.names().first().copied().filter(|_| has_value)
}

fn break_cycle(cycle: &[Dependency], names: &mut Names, diagnostics: &mut Vec<Diagnostic>) {
    let first = &cycle[0].name.text;
    if names.is_in_doubt(first) {
        return;
    }
    let has_room = diagnostics.len() < MAX_DIAGNOSTICS;
    if has_room {
        let links: Vec<_> = cycle
            .iter()
            .map(|step| (format!("`{}`", step.name.text), step.following))
            .collect();
        let is_recursion = names
            .get(first)
            .is_some_and(|declared| matches!(declared.meaning, Meaning::Def(_)));
        diagnostics.push(cycle_error(&links).with_help(if is_recursion {
            "a `def` may not call itself; write the repetition with `for` or `while`"
        } else {
            "give one of them a value that does not depend on the others"
        }));
    }
    for step in if has_room { cycle } else { &cycle[..1] } {
        if let Some(declared) = names.get_mut(&step.name.text) {
            declared.is_broken = true;
        }
    }
}

/// Each link is a thing, and the place where it needs the next.
pub fn cycle_error(links: &[(String, Span)]) -> Diagnostic {
    const MOST_SHOWN: usize = 20;
    let first = &links[0].0;
    let mut chain: Vec<_> = links
        .iter()
        .take(MOST_SHOWN)
        .map(|(name, _)| name.as_str())
        .collect();
    chain.extend((links.len() > MOST_SHOWN).then_some("…"));
    let mut error = Diagnostic::error(
        codes::CYCLE,
        format!("{first} depends on itself: {} → {first}", chain.join(" → ")),
    );
    for (index, (name, span)) in links.iter().enumerate().take(MOST_SHOWN) {
        error = error.with_label(
            *span,
            format!("{name} needs {}", links[(index + 1) % links.len()].0),
        );
    }
    error
}
