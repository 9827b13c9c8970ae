//! With an operating system.

use std::ops::Range;

use memmap2::MmapMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Threads(ThreadPool);

impl Threads {
    pub fn start(count: usize) -> Option<Self> {
        let builder = ThreadPoolBuilder::new().stack_size(super::STACK_BYTES);
        builder.num_threads(count).build().ok().map(Self)
    }

    pub fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Calls `work` on all the items at once, the first of them on this thread.
    pub fn run<T: Send>(&self, mut items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        let work = &work;
        self.0.in_place_scope(|scope| {
            let own = items.next();
            items.for_each(|item| scope.spawn(move |_| work(item)));
            own.into_iter().for_each(work);
        });
    }
}

pub struct Pages(MmapMut);

impl Pages {
    /// Whether `discard` gives memory back.
    pub const CAN_DISCARD: bool = cfg!(target_os = "linux");

    pub fn zeroed(bytes: usize) -> Option<Self> {
        let map = MmapMut::map_anon(bytes).ok()?;
        // Only advice: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Self(map))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// Those bytes may become zeros.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    pub fn discard(&mut self, bytes: Range<usize>) {
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: the map is private and anonymous, so this only zeroes the bytes, and the
        // exclusive borrow shows that nothing refers to them.
        let _ = unsafe { (self.0).unchecked_advise_range(advice, bytes.start, bytes.len()) };
    }

    #[cfg(not(target_os = "linux"))]
    pub fn discard(&mut self, _: Range<usize>) {}
}

/// The process's limit on address space, as `ulimit -v` sets it.
pub fn address_space_limit() -> Option<u64> {
    cfg_select! {
        unix => (rlimit::Resource::AS.get_soft().ok()).filter(|&it| it != rlimit::INFINITY),
        _ => None,
    }
}

/// Of operations that each need the one before. The stack grows as it must.
pub const LONGEST_CHAIN: Option<u32> = None;
