//! `wend play`

mod adviser;
mod choices;
mod game;
mod keys;
mod screen;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::args::{InstanceFlags, SearchFlags};
use super::console::Console;
use super::files::Extras;
use super::instances::{Request, Subject};
use super::{Status, codes};
use crate::inspect;
use crate::lang::check::Puzzle;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::Interpreter;
use crate::lang::model::State;
use crate::solve::{self, ActionPath, Algorithm, Host, RuntimeError, Settings};
use adviser::Adviser;
use game::Game;
use keys::Exit;
use terminal::Terminal;

/// For each search for the moves still needed, unless a limit is given.
const PATIENCE: Duration = Duration::from_secs(10);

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
    let machine = args.search.machine(console);
    let mut settings = args.search.settings();
    if settings.max_states.is_none() && settings.max_moves.is_none() {
        settings.max_time.get_or_insert(PATIENCE);
    }
    settings.max_memory = settings.max_memory.or_else(|| machine.memory());
    settings.threads.get_or_insert_with(|| machine.cores());
    let request = Request {
        console,
        machine: &machine,
        file: &args.file,
        chosen: &args.instance,
        extras: Extras::default(),
        json: false,
    };
    let admit = |puzzle: &Puzzle| {
        let program = &puzzle.program;
        if settings.algorithm == Algorithm::Dfs {
            let message = "hints need an optimal solution, which depth-first search does not give";
            return Err(Diagnostic::error(solve::codes::UNFIT_ALGORITHM, message));
        }
        if !program.goals.is_empty() || program.objective.is_some() {
            settings.algorithm.for_solving(program)?;
        }
        require_terminal(args)
    };
    request.for_each_instance(admit, |subject| {
        machine.rest();
        if play(args, subject, &settings)? == Exit::Quit {
            subject.skip_the_rest();
        }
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

fn play(args: &PlayArgs, subject: &Subject, settings: &Settings) -> Result<Exit, RuntimeError> {
    let start = choose_start(args, subject)?;
    let mut game = Game::new(subject, start);
    let exit = std::thread::scope(|scope| {
        let mut adviser = Adviser::new(scope, subject.instance, settings.clone())?;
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

/// The first start that keeps the constraints, among those that `--start` allows.
fn choose_start(args: &PlayArgs, subject: &Subject) -> Result<State, RuntimeError> {
    let instance = subject.instance;
    let starts = match &args.start {
        Some(name) => inspect::choose_start(instance, name)?,
        None => &instance.starts,
    };
    let (mut interpreter, mut broken) = (Interpreter::new(instance), None);
    for start in starts {
        let blame =
            |fault| RuntimeError::of_fault(&fault, instance, ActionPath::new(start.clone()), None);
        match interpreter.broken_constraint(start).map_err(blame)? {
            None => return Ok(start.clone()),
            Some(rejection) => broken = broken.or(Some(rejection)),
        }
    }
    let refusal = Diagnostic::error(codes::NO_START, "there is no start to play from");
    Err(match broken {
        Some(it) => refusal
            .with_label(it.span, subject.reporter().reason(&it))
            .into(),
        None => refusal.into(),
    })
}
