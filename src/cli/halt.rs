//! Ends the process at a limit, from any thread and without allocating.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::status::Status;

/// What standard output is owed for an instance that gets no answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placeholder {
    Nothing,
    QuestionMark,
    Json,
}

/// With the number of instances that are still to be answered.
static OWED: Mutex<(Placeholder, usize)> = Mutex::new((Placeholder::Nothing, 0));
static IS_PRINTING: AtomicBool = AtomicBool::new(false);
static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// Of a cluster's processes, all but one print nothing.
pub fn mute() {
    IS_MUTED.store(true, Relaxed);
}

pub fn is_muted() -> bool {
    IS_MUTED.load(Relaxed)
}

pub fn owe(placeholder: Placeholder, instances: usize) {
    *OWED.lock().unwrap_or_else(PoisonError::into_inner) = (placeholder, instances);
}

/// Standard output may keep this waiting for as long as its reader likes.
pub fn printing<T>(print: impl FnOnce() -> T) -> T {
    IS_PRINTING.store(true, Relaxed);
    let result = print();
    IS_PRINTING.store(false, Relaxed);
    result
}

pub fn is_printing() -> bool {
    IS_PRINTING.load(Relaxed)
}

pub fn out_of_memory() -> ! {
    halt(
        "memory",
        "Stopped for lack of memory. The answer is not known.\n",
    )
}

/// `limit` is its name in JSON. Nothing can be done here about a failure to write.
pub fn halt(limit: &str, message: &str) -> ! {
    // The lock is kept, so that one thread speaks and no other instance begins.
    let owed = OWED.lock().unwrap_or_else(PoisonError::into_inner);
    let (placeholder, instances) = *owed;
    let mut out = (!is_printing() && !is_muted()).then(|| io::stdout().lock());
    for _ in 0..instances {
        let written = out.as_mut().map(|out| match placeholder {
            Placeholder::Nothing => Ok(()),
            Placeholder::QuestionMark => writeln!(out, "?"),
            Placeholder::Json => writeln!(out, r#"{{"status":"limit","limit":"{limit}"}}"#),
        });
        written.transpose().ok();
    }
    write!(io::stderr(), "{message}").ok();
    if instances > 1 {
        writeln!(io::stderr(), "The instances after this one were not tried.").ok();
    }
    signal_hook::low_level::exit(Status::Limit.code().into())
}
