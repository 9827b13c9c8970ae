//! A worker as the host of searches. It has one thread, so a search itself tells of its progress.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde_json::{Value, json};
use web_time::Instant;

use crate::render::words;
use crate::search::{Incumbent, Progress};
use crate::solve::Host;

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

thread_local! {
    static LISTENER: Cell<fn(&str)> = Cell::new(|_| {});
    static LAST_REPORT: Cell<Instant> = Cell::new(Instant::now());
}

pub struct WebWorker;

impl Host for WebWorker {
    /// A script stops a search by ending the worker.
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    fn cores(&self) -> usize {
        1
    }

    /// As text, since a script would round a large cost.
    fn keep(&self, best: &Incumbent) {
        notify(&json!({"best": json!(best).to_string()}));
    }

    fn watch(&self, progress: &Arc<Progress>, by_cost: bool) {
        progress.listener.get_or_init(|| match by_cost {
            true => |it| report(|| words::progress(it, true)),
            false => |it| report(|| words::progress(it, false)),
        });
    }
}

pub fn listen(listener: fn(&str)) {
    LISTENER.set(listener);
    LAST_REPORT.set(Instant::now());
}

pub fn notify(notice: &Value) {
    LISTENER.get()(&notice.to_string());
}

/// Says how the work stands, unless that has just been said.
pub fn report(words: impl FnOnce() -> Option<String>) {
    if LAST_REPORT.get().elapsed() >= BETWEEN_REPORTS
        && let Some(words) = words()
    {
        LAST_REPORT.set(Instant::now());
        notify(&json!({"progress": words}));
    }
}
