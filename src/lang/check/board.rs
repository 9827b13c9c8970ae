//! Typing the board's declaration.

use super::advice::{mismatch, this_is};
use super::checker::{Checker, Typed};
use super::expressions::apply;
use super::recipe::{BoardRecipe, BoardSize, Formula};
use super::typing::{coerce, fits, is_sequence, with_element};
use crate::lang::data::a_value_of;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{BoardOptions, Expr, ExprKind, Op, Type};
use crate::lang::syntax::ast::{self, BoardShape};

impl Checker<'_> {
    pub fn board(&mut self, board: &ast::Board, span: Span) -> Typed<()> {
        let mut side = |written, what| {
            let side = self.expr_of(written, &Type::Int, what);
            self.constant(side, "the board")
        };
        let size = match &board.shape {
            BoardShape::Sized { rows, cols } => {
                let (rows, cols) = (
                    side(rows, "the number of rows"),
                    side(cols, "the number of columns"),
                );
                BoardSize::Given {
                    rows: rows?,
                    cols: cols?,
                }
            }
            BoardShape::Like { grid, without } => {
                let read = self.name(&grid.text, grid.span)?;
                let without = without.as_ref().map(|holes| self.expr(holes));
                let id = match (&read.kind, &read.ty) {
                    (_, Type::Unknown) => return Ok(()),
                    (ExprKind::Constant(id), Type::Map(key, _)) if **key == Type::Cell => *id,
                    _ => return Err(self.not_a_grid(&read)),
                };
                BoardSize::Like {
                    grid: id,
                    without: without.map(|holes| self.holes(holes, &read)).transpose()?,
                }
            }
        };
        let options = BoardOptions {
            origin: board.origin,
            chess: board.chess,
            wrap: board.wrap,
        };
        self.recipe.board = Some(BoardRecipe {
            size,
            options,
            span,
        });
        Ok(())
    }

    fn not_a_grid(&self, found: &Expr) -> Diagnostic {
        let mistake = mismatch("`board like` needs a param or const that is a grid", found);
        match (&found.kind, found.ty.item()) {
            (ExprKind::Constant(id), Type::List(item)) => {
                let target = self.recipe.target(*id);
                let declared = format!("{}: grid of {item}", target.name);
                let mistake = mistake.with_help(format!(
                    "to read its rows as a grid, declare it as `{declared}`"
                ));
                if target.domain.is_none() {
                    mistake.with_fix(target.name_span, declared)
                } else {
                    mistake
                }
            }
            _ => mistake.with_help(
                "give it a picture between `\"\"\"`, or a domain such as `: grid of char`",
            ),
        }
    }

    /// The values that make holes, as a collection.
    fn holes(&self, holes: Expr, grid: &Expr) -> Typed<Formula> {
        let (item, span) = (grid.ty.item(), holes.span);
        let holes = if fits(&holes.ty, item) {
            apply(
                Op::MakeSet,
                vec![coerce(holes, item)],
                Type::set(item.clone()),
                span,
            )
        } else if is_sequence(&holes.ty) && fits(holes.ty.element(), item) {
            let ty = with_element(&holes.ty, item.clone());
            coerce(holes, &ty)
        } else {
            let mistake = mismatch(
                format!("`without` needs {}, or several", a_value_of(item)),
                &holes,
            )
            .with_label(grid.span, this_is(&grid.ty));
            return Err(self.advise(mistake, &holes, item));
        };
        self.constant(holes, "the board")
    }
}
