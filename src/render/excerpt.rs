//! The lines around some labels, cut down to what miette can draw and a terminal can show.

use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::theme::tame;
use crate::lang::diagnostic::{Source, Span};

/// A longer line keeps only its start and what is near the end of a label.
const LONGEST_LINE: usize = 200;
const REACH: usize = 40;
/// A label on more lines is drawn on its first.
const TALLEST_LABEL: usize = 8;

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    /// Counted from 0, as is the column.
    first_line: usize,
    /// Where each label is in `text`, and the column at which it starts in the source.
    labels: Vec<(Range<usize>, usize)>,
}

impl Excerpt {
    pub fn new(source: &Source, name: String, spans: &[Span]) -> Self {
        let whole = &source.text;
        let ranges: Vec<Range<usize>> = spans.iter().map(|span| drawable(whole, *span)).collect();
        let mut ends: Vec<usize> = ranges.iter().flat_map(|it| [it.start, it.end]).collect();
        ends.sort_unstable();
        ends.dedup();
        let from = line_start(whole, line_start(whole, ends[0]).saturating_sub(1));
        let to = line_end(whole, line_end(whole, ends[ends.len() - 1]) + 1);

        let (mut text, mut moved_ends) = (String::new(), Vec::new());
        let mut line_at = from;
        for line in whole[from..to].split('\n') {
            let mut is_cut = false;
            // The space gives a label at the end of the line something to point at.
            for (column, ch) in line.char_indices().chain([(line.len(), ' ')]) {
                let at = line_at + column;
                if ends.get(moved_ends.len()) == Some(&at) {
                    moved_ends.push(text.len());
                }
                let nearest = &ends[moved_ends.len().saturating_sub(1)..];
                let is_near = nearest.iter().take(2).any(|end| end.abs_diff(at) <= REACH);
                let is_kept = line.len() <= LONGEST_LINE || column < REACH || is_near;
                match (is_kept, is_cut) {
                    (true, _) => text.push(if ch == '\t' { ch } else { tame(ch) }),
                    (false, false) => text.push('…'),
                    (false, true) => {}
                }
                is_cut = !is_kept;
            }
            text.push('\n');
            line_at += line.len() + 1;
        }

        let moved = |end| moved_ends[ends.partition_point(|&other| other < end)];
        let label = |range: &Range<usize>| {
            let (start, end) = (moved(range.start), moved(range.end));
            let end = text.ceil_char_boundary(end.max(start + 1));
            (start..end, source.position(range.start as u32).1 - 1)
        };
        Self {
            name,
            first_line: source.position(from as u32).0 - 1,
            labels: ranges.iter().map(label).collect(),
            text,
        }
    }

    /// The spans that it was made from, as they lie in the excerpt.
    pub fn spans(&self) -> impl Iterator<Item = SourceSpan> {
        self.labels.iter().map(|(range, _)| range.clone().into())
    }
}

fn drawable(text: &str, span: Span) -> Range<usize> {
    // The end of a file is shown at the end of its last line.
    let last = text.trim_end_matches('\n').len();
    let start = text.floor_char_boundary(last.min(span.start as usize));
    let end = text.ceil_char_boundary((span.end as usize).clamp(start, last));
    let covered = text[start..end].trim_end_matches('\n');
    match covered.lines().nth(TALLEST_LABEL) {
        Some(_) => start..line_end(text, start),
        None => start..start + covered.len(),
    }
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    let last = text.trim_end_matches('\n').len();
    let at = at.min(last);
    text[at..last].find('\n').map_or(last, |length| at + length)
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let read = self.text.read_span(span, lines_before, lines_after)?;
        // miette would give the column in bytes of the excerpt.
        let label = (self.labels.iter()).find(|(range, _)| range.start == span.offset());
        let column = label
            .filter(|_| lines_before == 0)
            .map(|(_, column)| *column);
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            read.data(),
            *read.span(),
            self.first_line + read.line(),
            column.unwrap_or(read.column()),
            read.line_count(),
        )))
    }
}
