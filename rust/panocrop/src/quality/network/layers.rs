//! The arithmetic of the network: inverted residual blocks, computed a row at a time so that their
//! wide middles stay in the cache.

use std::array::from_fn;

use fearless_simd::{f32x16, prelude::*};
use rayon::prelude::*;

use crate::math::simd::{Simd, Vectorised, vectorised};
use crate::{Grid, Size};

pub(super) const LANES: usize = 16;

/// Channels come in groups.
pub(super) type Group = [f32; LANES];

/// Pixels that are multiplied at once. Their sums just fit AVX2's registers.
const RUN: usize = 6;

const TAPS: usize = 9;

/// The groups of channels of each pixel lie side by side in a row.
pub(super) struct Activations {
    pub values: Grid<Group>,
    pub groups: usize,
}

impl Activations {
    pub fn size(&self) -> Size {
        Size::new(self.values.size().width / self.groups, self.values.size().height)
    }
}

struct Layer {
    biases: Vec<Group>,
    /// For each group of outputs, the weights of each input or tap.
    weights: Vec<Group>,
}

/// Widens each pixel, filters each channel over 3x3 pixels, and narrows each pixel again.
pub(super) struct Block {
    widen: Layer,
    filter: Layer,
    narrow: Layer,
    stride: usize,
    /// Whether its input is added to its output.
    is_residual: bool,
}

impl Block {
    /// Takes the weights of a block with so many channels going in, in the middle, and coming out.
    pub fn read(
        weights: &mut impl Iterator<Item = Group>,
        [inputs, wide, outputs]: [usize; 3],
        stride: usize,
    ) -> Self {
        let mut layer = |taps: usize, outputs: usize| Layer {
            biases: weights.take(outputs.div_ceil(LANES)).collect(),
            weights: weights.take(outputs.div_ceil(LANES) * taps).collect(),
        };
        let widen = layer(inputs.next_multiple_of(LANES), wide);
        let (filter, narrow) = (layer(TAPS, wide), layer(wide, outputs));
        Self { widen, filter, narrow, stride, is_residual: stride == 1 && inputs == outputs }
    }

    pub fn applied(&self, input: &Activations) -> Activations {
        let (size, groups) = (input.size().in_cells(self.stride), self.narrow.biases.len());
        let mut values = Grid::new(Size::new(size.width * groups, size.height), [0.0; LANES]);
        // Bands widen some rows twice, and give the same numbers however they are cut.
        let rows = size.height.div_ceil(rayon::current_num_threads());
        let bands = values.values_mut().par_chunks_mut(rows * size.width * groups).enumerate();
        bands
            .for_each(|(n, output)| vectorised(Band { block: self, input, top: n * rows, output }));
        Activations { values, groups }
    }
}

struct Band<'a> {
    block: &'a Block,
    input: &'a Activations,
    top: usize,
    output: &'a mut [Group],
}

impl Vectorised for Band<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { block, input, top, output } = self;
        let (Size { width, height }, wide) = (input.size(), block.widen.biases.len());
        let columns = width.div_ceil(block.stride);
        // Three widened rows take turns. They count from a frame of zeros, a pixel wide.
        let mut widened: [_; 3] = from_fn(|_| vec![[0.0; LANES]; (width + 2) * wide]);
        let (mut filtered, mut next) = (vec![[0.0; LANES]; columns * wide], top * block.stride);
        for (y, row) in (top..).zip(output.chunks_mut(columns * block.narrow.biases.len())) {
            let first = y * block.stride;
            for framed in next..first + 3 {
                let inner = &mut widened[framed % 3][wide..][..width * wide];
                match (1..=height).contains(&framed) {
                    true => block.widen.mix::<S, true>(simd, input.values.row(framed - 1), inner),
                    false => inner.fill([0.0; LANES]),
                }
            }
            next = first + 3;
            let rows = [0, 1, 2].map(|down| &widened[(first + down) % 3][..]);
            block.filter.filter(simd, rows, block.stride, &mut filtered);
            block.narrow.mix::<S, false>(simd, &filtered, row);
            if block.is_residual {
                let own = input.values.row(y).as_flattened();
                row.as_flattened_mut().iter_mut().zip(own).for_each(|(to, value)| *to += value);
            }
        }
    }
}

impl Layer {
    /// A 1x1 convolution of a row, with ReLU6 if it is `CLIPPED`.
    #[inline(always)]
    fn mix<S: Simd, const CLIPPED: bool>(&self, simd: S, input: &[Group], output: &mut [Group]) {
        let (groups, count) = (self.biases.len(), self.weights.len() / self.biases.len());
        for (pixels, outputs) in
            input.as_flattened().chunks(RUN * count).zip(output.chunks_mut(RUN * groups))
        {
            // A short run repeats its last pixel.
            let last = outputs.len() / groups - 1;
            let pixels: [_; RUN] = from_fn(|n| &pixels[n.min(last) * count..][..count]);
            for (group, weights) in self.weights.chunks_exact(count).enumerate() {
                let mut sums = [load(simd, &self.biases[group]); RUN];
                for (input, weights) in weights[..count].iter().enumerate() {
                    let weights = load(simd, weights);
                    for (sum, pixel) in sums.iter_mut().zip(pixels) {
                        *sum += weights * pixel[input];
                    }
                }
                for (n, sum) in sums.into_iter().enumerate() {
                    outputs[n.min(last) * groups + group] =
                        if CLIPPED { clipped(sum) } else { sum.into() };
                }
            }
        }
    }

    /// A 3x3 convolution of each channel alone, with ReLU6.
    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, rows: [&[Group]; 3], stride: usize, output: &mut [Group]) {
        let (groups, weights) = (self.biases.len(), self.weights.as_chunks::<TAPS>().0);
        for (x, pixel) in output.chunks_exact_mut(groups).enumerate() {
            let taps: [_; TAPS] =
                from_fn(|tap| &rows[tap / 3][(x * stride + tap % 3) * groups..][..groups]);
            for group in 0..groups {
                let mut sum = load(simd, &self.biases[group]);
                for (tap, weights) in taps.iter().zip(&weights[group]) {
                    sum += load(simd, weights) * load(simd, &tap[group]);
                }
                pixel[group] = clipped(sum);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, group: &Group) -> f32x16<S> {
    (*group).simd_into(simd)
}

#[inline(always)]
fn clipped<S: Simd>(sum: f32x16<S>) -> Group {
    sum.max(0.0).min(6.0).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// One channel of a layer's output, for the values that its weights apply to.
    fn plain(layer: &Layer, channel: usize, values: impl Fn(usize) -> f32) -> f32 {
        let (count, lane) = (layer.weights.len() / layer.biases.len(), channel % LANES);
        let weight = |input: usize| layer.weights[channel / LANES * count + input][lane];
        (0..count).fold(layer.biases[channel / LANES][lane], |sum, n| sum + weight(n) * values(n))
    }

    #[test]
    fn a_block_is_three_plain_convolutions() {
        let mut random = Random::new(1);
        let mut groups =
            std::iter::repeat_with(|| from_fn(|_| random.below(99) as f32 / 99.0 - 0.5));
        for (size, stride) in [((7, 5), 1), ((13, 9), 2), ((4, 6), 2), ((1, 1), 1)] {
            let (size, block) =
                (Size::new(size.0, size.1), Block::read(&mut groups, [16, 32, 16], stride));
            let values =
                Grid::from_values(groups.by_ref().take(size.area()).collect(), size).unwrap();
            let input = Activations { values, groups: 1 };
            let widened = |x: usize, y: usize, c| match x < size.width && y < size.height {
                true => plain(&block.widen, c, |n| input.values[(x, y)][n]).clamp(0.0, 6.0),
                false => 0.0,
            };
            let expected = Grid::from_fn(size.in_cells(stride), |x, y| -> Group {
                let near = |at: usize, step: usize| (at * stride + step).wrapping_sub(1);
                let filtered = |c| {
                    let tap = |n: usize| widened(near(x, n % 3), near(y, n / 3), c);
                    plain(&block.filter, c, tap).clamp(0.0, 6.0)
                };
                let own = |c: usize| if stride == 1 { input.values[(x, y)][c] } else { 0.0 };
                from_fn(|c| plain(&block.narrow, c, filtered) + own(c))
            });
            assert_eq!(block.applied(&input).values, expected);
        }
    }
}
