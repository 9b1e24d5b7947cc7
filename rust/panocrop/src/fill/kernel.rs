//! The two inner loops, the patch distance and the vote, in portable vectors.
//!
//! A row of a patch is seven pixels of four bytes: one 256-bit vector, whose eighth is ignored.
//! This is the only file that uses vectors by name. Every instruction set gives the same numbers.

use fearless_simd::{f32x4, f32x8, i16x16, i32x4, i32x8, prelude::*};
use fearless_simd::{u8x32, u16x16, u32x8};

use crate::Grid;
use crate::working_image::{Pixel, WHOLE};

/// The side of a patch, as in the paper.
pub(super) const PATCH: usize = 7; // Frozen.

/// Pixels in a vector.
pub(super) const LANES: usize = 8;

/// The largest weight of a pixel in the distance; more would overflow the 16-bit sums.
pub(super) const MAX_WEIGHT: u8 = 8; // Frozen.

/// Eight values from `start`. The last patch of a picture has no eighth.
#[inline(always)]
fn eight<T: Copy + Default>(values: &[T], start: usize) -> [T; LANES] {
    #[cold]
    fn padded<T: Copy + Default>(values: &[T], start: usize) -> [T; LANES] {
        std::array::from_fn(|i| values.get(start + i).copied().unwrap_or_default())
    }
    match values.get(start..start + LANES) {
        Some(row) => row.try_into().expect("eight values"),
        None => padded(values, start),
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, pixels: &[Pixel], start: usize) -> u8x32<S> {
    u8x32::from_slice(simd, eight(pixels, start).as_flattened())
}

/// Red and blue, then green and texture.
#[inline(always)]
fn unpack<S: Simd>(row: u8x32<S>) -> [i16x16<S>; 2] {
    let pairs: u16x16<S> = row.bitcast();
    [(pairs & 0xFF).bitcast(), (pairs >> 8).bitcast()]
}

/// How well a source fits a target.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Fit {
    /// The weighted mean over the pixels of the squared difference, after the shift.
    pub cost: f32,
    /// What to add to the source's channels.
    pub shift: [f32; 4],
}

/// A patch of the estimate, unpacked to be compared with many sources.
pub(super) struct Target<S: Simd> {
    simd: S,
    rows: [[i16x16<S>; 2]; PATCH],
    weights: [i16x16<S>; PATCH],
    total_weight: f32,
    max_shift: f32x4<S>,
}

impl<S: Simd> Target<S> {
    /// The patch whose top left is value number `start`. Each colour of a source may be shifted by
    /// `max_shift` levels to fit it.
    #[inline(always)]
    pub fn new(
        simd: S,
        (pixels, weights): (&Grid<Pixel>, &Grid<u8>),
        start: usize,
        max_shift: f32,
    ) -> Self {
        let zero = i16x16::splat(simd, 0);
        let max_shift = [max_shift, max_shift, max_shift, 0.0].simd_into(simd);
        let (rows, total_weight) = ([[zero; 2]; PATCH], 0.0);
        let mut target = Self { simd, rows, weights: [zero; PATCH], total_weight, max_shift };
        let inside = u32x8::from_fn(simd, |x| if x < PATCH { u32::MAX } else { 0 });
        let mut total = zero;
        for y in 0..PATCH {
            let start = start + y * pixels.size().width;
            target.rows[y] = unpack(load(simd, pixels.values(), start));
            let weights = eight(weights.values(), start);
            let weights = u32x8::from_fn(simd, |x| u32::from(weights[x]));
            target.weights[y] = ((weights | weights << 16) & inside).bitcast();
            total += target.weights[y];
        }
        target.total_weight = f32::from(total.reduce_sum() / 2);
        target
    }

    /// Compares with the patch of `source` whose top left is value number `start`.
    #[inline(always)]
    pub fn fit(&self, source: &Grid<Pixel>, start: usize) -> Fit {
        let simd = self.simd;
        let mut squares = i32x8::splat(simd, 0);
        let mut sums = [i16x16::splat(simd, 0); 2];
        for y in 0..PATCH {
            let row = unpack(load(simd, source.values(), start + y * source.size().width));
            for half in 0..2 {
                let difference = self.rows[y][half] - row[half];
                let weighted = difference * self.weights[y];
                squares += weighted.pairwise_dot_product(difference);
                sums[half] += weighted;
            }
        }
        let [red_blue, green]: [i32x8<S>; 2] = [sums[0].bitcast(), sums[1].bitcast()];
        let totals = totals([red_blue << 16 >> 16, green << 16 >> 16, red_blue >> 16, squares]);
        let totals: f32x4<S> = totals.to_float();
        // Adding s to a channel takes s * (2 * sum - s * weight) off its sum of squares.
        let scale = 1.0 / self.total_weight;
        let shift = (totals * scale).max(-self.max_shift).min(self.max_shift);
        let saved = shift * (totals + totals - shift * self.total_weight);
        let cost = (totals[3] - saved[0] - saved[1] - saved[2]) * scale;
        Fit { cost: cost.max(0.0), shift: shift.into() }
    }
}

/// The sum of each vector's lanes.
#[inline(always)]
fn totals<S: Simd>(vectors: [i32x8<S>; 4]) -> i32x4<S> {
    #[inline(always)]
    fn halve<S: Simd>(vector: i32x8<S>) -> i32x4<S> {
        let (low, high) = vector.split();
        low + high
    }
    #[inline(always)]
    fn pairs<S: Simd>(a: i32x4<S>, b: i32x4<S>) -> i32x4<S> {
        a.unzip_low(b) + a.unzip_high(b)
    }
    let [a, b, c, d] = vectors;
    pairs(pairs(halve(a), halve(b)), pairs(halve(c), halve(d)))
}

/// Running sums of votes for a row of pixels: the four channels, then the weights.
pub(super) type VoteSums<const WIDTH: usize> = [[f32; WIDTH]; 5];

/// Adds the row of a patch of `source` at `start`, shifted and weighted, to `row_sums` at column `x`.
#[inline(always)]
pub(super) fn add_vote<S: Simd, const WIDTH: usize>(
    simd: S,
    (source, start): (&[Pixel], usize),
    shift: [f32; 4],
    weight: f32,
    (row_sums, x): (&mut VoteSums<WIDTH>, usize),
) {
    let pixels: i32x8<S> = load(simd, source, start).bitcast();
    let weights = f32x8::from_fn(simd, |x| if x < PATCH { 1.0 } else { 0.0 }) * weight;
    for (channel, sums) in row_sums.iter_mut().enumerate() {
        let sums = &mut sums[x..x + LANES];
        let votes = if channel < 4 {
            let levels: f32x8<S> = (pixels >> (8 * channel as u32) & 0xFF).to_float();
            (levels + shift[channel]) * weights
        } else {
            weights
        };
        (f32x8::from_slice(simd, sums) + votes).store_slice(sums);
    }
}

/// Writes the means of `row_sums` from column `x` to the first pixels of `out`, as far as they have
/// votes. The `known` pixels and their shares begin at the same place, and keep those shares.
#[inline(always)]
pub(super) fn write_means<S: Simd, const WIDTH: usize>(
    simd: S,
    (row_sums, x): (&VoteSums<WIDTH>, usize),
    known: (&[Pixel], &[u8]),
    out: &mut [Pixel],
) {
    let shares = eight(known.1, 0);
    if shares == [WHOLE; LANES] {
        return;
    }
    let shares = f32x8::from_fn(simd, |x| f32::from(shares[x])) / f32::from(WHOLE);
    let weights = f32x8::from_slice(simd, &row_sums[4][x..x + LANES]);
    let scales = (f32x8::splat(simd, 1.0) - shares) / weights;
    let (known, mut means): (i32x8<S>, _) =
        (load(simd, known.0, 0).bitcast(), i32x8::splat(simd, 0));
    for (channel, sums) in row_sums[..4].iter().enumerate() {
        let own: f32x8<S> = (known >> (8 * channel as u32) & 0xFF).to_float();
        let levels = f32x8::from_slice(simd, &sums[x..x + LANES]) * scales + own * shares + 0.5;
        let levels: i32x8<S> = levels.max(0.0).min(255.0).to_int();
        means |= levels << (8 * channel as u32);
    }
    let has_votes = shares.simd_lt(1.0) & weights.simd_gt(0.0);
    let means: [i32; LANES] = has_votes.select(means, load(simd, out, 0).bitcast()).into();
    match out.first_chunk_mut() {
        Some(all) => *all = means.map(i32::to_le_bytes),
        None => out.iter_mut().zip(means).for_each(|(out, mean)| *out = mean.to_le_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::random::Random;
    use crate::{Rect, Size};

    /// Noise in the upper half, and the extremes that could overflow a sum in the lower.
    fn images(seed: u64) -> (Grid<Pixel>, Grid<Pixel>, Grid<u8>) {
        let size = Size::new(13, 16);
        let bits = |x, y| Random::new(seed).keyed(x).keyed(y).bits().to_le_bytes();
        let working = |first: usize, extreme: u8| {
            let noise = |x, y| std::array::from_fn(|c| bits(x, y)[first + c] >> (seed % 6));
            Grid::from_fn(size, |x, y| if y < 8 { noise(x, y) } else { [extreme; 4] })
        };
        let weight = |x, y| if y < 8 { 1 + bits(y, x)[0] % MAX_WEIGHT } else { MAX_WEIGHT };
        (working(0, 255), working(4, 0), Grid::from_fn(size, weight))
    }

    /// This processor's best vectors, and those that every one of its family has.
    fn levels() -> [Level; 2] {
        [Level::new(), Level::baseline()]
    }

    #[test]
    fn the_distance_equals_a_plain_loop_and_is_the_same_at_every_level() {
        for seed in 0..60 {
            let (estimate, source, weights) = images(seed);
            let (x, y, max_shift) = (seed as usize % 7, seed as usize % 10, (seed % 4 * 5) as f32);
            let start = y * estimate.size().width + x;
            let [fit, portable] = levels().map(|level| {
                dispatch!(level, simd => Target::new(simd, (&estimate, &weights), start, max_shift).fit(&source, start))
            });
            assert_eq!(fit, portable);

            let mean = |value: &dyn Fn((usize, usize)) -> f64| {
                let points = || Rect::new(x, y, PATCH, PATCH).points();
                points().map(|at| f64::from(weights[at]) * value(at)).sum::<f64>()
                    / points().map(|at| f64::from(weights[at])).sum::<f64>()
            };
            let mut cost = 0.0;
            for c in 0..4 {
                let difference = |at| f64::from(estimate[at][c]) - f64::from(source[at][c]);
                let limit = if c < 3 { f64::from(max_shift) } else { 0.0 };
                let shift = mean(&difference).clamp(-limit, limit);
                assert!((f64::from(fit.shift[c]) - shift).abs() < 1e-4);
                cost += mean(&|at| (difference(at) - shift).powi(2));
            }
            assert!((f64::from(fit.cost) - cost).abs() <= 1e-5 * cost);
        }
    }

    #[test]
    fn a_vote_adds_one_shifted_and_weighted_row() {
        let (source, shift) = (images(0).0, [1.0, -2.0, 0.5, 0.0]);
        for level in levels() {
            let mut row_sums: VoteSums<12> = [[1.0; 12]; 5];
            dispatch!(level, simd => add_vote(simd, (source.values(), 3), shift, 0.5, (&mut row_sums, 2)));
            for (x, c) in Size::new(12, 5).frame().points() {
                let vote = || if c < 4 { f32::from(source[(x + 1, 0)][c]) + shift[c] } else { 1.0 };
                let added = if (2..2 + PATCH).contains(&x) { 0.5 * vote() } else { 0.0 };
                assert_eq!(row_sums[c][x], 1.0 + added);
            }
        }
    }
}
