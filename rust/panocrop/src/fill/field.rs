//! The matches of one level: for each target patch, the source that it copies.
//!
//! Targets stand on a lattice, and are stored in square blocks, only where there are any. The
//! blocks are coloured like a checkerboard, so that those of one colour can change in parallel
//! while they read their neighbours. That is what makes the result independent of the threads.

use std::ops::Range;

use rayon::prelude::*;

use super::kernel::{Fit, PATCH};
use super::sources::Point;
use crate::working_image::WHOLE;
use crate::{Grid, Rect, Size};

/// Lattice points along the side of a block.
pub(super) const BLOCK: usize = 8; // Frozen.

/// From a target to its source, in pixels.
pub(super) type Offset = (i32, i32);

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Match {
    pub offset: Offset,
    pub fit: Fit,
    /// The strength of its vote; positive.
    pub weight: f32,
    /// For how many searches it has stayed as it is.
    pub age: u8,
}

#[inline]
pub(super) fn moved((x, y): Point, (across, down): Offset) -> Point {
    (x.wrapping_add_signed(across as isize), y.wrapping_add_signed(down as isize))
}

#[inline]
pub(super) fn offset_between(target: Point, source: Point) -> Offset {
    (source.0 as i32 - target.0 as i32, source.1 as i32 - target.1 as i32)
}

/// Where patches stand: every `stride` pixels, and the last of each row and column at the frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lattice {
    pub frame: Size,
    pub stride: usize,
}

impl Lattice {
    pub fn size(self) -> Size {
        let count = |length: usize| (length - PATCH).div_ceil(self.stride) + 1;
        Size::new(count(self.frame.width), count(self.frame.height))
    }

    /// The top left pixel of the patch at a lattice point.
    #[inline]
    pub fn corner(self, (column, row): Point) -> Point {
        let at = |index: usize, length: usize| (index * self.stride).min(length - PATCH);
        (at(column, self.frame.width), at(row, self.frame.height))
    }

    /// The lattice points whose patches overlap `pixels`.
    pub fn covering(self, pixels: Rect) -> Rect {
        let span = |pixels: Range<usize>, length: usize, count: usize| {
            let first = (pixels.start + 1).saturating_sub(PATCH).div_ceil(self.stride);
            let reaches_last = pixels.end + PATCH > length;
            first..if reaches_last { count } else { pixels.end.div_ceil(self.stride) }
        };
        Rect::spanning(
            span(pixels.columns(), self.frame.width, self.size().width),
            span(pixels.rows(), self.frame.height, self.size().height),
        )
    }
}

#[derive(Debug, Clone)]
pub(super) struct Block {
    /// The lattice point of its first match.
    pub origin: Point,
    /// One bit for each match that belongs to a target.
    present: u64,
    pub matches: [Match; BLOCK * BLOCK],
}

impl Block {
    /// The index and the lattice point of each target, row by row.
    #[inline]
    pub fn targets(&self) -> impl DoubleEndedIterator<Item = (usize, Point)> + use<> {
        let (present, (column, row)) = (self.present, self.origin);
        (0..BLOCK * BLOCK)
            .filter(move |index| present >> index & 1 == 1)
            .map(move |index| (index, (column + index % BLOCK, row + index / BLOCK)))
    }

    #[inline]
    fn get(&self, (column, row): Point) -> Option<&Match> {
        let index = row % BLOCK * BLOCK + column % BLOCK;
        (self.present >> index & 1 == 1).then(|| &self.matches[index])
    }
}

/// The blocks of the other colour, as seen from a block that is being changed.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    slots: &'a Grid<Option<u32>>,
    blocks: &'a [Block],
}

impl Neighbours<'_> {
    /// The match at `point`, which is in `own` or just beside it, or outside the lattice.
    #[inline]
    pub fn get<'a>(&'a self, own: &'a Block, point: Point) -> Option<&'a Match> {
        let (column, row) = (point.0 / BLOCK, point.1 / BLOCK);
        if (column * BLOCK, row * BLOCK) == own.origin {
            return own.get(point);
        }
        let size = self.slots.size();
        let slot =
            (column < size.width && row < size.height).then(|| self.slots[(column, row)])??;
        self.blocks[slot as usize].get(point)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Field {
    pub lattice: Lattice,
    /// Where each block is among those of its colour.
    slots: Grid<Option<u32>>,
    colours: [Vec<Block>; 2],
}

impl Field {
    /// A field with a target wherever a patch overlaps a pixel of `area` that is not wholly known.
    /// `start` gives the first match of the target at a corner.
    pub fn new(
        lattice: Lattice,
        share: &Grid<u8>,
        area: Rect,
        start: impl Fn(Point) -> Match + Sync,
    ) -> Self {
        let has_gap = |first: Point, last: Point| {
            let (first, last) = (lattice.corner(first), lattice.corner(last));
            let patches = Rect::spanning(first.0..last.0 + PATCH, first.1..last.1 + PATCH);
            let patches = patches.intersection(area);
            let least = |row: &[u8]| row.iter().fold(WHOLE, |least, &share| least.min(share));
            !patches.is_empty() && share.view().part(patches).rows().any(|row| least(row) < WHOLE)
        };
        let (points, blocks) = (lattice.size().frame(), lattice.size().in_cells(BLOCK));
        let block = |index: usize| {
            let origin = (index % blocks.width * BLOCK, index / blocks.width * BLOCK);
            let points = Rect::new(origin.0, origin.1, BLOCK, BLOCK).intersection(points);
            has_gap(origin, (points.right() - 1, points.bottom() - 1)).then(|| {
                let matches = [Match::default(); BLOCK * BLOCK];
                let mut block = Block { origin, present: 0, matches };
                for point in points.points().filter(|&point| has_gap(point, point)) {
                    let index = point.1 % BLOCK * BLOCK + point.0 % BLOCK;
                    block.present |= 1 << index;
                    block.matches[index] = start(lattice.corner(point));
                }
                block
            })
        };
        let colours = [0, 1].map(|colour| {
            (0..blocks.area())
                .into_par_iter()
                .filter(|index| (index % blocks.width + index / blocks.width) % 2 == colour)
                .filter_map(block)
                .collect::<Vec<_>>()
        });
        let mut slots = Grid::new(blocks, None);
        for (slot, block) in colours.iter().flat_map(|blocks| blocks.iter().enumerate()) {
            slots[(block.origin.0 / BLOCK, block.origin.1 / BLOCK)] = Some(slot as u32);
        }
        Self { lattice, slots, colours }
    }

    /// The match at a lattice point, if a target stands there.
    #[inline]
    pub fn get(&self, point: Point) -> Option<&Match> {
        self.block((point.0 / BLOCK, point.1 / BLOCK))?.get(point)
    }

    #[inline]
    fn block(&self, (column, row): Point) -> Option<&Block> {
        Some(&self.colours[(column + row) % 2][self.slots[(column, row)]? as usize])
    }

    /// The corner and the match of every target.
    pub fn matches(&self) -> impl Iterator<Item = (Point, &Match)> {
        self.colours.iter().flatten().flat_map(move |block| {
            block.targets().map(move |(i, point)| (self.lattice.corner(point), &block.matches[i]))
        })
    }

    /// Whether a block with targets comes near enough to overlap `pixels`.
    pub fn reaches(&self, pixels: Rect) -> bool {
        self.lattice.covering(pixels).in_cells(BLOCK).points().any(|at| self.slots[at].is_some())
    }

    /// Calls `change` on every block: in parallel on one colour, and then on the other.
    pub fn update(&mut self, change: impl Fn(&mut Block, Neighbours<'_>) + Sync) {
        let [first, second] = &mut self.colours;
        let pass = |blocks: &mut [Block], others: &[Block]| {
            let neighbours = Neighbours { slots: &self.slots, blocks: others };
            blocks.par_iter_mut().for_each(|block| change(block, neighbours));
        };
        pass(first, second);
        pass(second, first);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn covering_finds_exactly_the_patches_that_overlap() {
        for stride in 1..=4 {
            let lattice = Lattice { frame: Size::new(21, 8), stride };
            for pixels in (0..21).flat_map(|x| (1..=21 - x).map(move |w| Rect::new(x, 3, w, 1))) {
                let overlapping = lattice.size().frame().points().filter(|&point| {
                    let (x, y) = lattice.corner(point);
                    !Rect::new(x, y, PATCH, PATCH).intersection(pixels).is_empty()
                });
                assert!(overlapping.eq(lattice.covering(pixels).points()), "{pixels} {lattice:?}");
            }
        }
    }
}
