//! From an instance to code over packed states.
//!
//! [`layout`] spells a state as fields, and [`lower`] makes rules over those. `pack` turns the
//! rules into a [`Routine`] over words, which is all that a [`Backend`] sees.

mod access;
mod backend;
#[cfg(any(feature = "web", not(target_family = "wasm")))]
mod codegen;
#[cfg(not(target_family = "wasm"))]
mod cranelift;
#[cfg(any(feature = "web", not(target_family = "wasm")))]
mod function;
mod keys;
pub mod layout;
pub mod lower;
mod pack;
mod rank;
mod routine;
#[cfg(any(test, all(feature = "web", target_family = "wasm")))]
pub mod wasm;

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

pub use backend::{Backend, Executable, Pause, Sink};

use crate::lang::eval::Interrupt;
use crate::search::Shortcuts;
use crate::search::platform::STACK_BYTES;
use layout::{Layout, Permutation};
use lower::Rules;
pub use routine::{Purpose, Routine};

/// The back end for the processor that this runs on, if Wend has one.
pub const NATIVE: Option<&dyn Backend> = cfg_select! {
    all(feature = "web", target_family = "wasm") => Some(&wasm::WebAssembly),
    target_family = "wasm" => None,
    _ => Some(&cranelift::Cranelift),
};

/// After this many rounds of loops for one state, the interpreter takes it and applies its limits.
pub const MOST_ROUNDS: u64 = 1_000_000;

/// Compiling takes about 3 ms for a thousand nodes, and longer for each as they grow.
const MAX_NODES: usize = 400_000;

/// From here on, compiling takes long enough to be worth interrupting.
const MANY_NODES: usize = 20_000;
const POLL: Duration = Duration::from_millis(10);

pub struct CompiledRoutine {
    pub code: Box<dyn Executable>,
    /// Nodes in the routine.
    pub size: usize,
    pub makes_calls: bool,
    pub idioms: Shortcuts,
}

/// The latest functions, since the next instance often needs the same. The latest used comes last.
#[derive(Default)]
pub struct Functions(Vec<(Arc<Routine>, Arc<CompiledRoutine>)>);

pub struct Compiler<'a> {
    pub backend: &'static dyn Backend,
    pub allowed: Shortcuts,
    pub known: &'a mut Functions,
    pub interrupt: Interrupt<'a>,
}

pub enum Uncompilable {
    /// With the reason, as a clause.
    Unsupported(String),
    Interrupted,
}

type CompileResult<T = Arc<CompiledRoutine>> = Result<T, Uncompilable>;

impl Compiler<'_> {
    const CAPACITY: usize = 16;

    pub fn moves(&mut self, rules: &Rules, layout: &Layout, has_costs: bool) -> CompileResult {
        self.compile(pack::routine(
            rules,
            &layout.packing,
            Purpose::Expand { has_costs },
            self.allowed,
        ))
    }

    pub fn goal(&mut self, rules: &Rules, layout: &Layout) -> CompileResult {
        self.compile(pack::routine(
            rules,
            &layout.packing,
            Purpose::Judge,
            self.allowed,
        ))
    }

    pub fn keys(&mut self, layout: &Layout) -> CompileResult<Option<Arc<CompiledRoutine>>> {
        keys::routine(layout)
            .map(|routine| self.compile(routine))
            .transpose()
    }

    /// With the number of ranks.
    pub fn rank(
        &mut self,
        layout: &Layout,
        permutations: &[Permutation],
    ) -> CompileResult<Option<(Arc<CompiledRoutine>, u64)>> {
        let ranking = rank::routine(&layout.packing, permutations, self.allowed);
        ranking
            .map(|(routine, count)| Ok((self.compile(routine)?, count)))
            .transpose()
    }

    fn compile(&mut self, routine: Routine) -> CompileResult {
        if routine.size() > MAX_NODES {
            return Err(Uncompilable::Unsupported(format!(
                "the rules are past the limit of {MAX_NODES} operations"
            )));
        }
        let routine = Arc::new(routine);
        let function = match self
            .known
            .0
            .iter()
            .rposition(|(known, _)| *known == routine)
        {
            Some(place) => self.known.0.remove(place).1,
            None => Arc::new(CompiledRoutine {
                code: self.generate(&routine)?,
                size: routine.size(),
                makes_calls: routine.makes_calls(),
                idioms: routine.idioms,
            }),
        };
        if self.known.0.len() == Self::CAPACITY {
            self.known.0.remove(0);
        }
        self.known.0.push((routine, Arc::clone(&function)));
        Ok(function)
    }

    /// A back end cannot be stopped, so it gets a thread that can be left to finish alone.
    fn generate(&self, routine: &Arc<Routine>) -> CompileResult<Box<dyn Executable>> {
        let ((outbox, inbox), shared) = (channel(), Arc::clone(routine));
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let backend = self.backend;
        let work = move || outbox.send(backend.compile(&shared)).ok();
        if routine.size() < MANY_NODES || thread.spawn(work).is_err() {
            return backend.compile(routine).map_err(Uncompilable::Unsupported);
        }
        while !(self.interrupt)() {
            match inbox.recv_timeout(POLL) {
                Ok(function) => return function.map_err(Uncompilable::Unsupported),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => panic!("the code generator has failed"),
            }
        }
        Err(Uncompilable::Interrupted)
    }
}
