//! A small, approximate copy of the exact sums, on which the coarse search runs.
//!
//! It is a summed-area table over square cells, interpolated so that sums change smoothly as an
//! outline moves.

use super::Outline;
use super::exact_sums::{ExactSums, Sums, WHOLE_LOSS};
use super::outline::Sides;
use crate::{Grid, Size};

/// About how many cells there are. More follow the border more closely and take longer to sum.
const CELLS: usize = 20_000;

/// How many cells a slanted edge may drift sideways within one upright step.
const DRIFT: f64 = 1.5;

/// A [`Sums`] in floats, with losses in pixels.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Estimate {
    pub worth: f64,
    pub loss: f64,
    pub border_loss: f64,
}

impl Estimate {
    fn plus(self, other: Self, times: f64) -> Self {
        Self {
            worth: self.worth + other.worth * times,
            loss: self.loss + other.loss * times,
            border_loss: self.border_loss + other.border_loss * times,
        }
    }

    fn towards(self, other: Self, share: f64) -> Self {
        self.plus(other.plus(self, -1.0), share)
    }
}

impl From<Sums> for Estimate {
    fn from(sums: Sums) -> Self {
        let in_pixels = |loss: i64| loss as f64 / WHOLE_LOSS as f64;
        let (loss, border_loss) = (in_pixels(sums.loss), in_pixels(sums.border_loss));
        Self { worth: sums.worth as f64, loss, border_loss }
    }
}

#[derive(Debug)]
pub(super) struct CoarseSums {
    /// The side of a cell in pixels.
    pub cell: usize,
    pub total: Estimate,
    per_pixel: f64,
    /// The sums above and to the left of each corner of a cell.
    corners: Grid<Estimate>,
}

impl CoarseSums {
    pub fn new(exact: &ExactSums<'_>) -> Self {
        let Size { width, height } = exact.size;
        let cell = (exact.size.area() as f64 / CELLS as f64).sqrt().ceil() as usize;
        let cells = exact.size.in_cells(cell);
        let mut corners =
            Grid::from_rows(Size::new(cells.width + 1, cells.height + 1), |v, row| {
                let sums = exact.before_cells(v.saturating_sub(1) * cell..v * cell, cell);
                row.iter_mut().zip(sums).for_each(|(corner, sum)| *corner = Estimate::from(sum));
            });
        // The last cells reach past the frame. They count as if they went on as they begin.
        let overhang = |length: usize| cell as f64 / ((length - 1) % cell + 1) as f64;
        for v in 1..=cells.height {
            let last = &mut corners.row_mut(v)[cells.width - 1..];
            last[1] = last[0].towards(last[1], overhang(width));
            let times = if v == cells.height { overhang(height) } else { 1.0 };
            for u in 0..=cells.width {
                corners[(u, v)] = corners[(u, v - 1)].plus(corners[(u, v)], times);
            }
        }
        let per_pixel = 1.0 / cell as f64;
        let coarse = Self { cell, total: Estimate::default(), per_pixel, corners };
        Self { total: coarse.at(width as f64, height as f64), ..coarse }
    }

    pub fn within(&self, sides: Sides) -> Estimate {
        let left_of = |x| self.left_of(x, sides.top, sides.bottom);
        left_of(sides.right).plus(left_of(sides.left), -1.0)
    }

    /// The sums inside `outline`, whose slanted edges count as stairs.
    pub fn inside(&self, outline: &Outline) -> Estimate {
        let mut sum = Estimate::default();
        for edge in outline.edges() {
            let (run, fall) = (edge.lower.0 - edge.upper.0, edge.lower.1 - edge.upper.1);
            let stairs = (run.abs().min(2.0 * fall) * self.per_pixel / DRIFT) as i32 + 1;
            let (run, fall) = (run / f64::from(stairs), fall / f64::from(stairs));
            for stair in (0..stairs).map(f64::from) {
                let (x, top) = (edge.upper.0 + (stair + 0.5) * run, edge.upper.1 + stair * fall);
                sum = sum.plus(self.left_of(x, top, top + fall), edge.sign);
            }
        }
        sum
    }

    fn left_of(&self, x: f64, top: f64, bottom: f64) -> Estimate {
        self.at(x, bottom).plus(self.at(x, top), -1.0)
    }

    #[inline]
    fn at(&self, x: f64, y: f64) -> Estimate {
        let split = |position: f64, corners: usize| {
            let position = position * self.per_pixel;
            let index = (position as i32).clamp(0, corners as i32 - 2);
            (index as usize, position - f64::from(index))
        };
        let size = self.corners.size();
        let ((u, across), (v, down)) = (split(x, size.width), split(y, size.height));
        let along = |v| self.corners[(u, v)].towards(self.corners[(u + 1, v)], across);
        along(v).towards(along(v + 1), down)
    }
}
