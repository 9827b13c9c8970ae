//! Holds a list to its lines, where each element takes several tokens.
//!
//! Otherwise a column too many would shift every element after it, and they might still read well.

use std::ops::Range;

use super::reader::{Read, Reader};
use super::{DataError, ValueSpec, a_value_of, plural};
use crate::lang::model::Type;

/// Lines with more tokens than this are no rows of a table.
const MOST_COLUMNS: usize = 64;

/// How the elements so far lie on the lines.
pub(super) struct Lines {
    start: usize,
    /// The last element's end, and whether it was one token or one literal.
    last: Option<(usize, bool)>,
    has_one_alone: bool,
    /// The start of the first element that runs over a line end.
    split: Option<usize>,
    /// The start of the first that shares a line with the one before, and has nothing to set it off.
    crowded: Option<usize>,
}

impl Reader<'_> {
    /// Starts to follow a list, if its elements are rows of a few plain values.
    pub(super) fn follow_lines(&mut self, item: ValueSpec) -> Option<Lines> {
        let is_plain =
            |ty: &Type| ty.is_text() || !matches!(ty, Type::List(_) | Type::Set(_) | Type::Map(..));
        let is_row = match item.ty {
            Type::Cell | Type::Offset => true,
            Type::Tuple(_) => !item.ty.any_part(&|part| !is_plain(part)),
            Type::List(part) => {
                item.fixed_length().is_some() && is_plain(part) && !item.item().packs()
            }
            _ => false,
        };
        is_row.then(|| Lines {
            start: self.next_token_start(),
            last: None,
            has_one_alone: false,
            split: None,
            crowded: None,
        })
    }

    pub(super) fn next_token_start(&self) -> usize {
        let rest = self.rest();
        self.at
            + rest
                .find(|letter| !self.is_separator(letter))
                .unwrap_or(rest.len())
    }

    /// Notes the element that was read from `start` up to the cursor, whether or not it was whole.
    pub(super) fn note_element(&self, lines: &mut Lines, start: usize) {
        let text = self.text.get(start..self.at).unwrap_or_default();
        let is_closed =
            text.starts_with(['(', '[']) || !text.contains(|letter| self.is_separator(letter));
        let follows = lines
            .last
            .map(|(end, was_closed)| (&self.text[end..start], was_closed));
        let follows = follows.filter(|(gap, _)| !gap.contains('\n'));
        if let Some((gap, was_closed)) = follows {
            let is_set_off = |mark: char| !mark.is_whitespace() && !text.contains(mark);
            if !(is_closed && was_closed || gap.chars().any(is_set_off)) {
                lines.crowded.get_or_insert(start);
            }
        }
        if text.contains('\n') && !is_closed {
            lines.split.get_or_insert(start);
        } else if follows.is_none() && self.at_line_end() {
            lines.has_one_alone = true;
        }
        lines.last = Some((self.at.max(start), is_closed));
    }

    /// The mistake in the lines of a list, if its elements seem to stand one to a line.
    fn misfit(&self, lines: &Lines, item: ValueSpec) -> Option<DataError> {
        let has_lines = self.text.get(lines.start..self.at)?.contains('\n');
        let at = match (lines.crowded, lines.split) {
            (Some(crowded), split) if has_lines || self.is_table => {
                crowded.min(split.unwrap_or(crowded))
            }
            (_, Some(split)) if lines.has_one_alone || self.is_table => split,
            (_, Some(split))
                if item.ty.mentions(&Type::Char)
                    && share_a_mark(&self.text[lines.start..self.at]) =>
            {
                split
            }
            _ => return None,
        };
        let start = lines.start
            + self.text[lines.start..at]
                .rfind('\n')
                .map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let bytes = start..start + line.trim_end().len();
        let found = self.tokens_in(bytes.clone(), item.ty.mentions(&Type::Char));
        let noun = if self.is_table { "field" } else { "value" };
        Some(
            DataError::new(
                bytes,
                format!("{} on each line", a_value_of(item.ty)),
                format!("this line has {}", plural(found as u64, noun)),
            )
            .with_help(
                "write one on each line, with quotes round a name that has spaces; \
                 for other lines and columns, `input` has `header`, `comment` and `each`",
            ),
        )
    }

    /// Ends a list of no known length, where only the lines can show a column too many.
    pub(super) fn hold_to_lines(&mut self, lines: &Lines, item: ValueSpec) {
        if self
            .slip
            .as_ref()
            .is_none_or(|slip| slip.bytes.start >= lines.start)
            && let Some(misfit) = self.misfit(lines, item)
            && self
                .slip
                .as_ref()
                .is_none_or(|slip| slip.bytes.start >= misfit.bytes.start)
        {
            self.slip = Some(misfit);
        }
    }

    /// Ends a list of `length` elements. Its tokens may flow freely, as a judge's do, unless it
    /// could as well be that many rows of a wider table.
    pub(super) fn hold_to_count(
        &mut self,
        lines: &Lines,
        item: ValueSpec,
        length: u64,
    ) -> Read<()> {
        if self.is_table || self.slip.is_some() {
            self.hold_to_lines(lines, item);
        } else if let Some(misfit) = self.misfit(lines, item) {
            let before = self.text[..lines.start].trim_end_matches([' ', '\t']);
            if lines
                .crowded
                .is_some_and(|crowded| lines.split.is_some_and(|split| crowded <= split))
                && (before.is_empty() || before.ends_with('\n'))
                && self.even_lines(lines.start, length as usize) == length as usize
            {
                return Err(misfit);
            }
            self.doubt.get_or_insert(misfit);
        }
        Ok(())
    }

    /// A blank line after the cursor ends a value. But a spreadsheet's empty row may mean nothing,
    /// so in a table it is ambiguous between two rows of one width.
    pub(super) fn refuse_empty_row(&self) -> Read<()> {
        let gap = &self.rest()[..self.rest().len() - self.rest().trim_start().len()];
        let Some(first) = gap
            .find('\n')
            .filter(|_| self.is_table && gap.len() < self.rest().len())
        else {
            return Ok(());
        };
        let (last, next) = (
            self.text[..self.at].rfind('\n').map_or(0, |end| end + 1),
            self.at + gap.len(),
        );
        let next = next..self.within(next..self.text.len()).line_end();
        if !gap[first + 1..].contains('\n')
            || self.tokens_in(last..self.at, true) != self.tokens_in(next.clone(), true)
        {
            return Ok(());
        }
        let instead = "after the empty row above, this one could be either";
        Err(DataError::new(next, "a further row or a new instance", instead).with_help(
            "take the empty row out; to part instances by blank lines, give the file an ending such as `.txt`",
        ))
    }

    /// How many lines from an offset on have as many tokens as the first, up to `most`.
    pub fn even_lines(&self, start: usize, most: usize) -> usize {
        let lines = super::document::lines_at(self.text, start);
        let mut widths = lines
            .map(|(start, line)| self.tokens_in(start..start + line.len(), false))
            .filter(|&width| width > 0)
            .peekable();
        match widths.peek() {
            Some(&first) if first <= MOST_COLUMNS => widths
                .take(most)
                .take_while(|&width| width == first)
                .count(),
            _ => 0,
        }
    }

    fn tokens_in(&self, bytes: Range<usize>, are_texts: bool) -> usize {
        let (mut reader, mut count) = (self.within(bytes), 0);
        while let Some(token) = if are_texts {
            reader.peek_field()
        } else {
            reader.peek_token()
        } {
            reader.at = token.end;
            count += 1;
        }
        count
    }
}

/// Whether some punctuation is inside every line, as in `a;b` above `c;d`. Then each line may be a
/// whole element, whose parts were not told apart.
fn share_a_mark(text: &str) -> bool {
    let marks = |line: &str| {
        let inside = line
            .trim_matches(|letter: char| !letter.is_alphanumeric())
            .bytes();
        let marks = inside.filter(|byte| byte.is_ascii_punctuation() && !b",._".contains(byte));
        marks.fold(0_u128, |seen, mark| seen | 1 << mark)
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(marks).fold(!0, |shared, marks| shared & marks) != 0
}
