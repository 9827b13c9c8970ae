//! From a checked puzzle and its settings to an instance.

mod board;
mod builder;
mod convert;
mod domain;
mod given;
mod rounds;
mod split;
mod starts;

pub use builder::Builder;
pub use rounds::rounds;
