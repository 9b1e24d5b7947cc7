//! The blocks that lie in files.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fs4::FileExt;
use memmap2::MmapRaw;

static MAPS: Mutex<Vec<Arc<MmapRaw>>> = Mutex::new(Vec::new());
static BYTES: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn maps() -> MutexGuard<'static, Vec<Arc<MmapRaw>>> {
    MAPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The size of all the blocks that are in scratch files.
pub fn mapped_bytes() -> usize {
    BYTES.load(Relaxed)
}

/// A block of zeros in a new file in `folder`.
pub(crate) fn map(folder: &Path, size: usize) -> io::Result<*mut u8> {
    let file = tempfile::tempfile_in(folder)?;
    // The room is claimed now: to meet a full disk through a map is a crash.
    FileExt::allocate(&file, size as u64).or_else(|error| match error.kind() {
        io::ErrorKind::Unsupported if fs4::available_space(folder)? > size as u64 => Ok(()),
        _ => Err(error),
    })?;
    file.set_len(size as u64)?;
    let map = MmapRaw::map_raw(&file)?;
    let block = map.as_mut_ptr();
    maps().push(Arc::new(map));
    BYTES.fetch_add(size, Relaxed);
    #[cfg(target_os = "linux")]
    crate::release::watch();
    Ok(block)
}

pub(crate) fn is_mapped(block: *mut u8) -> bool {
    mapped_bytes() > 0 && maps().iter().any(|map| map.as_mut_ptr() == block)
}

/// Closes the file of `block`.
pub(crate) fn unmap(block: *mut u8) {
    let map = maps().extract_if(.., |map| map.as_mut_ptr() == block).next();
    BYTES.fetch_sub(map.map_or(0, |map| map.len()), Relaxed);
}
