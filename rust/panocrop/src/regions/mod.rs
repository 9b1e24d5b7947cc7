//! Restriction regions: where each part of the gap may copy from (section 4.1 of the paper).
//!
//! A segment grows from every known tile on the border through tiles of like colour. A missing
//! tile's region is the union of the segments that start near it. Unlike the paper, each step has
//! a small cost and the search stops early, so that it is not quadratic in the tiles.

mod tiles;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
pub(crate) use tiles::{BINS, Tile, TileSet, Tiling};

use crate::Size;
use crate::working_image::WorkingImage;

/// The side of a tile in a picture of [`TILED_PIXELS`]. Larger pictures have larger tiles.
const TILE: usize = 16; // Frozen.
const TILED_PIXELS: usize = 700_000; // Frozen.

/// A sliver of a picture gets long tiles, so that it has no more than any other.
const MOST_ACROSS: usize = 1024; // Frozen.

/// A segment holds the tiles within this distance of its seed, in histogram bins...
const SEGMENT_REACH: f32 = 5.0; // Frozen.
/// ...and at least this many.
const SEGMENT_TILES: usize = 32; // Frozen.
/// Added to each step, so that a segment of flat sky stays near its seed.
const STEP_COST: f32 = 0.1; // Frozen.

/// A region takes the segments whose seeds are at most this many times as far as the nearest.
const SEED_REACH: f32 = 1.5; // Frozen.

#[derive(Debug)]
pub(crate) struct Regions {
    pub tiling: Tiling,
    pub tiles: Vec<Tile>,
    /// The tiles of each segment, its seed first.
    pub segments: Vec<Vec<u32>>,
    /// The region of every tile that has or touches a missing pixel.
    pub regions: Vec<Option<Region>>,
}

#[derive(Debug)]
pub(crate) struct Region {
    pub segments: Vec<u32>,
    pub tiles: TileSet,
}

impl Regions {
    /// How a picture of `size` is tiled.
    pub fn tiling(size: Size) -> Tiling {
        let Size { width, height } = size.at_most(TILED_PIXELS).in_cells(TILE);
        Tiling(Size::new(width.min(MOST_ACROSS), height.min(MOST_ACROSS)))
    }

    /// `working` shows the picture at any size with a few pixels to a tile.
    pub fn new(working: &WorkingImage, tiling: Tiling) -> Self {
        let tiles = tiling.measure(working);
        let near_gap = |tile: usize| {
            let mut around = tiling.neighbours(tile).into_iter().flatten().chain([tile]);
            around.any(|tile| tiles[tile].has_missing)
        };
        let touches_gap = |tile: usize| {
            let mut around = tiling.neighbours(tile).into_iter().flatten();
            tiles[tile].has_missing || around.any(|tile| tiles[tile].known == 0)
        };
        let steps = steps(&tiles, tiling);
        let segments: Vec<_> = (0..tiles.len())
            .into_par_iter()
            .filter(|&tile| tiles[tile].known > 0 && touches_gap(tile))
            .map(|seed| segment(seed, &steps))
            .collect();
        let seeds: Vec<_> =
            segments.iter().map(|tiles| tiling.position(tiles[0] as usize)).collect();
        let regions = (0..tiles.len())
            .into_par_iter()
            .map(|tile| near_gap(tile).then(|| region(tile, &seeds, &segments, tiling)))
            .collect();
        Self { tiling, tiles, segments, regions }
    }
}

/// For each tile, its known neighbours and what it costs to step there.
fn steps(tiles: &[Tile], tiling: Tiling) -> Vec<[Option<(u32, f32)>; 4]> {
    let step = |from: usize, to: usize| {
        (tiles[to].known > 0).then(|| (to as u32, tiles[from].distance(&tiles[to]) + STEP_COST))
    };
    (0..tiles.len())
        .into_par_iter()
        .map(|from| tiling.neighbours(from).map(|to| step(from, to?)))
        .collect()
}

/// Dijkstra's algorithm from `seed`.
fn segment(seed: usize, steps: &[[Option<(u32, f32)>; 4]]) -> Vec<u32> {
    let mut distances = vec![f32::INFINITY; steps.len()];
    distances[seed] = 0.0;
    // Positive floats sort as their bits do.
    let entry =
        |distance: f32, tile: u32| Reverse(u64::from(distance.to_bits()) << 32 | u64::from(tile));
    let mut queue = BinaryHeap::from([entry(0.0, seed as u32)]);
    let mut tiles = Vec::new();
    while let Some(Reverse(next)) = queue.pop() {
        let (distance, tile) = (f32::from_bits((next >> 32) as u32), next as u32);
        if distance > distances[tile as usize] {
            continue;
        }
        if distance >= SEGMENT_REACH && tiles.len() >= SEGMENT_TILES {
            break;
        }
        tiles.push(tile);
        for (neighbour, cost) in steps[tile as usize].into_iter().flatten() {
            if distance + cost < distances[neighbour as usize] {
                distances[neighbour as usize] = distance + cost;
                queue.push(entry(distance + cost, neighbour));
            }
        }
    }
    tiles
}

fn region(tile: usize, seeds: &[(usize, usize)], segments: &[Vec<u32>], tiling: Tiling) -> Region {
    let (x, y) = tiling.position(tile);
    let squares = seeds.iter().map(|seed| seed.0.abs_diff(x).pow(2) + seed.1.abs_diff(y).pow(2));
    let reach = squares.clone().min().unwrap_or(0).max(1) as f32 * SEED_REACH * SEED_REACH;
    let mut region = Region { segments: Vec::new(), tiles: TileSet::new(tiling) };
    for (index, _) in squares.enumerate().filter(|&(_, square)| square as f32 <= reach) {
        region.segments.push(index as u32);
        segments[index].iter().for_each(|&tile| region.tiles.insert(tile as usize));
    }
    region
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{ragged, scene};
    use crate::working_image::Original;

    #[test]
    fn a_gap_in_the_sky_copies_from_sky_and_one_in_the_ground_from_ground() {
        let size = Size::new(480, 320);
        let (image, known) = (scene::<u8>(size, 3), ragged(size));
        let working = WorkingImage::at_most(
            Original::new(&crate::Panorama::new(image.picture(), known.view()).unwrap(), 4),
            usize::MAX,
        );
        let found = Regions::new(&working, Regions::tiling(size));
        let in_sky = |tile: usize| found.tiling.position(tile).1 < found.tiling.0.height / 2;
        for (tile, _) in found.tiles.iter().enumerate().filter(|(_, tile)| tile.has_missing) {
            let sources = found.regions[tile].as_ref().unwrap().tiles.list();
            assert!(sources.len() >= SEGMENT_TILES);
            assert!(sources.iter().all(|&source| found.tiles[source as usize].known > 0));
            assert!(sources.iter().all(|&source| in_sky(source as usize) == in_sky(tile)));
        }
    }
}
