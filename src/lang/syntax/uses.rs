//! `use`: one tree from a file and those that it names.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ast::{Declaration, DeclarationKind, File, Name};
use super::{codes, parse_file};
use crate::lang::diagnostic::{Diagnostic, Source, Span};

const MOST_USED_FILES: usize = 100;

/// Opens the file that a source names. The same file must give the same source.
pub type FindFile<'a> = &'a mut dyn FnMut(&Source, &str) -> Result<Arc<Source>, Diagnostic>;

#[derive(Clone, Debug)]
pub struct UsedFile {
    pub source: Arc<Source>,
    /// The `use` line of the main file that leads to it.
    pub through: Span,
}

#[derive(Debug, Default)]
pub struct Linked {
    /// The declarations of a used file come before the line that names it.
    pub file: File,
    pub mistakes: Vec<Diagnostic>,
    pub used: Vec<UsedFile>,
    /// Whether a `use` failed, after which any name might be missing.
    pub is_incomplete: bool,
}

/// What a declaration is known by, when one of the using file takes its place.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Name(String),
    Move(String),
    Kind(&'static str),
}

pub fn link(source: &Source, find: FindFile) -> Linked {
    let mut linker = Linker {
        find,
        open: Vec::new(),
        linked: Linked::default(),
    };
    linker.linked.file.declarations = linker.declarations(source, None);
    linker.linked
}

/// For a text that is in no folder.
pub fn find_no_file(_: &Source, _: &str) -> Result<Arc<Source>, Diagnostic> {
    Err(Diagnostic::error(
        codes::BAD_USE,
        "only a puzzle in a file can use another",
    ))
}

struct Linker<'a> {
    find: FindFile<'a>,
    /// A place in each file whose `use` is being followed.
    open: Vec<Span>,
    linked: Linked,
}

impl Linker<'_> {
    fn declarations(&mut self, source: &Source, through: Option<Span>) -> Vec<Declaration> {
        let (file, mistakes) = parse_file(source);
        self.linked.mistakes.extend(mistakes);
        let mut all = Vec::new();
        for declaration in file.declarations {
            match &declaration.kind {
                DeclarationKind::Puzzle(_) | DeclarationKind::Case(_) if through.is_some() => {
                    continue;
                }
                DeclarationKind::Use(path) => {
                    self.open.push(declaration.span);
                    match self.used(source, path, through.unwrap_or(declaration.span)) {
                        Ok(used) => all.extend(used),
                        Err(mistake) => {
                            self.linked
                                .mistakes
                                .push(mistake.with_label(path.span, "named here"));
                            self.linked.is_incomplete = true;
                        }
                    }
                    self.open.pop();
                }
                _ => {}
            }
            all.push(declaration);
        }
        overridden(all, |it| it.span.source == source.id)
    }

    fn used(
        &mut self,
        user: &Source,
        path: &Name,
        through: Span,
    ) -> Result<Vec<Declaration>, Diagnostic> {
        let refusal = |message: String| Err(Diagnostic::error(codes::BAD_USE, message));
        if !path.text.ends_with(".puzzle") {
            return refusal("`use` takes a file whose name ends in `.puzzle`".into());
        }
        let source = (self.find)(user, &path.text)?;
        if self.open.iter().any(|it| it.source == source.id) {
            return refusal(format!(
                "`{}` uses itself, directly or through others",
                source.name
            ));
        }
        if self.linked.used.iter().any(|it| it.source.id == source.id) {
            return Ok(Vec::new());
        }
        if self.linked.used.len() == MOST_USED_FILES {
            return refusal(format!(
                "the puzzle is past the limit of {MOST_USED_FILES} used files"
            ));
        }
        self.linked.used.push(UsedFile {
            source: Arc::clone(&source),
            through,
        });
        Ok(self.declarations(&source, Some(through)))
    }
}

/// A file's own declaration goes where the one that it replaces was, to keep the order of moves
/// and of the state.
fn overridden(all: Vec<Declaration>, is_own: impl Fn(&Declaration) -> bool) -> Vec<Declaration> {
    if all.iter().all(&is_own) {
        return all;
    }
    let mut replacing = FxHashMap::default();
    for (place, own) in all.iter().enumerate().rev().filter(|it| is_own(it.1)) {
        replacing.extend(identities(&own.kind).into_iter().map(|it| (it, place)));
    }
    let replacement = |(place, it): (usize, &Declaration)| {
        let own = identities(&it.kind)
            .into_iter()
            .find_map(|it| replacing.get(&it).copied());
        own.filter(|_| !is_own(it)).unwrap_or(place)
    };
    let order = Vec::from_iter(all.iter().enumerate().map(replacement));
    let mut all = Vec::from_iter(all.into_iter().map(Some));
    order.into_iter().filter_map(|it| all[it].take()).collect()
}

fn identities(kind: &DeclarationKind) -> Vec<Identity> {
    match kind {
        DeclarationKind::Move(rule) => vec![Identity::Move(rule.name.text.clone())],
        DeclarationKind::Goal(_) => vec![Identity::Kind("goal")],
        _ => (kind
            .names()
            .into_iter()
            .map(|it| Identity::Name(it.text.clone())))
        .chain(kind.single().map(Identity::Kind))
        .collect(),
    }
}

/// The diagnostic for an editor that shows only the main file: places elsewhere become notes.
pub fn seen_from_main(diagnostic: Diagnostic, used: &[UsedFile]) -> Diagnostic {
    let file_of = |span: Span| used.iter().find(|it| it.source.id == span.source);
    let mut seen = diagnostic
        .clone()
        .keeping_places(|it| file_of(it).is_none());
    for (place, label) in diagnostic.labels.iter().enumerate() {
        if let Some(UsedFile { source, through }) = file_of(label.span) {
            let (line, _) = source.position(label.span.start);
            seen = seen.with_note(format!("{}:{line}: {}", source.name, label.text));
            if place == 0 && seen.labels.is_empty() {
                seen = seen.with_label(*through, "in a file that this brings in");
            }
        }
    }
    seen
}
