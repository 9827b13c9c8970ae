//! Finds where each param of each round of `input` stands in the data.
//!
//! This sees the data's own values, before domains and `--set`, and works out only the constants
//! that a count, a size or `until` needs.

use std::ops::Range;

use super::builder::{Builder, Built, Extent, Origin};
use super::given::in_source;
use crate::check::codes;
use crate::check::limits::MAX_ROUNDS;
use crate::check::recipe::{Formula, Input, InputItem, Need};
use crate::data::{self, Reader, Shape};
use crate::diagnostic::{Diagnostic, Source};
use crate::model::{MAX_ELEMENTS, Type};

/// One round, found but not yet made into an instance.
pub struct Found {
    pub title: Option<String>,
    /// For each item of `input`.
    pub extents: Built<Vec<Extent>>,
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
    source: &'a Source,
    /// What is still to be read.
    rest: Range<usize>,
}

/// What has been read of a round.
#[derive(Default)]
struct Partial {
    title: Option<String>,
    extents: Vec<Extent>,
    slip: Option<Diagnostic>,
}

impl<'a> Splitter<'a> {
    pub fn new(mut builder: Builder<'a>, input: &'a Input, source: &'a Source) -> Self {
        builder.lenient = true;
        Self {
            builder,
            input,
            source,
            rest: 0..0,
        }
    }

    /// Reads up to `most` rounds from a part of the data.
    pub fn split(&mut self, bytes: Range<usize>, most: usize) -> Built<Split> {
        self.rest = bytes;
        let mut split = Split::default();
        while split.rounds.len() < most && !split.lost && self.has_more()? {
            if split.rounds.len() == MAX_ROUNDS {
                let message = format!(
                    "`{}` holds more than the limit of {MAX_ROUNDS} instances",
                    self.source.name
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
                Ok(()) if round.slip.is_some() => self.realign(start),
                Ok(()) => {}
                Err(mistake) => {
                    round.slip.get_or_insert(mistake);
                    split.lost = true;
                }
            }
            split.rounds.push(Found {
                title: round.title,
                extents: round.slip.map_or(Ok(round.extents), Err),
            });
        }
        split.end = self.rest.start;
        Ok(split)
    }

    /// Whether another round starts in what is left, which it makes ready for.
    pub fn has_more(&mut self) -> Built<bool> {
        self.builder.forget_data();
        for item in &self.input.items {
            self.builder.origins[item.param.0] = Origin::Unread;
        }
        let (first, mut reader) = (self.input.items[0].param, self.reader());
        Ok(if self.builder.recipe.sizes_the_board(first) {
            reader.has_more_pictures(self.builder.letters(first)?.alphabet())
        } else {
            reader.has_more()
        })
    }

    fn reader(&self) -> Reader<'a> {
        Reader::new(&self.source.text, self.rest.clone(), None).lenient()
    }

    fn reads_nothing(&self) -> Diagnostic {
        Diagnostic::error(
            codes::BAD_INPUT,
            "a round of `input` reads nothing, so the data would never end",
        )
        .with_label(self.input.span, "all of these are empty")
    }

    /// A bad round that ends in the middle of a later line has taken from the next one.
    fn realign(&mut self, start: usize) {
        let text = &self.source.text;
        if text[start..self.rest.start].trim_start().contains('\n') && !self.reader().at_line_end()
        {
            let line = text[self.rest.clone()]
                .split('\n')
                .next()
                .unwrap_or_default();
            self.rest.start += line.len();
        }
    }

    fn round(&mut self, round: &mut Partial, split: &mut Split) -> Built<()> {
        let mut until = self.input.until.as_ref();
        for item in &self.input.items {
            self.item(item, round, split)?;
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

    fn item(&mut self, item: &InputItem, round: &mut Partial, split: &mut Split) -> Built<()> {
        let (param, recipe) = (item.param, self.builder.recipe);
        let target = recipe.target(param);
        let count = item
            .count
            .as_ref()
            .map(|count| self.count(count, item))
            .transpose()?;
        let has_grid = target
            .ty
            .any_part(&|part| matches!(part, Type::Map(key, _) if **key == Type::Cell));
        let board;
        let mut reader = self.reader();
        let read = if recipe.sizes_the_board(param) {
            reader
                .rectangle(self.builder.letters(param)?.alphabet(), count)
                .map(|(_, title)| {
                    round.title = title;
                    None
                })
        } else {
            if has_grid {
                self.builder.resolve(&[Need::Board])?;
                board = self.builder.board.clone();
                reader =
                    Reader::new(&self.source.text, self.rest.clone(), board.as_ref()).lenient();
            }
            let layout = self.builder.layout(target.domain_expr(), false)?;
            reader
                .item(
                    Shape {
                        ty: &target.ty,
                        domain: &layout,
                    },
                    count,
                )
                .map(Some)
        };
        let extent = Extent {
            bytes: self.rest.start..reader.position(),
            count,
        };
        self.rest.start = reader.position();
        split.open_ended |= reader.was_open_ended();

        let slip = reader
            .take_slip()
            .map(|slip| in_source(&slip, target, self.source));
        self.builder.origins[param.0] = Origin::Data(self.source, extent.clone());
        round.extents.push(extent);
        let is_sound = slip.is_none();
        round.slip = round.slip.take().or(slip);
        // A cell is read again if it is needed, since the board may come later.
        let value = read.map_err(|error| in_source(&error, target, self.source))?;
        if let Some(value) = value.filter(|_| is_sound && !target.ty.mentions(&Type::Cell)) {
            self.builder.accept(param, value);
        }
        Ok(())
    }

    fn count(&mut self, formula: &Formula, item: &InputItem) -> Built<u64> {
        let count = self.builder.evaluate(formula, &[])?.int();
        u64::try_from(count).ok().filter(|&count| count <= MAX_ELEMENTS).ok_or_else(|| {
            let name = &self.builder.recipe.target(item.param).name;
            let end = self.source.text[..self.rest.start].trim_end().len();
            Diagnostic::error(data::codes::BAD_DATA, format!("reading `{name}`: expected a count from 0 to the limit of {MAX_ELEMENTS}, but it is {count}"))
                .with_label(self.source.span(self.source.text.floor_char_boundary(end.saturating_sub(1))..end), "read up to here")
                .with_label(formula.expr.span, format!("this is {count}"))
        })
    }
}
