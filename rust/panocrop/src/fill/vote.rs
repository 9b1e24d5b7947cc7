//! The vote: each missing pixel becomes the weighted mean of the sources whose targets cover it.

use rayon::prelude::*;

use super::field::{Field, moved};
use super::kernel::{LANES, PATCH, VoteSums, add_vote, write_means};
use crate::math::simd::{Simd, Vectorised, vectorised};
use crate::working_image::{Pixel, WorkingImage};
use crate::{Grid, Rect, Size};

/// One thread gathers the votes for a cell of this size. A row of cells is a unit of work.
const CELL: Size = Size::new(64, 16);

/// The sums have room for whole rows of the patches that overhang its cell.
const SUMS_WIDTH: usize = CELL.width + 2 * LANES;

/// Writes the vote of `field` into `estimate`. A partly known pixel keeps its known share.
pub(super) fn vote(field: &Field, working: &WorkingImage, estimate: &mut Grid<Pixel>) {
    let size = working.size();
    let bands = estimate.values_mut().par_chunks_mut(CELL.height * size.width);
    bands.enumerate().for_each(|(index, band)| {
        for x in (0..size.width).step_by(CELL.width) {
            let cell = Rect::new(x, index * CELL.height, CELL.width, CELL.height)
                .intersection(size.frame());
            if field.reaches(cell) {
                vectorised(CellVote { field, working, cell, band });
            }
        }
    });
}

struct CellVote<'a> {
    field: &'a Field,
    working: &'a WorkingImage,
    cell: Rect,
    /// The whole rows of the estimate that the cell lies in.
    band: &'a mut [Pixel],
}

impl Vectorised for CellVote<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { field, working, cell, band } = self;
        let width = working.size().width;
        let mut rows: [VoteSums<SUMS_WIDTH>; CELL.height] = [[[0.0; SUMS_WIDTH]; 5]; CELL.height];
        let covering = field.lattice.covering(cell);
        // Down each column first: patches side by side would load sums that are half stored.
        for column in covering.columns() {
            for row in covering.rows() {
                let Some(found) = field.get((column, row)) else { continue };
                let (left, top) = field.lattice.corner((column, row));
                for y in top.max(cell.y)..(top + PATCH).min(cell.bottom()) {
                    let source = moved((left, y), found.offset);
                    add_vote(
                        simd,
                        (working.pixels.values(), source.1 * width + source.0),
                        found.fit.shift,
                        found.weight,
                        (&mut rows[y - cell.y], left + LANES - cell.x),
                    );
                }
            }
        }
        for ((y, row_sums), row) in cell.rows().zip(&rows).zip(band.chunks_mut(width)) {
            let (pixels, shares) = (working.pixels.row(y), working.share.row(y));
            for x in cell.columns().step_by(LANES) {
                let sums = (row_sums, x + LANES - cell.x);
                write_means(simd, sums, (&pixels[x..], &shares[x..]), &mut row[x..]);
            }
        }
    }
}
