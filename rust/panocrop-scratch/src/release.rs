//! Handing the pages of scratch files back to the system's cache.
//!
//! Linux counts each page that was touched as the process's own. It then prefers to swap out other
//! programs, and supervisors such as Dask's stop the process. A page that was handed back keeps its
//! contents, and is mapped again when it is touched.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, process, thread};

use memmap2::UncheckedAdvice;

use crate::maps::maps;

/// So many kilobytes may be touched between releases. More saves faults.
const ALLOWANCE: usize = 50_000;

/// Between looks. A pass over a picture touches a few megabytes in each millisecond.
const PAUSE: Duration = Duration::from_millis(5);

/// The process that has the watching thread, which a `fork` does not inherit.
static WATCHED: AtomicU32 = AtomicU32::new(0);

/// Sees to it that a thread releases pages. Call it after each new map.
pub(crate) fn watch() {
    if WATCHED.swap(process::id(), Relaxed) != process::id() {
        // Without the thread all still works.
        drop(thread::Builder::new().spawn(release_while_mapped));
    }
}

fn release_while_mapped() {
    let mut least = usize::MAX;
    while let Some(resident) = resident_in_files().filter(|_| is_needed()) {
        least = least.min(resident);
        if resident > least + ALLOWANCE {
            let all = maps().clone();
            for map in all {
                // SAFETY: The map is of a file and shared, so its contents do not change.
                drop(unsafe { map.unchecked_advise(UncheckedAdvice::DontNeed) });
            }
            least = resident_in_files().unwrap_or(least);
        }
        thread::sleep(PAUSE);
    }
}

/// Under the lock, so that a new map either is seen or starts a new thread.
fn is_needed() -> bool {
    let maps = maps();
    if maps.is_empty() {
        WATCHED.store(0, Relaxed);
    }
    !maps.is_empty()
}

/// In kilobytes, libraries included.
fn resident_in_files() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("RssFile:")?.1.split_whitespace().next()?.parse().ok()
}
