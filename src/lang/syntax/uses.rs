//! `use`: one tree from a file and those that it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Declaration, DeclarationKind, File, Name, Pattern};
use super::{codes, parse_file};
use crate::lang::diagnostic::{Diagnostic, Source, SourceId, Sources, Span};

const MOST_USED_FILES: usize = 100;

/// Opens the file that a source names. The same file must give the same source.
pub type FindFile<'a> = &'a mut dyn FnMut(&Source, &str) -> Result<Arc<Source>, Diagnostic>;

/// Likewise for an editor, and adds the file to the sources unless it is among them.
pub type FindUsed =
    Arc<dyn Fn(&mut Sources, &Source, &str) -> Result<Arc<Source>, Diagnostic> + Send + Sync>;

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
    Vary(String),
    Kind(&'static str),
}

pub fn link(source: &Source, find: FindFile) -> Linked {
    let mut linker = Linker {
        find,
        open: Vec::new(),
        uses: FxHashSet::default(),
        linked: Linked::default(),
    };
    linker.read(source, None);
    let Linker {
        mut linked, uses, ..
    } = linker;
    if !uses.is_empty() {
        linked.file.declarations = overridden(linked.file.declarations, &uses);
    }
    linked
}

/// For a text that is in no folder.
pub fn find_no_file(_: &Source, _: &str) -> Result<Arc<Source>, Diagnostic> {
    Err(Diagnostic::error(
        codes::BAD_USE,
        "only a puzzle in a file can use another",
    ))
}

/// Each file with each that it uses, directly or not.
type Uses = FxHashSet<(SourceId, SourceId)>;

struct Linker<'a> {
    find: FindFile<'a>,
    /// The files whose `use` is being followed.
    open: Vec<SourceId>,
    uses: Uses,
    linked: Linked,
}

impl Linker<'_> {
    fn read(&mut self, source: &Source, through: Option<Span>) {
        let (file, mistakes) = parse_file(source);
        self.linked.mistakes.extend(mistakes);
        self.open.push(source.id);
        for declaration in file.declarations {
            match &declaration.kind {
                DeclarationKind::Puzzle(_) | DeclarationKind::Case(_) if through.is_some() => {
                    continue;
                }
                DeclarationKind::Use(path) => {
                    if let Err(mistake) =
                        self.follow(source, path, through.unwrap_or(declaration.span))
                    {
                        self.linked
                            .mistakes
                            .push(mistake.with_label(path.span, "named here"));
                        self.linked.is_incomplete = true;
                    }
                }
                _ => {}
            }
            self.linked.file.declarations.push(declaration);
        }
        self.open.pop();
    }

    fn follow(&mut self, user: &Source, path: &Name, through: Span) -> Result<(), Diagnostic> {
        let refusal = |message: String| Err(Diagnostic::error(codes::BAD_USE, message));
        if !path.text.ends_with(".puzzle") {
            return refusal("`use` takes a file whose name ends in `.puzzle`".into());
        }
        let source = (self.find)(user, &path.text)?;
        if self.open.contains(&source.id) {
            return refusal(format!(
                "`{}` uses itself, directly or through others",
                source.name
            ));
        }
        if self.linked.used.iter().all(|it| it.source.id != source.id) {
            if self.linked.used.len() == MOST_USED_FILES {
                return refusal(format!(
                    "the puzzle is past the limit of {MOST_USED_FILES} used files"
                ));
            }
            self.linked.used.push(UsedFile {
                source: Arc::clone(&source),
                through,
            });
            self.read(&source, Some(through));
        }
        let further = Vec::from_iter(
            self.uses
                .iter()
                .filter(|it| it.0 == source.id)
                .map(|it| it.1),
        );
        self.uses.extend(
            further
                .into_iter()
                .chain([source.id])
                .map(|it| (user.id, it)),
        );
        Ok(())
    }
}

/// A declaration goes where the one that it replaces was, to keep the order of moves and of the state.
fn overridden(mut all: Vec<Declaration>, uses: &Uses) -> Vec<Declaration> {
    // For each identity, its first declaration in each file.
    let mut firsts = FxHashMap::<Identity, BTreeMap<SourceId, usize>>::default();
    for (place, declaration) in all.iter().enumerate() {
        for identity in identities(&declaration.kind) {
            firsts
                .entry(identity)
                .or_default()
                .entry(declaration.span.source)
                .or_insert(place);
        }
    }
    let replacement = |identity: &Identity, file: SourceId| {
        let rivals = || firsts[identity].iter();
        let stands = |file| rivals().all(|it| !uses.contains(&(*it.0, file)));
        rivals()
            .find(|it| uses.contains(&(*it.0, file)) && stands(*it.0))
            .map(|it| *it.1)
    };
    let mut order = Vec::new();
    for (place, Declaration { kind, span }) in all.iter_mut().enumerate() {
        order.push(match kind {
            DeclarationKind::ConstParts { pattern, .. } => {
                blank_out(pattern, &|it| {
                    replacement(&Identity::Name(it.into()), span.source).is_some()
                });
                place
            }
            _ => (identities(kind)
                .iter()
                .find_map(|it| replacement(it, span.source)))
            .unwrap_or(place),
        });
    }
    let mut all = Vec::from_iter(all.into_iter().map(Some));
    order.into_iter().filter_map(|it| all[it].take()).collect()
}

fn blank_out(pattern: &mut Pattern, is_replaced: &impl Fn(&str) -> bool) {
    match pattern {
        Pattern::Name(name) if name.text != "_" && is_replaced(&name.text) => {
            name.text = "_".into()
        }
        Pattern::Name(_) => {}
        Pattern::Tuple(parts, _) => parts.iter_mut().for_each(|it| blank_out(it, is_replaced)),
    }
}

fn identities(kind: &DeclarationKind) -> Vec<Identity> {
    match kind {
        DeclarationKind::Move(rule) => vec![Identity::Move(rule.name.text.clone())],
        DeclarationKind::Vary(vary) => vec![Identity::Vary(vary.param.text.clone())],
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
