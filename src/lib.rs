//! Wend is a small language for puzzles, and the program that solves them.

mod diagnostic;

mod syntax;

mod model;

mod eval;

mod data;

mod check;

mod layout;

mod lower;

mod reason;

mod native;

mod search;

mod engine;

mod plan;

mod explain;

mod report;

mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;

#[doc(hidden)]
pub use cli::run as run_command_line;
