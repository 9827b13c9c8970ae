//! CSV and TSV, rewritten so that the reader of plain text can tell the fields apart.

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord};
use rustc_hash::FxHashSet;

use super::document::SKIPPED;
use super::{Document, chess_square, codes};
use crate::lang::diagnostic::Diagnostic;

/// Stands between two fields that are not empty.
const DELIMITER: char = '\t';
/// An empty field, in the place of a delimiter beside it. No decoded text holds this.
pub(super) const EMPTY: char = '\0';
/// An empty field that only empty ones follow, as a spreadsheet fills out a short row.
pub(super) const PADDING: char = '\u{c}';

pub(super) fn ends_field(letter: char) -> bool {
    matches!(letter, DELIMITER | EMPTY | PADDING | SKIPPED | '\n')
}

pub(super) fn is_empty_field(token: &str) -> bool {
    token.starts_with([EMPTY, PADDING])
}

struct Rewritten {
    text: String,
    /// The records of more than one field.
    divided: usize,
}

/// The document's text without quotes and with the marks above, each field where it was.
pub(super) fn unquoted(document: &Document, is_tsv: bool) -> Result<String, Diagnostic> {
    let text = document.text();
    if let Some(&[delimiter @ (b',' | b';' | b'\t' | b'|'), b'\n', ..]) =
        text.strip_prefix("sep=").map(str::as_bytes)
    {
        return rewrite(document, "sep=;".len(), delimiter).map(|it| it.text);
    }
    let mut delimiters = if is_tsv {
        b"\t".to_vec()
    } else {
        b",;\t".to_vec()
    };
    delimiters.retain(|&it| text.contains(char::from(it)));
    let (mut readings, mut refusal) = (Vec::new(), None);
    if delimiters.is_empty() {
        delimiters.push(b',');
    }
    for delimiter in delimiters {
        match rewrite(document, 0, delimiter) {
            Ok(reading) => readings.push((char::from(delimiter), reading)),
            Err(mistake) => refusal = refusal.or(Some(mistake)),
        }
    }
    readings.sort_by_key(|(_, reading)| reading.divided);
    match (readings.pop(), readings.pop(), refusal) {
        (Some((one, best)), Some((other, next)), _)
            if best.divided == next.divided && best.divided > 0 =>
        {
            let message = format!(
                "{other:?} and {one:?} could each be what parts the fields of `{}`",
                document.source.name
            );
            Err(Diagnostic::error(codes::BAD_DATA, message)
                .with_label(
                    document.span(document.first_line(document.all())),
                    "from here on, as many lines have the one as the other",
                )
                .with_help("say which in a first line of `sep=;` or `sep=,`, or quote the fields"))
        }
        (Some((_, best)), _, refusal) if best.divided > 0 || refusal.is_none() => Ok(best.text),
        (_, _, refusal) => Err(refusal.expect("a delimiter was tried")),
    }
}

fn rewrite(document: &Document, start: usize, delimiter: u8) -> Result<Rewritten, Diagnostic> {
    let raw = document.text();
    // `csv` would drop a second byte order mark unasked, and the offsets would no longer agree.
    let start = raw.len() - raw[start..].trim_start_matches('\u{feff}').len();
    let mut records = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(&raw.as_bytes()[start..]);
    let mut text = String::with_capacity(raw.len());
    text.extend(std::iter::repeat_n(SKIPPED, start));
    let (mut record, mut divided) = (StringRecord::new(), 0);
    loop {
        while raw[text.len()..].starts_with('\n') {
            text.push('\n');
        }
        if !records
            .read_record(&mut record)
            .is_ok_and(|has_read| has_read)
        {
            return Ok(Rewritten { text, divided });
        }
        divided += usize::from(record.len() > 1);
        write_record(&mut text, &record, raw).map_err(|at| {
            Diagnostic::error(
                codes::BAD_DATA,
                "the quotes of this field do not enclose it on one line",
            )
            .with_label(
                document.span(document.first_line(at..raw.len())),
                "the field starts here",
            )
            .with_help(
                "put one `\"` at each end of the field, and write `\"\"` for a quote inside it",
            )
        })?;
    }
}

/// Adds as many bytes as the record takes in `raw`. The error is where a bad field starts.
fn write_record(text: &mut String, record: &StringRecord, raw: &str) -> Result<(), usize> {
    let is_filled = |field: &str| !field.trim().is_empty() || field.contains(SKIPPED);
    let first = record.iter().position(is_filled);
    let last = record
        .iter()
        .rev()
        .position(is_filled)
        .map(|back| record.len() - 1 - back);
    for (index, field) in record.iter().enumerate() {
        if index > 0 {
            text.push(match first.zip(last) {
                None => ' ',
                Some((_, last)) if index > last => PADDING,
                Some((first, _)) if index <= first || !is_filled(field) => EMPTY,
                Some(_) => DELIMITER,
            });
        }
        let start = text.len();
        let is_quoted = raw.as_bytes().get(start) == Some(&b'"');
        let quotes = if is_quoted {
            2 + field.matches('"').count()
        } else {
            0
        };
        let end = start + field.len() + quotes;
        let written = raw.get(start..end).ok_or(start)?;
        let is_sound = if is_quoted {
            is_in_quotes(written, field)
        } else {
            written == field
        };
        // `csv` takes quotes that follow a space for part of the field.
        let content = match field.trim().strip_prefix('"').filter(|_| !is_quoted) {
            Some(rest) => rest.strip_suffix('"').ok_or(start)?,
            None => field,
        };
        if !is_sound || field.contains('\n') {
            return Err(start);
        }
        text.extend(is_quoted.then_some(' '));
        let plain = |letter| {
            if ends_field(letter) && letter != SKIPPED {
                ' '
            } else {
                letter
            }
        };
        text.extend(content.chars().map(plain));
        text.extend(std::iter::repeat_n(' ', end - text.len()));
    }
    Ok(())
}

/// `csv` makes the best of any quotes, so this asks whether they enclose the field, spaces aside.
fn is_in_quotes(written: &str, field: &str) -> bool {
    let (quoted, spaces) = written.split_at(written.trim_end().len());
    let inside = quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let content = field.strip_suffix(spaces);
    inside
        .zip(content)
        .is_some_and(|(inside, content)| inside == content.replace('"', "\"\""))
}

/// The fields of a rewritten line that are not empty.
fn filled_fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(ends_field)
        .map(str::trim)
        .filter(|field| !field.is_empty())
}

/// Whether a row has a name for each field of the next, which is nowhere else in the table.
/// So a first row of data with a slip in it is hardly ever taken for a header.
pub(super) fn names_columns(text: &str, row: &Range<usize>, reads_chars: bool) -> bool {
    let (line, rest) = (&text[row.clone()], text[row.end..].trim_start());
    let names: FxHashSet<_> = filled_fields(line).collect();
    let next = rest.lines().next().unwrap_or_default();
    let is_name = |name: &&str| {
        name.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '#'))
            && chess_square(&name.to_ascii_lowercase()).is_none()
    };
    let could_be_chars =
        reads_chars && (names.len() == 1 || names.iter().all(|it| it.chars().count() == 1));
    !line.contains(EMPTY)
        && !could_be_chars
        && names.len() == filled_fields(line).count()
        && names.len() == filled_fields(next).count() + next.matches(EMPTY).count()
        && names.iter().all(is_name)
        && !filled_fields(rest).any(|field| names.contains(field))
}
