//! One version of an open file, and its places as the protocol counts them: in UTF-16 code units.

use std::path::MAIN_SEPARATOR;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use gen_lsp_types::TextDocumentContentChangeEvent as Change;
use gen_lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::driver::find_used;
use crate::ide::Draft;
use crate::lang::diagnostic::{Diagnostic, Span};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub struct OpenFile {
    pub uri: Uri,
    /// `None` once it is closed.
    pub version: Option<i32>,
    /// With `\n` for every line end, which leaves lines and columns as they were.
    pub text: String,
    /// All that `wend check` finds, once it has.
    pub diagnostics: OnceLock<Vec<Diagnostic>>,
    /// Is set when another version takes its place.
    pub is_outdated: Arc<AtomicBool>,
    has_crlf: bool,
    line_starts: Vec<usize>,
    draft: OnceLock<Draft>,
}

impl OpenFile {
    pub fn new(uri: Uri, version: Option<i32>, text: &str) -> Self {
        let has_crlf = text.contains("\r\n");
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let after_line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            uri,
            version,
            line_starts: std::iter::once(0).chain(after_line_ends).collect(),
            text,
            diagnostics: OnceLock::new(),
            is_outdated: Arc::default(),
            has_crlf,
            draft: OnceLock::new(),
        }
    }

    pub fn changed(&self, version: i32, changes: Vec<Change>) -> Self {
        let with_text = |text: &str| Self::new(self.uri.clone(), Some(version), text);
        let apply = |old: Self, change| match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => with_text(&whole.text),
            Change::TextDocumentContentChangePartial(part) => {
                let start = old.offset(part.range.start);
                let end = old.offset(part.range.end).max(start);
                let [before, after] =
                    [&old.text[..start], &old.text[end..]].map(|it| old.as_typed(it));
                with_text(&(before + &part.text + &after))
            }
        };
        (changes.into_iter()).fold(with_text(&self.as_typed(&self.text)), apply)
    }

    pub fn outdate(&self) {
        self.is_outdated.store(true, Relaxed);
    }

    pub fn draft(&self) -> &Draft {
        self.draft
            .get_or_init(|| Draft::new(&self.path(), &self.text, Arc::new(find_used)))
    }

    /// Where it is, or what the editor calls it if it is nowhere.
    pub fn path(&self) -> String {
        let path = self.uri.0.strip_prefix("file://").unwrap_or(&self.uri.0);
        let path = path
            .strip_prefix('/')
            .filter(|_| cfg!(windows))
            .unwrap_or(path);
        percent_decode_str(path).decode_utf8_lossy().into()
    }

    /// A place past the end of its line, or of the file, is that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut units = 0;
        let is_past = |letter: char| {
            units += letter.len_utf16();
            letter == '\n' || units > position.character as usize
        };
        (self.text[start..].find(is_past)).map_or(self.text.len(), |at| start + at)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset: usize| {
            let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
            let units = self.text[self.line_starts[line]..offset]
                .encode_utf16()
                .count();
            Position::new(line as u32, units as u32)
        };
        Range::new(position(bytes.start), position(bytes.end))
    }

    pub fn location(&self, span: Span) -> Location {
        if span.is_in_main_file() {
            return Location::new(self.uri.clone(), self.range(span.bytes()));
        }
        let used = self.draft().source_of(span);
        let path = used.name.replace(MAIN_SEPARATOR, "/");
        let path = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS);
        let file = Self::new(Uri(format!("file:///{path}")), None, &used.text);
        Location::new(file.uri.clone(), file.range(span.bytes()))
    }

    pub fn edit(&self, bytes: std::ops::Range<usize>, text: &str) -> TextEdit {
        TextEdit::new(self.range(bytes), self.as_typed(text))
    }

    pub fn workspace_edit(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        WorkspaceEdit {
            changes: Some([(self.uri.clone(), edits)].into()),
            ..WorkspaceEdit::default()
        }
    }

    /// With the line ends that the editor has.
    fn as_typed(&self, text: &str) -> String {
        text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" })
    }
}
