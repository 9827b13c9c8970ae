//! The `wend` command: the only code that touches the console and the disk.

mod amounts;
mod analyze;
mod args;
mod check;
pub mod codes;
mod console;
mod eval;
mod explore;
mod files;
mod fmt;
mod gallery;
mod help;
mod hosts;
mod instances;
mod large;
mod lsp;
mod machine;
mod only;
mod pictures;
mod play;
mod print;
mod progress;
mod solve;
mod tally;
mod teaching;
mod test;
mod verify;
mod views;
mod watch;

use std::process::ExitCode;

use clap::FromArgMatches;

use args::{Arguments, Command};
use console::Console;

/// The limits on nesting assume this much. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 64 << 20;

/// How a command ends. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done,
    Limit,
    /// The answer is no.
    No,
    Mistake,
}

impl Status {
    /// How it ends when this kept an instance from being searched.
    fn after(obstacle: &crate::diagnostic::Diagnostic) -> Self {
        match obstacle.code == crate::check::codes::STOPPED {
            true => Self::Limit,
            false => Self::Mistake,
        }
    }
}

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    let matches = help::command().try_get_matches();
    let status = match matches.and_then(|it| Arguments::from_arg_matches(&it)) {
        Ok(arguments) => stacker::grow(STACK_BYTES, || dispatch(&arguments.command)),
        Err(refusal) => {
            // There is no one left to tell of a closed pipe.
            refusal.print().ok();
            if refusal.use_stderr() {
                Status::Mistake
            } else {
                Status::Done
            }
        }
    };
    ExitCode::from(match status {
        Status::Done => 0,
        Status::No => 1,
        Status::Mistake => 2,
        Status::Limit => 3,
    })
}

fn dispatch(command: &Command) -> Status {
    let console = Console::new();
    let status = match command {
        Command::Solve(args) => solve::run(args, &console),
        Command::Explore(args) => explore::run(args, &console),
        Command::Check(args) => check::run(args, &console),
        Command::Test(args) => test::run(args, &console),
        Command::Verify(args) => verify::run(args, &console),
        Command::Analyze(args) => analyze::run(args, &console),
        Command::Play(args) => play::run(args, &console),
        Command::Eval(args) => eval::run(args, &console),
        Command::New(args) => gallery::new(args, &console),
        Command::Examples(args) => gallery::examples(args, &console),
        Command::Fmt(args) => fmt::run(args, &console),
        Command::Lsp(_) => lsp::run(&console),
        Command::Completions(args) => help::completions(args, &console),
        Command::Man => help::man(&console),
    };
    status.max(console.finish())
}
