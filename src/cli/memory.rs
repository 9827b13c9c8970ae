//! How much memory this process holds, and how much it may.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::allocator;
use crate::search::platform::{STACK_BYTES, address_space_limit};

/// The program and its compiler need about this much. A lower limit binds only the search.
const LEAST_CEILING: u64 = 48 << 20;
const LEAST_MARGIN: u64 = 5 << 20;

#[derive(Default)]
pub struct Memory {
    /// What `--max-memory` says.
    asked: Option<u64>,
    by_default: OnceLock<Option<u64>>,
    system: Mutex<System>,
    latest: AtomicU64,
}

/// How far the process is past its limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    /// By more than a search that keeps to its budget ever is.
    Some,
    /// By twice that.
    Much,
}

impl Memory {
    pub fn new(asked: Option<u64>) -> Self {
        Self {
            asked,
            ..Self::default()
        }
    }

    pub fn limit(&self) -> Option<u64> {
        self.asked.or_else(|| {
            *self.by_default.get_or_init(|| {
                let in_all = self.available().map(|it| it + self.resident());
                Some(in_all.into_iter().chain(address_space()).min()? / 5 * 4)
            })
        })
    }

    /// What a search may take of a limit, besides what is held now.
    pub fn room(&self, limit: u64) -> u64 {
        let ceiling = limit.max(LEAST_CEILING);
        // Measuring takes longer than a tiny search.
        let held = match self.latest.load(Relaxed) {
            latest if latest < ceiling / 2 => latest,
            _ => self.in_use(),
        };
        ceiling
            .saturating_sub(held)
            .max(LEAST_MARGIN / 2)
            .min(limit)
    }

    pub fn excess(&self) -> Option<Excess> {
        let resident = Some(self.resident()).filter(|&it| it > LEAST_CEILING)?;
        let ceiling = self.limit()?.max(LEAST_CEILING);
        let margins = |bytes: u64| bytes.saturating_sub(ceiling) / LEAST_MARGIN.max(ceiling / 32);
        match margins(resident) {
            0 => None,
            1 => (margins(self.in_use()) > 0).then_some(Excess::Some),
            _ => Some(Excess::Much),
        }
    }

    fn in_use(&self) -> u64 {
        allocator::trim();
        self.resident()
    }

    fn resident(&self) -> u64 {
        let bytes = self.of_process(|it| Some(it.memory())).unwrap_or(0);
        self.latest.store(bytes, Relaxed);
        bytes
    }

    fn available(&self) -> Option<u64> {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        // On macOS, what is called available includes pages that are in use.
        let unused = system.total_memory().saturating_sub(system.used_memory());
        let available = Some(system.available_memory().min(unused)).filter(|&bytes| bytes > 0);
        // A group's use counts files in the cache, which give way, so only what is resident is taken off.
        let limits = self.of_process(Process::cgroup_limits);
        let in_group = limits.map(|it| it.total_memory.saturating_sub(it.rss));
        available.into_iter().chain(in_group).min()
    }

    fn of_process<T>(&self, read: impl FnOnce(&Process) -> Option<T>) -> Option<T> {
        let mut system = self.system.lock().unwrap_or_else(PoisonError::into_inner);
        let pid = sysinfo::get_current_pid().ok()?;
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        read(system.process(pid)?)
    }
}

/// What `ulimit -v` leaves after the program and its stack.
fn address_space() -> Option<u64> {
    address_space_limit().map(|it| it.saturating_sub(2 * STACK_BYTES as u64).max(it / 8))
}
