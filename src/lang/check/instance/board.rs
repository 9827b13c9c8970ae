//! Making the board, and with it the grid that sizes it.

use std::sync::Arc;

use super::builder::{Built, InstanceBuilder};
use super::convert::{Converter, Misfit};
use super::given::{in_picture, on_cells, picture_of_chars, picture_text, unread};
use super::origin::{Extent, Manner, Origin};
use crate::lang::check::advice::as_text;
use crate::lang::check::codes;
use crate::lang::check::conversion::Conversion;
use crate::lang::check::limits::MAX_SQUARES;
use crate::lang::check::recipe::{BoardRecipe, BoardSize, Formula, Given, Target};
use crate::lang::data::{Alphabet, Document, Reader, Rectangle, ValueSpec};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Board, ConstantId, Domain, Map, Set, Type};

const MOST_CHESS_COLUMNS: i64 = 26;

/// What an `Alphabet` borrows.
pub struct Letters<'a> {
    ty: &'a Type,
    domain: Domain,
    pub holes: Set,
}

impl Letters<'_> {
    pub fn alphabet(&self) -> Alphabet<'_> {
        Alphabet {
            item: ValueSpec {
                ty: self.ty,
                domain: &self.domain,
            },
            holes: &self.holes,
        }
    }
}

impl<'a> InstanceBuilder<'a> {
    pub(super) fn make_board(&mut self) -> Built<()> {
        let Some(recipe) = &self.recipe.board else {
            return Ok(());
        };
        let grid = match &recipe.size {
            BoardSize::Like { grid, .. } => *grid,
            BoardSize::Given { rows, cols } => {
                let (rows, cols) = (
                    self.evaluate(rows, &[])?.int(),
                    self.evaluate(cols, &[])?.int(),
                );
                self.board = Some(Arc::new(sized(recipe, rows, cols, recipe.span)?));
                return Ok(());
            }
        };
        let letters = self.letters(grid)?;
        let rectangle = self.sizing_rectangle(grid, &letters)?;
        let span = self.origin_span(&self.origins[grid.0], grid);
        let mut board = sized(recipe, rectangle.rows as i64, rectangle.cols as i64, span)?;
        if !letters.holes.is_empty() {
            board = board.without(rectangle.values.test(|it| letters.holes.contains(it)));
        }
        if board.cell_count() == 0 {
            return Err(
                Diagnostic::error(codes::BAD_BOARD, "the board has no cells")
                    .with_label(span, "every place in this is a hole"),
            );
        }
        let board = Arc::new(board);
        self.values[grid.0] = Map::new(Set::board(&board), on_cells(rectangle, &board)).into();
        self.board = Some(board);
        Ok(())
    }

    /// The grid that sizes the board, with what stands in its holes.
    pub(super) fn sizing_rectangle(
        &mut self,
        grid: ConstantId,
        letters: &Letters,
    ) -> Built<Rectangle> {
        let (target, alphabet) = (self.recipe.target(grid), letters.alphabet());
        match self.origins[grid.0].clone() {
            Origin::Given(given) => self.given_rectangle(given, target, alphabet),
            Origin::Data(document, extent) => {
                self.read_rectangle(&document, &extent, target, alphabet)
            }
            Origin::File(document) => self.rectangle_of_all(&document, target, alphabet),
            Origin::Unread => Err(unread(target)),
            Origin::Varied(rows) => {
                let (rows, mut values) = (rows.elements(), Vec::new());
                for row in rows.iter() {
                    row.elements().copy_to(0..row.len(), &mut values);
                }
                Ok(Rectangle {
                    rows: rows.len() as usize,
                    cols: rows.nth(0).len() as usize,
                    values: values.into(),
                })
            }
        }
    }

    pub(super) fn check_sizing_grid(&mut self, grid: ConstantId) -> Built<()> {
        let (origin, target) = (self.origins[grid.0].clone(), self.recipe.target(grid));
        if self.lenient && matches!(origin, Origin::Data(..)) {
            return Ok(());
        }
        let domain = self.domain(target.domain_expr())?;
        let shape = ValueSpec {
            ty: &target.ty,
            domain: &domain,
        };
        self.within_domain(
            self.values[grid.0].clone(),
            target,
            shape,
            self.origin_span(&origin, grid),
        )
        .map(drop)
    }

    /// What may stand in the grid that sizes the board.
    pub(super) fn letters(&mut self, grid: ConstantId) -> Built<Letters<'a>> {
        let target = self.recipe.target(grid);
        let without = self.recipe.sizing_grid().and_then(|(_, without)| without);
        Ok(Letters {
            ty: target.ty.item(),
            domain: self.domain(target.domain_expr().item())?,
            holes: without
                .map(|holes| self.members(holes))
                .transpose()?
                .unwrap_or_default(),
        })
    }

    fn read_rectangle(
        &self,
        document: &Document,
        extent: &Extent,
        target: &Target,
        alphabet: Alphabet,
    ) -> Built<Rectangle> {
        let rows = match extent.manner {
            Manner::Flowing(rows, _) => rows,
            Manner::Inserted | Manner::File => None,
        };
        let rectangle = self
            .reader(document, extent.bytes.clone())
            .whole_rectangle(alphabet, rows);
        rectangle.map_err(|error| document.blame(&error, &target.name))
    }

    fn rectangle_of_all(
        &self,
        document: &Document,
        target: &Target,
        alphabet: Alphabet,
    ) -> Built<Rectangle> {
        self.below_header(document, target, |reader| {
            reader.whole_rectangle(alphabet, None)
        })
    }

    fn given_rectangle(
        &mut self,
        given: &Given,
        target: &Target,
        alphabet: Alphabet,
    ) -> Built<Rectangle> {
        match given {
            Given::Picture(rows, span) if *alphabet.item.ty == Type::Char => {
                picture_of_chars(rows, *span)
            }
            Given::Picture(rows, span) => {
                let text = picture_text(rows);
                let rectangle =
                    Reader::new(&text, 0..text.len(), None).whole_rectangle(alphabet, None);
                rectangle.map_err(|error| in_picture(&error, target, rows, *span))
            }
            Given::Data(document, _) => self.rectangle_of_all(document, target, alphabet),
            Given::Formula(formula, conversion) => {
                self.computed_rectangle(formula, conversion, target, alphabet)
            }
            Given::FormulaOrData(ways) => {
                let as_formula = self.given_rectangle(&ways[0], target, alphabet);
                as_formula.or_else(|mistake| {
                    self.given_rectangle(&ways[1], target, alphabet)
                        .map_err(|_| mistake)
                })
            }
        }
    }

    fn computed_rectangle(
        &mut self,
        formula: &Formula,
        conversion: &Conversion,
        target: &Target,
        alphabet: Alphabet,
    ) -> Built<Rectangle> {
        let value = self.evaluate(formula, &[])?;
        let mut converter = Converter::new(None);
        let rectangle = match conversion {
            Conversion::Data => {
                let text = as_text(&value);
                Reader::new(&text, 0..text.len(), None)
                    .whole_rectangle(alphabet, None)
                    .map_err(Misfit::Data)
            }
            Conversion::Rows(each) => converter.rectangle(&value).and_then(|rectangle| {
                let values = rectangle
                    .values
                    .iter()
                    .map(|value| converter.convert(value, each, alphabet.item));
                Ok(Rectangle {
                    values: values.collect::<Result<_, _>>()?,
                    ..rectangle
                })
            }),
            _ => {
                return Err(Diagnostic::error(
                    codes::BAD_BOARD,
                    format!(
                        "`{}` sizes the board, but this has no rows and columns",
                        target.name
                    ),
                )
                .with_label(formula.expr.span, "expected a picture or a list of rows")
                .with_help("or give the size itself, as in `board 3 by 3`"));
            }
        };
        rectangle.map_err(|misfit| misfit.blame(formula, target))
    }
}

fn sized(recipe: &BoardRecipe, rows: i64, cols: i64, span: Span) -> Built<Board> {
    let (code, message) = if rows < 1 || cols < 1 {
        (
            codes::BAD_BOARD,
            "a board needs at least one row and one column".to_owned(),
        )
    } else if rows.unsigned_abs().saturating_mul(cols.unsigned_abs()) > MAX_SQUARES {
        (
            codes::INSTANCE_TOO_LARGE,
            format!("the board is past the limit of {MAX_SQUARES} cells"),
        )
    } else if recipe.options.chess && cols > MOST_CHESS_COLUMNS {
        (
            codes::BAD_BOARD,
            format!(
                "a `chess` board has a letter for each column, so at most {MOST_CHESS_COLUMNS}"
            ),
        )
    } else {
        return Ok(Board::new(rows as u32, cols as u32, recipe.options));
    };
    Err(Diagnostic::error(code, message).with_label(span, format!("this is {rows} by {cols}")))
}
