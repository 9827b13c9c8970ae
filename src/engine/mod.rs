//! An instance as a `Space`, on either engine.

mod interpreted;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use interpreted::InterpretedWorker;

use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Interrupt;
use crate::layout::Layout;
use crate::model::{Instance, State};
use crate::search::{Abandoned, Space, Worker};

/// Successors are in the order of `Interpreter::attempts`, and scores are `Interpreter::judge`'s.
pub struct Engine<'a> {
    instance: &'a Instance,
    layout: Layout,
    starts: Vec<u64>,
    interrupt: Interrupt<'a>,
    /// How much more the interpreter may work, in rounds of a loop.
    allowance: AtomicU64,
    abandoned: OnceLock<Abandonment>,
}

/// Why an engine gave `Abandoned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abandonment {
    /// The search is not tiny after all: compile, and start again.
    AllowanceSpent,
    /// A state came up that the narrowed packing cannot hold: start again without narrowing.
    TooNarrow,
    Interrupted,
}

/// Why there is no native code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unsupported { span: Option<Span>, reason: String },
    Interrupted,
}

/// The shortcuts that native code may take. None changes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts {
    pub narrowing: bool,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self { narrowing: true }
    }
}

/// Native code kept from one instance for the next.
#[derive(Default)]
pub struct CodeCache {}

impl CodeCache {
    /// Whether an earlier instance was compiled, so that the next may cost almost nothing.
    pub fn is_warm(&self) -> bool {
        false
    }
}

impl<'a> Engine<'a> {
    /// `starts` are those of the instance that break no constraint.
    pub fn interpreted(
        instance: &'a Instance,
        starts: &[State],
        interrupt: Interrupt<'a>,
    ) -> Result<Self, Diagnostic> {
        let layout = Layout::new(instance)?;
        let mut words = Vec::new();
        let fit = starts.iter().all(|start| layout.encode(start, &mut words));
        assert!(fit, "a packing that is not narrowed holds every state");
        Ok(Self {
            instance,
            layout,
            starts: words,
            interrupt,
            allowance: AtomicU64::new(u64::MAX),
            abandoned: OnceLock::new(),
        })
    }

    /// Abandons the search once the interpreter has done this much `Interpreter::work`.
    #[must_use]
    pub fn with_allowance(mut self, rounds: u64) -> Self {
        self.allowance = AtomicU64::new(rounds);
        self
    }

    /// The same space on native code. Its states may be packed differently.
    pub fn compiled(&self, _: Shortcuts, _: &mut CodeCache) -> Result<Self, Refusal> {
        Err(Refusal::Unsupported {
            span: None,
            reason: "there is no compiler".into(),
        })
    }

    pub fn decode(&self, words: &[u64]) -> State {
        self.layout.decode(words)
    }

    pub fn bits_per_state(&self) -> u64 {
        self.layout.packing.bits()
    }

    /// What the compiler derived and what that bought, a sentence each.
    pub fn derivations(&self) -> Vec<String> {
        Vec::new()
    }

    pub fn abandonment(&self) -> Option<Abandonment> {
        self.abandoned.get().copied()
    }

    fn abandon(&self, reason: Abandonment) -> Abandoned {
        self.abandoned.get_or_init(|| reason);
        Abandoned
    }
}

impl Space for Engine<'_> {
    fn width(&self) -> usize {
        self.layout.width()
    }

    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn has_costs(&self) -> bool {
        self.instance.program.has_costs()
    }

    fn has_keys(&self) -> bool {
        !self.layout.symmetry.groups.is_empty()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(InterpretedWorker::new(self))
    }
}
