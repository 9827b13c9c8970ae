//! The public interface. Its types are its own, so that the insides are free to change.

mod error;
mod instance;
mod options;
mod packed;
mod puzzle;
mod space;
mod state;
mod value;

pub use error::{Diagnostic, Error, Limit, Place};
pub use instance::{Exploration, Instance, Solution};
pub use options::Options;
pub use packed::Packed;
pub use puzzle::{Puzzle, Setup};
pub use space::{Moves, Route, Space};
pub use state::{State, Step};
pub use value::Value;

/// The limits on nesting assume far more stack than a caller's thread is likely to have.
fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    const STACK_BYTES: usize = 64 << 20;
    stacker::grow(STACK_BYTES, work)
}
