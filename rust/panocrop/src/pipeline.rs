//! The recipe: predict, crop, and fill what is left.

use crate::crop::{self, Crop, CropOptions};
use crate::projection::{Spherical, Wrapped};
use crate::quality::quality_map;
use crate::{Backend, Effort, Error, Filler, Grid, Image, Model, Panorama, Progress, Projection};
use crate::{Rect, Result, Sample, Stage, Task};

/// What [`run`] is asked for.
#[derive(Clone, Default)]
pub struct Options<'a> {
    /// The crop's threshold, shape and subjects.
    pub crop: CropOptions<'a>,
    /// The fill's effort and seed.
    pub fill: FillOptions,
}

/// How to [`fill`].
#[derive(Debug, Clone, Copy, Default)]
pub struct FillOptions {
    /// How hard to try.
    pub effort: Effort,
    /// The same input and seed give the same bytes, on any number of threads.
    pub seed: u64,
}

/// What [`run`] returns.
#[derive(Debug, Clone)]
pub struct Outcome<T> {
    /// The finished picture.
    pub image: Image<T>,
    /// Where it lies in the input, and how good it is expected to be.
    pub crop: Crop,
}

/// Predicts, crops and fills.
///
/// # Errors
/// If the options cannot be met, the filler fails, or `progress` is cancelled.
pub fn run<T: Sample>(
    panorama: &Panorama<'_, T>,
    backend: &impl Backend,
    options: &Options<'_>,
    progress: &Progress,
) -> Result<Outcome<T>> {
    let analysis = analyze(panorama, backend.model(), progress)?;
    let crop = analysis.best_crop(&options.crop, progress)?;
    let image = fill(panorama, crop.bounds, backend, options.fill, progress)?;
    Ok(Outcome { image: crop.cut(image), crop })
}

/// A panorama's predicted quality, from which any number of crops can be chosen.
#[derive(Debug, Clone)]
pub struct Analysis<'a, T> {
    panorama: Panorama<'a, T>,
    model: &'a Model,
    /// The probability that the fill looks good, on a small grid stretched over the frame.
    pub quality: Grid<f32>,
}

/// Predicts the quality of the filler that `model` was trained on, without filling.
///
/// # Errors
/// If `progress` is cancelled.
pub fn analyze<'a, T: Sample>(
    panorama: &Panorama<'a, T>,
    model: &'a Model,
    progress: &Progress,
) -> Result<Analysis<'a, T>> {
    Ok(Analysis { panorama: *panorama, model, quality: quality_map(panorama, model, progress)? })
}

impl<T: Sample> Analysis<'_, T> {
    /// The crop that keeps most. The threshold and the veto default to the model's.
    ///
    /// # Errors
    /// If the options cannot be met, or `progress` is cancelled.
    pub fn best_crop(&self, options: &CropOptions<'_>, progress: &Progress) -> Result<Crop> {
        let options = CropOptions {
            min_quality: options.min_quality.or(Some(self.model.min_quality())),
            veto: options.veto.or(self.model.veto()),
            wrap: options.wrap || self.panorama.projection != Projection::Flat,
            ..*options
        };
        crop::best_crop(self.panorama.known, self.quality.view(), &options, progress)
    }
}

/// Returns `area` of the panorama with its gaps filled and opaque. Known pixels are unchanged.
///
/// # Errors
/// If the area is not inside the picture, the filler fails, or `progress` is cancelled.
pub fn fill<T: Sample>(
    panorama: &Panorama<'_, T>,
    area: Rect,
    filler: &impl Filler,
    FillOptions { effort, seed }: FillOptions,
    progress: &Progress,
) -> Result<Image<T>> {
    let Panorama { picture, known, avoid, projection } = *panorama;
    if area.is_empty() || !picture.size().frame().contains(area) {
        return Err(Error::Invalid(format!("the area {area} is not inside {}", picture.size())));
    }
    let task = Task { picture, known, avoid, area, effort, seed, progress };
    progress.stage(Stage::Fill, || match projection {
        Projection::Flat => task.run(filler),
        Projection::Circle => task.run(&Wrapped(filler)),
        Projection::Sphere => task.run(&Spherical(filler)),
    })
}
