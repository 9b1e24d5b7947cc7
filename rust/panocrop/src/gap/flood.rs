//! The extent of a border: its flat core, and the ringing between that and the picture.
//!
//! A plain threshold either stops at the ringing or leaks into shadows. Ringing is near the core
//! and small beside the step that causes it, so only there is the threshold raised.

use std::ops::Range;

use super::boundary::RINGING_REACH;
use super::grow;
use crate::math::components::remove_small_components;
use crate::{Grid, Progress, Result, View};

/// The side of the squares of which the core is made. Larger keeps it out of shadows with stray
/// black pixels; smaller follows narrower notches.
const CELL: usize = 4;

/// The smallest core that counts when it is enclosed, in cells.
const ENCLOSED_CELLS: usize = 2;

/// Within how many cells the step that makes a pixel ring lies: one block of a JPEG.
const STEP_REACH: usize = 2;

/// Ringing stays below this share of its step. Higher leaks into shadows beside highlights.
const RINGING_SHARE: f32 = 0.35;

/// Up to twice as far from a step only chroma rings, and it is so many times lower than the step.
const CHROMA_RINGING: u8 = 40;

/// The highest ringing, given the typical ripple: so many times that, and this much more.
const RINGING_PEAK: (u8, u8) = (2, 6);

/// Beside a step this high, a narrow notch is followed although it is nowhere flat.
const STRONG_STEP: u8 = 96;

/// In such a notch, ripples are at least so many times lower than the step.
const NOTCH_RIPPLE: u8 = 8;

/// A border too thin for a core must run this far along the frame's edge.
const SLIVER: usize = 24;

/// A picture of levels, surveyed for a border whose own level is `floor` at most.
pub(super) struct Flood<'a> {
    levels: View<'a, u8>,
    floor: u8,
    /// The cells that are surely border.
    core: Grid<bool>,
    /// The cells that are too far from those, and from the frame's edge, to hold ringing.
    remote: Grid<bool>,
    /// How far the levels around each cell rise above the floor.
    steps: Grid<u8>,
    /// The same within twice the distance.
    far_steps: Grid<u8>,
}

impl<'a> Flood<'a> {
    /// Flat areas count if they touch the frame's edge, or anywhere if `enclosed`.
    pub fn new(
        levels: View<'a, u8>,
        floor: u8,
        enclosed: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let peaks = of_cells(levels, u8::max).view().map(|peak| peak.saturating_sub(floor));
        let troughs = of_cells(levels, u8::min);
        let steps = highest_around(&peaks);
        let cells = peaks.size();
        let mut core = Grid::from_fn(cells, |x, y| {
            let (peak, step) = (peaks[(x, y)], steps[(x, y)]);
            peak == 0
                || troughs[(x, y)] <= floor && step >= STRONG_STEP && peak <= step / NOTCH_RIPPLE
        });
        let inner = |x, y| x > 0 && y > 0 && x + 1 < cells.width && y + 1 < cells.height;
        remove_small_components(&mut core, ENCLOSED_CELLS, |run| {
            match inner(run.x, run.y) && inner(run.right() - 1, run.y) {
                true if enclosed => run.points().filter(|&cell| peaks[cell] == 0).count(),
                true => 0,
                false => ENCLOSED_CELLS,
            }
        });
        let apart = Grid::from_fn(cells, |x, y| inner(x, y) && !core[(x, y)]);
        let remote = grow(apart.view(), RINGING_REACH / CELL, progress)?;
        Ok(Self { levels, floor, core, remote, far_steps: highest_around(&steps), steps })
    }

    /// The pixels of the border, given the typical height of its ripples.
    pub fn gap(&self, ripple: u8, progress: &Progress) -> Result<Grid<bool>> {
        let size = self.levels.size();
        let (times, more) = RINGING_PEAK;
        let ringing =
            if ripple > 0 { ripple.saturating_mul(times).saturating_add(more) } else { 0 };
        // For each cell, the level from which a pixel is picture.
        let limits = Grid::from_fn(self.core.size(), |x, y| {
            let step = self.steps[(x, y)];
            let chroma = self.far_steps[(x, y)] / CHROMA_RINGING;
            let rise = match self.remote[(x, y)] {
                false => ringing.min(chroma.max((f32::from(step) * RINGING_SHARE) as u8)),
                true if step >= STRONG_STEP => 0,
                true => return 0,
            };
            self.floor + rise + 1
        });
        let mut gap = Grid::from_rows(size, |y, row| {
            let cells = row.chunks_mut(CELL).zip(self.levels.row(y).chunks(CELL));
            for ((gap, levels), &limit) in cells.zip(limits.row(y / CELL)).filter(|c| *c.1 > 0) {
                gap.iter_mut().zip(levels).for_each(|(gap, &level)| *gap = level < limit);
            }
        });
        if ripple > 0 {
            self.add_slivers(&mut gap);
        }
        progress.check()?;
        // What holds no core counts only by its length along the frame's edge.
        remove_small_components(&mut gap, SLIVER, |run| {
            if self.core.row(run.y / CELL)[run.in_cells(CELL).columns()].contains(&true) {
                SLIVER
            } else if run.y == 0 || run.bottom() == size.height {
                run.width
            } else {
                usize::from(run.x == 0 || run.right() == size.width)
            }
        });
        Ok(gap)
    }

    /// Lossy coding mixes a border one pixel wide with the picture: it is only darker, or paler.
    fn add_slivers(&self, gap: &mut Grid<bool>) {
        let (right, bottom) = (gap.size().width - 1, gap.size().height - 1);
        let (left, top) = (right.min(2), bottom.min(2));
        let rows = (0..=right).flat_map(|x| [((x, 0), (x, top)), ((x, bottom), (x, bottom - top))]);
        let columns =
            (0..=bottom).flat_map(|y| [((0, y), (left, y)), ((right, y), (right - left, y))]);
        for (edge, inside) in rows.chain(columns) {
            gap[edge] |= self.levels[edge] < self.levels[inside] / 2;
        }
    }
}

/// The level that `pick` leaves of those in each cell.
fn of_cells(levels: View<'_, u8>, pick: impl Fn(u8, u8) -> u8 + Sync + Copy) -> Grid<u8> {
    let size = levels.size();
    Grid::from_rows(size.in_cells(CELL), |y, cells| {
        let mut columns = picked(levels, y * CELL..size.height.min((y + 1) * CELL), pick);
        columns.resize(cells.len() * CELL, columns[size.width - 1]);
        for (cell, columns) in cells.iter_mut().zip(columns.as_chunks::<CELL>().0) {
            *cell = columns.iter().copied().fold(columns[0], pick);
        }
    })
}

/// The highest peak within [`STEP_REACH`] of each cell.
fn highest_around(peaks: &Grid<u8>) -> Grid<u8> {
    Grid::from_rows(peaks.size(), |y, highest| {
        let rows = y.saturating_sub(STEP_REACH)..peaks.size().height.min(y + STEP_REACH + 1);
        let padded =
            [&[0; STEP_REACH], &*picked(peaks.view(), rows, u8::max), &[0; STEP_REACH]].concat();
        for shift in 0..=2 * STEP_REACH {
            highest.iter_mut().zip(&padded[shift..]).for_each(|(to, &peak)| *to = peak.max(*to));
        }
    })
}

/// The value that `pick` leaves of those in each column of `rows`.
fn picked(grid: View<'_, u8>, rows: Range<usize>, pick: impl Fn(u8, u8) -> u8) -> Vec<u8> {
    let mut columns = grid.row(rows.start).to_vec();
    for y in rows.skip(1) {
        columns.iter_mut().zip(grid.row(y)).for_each(|(to, &value)| *to = pick(*to, value));
    }
    columns
}
