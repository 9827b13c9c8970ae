//! Compiled code, and the only place where it is called.
#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use super::backend::{Executable, Pause, Sink};
use super::lower::{CallSite, HandleTable, Step};
use super::routine::{Purpose, Routine};
use crate::search::Shortcut;

/// What compiled code reads its batch from, and leaves its progress in. Addresses take 64 bits on
/// every processor, so that the code is the same for all.
#[repr(C)]
#[derive(Default)]
pub struct CallFrame {
    pub states: u64,
    pub state_count: u64,
    /// The state to start at, and afterwards the first that was not finished.
    pub index: u64,
    pub outputs: u64,
    /// A word for each output.
    pub notes: u64,
    /// Half a word for each state.
    pub ends: u64,
    /// Outputs so far, of finished states only.
    pub emitted: u64,
    /// With more outputs than this, there may be no room for the next to be tried.
    pub most_emitted: u64,
    pub tables: u64,
    /// `MEMO_ENTRIES` keys, each with what was worked out from it, if the code remembers any.
    pub memo: u64,
}

/// The frame, followed by what only Rust reads.
#[repr(C)]
pub struct CallContext<'a, 'b> {
    frame: CallFrame,
    sites: &'a [CallSite],
    handles: &'a mut HandleTable<'b>,
}

/// A power of two. They take 256 KB for each thread, and so stay in its cache.
pub const MEMO_ENTRIES: usize = 1 << 14;

/// What compiled code returns.
#[derive(Clone, Copy)]
pub enum RunStatus {
    Done,
    Full,
    Bailed,
}

/// The last argument is room for the function's arrays, unless it keeps them on the stack.
pub type EntryPoint = unsafe extern "C" fn(*mut CallContext, *mut u64) -> i64;

/// A routine that `codegen` has written, made callable by a back end.
pub struct LoadedCode {
    pub entry: EntryPoint,
    pub array_words: usize,
    /// Frees the code. Nothing calls it afterwards.
    pub unload: Box<dyn FnOnce() + Send>,
}

pub struct NativeFunction {
    entry: EntryPoint,
    array_words: usize,
    /// The lock is never contended: it only makes this shareable.
    unload: Mutex<Option<Box<dyn FnOnce() + Send>>>,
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
    /// # Safety
    ///
    /// `code` and `tables` must be what `codegen` made of the routine.
    pub unsafe fn new(routine: &Routine, code: LoadedCode, tables: Vec<u64>) -> Self {
        Self {
            entry: code.entry,
            array_words: code.array_words,
            unload: Mutex::new(Some(code.unload)),
            tables,
            memos: Mutex::default(),
            purpose: routine.purpose,
            state_width: routine.state_width,
            output_width: routine.output_width(),
            burst: Step::emits(&routine.steps).len(),
            has_memos: routine.idioms.contains(Shortcut::Memos),
        }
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
        let mut arrays = Vec::with_capacity(self.array_words);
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
            let frame = CallFrame {
                states: address(states.as_ptr()),
                state_count: state_count as u64,
                index: index as u64,
                outputs: address(sink.outputs.as_mut_ptr()),
                notes: address(sink.notes.as_mut_ptr()),
                ends: address(sink.ends.as_mut_ptr()),
                emitted: emitted as u64,
                most_emitted: (capacity - self.burst) as u64,
                tables: address(self.tables.as_ptr()),
                memo: address(memo.as_mut_ptr()),
            };
            let mut context = CallContext {
                frame,
                sites,
                handles,
            };
            // SAFETY: the code reads only `states` and its own tables, with every index kept in
            // range by the graph. It tests for room before each `burst` of outputs, and the three
            // buffers have that room. It has filled them up to the counts that it leaves. It
            // touches the memo only if it has that idiom, and then within `MEMO_ENTRIES`.
            let status = unsafe {
                let status = (self.entry)(&raw mut context, arrays.as_mut_ptr());
                let frame = context.frame;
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
                _ if status == RunStatus::Done as i64 => return Ok(()),
                _ if status == RunStatus::Full as i64 => room = 2 * capacity,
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
        if let Some(unload) = self.unload.get_mut().ok().and_then(Option::take) {
            unload();
        }
    }
}

fn address<T>(pointer: *const T) -> u64 {
    pointer.expose_provenance() as u64
}

/// Called by compiled code for a `Node::Call`.
pub unsafe extern "C" fn call_site(
    context: *mut CallContext,
    site: usize,
    arguments: *const i64,
) -> i64 {
    // SAFETY: the code passes the context that `run` gave it, and holds no reference into it.
    let context = unsafe { &mut *context };
    let site = &context.sites[site];
    // SAFETY: the code has put one value in an array for each of the site's arguments.
    context.handles.call(site, unsafe {
        std::slice::from_raw_parts(arguments, site.arguments.len())
    })
}

/// Called by compiled code before each state, if it makes calls.
pub unsafe extern "C" fn clear_handles(context: *mut CallContext) {
    // SAFETY: as in `call_site`.
    unsafe { &mut *context }.handles.clear();
}
