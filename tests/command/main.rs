//! Runs the `wend` binary as people and scripts do.

mod algorithms;
mod alternatives;
mod analyze;
mod check;
mod contests;
mod explanations;
mod flags;
mod gallery;
mod generate;
#[expect(dead_code, reason = "the library's own tests use the rest")]
#[path = "../generators/mod.rs"]
mod generators;
mod good;
mod limits;
mod mistakes;
mod output;
mod pictures;
#[cfg(unix)]
mod play;
mod promises;
mod slowness;
mod support;
mod uses;
mod verify;
#[cfg(unix)]
mod watch;
