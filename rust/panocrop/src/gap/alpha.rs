//! The pixels that a picture itself marks as absent: transparent ones, and any that are no number.

use rayon::prelude::*;

use crate::{Grid, Picture, Sample};

/// The share of full alpha from which a pixel is opaque. Lower lets a darkened fringe into the
/// picture; higher takes the noise of a lossy alpha for holes.
pub const OPAQUE: f32 = 0.98;

/// Unless one visible pixel in this many is opaque, the picture is translucent as a whole.
const TRANSLUCENT: usize = 10;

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
    let opaque = from(OPAQUE * T::FULL.to_f32());
    if opaque.1 * TRANSLUCENT >= picture.size().area() {
        return opaque;
    }
    let visible = from(f32::MIN_POSITIVE);
    if opaque.1 * TRANSLUCENT >= visible.1 { opaque } else { visible }
}
