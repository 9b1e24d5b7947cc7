//! The kernels, opened to the benchmarks. This is no part of the crate's interface.

use super::kernel::{self, LANES, Target, VoteSums, add_vote};
use crate::Grid;
use crate::math::simd::{Simd, Vectorised, vectorised};
use crate::working_image::Pixel;

/// The side of a patch.
pub const PATCH: usize = kernel::PATCH;

/// The least distance from the first patch to those at `sources`.
pub fn distances(pixels: &Grid<Pixel>, weights: &Grid<u8>, sources: &[usize]) -> f32 {
    struct Distances<'a>(&'a Grid<Pixel>, &'a Grid<u8>, &'a [usize]);
    impl Vectorised for Distances<'_> {
        type Output = f32;

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> f32 {
            let (target, mut least) = (Target::new(simd, (self.0, self.1), 0, 8.0), f32::MAX);
            for &source in self.2 {
                least = least.min(target.fit(self.0, source).cost);
            }
            least
        }
    }
    vectorised(Distances(pixels, weights, sources))
}

/// The votes of the patches at `sources` for one target.
pub fn votes(pixels: &Grid<Pixel>, sources: &[usize]) -> [VoteSums<LANES>; PATCH] {
    struct Votes<'a>(&'a Grid<Pixel>, &'a [usize]);
    impl Vectorised for Votes<'_> {
        type Output = [VoteSums<LANES>; PATCH];

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let mut rows = Self::Output::default();
            for &source in self.1 {
                for (y, row_sums) in rows.iter_mut().enumerate() {
                    let row = (self.0.values(), source + y * self.0.size().width);
                    add_vote(simd, row, [1.5; 4], 0.3, (row_sums, 0));
                }
            }
            rows
        }
    }
    vectorised(Votes(pixels, sources))
}
