//! What a code generator has to provide.

use super::lower::{CallSite, HandleTable};
use super::routine::Routine;

pub trait Backend: Sync {
    /// The error is a clause that says why there is no code.
    fn compile(&self, routine: &Routine) -> Result<Box<dyn Executable>, String>;
}

pub trait Executable: Send + Sync {
    /// Runs on the states from place `first` on. `sites` are those of the rules compiled.
    fn run(
        &self,
        states: &[u64],
        first: usize,
        sink: Sink,
        sites: &[CallSite],
        handles: &mut HandleTable,
    ) -> Result<(), Pause>;
}

/// Where a function's results are appended. Those that its purpose does not need stay empty.
pub struct Sink<'a> {
    pub outputs: &'a mut Vec<u64>,
    pub notes: &'a mut Vec<u64>,
    /// For each state before the one to start at, where its outputs end.
    pub ends: &'a mut Vec<u32>,
}

/// The code cannot decide the state at this place in the batch, and has done those before it.
pub struct Pause(pub usize);
