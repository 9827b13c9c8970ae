//! Holds the whole command to its limits, from a thread of its own.
//!
//! Work that can stop by itself is asked to, and reports what it has proved. Where it does not
//! stop soon, as in reading a file or laying out a long solution, the process is ended.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use super::halt;
use super::memory::{Excess, Memory};
use super::progress::ProgressLine;
use super::status::Status;
use crate::render::Theme;
use crate::render::json::limit_name;
use crate::solve::Limit;

const TICK: Duration = Duration::from_millis(5);
/// How long work may go on past a limit. Counting ticks leaves out any time spent suspended.
const GRACE_IN_TICKS: u32 = 30;
/// The same where ending the process would lose a search's report, or the instances to come.
const LONG_GRACE_IN_TICKS: u32 = 600;
/// Some programs send a signal twice in a row, and that is one Ctrl-C.
const TICKS_BETWEEN_PRESSES: u32 = 4;

pub struct Watchdog {
    /// Asks the work in hand to stop.
    pub stop: Arc<AtomicBool>,
    pub memory: Memory,
    max_time: Option<Duration>,
    is_pressed: Arc<AtomicBool>,
    /// Whether Ctrl-C now ends the process at once.
    awaits_second_press: Arc<AtomicBool>,
    duty: Mutex<Duty>,
    progress: ProgressLine,
    theme: Theme,
}

#[derive(Default)]
struct Duty {
    is_on: bool,
    deadline: Option<Instant>,
    has_long_grace: bool,
    is_short_of_memory: bool,
    late_ticks: u32,
    pressed_ticks: u32,
}

impl Watchdog {
    pub fn start(
        max_time: Option<Duration>,
        memory: Memory,
        progress: ProgressLine,
        theme: Theme,
    ) -> Arc<Self> {
        let watchdog = Arc::new(Self {
            stop: Arc::default(),
            memory,
            max_time,
            is_pressed: Arc::default(),
            awaits_second_press: Arc::default(),
            duty: Mutex::default(),
            progress,
            theme,
        });
        let weak = Arc::downgrade(&watchdog);
        // Without the thread, nothing would end work that does not look at `stop`. Ctrl-C then
        // keeps its usual meaning, as it does if it cannot be caught.
        if std::thread::Builder::new()
            .spawn(move || Self::watch(&weak))
            .is_ok()
        {
            watchdog.catch_ctrl_c().ok();
        }
        watchdog
    }

    fn catch_ctrl_c(&self) -> std::io::Result<()> {
        let (status, is_second) = (
            Status::Limit.code().into(),
            Arc::clone(&self.awaits_second_press),
        );
        signal_hook::flag::register_conditional_shutdown(SIGINT, status, is_second)?;
        for flag in [&self.is_pressed, &self.stop] {
            signal_hook::flag::register(SIGINT, Arc::clone(flag))?;
        }
        Ok(())
    }

    /// An instance begins, which a shortage of memory in the last one must not stop.
    pub fn forgive(&self) {
        let mut duty = self.duty();
        if std::mem::take(&mut duty.is_short_of_memory) {
            self.stop.store(false, Relaxed);
            self.stop.fetch_or(self.is_pressed.load(Relaxed), Relaxed);
        }
    }

    pub fn restart_clock(&self) {
        self.duty().deadline = self
            .max_time
            .and_then(|time| Instant::now().checked_add(time));
    }

    /// The next piece of work has its own grace.
    pub fn guard(&self, has_long_grace: bool) {
        let mut duty = self.duty();
        (duty.is_on, duty.has_long_grace, duty.late_ticks) = (true, has_long_grace, 0);
    }

    pub fn rest(&self) {
        self.duty().is_on = false;
    }

    /// The limit that has been met, if any.
    pub fn limit(&self) -> Option<Limit> {
        self.limit_of(&self.duty())
    }

    fn limit_of(&self, duty: &Duty) -> Option<Limit> {
        if duty.is_short_of_memory && !self.is_pressed.load(Relaxed) {
            Some(Limit::Memory(self.memory.limit()))
        } else if self.stop.load(Relaxed) {
            Some(Limit::Interrupt)
        } else {
            let is_late = duty.deadline.is_some_and(|end| Instant::now() >= end);
            self.max_time.filter(|_| is_late).map(Limit::Time)
        }
    }

    fn duty(&self) -> MutexGuard<'_, Duty> {
        self.duty.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(watchdog: &Weak<Self>) {
        loop {
            std::thread::sleep(TICK);
            let Some(watchdog) = watchdog.upgrade() else {
                return;
            };
            watchdog.tick();
        }
    }

    fn tick(&self) {
        let excess = self.memory.excess();
        let mut duty = self.duty();
        duty.pressed_ticks += u32::from(self.is_pressed.load(Relaxed));
        (self.awaits_second_press).store(duty.pressed_ticks > TICKS_BETWEEN_PRESSES, Relaxed);
        if !duty.is_on {
            return;
        }
        if excess.is_some() && !self.stop.swap(true, Relaxed) {
            duty.is_short_of_memory = true;
        }
        let Some(limit) = self.limit_of(&duty) else {
            return;
        };
        // A slow reader of the output is no reason to stop.
        let is_waiting = halt::is_printing() && limit != Limit::Interrupt;
        duty.late_ticks = if is_waiting { 0 } else { duty.late_ticks + 1 };
        let grace = if duty.has_long_grace {
            LONG_GRACE_IN_TICKS
        } else {
            GRACE_IN_TICKS
        };
        if duty.late_ticks > grace || excess == Some(Excess::Much) && !is_waiting {
            self.progress.hide();
            halt::halt(limit_name(limit), &self.theme.no_answer(limit));
        }
    }
}
