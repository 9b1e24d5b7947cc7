#![doc = include_str!("../README.md")]

// Each group of modules uses only those above it.
mod error;
mod frame;
mod geometry;
mod grid;
mod image;
mod mapping;
mod mesh;
mod progress;
mod random;

mod math;

mod exposure;
mod padded;
mod panorama;
mod working_image;

mod regions;
mod sky;

mod fill;
pub mod gap;
pub mod projection;

pub mod crop;
mod extend;
pub mod quality;

mod worth;

mod warp;

mod backend;
mod framing;
mod notes;
mod pipeline;
mod states;
mod wishes;

pub mod edits;

#[cfg(test)]
mod testing;

pub use backend::Backend;
pub use error::{Error, Result};
pub use exposure::{Exposure, Opacity};
pub use extend::Extend;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub use fill::bench;
pub use fill::{Effort, Filler, PatchMatch, Smooth, Task};
pub use frame::{Area, Frame};
pub use geometry::{Rect, Size};
pub use grid::{Grid, View};
pub use image::{Image, Picture, Sample};
pub use mapping::Mapping;
pub use mesh::Mesh;
pub use notes::{Note, Weight};
pub use padded::{PaddedPanorama, PaddedPixels};
pub use panorama::{Panorama, Projection};
pub use pipeline::{Analysis, FillOptions, Options, Outcome, analyze, fill, render, run};
pub use progress::{Progress, Stage};
pub use quality::{Doubt, Model};
pub use states::{GapOptions, Mask, OwnGap, States};
pub use worth::subject_features_at;
