//! The line that shows how far a long search has come.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::report::words::{counted, number};
use crate::search::Progress;

/// A quicker search shows no line.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

pub struct ProgressLine {
    watched: Arc<Mutex<Option<Watched>>>,
    ticker: Once,
}

struct Watched {
    progress: Arc<Progress>,
    by_cost: bool,
    began: Instant,
    bar: Option<ProgressBar>,
}

impl Default for ProgressLine {
    fn default() -> Self {
        Self {
            watched: Arc::default(),
            ticker: Once::new(),
        }
    }
}

impl ProgressLine {
    /// Follows a search until [`hide`](Self::hide), if standard error is a terminal.
    pub fn follow(&self, progress: &Arc<Progress>, by_cost: bool) {
        if !std::io::stderr().is_terminal() {
            return;
        }
        *lock(&self.watched) = Some(Watched {
            progress: Arc::clone(progress),
            by_cost,
            began: Instant::now(),
            bar: None,
        });
        self.ticker.call_once(|| {
            let watched = Arc::downgrade(&self.watched);
            // A search can do without its line.
            std::thread::Builder::new()
                .spawn(move || tick(&watched))
                .ok();
        });
    }

    pub fn hide(&self) {
        *lock(&self.watched) = None;
    }
}

fn tick(watched: &Weak<Mutex<Option<Watched>>>) {
    while let Some(watched) = watched.upgrade() {
        if let Some(search) = lock(&watched)
            .as_mut()
            .filter(|it| it.began.elapsed() >= PATIENCE)
        {
            search.draw();
        }
        std::thread::sleep(TICK);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watched {
    fn draw(&mut self) {
        let (states, depth) = (self.progress.states(), self.progress.depth());
        let reach = match (states, self.by_cost) {
            (0, _) => "getting ready".into(),
            (_, true) => format!("{}, up to cost {}", counted(states, "state"), number(depth)),
            (_, false) => format!(
                "{}, {} deep",
                counted(states, "state"),
                counted(depth, "move")
            ),
        };
        let bar = self.bar.get_or_insert_with(ProgressBar::new_spinner);
        bar.set_message(format!(
            "{reach}, {} s (Ctrl-C stops)",
            self.began.elapsed().as_secs()
        ));
        bar.tick();
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
