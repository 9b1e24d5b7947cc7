//! Asking Linux for huge pages, as NumPy does for its arrays. With small ones, a large picture spends
//! a quarter of its time in page faults.

const HUGE_PAGE: usize = 2 << 20;

/// Asks for all the huge pages that lie wholly within a `block` of `size` bytes.
pub(crate) fn ask_for(block: *mut u8, size: usize) {
    let skipped = block.align_offset(HUGE_PAGE);
    let length = size.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: This advice changes no contents, and the system is free to refuse it.
        unsafe { libc::madvise(block.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}
