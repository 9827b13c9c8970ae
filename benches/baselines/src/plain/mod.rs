//! The ten-minute solutions: a packed state, a hash set and a `Vec` frontier.

mod classics;
pub mod rover;
pub mod rush_hour;
mod search;
pub mod sokoban;
pub mod water_sort;

pub use classics::{cube, hanoi, knight, lights, pancake, tiles};
pub use search::{Exhaust, PathTo};
