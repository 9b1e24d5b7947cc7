//! Catmull-Rom interpolation, which keeps much of the grain that a bilinear one would blur.

use crate::{Picture, Sample};

/// The four pixels around a position on one axis, whose pixel centres lie at halves.
#[derive(Debug, Clone, Copy)]
pub(super) struct Taps {
    pub pixels: [usize; 4],
    weights: [f32; 4],
}

impl Taps {
    /// Beyond `0..length`, the outermost pixel repeats.
    pub fn clamped(position: f64, length: usize) -> Self {
        Self::new(position, |pixel| pixel.clamp(0, length as isize - 1))
    }

    /// Beyond `0..length`, the pixels start over.
    pub fn cyclic(position: f64, length: usize) -> Self {
        let length = length as isize;
        Self::new(position, |x| if (0..length).contains(&x) { x } else { x.rem_euclid(length) })
    }

    fn new(position: f64, inside: impl Fn(isize) -> isize) -> Self {
        let before = (position - 0.5).floor();
        let t = (position - 0.5 - before) as f32;
        let s = 1.0 - t;
        Self {
            pixels: [-1, 0, 1, 2].map(|offset| inside(before as isize + offset) as usize),
            weights: [
                -0.5 * t * s * s,
                1.0 + t * t * (1.5 * t - 2.5),
                1.0 + s * s * (1.5 * s - 2.5),
                -0.5 * s * t * t,
            ],
        }
    }
}

/// Writes the colour of `picture` between these `columns` and `rows`. It stays in the range of the
/// pixels that it comes from, so that a sun gets no black ring.
pub(super) fn interpolate<T: Sample>(
    picture: Picture<'_, T>,
    columns: Taps,
    rows: Taps,
    colour: &mut [T],
) {
    let lines = rows.pixels.map(|y| picture.row(y));
    let starts = columns.pixels.map(|x| x * picture.channels());
    for (channel, sample) in colour.iter_mut().enumerate() {
        let (mut sum, mut least, mut most) = (0.0, f32::MAX, f32::MIN);
        for (line, down) in lines.iter().zip(rows.weights) {
            for (start, across) in starts.iter().zip(columns.weights) {
                let value = line[start + channel].to_f32();
                sum += value * (down * across);
                least = if value < least { value } else { least };
                most = if value > most { value } else { most };
            }
        }
        *sample = T::from_f32(sum.max(least).min(most));
    }
}
