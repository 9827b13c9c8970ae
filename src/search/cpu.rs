//! Processor features that safe Rust does not reach.

#![allow(unsafe_code)]

/// Starts to bring `items[index]` into the cache. Any index is harmless.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly));
    }
    let _ = address;
}

/// As `prefetch`, and also takes the cache line from any other core that has it.
#[inline(always)]
pub fn prefetch_to_write<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and changes no register or memory. Processors that
    // lack this one treat it as no operation.
    unsafe {
        let address = items.as_ptr().wrapping_add(index);
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch(items, index);
}

/// Whether the processor has vector and bit instructions that a portable build cannot assume.
pub fn has_wide_instructions() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Runs `work`, compiled for those instructions if they are `wanted` and there. That
/// reaches only code that is inlined, so mark the closure and its callees `#[inline(always)]`.
#[inline(always)]
pub fn with_wide_instructions<T>(wanted: bool, work: impl FnOnce() -> T) -> T {
    if wanted && has_wide_instructions() {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn widened<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: the processor has just been found to have these features.
            return unsafe { widened(work) };
        }
    }
    work()
}
