//! Runs the `wend` binary as people and scripts do.

mod check;
mod explanations;
mod flags;
mod gallery;
mod limits;
mod mistakes;
mod output;
mod support;
mod verify;
