//! Finds where each param of each round of one layout of `input` stands in the data.
//!
//! This sees the data's own values, before domains and `--set`, and works out only the constants
//! that a count, a size or `until` needs.

use std::ops::Range;
use std::sync::Arc;

use super::builder::{Built, InstanceBuilder};
use super::items::PartialRound;
use super::origin::{Extent, Origin};
use crate::lang::check::codes;
use crate::lang::check::limits::MAX_ROUNDS;
use crate::lang::check::recipe::{Input, InputItem};
use crate::lang::data::{self, Document, Reader};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::model::ConstantId;

/// One round, found but not yet made into an instance.
pub struct FoundRound {
    pub title: Option<String>,
    /// Where its data starts, or the spaces before that.
    pub start: usize,
    pub extents: Built<Vec<(ConstantId, Extent)>>,
}

#[derive(Default)]
pub struct Split {
    pub rounds: Vec<FoundRound>,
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
    pub(super) builder: InstanceBuilder<'a>,
    pub(super) input: &'a Input,
    pub layout: &'a [InputItem],
    pub(super) document: Arc<Document>,
    /// What is still to be read.
    pub(super) rest: Range<usize>,
    /// Whether the data is more than one line.
    has_rows: bool,
    /// Of the round that `has_more` has come to.
    heading: Option<String>,
}

impl<'a> Splitter<'a> {
    pub fn new(
        mut builder: InstanceBuilder<'a>,
        input: &'a Input,
        layout: &'a [InputItem],
        document: Arc<Document>,
    ) -> Self {
        builder.lenient = true;
        Self {
            builder,
            input,
            layout,
            has_rows: document.text().trim().contains('\n'),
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
            let (start, mut round) = (self.rest.start, PartialRound::default());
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
            split.rounds.push(FoundRound {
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
    /// that is a mistake, and so is a row with the fields of two, unless all are one row of single values.
    fn hold_to_lines(&mut self, start: usize, starts_line: bool, round: &mut PartialRound) {
        let (document, ends_line) = (&self.document, self.reader().at_line_end());
        let text = document.text()[start..self.rest.start].trim_start();
        let is_long =
            text.contains('\n') || document.is_table() && (self.has_rows || text.contains('\t'));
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
}

pub const EXTRA_COLUMNS: &str = "take out what is too much; a pattern in `input`, such as \"{a} {b} {_}\", passes over a column";
