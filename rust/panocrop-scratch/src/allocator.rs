//! Choosing between memory and a file for each block.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

use crate::scratch::with_folder;
use crate::{SMALLEST, maps};

/// A map starts on a page, and no system has smaller ones.
const PAGE: usize = 4096;

/// The system's allocator, except while a [`Scratch`](crate::Scratch) is open.
#[derive(Debug)]
pub struct Allocator;

/// A block in a file, or the one that is made `in_memory`. Each stands in if the other fails.
#[inline]
fn placed(layout: Layout, in_memory: impl FnOnce() -> *mut u8) -> *mut u8 {
    if layout.size() < SMALLEST || layout.align() > PAGE {
        return in_memory();
    }
    let in_memory = || Some(in_memory()).filter(|block| !block.is_null());
    #[cfg(target_os = "linux")]
    let in_memory = || in_memory().inspect(|&block| ask_for_huge_pages(block, layout.size()));
    let in_file = |rank| with_folder(rank, |folder| maps::map(folder, layout.size()).ok());
    in_file(layout.size()).or_else(in_memory).or_else(|| in_file(usize::MAX)).unwrap_or(null_mut())
}

/// As NumPy does. Where Linux gives them only on request, that saves up to a tenth of a large job.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = block.align_offset(HUGE_PAGE);
    if size >= skipped + HUGE_PAGE {
        // SAFETY: The range lies in the block, and the advice changes none of its bytes.
        unsafe { libc::madvise(block.add(skipped).cast(), size - skipped, libc::MADV_HUGEPAGE) };
    }
}

// SAFETY: A block is the system's, or else a new map of its size that only its owner can reach. Each
// goes back to where it came from. Nothing here panics.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller's promise is passed on.
        placed(layout, || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: As above. A new file holds zeros.
        placed(layout, || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if layout.size() >= SMALLEST && maps::is_mapped(block) {
            return maps::unmap(block);
        }
        // SAFETY: It is no map, so it is the system's.
        unsafe { System.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller promises a size that suits the alignment. Two blocks never overlap.
        unsafe {
            if layout.size().max(size) < SMALLEST {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
