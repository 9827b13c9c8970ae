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

mod analysis;
mod api;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod inspect;
mod lang;
mod search;
mod solve;
#[cfg(test)]
mod tests;

// What a front end is built on. These are no part of the public interface, and change freely.
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod ide;
#[doc(hidden)]
pub mod render;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod web;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

pub use api::{
    Algorithm, Diagnostic, Error, Exploration, Instance, Limit, Moves, Options, Packed, Place,
    Progress, Puzzle, Route, Setup, Solution, Space, State, Step, Value, Verdict,
};

#[doc(no_inline)]
pub use num_bigint::BigUint;

#[cfg(fuzzing)]
pub mod fuzzing;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator, run as run_command_line};
