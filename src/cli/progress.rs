//! The line that shows what slow work is doing, and how far a search has come.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::render::words;
use crate::search::Progress;

/// Quicker work shows no line.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Clones share the line.
#[derive(Clone, Default)]
pub struct ProgressLine {
    watched: Arc<Mutex<Option<Watched>>>,
    /// Whether there is a thread to draw it, once that has been tried for.
    is_drawn: Arc<OnceLock<bool>>,
}

struct Watched {
    activity: &'static str,
    /// With whether it goes by cost.
    search: Option<(Arc<Progress>, bool)>,
    began: Instant,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    /// Names the work in hand until [`hide`](Self::hide), if standard error is a terminal.
    pub fn show(&self, activity: &'static str) {
        let start_drawing = || {
            let watched = Arc::downgrade(&self.watched);
            std::io::stderr().is_terminal()
                && (std::thread::Builder::new().spawn(move || tick(&watched))).is_ok()
        };
        if *self.is_drawn.get_or_init(start_drawing) {
            let mut watched = lock(&self.watched);
            let watched = watched.get_or_insert_with(|| Watched {
                activity,
                search: None,
                began: Instant::now(),
                bar: None,
            });
            (watched.activity, watched.search) = (activity, None);
        }
    }

    /// Shows a search's figures in place of the activity, once it has any.
    pub fn follow(&self, progress: &Arc<Progress>, by_cost: bool) {
        if let Some(watched) = &mut *lock(&self.watched) {
            watched.search = Some((Arc::clone(progress), by_cost));
        }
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
        let search = self.search.as_ref();
        let reach = search.and_then(|(progress, by_cost)| words::progress(progress, *by_cost));
        let reach = reach.as_deref().unwrap_or(self.activity);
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
