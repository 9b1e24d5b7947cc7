//! The paper's features of a restriction region (section 5): statistics of the colours and edges
//! of its segments, averaged by their sizes.

use rayon::prelude::*;

use crate::math::edges::{ORIENTATIONS, edges};
use crate::regions::{BINS, Regions};
use crate::working_image::WorkingImage;

/// Lengths fall into bins that double: 1, 2 to 3, 4 to 7, and so on.
const LENGTHS: usize = 8;

const HISTOGRAMS: [&str; 6] = ["red", "green", "blue", "orientation", "contour", "line"];
const STATISTICS: [&str; 3] = ["entropy", "mean", "deviation"];
pub(super) const COUNT: usize = HISTOGRAMS.len() * STATISTICS.len() + 2;

pub(super) fn names() -> impl Iterator<Item = String> {
    let statistics = |histogram| STATISTICS.map(|statistic| format!("{histogram}_{statistic}"));
    HISTOGRAMS.into_iter().flat_map(statistics).chain(["edge_density".into(), "region_area".into()])
}

/// The histograms of some tiles, in the order of [`HISTOGRAMS`].
type Histograms = [[u32; BINS]; HISTOGRAMS.len()];

/// The features of each tile's region; zeros where it has none.
pub(super) fn features(working: &WorkingImage, regions: &Regions) -> Vec<[f32; COUNT]> {
    let tiles = histograms(working, regions);
    let known =
        |tiles: &[u32]| tiles.iter().map(|&t| regions.tiles[t as usize].known).sum::<u32>() as f32;
    let segments: Vec<_> = regions
        .segments
        .par_iter()
        .map(|segment| (describe(segment, &tiles), known(segment)))
        .collect();
    (regions.regions.par_iter())
        .map(|region| {
            let mut features = [0.0; COUNT];
            let Some(region) = region else { return features };
            let parts = region.segments.iter().map(|&index| &segments[index as usize]);
            let total: f32 = parts.clone().map(|(_, size)| size).sum();
            for (values, size) in parts {
                features.iter_mut().zip(values).for_each(|(mean, v)| *mean += v * size / total);
            }
            features[COUNT - 1] = known(region.tiles.list()) / working.size().area() as f32;
            features
        })
        .collect()
}

fn histograms(working: &WorkingImage, regions: &Regions) -> Vec<Histograms> {
    const { assert!(ORIENTATIONS <= BINS && LENGTHS <= BINS) };
    let mut tiles = vec![Histograms::default(); regions.tiles.len()];
    for (histograms, tile) in tiles.iter_mut().zip(&regions.tiles) {
        histograms[..3].copy_from_slice(&tile.histograms);
    }
    let bin = |length: usize| (length.ilog2() as usize).min(LENGTHS - 1);
    for edge in edges(&working.lumas()) {
        let [.., orientations, contours, lines] =
            &mut tiles[regions.tiling.tile_at(edge.x, edge.y, working.size())];
        orientations[edge.orientation] += 1;
        contours[bin(edge.contour)] += 1;
        lines[bin(edge.line)] += 1;
    }
    tiles
}

fn describe(segment: &[u32], tiles: &[Histograms]) -> [f32; COUNT - 1] {
    let mut sums = Histograms::default();
    for &tile in segment {
        let counts = tiles[tile as usize].as_flattened();
        sums.as_flattened_mut().iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
    let [pixels, _, _, edges, ..] = sums.map(|histogram| histogram.iter().sum::<u32>() as f32);
    let mut features = [edges / pixels; COUNT - 1];
    features[..COUNT - 2].copy_from_slice(sums.map(statistics).as_flattened());
    features
}

/// Entropy, mean and standard deviation, in bins.
fn statistics(histogram: [u32; BINS]) -> [f32; 3] {
    let total = histogram.iter().sum::<u32>() as f32;
    let shares = (histogram.iter().enumerate().filter(|(_, count)| **count > 0))
        .map(|(bin, &count)| (bin as f32, count as f32 / total));
    let mean: f32 = shares.clone().map(|(bin, share)| bin * share).sum();
    let variance: f32 = shares.clone().map(|(bin, share)| (bin - mean).powi(2) * share).sum();
    [shares.map(|(_, share)| -share * share.log2()).sum(), mean, variance.sqrt()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_equal_bins_have_one_bit() {
        let histogram = std::array::from_fn(|bin| if bin == 2 || bin == 8 { 5 } else { 0 });
        assert_eq!(statistics(histogram), [1.0, 5.0, 3.0]);
        assert_eq!(statistics([0; BINS]), [0.0; 3]);
    }
}
