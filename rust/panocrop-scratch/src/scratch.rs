//! The folders that may take scratch files.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// While it lives, the large blocks of every thread go to files in its folder.
///
/// The files have no names, or on Windows go when they are closed, so none outlives the process.
#[derive(Debug)]
pub struct Scratch(Arc<Place>);

#[derive(Debug)]
struct Place {
    folder: PathBuf,
    from: usize,
}

static PLACES: Mutex<Vec<Arc<Place>>> = Mutex::new(Vec::new());

/// Spares a process without scratch files the lock, which a `fork` could leave held.
static ANY: AtomicBool = AtomicBool::new(false);

fn places() -> MutexGuard<'static, Vec<Arc<Place>>> {
    PLACES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scratch {
    /// Takes blocks of `from` bytes or more, as long as the disk has room, and smaller ones that
    /// memory has none for.
    pub fn open(folder: PathBuf, from: usize) -> Self {
        let (place, mut places) = (Arc::new(Place { folder, from }), places());
        places.push(Arc::clone(&place));
        ANY.store(true, Relaxed);
        Self(place)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut places = places();
        places.retain(|place| !Arc::ptr_eq(place, &self.0));
        ANY.store(!places.is_empty(), Relaxed);
    }
}

/// What `make` makes of the latest folder that takes blocks of `size`.
pub(crate) fn with_folder<T>(size: usize, make: impl FnOnce(&Path) -> Option<T>) -> Option<T> {
    let latest = || places().iter().rfind(|place| place.from <= size).cloned();
    make(&ANY.load(Relaxed).then(latest)??.folder)
}
