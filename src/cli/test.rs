//! `wend test`

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::Console;
use super::flags::{InstanceFlags, SearchFlags};
use super::halt::Placeholder;
use super::machine::Machine;
use super::status::Status;
use super::watch::WatchFlag;
use crate::driver::{InstanceName, Intent, Loader, Session, Task, puzzles_in};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::render::words::{counted, number};
use crate::render::{TextStyle, clean};
use crate::solve::Halt;

#[derive(Args)]
pub struct TestArgs {
    /// Puzzles, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Hold every instance to this condition [default with `--input`: that of `--case`, or `solvable`]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    expect: Option<String>,
    #[command(flatten)]
    watch: WatchFlag,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    search: SearchFlags,
}

struct Tester<'a> {
    console: &'a Console,
    machine: &'a Machine<'a>,
    session: Session<'a>,
    args: &'a TestArgs,
    /// Of each case or instance, and of each file that could not be loaded.
    outcomes: Vec<Status>,
}

pub fn run(args: &TestArgs, console: &Console) -> Status {
    if let Some(status) = (args.watch).run(&args.paths, &args.instance, console) {
        return status;
    }
    let (machine, settings) = (&args.search.machine(console), args.search.settings());
    let paths = match Result::<Vec<_>, _>::from_iter(args.paths.iter().map(|it| puzzles_in(it))) {
        Ok(paths) => paths.concat(),
        Err(refusal) => {
            console.diagnose([&refusal], &Sources::default());
            return Status::Mistake;
        }
    };
    let mut tester = Tester {
        console,
        machine,
        session: Session::new(Intent::Any, settings, machine),
        args,
        outcomes: Vec::new(),
    };
    for path in paths.iter().take_while(|_| !machine.is_interrupted()) {
        tester.test_file(path);
    }
    tester.sum_up()
}

impl Tester<'_> {
    fn test_file(&mut self, path: &Path) {
        let (file, mut loader) = (clean(&path.display().to_string()), Loader::default());
        if self.load_and_test(path, &file, &mut loader).is_none() {
            self.console.diagnose(&loader.diagnostics, &loader.sources);
            self.record(Status::Mistake, &file);
        }
    }

    fn load_and_test(&mut self, path: &Path, file: &str, loader: &mut Loader) -> Option<()> {
        let (args, console, machine) = (self.args, self.console, self.machine);
        let job = &args.instance.job(path).expecting(args.expect.as_deref());
        machine.begin_reading(Placeholder::Nothing, job.input.as_ref());
        let puzzle = &loader.puzzle(job, machine.patience())?;
        let (mut batch, sources) = (loader.tests(puzzle, job)?, &loader.sources);
        if batch.size() == 0 {
            let line = format!("{:7}  {file} has no `expect` lines", "");
            console.print(&(console.theme.paint(TextStyle::Faint, line) + "\n"));
        }
        for member in (0..batch.size()).take_while(|_| !machine.is_interrupted()) {
            let name = &batch.name(member);
            machine.begin_instance(Placeholder::Nothing, name.later + 1);
            let outcome = (batch.instance(member)).and_then(|instance| {
                self.outcome(&Task {
                    job,
                    puzzle,
                    sources,
                    instance: &instance,
                    name,
                })
            });
            machine.rest();
            let status = outcome.unwrap_or_else(|error| {
                let status = Status::after(&error);
                console.diagnose([&name.place_in_test(error)], sources);
                if status == Status::Limit {
                    machine.explain_stop();
                }
                status
            });
            self.record(status, &format!("{file}: {}", clean(&listed(name))));
        }
        Some(())
    }

    fn outcome(&mut self, task: &Task) -> Result<Status, Diagnostic> {
        let (console, aside) = (self.console, task.reporter_in(self.console.error_theme));
        let failures = self.session.search(task, |search| {
            let failures = search.failures();
            for run in search.stats().iter().filter(|_| self.args.search.stats) {
                console.tell(&format!("\n{}", aside.stats(run)));
            }
            console.tell(&aside.caveat(&search.trusted()));
            failures
        });
        match failures {
            Ok(failures) if failures.is_empty() => Ok(Status::Done),
            Ok(failures) => {
                console.diagnose(&failures, task.sources);
                Ok(Status::No)
            }
            Err(Halt::Mistake(mistake)) => Err(aside.mistake(&mistake)),
            Err(Halt::Limit(limit)) => {
                console.tell(&aside.theme.no_answer(limit));
                Ok(Status::Limit)
            }
        }
    }

    fn record(&mut self, status: Status, name: &str) {
        let (style, word) = match status {
            Status::Done => (TextStyle::Good, "ok"),
            Status::No => (TextStyle::Bad, "FAILED"),
            Status::Mistake => (TextStyle::Bad, "ERROR"),
            Status::Limit => (TextStyle::Caution, "stopped"),
        };
        let word = self.console.theme.paint(style, format!("{word:>7}"));
        self.console.print(&format!("{word}  {name}\n"));
        self.outcomes.push(status);
    }

    fn sum_up(&self) -> Status {
        let count = |status| self.outcomes.iter().filter(|&&it| it == status).count();
        let noun = if self.args.instance.input.is_some() {
            "instance"
        } else {
            "case"
        };
        let mut parts = vec![format!("{} passed", counted(count(Status::Done), noun))];
        let others = [
            (Status::No, "failed"),
            (Status::Mistake, "could not run"),
            (Status::Limit, "stopped at a limit"),
        ];
        for (status, what) in others.into_iter().filter(|(status, _)| count(*status) > 0) {
            parts.push(format!("{} {what}", number(count(status))));
        }
        let mut status = self.outcomes.iter().copied().max().unwrap_or(Status::Done);
        if self.machine.is_interrupted() {
            parts.push("and the run was interrupted".into());
            status = status.max(Status::Limit);
        }
        let style = if status == Status::Done {
            TextStyle::Good
        } else {
            TextStyle::Bad
        };
        self.console
            .paragraph(&(self.console.theme.paint(style, parts.join(", ") + ".") + "\n"));
        status
    }
}

fn listed(name: &InstanceName) -> String {
    match name.is_of_data() {
        true => name.in_batch().unwrap_or("instance 1 of 1".into()),
        false => name.case.clone().unwrap_or("the defaults".into()),
    }
}
