//! A thread pool that is started only when a search first needs it.

use std::convert::Infallible;
use std::sync::{LockResult, Mutex, PoisonError};

use super::Control;
use super::platform::{STACK_BYTES, Threads, address_space_limit};

/// A thread's stack, and the arena that the allocator reserves for it.
const ADDRESS_SPACE_PER_THREAD: u64 = 2 * STACK_BYTES as u64;
const MOST_THREADS: usize = 256;

pub struct LazyThreadPool {
    wanted: usize,
    helpers: Option<Threads>,
}

impl LazyThreadPool {
    pub fn new(threads: usize) -> Self {
        Self {
            wanted: threads.clamp(1, MOST_THREADS),
            helpers: None,
        }
    }

    pub fn is_alone(&self) -> bool {
        self.wanted == 1
    }

    /// The threads started so far, and the caller's.
    pub fn size(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, Threads::count)
    }

    /// Starts as many of the wanted threads as the system allows, and gives the size.
    pub fn muster(&mut self) -> usize {
        while self.size() < self.wanted {
            // Most of a limited address space is left to the states.
            let affordable = address_space_limit()
                .map_or(u64::MAX, |limit| limit / 4 / ADDRESS_SPACE_PER_THREAD);
            let helpers = affordable.min(self.wanted as u64 - 1) as usize;
            if helpers > 0 {
                self.helpers = Threads::start(helpers);
            }
            self.wanted = self.size().max(1 + helpers / 2);
        }
        self.size()
    }

    /// Calls `work` on all the items at once, the first of them on this thread.
    pub fn run<T: Send>(&self, items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        match &self.helpers {
            Some(helpers) => helpers.run(items.into_iter(), work),
            None => items.into_iter().for_each(work),
        }
    }

    /// Shares the items among the threads. After a failure the others are still worked on.
    pub fn try_for_each<Items: IntoIterator<IntoIter: Send>, Error: Send>(
        &mut self,
        items: Items,
        work: impl Fn(Items::Item) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (threads, waiting) = (self.muster(), Mutex::new(items.into_iter()));
        let outcome = Mutex::new(Ok(()));
        self.run(0..threads, |_| {
            let next = || unpoisoned(waiting.lock()).next();
            for failure in std::iter::from_fn(next).map(&work).filter(Result::is_err) {
                *unpoisoned(outcome.lock()) = failure;
            }
        });
        unpoisoned(outcome.into_inner())
    }
}

/// Does the work on each item, on as many threads as are allowed, and keeps the order.
pub fn side_by_side<T: Send, U: Send>(
    items: Vec<T>,
    control: &Control,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
    let mut pool = LazyThreadPool::new(control.threads.min(items.len()));
    let Ok(()) = pool.try_for_each(items.into_iter().zip(&mut results), |(item, result)| {
        *result = Some(work(item));
        Ok::<_, Infallible>(())
    });
    results.into_iter().flatten().collect()
}

/// A panic reaches the caller by itself, so the other threads need not repeat it.
pub fn unpoisoned<T>(locked: LockResult<T>) -> T {
    locked.unwrap_or_else(PoisonError::into_inner)
}
