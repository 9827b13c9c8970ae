//! Full-width punctuation, curly quotes and other characters that only look like Wend's.

use super::codes;
use super::mistakes::Snag;
use crate::lang::diagnostic::{Diagnostic, Span};

pub(super) fn lookalike(snag: &Snag) -> Option<Diagnostic> {
    let plain = plain(snag.found.chars().next()?)?;
    // Within a text's `{…}` it is not clear what is quoted, so only this one is mended there.
    let is_in_text = snag.before.matches('"').count() % 2 == 1;
    let rest = if is_in_text { "" } else { snag.after };
    let (length, mended) = mend(&format!("{}{rest}", snag.found));
    let end = snag.span.start + length as u32;
    Some(
        Diagnostic::error(
            codes::LOOKALIKE_CHARACTER,
            format!("`{}` only looks like `{plain}`", snag.found),
        )
        .with_label(snag.span, "not the plain character")
        .with_help(format!(
            "write `{plain}`; an input method or a word processor may have put this one in"
        ))
        .with_fix(Span { end, ..snag.span }, mended),
    )
}

/// How many bytes of a line to replace, and with what. They come in pairs and runs, so all are
/// mended at once, but for those in quotes and comments.
fn mend(line: &str) -> (usize, String) {
    let (mut mended, mut open_quote) = (String::new(), None);
    let (mut replaced, mut kept) = (0, 0);
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        // A plain quote is closed only by its like.
        let plain = plain(letter).filter(|plain| match &open_quote {
            Some((quote, is_curly)) => *is_curly && plain == quote,
            None => true,
        });
        let (is_replaced, read) = (plain.is_some(), plain.unwrap_or_else(|| letter.into()));
        mended += &read;
        if is_replaced {
            (replaced, kept) = (at + letter.len_utf8(), mended.len());
        }
        match (&open_quote, read.as_str()) {
            (None, "#") => break,
            (None, "\"" | "'") => open_quote = Some((read, is_replaced)),
            (Some(_), "\\") => mended.extend(letters.next().map(|(_, escaped)| escaped)),
            (Some((quote, _)), _) if *quote == read => open_quote = None,
            _ => {}
        }
    }
    mended.truncate(kept);
    (replaced, mended)
}

fn plain(letter: char) -> Option<String> {
    let plain = match letter {
        '！'..='～' => return char::from_u32(u32::from(letter) - 0xfee0).map(String::from),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => "\"",
        '‘' | '’' | '`' | '´' => "'",
        '、' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        '−' | '–' | '—' => "-",
        '×' => "*",
        '÷' => "/",
        '≠' => "!=",
        '≤' => "<=",
        '≥' => ">=",
        '→' => "->",
        '…' => "..",
        '∈' => "in",
        _ => return None,
    };
    Some(plain.to_owned())
}
