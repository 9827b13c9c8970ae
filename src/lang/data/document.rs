//! A text made ready for reading: its comments and header gone, and a table's quotes undone.
//!
//! All of that is done in place, so an offset in a document is the same one in its source.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::legend::has_word;
use super::{DataError, Format, Reader, TITLE_MARK, codes, input_line, table};
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::model::{Board, Type};

/// Fills what is passed over. It is white space, yet a line of it is not a blank line.
pub(super) const SKIPPED: char = '\u{b}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DocumentKind {
    Flag,
    Text,
    Table,
    Json,
}

#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    /// Present if it differs from the source's.
    text: Option<String>,
    kind: DocumentKind,
    format: Arc<Format>,
    /// Whether titles that may stand on either side of their pictures stand below.
    pub(super) has_titles_below: OnceLock<bool>,
    /// Whether a line starts with `TITLE_MARK`.
    pub(super) has_marked_titles: bool,
}

impl Document {
    /// The value of a flag, which has no comments and no header.
    pub fn of_flag(source: Arc<Source>, format: Arc<Format>) -> Self {
        Self {
            source,
            text: None,
            kind: DocumentKind::Flag,
            format,
            has_titles_below: OnceLock::new(),
            has_marked_titles: false,
        }
    }

    /// The end of the source's name says whether it is CSV, TSV or JSON.
    pub fn of_file(source: Arc<Source>, format: Arc<Format>) -> Result<Self, Diagnostic> {
        let extension = Path::new(&source.name).extension().unwrap_or_default();
        let extension = extension.to_ascii_lowercase();
        let mut document = Self::of_flag(source, format);
        document.refuse_xml()?;
        if extension == "json" {
            document.kind = DocumentKind::Json;
            return document.check_json().map(|()| document);
        }
        let is_tsv = extension == "tsv";
        document.kind = if is_tsv || extension == "csv" {
            DocumentKind::Table
        } else {
            DocumentKind::Text
        };
        if document.is_plain() {
            document.find_marks();
        }
        document.skip_comments();
        if document.is_table() {
            document.text = Some(table::unquoted(&document, is_tsv)?);
        }
        document.skip_header();
        Ok(document)
    }

    pub fn text(&self) -> &str {
        self.text.as_ref().unwrap_or(&self.source.text)
    }

    pub fn all(&self) -> Range<usize> {
        0..self.text().len()
    }

    pub fn is_table(&self) -> bool {
        self.kind == DocumentKind::Table
    }

    /// Whether it is a file, and neither a table nor JSON.
    pub fn is_plain(&self) -> bool {
        self.kind == DocumentKind::Text
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        // Undoing a doubled quote moves the rest of its field.
        let text = &self.source.text;
        self.source
            .span(text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end))
    }

    /// The diagnostic for a mistake in reading `param`, or with no name a line of several.
    pub fn blame(&self, error: &DataError, param: &str) -> Diagnostic {
        let mistake = error.to_diagnostic(param, self.span(error.bytes.clone()));
        let (before, found) = (
            &self.text()[..error.bytes.start],
            &self.text()[error.bytes.clone()],
        );
        let is_first = self.kind != DocumentKind::Flag && before.trim_end().is_empty();
        match is_first && mistake.help.is_none() && has_word(found) && self.text().trim().contains('\n') {
            true => mistake.with_help("if this line is no data, take it out, or declare it as a `header` in the block of `input`"),
            false => mistake,
        }
    }

    /// The first line in `bytes` that has something on it.
    pub fn first_line(&self, bytes: Range<usize>) -> Range<usize> {
        let rest = self.text()[bytes.clone()].trim_start();
        let start = bytes.end - rest.len();
        start..start + rest.lines().next().unwrap_or_default().trim_end().len()
    }

    pub fn reader<'a>(&'a self, bytes: Range<usize>, board: Option<&'a Arc<Board>>) -> Reader<'a> {
        let mut reader = Reader::new(self.text(), bytes, board);
        reader.document = Some(self);
        reader.format = &self.format;
        reader.is_table = self.is_table();
        reader
    }

    /// The first row of a table, if it looks like the names of the columns. It is a header only
    /// where it cannot be read as data of these types.
    pub fn column_names<'t>(
        &self,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Option<Range<usize>> {
        let reads_chars = types.into_iter().any(|ty| ty.mentions(&Type::Char));
        Some(self.first_line(self.all()))
            .filter(|row| self.is_table() && table::names_columns(self.text(), row, reads_chars))
    }

    fn skip(&mut self, parts: Vec<Range<usize>>) {
        if parts.is_empty() {
            return;
        }
        let (old, mut text) = (self.text(), String::with_capacity(self.text().len()));
        for part in parts {
            text.push_str(&old[text.len()..part.start]);
            text.extend(std::iter::repeat_n(SKIPPED, part.len()));
        }
        text.push_str(&old[text.len()..]);
        self.text = Some(text);
    }

    fn find_marks(&mut self) {
        let text = self.text();
        let first = Vec::from_iter(input_line(text).map(|(line, _)| line));
        self.has_marked_titles =
            (text.match_indices(TITLE_MARK)).any(|(at, _)| at == 0 || text[..at].ends_with('\n'));
        self.skip(first);
    }

    /// In a table a comment takes a whole line, since a field may hold anything.
    fn skip_comments(&mut self) {
        if self.format.comments.is_empty() {
            return;
        }
        let comment = |(start, line): (usize, &str)| {
            let is_title = self.has_marked_titles && line.starts_with(TITLE_MARK);
            let at = self.format.comment_in(line).filter(|_| !is_title)?;
            (!self.is_table() || line[..at].trim().is_empty())
                .then(|| start + at..start + line.len())
        };
        self.skip(lines_at(self.text(), 0).filter_map(comment).collect());
    }

    fn skip_header(&mut self) {
        let mut unused: Vec<_> = self.format.headers.iter().collect();
        let header = lines_at(self.text(), 0)
            .filter(|(_, line)| !line.trim().is_empty())
            .map_while(|(start, line)| {
                let place = unused.iter().position(|it| it.caption(line).is_some())?;
                unused.swap_remove(place);
                Some(start..start + line.len())
            });
        let header = header.collect();
        self.skip(header);
    }

    fn refuse_xml(&self) -> Result<(), Diagnostic> {
        let text = self.text().trim();
        let starts_tag = |text: &str| {
            let name = text.strip_prefix('<');
            name.is_some_and(|it| it.starts_with(char::is_alphabetic) || it.starts_with('!'))
        };
        if !(text.starts_with("<?xml")
            || starts_tag(text) && text.ends_with('>') && text.contains("</"))
        {
            return Ok(());
        }
        let message = format!("`{}` is XML, which Wend does not read", self.source.name);
        Err(Diagnostic::error(codes::BAD_DATA, message)
            .with_label(self.span(self.first_line(self.all())), "XML starts here")
            .with_help("export it as plain text, CSV or JSON"))
    }

    fn check_json(&self) -> Result<(), Diagnostic> {
        let mut values = Deserializer::from_str(self.text()).into_iter::<&RawValue>();
        let Some(error) = values.find_map(Result::err) else {
            return Ok(());
        };
        let line = lines_at(self.text(), 0).nth(error.line().saturating_sub(1));
        let end = line.map_or(0, |(start, _)| start) + error.column();
        let end = if error.is_eof() {
            self.text().trim_end().len()
        } else {
            end.min(self.text().len())
        };
        let message = format!("`{}` is not well-formed JSON: {error}", self.source.name);
        Err(Diagnostic::error(codes::BAD_DATA, message)
            .with_label(self.span(end.saturating_sub(1)..end), "read up to here")
            .with_help("mend it, or give the file another ending than `.json`"))
    }
}

/// The lines from an offset on, each with its offset and without its `\n`.
pub(super) fn lines_at(
    text: &str,
    mut start: usize,
) -> impl Iterator<Item = (usize, &str)> + Clone {
    text[start..].split_terminator('\n').map(move |line| {
        start += line.len() + 1;
        (start - line.len() - 1, line)
    })
}

/// Whether a line is blank, as a comment's is not.
pub(super) fn is_blank(line: &str) -> bool {
    line.trim().is_empty() && !line.contains(SKIPPED)
}
