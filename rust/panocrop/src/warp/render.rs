//! Makes a warped or turned result. The gap is filled in the input's own geometry, where the
//! prediction holds, and the picture is then resampled once.

use super::resample::{REACH, resample};
use crate::{
    Grid, Image, Mesh, PaddedPanorama, Panorama, Progress, Rect, Result, Sample, Size, View,
};

/// The fill's share of the progress.
const FILL_SHARE: f32 = 0.8;

/// The footprint has about this many pixels. More spare the filler a little more work.
const FOOTPRINT_PIXELS: usize = 60_000;

/// The picture that `mesh` shows of `panorama`. `fill` returns an area of a panorama, filled at
/// least where a mask says that it is wanted.
pub(crate) fn render<T: Sample>(
    panorama: &Panorama<'_, T>,
    mesh: &Mesh,
    fill: impl FnOnce(&Panorama<'_, T>, Rect, Option<View<'_, bool>>) -> Result<Image<T>>,
    progress: &Progress,
) -> Result<Image<T>> {
    if mesh.shows_only(panorama.known) {
        // Not even the rim of the kernel reads a pixel that is made up.
        return resample(panorama.picture, Some(panorama.known), mesh, progress);
    }
    // The padded copy goes out of memory before the result is made.
    let (filled, usable, mesh) = {
        let (size, place) = panorama.size().extended(mesh.extremes(), usize::MAX);
        let padded = PaddedPanorama::new(panorama, size, place);
        let (padded, mesh) = (padded.panorama(), mesh.placed(size, place));
        let area = mesh.bounds().grown(REACH, padded.size());
        let wanted = footprint(&mesh, padded.size());
        let usable = padded.leave.map(|leave| leave.part(area).map(|&leave| !leave));
        let mesh = mesh.moved(area.size(), |(x, y)| (x - area.x as f64, y - area.y as f64));
        (progress.part(0.0..FILL_SHARE, || fill(&padded, area, Some(wanted.view())))?, usable, mesh)
    };
    let usable = usable.as_ref().map(Grid::view);
    progress.part(FILL_SHARE..1.0, || resample(filled.picture(), usable, &mesh, progress))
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
