//! The instances of a data file, and what is done when it does not read as it should.

use std::ops::Range;

use super::builder::{Builder, Built, Origin};
use super::split::{Found, Split, Splitter};
use crate::check::limits::MAX_ROUNDS;
use crate::check::{Case, Puzzle, Round, codes};
use crate::data::{self, Reader, Shape, plural};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::model::Type;

pub fn rounds<'a>(
    puzzle: &'a Puzzle,
    case: Option<&'a Case>,
    source: &'a Source,
    counted: bool,
) -> Built<impl ExactSizeIterator<Item = Round> + 'a> {
    let Some(input) = &puzzle.recipe.input else {
        return Err(Diagnostic::error(codes::BAD_INPUT, "the puzzle has no `input` line, so it cannot read a data file")
            .with_help("add one that names params in the order of the data, as in `input size, start`; or use `--set name=@file`"));
    };
    let mut layouts = Layouts {
        splitter: Splitter::new(Builder::new(puzzle, case), input, source),
        source,
    };
    let found = if counted {
        layouts.counted()?
    } else {
        layouts.uncounted()?
    };

    let mut builder = Builder::new(puzzle, case);
    Ok(found.into_iter().map(move |Found { title, extents }| {
        let instance = extents.and_then(|extents| {
            builder.forget_data();
            for (item, extent) in std::iter::zip(&input.items, extents) {
                if puzzle
                    .recipe
                    .overrides
                    .iter()
                    .all(|set| set.param != item.param)
                {
                    builder.origins[item.param.0] = Origin::Data(source, extent);
                }
            }
            builder.instance()
        });
        Round { title, instance }
    }))
}

/// Tries the ways in which a file may be laid out.
struct Layouts<'a> {
    splitter: Splitter<'a>,
    source: &'a Source,
}

impl Layouts<'_> {
    fn uncounted(&mut self) -> Built<Vec<Found>> {
        let all = 0..self.source.text.len();
        let split = self.splitter.split(all.clone(), usize::MAX)?;
        if split.rounds.is_empty() && !split.stopped {
            return Err(Diagnostic::error(
                data::codes::DATA_ENDS_EARLY,
                format!("`{}` holds no instance", self.source.name),
            ));
        }
        if split.failures() == 0 {
            return Ok(split.rounds);
        }
        if let Ok((count @ 1.., span)) = self.leading_count()
            // Where lines matter, a number with others beside it is the start of a row.
            && (!split.open_ended || self.ends_its_line(span))
            && self
                .counted()
                .is_ok_and(|rounds| rounds.iter().all(|round| round.extents.is_ok()))
        {
            return Err(Diagnostic::error(
                codes::LEADING_COUNT,
                "the data seems to start with the number of its instances",
            )
            .with_label(
                span,
                format!("{} follow this", plural(count as u64, "whole instance")),
            )
            .with_help("add `--counted`"));
        }
        Ok(self.salvage(split, all))
    }

    fn ends_its_line(&self, span: Span) -> bool {
        let text = &self.source.text;
        Reader::new(text, span.end as usize..text.len(), None).at_line_end()
    }

    fn leading_count(&self) -> Built<(usize, Span)> {
        let text = &self.source.text;
        let mut reader = Reader::new(text, 0..text.len(), None);
        reader.has_more();
        let start = reader.position();
        let read = reader.item(Shape::any(&Type::Int), None);
        let span = self.source.span(start..reader.position());
        let count = read
            .ok()
            .filter(|_| reader.take_slip().is_none())
            .and_then(|count| usize::try_from(count.int()).ok());
        count.map(|count| (count, span)).ok_or_else(|| {
            Diagnostic::error(
                data::codes::BAD_DATA,
                "with `--counted`, the data starts with the number of its instances",
            )
            .with_label(span, "expected that number")
        })
    }

    fn counted(&mut self) -> Built<Vec<Found>> {
        let (count, span) = self.leading_count()?;
        let rest = span.end as usize..self.source.text.len();
        let split = self.splitter.split(rest.clone(), count)?;
        let miscounted = |code, instead: String| {
            Diagnostic::error(
                code,
                format!(
                    "the data promises {}, but {instead}",
                    plural(count as u64, "instance")
                ),
            )
        };
        if split.failures() == 0 && !split.stopped && self.splitter.has_more()? {
            let mut reader = Reader::new(&self.source.text, split.end..rest.end, None);
            let excess = reader
                .excess()
                .map_or(span, |excess| self.source.span(excess.bytes));
            return Err(miscounted(data::codes::EXCESS_DATA, "holds more".into())
                .with_label(excess, "this is left over")
                .with_label(span, "the count")
                .with_help("mend the count, or leave out `--counted` if this is no count"));
        }
        let (stopped, lost) = (split.stopped, split.lost);
        let mut rounds = if split.failures() == 0 {
            split.rounds
        } else {
            self.salvage(split, rest)
        };
        if rounds.len() != count && !stopped && !lost {
            let mistake = miscounted(
                data::codes::DATA_ENDS_EARLY,
                format!("holds {}", rounds.len()),
            )
            .with_label(span, "the count");
            rounds.push(Found {
                title: None,
                extents: Err(mistake),
            });
        }
        Ok(rounds)
    }

    /// Keeps the rounds that a mistake has not touched. A value too few or too many shifts all
    /// that follow it, and they may still read well; so where most lines or paragraphs hold one
    /// round each, those are the rounds.
    fn salvage(&mut self, mut split: Split, bytes: Range<usize>) -> Vec<Found> {
        let text = &self.source.text;
        let by_pieces = |paragraphs| self.piecewise(pieces(text, bytes.clone(), paragraphs));
        if !split.open_ended
            && let Some(rounds) = [false, true].into_iter().find_map(by_pieces)
        {
            return rounds;
        }
        let first_failure = split
            .rounds
            .iter()
            .position(|round| round.extents.is_err())
            .unwrap_or(0);
        let is_cut_short =
            first_failure + 1 < split.rounds.len() || !text[split.end..bytes.end].trim().is_empty();
        if split.lost && is_cut_short {
            split.rounds.truncate(first_failure + 1);
            let last = &mut split.rounds[first_failure].extents;
            *last = last.clone().map_err(|it| it.with_note("the data after this was not used, since it is not clear where the next instance starts"));
        }
        split.rounds
    }

    /// One round for each piece, if most of them hold just that.
    fn piecewise(&mut self, pieces: Vec<Range<usize>>) -> Option<Vec<Found>> {
        let mut rounds = Vec::new();
        let mut failures = 0;
        for piece in &pieces {
            let mut split = self.splitter.split(piece.clone(), 1).ok()?;
            if split.stopped {
                break;
            }
            let Some(mut round) = split.rounds.pop() else {
                continue;
            };
            if let (Ok(_), Some(excess)) = (
                &round.extents,
                Reader::new(&self.source.text, split.end..piece.end, None).excess(),
            ) {
                round.extents = Err(Diagnostic::error(
                    data::codes::EXCESS_DATA,
                    "this instance has more values than `input` reads",
                )
                .with_label(self.source.span(excess.bytes), "this is left over"));
            }
            failures += usize::from(round.extents.is_err());
            if failures * 2 >= pieces.len() {
                return None;
            }
            rounds.push(round);
        }
        (failures * 2 < rounds.len() && rounds.len() > 1).then_some(rounds)
    }
}

/// The lines or the paragraphs that are not blank; none if there are too many to be rounds.
fn pieces(text: &str, bytes: Range<usize>, paragraphs: bool) -> Vec<Range<usize>> {
    let (mut pieces, mut start): (Vec<Range<usize>>, _) = (Vec::new(), bytes.start);
    for line in text[bytes].split_inclusive('\n') {
        let end = start + line.len();
        match pieces.last_mut() {
            _ if line.trim().is_empty() => {}
            Some(last) if paragraphs && last.end == start => last.end = end,
            _ => pieces.push(start..end),
        }
        if pieces.len() > MAX_ROUNDS {
            return Vec::new();
        }
        start = end;
    }
    pieces
}
