//! The recipe (section 3 of the paper): predict, choose the crop, and fill what is left.

use rayon::prelude::*;

use crate::crop::{self, Crop, CropOptions};
use crate::projection::{Spherical, Wrapped};
use crate::quality::quality_map;
use crate::{Backend, Effort, Error, Filler, Grid, Image, Mapping, Model, Panorama, Progress};
use crate::{Projection, Rect, Result, Sample, Stage, Task};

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
#[non_exhaustive]
pub struct Outcome<T> {
    /// The finished picture.
    pub image: Image<T>,
    /// The crop that was chosen, and how good it is expected to be.
    pub crop: Crop,
    /// Where the picture's pixels lie in the input.
    pub mapping: Mapping,
    /// The prediction, as in [`Analysis::quality`].
    pub quality: Grid<f32>,
}

impl<T: Sample> Outcome<T> {
    /// A mask of the picture's size, true where its pixels were made up. `panorama` is the input.
    pub fn filled_mask(&self, panorama: &Panorama<'_, T>) -> Grid<bool> {
        let missing = self.mapping.carry(panorama.known.map(|&known| !known).view());
        let picture = self.image.picture();
        let shows = |x, y| !self.crop.shaped || picture.pixel(x, y).last() != Some(&T::default());
        Grid::from_fn(missing.size(), |x, y| missing[(x, y)] && shows(x, y))
    }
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
    completed(&options.crop, panorama, backend.model()).check(panorama.size())?;
    let analysis = analyze(panorama, backend.model(), progress)?;
    let crop = analysis.best_crop(&options.crop, progress)?;
    let image = crop.cut(fill(panorama, crop.bounds, backend, options.fill, progress)?);
    Ok(Outcome { image, mapping: Mapping::Cut(crop.bounds), crop, quality: analysis.quality })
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
    Ok(Analysis::new(panorama, model, quality_map(panorama, model, progress)?))
}

impl<'a, T: Sample> Analysis<'a, T> {
    /// The analysis whose `quality` was predicted earlier.
    pub fn new(panorama: &Panorama<'a, T>, model: &'a Model, quality: Grid<f32>) -> Self {
        Self { panorama: *panorama, model, quality }
    }

    /// The crop that keeps most. The threshold and the veto default to the model's.
    ///
    /// # Errors
    /// If the options cannot be met, or `progress` is cancelled.
    pub fn best_crop(&self, options: &CropOptions<'_>, progress: &Progress) -> Result<Crop> {
        let options = completed(options, &self.panorama, self.model);
        crop::best_crop(self.panorama.known, self.quality.view(), &options, progress)
    }
}

/// `options` with what the panorama and the model say, where they leave it open.
fn completed<'a, T: Sample>(
    options: &CropOptions<'a>,
    panorama: &Panorama<'a, T>,
    model: &Model,
) -> CropOptions<'a> {
    CropOptions {
        min_quality: options.min_quality.or(Some(model.min_quality())),
        veto: options.veto.or(model.veto()),
        leave_out: options.leave_out.or(panorama.leave),
        wrap: options.wrap || panorama.projection != Projection::Flat,
        ..*options
    }
}

/// Returns `area` of the panorama with its gaps filled and opaque. Known pixels are unchanged, and
/// so are those that are [to be left](Panorama::leaving).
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
    let Panorama { picture, known, leave, avoid, projection } = *panorama;
    if area.is_empty() || !picture.size().frame().contains(area) {
        return Err(Error::Invalid(format!("the area {area} is not inside {}", picture.size())));
    }
    let task = Task { picture, known, avoid, area, effort, seed, progress };
    let mut filled = progress.stage(Stage::Fill, || match projection {
        Projection::Flat => task.run(filler),
        Projection::Circle => task.run(&Wrapped(filler)),
        Projection::Sphere => task.run(&Spherical(filler)),
    })?;
    // A filler knows only two states, and must not copy from these pixels, so it has filled them.
    if let Some(leave) = leave {
        let (original, leave) = (picture.part(area), leave.part(area));
        filled.par_rows_mut().enumerate().for_each(|(y, row)| {
            let pixels = row.chunks_exact_mut(original.channels()).enumerate();
            for (x, pixel) in pixels.filter(|&(x, _)| leave[(x, y)]) {
                pixel.copy_from_slice(original.pixel(x, y));
            }
        });
    }
    Ok(filled)
}
