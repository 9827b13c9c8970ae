//! What each command means, as calls that give data. Nothing here prints.
//!
//! A [`Job`] names a puzzle and chooses instances of it. A [`Loader`] reads it and gives a
//! [`Batch`], each member of which is a [`Task`]. A [`Session`] lasts for the whole command, and
//! makes the searches of one task after another.

mod after;
mod batch;
mod check;
pub mod codes;
mod expect;
mod files;
mod format;
pub mod gallery;
mod generate;
mod hosts;
mod job;
mod load;
mod lookahead;
mod only;
mod pictures;
pub mod play;
mod printout;
mod saved;
mod search;
mod session;
mod task;
#[cfg(test)]
mod tests;
mod used;

pub use batch::{Batch, InstanceName};
pub use check::{check, check_text};
pub use files::{FileSource, is_puzzle, puzzles_in, read_file};
pub use format::Formatted;
pub use generate::LevelRequest;
pub use hosts::Membership;
pub use job::{Job, SetValue};
pub use load::Loader;
pub use lookahead::Lookahead;
pub use only::Only;
pub use pictures::DrawnSpace;
pub use printout::Printout;
pub use search::Search;
pub use session::{Intent, Session};
pub use task::Task;
pub use used::{find_among, find_used, used_by};

pub use crate::lang::check::Patience;
use crate::lang::diagnostic::Diagnostic;
pub use crate::search::platform::STACK_BYTES;

/// Whether a limit came first, rather than that something is wrong.
pub fn is_stop(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == crate::lang::check::codes::STOPPED
}

/// Whether it points at something that could be left out.
pub fn is_unused(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == crate::lang::check::codes::UNUSED
}
