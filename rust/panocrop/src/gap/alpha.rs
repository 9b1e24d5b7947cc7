//! The pixels that a picture itself marks as absent: transparent ones, and those that are no number.

use rayon::prelude::*;

use crate::{Grid, Picture, Sample};

/// The share of full alpha from which a pixel is opaque. Lower lets a darkened fringe into the
/// picture; higher takes the noise of a lossy alpha for holes.
pub const OPAQUE: f32 = 0.98;

/// Unless one visible pixel in this many is opaque, the picture is translucent as a whole.
const TRANSLUCENT: usize = 10;

/// The pixels whose alpha is at least 98% of full; all of them if there is no alpha.
///
/// Of a picture that is translucent as a whole, these are all the pixels that show at all.
pub fn opaque<T: Sample>(picture: Picture<'_, T>) -> Grid<bool> {
    let mark = match picture.channels() {
        2 => mark_row::<T, 2>,
        4 => mark_row::<T, 4>,
        _ => return Grid::new(picture.size(), true),
    };
    let mut marked = Grid::new(picture.size(), false);
    let mut mark_from = |least: f32| {
        (marked.par_rows_mut().enumerate())
            .map(|(y, row)| mark(picture.row(y), least, row))
            .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
    };
    let (opaque, visible) = mark_from(OPAQUE * T::FULL.to_f32());
    if opaque * TRANSLUCENT < visible {
        mark_from(f32::MIN_POSITIVE);
    }
    marked
}

/// Marks the pixels with an alpha of at least `least`. Counts those, and the ones above zero.
fn mark_row<T: Sample, const N: usize>(row: &[T], least: f32, out: &mut [bool]) -> (usize, usize) {
    let (mut marked, mut visible) = (0u32, 0u32);
    for (pixel, out) in row.as_chunks::<N>().0.iter().zip(out) {
        let alpha = pixel[N - 1].to_f32();
        *out = alpha >= least;
        marked += u32::from(*out);
        visible += u32::from(alpha > 0.0);
    }
    (marked as usize, visible as usize)
}

/// Takes the pixels that hold a NaN or an infinity out of `known`.
pub fn finite<T: Sample>(picture: Picture<'_, T>, known: &mut Grid<bool>) {
    if !T::FLOAT {
        return;
    }
    let all_finite = |samples: &[T]| samples.iter().fold(true, |a, s| a & s.to_f32().is_finite());
    known.par_rows_mut().enumerate().filter(|&(y, _)| !all_finite(picture.row(y))).for_each(
        |(y, row)| {
            let pixels = picture.row(y).chunks_exact(picture.channels());
            row.iter_mut().zip(pixels).for_each(|(known, pixel)| *known &= all_finite(pixel));
        },
    );
}
