//! The kernels, opened to the benchmarks. This is no part of the crate's interface.

use super::kernel::{self, LANES, Target, VoteSums, add_vote, vectorised};
use crate::Grid;
use crate::working_image::Pixel;

/// The side of a patch.
pub const PATCH: usize = kernel::PATCH;

/// The least distance from the first patch to those at `sources`.
pub fn distances(pixels: &Grid<Pixel>, weights: &Grid<u8>, sources: &[usize]) -> f32 {
    vectorised!(simd => {
        let (target, mut least) = (Target::new(simd, (pixels, weights), 0, 8.0), f32::MAX);
        for &source in sources {
            least = least.min(target.fit(pixels, source).cost);
        }
        least
    })
}

/// The votes of the patches at `sources` for one target.
pub fn votes(pixels: &Grid<Pixel>, sources: &[usize]) -> [VoteSums<LANES>; PATCH] {
    let mut rows = <[VoteSums<LANES>; PATCH]>::default();
    vectorised!(simd => for &source in sources {
        for (y, row_sums) in rows.iter_mut().enumerate() {
            let row = (pixels.values(), source + y * pixels.size().width);
            add_vote(simd, row, [1.5; 4], 0.3, (row_sums, 0));
        }
    });
    rows
}
