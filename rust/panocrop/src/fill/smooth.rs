//! Filling by diffusion: quick, never wrong in colour, and without any texture.

use crate::math::bilinear::enlarged;
use crate::math::diffuse::{Weighted, diffuse};
use crate::{Filler, Grid, Image, Rect, Result, Sample, Task};

/// Larger pictures are diffused at a fraction of their size, which a smooth fill does not show.
const DIFFUSED_PIXELS: usize = 2_000_000;

/// How much an avoided pixel counts: so little that it matters only if nothing else is known.
const AVOIDED: f32 = 1e-12;

/// Continues the colours at the border smoothly into the gap.
#[derive(Debug, Clone, Copy, Default)]
pub struct Smooth;

impl Filler for Smooth {
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>> {
        let Task { picture, known, avoid, area, progress, .. } = *task;
        let (size, tone) = (picture.size(), task.exposure.tone);
        let side = (size.area() as f32 / DIFFUSED_PIXELS as f32).sqrt().ceil() as usize;
        let cells = Grid::from_fn(size.in_cells(side), |x, y| {
            let cell = Rect::new(x * side, y * side, side, side).intersection(size.frame());
            let (mut sums, mut total) = ([0.0; 3], 0.0);
            for (x, y) in cell.points().filter(|&point| known[point]) {
                let weight = if avoid.is_some_and(|avoid| avoid[(x, y)]) { AVOIDED } else { 1.0 };
                let colour = tone.colour(picture.pixel(x, y));
                (0..3).for_each(|c| sums[c] += weight * colour[c]);
                total += weight;
            }
            let [red, green, blue] = sums.map(|sum| sum / f32::max(total, AVOIDED));
            Weighted { values: [red, green, blue, 0.0], weight: f32::min(total, 1.0) }
        });
        progress.report(0.3)?;
        let smooth = diffuse(&cells);
        progress.report(0.7)?;
        Ok(Image::from_rows(area.size(), picture.channels(), |y, row| {
            let (y, pixels) = (area.y + y, row.chunks_mut(picture.channels()));
            for (x, pixel) in area.columns().zip(pixels).filter(|&(x, _)| !known[(x, y)]) {
                for (sample, level) in pixel.iter_mut().zip(enlarged(&smooth, side, (x, y))) {
                    *sample = T::from_f32(tone.sample(level));
                }
            }
        }))
    }
}
