//! The system's allocator, with a message and a status in place of an abort when it runs out.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// For the `wend` command alone, since it ends the process.
pub struct Allocator;

fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        super::halt::out_of_memory();
    }
    block
}

// SAFETY: every call goes to `System` as it came, and one that fails neither returns nor unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has the same duties to `System`.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`, and the block came from `System`.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Gives freed memory back to the system, so that it does not count as in use.
pub fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only free blocks, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
