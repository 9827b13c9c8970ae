//! The value that a formula, a picture or some data gives to a constant or a start.

use std::ops::Range;

use super::builder::{Built, InstanceBuilder};
use super::convert::{Converter, Misfit};
use super::origin::{Extent, Manner, Origin};
use crate::lang::check::advice::as_text;
use crate::lang::check::codes;
use crate::lang::check::conversion::Conversion;
use crate::lang::check::recipe::{Formula, Given, Target};
use crate::lang::data::{DataError, Document, LinePattern, Reader, Rectangle, ValueSpec, plural};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::{Board, Column, ExprKind, MAX_ELEMENTS, Map, Set, Type, Value};
use crate::lang::syntax::ast::PictureRow;

impl InstanceBuilder<'_> {
    pub(super) fn value_from(&mut self, origin: &Origin, target: &Target) -> Built {
        let domain = self.domain(target.domain_expr())?;
        let shape = ValueSpec {
            ty: &target.ty,
            domain: &domain,
        };
        let value = match origin {
            Origin::Given(given) => return self.given_value(given, target, shape, &[]),
            Origin::Data(document, extent) => self.read(document, extent, target, shape)?,
            Origin::File(document) => self.read_all(document, None, target, shape)?,
            Origin::Unread => return Err(unread(target)),
            Origin::Varied(value) => value.clone(),
        };
        if self.lenient {
            return Ok(value);
        }
        self.within_domain(
            value,
            target,
            shape,
            origin.span().unwrap_or(target.name_span),
        )
    }

    /// The value, converted and within the domain.
    pub(super) fn given_value(
        &mut self,
        given: &Given,
        target: &Target,
        shape: ValueSpec,
        state: &[Value],
    ) -> Built {
        let value = match given {
            Given::Formula(formula, conversion) => {
                let value = self.evaluate(formula, state)?;
                self.converted(&value, conversion, formula, target, shape)?
            }
            Given::Picture(rows, span) => self.picture(rows, *span, target, shape)?,
            Given::Data(document, each) => {
                self.read_all(document, each.as_deref(), target, shape)?
            }
            Given::FormulaOrData(ways) => {
                let as_formula = self.given_value(&ways[0], target, shape, state);
                return as_formula.or_else(|mistake| {
                    self.given_value(&ways[1], target, shape, state)
                        .map_err(|_| mistake)
                });
            }
        };
        self.within_domain(value, target, shape, given.span())
    }

    pub(super) fn converted(
        &self,
        value: &Value,
        conversion: &Conversion,
        formula: &Formula,
        target: &Target,
        shape: ValueSpec,
    ) -> Built {
        Converter::new(self.board.as_ref())
            .convert(value, conversion, shape)
            .map_err(|misfit| misfit.blame(formula, target))
    }

    pub(super) fn reader<'r>(&'r self, document: &'r Document, bytes: Range<usize>) -> Reader<'r> {
        let reader = document.reader(bytes, self.board.as_ref());
        if self.lenient {
            reader.lenient()
        } else {
            reader
        }
    }

    fn read(
        &self,
        document: &Document,
        extent: &Extent,
        target: &Target,
        shape: ValueSpec,
    ) -> Built {
        let reader = self.reader(document, extent.bytes.clone());
        let value = match &extent.manner {
            Manner::Flowing(count, None) => reader.whole(shape, *count),
            Manner::Flowing(count, Some(each)) => reader.whole_each(shape, *count, each),
            Manner::Inserted | Manner::File => reader.inserted(extent.bytes.clone(), shape),
        };
        value.map_err(|error| document.blame(&error, &target.name))
    }

    fn read_all(
        &self,
        document: &Document,
        each: Option<&LinePattern>,
        target: &Target,
        shape: ValueSpec,
    ) -> Built {
        self.below_header(document, target, |reader| match each {
            Some(each) => reader.whole_each(shape, None, each),
            None => reader.whole(shape, None),
        })
    }

    /// Reads all of a document, but for a table's first row if that cannot be data and names the columns.
    pub(super) fn below_header<T>(
        &self,
        document: &Document,
        target: &Target,
        read: impl Fn(Reader) -> Result<T, DataError>,
    ) -> Built<T> {
        let all = document.all();
        read(self.reader(document, all.clone()))
            .or_else(|error| match document.column_names([&target.ty]) {
                Some(row) if error.bytes.start < row.end => {
                    read(self.reader(document, row.end..all.end))
                }
                _ => Err(error),
            })
            .map_err(|error| document.blame(&error, &target.name))
    }

    fn picture(&self, rows: &[PictureRow], span: Span, target: &Target, shape: ValueSpec) -> Built {
        match (&self.board, shape.grid_of(self.board.as_ref())) {
            (Some(board), Some(_)) if *shape.ty.item() == Type::Char => {
                let rectangle = picture_of_chars(rows, span)?;
                if (rectangle.rows, rectangle.cols) != (board.rows as usize, board.cols as usize) {
                    return Err(Diagnostic::error(
                        codes::DOES_NOT_FIT,
                        format!("{} does not fit the board", target.quoted_name()),
                    )
                    .with_label(
                        span,
                        format!(
                            "this has {} of {}",
                            plural(rectangle.rows as u64, "row"),
                            rectangle.cols
                        ),
                    )
                    .with_help(format!(
                        "the board has {} of {}, and so must every picture",
                        plural(board.rows.into(), "row"),
                        board.cols
                    )));
                }
                Ok(Map::new(Set::board(board), on_cells(rectangle, board)).into())
            }
            _ => {
                let text = picture_text(rows);
                let value =
                    Reader::new(&text, 0..text.len(), self.board.as_ref()).whole(shape, None);
                value.map_err(|error| in_picture(&error, target, rows, span))
            }
        }
    }
}

impl Misfit {
    pub fn blame(self, formula: &Formula, target: &Target) -> Diagnostic {
        let span = formula.expr.span;
        match self {
            Self::Data(error) => {
                // Without escapes, the offsets in a written text are those in the file.
                let is_verbatim = matches!(&formula.expr.kind, ExprKind::Literal(text) if as_text(text).len() + 2 == span.bytes().len());
                let at = |offset: usize| span.start + 1 + offset as u32;
                let exact = Span {
                    start: at(error.bytes.start),
                    end: at(error.bytes.end),
                    ..span
                };
                error.to_diagnostic(
                    &target.name,
                    if is_verbatim && !error.bytes.is_empty() {
                        exact
                    } else {
                        span
                    },
                )
            }
            Self::Shape { problem, help } => {
                let mistake = Diagnostic::error(
                    codes::DOES_NOT_FIT,
                    format!("this does not fit {}: {problem}", target.quoted_name()),
                );
                help.into_iter().fold(
                    mistake.with_label(span, "does not fit"),
                    Diagnostic::with_help,
                )
            }
            Self::TooLarge => too_large(span),
        }
    }
}

pub fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(
        codes::INSTANCE_TOO_LARGE,
        format!("this is past the limit of {MAX_ELEMENTS} values in one collection"),
    )
    .with_label(span, "too large")
}

pub fn unread(target: &Target) -> Diagnostic {
    Diagnostic::error(
        codes::BAD_INPUT,
        format!("`{}` is needed before `input` has read it", target.name),
    )
    .with_label(
        target.name_span,
        "a count, a size or a domain depends on this",
    )
    .with_help("name it earlier in `input`")
}

pub fn picture_text(rows: &[PictureRow]) -> String {
    rows.iter().flat_map(|row| [&row.text, "\n"]).collect()
}

/// Points an error in `picture_text` at its place in the file.
pub fn in_picture(
    error: &DataError,
    target: &Target,
    rows: &[PictureRow],
    whole: Span,
) -> Diagnostic {
    let mut start = 0;
    let place = rows.iter().find_map(|row| {
        let within = error
            .bytes
            .start
            .checked_sub(start)
            .filter(|&within| within < row.text.len());
        start += row.text.len() + 1;
        let within = within?;
        let end = (within + error.bytes.len()).min(row.text.len());
        let exact = Span {
            start: row.span.start + within as u32,
            end: row.span.start + end as u32,
            ..row.span
        };
        Some(if row.text.len() == row.span.bytes().len() {
            exact
        } else {
            row.span
        })
    });
    error.to_diagnostic(&target.name, place.unwrap_or(whole))
}

pub fn picture_of_chars(rows: &[PictureRow], span: Span) -> Built<Rectangle> {
    if let Some(row) = rows.iter().find(|row| row.text.contains('\t')) {
        return Err(Diagnostic::error(
            codes::DOES_NOT_FIT,
            "a tab in a picture could be any number of cells wide",
        )
        .with_label(row.span, "this row has a tab")
        .with_help("write spaces, or indent every row with the same tabs"));
    }
    Rectangle::of_chars(
        &rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>(),
        |letter| letter,
    )
    .ok_or_else(|| too_large(span))
}

/// The values of a rectangle of the board's size, without those in its holes.
pub fn on_cells(rectangle: Rectangle, board: &Board) -> Column {
    if !board.has_holes() {
        return rectangle.values;
    }
    let placed = board.squares().zip(rectangle.values.iter());
    placed
        .filter(|it| board.position(it.0).is_some())
        .map(|it| it.1.clone())
        .collect()
}
