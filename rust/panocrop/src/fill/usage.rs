//! How many times each part of the picture is being copied, so that the search can handicap
//! sources that would show as repeats. This is not in the paper.

use super::field::{Field, moved};
use super::sources::Point;
use crate::Grid;

/// Copies are counted in cells of this side.
const CELL: usize = 4; // Frozen.

pub(super) struct Usage(Grid<f32>);

impl Usage {
    pub fn new(field: &Field) -> Self {
        let mut copies = Grid::new(field.lattice.frame.in_cells(CELL), 0.0);
        let each = (field.lattice.stride as f32 / CELL as f32).powi(2);
        field.matches().for_each(|(corner, found)| {
            let (x, y) = moved(corner, found.offset);
            copies[(x / CELL, y / CELL)] += each;
        });
        Self(copies)
    }

    /// About 1 for a source in an area that is copied once.
    #[inline(always)]
    pub fn at(&self, (x, y): Point) -> f32 {
        self.0[(x / CELL, y / CELL)]
    }
}
