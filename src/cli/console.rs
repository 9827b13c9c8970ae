//! Standard output for results, and standard error for everything else.

use std::cell::{Cell, OnceCell};
use std::io::{self, ErrorKind, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::progress::ProgressLine;
use super::status::Status;
use super::{halt, save};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::render::{Theme, draw_diagnostic, words::counted};

/// More than this about one file would only bury the first.
const MOST_DIAGNOSTICS: usize = 50;

pub struct Console {
    pub progress: ProgressLine,
    /// Of standard output.
    pub theme: Theme,
    pub error_theme: Theme,
    write_error: OnceCell<io::Error>,
    has_printed: Cell<bool>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            progress: ProgressLine::default(),
            theme: theme_of(io::stdout()),
            error_theme: theme_of(io::stderr()),
            write_error: OnceCell::new(),
            has_printed: Cell::new(false),
        }
    }

    pub fn print(&self, text: &str) {
        self.progress.hide();
        self.has_printed.set(true);
        let write = || io::stdout().write_all(text.as_bytes());
        if !self.is_closed()
            && !halt::is_muted()
            && let Err(error) = halt::printing(write)
        {
            self.write_error.get_or_init(|| error);
        }
    }

    /// Prints with a blank line between this and what came before.
    pub fn paragraph(&self, text: &str) {
        match self.has_printed.get() {
            true => self.print(&format!("\n{text}")),
            false => self.print(text),
        }
    }

    /// Whether nothing more can be printed, so that work for it would be wasted.
    pub fn is_closed(&self) -> bool {
        self.write_error.get().is_some()
    }

    pub fn tell(&self, text: &str) {
        self.progress.hide();
        // If standard error fails there is nowhere to say so.
        io::stderr().write_all(text.as_bytes()).ok();
    }

    pub fn diagnose<'a>(
        &self,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
        sources: &Sources,
    ) {
        let mut diagnostics: Vec<&Diagnostic> = diagnostics.into_iter().collect();
        let left_out = diagnostics.len().saturating_sub(MOST_DIAGNOSTICS);
        if left_out > 0 {
            diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
        }
        for diagnostic in diagnostics.into_iter().take(MOST_DIAGNOSTICS) {
            self.tell(&(draw_diagnostic(diagnostic, sources, self.error_theme) + "\n"));
        }
        if left_out > 0 {
            let others = counted(left_out, "more diagnostic");
            self.tell(&format!(
                "… and {others}; `wend check --json` lists them all\n\n"
            ));
        }
    }

    /// A closed pipe only means that the reader has seen enough. Any other failure is reported.
    pub fn finish(self) -> Status {
        self.progress.hide();
        let Some(error) = self
            .write_error
            .get()
            .filter(|it| it.kind() != ErrorKind::BrokenPipe)
        else {
            return Status::Done;
        };
        let failure = save::failure("the output", error);
        self.diagnose([&failure], &Sources::default());
        Status::after(&failure)
    }
}

fn theme_of(stream: impl RawStream) -> Theme {
    if !stream.is_terminal() {
        return Theme::PLAIN;
    }
    Theme {
        // This also asks a Windows console to take escape sequences.
        colour: AutoStream::auto(stream).current_choice() == ColorChoice::AlwaysAnsi,
        columns: terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into()),
    }
}
