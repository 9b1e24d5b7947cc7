//! Filling the missing pixels (section 4 of the paper). Nothing here knows of quality or crops.
//!
//! [`Smooth`] diffuses the border's colours. [`PatchMatch`] covers the gap with overlapping
//! patches, the *targets*, and finds for each a known patch to copy, its *source*. On each level of
//! a pyramid, coarse to fine, two steps take turns: the *search* finds sources that resemble the
//! current estimate, and the *vote* averages them into a better estimate. The default adds a
//! *guide*, which keeps the search to what the border of the gap suggests.
//!
//! The prediction's [`Drafts`] run on the same solver, so a constant marked `// Frozen.` is part of
//! the features that stored models and labels hold.

#[cfg(feature = "bench")]
pub mod bench;
mod border;
mod draft;
mod field;
mod guide;
mod joint;
mod kernel;
mod light;
mod lines;
mod moments;
mod patchmatch;
mod pyramid;
mod render;
mod saliency;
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
