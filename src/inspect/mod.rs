//! Why an answer is what it is, and what a short search shows to be wrong with a puzzle.
//!
//! All of it runs on the interpreter within a budget of work, never of time, so that it
//! says the same on every machine.

mod bounds;
pub mod codes;
mod gauge;
mod hindsight;
mod impasse;
mod inherited;
mod probe;
mod promises;
mod review;
mod slips;
mod splitting;
mod survey;
mod verify;
mod warnings;

pub use hindsight::{Hindsight, Worth, look_back};
pub use impasse::{Explanation, Nearest, Unmet, explain};
pub use inherited::inherited_bounds;
pub use review::{Finding, review};
pub use survey::{Coverage, MoveCounts};
pub use verify::{SequenceEnd, Verification, choose_start, ends, verify};
