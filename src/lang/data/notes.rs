//! The titles and notes between instances: passing over them, and naming an instance by them.

use std::ops::Range;

use super::document::{is_blank, lines_at};
use super::legend::{Legend, LineKind, has_key};
use super::reader::{Read, Reader};
use super::{Alphabet, DataError};
use crate::lang::syntax::ast::Side;

/// The text between two instances.
#[derive(Default)]
pub(super) struct Gap {
    paragraphs: Vec<Range<usize>>,
    /// Whether the first paragraph lies directly below a picture.
    touches_previous: bool,
    /// Whether the last lies directly above one.
    touches_next: bool,
}

impl<'a> Reader<'a> {
    /// Passes over the titles and notes before an instance that is no picture, and gives its title.
    pub fn heading(&mut self) -> Option<String> {
        let has_marks = self.document.is_some_and(|it| it.has_marked_titles);
        if self.format.titles.is_empty() && !self.format.has_notes && !has_marks {
            return None;
        }
        let legend = Legend::new(None, self.format);
        let gap = self.gap(&legend);
        self.title_above(&gap, &legend)
    }

    /// The title that follows an instance that is no picture, if one is declared to.
    pub fn footing(&self) -> Option<String> {
        let legend = Legend::new(None, self.format);
        let gap = (!self.format.titles.is_empty())
            .then(|| self.within(self.at..self.text.len()).gap(&legend))?;
        self.title_below(&gap, &legend)
    }

    /// Passes over titles and blank lines, and says whether anything follows them.
    pub fn has_more_pictures(&mut self, alphabet: Alphabet) -> bool {
        self.gap(&Legend::new(Some(alphabet), self.format));
        !self.rest().is_empty()
    }

    /// Moves to the start of the next row, or stays where more of this line is one.
    pub(super) fn gap(&mut self, legend: &Legend) -> Gap {
        let mut gap = Gap::default();
        let follows_data = self.at > 0 && !self.text[..self.at].ends_with('\n');
        if follows_data && !legend.is_of_chars() && !self.at_line_end() {
            return gap;
        }
        let mut is_in_paragraph = false;
        for (index, (start, line)) in lines_at(self.text, self.at).enumerate() {
            match legend.kind(line, true) {
                // Only separators are left of that line.
                LineKind::Row if follows_data && index == 0 && !legend.is_of_chars() => {}
                LineKind::Blank => is_in_paragraph &= !is_blank(line),
                kind if kind == LineKind::Row && !self.is_rule(start, line, legend)
                    || kind == LineKind::Foreign && starts_literal_rows(line) =>
                {
                    gap.touches_next = is_in_paragraph;
                    self.at = start;
                    return gap;
                }
                _ => {
                    gap.touches_previous |= follows_data && index == 1;
                    match gap.paragraphs.last_mut().filter(|_| is_in_paragraph) {
                        Some(paragraph) => paragraph.end = start + line.len(),
                        None => gap.paragraphs.push(start..start + line.len()),
                    }
                    is_in_paragraph = true;
                }
            }
        }
        self.at = self.text.len();
        gap
    }

    /// Among notes, a line of dashes with no row below it is a note too.
    fn is_rule(&self, start: usize, line: &str, legend: &Legend) -> bool {
        self.format.has_notes
            && line.trim().len() > 2
            && line.trim().bytes().all(|byte| byte == b'-' || byte == b'_')
            && legend.is_of_chars()
            && lines_at(self.text, start)
                .nth(1)
                .is_none_or(|(_, next)| legend.kind(next, false) != LineKind::Row)
    }

    /// Refuses to skip a line that touches a picture's `edge` row, and could be a row too.
    pub(super) fn vouch_for_edge(
        &self,
        gap: &Gap,
        side: Side,
        edge: &str,
        width: usize,
        legend: &Legend,
    ) -> Read<()> {
        let paragraph = match side {
            Side::Above => gap.paragraphs.last().filter(|_| gap.touches_next),
            Side::Below => gap.paragraphs.first().filter(|_| gap.touches_previous),
        };
        let Some(mut lines) = paragraph.map(|it| self.lines_in(it)) else {
            return Ok(());
        };
        // A word that ends a longer header is part of that.
        let is_open =
            legend.is_open(edge) && (side == Side::Below || lines.clone().nth(1).is_none());
        let nearest = if side == Side::Above {
            lines.last()
        } else {
            lines.next()
        };
        let (start, line) = nearest.expect("a paragraph has a line");
        if legend.kind(line, true) == LineKind::Foreign && legend.could_be_row(line, width, is_open)
        {
            let instead = "this line could be a title, or a row with other characters";
            return Err(self.unsure(start, line, instead));
        }
        Ok(())
    }

    /// Refuses to skip a paragraph that could be a picture.
    pub(super) fn vouch_for_blocks(&self, gap: &Gap, legend: &Legend) -> Read<()> {
        for paragraph in &gap.paragraphs {
            let mut lines = self.lines_in(paragraph);
            let (start, first) = lines.clone().next().expect("a paragraph has a line");
            let width = first.trim_end().chars().count();
            if lines.clone().nth(1).is_some()
                && lines.all(|(_, line)| {
                    legend.kind(line, true) == LineKind::Foreign
                        && legend.could_be_row(line, width, true)
                })
            {
                return Err(self.unsure(
                    start,
                    first,
                    "these lines could be notes, or a picture with other characters",
                ));
            }
        }
        Ok(())
    }

    fn unsure(&self, start: usize, line: &str, instead: &str) -> DataError {
        DataError::new(
            start..start + line.trim_end().len(),
            "a row or a title",
            instead,
        )
        .with_help(
            "mend the row, or start a title with `;`; \
             the block of `input` can declare a `title`, a `comment`, `run_length` or `read … as`",
        )
    }

    fn lines_in(
        &self,
        paragraph: &Range<usize>,
    ) -> impl Iterator<Item = (usize, &'a str)> + Clone + use<'a> {
        lines_at(&self.text[..paragraph.end], paragraph.start)
            .filter(|(_, line)| !line.trim().is_empty())
    }

    /// The titles that a gap has in so many words: their paragraph, text and side of their picture.
    fn labels(&self, gap: &Gap, legend: &Legend) -> Vec<(usize, &'a str, Side)> {
        let mut labels = Vec::new();
        for (index, paragraph) in gap.paragraphs.iter().enumerate() {
            let touches_previous = index == 0 && gap.touches_previous;
            let touches_next = index + 1 == gap.paragraphs.len() && gap.touches_next;
            for (title, side) in self
                .lines_in(paragraph)
                .filter_map(|(_, line)| self.label(line))
            {
                let side = side.unwrap_or_else(|| match (touches_previous, touches_next) {
                    (true, false) => Side::Below,
                    (false, true) => Side::Above,
                    _ if self.has_titles_below(legend) => Side::Below,
                    _ => Side::Above,
                });
                labels.push((index, title, side));
            }
        }
        labels
    }

    fn label(&self, line: &'a str) -> Option<(&'a str, Option<Side>)> {
        self.format.title(line).or_else(|| {
            let (key, title) = line.split_once(':')?;
            let is_title = key
                .trim_start_matches([';', ' '])
                .eq_ignore_ascii_case("title");
            is_title.then(|| (title.trim(), None))
        })
    }

    /// A title after the last picture shows that they all stand below.
    fn has_titles_below(&self, legend: &Legend) -> bool {
        self.document.is_some_and(|document| {
            *document.has_titles_below.get_or_init(|| {
                let reader = document.reader(document.all(), None);
                let mut tail = reader
                    .text
                    .lines()
                    .rev()
                    .take_while(|it| legend.kind(it, true) != LineKind::Row);
                tail.any(|line| reader.label(line).is_some_and(|(_, side)| side.is_none()))
            })
        })
    }

    /// The title that a gap gives the instance before it.
    pub(super) fn title_below(&self, gap: &Gap, legend: &Legend) -> Option<String> {
        let label = self
            .labels(gap, legend)
            .into_iter()
            .find(|it| it.2 == Side::Below);
        label.map(|(_, title, _)| title.to_owned())
    }

    /// The title that a gap gives the instance after it: a label, or else a last paragraph of one
    /// or two lines. More than two are a preamble.
    pub(super) fn title_above(&self, gap: &Gap, legend: &Legend) -> Option<String> {
        let last = gap.paragraphs.len().checked_sub(1)?;
        let labels = self.labels(gap, legend);
        let is_declared =
            |title: &&(usize, &str, Side)| title.0 == last || !self.format.titles.is_empty();
        if let Some((_, title, _)) = labels
            .iter()
            .filter(is_declared)
            .rfind(|it| it.2 == Side::Above)
        {
            return Some((*title).to_owned());
        }
        let words: Vec<_> = (self.lines_in(&gap.paragraphs[last]))
            .map(|(_, line)| line.trim_start_matches([';', ':', ' ']).trim())
            .filter(|line| line.contains(char::is_alphanumeric))
            .take(3)
            .collect();
        let is_of_previous = labels.iter().any(|it| it.0 == last)
            || last == 0
                && gap.touches_previous
                && !gap.touches_next
                && words.iter().any(|it| has_key(it));
        (!is_of_previous && matches!(words.len(), 1 | 2)).then(|| words.join(" "))
    }
}

/// Whether a line starts as a picture in brackets does, and `[Level 1]` does not.
fn starts_literal_rows(line: &str) -> bool {
    let inside = line.trim_start_matches([' ', '\t', ',']).strip_prefix('[');
    inside.is_some_and(|it| {
        matches!(
            it.trim_start().chars().next(),
            None | Some('[' | '"' | '\'')
        )
    })
}
