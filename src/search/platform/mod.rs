//! Threads and pages of memory, which an operating system gives and WebAssembly does not.

#[cfg(target_family = "wasm")]
mod bare;
#[cfg(not(target_family = "wasm"))]
mod hosted;

#[cfg(target_family = "wasm")]
pub use bare::*;
#[cfg(not(target_family = "wasm"))]
pub use hosted::*;

/// The limits on nesting assume this much. Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 64 << 20;
