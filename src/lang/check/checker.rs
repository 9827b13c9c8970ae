//! The state of the checker, and the order of its work.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Typing;
use super::limits::{MAX_DEPTH, MAX_DIAGNOSTICS, MAX_TYPED_PARTS};
use super::names::Names;
use super::reach::{self, FunctionReads};
use super::recipe::{Formula, Need, Recipe};
use super::scope::Frame;
use super::{Checked, Flags, NameTypes, Puzzle, codes, order};
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::model::{ConstantId, Expr, Program};
use crate::lang::resolve::Symbols;
use crate::lang::syntax::ast::{self, DeclarationKind};
use crate::lang::syntax::{Linked, UsedFile};

pub type Typed<T = Expr> = Result<T, Diagnostic>;

pub struct Checker<'a> {
    source: &'a Source,
    used: &'a [UsedFile],
    pub file: &'a ast::File,
    pub flags: &'a Flags,
    pub symbols: Symbols,
    pub names: Names<'a>,
    pub program: Program,
    pub recipe: Recipe,
    /// By the name of their `def`.
    pub typings: FxHashMap<&'a str, Vec<Arc<Typing>>>,
    pub reach: FunctionReads,
    pub types: NameTypes,
    /// The body that is being checked. The outermost one gathers all diagnostics.
    pub frame: Frame,
    /// The first use of a cell in a file without a board.
    pub cell_without_board: Option<Span>,
    depth: usize,
    parts_typed: u64,
    /// Those of abandoned passes included.
    errors_seen: usize,
}

impl<'a> Checker<'a> {
    pub fn new(source: &'a Source, linked: &'a Linked, flags: &'a Flags) -> Self {
        let (file, mut diagnostics) = (&linked.file, linked.mistakes.clone());
        let symbols = Symbols::of(file, &diagnostics);
        let names = Names::of(file, &mut diagnostics);
        Self {
            source,
            used: &linked.used,
            file,
            flags,
            symbols,
            names,
            program: Program::default(),
            recipe: Recipe::default(),
            typings: FxHashMap::default(),
            reach: FunctionReads::default(),
            types: NameTypes::default(),
            frame: Frame::outermost(diagnostics),
            cell_without_board: None,
            depth: 0,
            parts_typed: 0,
            errors_seen: 0,
        }
    }

    pub fn run(mut self) -> Checked {
        self.reserve_variables();
        for declaration in order::dependencies_first(
            self.file,
            &self.symbols,
            &mut self.names,
            &mut self.frame.diagnostics,
        ) {
            self.variable(declaration);
        }
        let mut cases = Vec::new();
        for declaration in &self.file.declarations {
            match &declaration.kind {
                DeclarationKind::Case(case) => cases.push(self.case(case)),
                _ => self.rule(declaration),
            }
        }
        let [print, eval, expect, measure] = self.flags();
        self.count_moves();
        self.uncalled_defs();
        self.report_missing_board();
        // A name's only use may be in what has a mistake.
        if self.frame.has_errors() {
            self.frame.diagnostics.retain(Diagnostic::is_error);
        } else {
            self.report_unused_names();
        }

        let types = self.finish_types();
        let diagnostics = tidy(std::mem::take(&mut self.frame.diagnostics));
        let symbols = std::mem::take(&mut self.symbols);
        let puzzle = (!diagnostics.iter().any(Diagnostic::is_error)).then(|| {
            self.finish_recipe([&print, &eval, &expect, &measure].into_iter().flatten());
            Puzzle {
                program: Arc::new(self.program),
                used: self.used.to_vec(),
                cases,
                print,
                eval,
                expect,
                measure,
                patience: super::Patience::default(),
                recipe: self.recipe,
            }
        });
        Checked {
            puzzle,
            diagnostics,
            types,
            symbols,
        }
    }

    fn finish_types(&mut self) -> NameTypes {
        let constants = self.recipe.constants.iter().map(|it| &it.target);
        for target in constants.chain(self.recipe.starts.iter().map(|it| &it.target)) {
            self.types.note(target.name_span, &target.ty);
        }
        std::mem::take(&mut self.types)
    }

    fn finish_recipe<'e>(&mut self, extras: impl Iterator<Item = &'e Expr>) {
        let mut needs: Vec<_> = (0..self.names.constant_count)
            .map(|id| Need::Constant(ConstantId(id)))
            .collect();
        needs.extend(self.recipe.board.as_ref().map(|_| Need::Board));
        for extra in extras {
            needs.extend(self.reach.needs(extra));
        }
        for expr in reach::rule_exprs(&self.program) {
            needs.extend(self.reach.needs(expr));
            reach::collect_named_cells(expr, &mut self.recipe.named_cells);
        }
        self.recipe.needs = reach::sorted(needs);
    }

    fn report_missing_board(&mut self) {
        if let Some(span) = self.cell_without_board {
            self.report(
                Diagnostic::error(codes::NO_BOARD, "cells and grids need a board, and this puzzle has none")
                    .with_label(span, "this needs a board")
                    .with_help("declare one, as in `board 3 by 3`, or `board like maze` for the size of a picture"),
            );
        }
    }

    /// What such a file declares may well be meant for another that uses it.
    pub fn is_in_used_file(&self, span: Span) -> bool {
        self.used.iter().any(|it| it.source.id == span.source)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors_seen += usize::from(diagnostic.is_error());
        let diagnostic = self.point_out_hiding(diagnostic);
        self.frame.keep(diagnostic);
    }

    /// Reports the mistake, if it is one.
    pub fn recover<T>(&mut self, typed: Typed<T>) -> Option<T> {
        typed.map_err(|mistake| self.report(mistake)).ok()
    }

    /// Whether looking for the nearest name, which goes through all of them, is still worth it.
    pub fn is_patient(&self) -> bool {
        const MOST_COMPARED: usize = 500_000;
        let names = self.names.count() + self.frame.locals.len();
        self.errors_seen < 10 * MAX_DIAGNOSTICS && self.errors_seen * names < MOST_COMPARED
    }

    /// Checks something one level further in.
    pub fn deeper<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Typed<T>) -> Typed<T> {
        self.parts_typed += 1;
        if self.parts_typed > MAX_TYPED_PARTS {
            let message =
                format!("the puzzle is past the limit of {MAX_TYPED_PARTS} parts of expressions");
            return Err(Diagnostic::error(codes::TOO_COMPLEX, message)
                .with_label(span, "the limit was reached here")
                .with_note(
                    "a `def` counts again for each list of argument types that it is called with",
                ));
        }
        self.reach_depth(1, span)?;
        self.frame.size += 1;
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    /// Notes that the tree goes `levels` further down from here.
    pub fn reach_depth(&mut self, levels: usize, span: Span) -> Typed<()> {
        if self.depth + levels > MAX_DEPTH {
            let message = format!(
                "with its calls written out, this nests deeper than the limit of {MAX_DEPTH} levels"
            );
            return Err(
                Diagnostic::error(codes::TOO_COMPLEX, message).with_label(span, "too deep here")
            );
        }
        self.frame.height = self
            .frame
            .height
            .max(self.depth + levels - self.frame.base_depth);
        Ok(())
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn formula(&self, expr: Expr) -> Formula {
        Formula {
            needs: self.reach.needs(&expr),
            expr,
        }
    }

    /// The source of something, to quote in a message or a fix.
    pub fn text(&self, span: Span) -> &'a str {
        let flags = self.flags;
        let others = [
            &flags.goal,
            &flags.print,
            &flags.eval,
            &flags.expect,
            &flags.measure,
        ]
        .into_iter()
        .flatten()
        .chain(flags.sets.iter().map(|set| &set.value))
        .chain(self.used.iter().map(|it| &it.source));
        let mut sources = std::iter::once(self.source).chain(others.map(|source| &**source));
        sources
            .find(|source| source.id == span.source)
            .and_then(|source| source.text.get(span.bytes()))
            .unwrap_or("…")
    }
}

/// Puts diagnostics in the order of the text, and says only once what has one cure.
fn tidy(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(Diagnostic::span);
    let mut said = FxHashSet::default();
    diagnostics.retain(|it| {
        !matches!(it.code, codes::UNKNOWN_NAME | codes::TOO_COMPLEX)
            || said.insert(it.message.clone())
    });
    diagnostics.truncate(MAX_DIAGNOSTICS);
    diagnostics
}
