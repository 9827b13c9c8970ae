//! Timely prints to standard output and panics while it connects. This keeps both from the user.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::sync::Once;
use std::{panic, thread};

/// Gives the real standard output. What is printed in any other way goes nowhere from now on.
pub fn take_standard_output() -> io::Result<File> {
    let real = io::stdout().as_fd().try_clone_to_owned()?;
    let nowhere = File::options().write(true).open("/dev/null")?;
    // SAFETY: both descriptors are open, and standard output stays so throughout the call.
    match unsafe { libc::dup2(nowhere.as_raw_fd(), libc::STDOUT_FILENO) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(real.into()),
    }
}

/// For threads whose panics are reported as errors by whoever joins them.
pub fn hush_panics_of(thread_name: &'static str) {
    static HUSHED: Once = Once::new();
    HUSHED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if thread::current().name() != Some(thread_name) {
                report(info);
            }
        }));
    });
}
