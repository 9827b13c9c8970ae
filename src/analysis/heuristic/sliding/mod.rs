//! IDA* where every move swaps a pivot with a neighbour.
//!
//! A move then shifts just one other value, so distances in disjoint sets of values add up, and a
//! child's bound follows from its parent's by one look-up.

mod manhattan;
mod on_states;
mod partition;
mod table;
mod tables;
mod tree;

pub use manhattan::ManhattanDistance;
pub use on_states::OnStates;
pub use tables::AdditiveTables;
use tree::Word;
pub use tree::{SlidingTree, TileHeuristic};

/// The bits that a place, or a value, takes among so many places.
fn bits_for(places: usize) -> u32 {
    if places <= 16 {
        u64::BITS_EACH
    } else {
        u128::BITS_EACH
    }
}
