//! Reading a data file by one layout of `input`, and what is done when it does not fit.

use std::ops::Range;
use std::sync::Arc;

use super::builder::{Built, InstanceBuilder};
use super::split::{EXTRA_COLUMNS, FoundRound, Split, Splitter};
use crate::lang::check::codes;
use crate::lang::check::limits::MAX_ROUNDS;
use crate::lang::check::recipe::{Input, InputItem, Recipe};
use crate::lang::data::{self, Document, ValueSpec, plural};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::model::Type;

pub struct Reading {
    pub rounds: Vec<FoundRound>,
    /// Whether it takes the tokens to flow freely over the lines.
    crosses_lines: bool,
}

impl Reading {
    pub fn fits(&self) -> bool {
        self.rounds.iter().all(|round| round.extents.is_ok())
    }

    /// Best is to fit and keep to the lines. Of those that do not fit, best is to get furthest.
    pub fn merit(&self) -> (bool, usize, Option<(u32, u32)>) {
        match self
            .rounds
            .iter()
            .find_map(|round| round.extents.as_ref().err())
        {
            None => (true, usize::from(!self.crosses_lines), None),
            Some(first) => {
                let good = self.rounds.iter().filter(|round| round.extents.is_ok());
                (
                    false,
                    good.count(),
                    first.span().map(|span| (span.end, span.start)),
                )
            }
        }
    }
}

pub struct InputLayout<'a> {
    splitter: Splitter<'a>,
    recipe: &'a Recipe,
    document: &'a Document,
}

impl<'a> InputLayout<'a> {
    pub fn new(
        builder: InstanceBuilder<'a>,
        input: &'a Input,
        items: &'a [InputItem],
        document: &'a Arc<Document>,
    ) -> Self {
        Self {
            recipe: builder.recipe,
            splitter: Splitter::new(builder, input, items, Arc::clone(document)),
            document,
        }
    }

    pub fn read(mut self, counted: bool) -> Built<Reading> {
        if counted {
            self.counted()
        } else {
            self.uncounted()
        }
    }

    /// All the data, but for a table's first row if that cannot be data and names the columns.
    fn below_header(&mut self) -> Built<Range<usize>> {
        let (all, recipe) = (self.document.all(), self.recipe);
        let params = self.splitter.layout.iter().flat_map(InputItem::params);
        let targets: Vec<_> = params.map(|param| recipe.target(param)).collect();
        let Some(row) = self.document.column_names(targets.iter().map(|it| &it.ty)) else {
            return Ok(all);
        };
        let first = self.splitter.split(all.clone(), 1)?.rounds.pop();
        let mistake = first.and_then(|round| round.extents.err()?.span());
        if mistake.is_none_or(|span| span.start as usize >= row.end) {
            return Ok(all);
        }
        let place = |name: &str| {
            targets
                .iter()
                .position(|it| it.name.eq_ignore_ascii_case(name.trim()))
        };
        if !self.document.text()[row.clone()]
            .split('\t')
            .filter_map(place)
            .is_sorted()
        {
            return Err(Diagnostic::error(
                data::codes::BAD_DATA,
                "the header names the params in another order than `input` does",
            )
            .with_label(
                self.document.span(row),
                "columns are read by their places, not by these names",
            )
            .with_help("put the columns, or the params in `input`, in the other order"));
        }
        Ok(row.end..all.end)
    }

    fn uncounted(&mut self) -> Built<Reading> {
        let all = self.below_header()?;
        let split = self.splitter.split(all.clone(), usize::MAX)?;
        if split.rounds.is_empty() && !split.stopped {
            let message = format!("`{}` holds no instance", self.document.source.name);
            let mistake = Diagnostic::error(data::codes::DATA_ENDS_EARLY, message);
            return Err(match self.document.first_line(all) {
                line if line.is_empty() => mistake,
                line => mistake
                    .with_label(
                        self.document.span(line),
                        "this and all that follows reads as titles and notes",
                    )
                    .with_help("a row of a picture is made of the characters in its domain"),
            });
        }
        if split.failures() == 0 {
            return self.on_their_lines(split, all);
        }
        if let Ok((count @ 1.., span)) = self.leading_count()
            // Where lines matter, a number with others beside it is the start of a row.
            && (!split.open_ended || self.ends_its_line(span))
            && self
                .counted()
                .is_ok_and(|reading| reading.fits())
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

    /// Tokens that all read well may still be lines of one instance each, with columns too many.
    fn on_their_lines(&mut self, split: Split, bytes: Range<usize>) -> Built<Reading> {
        let crosses_lines = split.doubt.is_some();
        if crosses_lines && !split.open_ended && split.rounds.len() > 1 {
            let lines = pieces(self.document.text(), bytes.start..split.end, false);
            let second = self.document.first_line(split.rounds[1].start..bytes.end);
            let reader = self.document.reader(bytes.clone(), None);
            if lines.len() > 1
                && second.start < lines[0].end
                && reader.even_lines(bytes.start, lines.len()) == lines.len()
            {
                return Err(Diagnostic::error(
                    data::codes::EXCESS_DATA,
                    "every line has more values than one instance takes",
                )
                .with_label(
                    self.document.span(second),
                    "this could be a further column, or start the next instance",
                )
                .with_help(EXTRA_COLUMNS));
            }
            if let Some(rounds) = self.piecewise(lines) {
                return Ok(Reading {
                    rounds,
                    crosses_lines,
                });
            }
        }
        Ok(Reading {
            rounds: split.rounds,
            crosses_lines,
        })
    }

    fn ends_its_line(&self, span: Span) -> bool {
        let rest = span.end as usize..self.document.all().end;
        self.document.reader(rest, None).at_line_end()
    }

    fn leading_count(&self) -> Built<(usize, Span)> {
        let mut reader = self.document.reader(self.document.all(), None);
        reader.has_more();
        let start = reader.position();
        let read = reader.item(ValueSpec::any(&Type::Int), None);
        let span = self.document.span(start..reader.position());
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

    fn counted(&mut self) -> Built<Reading> {
        let (count, span) = self.leading_count()?;
        let rest = span.end as usize..self.document.all().end;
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
            let mut reader = self.document.reader(split.end..rest.end, None);
            let excess = reader
                .excess()
                .map_or(span, |excess| self.document.span(excess.bytes));
            return Err(miscounted(data::codes::EXCESS_DATA, "holds more".into())
                .with_label(excess, "this is left over")
                .with_label(span, "the count")
                .with_help("mend the count, or leave out `--counted` if this is no count"));
        }
        let (stopped, lost) = (split.stopped, split.lost);
        let mut reading = if split.failures() == 0 {
            Reading {
                crosses_lines: split.doubt.is_some(),
                rounds: split.rounds,
            }
        } else {
            self.salvage(split, rest)
        };
        let rounds = &mut reading.rounds;
        if rounds.len() != count && !stopped && !lost {
            let mistake = miscounted(
                data::codes::DATA_ENDS_EARLY,
                format!("holds {}", rounds.len()),
            )
            .with_label(span, "the count");
            rounds.push(FoundRound {
                title: None,
                start: span.start as usize,
                extents: Err(mistake),
            });
        }
        Ok(reading)
    }

    /// Keeps the rounds that a mistake has not touched. A value too few or too many shifts all
    /// that follow it, and they may still read well; so where most lines or paragraphs hold one
    /// round each, those are the rounds.
    fn salvage(&mut self, mut split: Split, bytes: Range<usize>) -> Reading {
        let (text, crosses_lines) = (self.document.text(), split.doubt.is_some());
        let by_pieces = |paragraphs| self.piecewise(pieces(text, bytes.clone(), paragraphs));
        if !split.open_ended
            && let Some(rounds) = [false, true].into_iter().find_map(by_pieces)
        {
            return Reading {
                rounds,
                crosses_lines,
            };
        }
        // Tokens that do not all fit are not trusted to flow freely.
        if let Some((index, doubt)) = split.doubt {
            split.rounds[index].extents = Err(doubt);
            split.lost = true;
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
        Reading {
            rounds: split.rounds,
            crosses_lines,
        }
    }

    /// One round for each piece, if most of them hold just that.
    fn piecewise(&mut self, pieces: Vec<Range<usize>>) -> Option<Vec<FoundRound>> {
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
                self.document.reader(split.end..piece.end, None).excess(),
            ) {
                round.extents = Err(Diagnostic::error(
                    data::codes::EXCESS_DATA,
                    "this instance has more values than `input` reads",
                )
                .with_label(self.document.span(excess.bytes), "this is left over")
                .with_help(EXTRA_COLUMNS));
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
