//! Probes: short lines of sight across the boundary between a gap and the picture.

use rayon::prelude::*;

use crate::{Size, View};

/// The way into the picture from the top, the bottom, the left and the right of the frame.
const HEADINGS: [(isize, isize); 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];

/// A place where a row or a column enters the picture.
#[derive(Debug, Clone, Copy)]
pub(super) struct Probe {
    /// The first pixel of the picture.
    pub x: usize,
    pub y: usize,
    /// The side of the frame from which it looks, as an index into [`HEADINGS`].
    pub side: usize,
}

impl Probe {
    /// The probe that starts on the frame's edge, so many pixels `along` a side.
    pub fn from_side(size: Size, side: usize, along: usize) -> Self {
        let (x, y) =
            [(along, 0), (along, size.height - 1), (0, along), (size.width - 1, along)][side];
        Self { x, y, side }
    }

    /// All the probes that start on one side.
    pub fn along(size: Size, side: usize) -> impl Iterator<Item = Self> {
        (0..length_and_depth(size, side).0).map(move |along| Self::from_side(size, side, along))
    }

    /// The pixel so far `ahead` and `aside`, or the nearest one in the frame.
    pub fn beside(self, size: Size, ahead: isize, aside: isize) -> (usize, usize) {
        let (dx, dy) = HEADINGS[self.side];
        let x = self.x.saturating_add_signed(dx * ahead + dy * aside);
        let y = self.y.saturating_add_signed(dy * ahead + dx * aside);
        (x.min(size.width - 1), y.min(size.height - 1))
    }

    /// The pixel so far `ahead`, if it is in the frame.
    pub fn point(self, size: Size, ahead: usize) -> Option<(usize, usize)> {
        let (dx, dy) = HEADINGS[self.side];
        let x = self.x.checked_add_signed(dx * ahead as isize).filter(|&x| x < size.width)?;
        let y = self.y.checked_add_signed(dy * ahead as isize).filter(|&y| y < size.height)?;
        Some((x, y))
    }

    /// The pixels ahead, as far as the other side of the frame.
    pub fn path(self, size: Size) -> impl Iterator<Item = (usize, usize)> {
        (0..).map_while(move |ahead| self.point(size, ahead))
    }
}

/// The length of a side of the frame, and the distance to the opposite one.
pub(super) fn length_and_depth(size: Size, side: usize) -> (usize, usize) {
    if side < 2 { (size.width, size.height) } else { (size.height, size.width) }
}

/// The probes into what is `known`, on at most so many `lines` each way.
pub(super) fn probes(known: View<'_, bool>, lines: usize) -> impl ParallelIterator<Item = Probe> {
    let Size { width, height } = known.size();
    let (across, down) = (width.div_ceil(lines), height.div_ceil(lines));
    (0..height).into_par_iter().flat_map_iter(move |y| {
        let row = known.row(y);
        let vertical = differences(row, known.row(y.saturating_sub(1)));
        let vertical = vertical.filter(move |x| x % across == 0).map(move |x| match row[x] {
            true => Probe { x, y, side: 0 },
            false => Probe { x, y: y - 1, side: 1 },
        });
        let horizontal = differences(row, if y % down == 0 { &row[1..] } else { &[] });
        vertical.chain(horizontal.map(move |x| match row[x] {
            true => Probe { x, y, side: 3 },
            false => Probe { x: x + 1, y, side: 2 },
        }))
    })
}

/// Where two rows differ. Whole blocks are compared at once.
fn differences(a: &[bool], b: &[bool]) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 256;
    let blocks = a.chunks(BLOCK).zip(b.chunks(BLOCK)).enumerate().filter(|(_, (a, b))| a != b);
    blocks.flat_map(|(block, (a, b))| {
        (0..b.len()).filter(move |&at| a[at] != b[at]).map(move |at| block * BLOCK + at)
    })
}
