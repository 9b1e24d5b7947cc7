//! Removing JPEG's ringing from the picture's side of the boundary.
//!
//! In a smooth sky it shows as a dotted line. It reaches a whole block into the picture, so it is
//! removed only there: elsewhere texture hides it, and the narrower fringe is enough.

use crate::{Grid, Rect, View};

/// The side of the squares that are judged: half a block.
const CELL: usize = 4;

/// A square whose levels spread no more than this is smooth. Higher eats into texture.
const SMOOTH: u8 = 4;

/// A scene that is nearer to the border's colour than this makes no step that rings visibly.
const STEP: u8 = 40;

/// A square rings if it widens the spread of a smooth neighbour so many times, and this much more.
const RINGS: (u8, u8) = (3, 5);

/// Takes the squares along the boundary that are rough beside a smooth scene out of `known`.
pub(super) fn remove(known: &mut Grid<bool>, levels: View<'_, u8>) {
    let (frame, cells) = (known.size().frame(), known.size().in_cells(CELL));
    let square = |(x, y)| Rect::new(x * CELL, y * CELL, CELL, CELL).intersection(frame);
    let around = |x, y, reach| Rect::new(x, y, 1, 1).grown(reach, cells).points();
    let whole = Grid::from_rows(cells, |y, whole| {
        whole.fill(true);
        for row in square((0, y)).rows().map(|y| known.row(y)) {
            let (squares, rest) = row.as_chunks::<CELL>();
            whole.iter_mut().zip(squares).for_each(|(whole, part)| *whole &= *part == [true; CELL]);
            whole[cells.width - 1] &= !rest.contains(&false);
        }
    });
    let range = |cell| {
        let values = square(cell).points().filter(|&point| known[point]).map(|point| levels[point]);
        values.fold((u8::MAX, 0), |(low, high), level| (level.min(low), level.max(high)))
    };
    let spread = |(low, high): (u8, u8)| high.saturating_sub(low);
    let ringing = Grid::from_rows(cells, |y, ringing| {
        let rows = [y.saturating_sub(1), y, (y + 1).min(cells.height - 1)].map(|y| whole.row(y));
        for (x, ringing) in ringing.iter_mut().enumerate() {
            let columns = [x.saturating_sub(1), x, (x + 1).min(cells.width - 1)];
            let count: u8 = rows.iter().flat_map(|row| columns.map(|x| u8::from(row[x]))).sum();
            if (1..9).contains(&count) {
                let scene = around(x, y, 2).filter(|&cell| whole[cell]).map(range);
                let calm = scene.filter(|&(low, _)| low >= STEP).min_by_key(|&range| spread(range));
                let (low, high) = range((x, y));
                *ringing = calm.filter(|&calm| spread(calm) <= SMOOTH).is_some_and(|calm| {
                    spread((low.min(calm.0), high.max(calm.1))) >= RINGS.0 * spread(calm) + RINGS.1
                });
            }
        }
    });
    for cell in cells.frame().points().filter(|&cell| ringing[cell]) {
        square(cell).points().for_each(|point| known[point] = false);
    }
}
