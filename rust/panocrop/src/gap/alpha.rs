//! The pixels that a picture itself marks as absent: transparent ones, and any that are no number.

use rayon::prelude::*;

use super::levels::sample_points;
use crate::math::quantile;
use crate::{Grid, Picture, Sample};

/// The share of full alpha from which a pixel is opaque. Lower lets a darkened fringe into the
/// picture; higher takes the noise of a lossy alpha for holes.
pub const OPAQUE: f32 = 0.98;

/// A picture's own opaque value is the alpha that this share of its visible pixels reach.
const SOLID: f32 = 0.1;

/// The pixels that are finite and opaque, and whether alpha took any away.
pub(super) fn present<T: Sample>(picture: Picture<'_, T>) -> (Grid<bool>, bool) {
    let (mut present, count) = match picture.channels() {
        2 => by_alpha::<T, 2>(picture),
        4 => by_alpha::<T, 4>(picture),
        _ => (Grid::new(picture.size(), true), picture.size().area()),
    };
    if T::FLOAT {
        let finite = |samples: &[T]| samples.iter().fold(true, |a, s| a & s.to_f32().is_finite());
        let rows = present.par_rows_mut().enumerate();
        rows.filter(|&(y, _)| !finite(picture.row(y))).for_each(|(y, row)| {
            let pixels = picture.row(y).chunks_exact(picture.channels());
            row.iter_mut().zip(pixels).for_each(|(present, pixel)| *present &= finite(pixel));
        });
    }
    (present, count < picture.size().area())
}

fn by_alpha<T: Sample, const N: usize>(picture: Picture<'_, T>) -> (Grid<bool>, usize) {
    let from = |least: f32| {
        let marked = Grid::from_rows(picture.size(), |y, row| {
            let pixels = picture.row(y).as_chunks::<N>().0;
            row.iter_mut().zip(pixels).for_each(|(to, pixel)| *to = pixel[N - 1].to_f32() >= least);
        });
        let count = marked.view().count();
        (marked, count)
    };
    let alpha = |x, y| picture.pixel(x, y)[N - 1].to_f32();
    let sampled = sample_points(picture.size()).map(|(x, y)| alpha(x, y));
    let mut visible: Vec<f32> = sampled.filter(|&alpha| alpha > 0.0 && alpha.is_finite()).collect();
    let full = T::FULL.to_f32();
    let top = quantile(&mut visible, 1.0 - SOLID).unwrap_or(full);
    if (OPAQUE * full..=full).contains(&top) {
        return from(OPAQUE * full);
    }
    // Alpha has a scale of its own, as in 12 bits, or the picture is translucent as a whole.
    let is_even = quantile(&mut visible, 0.5).is_some_and(|median| median >= OPAQUE * top);
    from(if is_even { OPAQUE * top } else { f32::MIN_POSITIVE })
}
