//! Runs the `wend` binary as people and scripts do.

mod algorithms;
mod analyze;
mod check;
mod explanations;
mod flags;
mod gallery;
mod good;
mod limits;
mod mistakes;
mod output;
mod pictures;
#[cfg(unix)]
mod play;
mod promises;
#[path = "../generators/promising.rs"]
mod promising;
mod slowness;
mod support;
mod verify;
#[cfg(unix)]
mod watch;
