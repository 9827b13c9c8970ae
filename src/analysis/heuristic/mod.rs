//! Lower bounds on the cost still to pay, built on what `analysis` has proved.

mod gap;
mod pdb;
pub mod sliding;
mod sum;

pub use gap::GapHeuristic;
pub use pdb::{BYTES_PER_PATTERN, PatternDatabases};
pub use sum::{DeadPlaces, Sum};
