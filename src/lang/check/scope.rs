//! Local names, and the passes over a body in which the types of its `[]` and `{}` settle.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::Checker;
use super::codes;
use super::limits::{MAX_DIAGNOSTICS, MAX_PASSES};
use super::typing::{is_too_large, join, refine};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{LocalId, Pattern, Type};
use crate::lang::syntax::ast::{self, Name};

/// What kind of body is being checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Value,
    /// An `expect` or `--print`.
    Results,
    Function,
    /// A move or an action.
    Action,
}

#[derive(Default)]
pub struct Frame {
    pub role: Role,
    /// Those in scope. A `LocalId` is a place in here.
    pub locals: Vec<Local>,
    /// By where each is declared.
    ids: FxHashMap<Span, LocalId>,
    /// What assignments have shown of each local's type, by where it is declared.
    learned: FxHashMap<Span, Type>,
    /// Where this pass learned something that what it had already checked did not know.
    pub unsettled: Option<Span>,
    /// The type of the `return`s so far, and the first of them in this pass.
    pub returns: Option<Type>,
    pub first_return: Option<Span>,
    /// The words of broken statements, which may have meant to declare them.
    pub doubtful: FxHashSet<String>,
    pub in_loop: bool,
    /// Whether a missing value would be caught by `??` or `defined`.
    pub guarded: bool,
    pub has_cost: bool,
    /// Its own parts, and those that writing out its calls would add.
    pub size: u64,
    pub inlined: u64,
    pub base_depth: usize,
    pub height: usize,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Local {
    pub name: Name,
    pub ty: Type,
    /// The type of its first value, of which only the open parts may change.
    first_type: Type,
    pub is_read: bool,
}

impl Frame {
    pub fn outermost(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            ..Self::default()
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Keeps one diagnostic of a kind for each place. There is always room for a first error.
    pub fn keep(&mut self, diagnostic: Diagnostic) {
        let alike = self
            .diagnostics
            .iter()
            .filter(|kept| kept.severity == diagnostic.severity);
        let is_repeat = |kept: &Diagnostic| {
            kept.code == diagnostic.code
                && kept.span().is_some()
                && kept.span() == diagnostic.span()
        };
        if alike.clone().count() < MAX_DIAGNOSTICS && !alike.clone().any(is_repeat) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Widens a local's type so that it can hold `whole`, and says whether it then can.
    pub fn learn(&mut self, id: LocalId, whole: &Type) -> bool {
        let local = &mut self.locals[id.0];
        let Some(ty) =
            join(&local.ty, whole).filter(|ty| refine(&local.first_type, ty).as_ref() == Some(ty))
        else {
            return false;
        };
        if ty != local.ty {
            self.unsettled = Some(local.name.span);
            if is_too_large(&ty) {
                return true;
            }
            self.learned.insert(local.name.span, ty.clone());
            local.ty = ty;
        }
        true
    }
}

impl Checker<'_> {
    /// Checks a body in a frame of its own, again and again until its types have settled.
    pub fn in_frame<T>(&mut self, role: Role, mut check: impl FnMut(&mut Self) -> T) -> (T, Frame) {
        let outer = std::mem::take(&mut self.frame);
        let mut passes = 0;
        let checked = loop {
            let Frame {
                learned, returns, ..
            } = std::mem::take(&mut self.frame);
            self.frame = Frame {
                role,
                learned,
                returns,
                base_depth: self.depth(),
                ..Frame::default()
            };
            let checked = self.scoped(&mut check);
            passes += 1;
            match self.frame.unsettled {
                Some(_) if passes < MAX_PASSES => continue,
                Some(span) => {
                    self.frame.diagnostics.clear();
                    self.report(
                        Diagnostic::error(
                            codes::TOO_COMPLEX,
                            format!(
                                "this type does not settle within the limit of {MAX_PASSES} passes"
                            ),
                        )
                        .with_label(span, "each assignment changes its type")
                        .with_help("a value cannot hold another of its own type"),
                    );
                }
                None => {}
            }
            break checked;
        };
        (checked, std::mem::replace(&mut self.frame, outer))
    }

    /// Checks the body of a declaration, and reports its mistakes.
    pub fn body<T>(&mut self, role: Role, check: impl FnMut(&mut Self) -> T) -> T {
        let (checked, frame) = self.in_frame(role, check);
        frame
            .diagnostics
            .into_iter()
            .for_each(|diagnostic| self.frame.keep(diagnostic));
        checked
    }

    /// The local that the name at that place stands for, unless a mistake kept it from being declared.
    pub fn local_at(&self, span: Span) -> Option<LocalId> {
        let declared = self.symbols.symbol_at(span)?.name.span;
        self.frame.ids.get(&declared).copied()
    }

    /// Whether a mistake that has been reported leaves it open what the name means.
    pub fn is_in_doubt(&self, name: &str) -> bool {
        self.names.is_in_doubt(name)
            || self.frame.doubtful.contains(name) && self.names.get(name).is_none()
    }

    /// The locals that `check` declares end with it.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.locals.len();
        let checked = check(self);
        for local in self.frame.locals.split_off(outer) {
            self.frame.ids.remove(&local.name.span);
            if !local.is_read && !local.name.text.starts_with('_') {
                let Name { text, span } = local.name;
                self.frame.keep(
                    Diagnostic::warning(codes::UNUSED, format!("`{text}` is never read"))
                        .with_label(span, "declared here")
                        .with_help(
                            "use it or remove it; where a name must stand, `_` binds nothing",
                        ),
                );
            }
        }
        checked
    }

    /// Declares a local, and gives the type that its first value must be coerced to.
    pub fn declare(&mut self, name: &Name, first_type: &Type) -> (LocalId, Type) {
        let id = LocalId(self.frame.locals.len());
        let hidden = self.symbols.symbol_at(name.span).and_then(|it| it.hides);
        let earlier = (hidden.map(|it| self.symbols.all[it].name.span))
            .filter(|it| self.frame.ids.contains_key(it))
            .or_else(|| self.names.get(&name.text).map(|it| it.name.span));
        if let Some(earlier) = earlier {
            self.report(
                Diagnostic::error(
                    codes::HIDDEN_NAME,
                    format!("a local name may not hide another `{}`", name.text),
                )
                .with_label(name.span, "a new name")
                .with_label(earlier, "already declared here")
                .with_help(format!(
                    "choose another name; to change a variable, write `{} = …` without `let`",
                    name.text
                )),
            );
        }
        let learned = self
            .frame
            .learned
            .get(&name.span)
            .and_then(|learned| refine(first_type, learned));
        let ty = learned.unwrap_or_else(|| first_type.clone());
        self.types.note(name.span, &ty);
        self.frame.ids.insert(name.span, id);
        let local = Local {
            name: name.clone(),
            ty: ty.clone(),
            first_type: first_type.clone(),
            is_read: earlier.is_some(),
        };
        self.frame.locals.push(local);
        (id, ty)
    }

    /// Whether a pattern of so many parts fits the value. If not, that is reported.
    pub fn takes_apart(&mut self, count: usize, pattern: Span, ty: &Type, value: Span) -> bool {
        let parts = match ty {
            Type::Tuple(parts) => parts.len(),
            Type::Cell | Type::Offset => 2,
            Type::Unknown => count,
            _ => 0,
        };
        if parts != count {
            let mistake = Diagnostic::error(codes::TYPE_MISMATCH, format!("this pattern does not fit {}", a_value_of(ty)))
                .with_label(pattern, format!("takes {count} parts"))
                .with_label(value, format!("gives {}", a_value_of(ty)))
                .with_help("a pattern takes a tuple, cell or offset apart; going through a map gives only its keys");
            self.report(mistake);
        }
        parts == count
    }

    /// Declares a pattern's names, and gives the type that the value must be coerced to.
    pub fn bind(&mut self, pattern: &ast::Pattern, ty: &Type, value: Span) -> (Pattern, Type) {
        let (patterns, span) = match pattern {
            ast::Pattern::Name(name) if name.text == "_" => return (Pattern::Ignore, ty.clone()),
            ast::Pattern::Name(name) => {
                let (id, ty) = self.declare(name, ty);
                return (Pattern::Local(id), ty);
            }
            ast::Pattern::Tuple(patterns, span) => (patterns, *span),
        };
        if !self.takes_apart(patterns.len(), span, ty, value) {
            return (self.bind(pattern, &Type::Unknown, value).0, ty.clone());
        }
        let bound = patterns
            .iter()
            .enumerate()
            .map(|(index, pattern)| self.bind(pattern, ty.part(index), value));
        let (patterns, types): (Vec<_>, Vec<_>) = bound.unzip();
        (
            Pattern::Parts(patterns),
            if matches!(ty, Type::Tuple(_)) {
                Type::Tuple(types.into())
            } else {
                ty.clone()
            },
        )
    }
}
