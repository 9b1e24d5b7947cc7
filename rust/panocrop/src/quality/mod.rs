//! Predicting where a fill will look good, before computing it (section 5 of the paper).
//!
//! [`analyze`](crate::analyze) is all that most callers need. The functions here are for training.
//!
//! Stored models and labels hold the features' values, so whatever shapes a feature is *frozen*:
//! every constant in the modules that measure, and those elsewhere that are marked `// Frozen.`
//! To measure otherwise, add a feature under a new name.

mod border;
mod check;
mod detail;
mod doubts;
mod draft_detail;
mod drafts;
mod extended;
mod features;
mod finished;
mod look;
mod means;
mod model;
mod names;
pub(crate) mod network;
mod prediction;
mod rim;
mod segments;
pub(crate) mod stumps;

pub(crate) use check::checked_map;
pub use doubts::Doubt;
pub(crate) use doubts::Review;
pub(crate) use extended::extended_map;
use features::Features;
pub use features::{feature_names, paper_feature_names};
use look::Look;
pub use look::fill_feature_names;
pub use model::Model;
pub(crate) use prediction::Prediction;

use crate::regions::Regions;
use crate::working_image::{Original, TEXTURE_GAIN, WorkingImage};
use crate::{Error, Grid, Panorama, Progress, Projection, Result, Sample, Size, Stage, View};

/// The probability that the fill looks good, on a small grid stretched over the frame.
pub(crate) fn quality_map<T: Sample>(
    panorama: &Panorama<'_, T>,
    model: &Model,
    progress: &Progress,
) -> Result<Grid<f32>> {
    let working =
        progress.stage(Stage::Regions, || Ok(working(panorama, model.working_pixels())))?;
    let map = predict(&working, panorama.avoid, model, progress)?;
    if panorama.projection == Projection::Flat {
        return Ok(map);
    }
    // The sides of a full circle are predicted from a view in which they meet in the middle.
    let avoid = panorama.avoid.map(|avoid| avoid.turned_halfway());
    let turned = WorkingImage {
        pixels: working.pixels.view().turned_halfway(),
        share: working.share.view().turned_halfway(),
    };
    let sides = predict(&turned, avoid.as_ref().map(Grid::view), model, progress)?;
    let width = map.size().width;
    Ok(Grid::from_fn(map.size(), |x, y| {
        let in_middle = (width / 4..width - width / 4).contains(&x);
        if in_middle { map[(x, y)] } else { sides[((x + width / 2) % width, y)] }
    }))
}

fn working<T: Sample>(panorama: &Panorama<'_, T>, pixels: usize) -> WorkingImage {
    WorkingImage::at_most(Original::new(panorama, TEXTURE_GAIN), pixels)
}

fn regions(working: &WorkingImage) -> Regions {
    Regions::new(working, Regions::tiling(working.size()))
}

fn predict(
    working: &WorkingImage,
    avoid: Option<View<'_, bool>>,
    model: &Model,
    progress: &Progress,
) -> Result<Grid<f32>> {
    let regions = progress.stage(Stage::Regions, || Ok(regions(working)))?;
    progress.stage(Stage::Predict, || {
        let features = Features::new(working, &regions, avoid, model.features(), progress)?;
        Ok(Grid::from_rows(features.size(), |y, row| {
            let (mut values, mut scratch) = (vec![0.0; model.features().len()], Vec::new());
            for (x, quality) in row.iter_mut().enumerate() {
                *quality = 1.0;
                if features.near_gap[(x, y)] {
                    features.describe((x, y), &mut values, &mut scratch);
                    *quality = model.probability(model.score(&values)) as f32;
                }
            }
        }))
    })
}

/// A row of all [features](feature_names) for each of the picture's pixels in `points`.
///
/// # Errors
/// If a point is outside the picture.
pub fn features_at<T: Sample>(
    panorama: &Panorama<'_, T>,
    points: &[(usize, usize)],
    working_pixels: usize,
    progress: &Progress,
) -> Result<Grid<f32>> {
    let size = panorama.size();
    check_inside(points, size)?;
    let working = working(panorama, working_pixels);
    let regions = regions(&working);
    let features = Features::new(&working, &regions, panorama.avoid, feature_names(), progress)?;
    Ok(Grid::from_rows(Size::new(feature_names().len(), points.len()), |index, row| {
        let (x, y) = points[index];
        features.describe(size.locate((x as f64, y as f64), features.size()), row, &mut Vec::new());
    }))
}

/// A row of all [features of a finished fill](fill_feature_names) for each pixel in `points`.
///
/// `filled` is a part of a panorama of size `frame`, and has been filled where it is not known.
///
/// # Errors
/// If a point is outside that part.
pub fn fill_features_at<T: Sample>(
    filled: &Panorama<'_, T>,
    frame: Size,
    points: &[(usize, usize)],
    working_pixels: usize,
) -> Result<Grid<f32>> {
    check_inside(points, filled.size())?;
    let look = Look::new(filled, frame, working_pixels, fill_feature_names());
    Ok(Grid::from_rows(Size::new(fill_feature_names().len(), points.len()), |index, row| {
        let (x, y) = points[index];
        let cell = filled.size().locate((x as f64, y as f64), look.cells());
        if let Some(values) = look.describe(cell) {
            row.copy_from_slice(&values);
        }
    }))
}

fn check_inside(points: &[(usize, usize)], size: Size) -> Result<()> {
    match points.iter().find(|(x, y)| *x >= size.width || *y >= size.height) {
        Some((x, y)) => {
            Err(Error::Invalid(format!("the point {x},{y} is outside the picture of {size}")))
        }
        None => Ok(()),
    }
}

/// The picture as a grid of tiles, numbered row by row. Each tile with a missing pixel lists the
/// tiles that it may copy from (the paper's Figure 3); the others list none.
pub fn restriction_regions<T: Sample>(
    panorama: &Panorama<'_, T>,
    working_pixels: usize,
) -> Grid<Vec<u32>> {
    let Regions { tiling, tiles, regions, .. } = regions(&working(panorama, working_pixels));
    Grid::from_fn(tiling.0, |x, y| {
        let tile = y * tiling.0.width + x;
        let region = regions[tile].as_ref().filter(|_| tiles[tile].has_missing);
        region.map(|region| region.tiles.list().to_vec()).unwrap_or_default()
    })
}
