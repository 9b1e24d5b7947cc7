//! Warping and turning, which the paper lacks: its crop, with curved or tilted sides.
//!
//! The region that is kept may be any smooth four-sided one. It is filled like a crop, and then
//! resampled to a rectangle. So a sky is filled, and a crowd or a facade is met by bending.
//!
//! The mesh is chosen at a working size, apart from the [`render`]. A [`spline`] starts on the
//! plain crop, and the [`solver`] trades the [`gain`] inside its [`boundary`] against the
//! [`distortion`] of its [`interior`], which the picture's [`content`] weighs. To turn, the masks
//! and maps are moved to a [`turn`]ed frame first, and everything else happens there.

mod amount;
mod bend;
mod boundary;
mod constraints;
mod content;
mod distortion;
mod gain;
mod interior;
mod lines;
mod render;
mod resample;
mod solver;
mod spline;
mod straighten;
mod system;
mod turn;

#[cfg(test)]
mod tests;

pub(crate) use render::{Rendered, render};
pub(crate) use resample::{REACH, resample};

use crate::crop::{self, Crop, CropOptions, Outline};
use crate::geometry::Point;
use crate::quality::{Prediction, extended_map, quality_map};
use crate::{
    Grid, Mesh, Model, PaddedPanorama, Panorama, Progress, Rect, Result, Sample, Stage, View,
};
use bend::Bender;
use constraints::Bent;
use lines::Line;
use turn::Turn;

/// How far beyond the frame a fill is predicted, as a share of the side of a square picture. Any
/// further it counts as hopeless. More lets a steep turn keep more, and takes more memory.
const PREDICTED_BEYOND: f64 = 0.15;

/// A curved side needs room to pass a kept area in an extension: this share of the side of a square
/// picture, and at least so many pixels. With less, no warp is found.
const KEPT_MARGIN: f64 = 0.012;
const LEAST_KEPT_MARGIN: f64 = 8.0;

/// What a warp is chosen from. All of it is in one frame, which is already turned.
#[derive(Debug, Clone, Copy)]
struct WarpInput<'a> {
    known: View<'a, bool>,
    /// False where a missing pixel may not be filled.
    allowed: Option<View<'a, bool>>,
    quality: View<'a, f32>,
    options: &'a CropOptions<'a>,
    lines: &'a [Line],
    /// The best crop without a warp.
    plain: Rect,
}

/// The best crop of `panorama`, turned and warped as `options` ask. `quality` covers its frame.
///
/// A turn also needs `model` to predict beyond the frame, and that prediction is returned too.
pub(crate) fn best_crop<T: Sample>(
    panorama: &Panorama<'_, T>,
    model: &Model,
    quality: View<'_, f32>,
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<(Crop, Option<Prediction>)> {
    options.check(panorama.size())?;
    let needs_lines = options.warp > 0.0 || options.straighten;
    let lines = if needs_lines { lines::lines(panorama) } else { Vec::new() };
    let angle = match options.straighten {
        true => straighten::levelling_angle(panorama, &lines),
        false => Some(options.rotate).filter(|&degrees| degrees != 0.0),
    };
    let Some(degrees) = angle.filter(|degrees| degrees % 360.0 != 0.0) else {
        let crop = upright(panorama.known, quality, &lines, options, progress)?;
        return Ok((Crop { angle, ..crop }, None));
    };
    let turn = Turn::new(degrees, panorama.size())?;
    let (crop, prediction) = turned(panorama, model, quality, turn, &lines, options, progress)?;
    Ok((Crop { angle, ..crop }, Some(prediction)))
}

/// The prediction for the frame, and for the box between two points as far as that is near it.
pub(crate) fn predict_beyond<T: Sample>(
    panorama: &Panorama<'_, T>,
    model: &Model,
    extremes: (Point, Point),
    progress: &Progress,
) -> Result<Prediction> {
    let depth = PREDICTED_BEYOND * (panorama.size().area() as f64).sqrt();
    let (size, frame) = panorama.size().extended(extremes, depth as usize);
    let predict = if panorama.frame().is_extended() { extended_map } else { quality_map };
    let map = predict(&PaddedPanorama::new(panorama, size, frame).panorama(), model, progress)?;
    Ok(Prediction { map, size, frame })
}

/// The best crop or warp without a turn.
fn upright(
    known: View<'_, bool>,
    quality: View<'_, f32>,
    lines: &[Line],
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<Crop> {
    let unwarped = CropOptions { warp: 0.0, rotate: 0.0, straighten: false, ..*options };
    let plain = crop::best_crop(known, quality, &unwarped, progress)?;
    if options.warp == 0.0 || plain.known_kept == 1.0 {
        return Ok(plain);
    }
    let fills_nothing = options.threshold() == 1.0;
    let fillable = (!fills_nothing).then(|| fillable(known, options, plain.bounds)).flatten();
    let allowed = if fills_nothing { Some(known) } else { fillable.as_ref().map(Grid::view) };
    let input = WarpInput { known, allowed, quality, options, lines, plain: plain.bounds };
    let amount = options.warp.ceil() as u32;
    let bent = progress.stage(Stage::Crop, || {
        Bender::new(input, progress)?.map_or(Ok(None), |bender| amount::bend(&bender, amount))
    })?;
    Ok(bent.map(|Bent { mesh, figures }| plain.through(mesh, figures)).unwrap_or(plain))
}

/// The pixels that a warp of the `plain` crop may show, unless that is all of them. It takes no
/// more of an extension than a crop may.
fn fillable(known: View<'_, bool>, options: &CropOptions<'_>, plain: Rect) -> Option<Grid<bool>> {
    let size = known.size();
    let margin = (KEPT_MARGIN * (size.area() as f64).sqrt()).max(LEAST_KEPT_MARGIN) as usize;
    let needed = options.wanted().map(|area| area.grown(margin, size)).fold(plain, Rect::union);
    let room = crop::room(options, size).map(|room| room.union(needed));
    (room.is_some() || options.leave_out.is_some()).then(|| {
        Grid::from_fn(size, |x, y| {
            let is_left_out = options.leave_out.is_some_and(|leave_out| leave_out[(x, y)]);
            let has_room = room.is_none_or(|room| room.contains(Rect::new(x, y, 1, 1)));
            known[(x, y)] || has_room && !is_left_out
        })
    })
}

/// The best crop or warp in the turned frame, in the input's pixels.
fn turned<T: Sample>(
    panorama: &Panorama<'_, T>,
    model: &Model,
    quality: View<'_, f32>,
    turn: Turn,
    lines: &[Line],
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<(Crop, Prediction)> {
    let (frame, known) = (panorama.size(), turn.mask(panorama.known));
    let reached = turn.applied(&Mesh::flat(known.view().bounds(), turn.size)).extremes();
    let prediction = predict_beyond(panorama, model, reached, progress)?;
    let quality =
        turn.map(prediction.after_a_look(model, quality).map.view(), prediction.corners());
    let corners = [(0.0, 0.0), (frame.width as f64, frame.height as f64)];
    let importance = options.importance.map(|importance| turn.map(importance, corners));
    let leave_out = options.leave_out.map(|mask| turn.mask(mask));
    let keep: Vec<Rect> = options.keep.iter().map(|&area| turn.area(area)).collect();
    let spare: Vec<_> = options.spare.iter().map(|it| it.moved(|area| turn.area(area))).collect();
    let options = CropOptions {
        keep: &keep,
        spare: &spare,
        input: options.input.map(|input| turn.area(input)),
        importance: importance.as_ref().map(Grid::view),
        leave_out: leave_out.as_ref().map(Grid::view),
        ..*options
    };
    let lines: Vec<_> = lines.iter().map(|line| line.moved(|at| turn.to_turned(at))).collect();

    let crop = upright(known.view(), quality.view(), &lines, &options, progress)?;
    let mesh = turn.applied(crop.mesh.as_ref().unwrap_or(&Mesh::flat(crop.bounds, turn.size)));
    let crop = Crop {
        bounds: mesh.bounds(),
        outline: Outline::through(
            crop.outline.corners().iter().map(|&at| turn.to_input(at)).collect(),
        ),
        mesh: Some(mesh),
        conservative: crop::conservative_crop(panorama.known)?,
        ..crop
    };
    Ok((crop, prediction))
}
