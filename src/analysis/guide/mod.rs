//! Guides for searches that need not be optimal. Each is a guess, and trials say which are good.

mod blockers;
mod collections;
mod conflicts;
mod distances;
mod goal_distance;
mod patterns;
mod pieces;
mod relaxation;
mod slot_table;

pub use blockers::{Blockers, BlockersGuide};
pub use collections::collection_guides;
pub use conflicts::PairConflicts;
pub use distances::{slot_distances, token_distances};
pub use goal_distance::{Gaps, goal_distance};
pub use patterns::Patterns;
pub use pieces::Pieces;
pub use relaxation::AdditiveRelaxation;
pub use slot_table::{SlotTable, TableSum};
