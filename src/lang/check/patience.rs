//! When to give up working out an instance, whose constants may take seconds.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use web_time::Instant;

use super::codes;
use crate::lang::diagnostic::{Diagnostic, Span};

/// The default never gives up.
#[derive(Clone, Debug, Default)]
pub struct Patience {
    /// For each instance.
    pub max_time: Option<Duration>,
    /// Set this from anywhere to give up.
    pub interrupt: Arc<AtomicBool>,
}

impl Patience {
    /// A test of whether it has run out. The clock starts now.
    pub(super) fn timer(&self) -> impl Fn() -> bool + Sync + '_ {
        let deadline = (self.max_time).and_then(|time| Instant::now().checked_add(time));
        move || self.interrupt.load(Relaxed) || deadline.is_some_and(|end| Instant::now() >= end)
    }

    pub(super) fn ran_out(span: Span) -> Diagnostic {
        Diagnostic::warning(codes::STOPPED, "stopped before the search began")
            .with_label(span, "this was still being worked out")
    }
}
