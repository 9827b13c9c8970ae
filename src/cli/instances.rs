//! Loads a puzzle, and puts a command to each instance that the flags choose.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::path::Path;

use serde::Serialize;

use super::args::{InstanceFlags, OutputFlags, SearchFlags};
use super::console::Console;
use super::files::{Extras, FileReader};
use super::halt::Placeholder;
use super::machine::Machine;
use super::{Status, codes};
use crate::lang::check::{Puzzle, Rounds};
use crate::lang::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::model::Instance;
use crate::render::{Reporter, TextStyle, clean, json};
use crate::solve::{Limit, Promise, Run, RuntimeError};

/// What a command is asked to work on.
pub struct Request<'a> {
    pub console: &'a Console,
    pub machine: &'a Machine<'a>,
    pub file: &'a Path,
    pub chosen: &'a InstanceFlags,
    pub extras: Extras<'a>,
    pub json: bool,
}

/// One instance, with what a command needs to speak of it.
pub struct Subject<'a> {
    pub console: &'a Console,
    pub puzzle: &'a Puzzle,
    pub instance: &'a Instance,
    sources: &'a Sources,
    name: &'a InstanceName<'a>,
    placeholder: Placeholder,
}

/// What an instance is called.
#[derive(Default)]
pub struct InstanceName<'a> {
    case: Option<&'a str>,
    /// Its place from 1 among the several instances of the data, and their number.
    place: Option<(usize, usize)>,
    title: Option<String>,
    /// Its first line in the data.
    line: Option<Span>,
    /// How many other instances the command runs, and how many of those come later.
    others: (usize, usize),
    /// Is set to leave out the instances after this one.
    is_last: Cell<bool>,
}

impl<'a> Request<'a> {
    /// For `solve` and `explore`.
    pub fn to_search(
        console: &'a Console,
        machine: &'a Machine,
        file: &'a Path,
        chosen: &'a InstanceFlags,
        output: &'a OutputFlags,
    ) -> Self {
        Self {
            console,
            machine,
            file,
            chosen,
            extras: Extras {
                print: output.print.as_deref(),
                ..Extras::default()
            },
            json: output.json,
        }
    }
}

impl Request<'_> {
    /// `admit` may refuse the puzzle, once for all its instances.
    pub fn for_each_instance(
        &self,
        admit: impl FnOnce(&Puzzle) -> Result<(), Diagnostic>,
        mut command: impl FnMut(&Subject) -> Result<Status, RuntimeError>,
    ) -> Status {
        let mut reader = FileReader::default();
        let placeholder = if self.json {
            Placeholder::Json
        } else {
            Placeholder::Nothing
        };
        let is_typed = is_typed(self.chosen.input.as_deref());
        self.machine.begin_reading(placeholder, is_typed);
        let status = self.load_and_run(&mut reader, admit, &mut command);
        self.machine.rest();
        status.unwrap_or_else(|| self.refuse(&reader))
    }

    /// Reports what kept the command from reaching any instance.
    pub fn refuse(&self, reader: &FileReader) -> Status {
        self.fail(
            &reader.diagnostics,
            &reader.sources,
            &InstanceName::default(),
        )
    }

    fn load_and_run(
        &self,
        reader: &mut FileReader,
        admit: impl FnOnce(&Puzzle) -> Result<(), Diagnostic>,
        command: &mut dyn FnMut(&Subject) -> Result<Status, RuntimeError>,
    ) -> Option<Status> {
        let mut puzzle = reader.puzzle(self.file, self.chosen, self.extras)?;
        puzzle.patience = self.machine.patience();
        reader.note(admit(&puzzle))?;
        let case = reader.case(&puzzle, self.chosen)?;
        let case_name = self.chosen.case.as_deref();
        let Some(input) = &self.chosen.input else {
            self.machine.begin_instance(self.placeholder(), 1);
            let instance = reader.note(puzzle.instance(case))?;
            self.console.diagnose(&reader.diagnostics, &reader.sources);
            return Some(self.run_one(
                &puzzle,
                Ok(instance),
                &reader.sources,
                &InstanceName {
                    case: case_name,
                    ..InstanceName::default()
                },
                command,
            ));
        };
        let (mut rounds, picked) = reader.rounds(&puzzle, case, input, self.chosen)?;
        self.console.diagnose(&reader.diagnostics, &reader.sources);
        let (total, mut status) = (rounds.len(), Status::Done);
        // Data of which no instance can be read is refused as a whole, with nothing printed.
        let (placeholder, mut is_readable, mut withheld) = (self.placeholder(), false, 0);
        for (done, &index) in (1..).zip(&picked) {
            let name = InstanceName {
                case: case_name,
                others: (picked.len() - 1, picked.len() - done),
                ..InstanceName::of_round(&rounds, index)
            };
            self.machine.begin_instance(placeholder, name.others.1 + 1);
            let (number, instance) = (index + 1, rounds.instance(index));
            is_readable |= instance.as_ref().err().map(Status::after) != Some(Status::Mistake);
            withheld += usize::from(instance.is_err());
            if is_readable {
                (0..std::mem::take(&mut withheld))
                    .for_each(|_| placeholder.keep_line(self.console));
            }
            status = match self.run_one(&puzzle, instance, &reader.sources, &name, command) {
                // In a batch "unsolvable" is an answer like any other.
                Status::No => status,
                other => status.max(other),
            };
            if self.console.is_closed() || name.is_last.get() {
                break;
            }
            if self.machine.is_interrupted() && done < picked.len() {
                self.console
                    .tell(&format!("Interrupted at instance {number} of {total}.\n"));
                return Some(status.max(Status::Limit));
            }
        }
        Some(status)
    }

    fn placeholder(&self) -> Placeholder {
        match (self.extras.print, &self.chosen.input) {
            _ if self.json => Placeholder::Json,
            (Some(_), Some(_)) => Placeholder::QuestionMark,
            _ => Placeholder::Nothing,
        }
    }

    fn run_one(
        &self,
        puzzle: &Puzzle,
        instance: Result<Instance, Diagnostic>,
        sources: &Sources,
        name: &InstanceName,
        command: &mut dyn FnMut(&Subject) -> Result<Status, RuntimeError>,
    ) -> Status {
        let outcome = instance.and_then(|instance| {
            let (console, instance) = (self.console, &instance);
            let subject = Subject {
                console,
                puzzle,
                instance,
                sources,
                name,
                placeholder: self.placeholder(),
            };
            let status = command(&subject).map_err(|mistake| subject.aside().mistake(&mistake));
            self.machine.rest();
            status.inspect_err(|_| subject.keep_its_line())
        });
        outcome.unwrap_or_else(|diagnostic| {
            self.fail(&[name.place_in_data(diagnostic)], sources, name)
        })
    }

    fn fail(&self, diagnostics: &[Diagnostic], sources: &Sources, name: &InstanceName) -> Status {
        self.console.diagnose(diagnostics, sources);
        if let Some(last) = diagnostics
            .last()
            .filter(|it| Status::after(it) == Status::Limit)
        {
            let limit = match last.code {
                codes::NO_ROOM => Some(Limit::Disk),
                _ => self.machine.explain_stop(),
            };
            if self.json {
                let limit = limit.map_or("time", json::limit_name);
                self.console
                    .print(&name.json(serde_json::json!({"status": "limit", "limit": limit})));
            }
            return Status::Limit;
        }
        if let Some(error) = diagnostics.iter().find(|it| self.json && it.is_error()) {
            self.console.print(&name.json(json::Error::new(error)));
        }
        Status::Mistake
    }
}

/// Whether a file is standard input, and someone has yet to type it.
pub fn is_typed(path: Option<&Path>) -> bool {
    path == Some(Path::new("-")) && io::stdin().is_terminal()
}

impl Placeholder {
    fn keep_line(self, console: &Console) {
        if self == Self::QuestionMark {
            console.print("?\n");
        }
    }
}

impl InstanceName<'_> {
    pub fn of_round(rounds: &Rounds, index: usize) -> Self {
        Self {
            place: (rounds.len() > 1).then_some((index + 1, rounds.len())),
            title: rounds.title(index).map(str::to_owned),
            line: Some(rounds.place(index)),
            ..Self::default()
        }
    }

    /// Says which instance of the data a mistake arose in, and points at it.
    pub fn place_in_data(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let is_elsewhere = |line: &Span| {
            diagnostic
                .labels
                .iter()
                .all(|it| it.span.source != line.source)
        };
        if let Some(line) = self.line.filter(is_elsewhere) {
            diagnostic = diagnostic.with_label(line, "in the instance that starts here");
        }
        match self.in_batch() {
            Some(name) => diagnostic.with_note(format!("in {name}")),
            None => diagnostic,
        }
    }

    pub fn in_batch(&self) -> Option<String> {
        let place = self
            .place
            .map(|(number, total)| format!("instance {number} of {total}"));
        match (place, &self.title) {
            (Some(place), Some(title)) => Some(format!("{place}: {title}")),
            (place, title) => place.or(title.clone()),
        }
    }

    fn json(&self, object: impl Serialize) -> String {
        let title = self.title.as_deref();
        json::line(&json::Titled { object, title })
    }
}

impl<'a> Subject<'a> {
    /// Writes for standard output.
    pub fn reporter(&self) -> Reporter<'a> {
        Reporter {
            theme: self.console.theme,
            sources: self.sources,
            instance: self.instance,
        }
    }

    /// Writes for standard error.
    pub fn aside(&self) -> Reporter<'a> {
        let theme = self.console.error_theme;
        Reporter {
            theme,
            ..self.reporter()
        }
    }

    /// Prints the names of the puzzle, the case and the instance, if it has any.
    pub fn print_heading(&self) {
        let heading = self.heading();
        if !heading.is_empty() {
            self.console
                .paragraph(&(self.console.theme.paint(TextStyle::Strong, clean(&heading)) + "\n"));
        }
    }

    /// It may be empty, and is not yet clean.
    pub fn heading(&self) -> String {
        let case = self.name.case.map(|name| format!("case \"{name}\""));
        let names = [
            self.puzzle.program.title.clone(),
            case,
            self.name.in_batch(),
        ];
        names.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub fn print_json(&self, object: impl Serialize) {
        self.console.print(&self.name.json(object));
    }

    /// An object that rests on these promises.
    pub fn print_result(&self, object: impl Serialize, trusted: &[Promise]) {
        self.print_json(self.reporter().qualified(object, trusted));
    }

    /// Stands in for a bare value, so that those of the later instances stay on their lines.
    pub fn keep_its_line(&self) {
        self.placeholder.keep_line(self.console);
    }

    /// Says something on standard error, and which instance of a batch it is about.
    pub fn tell(&self, text: &str) {
        let name = self.name.in_batch().map(|name| clean(&name) + "\n");
        self.console.tell(&(name.unwrap_or_default() + text));
    }

    pub fn skip_the_rest(&self) {
        self.name.is_last.set(true);
    }

    /// Its place in the data, from 1.
    pub fn number(&self) -> usize {
        self.name.place.map_or(1, |(number, _)| number)
    }

    /// What the data calls it.
    pub fn title(&self) -> Option<&str> {
        self.name.title.as_deref()
    }

    /// How many instances the command runs.
    pub fn batch_size(&self) -> usize {
        self.name.others.0 + 1
    }

    pub fn has_next(&self) -> bool {
        self.name.others.1 > 0
    }

    /// What goes to standard error after a run. Output for people has named broken starts already.
    pub fn tell_asides(&self, run: &Run, output: &OutputFlags, search: &SearchFlags) {
        if !run.broken_starts.is_empty() && (output.json || output.print.is_some()) {
            self.tell(&self.aside().broken_starts(&run.broken_starts));
        }
        if output.print.is_some() && !run.trusted().is_empty() {
            self.tell(&self.aside().caveat(&run.trusted()));
        }
        for run_stats in run.run_stats.iter().filter(|_| search.stats) {
            self.tell(&format!("\n{}", self.aside().stats(run_stats)));
        }
    }
}
