//! A thread pool that is started only when a search first needs it.

use std::sync::{LockResult, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Control;
use super::memory::address_space_limit;

/// A worker may recurse deeply. Only the pages that it touches cost memory.
const STACK_BYTES: usize = 64 << 20;
/// A thread's stack, and the arena that the allocator reserves for it.
const ADDRESS_SPACE_PER_THREAD: u64 = 2 * STACK_BYTES as u64;
const MOST_THREADS: usize = 256;

pub struct LazyThreadPool {
    wanted: usize,
    helpers: Option<ThreadPool>,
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
        1 + self
            .helpers
            .as_ref()
            .map_or(0, ThreadPool::current_num_threads)
    }

    /// Starts as many of the wanted threads as the system allows, and gives the size.
    pub fn muster(&mut self) -> usize {
        while self.size() < self.wanted {
            // Most of a limited address space is left to the states.
            let affordable = address_space_limit()
                .map_or(u64::MAX, |limit| limit / 4 / ADDRESS_SPACE_PER_THREAD);
            let helpers = affordable.min(self.wanted as u64 - 1) as usize;
            if helpers > 0 {
                let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
                self.helpers = builder.num_threads(helpers).build().ok();
            }
            self.wanted = self.size().max(1 + helpers / 2);
        }
        self.size()
    }

    /// Calls `work` on all the items at once, the first of them on this thread.
    pub fn run<T: Send>(&self, items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        let mut items = items.into_iter();
        let Some(helpers) = &self.helpers else {
            return items.for_each(work);
        };
        let work = &work;
        helpers.in_place_scope(|scope| {
            let own = items.next();
            items.for_each(|item| scope.spawn(move |_| work(item)));
            own.into_iter().for_each(work);
        });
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
    let (threads, waiting) = (
        pool.muster(),
        Mutex::new(items.into_iter().zip(&mut results)),
    );
    pool.run(0..threads, |_| {
        let next = || unpoisoned(waiting.lock()).next();
        while let Some((item, result)) = next() {
            *result = Some(work(item));
        }
    });
    results.into_iter().flatten().collect()
}

/// A panic reaches the caller by itself, so the other threads need not repeat it.
pub fn unpoisoned<T>(locked: LockResult<T>) -> T {
    locked.unwrap_or_else(PoisonError::into_inner)
}
