//! `--watch`: runs the command again whenever a file that it reads is saved.
//!
//! Each run is a process of its own, so that a save can cut a long search short.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use clap::Args;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::codes;
use super::console::Console;
use super::flags::InstanceFlags;
use super::status::Status;
use crate::driver::puzzles_in;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::render::{TextStyle, clean};

const POLL: Duration = Duration::from_millis(100);
/// Is set for the runs, which get the same arguments and must not watch in their turn.
const IS_A_RUN: &str = "WEND_WATCHED";
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

#[derive(Args)]
pub struct WatchFlag {
    /// Run again whenever the puzzle or its data is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

/// What is known of each file: when it was changed, and its length.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// Ends its process when it is dropped.
struct Running(Child);

impl WatchFlag {
    /// Gives `None` if the command is to run once, here.
    pub fn run(
        &self,
        paths: &[PathBuf],
        chosen: &InstanceFlags,
        console: &Console,
    ) -> Option<Status> {
        if !self.watch || env::var_os(IS_A_RUN).is_some() {
            return None;
        }
        let mut paths = paths.to_vec();
        paths.extend(chosen.data_files().map(PathBuf::from));
        let refusal = match chosen.input.as_deref() == Some(Path::new("-")) {
            true => "standard input can be read only once; give `--input` a file".into(),
            false => match watch(&paths, console) {
                Ok(()) => return Some(Status::Done),
                Err(error) => error.to_string(),
            },
        };
        let refusal = Diagnostic::error(codes::CANNOT_WATCH, format!("cannot watch: {refusal}"));
        console.diagnose([&refusal], &Sources::default());
        Some(Status::Mistake)
    }
}

fn watch(paths: &[PathBuf], console: &Console) -> io::Result<()> {
    let is_ended = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_ended))?;
    }
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).env(IS_A_RUN, "1");
    let note = |text: &str| {
        console.tell(&format!(
            "\n{}\n",
            console.error_theme.paint(TextStyle::Faint, text)
        ))
    };
    let (mut seen, mut run) = (stamps(paths), Some(Running(command.spawn()?)));
    let mut latest = seen.clone();
    while !is_ended.load(Relaxed) {
        thread::sleep(POLL);
        if let Some(Running(child)) = &mut run
            && child.try_wait()?.is_some()
        {
            run = None;
            note("Watching for changes. Ctrl-C stops.");
        }
        // An editor may save in several steps, so a change counts once it has stood for a moment.
        let before = std::mem::replace(&mut latest, stamps(paths));
        if latest != seen && latest == before {
            drop(run.take());
            if io::stderr().is_terminal() && console.error_theme.colour {
                console.tell(CLEAR_SCREEN);
            }
            note(&format!("{} has changed.\n", changed(&seen, &latest)));
            seen.clone_from(&latest);
            run = Some(Running(command.spawn()?));
        }
    }
    Ok(())
}

/// Folders are searched afresh, so that a new puzzle counts as a change.
fn stamps(paths: &[PathBuf]) -> Stamps {
    let files = (paths.iter()).flat_map(|it| puzzles_in(it).unwrap_or_default());
    let stamp = |path: &Path| {
        let metadata = fs::metadata(path).ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    };
    files.map(|path| (path.clone(), stamp(&path))).collect()
}

fn changed(before: &Stamps, after: &Stamps) -> String {
    let new = after.iter().find(|it| !before.contains(it));
    let differing = new.or_else(|| before.iter().find(|it| !after.contains(it)));
    differing.map_or("A file".into(), |(path, _)| {
        clean(&path.display().to_string())
    })
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
