//! From a checked puzzle and its settings to an instance.

mod board;
mod builder;
mod cases;
mod convert;
mod domain;
mod given;
mod items;
mod layout;
mod mentions;
mod origin;
mod pack;
mod places;
mod rounds;
mod split;
mod starts;
mod variation;

pub use builder::InstanceBuilder;
pub use cases::of_all_cases;
pub use mentions::Mention;
pub use pack::PackFormat;
pub use places::{PlaceKind, PlaceRow};
pub use rounds::{Opener, Rounds};
pub use variation::Variation;
