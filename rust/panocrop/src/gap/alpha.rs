//! The pixels that a picture itself marks as absent: transparent ones, and any that are no number.

use rayon::prelude::*;

use crate::{Grid, Opacity, Picture, Sample};

/// The pixels that are finite and opaque, and whether alpha took any away.
pub(super) fn present<T: Sample>(picture: Picture<'_, T>) -> (Grid<bool>, bool) {
    let (mut present, count) = match picture.channels() {
        2 => by_alpha::<T, 2>(picture),
        4 => by_alpha::<T, 4>(picture),
        _ => (Grid::from_rows(picture.size(), |_, row| row.fill(true)), picture.size().area()),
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
    let least = Opacity::of(picture).present;
    let marked = Grid::from_rows(picture.size(), |y, row| {
        let pixels = picture.row(y).as_chunks::<N>().0;
        row.iter_mut().zip(pixels).for_each(|(to, pixel)| *to = pixel[N - 1].to_f32() >= least);
    });
    let count = marked.view().count();
    (marked, count)
}
