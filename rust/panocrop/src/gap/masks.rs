//! Reading a mask as people really make them: 0/1, 0/255, in colour, noisy from JPEG, painted on
//! the photograph itself, or drawn on a transparent layer.

use rayon::prelude::*;

use crate::{Grid, Picture, Sample};

/// A mask with a larger share of middle tones is a photograph on which white was painted.
const PAINTED: f64 = 1.0 / 3.0;

/// Middle tones are at least this share of the range away from both black and white.
const MIDDLE_TONES_FROM: f32 = 1.0 / 8.0;

/// About how many rows and columns are looked at to count the middle tones.
const SAMPLES: usize = 256;

/// The pixels that `mask` marks: those above half of its brightest value.
///
/// On a painted photograph only pure white counts. On a transparent layer only what shows counts,
/// and strokes of any colour do if none is white.
pub fn marked<T: Sample>(mask: Picture<'_, T>) -> Grid<bool> {
    let colours = mask.colours();
    let brightest = |pixel: &[T]| pixel[..colours].iter().fold(0.0, |a, v| v.to_f32().max(a));
    let top = highest(mask, brightest);
    let painted = share_of_middle_tones(mask, |pixel| brightest(pixel) / top) > PAINTED;
    let is_white = |pixel: &[T]| match painted {
        true => pixel[..colours].iter().all(|value| value.to_f32() == top),
        false => brightest(pixel) > top / 2.0,
    };
    if mask.channels() == colours {
        return wherever(mask, is_white);
    }

    let alpha = |pixel: &[T]| pixel[colours].to_f32();
    let half_opaque = highest(mask, alpha) / 2.0;
    let drawn = wherever(mask, |pixel| alpha(pixel) > half_opaque);
    if [0, mask.size().area()].contains(&drawn.view().count()) {
        return wherever(mask, is_white);
    }
    let drawn_white = wherever(mask, |pixel| alpha(pixel) > half_opaque && is_white(pixel));
    if painted || drawn_white.view().count() == 0 { drawn } else { drawn_white }
}

fn wherever<T: Sample>(mask: Picture<'_, T>, holds: impl Fn(&[T]) -> bool + Sync) -> Grid<bool> {
    Grid::from_rows(mask.size(), |y, row| {
        let pixels = mask.row(y).chunks_exact(mask.channels());
        row.iter_mut().zip(pixels).for_each(|(to, pixel)| *to = holds(pixel));
    })
}

fn highest<T: Sample>(mask: Picture<'_, T>, value: impl Fn(&[T]) -> f32 + Sync) -> f32 {
    let in_row = |y| mask.row(y).chunks_exact(mask.channels()).map(&value).fold(0.0, f32::max);
    (0..mask.size().height).into_par_iter().map(in_row).reduce(|| 0.0, f32::max)
}

/// `tone` runs from 0 for black to 1 for white.
fn share_of_middle_tones<T: Sample>(mask: Picture<'_, T>, tone: impl Fn(&[T]) -> f32) -> f64 {
    let spread = |length: usize| (0..length).step_by((length / SAMPLES).max(1));
    let (columns, rows) = (spread(mask.size().width), spread(mask.size().height));
    let samples = columns.len() * rows.len();
    let tones = rows.flat_map(|y| columns.clone().map(move |x| mask.pixel(x, y))).map(tone);
    let middle = tones.filter(|&tone| MIDDLE_TONES_FROM < tone && tone < 1.0 - MIDDLE_TONES_FROM);
    middle.count() as f64 / samples as f64
}
