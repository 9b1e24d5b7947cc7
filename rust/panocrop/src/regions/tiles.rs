//! The picture as tiles with colour histograms, and the distance between two of them.

use rayon::prelude::*;

use crate::working_image::{WHOLE, WorkingImage};
use crate::{Rect, Size};

pub(crate) const BINS: usize = 16; // Frozen.

#[derive(Debug, Clone, Default)]
pub(crate) struct Tile {
    /// Known pixels in each bin of red, green and blue.
    pub histograms: [[u32; BINS]; 3],
    pub known: u32,
    pub has_missing: bool,
    cumulative: [[f32; BINS]; 3],
}

impl Tile {
    fn new(working: &WorkingImage, rect: Rect) -> Self {
        let mut tile = Self::default();
        for y in rect.rows() {
            let shares = &working.share.row(y)[rect.columns()];
            for (pixel, &share) in working.pixels.row(y)[rect.columns()].iter().zip(shares) {
                tile.has_missing |= share < WHOLE;
                for (histogram, &level) in tile.histograms.iter_mut().zip(pixel) {
                    histogram[usize::from(level) / (256 / BINS)] += u32::from(share > 0);
                }
            }
        }
        tile.known = tile.histograms[0].iter().sum();
        tile.cumulative = tile.histograms.map(|histogram| {
            let mut below = 0;
            histogram.map(|count| {
                below += count;
                below as f32 / tile.known.max(1) as f32
            })
        });
        tile
    }

    /// The earth mover's distance in bins, summed over the channels. In one dimension it is the
    /// area between the cumulative histograms.
    pub fn distance(&self, other: &Self) -> f32 {
        let (ours, theirs) = (self.cumulative.as_flattened(), other.cumulative.as_flattened());
        ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).sum()
    }
}

/// A grid of tiles stretched over the frame, numbered row by row, at whatever size it is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tiling(pub Size);

impl Tiling {
    pub fn count(self) -> usize {
        self.0.area()
    }

    #[inline]
    pub fn position(self, tile: usize) -> (usize, usize) {
        (tile % self.0.width, tile / self.0.width)
    }

    /// The tile that holds a pixel of a picture of `size`.
    pub fn tile_at(self, x: usize, y: usize, size: Size) -> usize {
        let (column, row) = size.under_centre((x, y), self.0);
        row * self.0.width + column
    }

    /// The pixels of a picture of `size` that `tile` holds; perhaps none, if the picture is small.
    pub fn rect(self, tile: usize, size: Size) -> Rect {
        let (x, y) = self.position(tile);
        let edge = |at: usize, cells, length: usize| (2 * at * length).div_ceil(cells) / 2;
        let span = |at, cells, length| edge(at, cells, length)..edge(at + 1, cells, length);
        Rect::spanning(span(x, self.0.width, size.width), span(y, self.0.height, size.height))
    }

    /// The tiles to the left, to the right, above and below, where there are any.
    pub fn neighbours(self, tile: usize) -> [Option<usize>; 4] {
        let ((x, y), Size { width, height }) = (self.position(tile), self.0);
        [
            (x > 0).then(|| tile - 1),
            (x + 1 < width).then(|| tile + 1),
            (y > 0).then(|| tile - width),
            (y + 1 < height).then(|| tile + width),
        ]
    }

    pub fn measure(self, working: &WorkingImage) -> Vec<Tile> {
        let tiles = (0..self.count()).into_par_iter();
        tiles.map(|tile| Tile::new(working, self.rect(tile, working.size()))).collect()
    }
}

/// A set of tiles that can be both listed and asked quickly.
#[derive(Debug, Clone, Default)]
pub(crate) struct TileSet {
    list: Vec<u32>,
    bits: Vec<u64>,
}

impl TileSet {
    pub fn new(tiling: Tiling) -> Self {
        Self { list: Vec::new(), bits: vec![0; tiling.count().div_ceil(64)] }
    }

    #[inline]
    pub fn insert(&mut self, tile: usize) {
        if !self.contains(tile) {
            self.bits[tile / 64] |= 1 << (tile % 64);
            self.list.push(tile as u32);
        }
    }

    #[inline]
    pub fn contains(&self, tile: usize) -> bool {
        self.bits[tile / 64] >> (tile % 64) & 1 == 1
    }

    /// The tiles in the order they were added.
    #[inline]
    pub fn list(&self) -> &[u32] {
        &self.list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_lies_in_the_rectangle_of_its_tile() {
        let tiling = Tiling(Size::new(7, 5));
        for size in [Size::new(100, 61), Size::new(7, 5), Size::new(3, 2)] {
            let rects = (0..tiling.count()).map(|tile| (tile, tiling.rect(tile, size)));
            assert_eq!(rects.clone().map(|(_, r)| r.size().area()).sum::<usize>(), size.area());
            for (tile, rect) in rects {
                assert!(rect.points().all(|(x, y)| tiling.tile_at(x, y, size) == tile));
            }
        }
    }

    #[test]
    fn moving_all_pixels_by_bins_costs_that_many() {
        let flat = |pixel| {
            let size = Size::new(4, 4);
            let (pixels, share) = (crate::Grid::new(size, pixel), crate::Grid::new(size, WHOLE));
            Tile::new(&WorkingImage { pixels, share }, size.frame())
        };
        assert_eq!(flat([0, 100, 200, 0]).distance(&flat([48, 100, 184, 9])), 3.0 + 0.0 + 1.0);
    }
}
