//! Loads a job, and puts a command to each of its instances under the limits.

use std::cell::{Cell, RefCell};

use super::codes;
use super::console::Console;
use super::flags::OutputFlags;
use super::halt::Placeholder;
use super::machine::Machine;
use super::status::Status;
use super::subject::{Subject, keep_line, titled};
use super::total::Total;
use crate::driver::{Batch, InstanceName, Job, Loader, Lookahead, Session, Task};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::render::json;
use crate::solve::{Limit, RuntimeError};

pub struct Request<'a> {
    console: &'a Console,
    machine: &'a Machine<'a>,
    job: Job,
    json: bool,
    total: Option<RefCell<Total>>,
}

type Perform<'c> = dyn FnMut(&Subject, &mut Session) -> Result<Status, RuntimeError> + 'c;

impl<'a> Request<'a> {
    pub fn new(machine: &'a Machine<'a>, job: Job, json: bool) -> Self {
        let console = machine.console;
        Self {
            console,
            machine,
            job,
            json,
            total: None,
        }
    }

    /// For a command that has these flags.
    pub fn with_output(machine: &'a Machine<'a>, job: Job, output: &OutputFlags) -> Self {
        let print = output.print.clone();
        Self {
            total: output
                .total
                .map(|it| Total::new(it, output.otherwise.clone()).into()),
            ..Self::new(machine, Job { print, ..job }, output.json)
        }
    }

    pub fn for_each_instance(
        &self,
        mut session: Session,
        mut command: impl FnMut(&Subject, &mut Session) -> Result<Status, RuntimeError>,
    ) -> Status {
        let mut loader = Loader::default();
        let placeholder = if self.json {
            Placeholder::Json
        } else {
            Placeholder::Nothing
        };
        (self.machine).begin_reading(placeholder, self.job.input.as_ref());
        let status = self.load_and_run(&mut loader, &mut session, &mut command);
        self.machine.rest();
        self.print_total(status.unwrap_or_else(|| self.refuse(&loader)))
    }

    /// A total that lacks an instance would pass for the answer, so it is not printed.
    fn print_total(&self, status: Status) -> Status {
        let Some(total) = self
            .total
            .as_ref()
            .filter(|_| matches!(status, Status::Done | Status::No))
        else {
            return status;
        };
        match total.borrow().value() {
            Some(Ok(value)) => self.console.print(&format!("{value}\n")),
            lack => {
                lack.and_then(Result::err)
                    .inspect(|it| self.console.tell(it));
                return Status::No;
            }
        }
        status
    }

    /// Reports what kept the command from reaching any instance.
    pub fn refuse(&self, loader: &Loader) -> Status {
        self.fail(
            &loader.diagnostics,
            &loader.sources,
            &InstanceName::default(),
        )
    }

    fn load_and_run(
        &self,
        loader: &mut Loader,
        session: &mut Session,
        command: &mut Perform,
    ) -> Option<Status> {
        let (console, job) = (self.console, &self.job);
        let puzzle = &loader.puzzle(job, self.machine.patience())?;
        loader.note(session.admit(puzzle))?;
        if let (Some(total), Some(printed)) = (&self.total, &puzzle.print) {
            loader.note(total.borrow().admit(printed))?;
        }
        let (batch, sources) = (loader.batch(puzzle, job)?, &loader.sources);
        console.diagnose(&loader.diagnostics, sources);
        Some(std::thread::scope(|scope| {
            self.run_batch(batch, Lookahead::new(scope), sources, session, command)
        }))
    }

    fn run_batch<'p>(
        &self,
        mut batch: Batch<'p>,
        mut lookahead: Lookahead<'_, 'p>,
        sources: &Sources,
        session: &mut Session,
        command: &mut Perform,
    ) -> Status {
        let (console, job, puzzle) = (self.console, &self.job, batch.puzzle);
        let (placeholder, is_last, mut worst) =
            (self.placeholder(), &Cell::new(false), Status::Done);
        // Data of which no instance can be read is refused as a whole, with nothing printed.
        let (mut is_readable, mut withheld) = (false, 0);
        for member in 0..batch.size() {
            let name = &batch.name(member);
            let foreseen = lookahead.take(member, &batch, session);
            self.machine.begin_instance(placeholder, name.later + 1);
            let instance = foreseen.map_or_else(|| batch.instance(member), Ok);
            is_readable |= instance.as_ref().err().map(Status::after) != Some(Status::Mistake);
            withheld += usize::from(instance.is_err());
            if is_readable {
                (0..std::mem::take(&mut withheld)).for_each(|_| keep_line(placeholder, console));
            }
            let outcome = instance.and_then(|instance| {
                let task = Task {
                    job,
                    puzzle,
                    sources,
                    instance: &instance,
                    name,
                };
                self.perform(
                    &Subject {
                        task,
                        console,
                        placeholder,
                        is_last,
                        total: self.total.as_ref(),
                    },
                    session,
                    command,
                )
            });
            match outcome.unwrap_or_else(|it| self.fail(&[name.place_in_data(it)], sources, name)) {
                // In a batch "unsolvable" is an answer like any other.
                Status::No if job.input.is_some() => {}
                status => worst = worst.max(status),
            }
            if console.is_closed() || is_last.get() {
                break;
            }
            if let Some((number, total)) = name.place
                && self.machine.is_interrupted()
                && name.later > 0
            {
                console.tell(&format!("Interrupted at instance {number} of {total}.\n"));
                return worst.max(Status::Limit);
            }
        }
        worst
    }

    fn placeholder(&self) -> Placeholder {
        match (&self.job.print, &self.job.input) {
            _ if self.json => Placeholder::Json,
            (Some(_), Some(_)) if self.total.is_none() => Placeholder::QuestionMark,
            _ => Placeholder::Nothing,
        }
    }

    fn perform(
        &self,
        subject: &Subject,
        session: &mut Session,
        command: &mut Perform,
    ) -> Result<Status, Diagnostic> {
        let status = command(subject, session).map_err(|it| subject.aside().mistake(&it));
        self.machine.rest();
        status.inspect_err(|_| subject.keep_its_line())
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
                self.console.print(&titled(
                    name,
                    serde_json::json!({"status": "limit", "limit": limit}),
                ));
            }
            return Status::Limit;
        }
        if let Some(error) = diagnostics.iter().find(|it| self.json && it.is_error()) {
            self.console.print(&titled(name, json::Error::new(error)));
        }
        Status::Mistake
    }
}
