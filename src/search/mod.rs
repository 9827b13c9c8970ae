//! Search algorithms and state stores. Nothing here knows the puzzle language.
//!
//! Implement [`Space`], set the limits in a [`Control`], and call one of:
//!
//! - [`explore`] for the size of every layer, or [`explore_with`] to see the states too;
//! - [`solve`] for the first optimal path in move order. Its [`OptimalPaths`] can go on to
//!   [count](Solution::count) or [list](Solution::list) all the optimal ones;
//! - [`a_star`] or [`deepen`] with a [`heuristic`], [`meet`] with the space run backward, or [`dive`].
//!
//! For a solution that need not be optimal, there are [`Beam`], [`group`] and [`pushing`].
//! A space whose coordinates move independently needs no `Space`: see [`factored`].
//! One whose states do not fit in memory is for `external`.
//!
//! Threads and stores never change an answer. A search that cannot finish says why in a
//! [`Stop`], along with what it has proved. The calling thread works too, so it needs as
//! much stack as a [`Worker`] does.

mod batch;
mod beam;
mod bfs;
mod bidirectional;
mod census;
mod control;
mod cpu;
mod dfs;
mod dijkstra;
mod distances;
pub mod dominance;
mod explore;
pub mod external;
pub mod factored;
pub mod graph;
pub mod group;
pub mod guide;
pub mod heuristic;
pub mod ida_star;
mod incumbent;
mod informed;
pub mod memory;
mod nodes;
mod outcome;
mod pace;
pub mod platform;
mod pool;
pub mod pushing;
mod shortcuts;
mod shortest_paths;
mod solve;
mod space;
mod store;
#[cfg(test)]
mod tests;
mod trace;

pub use batch::paired;
pub use beam::{Beam, BeamResult};
pub use bidirectional::Backward;
pub use census::census;
pub use control::{Control, Progress, Tuning};
pub use cpu::prefetch;
pub use distances::Distances;
pub use explore::{ExploreOptions, LayerCounts, explore, explore_with};
pub use incumbent::Incumbent;
pub use informed::{a_star, deepen, dive, meet};
pub use outcome::{
    Ending, FaultKind, Path, ProcessUsage, SearchFault, Stats, Stop, StoreKind, Unfinished,
};
pub use pace::Pace;
pub use pool::{side_by_side, unpoisoned};
pub use shortcuts::{Shortcut, Shortcuts};
pub use solve::{Aim, OptimalPaths, Proven, SearchResult, SolveOptions, solve};
pub use space::{Abandoned, Failure, Judgement, Space, Successors, Verdict, Worker};
pub use trace::{Event, Trace};
