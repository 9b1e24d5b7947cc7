//! Filling the missing pixels. Nothing here knows of quality or crops.

#[cfg(feature = "bench")]
pub mod bench;
mod draft;
mod field;
mod kernel;
mod patchmatch;
mod pyramid;
mod render;
mod search;
mod settings;
mod smooth;
mod solver;
mod sources;
mod task;
mod usage;
mod vote;
mod windows;

pub(crate) use draft::Drafts;
pub use patchmatch::PatchMatch;
pub use smooth::Smooth;
pub use task::{Effort, Filler, Task};
