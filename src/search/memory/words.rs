//! Zeroed arrays of words, on huge pages when they are large.

#![allow(unsafe_code)]

use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use super::{Budget, Claim};
use crate::search::Stop;
use crate::search::platform::Pages;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// From here on, clearing a huge page costs less than faulting in the small ones.
const MAPPED_FROM: usize = 512 << 10;

/// Starts on a cache line. Threads share the words as atomics; an owner has them plain.
pub struct Words {
    start: NonNull<u64>,
    len: usize,
    backing: Backing,
    claim: Claim,
}

enum Backing {
    Heap { _owner: Vec<u64> },
    Mapped { pages: Pages, offset: usize },
}

// SAFETY: `start` points into `backing`, which is owned and may move between threads.
unsafe impl Send for Words {}
// SAFETY: a shared reference gives access only to atomics.
unsafe impl Sync for Words {}

impl Words {
    pub fn empty(budget: &Budget) -> Self {
        Self {
            start: NonNull::<AtomicU64>::dangling().cast(),
            len: 0,
            backing: Backing::Heap { _owner: Vec::new() },
            claim: budget.claim(),
        }
    }

    pub fn zeroed(len: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut claim = budget.claim();
        claim.resize(footprint(len)?)?;
        Self::allocate(len, claim)
    }

    fn allocate(len: usize, claim: Claim) -> Result<Self, Stop> {
        let bytes = footprint(len)?;
        let (start, backing) = if bytes < MAPPED_FROM {
            let padded = len + CACHE_LINE / 8;
            let mut heap = Vec::<u64>::new();
            heap.try_reserve_exact(padded).map_err(|_| Stop::Memory)?;
            heap.resize(padded, 0);
            let offset = heap.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
            let start = NonNull::from(&mut heap[offset..]).cast();
            (start, Backing::Heap { _owner: heap })
        } else {
            let mut pages = Pages::zeroed(bytes + HUGE_PAGE).ok_or(Stop::Memory)?;
            let offset = pages.bytes().as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            let start = NonNull::from(&mut pages.bytes()[offset..]).cast();
            (start, Backing::Mapped { pages, offset })
        };
        Ok(Self {
            start,
            len,
            backing,
            claim,
        })
    }

    pub fn plain(&mut self) -> &mut [u64] {
        // SAFETY: `start` is aligned and begins `len` initialised words of `backing`, and
        // the exclusive borrow rules out any other access.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }

    /// Becomes `len` zeroed words, which `carry(old piece, new words)` fills from the old
    /// ones in order. Each piece is freed once carried, so as long as `carry` also writes
    /// from front to back, the two arrays are never in memory together.
    pub fn regrow(
        &mut self,
        len: usize,
        mut carry: impl FnMut(&[u64], &mut [u64]),
    ) -> Result<(), Stop> {
        let (old_bytes, new_bytes) = (footprint(self.len)?, footprint(len)?);
        let overlap = match Pages::CAN_DISCARD {
            true => old_bytes.min(2 * HUGE_PAGE),
            false => old_bytes,
        };
        let mut extra = self.claim.budget.claim();
        extra.resize(new_bytes + overlap - old_bytes)?;
        let mut grown = Self::allocate(len, extra)?;
        for from in (0..self.len).step_by(HUGE_PAGE / 8) {
            let to = self.len.min(from + HUGE_PAGE / 8);
            carry(&self.plain()[from..to], grown.plain());
            self.discard_page(8 * from);
        }
        grown.claim.bytes += std::mem::take(&mut self.claim.bytes);
        *self = grown;
        self.claim.resize(new_bytes)
    }

    /// Lengthens the array, keeping its words.
    pub fn lengthen(&mut self, len: usize) -> Result<(), Stop> {
        let mut copied = 0;
        self.regrow(len, |piece, grown| {
            grown[copied..][..piece.len()].copy_from_slice(piece);
            copied += piece.len();
        })
    }

    fn discard_page(&mut self, from_byte: usize) {
        if let Backing::Mapped { pages, offset } = &mut self.backing {
            let start = *offset + from_byte;
            pages.discard(start..start + HUGE_PAGE);
        }
    }
}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: as in `plain`. An `AtomicU64` has the size of a `u64`, and the start is
        // aligned for it.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().cast(), self.len) }
    }
}

/// The bytes that `len` words take up.
pub fn footprint(len: usize) -> Result<usize, Stop> {
    match len.checked_mul(8) {
        Some(bytes) if bytes < MAPPED_FROM => Ok(bytes),
        Some(bytes) if bytes < usize::MAX / 4 => Ok(bytes.next_multiple_of(HUGE_PAGE)),
        _ => Err(Stop::Memory),
    }
}
