//! Compiled code, and the only place where it is called.
#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::codegen;
use crate::compile::backend::{Executable, Pause, Sink};
use crate::compile::lower::{CallSite, HandleTable, Step};
use crate::compile::routine::{Purpose, Routine};
use crate::search::Shortcut;

/// What compiled code reads its batch from, and leaves its progress in.
#[repr(C)]
pub struct CallFrame<'a, 'b> {
    pub states: *const u64,
    pub state_count: u64,
    /// The state to start at, and afterwards the first that was not finished.
    pub index: u64,
    pub outputs: *mut u64,
    /// One for each output.
    pub notes: *mut u64,
    /// One for each state.
    pub ends: *mut u32,
    /// Outputs so far, of finished states only.
    pub emitted: u64,
    /// With more outputs than this, there may be no room for the next to be tried.
    pub most_emitted: u64,
    pub tables: *const u64,
    /// `MEMO_ENTRIES` keys, each with what was worked out from it, if the code remembers any.
    pub memo: *mut [u64; 2],
    pub sites: &'a [CallSite],
    pub handles: &'a mut HandleTable<'b>,
}

/// A power of two. They take 256 KB for each thread, and so stay in its cache.
pub const MEMO_ENTRIES: usize = 1 << 14;

/// What compiled code returns.
pub mod status {
    pub const DONE: i64 = 0;
    pub const FULL: i64 = 1;
    pub const BAILED: i64 = 2;
}

type EntryPoint = unsafe extern "C" fn(*mut CallFrame) -> i64;

pub struct NativeFunction {
    entry: EntryPoint,
    /// Owns the code. The lock is never contended: it only makes the module shareable.
    module: Mutex<Option<JITModule>>,
    tables: Vec<u64>,
    /// Those that no thread is using.
    memos: Mutex<Vec<Vec<[u64; 2]>>>,
    purpose: Purpose,
    state_width: usize,
    output_width: usize,
    /// The most outputs between two of the code's tests for room.
    burst: usize,
    has_memos: bool,
}

impl NativeFunction {
    pub(super) fn compile(routine: &Routine, isa: OwnedTargetIsa) -> Result<Self, String> {
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let mut context = module.make_context();
        let tables = codegen::build(routine, &mut context.func, module.target_config());
        let define = |module: &mut JITModule| {
            let id = module.declare_anonymous_function(&context.func.signature)?;
            module.define_function(id, &mut context)?;
            module.finalize_definitions()?;
            Ok(module.get_finalized_function(id))
        };
        let code = { define }(&mut module)
            .map_err(|error: Box<dyn std::error::Error>| error.to_string())?;
        Ok(Self {
            // SAFETY: `codegen` gives the function this signature, in the host's C convention.
            entry: unsafe { std::mem::transmute::<*const u8, EntryPoint>(code) },
            module: Mutex::new(Some(module)),
            tables,
            memos: Mutex::default(),
            purpose: routine.purpose,
            state_width: routine.state_width,
            output_width: routine.output_width(),
            burst: Step::emits(&routine.steps).len(),
            has_memos: routine.idioms.contains(Shortcut::Memos),
        })
    }

    fn run_with(
        &self,
        memo: &mut [[u64; 2]],
        states: &[u64],
        first: usize,
        sink: Sink,
        sites: &[CallSite],
        handles: &mut HandleTable,
    ) -> Result<(), Pause> {
        let state_count = states.len() / self.state_width;
        let has_ends = matches!(self.purpose, Purpose::Expand { .. });
        let has_notes = matches!(
            self.purpose,
            Purpose::Judge | Purpose::Expand { has_costs: true }
        );
        let (mut index, mut room) = (first, state_count.saturating_sub(first) + self.burst);
        loop {
            let emitted = sink.outputs.len() / self.output_width;
            assert!(
                !has_ends || sink.ends.len() == index,
                "an end for each state before"
            );
            assert!(
                !has_notes || sink.notes.len() == emitted,
                "a note for each output before"
            );
            sink.outputs.reserve(room * self.output_width);
            let capacity = sink.outputs.capacity() / self.output_width;
            sink.notes
                .reserve(if has_notes { capacity - emitted } else { 0 });
            sink.ends
                .reserve(if has_ends { state_count - index } else { 0 });
            let mut frame = CallFrame {
                states: states.as_ptr(),
                state_count: state_count as u64,
                index: index as u64,
                outputs: sink.outputs.as_mut_ptr(),
                notes: sink.notes.as_mut_ptr(),
                ends: sink.ends.as_mut_ptr(),
                emitted: emitted as u64,
                most_emitted: (capacity - self.burst) as u64,
                tables: self.tables.as_ptr(),
                memo: memo.as_mut_ptr(),
                sites,
                handles,
            };
            // SAFETY: the code reads only `states` and its own tables, with every index kept in
            // range by the graph. It tests for room before each `burst` of outputs, and the three
            // buffers have that room. It has filled them up to the counts that it leaves. It
            // touches the memo only if it has that idiom, and then within `MEMO_ENTRIES`.
            let status = unsafe {
                let status = (self.entry)(&raw mut frame);
                index = frame.index as usize;
                sink.outputs
                    .set_len(frame.emitted as usize * self.output_width);
                sink.notes.set_len(if has_notes {
                    frame.emitted as usize
                } else {
                    sink.notes.len()
                });
                sink.ends
                    .set_len(if has_ends { index } else { sink.ends.len() });
                status
            };
            match status {
                status::DONE => return Ok(()),
                status::FULL => room = 2 * capacity,
                _ => return Err(Pause(index)),
            }
        }
    }
}

impl Executable for NativeFunction {
    fn run(
        &self,
        states: &[u64],
        first: usize,
        sink: Sink,
        sites: &[CallSite],
        handles: &mut HandleTable,
    ) -> Result<(), Pause> {
        if !self.has_memos {
            return self.run_with(&mut [], states, first, sink, sites, handles);
        }
        let memos = || self.memos.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = memos().pop();
        let mut memo = spare.unwrap_or_else(|| vec![[0; 2]; MEMO_ENTRIES]);
        let ran = self.run_with(&mut memo, states, first, sink, sites, handles);
        memos().push(memo);
        ran
    }
}

impl Drop for NativeFunction {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is reached only through `self`, which nothing borrows any more.
            unsafe { module.free_memory() };
        }
    }
}

/// Called by compiled code for a `Node::Call`.
pub unsafe extern "C" fn call_site(
    frame: *mut CallFrame,
    site: usize,
    arguments: *const i64,
) -> i64 {
    // SAFETY: the code passes the frame that `run` gave it, and holds no reference into it.
    let frame = unsafe { &mut *frame };
    let site = &frame.sites[site];
    // SAFETY: the code has put one value on its stack for each of the site's arguments.
    frame.handles.call(site, unsafe {
        std::slice::from_raw_parts(arguments, site.arguments.len())
    })
}

/// Called by compiled code before each state, if it makes calls.
pub unsafe extern "C" fn clear_handles(frame: *mut CallFrame) {
    // SAFETY: as in `call_site`.
    unsafe { &mut *frame }.handles.clear();
}
