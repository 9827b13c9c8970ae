//! `wend play`

mod keys;
mod screen;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::codes;
use super::console::Console;
use super::flags::{InstanceFlags, SearchFlags};
use super::instances::Request;
use super::status::Status;
use super::subject::Subject;
use crate::driver::play::{Adviser, Game};
use crate::driver::{Intent, Session};
use crate::lang::diagnostic::Diagnostic;
use crate::solve::RuntimeError;
use keys::Exit;
use terminal::Terminal;

#[derive(Args)]
#[command(
    after_help = "The moves still needed are searched for while you play. Unless a limit is given, each such search stops after 10 seconds."
)]
pub struct PlayArgs {
    /// The puzzle
    pub file: PathBuf,
    /// With `one of`, the start: its `show` text, or else its number from 1 [default: the first]
    #[arg(long, allow_hyphen_values = true)]
    start: Option<String>,
    #[command(flatten)]
    instance: InstanceFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &PlayArgs, console: &Console) -> Status {
    let (machine, job) = (&args.search.machine(console), args.instance.job(&args.file));
    let request = Request::new(machine, job, false);
    let session = Session::new(Intent::Play, args.search.settings(), machine);
    request.for_each_instance(session, |subject, session| {
        machine.rest();
        require_terminal(args).inspect_err(|_| subject.is_last.set(true))?;
        subject
            .is_last
            .set(play(args, subject, session)? == Exit::Quit);
        Ok(Status::Done)
    })
}

fn require_terminal(args: &PlayArgs) -> Result<(), Diagnostic> {
    // With data on standard input, the keys come from the controlling terminal.
    let has_keys =
        io::stdin().is_terminal() || args.instance.input.as_deref() == Some(Path::new("-"));
    if has_keys && io::stdout().is_terminal() {
        return Ok(());
    }
    Err(
        Diagnostic::error(codes::NO_TERMINAL, "`wend play` needs a terminal")
            .with_help("`wend verify` takes moves from a file or a pipe"),
    )
}

fn play(args: &PlayArgs, subject: &Subject, session: &Session) -> Result<Exit, RuntimeError> {
    let mut game = Game::new(subject.task, args.start.as_deref(), subject.console.theme)?;
    let exit = std::thread::scope(|scope| {
        let mut adviser = Adviser::new(scope, subject.instance, session)?;
        let mut terminal = Terminal::open()?;
        let mut is_stale = true;
        loop {
            if game.take_advice(&mut adviser) || is_stale {
                terminal.draw(|frame| screen::draw(frame, &game))?;
            }
            let event = terminal.event()?;
            is_stale = event.is_some();
            let key = event.and_then(|it| it.as_key_press_event());
            if let Some(exit) = key.and_then(|key| keys::obey(key, &mut game)) {
                return Ok(exit);
            }
        }
    });
    let exit = exit.map_err(|error: io::Error| {
        Diagnostic::error(
            codes::NO_TERMINAL,
            format!("cannot use the terminal: {error}"),
        )
    })?;
    subject.print_heading();
    subject.console.paragraph(&game.summary());
    Ok(exit)
}
