//! From a checked puzzle and its settings to an instance.

mod board;
mod builder;
mod cases;
mod convert;
mod domain;
mod given;
mod items;
mod layout;
mod origin;
mod rounds;
mod split;
mod starts;

pub use builder::InstanceBuilder;
pub use cases::of_all_cases;
pub use rounds::{Opener, Rounds};
