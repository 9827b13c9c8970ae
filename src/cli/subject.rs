//! One instance, with what a command needs to speak of it.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use serde::Serialize;

use super::console::Console;
use super::flags::{OutputFlags, SearchFlags};
use super::halt::Placeholder;
use super::total::Total;
use crate::driver::{InstanceName, Search, Task};
use crate::render::{Reporter, TextStyle, clean, json};
use crate::solve::{Promise, RunStats};

pub struct Subject<'a> {
    pub task: Task<'a>,
    pub console: &'a Console,
    pub placeholder: Placeholder,
    /// Is set to leave out the instances after this one.
    pub is_last: &'a Cell<bool>,
    /// Takes the bare values in place of the console.
    pub total: Option<&'a RefCell<Total>>,
}

impl<'a> Deref for Subject<'a> {
    type Target = Task<'a>;

    fn deref(&self) -> &Task<'a> {
        &self.task
    }
}

impl<'a> Subject<'a> {
    /// Writes for standard output.
    pub fn reporter(&self) -> Reporter<'a> {
        self.reporter_in(self.console.theme)
    }

    /// Writes for standard error.
    pub fn aside(&self) -> Reporter<'a> {
        self.reporter_in(self.console.error_theme)
    }

    /// Prints the names of the puzzle, the case and the instance, if it has any.
    pub fn print_heading(&self) {
        let heading = self.heading();
        if !heading.is_empty() {
            self.console
                .paragraph(&(self.console.theme.paint(TextStyle::Strong, clean(&heading)) + "\n"));
        }
    }

    pub fn print_json(&self, object: impl Serialize) {
        self.console.print(&titled(self.name, object));
    }

    /// An object that rests on these promises.
    pub fn print_result(&self, object: impl Serialize, trusted: &[Promise]) {
        self.print_json(self.reporter().qualified(object, trusted));
    }

    /// Stands in for a bare value, so that those of the later instances stay on their lines.
    pub fn keep_its_line(&self) {
        keep_line(self.placeholder, self.console);
    }

    /// Says something on standard error, and which instance of a batch it is about.
    pub fn tell(&self, text: &str) {
        let name = self.name.in_batch().map(|name| clean(&name) + "\n");
        self.console.tell(&(name.unwrap_or_default() + text));
    }

    /// What goes to standard error after a search. Output for people has named broken starts already.
    pub fn tell_asides(&self, search: &Search, output: &OutputFlags, flags: &SearchFlags) {
        if !search.broken_starts().is_empty() && (output.json || output.print.is_some()) {
            self.tell(&self.aside().broken_starts(search.broken_starts()));
        }
        if output.print.is_some() && !search.trusted().is_empty() {
            self.tell(&self.aside().caveat(&search.trusted()));
        }
        self.tell_stats(search.stats(), flags);
    }

    pub fn tell_stats(&self, stats: &[RunStats], flags: &SearchFlags) {
        for run in stats.iter().filter(|_| flags.stats) {
            self.tell(&format!("\n{}", self.aside().stats(run)));
        }
    }
}

pub fn keep_line(placeholder: Placeholder, console: &Console) {
    if placeholder == Placeholder::QuestionMark {
        console.print("?\n");
    }
}

/// A line of JSON.
pub fn titled(name: &InstanceName, object: impl Serialize) -> String {
    let title = name.title.as_deref();
    json::line(&json::Titled { object, title })
}
