//! Search algorithms and state stores. Nothing here knows the puzzle language.
//!
//! Implement [`Space`], set the limits in a [`Control`], and call one of:
//!
//! - [`explore`] for the size of every layer, or [`explore_with`] to see the states too;
//! - [`solve`] for the first optimal path in move order. Its [`Solution`] can go on to
//!   [count](Solution::count) or [list](Solution::list) all the optimal ones;
//! - [`a_star`] or [`deepen`] with a [`guide`], [`meet`] with the space run backward, or [`dive`].
//!
//! A space whose coordinates move independently needs no `Space`: see [`factored`].
//! One whose states do not fit in memory is for `large`.
//!
//! Threads and stores never change an answer. A search that cannot finish says why in a
//! [`Stop`], along with what it has proved. The calling thread works too, so it needs as
//! much stack as a [`Worker`] does.

mod batch;
mod breadth;
mod census;
mod control;
mod corridor;
mod cpu;
mod crew;
pub mod deepening;
mod depth;
mod dijkstra;
mod distances;
mod explore;
pub mod factored;
pub mod graph;
pub mod guide;
mod informed;
#[cfg(feature = "cli")]
pub mod large;
mod meeting;
pub mod memory;
mod nodes;
mod outcome;
mod solve;
mod space;
mod store;
#[cfg(test)]
mod tests;
mod trace;

pub use census::census;
pub use control::{Control, Progress, Tuning};
pub use cpu::prefetch;
pub use crew::side_by_side;
pub use distances::Distances;
pub use explore::{Ending, Exploration, ExploreOptions, explore, explore_with};
pub use informed::{a_star, deepen, dive, meet};
pub use meeting::Backward;
pub use outcome::{Fault, FaultKind, Path, Stats, Stop, StoreKind, Usage};
pub use solve::{Aim, Answer, Proven, Solution, SolveOptions, Solving, solve};
pub use space::{Abandoned, Failure, Finding, Space, Successors, Verdict, Worker};
pub use trace::{Event, Trace};
