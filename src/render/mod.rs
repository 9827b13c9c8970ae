//! Outcomes and diagnostics as text and JSON. Nothing here touches the console.

mod analyzing;
mod changes;
mod comparing;
pub mod design_json;
mod diagnostic;
pub mod drawing;
mod excerpt;
mod explaining;
mod exploring;
pub mod generating;
pub mod json;
mod large;
mod limits;
mod painter;
mod picture;
mod promises;
mod reasons;
mod refuting;
mod route;
mod scene;
mod snapshot;
mod solving;
mod starts;
mod stats;
mod steps;
mod tallying;
mod theme;
mod tracing;
pub mod value;
mod verifying;
pub mod words;

pub use analyzing::{Level, ranking};
pub use comparing::Contender;
pub use diagnostic::draw_diagnostic;
pub use snapshot::Snapshot;
pub use theme::{TextStyle, Theme, clean, clean_lines};

use crate::lang::diagnostic::{Sources, Span};
use crate::lang::model::Instance;

/// Writes about one instance for people. Every text that it gives ends with a line end.
#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub theme: Theme,
    pub sources: &'a Sources,
    pub instance: &'a Instance,
}

impl Reporter<'_> {
    /// `line 3`, and the file if that is not the main one.
    pub fn line(&self, span: Span) -> String {
        let (line, name) = (self.sources.line(span), &self.sources.get(span.source).name);
        match span.is_in_main_file() {
            true => format!("line {line}"),
            false => format!("line {line} of {}", clean(name)),
        }
    }

    /// `file:line`
    fn place(&self, span: Span) -> String {
        let name = clean(&self.sources.get(span.source).name);
        format!("{name}:{}", self.sources.line(span))
    }
}
