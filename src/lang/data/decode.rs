//! Bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::codes;
use crate::lang::diagnostic::Diagnostic;

/// The size of the largest file that is decoded. A caller need read only one byte more.
pub const MAX_DATA_BYTES: usize = 64 << 20;

/// How a file was saved, so that it can be saved that way again.
#[derive(Clone, Copy, Debug)]
pub struct Saving {
    mark: Option<&'static Encoding>,
    has_crlf: bool,
}

impl Saving {
    /// In UTF-8, unless a byte order mark said otherwise.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.mark.is_some() { "\u{feff}" } else { "" };
        let text = mark.to_owned() + &text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" });
        match self.mark {
            Some(it) if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(it) if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    }
}

/// The text of a puzzle or data file, with `\n` for every line end.
/// A byte order mark wins over `label`. `name` is for messages.
pub fn decode(
    name: &str,
    bytes: &[u8],
    label: Option<&'static Encoding>,
) -> Result<(String, Saving), Diagnostic> {
    if bytes.len() > MAX_DATA_BYTES {
        let message = format!(
            "`{name}` is larger than the limit of {} MiB",
            MAX_DATA_BYTES >> 20
        );
        return Err(Diagnostic::error(codes::DATA_TOO_LARGE, message));
    }
    let (text, encoding, is_malformed) = label.unwrap_or(UTF_8).decode(bytes);
    let saving = Saving {
        mark: Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
        has_crlf: text.contains("\r\n"),
    };
    let text = with_plain_line_ends(text);
    let refusal = |at: Option<usize>, problem: &str| {
        let line = text[..at.unwrap_or(0)].matches('\n').count() + 1;
        Diagnostic::error(
            codes::ENCODING,
            format!("line {line} of `{name}` {problem}"),
        )
    };
    let wrong = if is_malformed { '\u{fffd}' } else { '\0' };
    if let at @ Some(_) = text.find(wrong) {
        let example = if is_malformed {
            "windows-1252"
        } else {
            "utf-16le"
        };
        return Err(
            refusal(at, &format!("is not text in {}", encoding.name())).with_help(format!(
                "save it as UTF-8, or name its encoding, as in `--encoding {example}`; \
             `wend fmt --encoding LABEL` rewrites a puzzle as UTF-8"
            )),
        );
    }
    if let at @ Some(_) = text.find('\u{1a}') {
        return Err(refusal(at, "holds Ctrl-Z, with which DOS ended a file")
            .with_help("remove that character"));
    }
    Ok((text.into_owned(), saving))
}

/// In the form NFC, so that names which look the same are the same.
pub fn normalized<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    match text.into() {
        text if text.is_ascii() || is_nfc(&text) => text,
        text => text.nfc().collect(),
    }
}

/// A line ends at LF with any CRs before it, or at a CR alone.
fn with_plain_line_ends(text: Cow<str>) -> Cow<str> {
    if !text.contains('\r') {
        return text;
    }
    let lines: Vec<_> = text
        .split('\n')
        .map(|it| it.trim_end_matches('\r'))
        .collect();
    lines.join("\n").replace('\r', "\n").into()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GB18030, WINDOWS_1252};

    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn a_mark_or_a_label_says_the_encoding() {
        let text = "狼 1\r\n2\r3\n";
        let marked = format!("\u{feff}{text}");
        for (bytes, label) in [
            (text.into(), None),
            (marked.clone().into(), Some(WINDOWS_1252)),
            (utf16(&marked, u16::to_le_bytes), None),
            (utf16(&marked, u16::to_be_bytes), None),
            (utf16(text, u16::to_le_bytes), Some(UTF_16LE)),
            (GB18030.encode(text).0.into(), Some(GB18030)),
        ] {
            assert_eq!(decode("test", &bytes, label).unwrap().0, "狼 1\n2\n3\n");
        }
    }

    #[test]
    fn other_bytes_are_refused_with_their_line_and_the_flag() {
        for (bytes, line) in [
            (b"a\r\ncaf\xe9s".to_vec(), 2),
            (GB18030.encode("农夫过河").0.into(), 1),
            (utf16("a b", u16::to_le_bytes), 1),
            (b"\xff\xfea\0b".to_vec(), 1),
        ] {
            let refusal = decode("test", &bytes, None).unwrap_err();
            assert!(refusal.message.starts_with(&format!("line {line} of")));
            assert!(refusal.help.as_ref().unwrap().contains("--encoding"));
        }
    }
}
