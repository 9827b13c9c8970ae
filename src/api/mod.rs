//! The public interface. Its types are its own, so that the insides are free to change.

mod error;
mod instance;
mod interpreted;
mod options;
mod packed;
mod puzzle;
mod space;
mod state;
#[cfg(test)]
mod tests;
mod value;
mod verdict;

pub use error::{Diagnostic, Error, Limit, Place};
pub use instance::{Exploration, Instance, Solution};
pub use options::{Algorithm, Options, Progress};
pub use packed::Packed;
pub use puzzle::{Puzzle, Setup};
pub use space::{Moves, Route, Space};
pub use state::{State, Step};
pub use value::Value;
pub use verdict::Verdict;

/// The limits on nesting assume far more stack than a caller's thread is likely to have.
fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(crate::driver::STACK_BYTES, work)
}
