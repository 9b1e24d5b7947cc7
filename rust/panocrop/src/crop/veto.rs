//! The local veto, which the paper lacks: a mean over the whole crop lets one glaring spot through,
//! so the loss inside the crop is also limited in every window.
//!
//! Holes are exempt, as a crop could only avoid one by giving up all the picture on one side of it.

use super::Outline;
use super::coarse_sums::CoarseSums;
use super::exact_sums::{ExactSums, WHOLE_LOSS};
use super::outline::Sides;
use crate::math::summed::Summed;
use crate::{Grid, Rect, Size};

/// How many windows fit along the side of a square picture. Fewer overlook small faults; more
/// veto faults too small to be noticed.
const WINDOWS_ACROSS: f64 = 13.0;

/// A window is this many tiles wide, and one starts at every tile. More tiles take longer.
const TILES: usize = 4;

/// Measures the loss in windows, on the exact sums from which it was made.
#[derive(Debug)]
pub(super) struct Windows {
    /// The side of a tile in pixels. It is not rounded, so that a larger copy has the same windows.
    tile: f64,
    /// The row of tiles for each row of pixels.
    tile_rows: Vec<usize>,
    /// A window's size: a square, unless the picture is thinner.
    size: Size,
    /// For each row of pixels, the loss to the left of each tile.
    before: Grid<f32>,
}

impl Windows {
    pub fn new(exact: &ExactSums<'_>) -> Self {
        let frame = exact.size;
        let side = (frame.area() as f64).sqrt() / WINDOWS_ACROSS;
        let tile = (side / TILES as f64).max(1.0);
        let tile_rows = (0..frame.height).map(|y| ((y as f64 + 0.5) / tile) as usize).collect();
        let start = |tiles: usize| (tiles as f64 * tile + 0.5) as usize;
        let columns = ((frame.width as f64 / tile).ceil() as usize).max(TILES) + 1;
        let before = Grid::from_rows(Size::new(columns, frame.height), |y, row| {
            let along = exact.along(y, (0..columns).map(|u| start(u).min(frame.width)));
            row.iter_mut().zip(along).for_each(|(loss, sums)| *loss = sums.border_loss as f32);
        });
        let size = Size::new(frame.width.min(start(TILES)), frame.height.min(start(TILES)));
        Self { tile, tile_rows, size, before }
    }

    /// The highest mean loss of any window, counting only what is inside `outline`.
    pub fn worst(&self, exact: &ExactSums<'_>, outline: &Outline) -> f64 {
        self.losses(exact, outline, 1).into_iter().fold(0.0, f32::max).into()
    }

    /// By how much the windows exceed `limit`, in all.
    pub fn excess(&self, exact: &ExactSums<'_>, outline: &Outline, limit: f64) -> f64 {
        excess(&self.losses(exact, outline, 1), limit)
    }

    /// [`excess`](Self::excess), estimated from two rows of each tile.
    pub fn rough_excess(&self, exact: &ExactSums<'_>, outline: &Outline, limit: f64) -> f64 {
        excess(&self.losses(exact, outline, (self.tile / 2.0).ceil() as usize), limit)
    }

    fn losses(&self, exact: &ExactSums<'_>, outline: &Outline, stride: usize) -> Vec<f32> {
        let columns = self.before.size().width;
        let rows = (self.tile_rows[self.tile_rows.len() - 1] + 1).max(TILES);
        // The loss inside the outline that is left of each tile, in each row of tiles. Loss only
        // grows along a row, so what is left of both a tile and an edge is the lesser of the two.
        let mut inside = Grid::new(Size::new(columns, rows), 0.0);
        outline.for_each_crossing(stride, |y, x, sign| {
            let (at_edge, sign) = (exact.before(y, x).border_loss as f32, sign as f32);
            for (sum, &at_tile) in
                inside.row_mut(self.tile_rows[y]).iter_mut().zip(self.before.row(y))
            {
                *sum += sign * if at_tile < at_edge { at_tile } else { at_edge };
            }
        });
        let to_mean = stride as f32 / WHOLE_LOSS as f32 / self.size.area() as f32;
        let mut losses = Vec::with_capacity(rows * columns);
        let mut band = vec![0.0; columns];
        for top in 0..=rows - TILES {
            band.fill(0.0);
            for v in top..top + TILES {
                band.iter_mut().zip(inside.row(v)).for_each(|(sum, more)| *sum += more);
            }
            losses.extend(
                band.iter().zip(&band[TILES..]).map(|(left, right)| (right - left) * to_mean),
            );
        }
        losses
    }
}

fn excess(losses: &[f32], limit: f64) -> f64 {
    /// Sums in `f32` may be this far off.
    const NOISE: f32 = 1e-5;
    let limit = limit as f32 + NOISE;
    losses.iter().filter(|&&loss| loss > limit).map(|loss| f64::from(loss - limit)).sum()
}

/// The veto for rectangles in constant time. A window that a rectangle cuts holds no more than
/// one slid wholly inside it, so it is enough to count the windows inside that are over the limit.
#[derive(Debug)]
pub(super) struct VetoedWindows {
    window: Size,
    cell: f64,
    positions: Size,
    counts: Summed<u32>,
}

impl VetoedWindows {
    pub fn new(frame: Size, windows: &Windows, coarse: &CoarseSums, limit: f64) -> Self {
        let (window, cell) = (windows.size, coarse.cell);
        let room = Size::new(frame.width - window.width, frame.height - window.height);
        let cells = room.in_cells(cell);
        let positions = Size::new(cells.width + 1, cells.height + 1);
        let counts = Summed::new(positions, |u, v| {
            let (x, y) = ((u * cell).min(room.width), (v * cell).min(room.height));
            let loss =
                coarse.within(Rect::new(x, y, window.width, window.height).into()).border_loss;
            u32::from(loss > limit * window.area() as f64 + 1e-6)
        });
        Self { window, cell: cell as f64, positions, counts }
    }

    /// How many windows over the limit are inside `sides`; `None` if no window fits there.
    pub fn count(&self, sides: Sides) -> Option<u32> {
        let span = |start: f64, end: f64, window: usize, positions: usize| {
            let nearest = |at: f64| ((at / self.cell + 0.5) as usize).min(positions - 1);
            let last = end - window as f64;
            (start <= last).then(|| nearest(start)..nearest(last) + 1)
        };
        let columns = span(sides.left, sides.right, self.window.width, self.positions.width)?;
        let rows = span(sides.top, sides.bottom, self.window.height, self.positions.height)?;
        Some(self.counts.sum(Rect::spanning(columns, rows)))
    }
}
