//! The definition of the language: a walk of the typed tree over values.
//!
//! `Evaluator` works out expressions and runs statements. `Interpreter` adds what a puzzle
//! does with them: moves, constraints and goals.

pub mod codes;
mod comprehension;
mod evaluator;
mod fault;
mod fuel;
mod interpreter;
mod ops;
mod peek;
mod rejection;
mod statement;
mod store;

pub use comprehension::map_of_pairs;
pub use evaluator::Evaluator;
pub use fault::{Fault, Problem, Seen};
pub use fuel::{Fuel, Interrupt, MAX_WHILE_ROUNDS, fuse};
pub use interpreter::without_repeats;
pub use interpreter::{Attempt, Interpreter, Outcome, Successor};
pub use ops::{Operations, compare, part};
pub use rejection::{Obstacle, Rejection};
pub use statement::Abrupt;
pub use store::{Store, store_within};
