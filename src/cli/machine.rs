//! The cores, memory and Ctrl-C of this process, each looked into only when it is first needed.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::console::Console;
use crate::check::Patience;
use crate::plan::Host;
use crate::search::Progress;

pub struct Machine<'a> {
    console: &'a Console,
    patience: Patience,
    catches_interrupt: OnceCell<()>,
    cores: OnceCell<usize>,
    memory: OnceCell<Option<u64>>,
}

impl<'a> Machine<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self {
            console,
            patience: Patience::default(),
            catches_interrupt: OnceCell::new(),
            cores: OnceCell::new(),
            memory: OnceCell::new(),
        }
    }

    /// Limits the time for working out each instance.
    #[must_use]
    pub fn within(mut self, max_time: Option<Duration>) -> Self {
        self.patience.max_time = max_time;
        self
    }

    pub fn patience(&self) -> Patience {
        self.patience.clone()
    }

    pub fn is_interrupted(&self) -> bool {
        self.patience.interrupt.load(Relaxed)
    }
}

impl Host for Machine<'_> {
    /// Until the first search Ctrl-C ends the process, as it should while it waits for input.
    fn interrupt(&self) -> Arc<AtomicBool> {
        let flag = &self.patience.interrupt;
        self.catches_interrupt.get_or_init(|| {
            // If this fails Ctrl-C still stops the search, only without a report.
            signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(flag)).ok();
        });
        Arc::clone(flag)
    }

    fn cores(&self) -> usize {
        let count = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        *self.cores.get_or_init(count)
    }

    fn memory(&self) -> Option<u64> {
        *self.memory.get_or_init(|| {
            let least = [available_memory(), address_space()]
                .into_iter()
                .flatten()
                .min()?;
            Some(least / 5 * 4)
        })
    }

    fn watch(&self, progress: &Arc<Progress>, by_cost: bool) {
        self.console.progress.follow(progress, by_cost);
    }
}

fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    available
        .into_iter()
        .chain(room_in_cgroup(&mut system))
        .min()
}

/// A group's use counts files in the cache, which give way, so only what is resident is taken off.
fn room_in_cgroup(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let only_this = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(
        only_this,
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let limits = system.process(pid)?.cgroup_limits()?;
    Some(limits.total_memory.saturating_sub(limits.rss))
}

/// What `ulimit -v` leaves after the program and its stack.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    let limit = rlimit::Resource::AS
        .get_soft()
        .ok()
        .filter(|&it| it != rlimit::INFINITY)?;
    Some(
        limit
            .saturating_sub(2 * super::STACK_BYTES as u64)
            .max(limit / 8),
    )
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
