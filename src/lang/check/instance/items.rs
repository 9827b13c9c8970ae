//! Finds the items of one round of `input`, one after another.

use std::ops::Range;
use std::sync::Arc;

use super::builder::Built;
use super::origin::{Extent, Manner, Origin};
use super::split::{Split, Splitter};
use crate::lang::check::codes;
use crate::lang::check::recipe::{Formula, InputItem, Need, Slot};
use crate::lang::data::{self, LinePattern, ValueSpec};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::{Board, ConstantId, Domain, MAX_ELEMENTS, Type, Value};

/// What has been read of a round.
#[derive(Default)]
pub struct PartialRound {
    pub title: Option<String>,
    pub extents: Vec<(ConstantId, Extent)>,
    pub slip: Option<Diagnostic>,
    pub doubt: Option<Diagnostic>,
}

impl Splitter<'_> {
    pub(super) fn round(&mut self, round: &mut PartialRound, split: &mut Split) -> Built<()> {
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
        round: &mut PartialRound,
        split: &mut Split,
    ) -> Built<()> {
        let (target, document) = (
            self.builder.recipe.target(param),
            Arc::clone(&self.document),
        );
        let blame = |error: data::DataError| document.blame(&error, &target.name);
        let is_picture = self.builder.recipe.sizes_the_board(param);
        let (domain, board) = if is_picture {
            (Domain::Any, None)
        } else {
            self.outline(param)?
        };
        let shape = ValueSpec {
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

    fn line(
        &mut self,
        pattern: &LinePattern,
        slots: &[Slot],
        round: &mut PartialRound,
    ) -> Built<()> {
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
                let mistake = document.blame(&error, "");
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
        let shape = ValueSpec {
            ty: &target.ty,
            domain: &domain,
        };
        let reader = self
            .document
            .reader(bytes.clone(), board.as_ref())
            .lenient();
        let value = reader.inserted(bytes, shape).map(Some);
        value.map_err(|error| self.document.blame(&error, &target.name))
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
        round: &mut PartialRound,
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
