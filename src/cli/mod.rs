//! The `wend` command: the only code that touches the console and the disk.

mod allocator;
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
mod halt;
mod help;
mod hosts;
mod instances;
mod large;
mod lsp;
mod machine;
mod memory;
mod only;
mod pictures;
mod play;
mod print;
mod progress;
mod save;
mod solve;
mod tally;
mod teaching;
mod test;
mod verify;
mod views;
mod watch;
mod watchdog;

use std::process::ExitCode;

use clap::FromArgMatches;

pub use allocator::Allocator;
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
    fn after(obstacle: &crate::lang::diagnostic::Diagnostic) -> Self {
        match obstacle.code {
            crate::lang::check::codes::STOPPED | codes::NO_ROOM => Self::Limit,
            _ => Self::Mistake,
        }
    }

    fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::No => 1,
            Self::Mistake => 2,
            Self::Limit => 3,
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
    ExitCode::from(status.code())
}

fn dispatch(command: &Command) -> Status {
    // A file that may grow no larger then gives an error, and does not end the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()).ok();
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
