//! `--watch`: runs the command again whenever a file that it reads is saved.
//!
//! Each run is a process of its own, so that a save can cut a long search short.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use clap::Args;
use notify::{Config, Event, PollWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashSet;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::codes;
use super::console::Console;
use super::flags::InstanceFlags;
use super::status::Status;
use crate::driver::{is_puzzle, used_by};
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
        let (puzzles, mut paths) = (paths, paths.to_vec());
        let used = || {
            let used = puzzles
                .iter()
                .map(|it| used_by(it, chosen.job(it).encoding_of_puzzle()));
            used.flatten().collect()
        };
        paths.extend(chosen.data_files().map(PathBuf::from));
        let refusal = match chosen.input.as_deref() == Some(Path::new("-")) {
            true => "standard input can be read only once; give `--input` a file".into(),
            false => match watch(&paths, used, console) {
                Ok(()) => return Some(Status::Done),
                Err(error) => error.to_string(),
            },
        };
        let refusal = Diagnostic::error(codes::CANNOT_WATCH, format!("cannot watch: {refusal}"));
        console.diagnose([&refusal], &Sources::default());
        Some(Status::Mistake)
    }
}

/// Which files are `used` may change with each save.
fn watch(
    paths: &[PathBuf],
    used: impl Fn() -> Vec<PathBuf>,
    console: &Console,
) -> notify::Result<()> {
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
    let (sender, changes) = channel();
    let (mut watcher, mut wanted) = (watcher(paths, sender)?, paths.to_vec());
    let mut watched = FxHashSet::default();
    // A path can be watched only once it exists.
    let mut appeared = |more: Vec<PathBuf>| {
        wanted.extend(more.into_iter().filter(|it| watched.insert(it.clone())));
        let is_watched = |it: &mut PathBuf| watcher.watch(it, RecursiveMode::Recursive).is_ok();
        wanted.extract_if(.., is_watched).last()
    };
    appeared(used());
    let mut run = Some(Running(command.spawn()?));
    while !is_ended.load(Relaxed) {
        if let Some(Running(child)) = &mut run
            && child.try_wait()?.is_some()
        {
            run = None;
            note("Watching for changes. Ctrl-C stops.");
        }
        if let Some(file) = appeared(Vec::new()).or_else(|| changes.recv_timeout(POLL).ok()) {
            // An editor may save in several steps.
            while changes.recv_timeout(2 * POLL).is_ok() && !is_ended.load(Relaxed) {}
            drop(run.take());
            appeared(used());
            if console.error_theme.colour {
                console.tell(CLEAR_SCREEN);
            }
            note(&format!(
                "{} has changed.\n",
                clean(&file.display().to_string())
            ));
            run = Some(Running(command.spawn()?));
        }
    }
    Ok(())
}

/// Sends the name of each watched file that changes. It polls, as network drives and those that
/// Windows shares with Linux report nothing.
fn watcher(paths: &[PathBuf], changes: Sender<PathBuf>) -> notify::Result<PollWatcher> {
    let named = paths.to_vec();
    let is_read = move |it: &PathBuf| is_puzzle(it) || named.contains(it) && !it.is_dir();
    let report = move |event: notify::Result<Event>| {
        let files = event.into_iter().flat_map(|it| it.paths);
        files
            .filter(&is_read)
            .try_for_each(|it| changes.send(it))
            .ok();
    };
    PollWatcher::new(report, Config::default().with_poll_interval(POLL))
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
