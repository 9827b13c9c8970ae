//! The `wend` command: flags, the console and the process, around calls on the driver.

mod allocator;
mod amounts;
mod analyze;
mod args;
mod check;
pub mod codes;
mod compare;
mod console;
mod eval;
mod explore;
mod flags;
mod fmt;
mod gallery;
mod generate;
mod halt;
mod help;
mod instances;
mod large;
mod lsp;
mod machine;
mod memory;
mod pictures;
mod play;
mod print;
mod progress;
mod save;
mod solve;
mod status;
mod subject;
mod tally;
mod test;
mod total;
mod verify;
mod watch;
mod watchdog;

use std::process::ExitCode;

use clap::FromArgMatches;

pub use allocator::Allocator;
use args::{Arguments, Command};
use console::Console;
use status::Status;

use crate::driver::STACK_BYTES;

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    // On Windows the shell leaves `*.puzzle` to the program.
    let matches = help::command().try_get_matches_from(wild::args_os());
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
        Command::Generate(args) => generate::run(args, &console),
        Command::Play(args) => play::run(args, &console),
        Command::Eval(args) => eval::run(args, &console),
        Command::New(args) => gallery::new(args, &console),
        Command::Examples(args) => gallery::examples(args, &console),
        Command::Fmt(args) => fmt::run(args, &console),
        Command::Lsp(_) => lsp::run(&console),
        Command::Completions { shell } => help::completions(*shell, &console),
        Command::Man => help::man(&console),
    };
    status.max(console.finish())
}
