//! Filling the missing pixels. Nothing here knows of quality or crops.

mod draft;
mod engine;
mod field;
mod kernel;
mod pyramid;
mod render;
mod search;
mod settings;
mod smooth;
mod sources;
mod task;
mod vote;
mod windows;

pub(crate) use draft::Drafts;
pub use engine::PatchMatch;
pub use smooth::Smooth;
pub use task::{Effort, Filler, Task};
