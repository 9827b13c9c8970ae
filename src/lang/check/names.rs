//! The names that a file declares.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::Checker;
use super::codes;
use super::limits::MAX_DIAGNOSTICS;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{ConstantId, Enum, Set, Value, VariableId};
use crate::lang::syntax::ast::{self, DeclarationKind, DefBody, Name, StatementKind};
use crate::lang::syntax::nearest;

#[derive(Clone)]
pub enum Meaning<'a> {
    Param(ConstantId),
    Const(ConstantId),
    State(VariableId),
    Def(&'a ast::Def),
    /// With the set of its members.
    Enum(Arc<Enum>, Value),
    Member(Arc<Enum>, u32),
}

pub struct Declared<'a> {
    pub name: &'a Name,
    pub meaning: Meaning<'a>,
    pub is_used: bool,
    /// Its mistake has been reported, so its uses go unchecked.
    pub is_broken: bool,
}

#[derive(Default)]
pub struct Names<'a> {
    declared: FxHashMap<&'a str, Declared<'a>>,
    /// What broken declarations may have meant to declare.
    doubtful: FxHashSet<&'a str>,
    pub moves: FxHashMap<&'a str, Span>,
    pub board: Option<&'a ast::Board>,
    pub board_is_doubtful: bool,
    pub constant_count: usize,
    variable_count: usize,
}

impl<'a> Names<'a> {
    pub fn of(file: &'a ast::File, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut names = Self::default();
        let (mut cases, mut singles) = (FxHashMap::default(), FxHashMap::default());
        for declaration in &file.declarations {
            let mut mistakes = Vec::new();
            for (name, meaning) in names.meanings(&declaration.kind) {
                mistakes.extend(names.declare(name, meaning));
            }
            mistakes.extend(match &declaration.kind {
                DeclarationKind::Move(rule) => {
                    once(&mut names.moves, &rule.name.text, rule.name.span, |it| {
                        format!("move named `{it}`")
                    })
                }
                DeclarationKind::Case(case) => {
                    once(&mut cases, &case.name.text, case.name.span, |it| {
                        format!("case named \"{it}\"")
                    })
                }
                kind => (kind.single())
                    .and_then(|what| once(&mut singles, what, declaration.span, str::to_owned)),
            });
            diagnostics.extend(
                mistakes
                    .into_iter()
                    .take(MAX_DIAGNOSTICS.saturating_sub(diagnostics.len())),
            );
            match &declaration.kind {
                DeclarationKind::Board(board) => names.board = names.board.or(Some(board)),
                DeclarationKind::Broken(words) => names.doubt(words),
                _ => {}
            }
        }
        names
    }

    fn meanings(&mut self, kind: &'a DeclarationKind) -> Vec<(&'a Name, Meaning<'a>)> {
        let next = |count: &mut usize| std::mem::replace(count, *count + 1);
        match kind {
            DeclarationKind::Param(it) => vec![(
                &it.name,
                Meaning::Param(ConstantId(next(&mut self.constant_count))),
            )],
            DeclarationKind::Const(_) | DeclarationKind::ConstParts { .. } => {
                (kind.names().into_iter())
                    .map(|name| {
                        (
                            name,
                            Meaning::Const(ConstantId(next(&mut self.constant_count))),
                        )
                    })
                    .collect()
            }
            DeclarationKind::State { variable, .. } => {
                vec![(
                    &variable.name,
                    Meaning::State(VariableId(next(&mut self.variable_count))),
                )]
            }
            DeclarationKind::Def(def) => vec![(&def.name, Meaning::Def(def))],
            DeclarationKind::Enum { name, members } => {
                let texts = members.iter().map(|member| member.text.clone()).collect();
                let declared = Arc::new(Enum {
                    name: name.text.clone(),
                    members: texts,
                });
                let all = Value::Set(Set::ascending((0..members.len() as u32).map(Value::Member)));
                let members = (0..)
                    .zip(members)
                    .map(|(at, member)| (member, Meaning::Member(Arc::clone(&declared), at)));
                std::iter::once((name, Meaning::Enum(Arc::clone(&declared), all)))
                    .chain(members)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn declare(&mut self, name: &'a Name, meaning: Meaning<'a>) -> Option<Diagnostic> {
        if name.text == "_" {
            return Some(
                Diagnostic::error(
                    codes::MISPLACED,
                    "`_` binds nothing, so it cannot be declared",
                )
                .with_label(name.span, "expected a name"),
            );
        }
        if let Some(first) = self.declared.get_mut(name.text.as_str()) {
            // A use might mean either.
            first.is_broken = true;
            return Some(
                Diagnostic::error(
                    codes::DUPLICATE,
                    format!("`{}` is declared twice", name.text),
                )
                .with_label(name.span, "declared again here")
                .with_label(first.name.span, "first declared here")
                .with_help("rename or remove one of them"),
            );
        }
        // The broken statement might be the `return` that makes it a function.
        let is_broken = matches!(&meaning, Meaning::Def(ast::Def { body: DefBody::Block(block), .. })
            if block.contains(|statement| matches!(statement, StatementKind::Broken(_))));
        self.declared.insert(
            &name.text,
            Declared {
                name,
                meaning,
                is_used: false,
                is_broken,
            },
        );
        None
    }

    fn doubt(&mut self, words: &'a [Name]) {
        self.doubtful
            .extend(words.iter().map(|word| word.text.as_str()));
        self.board_is_doubtful |= words
            .first()
            .is_some_and(|keyword| nearest(&keyword.text, ["board"]).is_some());
    }

    pub fn get(&self, name: &str) -> Option<&Declared<'a>> {
        self.declared.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Declared<'a>> {
        self.declared.get_mut(name)
    }

    /// Looks a name up, and notes that it is used.
    pub fn mention(&mut self, name: &str) -> Option<Meaning<'a>> {
        let declared = self.declared.get_mut(name)?;
        declared.is_used = true;
        Some(declared.meaning.clone())
    }

    /// Whether a mistake that has been reported leaves it open what the name means.
    pub fn is_in_doubt(&self, name: &str) -> bool {
        self.get(name).map_or_else(
            || self.doubtful.contains(name),
            |declared| declared.is_broken,
        )
    }

    pub fn count(&self) -> usize {
        self.declared.len()
    }

    /// Whether a warning is due. An enum is used through its members too, and they need not all be.
    fn is_unused(&self, declared: &Declared) -> bool {
        let is_used = |member: &String| self.get(member).is_some_and(|it| it.is_used);
        !declared.is_used
            && !declared.name.text.starts_with('_')
            && match &declared.meaning {
                Meaning::Member(..) => false,
                Meaning::Enum(declared, _) => !declared.members.iter().any(is_used),
                _ => true,
            }
    }

    pub fn all(&self) -> impl Iterator<Item = &Declared<'a>> + Clone {
        self.declared.values()
    }
}

impl Meaning<'_> {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Param(_) => "a param",
            Self::Const(_) => "a const",
            Self::State(_) => "a state variable",
            Self::Def(_) => "a `def`",
            Self::Enum(..) => "an enum",
            Self::Member(..) => "a member of an enum",
        }
    }
}

/// Notes a key in `seen`, and gives the mistake if it was there already.
pub fn once<'k>(
    seen: &mut FxHashMap<&'k str, Span>,
    key: &'k str,
    span: Span,
    what: fn(&str) -> String,
) -> Option<Diagnostic> {
    let first = *seen.entry(key).or_insert(span);
    (first != span).then(|| {
        Diagnostic::error(
            codes::DUPLICATE,
            format!("there may be only one {}", what(key)),
        )
        .with_label(span, "the second")
        .with_label(first, "the first")
    })
}

impl Checker<'_> {
    pub fn report_unused_names(&mut self) {
        let mut unused: Vec<_> = self
            .names
            .all()
            .filter(|it| self.names.is_unused(it) && !self.is_in_used_file(it.name.span))
            .map(|it| (it.name, it.meaning.noun()))
            .collect();
        unused.sort_by_key(|(name, _)| name.span);
        for (name, noun) in unused.into_iter().take(MAX_DIAGNOSTICS) {
            self.report(
                Diagnostic::warning(codes::UNUSED, format!("`{}` is never used", name.text))
                    .with_label(name.span, format!("{noun} that nothing mentions"))
                    .with_help("a rule that should use it may be missing; if not, remove it or start its name with `_`"),
            );
        }
    }
}
