//! This process as the host of searches: its cores, its memory, its clock and Ctrl-C.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::console::Console;
use super::halt::{self, Placeholder};
use super::memory::Memory;
use super::watchdog::Watchdog;
use crate::driver::{FileSource, Patience};
use crate::search::Progress;
use crate::solve::{Host, Limit, Phase};

pub struct Machine<'a> {
    pub console: &'a Console,
    watchdog: Arc<Watchdog>,
    max_time: Option<Duration>,
    /// Whether other instances wait for the one in hand.
    has_next: Cell<bool>,
    has_solution: Cell<bool>,
}

impl<'a> Machine<'a> {
    /// The limits are those that the command was given.
    pub fn new(console: &'a Console, max_time: Option<Duration>, max_memory: Option<u64>) -> Self {
        let (memory, progress) = (Memory::new(max_memory), console.progress.clone());
        Self {
            console,
            watchdog: Watchdog::start(max_time, memory, progress, console.error_theme),
            max_time,
            has_next: Cell::new(false),
            has_solution: Cell::new(false),
        }
    }

    pub fn patience(&self) -> Patience {
        Patience {
            max_time: self.max_time,
            interrupt: self.interrupt(),
        }
    }

    /// What is typed at a terminal takes as long as it takes.
    pub fn begin_reading(&self, placeholder: Placeholder, file: Option<&FileSource>) {
        halt::owe(placeholder, 1);
        self.watchdog.forgive();
        self.watchdog.guard(false);
        if !(matches!(file, Some(FileSource::StandardInput)) && io::stdin().is_terminal()) {
            self.watchdog.restart_clock();
            self.console.progress.show("reading");
        }
    }

    /// `left` counts this instance and those after it.
    pub fn begin_instance(&self, placeholder: Placeholder, left: usize) {
        halt::owe(placeholder, left);
        self.has_next.set(left > 1);
        self.watchdog.forgive();
        self.watchdog.restart_clock();
        self.watchdog.guard(left > 1);
        self.console.progress.show("working out the instance");
    }

    /// No limit applies until something else begins.
    pub fn rest(&self) {
        self.watchdog.rest();
        self.console.progress.hide();
        halt::owe(Placeholder::Nothing, 0);
    }

    /// Says which limit has stopped work that does not know.
    pub fn explain_stop(&self) -> Option<Limit> {
        let limit = self.watchdog.limit()?;
        self.console
            .tell(&self.console.error_theme.no_answer(limit));
        Some(limit)
    }

    pub fn is_interrupted(&self) -> bool {
        self.watchdog.limit() == Some(Limit::Interrupt)
    }
}

impl Host for Machine<'_> {
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.watchdog.stop)
    }

    fn interruption(&self) -> Limit {
        self.watchdog.limit().unwrap_or(Limit::Interrupt)
    }

    fn memory(&self) -> Option<u64> {
        self.watchdog.memory.limit()
    }

    fn room(&self, limit: u64) -> u64 {
        self.watchdog.memory.room(limit)
    }

    fn enter(&self, phase: Phase) {
        let had_solution = self.has_solution.get() && phase != Phase::Beginning;
        self.has_solution
            .set(had_solution || phase == Phase::Holding);
        self.watchdog
            .guard(phase == Phase::Searching || self.has_next.get() || self.has_solution.get());
        match phase {
            Phase::Beginning => self.watchdog.restart_clock(),
            Phase::Preparing => self.console.progress.show("getting ready"),
            Phase::Searching | Phase::Holding => {}
            Phase::Reporting => self.console.progress.show("writing the result"),
        }
    }

    fn watch(&self, progress: &Arc<Progress>, by_cost: bool) {
        self.console.progress.follow(progress, by_cost);
    }
}
