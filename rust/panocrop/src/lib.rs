//! Crop and fill stitched panoramas, predicting where a fill will look good.

mod error;
mod geometry;
mod grid;
mod image;
mod progress;
mod random;

mod math;

pub mod crop;
mod fill;
pub mod gap;
pub mod round;

pub use error::{Error, Result};
pub use fill::{Effort, Filler, Task};
pub use geometry::{Rect, Size};
pub use grid::{Grid, View};
pub use image::{Image, Picture, Sample};
pub use progress::{Progress, Stage};
