//! Keeps a thread to a share of the time.

use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

use super::pool::unpoisoned;

#[derive(Debug)]
pub struct Pace {
    began: Instant,
    /// It works for one part in so many.
    parts: u32,
    rested: Mutex<Duration>,
}

impl Pace {
    pub fn new(parts: u32) -> Self {
        Self {
            began: Instant::now(),
            parts,
            rested: Mutex::default(),
        }
    }

    /// Rests for this long, unless the thread is unparked.
    pub fn rest(&self, time: Duration) {
        let began = Instant::now();
        std::thread::park_timeout(time);
        *unpoisoned(self.rested.lock()) += began.elapsed();
    }

    /// Rests, if the work so far has had more than its share.
    pub(super) fn keep(&self) {
        /// Resting more often would only lose what the caches hold.
        const SHORTEST_REST: Duration = Duration::from_millis(20);
        let (elapsed, rested) = (self.began.elapsed(), *unpoisoned(self.rested.lock()));
        let due = (elapsed.saturating_sub(rested) * self.parts).saturating_sub(elapsed);
        if !due.is_zero() {
            self.rest(due + SHORTEST_REST);
        }
    }
}
