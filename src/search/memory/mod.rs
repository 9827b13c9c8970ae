//! Memory that is counted against a budget, and whose allocation may fail.

mod words;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Stop;
use super::platform::Pages;
pub use words::{Words, footprint};

/// Address space left free for small allocations, which abort the process when they fail.
const HEADROOM: u64 = 48 << 20;
/// The headroom is checked each time that the total passes a multiple of this.
const HEADROOM_STEP: u64 = 4 << 20;

/// The bytes that one search may hold. Clones share the count.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Ledger>);

#[derive(Debug)]
struct Ledger {
    limit: u64,
    used: AtomicU64,
    peak: AtomicU64,
}

impl Budget {
    pub fn new(limit: Option<u64>) -> Self {
        Self(Arc::new(Ledger {
            limit: limit.unwrap_or(u64::MAX),
            used: AtomicU64::new(0),
            peak: AtomicU64::new(0),
        }))
    }

    pub fn peak(&self) -> u64 {
        self.0.peak.load(Relaxed)
    }

    /// A claim on nothing yet.
    pub fn claim(&self) -> Claim {
        Claim {
            budget: self.clone(),
            bytes: 0,
        }
    }

    fn take(&self, bytes: u64) -> Result<(), Stop> {
        let Ledger { limit, used, peak } = &*self.0;
        let within_limit = |held: u64| held.checked_add(bytes).filter(|total| total <= limit);
        let before = used
            .fetch_update(Relaxed, Relaxed, within_limit)
            .map_err(|_| Stop::Memory)?;
        let after = before + bytes;
        if after / HEADROOM_STEP > before / HEADROOM_STEP
            && !can_map(bytes.saturating_add(HEADROOM))
        {
            self.give_back(bytes);
            return Err(Stop::Memory);
        }
        peak.fetch_max(after, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: u64) {
        self.0.used.fetch_sub(bytes, Relaxed);
    }
}

fn can_map(bytes: u64) -> bool {
    usize::try_from(bytes).is_ok_and(|bytes| Pages::zeroed(bytes).is_some())
}

/// A share of a budget, given back when dropped.
#[derive(Debug)]
pub struct Claim {
    budget: Budget,
    bytes: u64,
}

impl Claim {
    pub fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        let bytes = bytes as u64;
        if bytes > self.bytes {
            self.budget.take(bytes - self.bytes)?;
        } else {
            self.budget.give_back(self.bytes - bytes);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.budget.give_back(self.bytes);
    }
}

/// A vector that grows only within a budget.
#[derive(Debug)]
pub struct List<T> {
    items: Vec<T>,
    claim: Claim,
}

impl<T: Clone> List<T> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            items: Vec::new(),
            claim: budget.claim(),
        }
    }

    pub fn filled(len: usize, item: T, budget: &Budget) -> Result<Self, Stop> {
        let mut list = Self::new(budget);
        list.lengthen(len, item)?;
        Ok(list)
    }

    /// Pads the list to at least `len` items.
    pub fn lengthen(&mut self, len: usize, item: T) -> Result<(), Stop> {
        if len > self.items.len() {
            self.reserve(len - self.items.len())?;
            self.items.resize(len, item);
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<(), Stop> {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Takes the items out of the budget's care.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), Stop> {
        if self.items.capacity() - self.items.len() >= more {
            return Ok(());
        }
        self.grow(more)
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<(), Stop> {
        let len = self.items.len();
        let more = more.max(len / 2).max(16);
        let bytes = len.saturating_add(more).saturating_mul(size_of::<T>());
        self.claim.resize(bytes)?;
        self.items.try_reserve_exact(more).map_err(|_| Stop::Memory)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
