//! Hints about memory: huge pages for large planes, and what to fetch into the cache.
//!
//! A search's frontier touches every row of the map, and on a large map each row lies in pages of its
//! own. With 4 kB pages, looking up their addresses takes longer than the search itself.

/// A hint only, best given before the memory is first written.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the `scaling` benchmark shows what it earns")]
pub(crate) fn prefer_huge<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies inside `memory`, and this advice changes neither its contents nor its mapping.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prefer_huge<T>(_: &mut [T]) {}

/// Starts to fetch an item into the cache. It is a hint only, so the index may be out of range.
#[inline(always)]
pub(crate) fn prefetch<T>(memory: &[T], index: usize) {
    let address = memory.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "the `turning` benchmark shows what it earns")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Under a limit on address space, has all threads share one heap.
///
/// glibc reserves 64 MiB of addresses for each thread's own, so a batch that touches 36 MB would claim over 500.
pub fn share_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if std::fs::read_to_string("/proc/self/limits").is_ok_and(|all| {
        all.lines()
            .any(|line| line.starts_with("Max address space") && line.contains(|c: char| c.is_ascii_digit()))
    }) {
        #[expect(unsafe_code, reason = "the allocator has no safe interface")]
        // SAFETY: it takes two integers, and changes only how later allocations are served.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
