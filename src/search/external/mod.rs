//! External-memory breadth-first search with delayed duplicate detection: on [`disk`], or over a cluster.
//!
//! Both are one search, which keeps each layer as a [`sorted`] set. The [`sorter`] expands a
//! layer into sorted runs, sends each key to the one of its [`peers`] that owns it, and merges
//! what arrives less what is known. [`layers`] keeps the results on a [`layer_store`], and [`answer`]
//! reads the outcome from them. Sorting loses the order of moves, so [`trace`] finds it again.

mod answer;
#[cfg(feature = "cluster")]
pub mod cluster;
pub mod disk;
mod error;
mod layer_store;
mod layers;
mod peers;
mod pending;
mod sorted;
mod sorter;
mod summary;
mod trace;
mod worker;

pub use answer::{Deployment, ExternalOutcome, Query, search};
#[cfg(feature = "cluster")]
pub use error::ClusterError;
pub use error::{ExternalError, FolderError};
