//! Lower bounds on the cost still to pay, built on what `reason` has proved.

mod links;
mod patterns;
pub mod sliding;
mod sum;

pub use links::Links;
pub use patterns::{BYTES_PER_PATTERN, Patterns};
pub use sum::{DeadPlaces, Sum};
