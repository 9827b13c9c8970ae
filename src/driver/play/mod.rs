//! A game, apart from how it is shown and how its keys are read.

mod adviser;
mod choices;
mod game;

pub use adviser::Adviser;
pub use choices::Choice;
pub use game::Game;
