//! What is wrong and where, as plain data. `render` draws it.

mod source;
#[cfg(test)]
mod tests;

pub use source::{Source, SourceId, Sources, Span};

/// The stable name of one kind of mistake, such as `unknown-name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code(pub &'static str);

/// Declares a module's codes, and `ALL` of them for the test that holds the manual to the list.
macro_rules! codes {
    ($($name:ident = $text:literal,)*) => {
        $(pub const $name: $crate::lang::diagnostic::Code = $crate::lang::diagnostic::Code($text);)*

        #[cfg(test)]
        pub const ALL: &[$crate::lang::diagnostic::Code] = &[$($name),*];
    };
}
pub(crate) use codes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// Text that mends the mistake when it replaces `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

/// Boxed, so that a `Result` which may hold one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The first is the main one. A mistake that is in no text has none.
    pub labels: Vec<Label>,
    /// Further facts, such as the state and the path to it. Each may span lines.
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message.into())
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message.into())
    }

    fn new(severity: Severity, code: Code, message: String) -> Self {
        Self(Box::new(Details {
            severity,
            code,
            message,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
        }))
    }

    #[must_use]
    pub fn with_label(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.0.labels.push(Label { span, text });
        self
    }

    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    #[must_use]
    pub fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        let replacement = replacement.into();
        self.0.fix = Some(Fix { span, replacement });
        self
    }

    /// Where the main label points.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    /// Without the labels and the fix that are elsewhere.
    #[must_use]
    pub fn keeping_places(mut self, is_kept: impl Fn(Span) -> bool) -> Self {
        self.0.labels.retain(|it| is_kept(it.span));
        self.0.fix.take_if(|it| !is_kept(it.span));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
