//! Wend is a small language for puzzles, and the program that solves them.
//!
//! ```
//! use wend::{Options, Puzzle};
//!
//! let puzzle = Puzzle::parse(
//!     "state n = 1
//!      move add { n += 1 }
//!      move double { n *= 2 }
//!      goal n == 10",
//! )?;
//! let solution = puzzle.instance()?.solve(&Options::new())?;
//! assert_eq!(solution.map(|it| it.cost), Some(4));
//! # Ok::<(), wend::Error>(())
//! ```
//!
//! A [`Puzzle`] gives an [`Instance`] for each [`Setup`] of its params, which can be solved,
//! explored, or stepped through from [`State`] to state. To search a state space that is written in
//! Rust instead, implement [`Space`].
//!
//! The default feature `cli` builds the `wend` command, and the library does not need it.

#![warn(missing_docs)]
// Much of the core is there for the command alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod api;
#[cfg(feature = "cli")]
mod cli;
mod compile;
#[cfg(feature = "cli")]
mod ide;
mod inspect;
mod lang;
#[cfg(feature = "cli")]
mod render;
mod search;
mod solve;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

pub use api::{
    Diagnostic, Error, Exploration, Instance, Limit, Moves, Options, Packed, Place, Puzzle, Route,
    Setup, Solution, Space, State, Step, Value,
};

#[cfg(fuzzing)]
pub mod fuzzing;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator, run as run_command_line};
