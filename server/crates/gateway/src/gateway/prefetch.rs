//! Between ticks a link's keys and counters leave the processor's caches, and waiting for them costs more than sealing.

#![allow(unsafe_code)]

/// How many links ahead to ask for, so that the memory has come by its turn.
pub(super) const AHEAD: usize = 4;

/// Starts loading a value into the cache, and does not wait for it. Only a hint, and only on x86-64.
#[inline]
pub(super) fn prefetch<T>(#[allow(unused_variables)] value: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has this instruction, and it never faults, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(value.cast::<i8>().wrapping_add(offset)) };
    }
}
