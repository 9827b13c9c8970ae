//! With one thread and a heap.

use std::ops::Range;

pub enum Threads {}

impl Threads {
    pub fn start(_: usize) -> Option<Self> {
        None
    }

    pub fn count(&self) -> usize {
        match *self {}
    }

    pub fn run<T: Send>(&self, _: impl Iterator<Item = T>, _: impl Fn(T) + Sync) {
        match *self {}
    }
}

pub struct Pages(Vec<u8>);

impl Pages {
    pub const CAN_DISCARD: bool = false;

    pub fn zeroed(bytes: usize) -> Option<Self> {
        let mut heap = Vec::new();
        heap.try_reserve_exact(bytes).ok()?;
        heap.resize(bytes, 0);
        Some(Self(heap))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        &mut self.0
    }

    pub fn discard(&mut self, _: Range<usize>) {}
}

pub fn address_space_limit() -> Option<u64> {
    None
}

/// Of operations that each need the one before. Passes recurse along such a chain, and a browser's
/// stack of calls is about a megabyte and cannot grow.
pub const LONGEST_CHAIN: Option<u32> = Some(1000);
