//! Makes a warped or turned result. The gap is filled in the input's own geometry, where the
//! prediction holds, and the picture is then resampled once.

use super::canvas::Canvas;
use super::resample::{REACH, resample};
use crate::{Grid, Image, Mesh, Panorama, Progress, Rect, Result, Sample};

/// The fill's share of the progress.
const FILL_SHARE: f32 = 0.8;

/// The picture that `mesh` shows of `panorama`. `fill` returns an area of a panorama, filled.
pub(crate) fn render<T: Sample>(
    panorama: &Panorama<'_, T>,
    mesh: &Mesh,
    fill: impl FnOnce(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
    progress: &Progress,
) -> Result<Image<T>> {
    if mesh.shows_only(panorama.known) {
        // Not even the rim of the kernel reads a pixel that is made up.
        return resample(panorama.picture, Some(panorama.known), mesh, progress);
    }
    // The canvas goes out of memory before the result is made.
    let (filled, usable, mesh) = {
        let canvas = Canvas::new(panorama, mesh.extremes(), usize::MAX);
        let (padded, place) = (canvas.panorama(), canvas.place);
        let mesh = mesh.moved(padded.size(), |(x, y)| (x + place.x as f64, y + place.y as f64));
        let area = mesh.bounds().grown(REACH, padded.size());
        let usable = padded.leave.map(|leave| leave.part(area).map(|&leave| !leave));
        let mesh = mesh.moved(area.size(), |(x, y)| (x - area.x as f64, y - area.y as f64));
        (progress.part(0.0..FILL_SHARE, || fill(&padded, area))?, usable, mesh)
    };
    let usable = usable.as_ref().map(Grid::view);
    progress.part(FILL_SHARE..1.0, || resample(filled.picture(), usable, &mesh, progress))
}
