//! Learnt features of a finished fill. They know people, windows and cars from foliage and rock,
//! which no measure of edges does. They are not in the paper.
//!
//! The network is the first 16 blocks of MobileNetV2 (Sandler et al. 2018), as trained on ImageNet.
//! `panocrop.training.network` makes its file, and describes it.

mod layers;

use std::array::from_fn;
use std::sync::LazyLock;

use layers::{Activations, Block, LANES};

use crate::exposure::Tone;
use crate::geometry::Point;
use crate::math::bilinear::weights;
use crate::working_image::{Original, Pixel, WorkingImage};
use crate::{Grid, Picture, Size, View};

/// A whole picture is seen at this size, at which a rated square is 32 pixels wide.
pub(crate) const SEEN_PIXELS: usize = 173_000;

/// The channels of this block and of the last are the features. The last knows whole things, but
/// has only a quarter of the places.
const FINE_BLOCK: usize = 13;
const FINE: usize = 96;
const DEEP: usize = 160;
pub(crate) const COUNT: usize = FINE + DEEP;

/// The pixels from one place that has features to the next, in each of the two.
const STRIDES: [f64; 2] = [16.0, 32.0];

/// The channels going in, in the middle and coming out, and the stride. The first block takes the
/// colours of 3x3 pixels as its channels, and so holds the network's stem.
const BLOCKS: [([usize; 3], usize); 16] = [
    ([27, 32, 16], 1),
    ([16, 96, 24], 2),
    ([24, 144, 24], 1),
    ([24, 144, 32], 2),
    ([32, 192, 32], 1),
    ([32, 192, 32], 1),
    ([32, 192, 64], 2),
    ([64, 384, 64], 1),
    ([64, 384, 64], 1),
    ([64, 384, 64], 1),
    ([64, 384, FINE], 1),
    ([FINE, 576, FINE], 1),
    ([FINE, 576, FINE], 1),
    ([FINE, 576, DEEP], 2),
    ([DEEP, 960, DEEP], 1),
    ([DEEP, 960, DEEP], 1),
];

/// Of red, green and blue in ImageNet, in levels.
const MEANS: [f32; 3] = [123.675, 116.28, 103.53];
const DEVIATIONS: [f32; 3] = [58.395, 57.12, 57.375];

static NETWORK: LazyLock<[Block; BLOCKS.len()]> = LazyLock::new(|| {
    let numbers = include_bytes!("../../../models/network.bin").as_chunks::<2>().0;
    let widened = |[low, high]: [u8; 2]| f32::from_le_bytes([0, 0, low, high]);
    let mut groups = numbers.as_chunks::<LANES>().0.iter().map(|group| group.map(widened));
    BLOCKS.map(|(channels, stride)| Block::read(&mut groups, channels, stride))
});

pub(super) fn names() -> Vec<String> {
    let fine = (0..FINE).map(|channel| format!("network_{channel}"));
    fine.chain((0..DEEP).map(|channel| format!("network_deep_{channel}"))).collect()
}

/// What the network makes of a picture.
pub(crate) struct Embedding {
    features: [Activations; 2],
    seen: Size,
}

impl Embedding {
    /// Sees a `whole` picture at no more than so many `pixels`.
    pub fn new(whole: &Grid<Pixel>, pixels: usize) -> Self {
        let (size, row) = (whole.size(), vec![true; whole.size().width]);
        let picture = Picture::new(whole.values().as_flattened(), size, 4);
        let levels = Original {
            picture: picture.expect("a pixel has four samples"),
            known: View::repeating(&row, size.height),
            tone: Tone::of::<u8>(&[]),
            texture_gain: 0,
        };
        let seen = WorkingImage::at_most(levels, pixels).pixels;
        let through = |blocks: &[Block], input: &Activations| {
            blocks[1..].iter().fold(blocks[0].applied(input), |input, block| block.applied(&input))
        };
        let fine = through(&NETWORK[..FINE_BLOCK], &patches(&seen));
        let deep = through(&NETWORK[FINE_BLOCK..], &fine);
        Self { features: [fine, deep], seen: seen.size() }
    }

    /// The features at a point, which is given in shares of the width and the height.
    pub fn at(&self, (across, down): Point) -> [f32; COUNT] {
        let (mut sums, mut first) = ([0.0; COUNT], 0);
        for (features, stride) in self.features.iter().zip(STRIDES) {
            let place = |share: f64, length: usize| (share * length as f64 - 0.5) / stride;
            let point = (place(across, self.seen.width), place(down, self.seen.height));
            let count = features.groups * LANES;
            for ((x, y), weight) in weights(point, features.size()) {
                let values = &features.values.row(y).as_flattened()[x * count..][..count];
                let pairs = sums[first..].iter_mut().zip(values);
                pairs.for_each(|(sum, value)| *sum += weight as f32 * value);
            }
            first += count;
        }
        sums
    }
}

/// The 3x3 pixels around every other one, by colour and then by row. Beyond the picture they are 0.
fn patches(pixels: &Grid<Pixel>) -> Activations {
    let (full, size) = (pixels.size(), pixels.size().in_cells(2));
    let standard: [[f32; 256]; 3] =
        from_fn(|c| from_fn(|level| (level as f32 - MEANS[c]) / DEVIATIONS[c]));
    let values = Grid::from_rows(Size::new(2 * size.width, size.height), |v, row| {
        for (u, patch) in row.as_flattened_mut().chunks_exact_mut(2 * LANES).enumerate() {
            for tap in 0..9 {
                let (x, y) = ((2 * u + tap % 3).wrapping_sub(1), (2 * v + tap / 3).wrapping_sub(1));
                if x < full.width && y < full.height {
                    let pixel = pixels[(x, y)];
                    (0..3).for_each(|c| patch[9 * c + tap] = standard[c][usize::from(pixel[c])]);
                }
            }
        }
    });
    Activations { values, groups: 2 }
}
