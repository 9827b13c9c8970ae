//! An instance as a `Space`, on either engine.

mod compile;
mod derivations;
mod estimate;
mod guides;
mod interpreted;
mod native;
mod rewriting;
mod slowdowns;
mod stored;
mod sweep;
mod task_analysis;
#[cfg(test)]
pub mod tests;

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use compile::Compiled;
pub use compile::{Basis, CodeCache};
pub use estimate::Estimate;
pub use guides::{Guidance, GuideSource, Sense};
use interpreted::InterpretedWorker;
use native::NativeWorker;
pub use rewriting::Unwriting;
pub use slowdowns::{BailoutCause, Slowdown};
pub use task_analysis::{
    DerivedHeuristic, DomainAnalysis, Effort, NoWayBack, Quantity, Reason, TaskAnalysis,
};

use crate::compile::layout::Layout;
pub use crate::compile::lower::{Risk, RiskKind};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::Interrupt;
use crate::lang::model::{Instance, State};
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
    compiled: Option<Compiled>,
    bailouts: AtomicU64,
    first_bailout: OnceLock<Vec<u64>>,
    swept: OnceLock<sweep::Swept>,
    /// Whether a list of targets that states share is gone through only once, where that is allowed.
    shares_targets: bool,
}

/// Why an engine gave `Abandoned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abandonment {
    /// The search is not tiny after all: compile, and start again.
    AllowanceSpent,
    /// The interpreter made a state that the proofs did not foresee: start again without
    /// `Shortcut::OF_REACHABLE_STATES`.
    TooNarrow,
    Interrupted,
}

/// Why there is no native code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unsupported {
        span: Option<Span>,
        reason: String,
    },
    /// Compiling would take as long as so much `Interpreter::work`, which may well be enough.
    Premature(u64),
    Interrupted,
}

impl<'a> Engine<'a> {
    /// `starts` are those of the instance that break no constraint.
    pub fn interpreted(
        instance: &'a Instance,
        starts: &[State],
        interrupt: Interrupt<'a>,
    ) -> Result<Self, Diagnostic> {
        let layout = Layout::new(instance)?;
        let starts: Vec<Vec<u64>> = starts.iter().map(|start| layout.fields(start)).collect();
        Ok(Self::new(instance, layout, &starts, interrupt))
    }

    fn new(
        instance: &'a Instance,
        layout: Layout,
        starts: &[Vec<u64>],
        interrupt: Interrupt<'a>,
    ) -> Self {
        let mut words = Vec::new();
        let fit = starts
            .iter()
            .all(|start| layout.packing.pack(start, &mut words));
        assert!(fit, "every packing has room for the starts");
        Self {
            instance,
            layout,
            starts: words,
            interrupt,
            allowance: AtomicU64::new(u64::MAX),
            abandoned: OnceLock::new(),
            compiled: None,
            bailouts: AtomicU64::new(0),
            first_bailout: OnceLock::new(),
            swept: OnceLock::new(),
            shares_targets: false,
        }
    }

    /// The same space, for work that is stopped apart from this one's.
    pub fn twin<'t>(&self, interrupt: Interrupt<'t>) -> Engine<'t>
    where
        'a: 't,
    {
        Engine {
            starts: self.starts.clone(),
            compiled: self.compiled.clone(),
            ..Engine::new(self.instance, self.layout.clone(), &[], interrupt)
        }
    }

    /// Abandons the search once the interpreter has done this much `Interpreter::work`.
    #[must_use]
    pub fn with_allowance(mut self, rounds: u64) -> Self {
        self.allowance = AtomicU64::new(rounds);
        self
    }

    /// Lets states count as one only by the `unordered` lines at these places.
    #[must_use]
    pub fn merging(mut self, promises: &[usize]) -> Self {
        (self.layout.symmetry.groups).retain(|group| promises.contains(&group.promise));
        self
    }

    #[must_use]
    pub fn sharing_targets(mut self, shares: bool) -> Self {
        self.shares_targets = shares;
        self
    }

    /// What is left of the allowance.
    pub fn allowance(&self) -> u64 {
        self.allowance.load(Relaxed)
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn decode(&self, words: &[u64]) -> State {
        self.layout.decode(words)
    }

    pub fn bits_per_state(&self) -> u64 {
        self.layout.packing.bits()
    }

    /// How many states native code has handed to the interpreter.
    pub fn bailouts(&self) -> u64 {
        self.bailouts.load(Relaxed)
    }

    fn native(&self) -> Option<&Compiled> {
        self.compiled
            .as_ref()
            .filter(|it| it.moves.expand.function.is_some())
    }

    /// Appends a state's words, unless it is not as native code expects states to be.
    #[must_use]
    fn pack(&self, fields: &[u64], words: &mut Vec<u64>) -> bool {
        match &self.compiled {
            Some(compiled) => compiled.moves.pack(fields, words),
            None => self.layout.packing.pack(fields, words),
        }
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

    fn rank_count(&self) -> Option<u64> {
        Some(self.native()?.moves.rank.as_ref()?.1)
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        match self.native() {
            Some(compiled) => Box::new(NativeWorker::new(self, compiled)),
            None => Box::new(InterpretedWorker::new(self)),
        }
    }
}
