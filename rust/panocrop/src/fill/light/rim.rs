//! The rim: the wholly known pixels of a level that touch its gap.

use crate::Grid;
use crate::fill::pyramid::Level;
use crate::fill::sources::Point;
use crate::math::distance::{Nearest, nearest};
use crate::math::morphology::filtered;
use crate::math::runs::runs;
use crate::working_image::WHOLE;

/// Distances from the rim are measured in cells of this side.
pub(super) const CELL: usize = 4;

pub(super) struct Rim {
    /// True in the gap and on the rim.
    pub with_gap: Grid<bool>,
    pub points: Vec<Point>,
    /// For each cell, the nearest one that has some of the rim.
    pub nearest: Grid<Nearest>,
}

impl Rim {
    pub fn new(level: &Level) -> Self {
        let gap = level.working.share.view().map(|&share| share < WHOLE);
        let with_gap = filtered(&gap, |a, b| a | b);
        let rim = with_gap.view().zip(gap.view(), |near, gap| near & !gap);
        let rows = rim.view().rows().enumerate();
        let points: Vec<_> =
            rows.flat_map(|(y, row)| runs(row, true).flatten().map(move |x| (x, y))).collect();
        let mut cells = Grid::new(level.size().in_cells(CELL), false);
        points.iter().for_each(|&(x, y)| cells[(x / CELL, y / CELL)] = true);
        Self { with_gap, points, nearest: nearest(cells.view()) }
    }

    /// How far a pixel is from the rim, to within a cell.
    #[inline]
    pub fn distance(&self, (x, y): Point) -> f32 {
        self.nearest[(x / CELL, y / CELL)].distance * CELL as f32
    }
}
