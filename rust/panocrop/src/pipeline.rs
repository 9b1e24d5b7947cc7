//! The recipe (section 3 of the paper): predict, choose the crop, and fill what is left.
//! [Looking at the fill](crate::framing) before the crop is chosen is an addition.

use rayon::prelude::*;
use serde::Deserialize;

use crate::crop::{Crop, CropOptions};
use crate::framing::{Framing, frame};
use crate::padded::Filled;
use crate::projection::{Spherical, Wrapped};
use crate::quality::{Prediction, Review, extended_map};
use crate::wishes::Wishes;
use crate::{
    Backend, Doubt, Effort, Error, Filler, Grid, Image, Mapping, Model, Note, Panorama, Progress,
};
use crate::{Mesh, Picture, Projection, Rect, Result, Sample, Stage, Task, View, warp};

/// What [`run`] is asked for.
#[derive(Clone, Default)]
pub struct Options<'a> {
    /// The crop's threshold, shape and subjects.
    pub crop: CropOptions<'a>,
    /// The fill's effort and seed.
    pub fill: FillOptions,
}

/// How to [`fill`].
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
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
    /// The same after a look at the fill. The crop was chosen by this.
    pub checked: Grid<f32>,
    /// The chance that the picture has a flaw, from 0 to 1.
    pub risk: f32,
    /// The filled places that are most likely to look wrong, worst first.
    pub doubts: Vec<Doubt>,
    /// What the user should hear, beyond the notes of the [`States`](crate::States).
    pub notes: Vec<Note>,
    /// The pixels that are still known, if edits have removed some.
    pub(crate) remaining: Option<Grid<bool>>,
}

impl<T: Sample> Outcome<T> {
    /// A mask of the picture's size, true where its pixels were made up. `panorama` is the input.
    pub fn filled_mask(&self, panorama: &Panorama<'_, T>) -> Grid<bool> {
        let known = self.remaining.as_ref().map_or(panorama.known, Grid::view);
        self.mapping.filled(self.image.picture(), known)
    }
}

/// Predicts, crops and fills. If the model has a check, the fill comes first, and the crop is chosen
/// by how it looks.
///
/// # Errors
/// If the options cannot be met, the filler fails, or `progress` is cancelled.
pub fn run<T: Sample>(
    panorama: &Panorama<'_, T>,
    backend: &impl Backend,
    options: &Options<'_>,
    progress: &Progress,
) -> Result<Outcome<T>> {
    frame(panorama, backend, options, progress, |framing, filled| {
        let mapping = framing.crop.mapping();
        let image = render_from(filled, panorama, &mapping, backend, options.fill, progress)?;
        let image = framing.crop.cut(image);
        let Review { doubts, risk } =
            framing.review(panorama, image.picture(), &mapping, backend.model());
        let Framing { crop, predicted: quality, checked, .. } = framing;
        let (notes, remaining) = (Vec::new(), None);
        Ok(Outcome { image, mapping, crop, quality, checked, risk, doubts, notes, remaining })
    })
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
    Ok(Analysis::new(panorama, model, extended_map(panorama, model, progress)?))
}

impl<'a, T: Sample> Analysis<'a, T> {
    /// The analysis whose `quality` was predicted earlier.
    pub fn new(panorama: &Panorama<'a, T>, model: &'a Model, quality: Grid<f32>) -> Self {
        Self { panorama: *panorama, model, quality }
    }

    /// The crop that keeps most, warped and turned if `options` say so. Nothing is filled or
    /// resampled yet. The threshold and the veto default to the model's.
    ///
    /// # Errors
    /// If the options cannot be met, or `progress` is cancelled.
    pub fn best_crop(&self, options: &CropOptions<'_>, progress: &Progress) -> Result<Crop> {
        let wishes = Wishes::new(options, &self.panorama, self.model);
        let options = wishes.options(&self.panorama, self.model);
        Ok(warp::best_crop(&self.panorama, self.model, self.quality.view(), &options, progress)?.0)
    }

    /// The doubts of a finished picture, as [`run`] gives them. `mapping` leads from it to the
    /// panorama.
    ///
    /// # Errors
    /// If the mapping does not fit the picture or the panorama.
    pub fn doubts(&self, result: Picture<'_, T>, mapping: &Mapping) -> Result<Vec<Doubt>> {
        let (area, frame) = (mapping.bounds(), self.panorama.size());
        if result.size() != mapping.size() || !frame.frame().contains(area) {
            let size = result.size();
            return Err(Error::Invalid(format!(
                "a picture of {size} is not the area {area} of {frame}"
            )));
        }
        let prediction = match mapping {
            Mapping::Mesh(mesh) if frame.extended(mesh.extremes(), 1).0 != frame => {
                warp::predict_beyond(&self.panorama, self.model, mesh.extremes(), &Progress::new())?
            }
            _ => Prediction::of_frame(self.quality.clone(), frame),
        };
        Ok(Review::of(&self.panorama, result, mapping, &prediction, self.model).doubts)
    }
}

/// Returns the picture that `mapping` shows of the panorama, with its gaps filled and opaque. For a
/// cut that is [`fill`]; through a mesh the picture is then resampled, once.
///
/// # Errors
/// As [`fill`].
pub fn render<T: Sample>(
    panorama: &Panorama<'_, T>,
    mapping: &Mapping,
    filler: &impl Filler,
    options: FillOptions,
    progress: &Progress,
) -> Result<Image<T>> {
    render_from(None, panorama, mapping, filler, options, progress)
}

/// As [`render`], but from what is `filled` already if that is enough. A turn continues it.
fn render_from<T: Sample>(
    filled: Option<Filled<T>>,
    panorama: &Panorama<'_, T>,
    mapping: &Mapping,
    filler: &impl Filler,
    options: FillOptions,
    progress: &Progress,
) -> Result<Image<T>> {
    let frame = panorama.size().frame();
    progress.stage(Stage::Fill, || match *mapping {
        Mapping::Cut(area) if !frame.contains(area) || area.is_empty() => {
            Err(Error::Invalid(format!("the area {area} is not inside {}", frame.size())))
        }
        Mapping::Cut(area) => {
            if let Some(filled) = filled.filter(|filled| filled.area.contains(area)) {
                return filled.cut(area);
            }
            // Canvas that is not shown would only take time. A sphere needs its poles.
            let is_sphere = panorama.projection == Projection::Sphere;
            let needed = if is_sphere { frame } else { area.union(panorama.input) };
            fill_area(&panorama.part(needed), area.within(needed), None, filler, options, progress)
        }
        Mapping::Mesh(ref mesh) => {
            Ok(render_through(filled, panorama, mesh, filler, options, progress)?.image)
        }
    })
}

/// The same through a `mesh`.
pub(crate) fn render_through<T: Sample>(
    filled: Option<Filled<T>>,
    panorama: &Panorama<'_, T>,
    mesh: &Mesh,
    filler: &impl Filler,
    options: FillOptions,
    progress: &Progress,
) -> Result<warp::Rendered<T>> {
    let rest = |padded: &Panorama<'_, T>, area, wanted: View<'_, bool>| {
        fill_area(padded, area, Some(wanted), filler, options, progress)
    };
    progress.stage(Stage::Fill, || warp::render(panorama, mesh, filled, rest, progress))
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
    options: FillOptions,
    progress: &Progress,
) -> Result<Image<T>> {
    render(panorama, &Mapping::Cut(area), filler, options, progress)
}

fn fill_area<T: Sample>(
    panorama: &Panorama<'_, T>,
    area: Rect,
    wanted: Option<View<'_, bool>>,
    filler: &impl Filler,
    FillOptions { effort, seed }: FillOptions,
    progress: &Progress,
) -> Result<Image<T>> {
    let Panorama { picture, known, exposure, leave, avoid, projection, .. } = *panorama;
    let task = Task { picture, known, exposure, avoid, area, wanted, effort, seed, progress };
    let mut filled = match projection {
        Projection::Flat => task.run(filler),
        Projection::Circle => task.run(&Wrapped(filler)),
        Projection::Sphere => task.run(&Spherical(filler)),
    }?;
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
