//! An allocator that keeps large blocks in mapped scratch files, so that code which holds whole
//! pictures runs in bounded memory. The system caches the files as far as it has room.
//!
//! ```
//! use panocrop_scratch::{Allocator, Scratch};
//!
//! #[global_allocator]
//! static ALLOCATOR: Allocator = Allocator;
//!
//! let _scratch = Scratch::open(std::env::temp_dir(), 10_000_000);
//! let picture = vec![0u8; 20_000_000];
//! assert_eq!(panocrop_scratch::mapped_bytes(), picture.len());
//! ```

mod allocator;
mod maps;
#[cfg(target_os = "linux")]
mod release;
mod scratch;

pub use allocator::Allocator;
pub use maps::mapped_bytes;
pub use scratch::Scratch;

/// A smaller block always stays in memory. This crate's own are, so it may allocate under its locks.
const SMALLEST: usize = 1 << 20;
