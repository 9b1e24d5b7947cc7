//! Makes a warped or turned result. The gap is filled in the input's own geometry, where the
//! prediction holds, and the picture is then resampled once.

use super::resample::{REACH, resample};
use crate::padded::Filled;
use crate::{Grid, Image, Mesh, PaddedPanorama, Panorama, Progress, Rect};
use crate::{Result, Sample, Size, View};

/// The fill's share of the progress.
const FILL_SHARE: f32 = 0.8;

/// The footprint has about this many pixels. More spare the filler a little more work.
const FOOTPRINT_PIXELS: usize = 60_000;

/// A result, and the fill that it was resampled from if it shows any. That counts from the corner
/// of the panorama as it is padded to hold the mesh.
pub(crate) struct Rendered<T> {
    pub image: Image<T>,
    pub filled: Option<Filled<T>>,
}

/// The picture that `mesh` shows of `panorama`. What is `filled` already is shown as it is.
/// For the rest, `fill` returns an area of a panorama, filled at least where a mask wants it.
pub(crate) fn render<T: Sample>(
    panorama: &Panorama<'_, T>,
    mesh: &Mesh,
    filled: Option<Filled<T>>,
    fill: impl FnOnce(&Panorama<'_, T>, Rect, View<'_, bool>) -> Result<Image<T>>,
    progress: &Progress,
) -> Result<Rendered<T>> {
    if mesh.shows_only(panorama.known) {
        // Not even the rim of the kernel reads a pixel that is made up.
        let image = resample(panorama.picture, Some(panorama.known), mesh, progress)?;
        return Ok(Rendered { image, filled: None });
    }
    let (size, place) = panorama.size().extended(mesh.extremes(), usize::MAX);
    let mesh = mesh.placed(size, place);
    let area = mesh.bounds().grown(REACH, size);
    let filled = match filled.map(|it| Filled { area: it.area.placed(place), ..it }) {
        Some(filled) if filled.area.contains(area) => filled,
        too_little => {
            let mut padded = PaddedPanorama::new(panorama, size, place);
            too_little.into_iter().for_each(|filled| padded.settle(filled));
            let rest = || fill(&padded.panorama(), area, footprint(&mesh, size).view());
            Filled { image: progress.part(0.0..FILL_SHARE, rest)?, area }
        }
    };
    let area = filled.area;
    let mesh = mesh.moved(area.size(), |(x, y)| (x - area.x as f64, y - area.y as f64));
    let usable =
        panorama.leave.map(|leave| leave.padded(size, place).view().part(area).map(|&it| !it));
    let (source, usable) = (filled.image.picture(), usable.as_ref().map(Grid::view));
    let image = progress.part(FILL_SHARE..1.0, || resample(source, usable, &mesh, progress))?;
    Ok(Rendered { image, filled: Some(filled) })
}

/// A small mask, stretched over the `frame`, of all that `mesh` shows and a little more.
fn footprint(mesh: &Mesh, frame: Size) -> Grid<bool> {
    let mut shown = Grid::new(frame.at_most(FOOTPRINT_PIXELS), false);
    let (size, result) = (shown.size(), mesh.size());
    let step = (frame.width / size.width).min(frame.height / size.height).div_ceil(2);
    let along = |length: usize| (0..length).step_by(step).chain([length]);
    for (x, y) in along(result.height).flat_map(|y| along(result.width).map(move |x| (x, y))) {
        let (u, v) = frame.locate(mesh.to_input((x as f64, y as f64)), size);
        Rect::new(u, v, 1, 1).grown(1, size).points().for_each(|at| shown[at] = true);
    }
    shown
}
