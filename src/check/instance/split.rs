//! Finds where each param of each round of one layout of `input` stands in the data.
//!
//! This sees the data's own values, before domains and `--set`, and works out only the constants
//! that a count, a size or `until` needs.

use std::ops::Range;
use std::sync::Arc;

use super::builder::{Builder, Built};
use super::given::in_document;
use super::origin::{Extent, Manner, Origin};
use crate::check::codes;
use crate::check::limits::MAX_ROUNDS;
use crate::check::recipe::{Formula, Input, InputItem, Need, Slot};
use crate::data::{self, Document, LinePattern, Reader, Shape};
use crate::diagnostic::Diagnostic;
use crate::model::{Board, ConstantId, Domain, MAX_ELEMENTS, Type, Value};

/// One round, found but not yet made into an instance.
pub struct Found {
    pub title: Option<String>,
    /// Where its data starts, or the spaces before that.
    pub start: usize,
    pub extents: Built<Vec<(ConstantId, Extent)>>,
}

#[derive(Default)]
pub struct Split {
    pub rounds: Vec<Found>,
    /// Whether `until` ended it.
    pub stopped: bool,
    /// Whether a mistake left it unclear where the last round ends.
    pub lost: bool,
    /// Whether some value ran on to a blank line or a title.
    pub open_ended: bool,
    /// The first round that reads well only if the tokens flow freely over the lines, and what is
    /// wrong with it if they do not.
    pub doubt: Option<(usize, Diagnostic)>,
    /// Where reading ended.
    pub end: usize,
}

impl Split {
    pub fn failures(&self) -> usize {
        self.rounds
            .iter()
            .filter(|round| round.extents.is_err())
            .count()
    }
}

pub struct Splitter<'a> {
    builder: Builder<'a>,
    input: &'a Input,
    pub layout: &'a [InputItem],
    document: Arc<Document>,
    /// What is still to be read.
    rest: Range<usize>,
    /// Of the round that `has_more` has come to.
    heading: Option<String>,
}

/// What has been read of a round.
#[derive(Default)]
struct Partial {
    title: Option<String>,
    extents: Vec<(ConstantId, Extent)>,
    slip: Option<Diagnostic>,
    doubt: Option<Diagnostic>,
}

impl<'a> Splitter<'a> {
    pub fn new(
        mut builder: Builder<'a>,
        input: &'a Input,
        layout: &'a [InputItem],
        document: Arc<Document>,
    ) -> Self {
        builder.lenient = true;
        Self {
            builder,
            input,
            layout,
            document,
            rest: 0..0,
            heading: None,
        }
    }

    /// Reads up to `most` rounds from a part of the data.
    pub fn split(&mut self, bytes: Range<usize>, most: usize) -> Built<Split> {
        self.rest = bytes;
        let (mut split, mut starts_line) = (Split::default(), true);
        while split.rounds.len() < most && !split.lost && self.has_more()? {
            if split.rounds.len() == MAX_ROUNDS {
                let message = format!(
                    "`{}` holds more than the limit of {MAX_ROUNDS} instances",
                    self.document.source.name
                );
                return Err(Diagnostic::error(codes::INSTANCE_TOO_LARGE, message));
            }
            let (start, mut round) = (self.rest.start, Partial::default());
            let outcome = self.round(&mut round, &mut split);
            if split.stopped {
                break;
            }
            match outcome {
                Err(mistake) if [codes::BAD_INPUT, codes::STOPPED].contains(&mistake.code) => {
                    return Err(mistake);
                }
                Ok(()) if self.rest.start == start => return Err(self.reads_nothing()),
                Ok(()) => self.hold_to_lines(start, starts_line, &mut round),
                Err(mistake) => {
                    round.slip.get_or_insert(mistake);
                    split.lost = true;
                }
            }
            starts_line = self.reader().at_line_end();
            if split.doubt.is_none() && round.slip.is_none() {
                split.doubt = round.doubt.map(|doubt| (split.rounds.len(), doubt));
            }
            let footing = || {
                self.picture_first()
                    .is_none()
                    .then(|| self.reader().footing())?
            };
            split.rounds.push(Found {
                title: round.title.or_else(footing).or(self.heading.take()),
                start: round
                    .extents
                    .first()
                    .map_or(start, |(_, first)| first.bytes.start),
                extents: round.slip.map_or(Ok(round.extents), Err),
            });
        }
        split.end = self.rest.start;
        Ok(split)
    }

    /// Whether another round starts in what is left, which it makes ready for.
    pub fn has_more(&mut self) -> Built<bool> {
        self.builder.forget_data();
        for param in self.layout.iter().flat_map(InputItem::params) {
            self.builder.origins[param.0] = Origin::Unread;
        }
        let picture = self
            .picture_first()
            .map(|it| self.builder.letters(it))
            .transpose()?;
        let mut reader = self.document.reader(self.rest.clone(), None);
        Ok(match picture {
            Some(letters) => reader.has_more_pictures(letters.alphabet()),
            None => {
                self.heading = reader.heading();
                self.rest.start = reader.position();
                reader.has_more()
            }
        })
    }

    /// The grid that sizes the board, if a round starts with it.
    fn picture_first(&self) -> Option<ConstantId> {
        match self.layout[0] {
            InputItem::Param { param, .. } => {
                Some(param).filter(|&it| self.builder.recipe.sizes_the_board(it))
            }
            InputItem::Line { .. } => None,
        }
    }

    fn reader(&self) -> Reader<'_> {
        self.document.reader(self.rest.clone(), None).lenient()
    }

    fn reads_nothing(&self) -> Diagnostic {
        Diagnostic::error(
            codes::BAD_INPUT,
            "a round of `input` reads nothing, so the data would never end",
        )
        .with_label(self.input.span, "all of these are empty")
    }

    /// A round of several lines that shares one with another may have taken from it. In a table
    /// that is a mistake, and so is a row with the fields of two.
    fn hold_to_lines(&mut self, start: usize, starts_line: bool, round: &mut Partial) {
        let (document, ends_line) = (&self.document, self.reader().at_line_end());
        let text = document.text()[start..self.rest.start].trim_start();
        let is_long = text.contains('\n') || document.is_table() && text.contains('\t');
        if !is_long || starts_line && ends_line {
            return;
        }
        let line = match ends_line {
            true => document.first_line(start..self.rest.end),
            false => document.first_line(self.rest.clone()),
        };
        let doubt = || {
            match ends_line {
                true => Diagnostic::error(
                    data::codes::EXCESS_DATA,
                    "this line has more values than `input` reads from it",
                ),
                false => Diagnostic::error(
                    data::codes::EXCESS_DATA,
                    "an instance ends in the middle of this line",
                ),
            }
            .with_label(document.span(line.clone()), "this is left over")
            .with_help(EXTRA_COLUMNS)
        };
        if document.is_table() {
            round.slip.get_or_insert_with(doubt);
        } else {
            round.doubt.get_or_insert_with(doubt);
        }
        if round.slip.is_some() && !ends_line {
            self.rest.start = line.end;
        }
    }

    fn round(&mut self, round: &mut Partial, split: &mut Split) -> Built<()> {
        let mut until = self.input.until.as_ref();
        for item in self.layout {
            match item {
                InputItem::Param { param, count, each } => {
                    let count = count
                        .as_ref()
                        .map(|it| self.count(it, *param))
                        .transpose()?;
                    self.param(*param, count, each.as_ref(), round, split)?;
                }
                InputItem::Line { pattern, slots } => self.line(pattern, slots, round)?,
            }
            match until
                .filter(|_| round.slip.is_none())
                .map(|until| self.builder.evaluate(until, &[]))
            {
                Some(Ok(holds)) if holds.is_true() => {
                    split.stopped = true;
                    break;
                }
                Some(Ok(_)) => until = None,
                Some(Err(mistake)) if mistake.code != codes::BAD_INPUT => {
                    round.slip = Some(mistake)
                }
                // It names a param that is still to come.
                _ => {}
            }
        }
        Ok(())
    }

    fn param(
        &mut self,
        param: ConstantId,
        count: Option<u64>,
        each: Option<&Arc<LinePattern>>,
        round: &mut Partial,
        split: &mut Split,
    ) -> Built<()> {
        let (target, document) = (
            self.builder.recipe.target(param),
            Arc::clone(&self.document),
        );
        let blame = |error: data::DataError| in_document(&error, target, &document);
        let is_picture = self.builder.recipe.sizes_the_board(param);
        let (domain, board) = if is_picture {
            (Domain::Any, None)
        } else {
            self.outline(param)?
        };
        let shape = Shape {
            ty: &target.ty,
            domain: &domain,
        };
        let mut reader = document.reader(self.rest.clone(), board.as_ref()).lenient();
        let mut start = self.rest.start;
        let read = match each {
            _ if is_picture => {
                let letters = self.builder.letters(param)?;
                let found =
                    reader.find_rectangle(letters.alphabet(), count, self.layout.len() == 1);
                found.map(|(bytes, title)| {
                    (start, round.title) = (bytes.start, title);
                    None
                })
            }
            Some(pattern) => reader.each(shape, count, pattern).map(Some),
            None => reader.item(shape, count).map(Some),
        };
        self.rest.start = reader.position();
        split.open_ended |= reader.was_open_ended();
        round.doubt = round.doubt.take().or(reader.take_doubt().map(blame));
        let slip = reader.take_slip().map(blame);
        let value = read
            .as_ref()
            .ok()
            .filter(|_| slip.is_none())
            .cloned()
            .flatten();
        round.slip = round.slip.take().or(slip);
        let extent = Extent {
            bytes: start..self.rest.start.max(start),
            manner: Manner::Flowing(count, each.cloned()),
        };
        self.take(param, extent, value, round);
        read.map(drop).map_err(blame)
    }

    fn line(&mut self, pattern: &LinePattern, slots: &[Slot], round: &mut Partial) -> Built<()> {
        let document = Arc::clone(&self.document);
        let mut reader = document.reader(self.rest.clone(), None).lenient();
        let places = reader.line_of(pattern, |_, places| {
            // A value that depends on another of the line cannot be tried, so it might fit.
            let mut values =
                std::iter::zip(slots, places).map(|(slot, it)| self.inserted(slot, it.clone()));
            values.all(|value| value.err().is_none_or(|it| it.code == codes::BAD_INPUT))
        });
        self.rest.start = reader.position();
        let places = match places {
            Ok(places) => places,
            Err(error) => {
                let mistake = error.to_diagnostic("", document.span(error.bytes.clone()));
                if self.layout.len() > 1 {
                    return Err(mistake);
                }
                round.slip = Some(mistake);
                return Ok(());
            }
        };
        for (slot, bytes) in std::iter::zip(slots, places) {
            let value = match self.inserted(slot, bytes.clone()) {
                Ok(value) => value,
                Err(mistake) if [codes::BAD_INPUT, codes::STOPPED].contains(&mistake.code) => {
                    return Err(mistake);
                }
                Err(mistake) => {
                    round.slip.get_or_insert(mistake);
                    None
                }
            };
            let manner = if slot.is_file {
                Manner::File
            } else {
                Manner::Inserted
            };
            self.take(slot.param, Extent { bytes, manner }, value, round);
        }
        Ok(())
    }

    /// The value at a name of a pattern. A file and a picture are read only for an instance.
    fn inserted(&mut self, slot: &Slot, bytes: Range<usize>) -> Built<Option<Value>> {
        if slot.is_file || self.builder.recipe.sizes_the_board(slot.param) {
            return Ok(None);
        }
        let target = self.builder.recipe.target(slot.param);
        let (domain, board) = self.outline(slot.param)?;
        let shape = Shape {
            ty: &target.ty,
            domain: &domain,
        };
        let reader = self
            .document
            .reader(bytes.clone(), board.as_ref())
            .lenient();
        let value = reader.inserted(bytes, shape).map(Some);
        value.map_err(|error| in_document(&error, target, &self.document))
    }

    /// As much of a param's domain as decides its layout, and the board if that does.
    fn outline(&mut self, param: ConstantId) -> Built<(Domain, Option<Arc<Board>>)> {
        let target = self.builder.recipe.target(param);
        let is_grid = |part: &Type| matches!(part, Type::Map(key, _) if **key == Type::Cell);
        let mut board = None;
        if target.ty.any_part(&is_grid) {
            self.builder.resolve(&[Need::Board])?;
            board = self.builder.board.clone();
        }
        Ok((self.builder.layout(target.domain_expr(), false)?, board))
    }

    fn take(
        &mut self,
        param: ConstantId,
        extent: Extent,
        value: Option<Value>,
        round: &mut Partial,
    ) {
        if !matches!(extent.manner, Manner::File) {
            self.builder.origins[param.0] =
                Origin::Data(Arc::clone(&self.document), extent.clone());
        }
        round.extents.push((param, extent));
        // A cell is read again if it is needed, since the board may come later.
        if let Some(value) =
            value.filter(|_| !self.builder.recipe.target(param).ty.mentions(&Type::Cell))
        {
            self.builder.accept(param, value);
        }
    }

    fn count(&mut self, formula: &Formula, param: ConstantId) -> Built<u64> {
        let count = self.builder.evaluate(formula, &[])?.int();
        u64::try_from(count).ok().filter(|&count| count <= MAX_ELEMENTS).ok_or_else(|| {
            let name = &self.builder.recipe.target(param).name;
            let end = self.document.text()[..self.rest.start].trim_end().len();
            Diagnostic::error(data::codes::BAD_DATA, format!("reading `{name}`: expected a count from 0 to the limit of {MAX_ELEMENTS}, but it is {count}"))
                .with_label(self.document.span(end.saturating_sub(1)..end), "read up to here")
                .with_label(formula.expr.span, format!("this is {count}"))
        })
    }
}

pub const EXTRA_COLUMNS: &str = "take out what is too much; a pattern in `input`, such as \"{a} {b} {_}\", passes over a column";
