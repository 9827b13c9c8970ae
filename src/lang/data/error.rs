//! What was expected in the data, and what was there instead.

use std::ops::Range;

use super::codes;
use crate::lang::diagnostic::{Code, Diagnostic, Span};

/// It knows neither the param nor the file: the text may be a part of a puzzle, or worked out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataError {
    pub code: Code,
    /// In the text that was read.
    pub bytes: Range<usize>,
    expected: String,
    /// A clause to follow "but".
    instead: String,
    help: Option<String>,
}

impl DataError {
    pub fn new(
        bytes: Range<usize>,
        expected: impl Into<String>,
        instead: impl Into<String>,
    ) -> Self {
        Self {
            code: codes::BAD_DATA,
            bytes,
            expected: expected.into(),
            instead: instead.into(),
            help: None,
        }
    }

    /// `text[bytes]` is not what was expected.
    pub fn found(text: &str, bytes: Range<usize>, expected: impl Into<String>) -> Self {
        const LONGEST: usize = 40;
        let found = &text[bytes.clone()];
        let mut shown = String::new();
        for letter in found
            .chars()
            .take_while(|&letter| letter != '\n')
            .take(LONGEST)
        {
            if letter.is_whitespace() || letter == super::table::EMPTY {
                shown.push(' ');
            } else if letter.is_control() {
                shown.extend(letter.escape_default());
            } else {
                shown.push(letter);
            }
        }
        let more = if shown.len() < found.len() { "…" } else { "" };
        Self::new(bytes, expected, format!("found `{shown}{more}`"))
    }

    #[must_use]
    pub fn with_code(mut self, code: Code) -> Self {
        self.code = code;
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// `param` is empty for a line that several are read from.
    pub fn to_diagnostic(&self, param: &str, span: Span) -> Diagnostic {
        let Self {
            expected, instead, ..
        } = self;
        let label = match self.code {
            codes::DATA_ENDS_EARLY => "nothing follows this".to_owned(),
            codes::EXCESS_DATA => "this is left over".to_owned(),
            _ => format!("expected {expected}"),
        };
        let subject = match param {
            "" => String::new(),
            _ => format!("reading `{param}`: "),
        };
        let diagnostic = Diagnostic::error(
            self.code,
            format!("{subject}expected {expected}, but {instead}"),
        )
        .with_label(span, label);
        match &self.help {
            Some(help) => diagnostic.with_help(help),
            None => diagnostic,
        }
    }
}
