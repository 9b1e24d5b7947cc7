//! The working image: an 8-bit copy of a picture, often smaller, that the prediction and the search
//! read in its place. They thus need not know the picture's type of sample, nor its channels.

mod halving;
mod original;

use halving::{Halver, halve};
use original::Reader;
pub(crate) use original::{Original, TEXTURE_GAIN};
use rayon::prelude::*;

use crate::math::diffuse::{Weighted, diffuse};
use crate::math::simd::autovectorised;
use crate::{Grid, Sample, Size};

/// Red, green, blue, and texture: the strength of the gradient in the full-size picture.
pub(crate) type Pixel = [u8; 4];

/// The share of a pixel that is wholly known.
pub(crate) const WHOLE: u8 = 255;

/// Rows that one thread reads in a run. Each run reads one row more, for the gradient.
const BAND: usize = 16;

#[derive(Debug, Clone)]
pub(crate) struct WorkingImage {
    /// Each pixel is the mean of the known pixels it covers, or zero if there are none.
    pub pixels: Grid<Pixel>,
    /// How much of each pixel is known, rounded down.
    pub share: Grid<u8>,
}

/// Known pixels weighted by how much of them a cell covers, and the sum of those weights.
type Sums = [f32; 5];

impl WorkingImage {
    /// Averages squares of `cell` pixels, which need not be a whole number, down to `size`.
    fn new<T: Sample>(source: Original<'_, T>, size: Size, cell: (f64, f64)) -> Self {
        let full = source.picture.size();
        let columns: Vec<_> = (0..size.width).map(|x| Span::new(x, cell.0, full.width)).collect();
        Self::from_bands(size, |top, pixels, shares| {
            let mut reader = Reader::new(source);
            let mut totals = vec![[0.0; 4]; full.width];
            let mut weights = vec![0.0; full.width];
            let rows = pixels.chunks_mut(size.width).zip(shares.chunks_mut(size.width));
            for (y, (pixels, shares)) in (top..).zip(rows) {
                totals.fill([0.0; 4]);
                weights.fill(0.0);
                let down = Span::new(y, cell.1, full.height);
                for (y, weight) in down.weights() {
                    let values = reader.row(y).as_flattened();
                    autovectorised(
                        #[inline(always)]
                        || {
                            let totals = totals.as_flattened_mut().iter_mut();
                            totals
                                .zip(values)
                                .for_each(|(to, &value)| *to += weight * f32::from(value));
                            let known = source.known.row(y).iter().map(|&k| f32::from(u8::from(k)));
                            weights.iter_mut().zip(known).for_each(|(to, k)| *to += weight * k);
                        },
                    );
                }
                let height: f32 = down.weights().map(|(_, weight)| weight).sum();
                for ((pixel, share), across) in pixels.iter_mut().zip(shares).zip(&columns) {
                    let (mut sums, mut area): (Sums, f32) = Default::default();
                    for (x, weight) in across.weights() {
                        (0..4).for_each(|c| sums[c] += weight * totals[x][c]);
                        sums[4] += weight * weights[x];
                        area += weight * height;
                    }
                    let scale = 1.0 / sums[4].max(1e-6);
                    *pixel = std::array::from_fn(|c| u8::from_f32(sums[c] * scale));
                    *share =
                        if sums[4] == area { WHOLE } else { (sums[4] / area * 254.0).ceil() as u8 };
                }
            }
        })
    }

    /// The working image of a picture with one pixel for each square of `scale`, a power of two.
    pub fn reduced<T: Sample>(source: Original<'_, T>, scale: usize) -> Self {
        let size = source.picture.size().in_cells(scale);
        Self::from_bands(size, |top, pixels, shares| {
            let mut halver = Halver::new(source, scale);
            let rows = pixels.chunks_mut(size.width).zip(shares.chunks_mut(size.width));
            (top..).zip(rows).for_each(|(y, row)| halver.write(y, row));
        })
    }

    /// The working image of a picture at about `pixels` pixels, or at its own size if that is smaller.
    pub fn at_most<T: Sample>(source: Original<'_, T>, pixels: usize) -> Self {
        let full = source.picture.size();
        let size = full.at_most(pixels);
        if size == full {
            return Self::reduced(source, 1);
        }
        let cell = (full.width as f64 / size.width as f64, full.height as f64 / size.height as f64);
        Self::new(source, size, cell)
    }

    /// As [`at_most`](Self::at_most), but quicker and rougher: it reads about two rows for each of
    /// its own.
    pub fn sampled<T: Sample>(source: Original<'_, T>, pixels: usize) -> Self {
        let full = source.picture.size();
        let size = full.at_most(pixels);
        let step = (full.height / size.height).div_ceil(2);
        let (picture, known) = (source.picture.thinned(step), source.known.thinned(step));
        let rows = known.size().height;
        let cell = (full.width as f64 / size.width as f64, rows as f64 / size.height as f64);
        Self::new(Original { picture, known, ..source }, size, cell)
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.share.size()
    }

    /// True where at least half of a pixel is known, or where any is if that holds nowhere.
    pub fn known(&self) -> Grid<bool> {
        let most = self.share.values().iter().fold(0, |most, &share| share.max(most));
        self.share.view().map(|&share| share >= most.min(128))
    }

    /// The brightness of each pixel, or NaN where none of it is known.
    pub fn lumas(&self) -> Grid<f32> {
        Grid::from_rows(self.size(), |y, row| {
            for ((out, &pixel), &share) in
                row.iter_mut().zip(self.pixels.row(y)).zip(self.share.row(y))
            {
                *out = if share > 0 { f32::from(luma(pixel)) } else { f32::NAN };
            }
        })
    }

    /// The pixels with the gap filled smoothly.
    pub fn diffused(&self) -> Grid<Pixel> {
        let known = Grid::from_fn(self.size(), |x, y| Weighted {
            values: self.pixels[(x, y)].map(f32::from),
            weight: f32::from(self.share[(x, y)]) / f32::from(WHOLE),
        });
        diffuse(&known).view().map(|values| values.map(u8::from_f32))
    }

    /// The next coarser level of a pyramid.
    pub fn halved(&self) -> Self {
        let size = self.size().in_cells(2);
        Self::from_bands(size, |top, pixels, shares| {
            let rows = pixels.chunks_mut(size.width).zip(shares.chunks_mut(size.width));
            for (y, row) in (top..).zip(rows) {
                let pair = [2 * y, (2 * y + 1).min(self.size().height - 1)];
                halve(pair.map(|y| (self.pixels.row(y), self.share.row(y))), row);
            }
        })
    }

    /// Lets `write(first row, pixels, shares)` fill in bands of rows, in parallel.
    fn from_bands(size: Size, write: impl Fn(usize, &mut [Pixel], &mut [u8]) + Sync) -> Self {
        let mut working = Self { pixels: Grid::new(size, [0; 4]), share: Grid::new(size, 0) };
        (working.pixels.values_mut().par_chunks_mut(BAND * size.width))
            .zip(working.share.values_mut().par_chunks_mut(BAND * size.width))
            .enumerate()
            .for_each(|(band, (pixels, shares))| write(band * BAND, pixels, shares));
        working
    }
}

/// The distance between two colours, in levels.
#[inline]
pub(crate) fn colour_distance(a: Pixel, b: Pixel) -> f32 {
    (0..3).map(|c| f32::from(a[c].abs_diff(b[c])).powi(2)).sum::<f32>().sqrt()
}

/// The brightness of a pixel.
#[inline]
pub(crate) fn luma(pixel: Pixel) -> u8 {
    let bits = u32::from_le_bytes(pixel);
    (((bits & 0xFF) + (bits >> 7 & 0x1FE) + (bits >> 16 & 0xFF)) / 4) as u8
}

/// The pixels that one cell covers along one axis.
struct Span {
    first: usize,
    last: usize,
    /// How much of the first and of the last pixel is left out.
    trims: (f32, f32),
}

impl Span {
    fn new(index: usize, cell: f64, length: usize) -> Self {
        // Sixteenths keep every sum of weights exact, so a wholly known cell is found to be so.
        let edge = |index: usize| ((index as f64 * cell * 16.0).round() as usize).min(16 * length);
        let (start, end) = (edge(index), edge(index + 1));
        let trims = ((start % 16) as f32 / 16.0, (end.wrapping_neg() % 16) as f32 / 16.0);
        Self { first: start / 16, last: (end - 1) / 16, trims }
    }

    #[inline]
    fn weights(&self) -> impl Iterator<Item = (usize, f32)> {
        (self.first..self.last + 1).map(|at| {
            let trim = |edge, trim| if at == edge { trim } else { 0.0 };
            (at, 1.0 - trim(self.first, self.trims.0) - trim(self.last, self.trims.1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Panorama;
    use crate::testing::{ragged, scene};

    #[test]
    fn cells_are_the_means_of_their_known_pixels() {
        let size = Size::new(83, 50);
        let (image, known) = (scene::<u8>(size, 3), ragged(size));
        let source = Original::new(&Panorama::new(image.picture(), known.view()).unwrap(), 4);
        let whole = WorkingImage::at_most(source, usize::MAX);
        let direct = WorkingImage::reduced(source, 2);
        for working in [direct, whole.halved()] {
            for (x, y) in working.size().frame().points() {
                let cell = crate::Rect::new(2 * x, 2 * y, 2, 2).intersection(size.frame());
                let inside: Vec<_> = cell.points().filter(|&point| known[point]).collect();
                assert_eq!(working.share[(x, y)] == WHOLE, inside.len() == cell.size().area());
                for c in 0..4 {
                    let sum: f32 = inside.iter().map(|&p| f32::from(whole.pixels[p][c])).sum();
                    let expected = sum / inside.len().max(1) as f32;
                    assert!((f32::from(working.pixels[(x, y)][c]) - expected).abs() < 0.51);
                }
            }
        }
    }
}
