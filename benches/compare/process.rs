//! Runs a process and measures it.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Instant;

#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    /// Peak resident memory, where the system reports it.
    pub bytes: Option<u64>,
    /// Of the solutions, where they need not be optimal.
    pub mean_moves: Option<f64>,
}

/// What the command printed, and what it took from its start to its exit.
pub fn run(mut command: Command) -> io::Result<(String, Usage)> {
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    let start = Instant::now();
    let mut child = command.spawn()?;
    let mut output = String::new();
    let mut pipe = child.stdout.take().expect("it was piped");
    pipe.read_to_string(&mut output)?;
    let (status, bytes) = wait(child)?;
    let seconds = start.elapsed().as_secs_f64();
    match status.success() {
        true => Ok((
            output,
            Usage {
                seconds,
                bytes,
                mean_moves: None,
            },
        )),
        false => Err(io::Error::other(format!("it ended with {status}"))),
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "std does not report a child's memory")]
fn wait(child: Child) -> io::Result<(ExitStatus, Option<u64>)> {
    use std::os::unix::process::ExitStatusExt;

    let mut status = 0;
    // SAFETY: `rusage` holds only numbers, so all zeros is a value of it.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals, and nothing else waits for this child.
    if unsafe { libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let bytes = usage.ru_maxrss as u64 * unit;
    Ok((ExitStatus::from_raw(status), Some(bytes)))
}

#[cfg(not(unix))]
fn wait(mut child: Child) -> io::Result<(ExitStatus, Option<u64>)> {
    Ok((child.wait()?, None))
}
