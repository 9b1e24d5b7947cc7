//! The paper's features of a restriction region (section 5): statistics of the colours and edges
//! of its segments, averaged by their sizes.

use rayon::prelude::*;

use super::features::{Group, MapPixel};
use super::names::{joined, measures, plain, prefixed};
use crate::math::edges::{ORIENTATIONS, edges};
use crate::regions::{BINS, Regions, Tiling};
use crate::working_image::WorkingImage;

/// Lengths fall into bins that double: 1, 2 to 3, 4 to 7, and so on.
const LENGTHS: usize = 8;

measures! { struct Histograms { red, green, blue, orientation, contour, line } }
measures! { struct Statistics { entropy, mean, deviation } }
measures! { struct Shares { edge_density, region_area } }

const COUNT: usize = Histograms::NAMES.len() * Statistics::NAMES.len() + Shares::NAMES.len();

type Counts = Histograms<[u32; BINS]>;

/// The statistics of each histogram.
type Described = [[f32; Statistics::NAMES.len()]; Histograms::NAMES.len()];

pub(super) struct Segments {
    tiling: Tiling,
    /// The features of each tile's region; zeros where it has none.
    of_tiles: Vec<[f32; COUNT]>,
}

impl Segments {
    pub fn new(working: &WorkingImage, regions: &Regions) -> Self {
        let tiles = histograms(working, regions);
        let known = |tiles: &[u32]| {
            tiles.iter().map(|&t| regions.tiles[t as usize].known).sum::<u32>() as f32
        };
        let segments: Vec<_> = regions
            .segments
            .par_iter()
            .map(|segment| (describe(segment, &tiles), known(segment)))
            .collect();
        let of_tiles = regions.regions.par_iter().map(|region| {
            let Some(region) = region else { return [0.0; COUNT] };
            let parts = region.segments.iter().map(|&index| &segments[index as usize]);
            let total: f32 = parts.clone().map(|(_, size)| size).sum();
            let (mut means, mut edge_density) = (Described::default(), 0.0);
            for ((statistics, density), size) in parts {
                let sums = means.as_flattened_mut().iter_mut().zip(statistics.as_flattened());
                sums.for_each(|(mean, value)| *mean += value * size / total);
                edge_density += density * size / total;
            }
            let region_area = known(region.tiles.list()) / working.size().area() as f32;
            joined(&[means.as_flattened(), &Shares { edge_density, region_area }.values()])
        });
        Self { tiling: regions.tiling, of_tiles: of_tiles.collect() }
    }
}

impl Group for Segments {
    fn names() -> Vec<String> {
        [prefixed(Histograms::NAMES, Statistics::NAMES), plain(Shares::NAMES)].concat()
    }

    fn describe(&self, MapPixel { at: (x, y), size, .. }: MapPixel, values: &mut Vec<f32>) {
        values.extend(self.of_tiles[self.tiling.tile_at(x, y, size)]);
    }
}

fn histograms(working: &WorkingImage, regions: &Regions) -> Vec<Counts> {
    const { assert!(ORIENTATIONS <= BINS && LENGTHS <= BINS) };
    let colours = |[red, green, blue]: [_; 3]| Counts { red, green, blue, ..Counts::default() };
    let mut tiles: Vec<_> = regions.tiles.iter().map(|tile| colours(tile.histograms)).collect();
    let bin = |length: usize| (length.ilog2() as usize).min(LENGTHS - 1);
    for edge in edges(&working.lumas()) {
        let tile = &mut tiles[regions.tiling.tile_at(edge.x, edge.y, working.size())];
        tile.orientation[edge.orientation] += 1;
        tile.contour[bin(edge.contour)] += 1;
        tile.line[bin(edge.line)] += 1;
    }
    tiles
}

/// The statistics of each histogram of a segment, and the share of its pixels that are edges.
fn describe(segment: &[u32], tiles: &[Counts]) -> (Described, f32) {
    let mut sums = Counts::default().values();
    for &tile in segment {
        let counts = tiles[tile as usize].values();
        let sums = sums.as_flattened_mut().iter_mut();
        sums.zip(counts.as_flattened()).for_each(|(sum, count)| *sum += count);
    }
    let Counts { red, orientation, .. } = sums.into();
    let [pixels, edges] = [red, orientation].map(|counts| counts.iter().sum::<u32>() as f32);
    (sums.map(|histogram| statistics(histogram).values()), edges / pixels)
}

/// Entropy, mean and standard deviation, in bins.
fn statistics(histogram: [u32; BINS]) -> Statistics {
    let total = histogram.iter().sum::<u32>() as f32;
    let shares = (histogram.iter().enumerate().filter(|(_, count)| **count > 0))
        .map(|(bin, &count)| (bin as f32, count as f32 / total));
    let mean: f32 = shares.clone().map(|(bin, share)| bin * share).sum();
    let variance: f32 = shares.clone().map(|(bin, share)| (bin - mean).powi(2) * share).sum();
    let entropy = shares.map(|(_, share)| -share * share.log2()).sum();
    Statistics { entropy, mean, deviation: variance.sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_equal_bins_have_one_bit() {
        let histogram = std::array::from_fn(|bin| if bin == 2 || bin == 8 { 5 } else { 0 });
        assert_eq!(statistics(histogram).values(), [1.0, 5.0, 3.0]);
        assert_eq!(statistics([0; BINS]).values(), [0.0; 3]);
    }
}
