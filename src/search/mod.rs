//! Search algorithms and state stores. Nothing here knows the puzzle language.

mod space;

pub use space::{Abandoned, Failure, Finding, Space, Successors, Verdict, Worker};
