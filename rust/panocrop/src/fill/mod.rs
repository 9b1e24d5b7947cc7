//! Filling the missing pixels. Nothing here knows of quality or crops.

mod task;

pub use task::{Effort, Filler, Task};
