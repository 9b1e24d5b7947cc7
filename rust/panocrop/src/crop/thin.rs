//! A thin fill shows a flaw nearly as often as a deep one, on far fewer pixels. So where risk has a
//! price, the loss near the known pixels counts several times.

use crate::math::distance::nearest;
use crate::{Frame, Grid, View};

/// How many times more the loss counts at the very rim. More shuns slivers of doubtful fill.
const RIM_EXCESS: f32 = 4.0;

/// The depth over which that fades, as a share of the side of a square picture.
const DEPTH: f32 = 0.012;

/// The weights have at least this many cells, so that a coarse map still has a rim.
const LEAST_CELLS: usize = 20_000;

/// How many times the loss counts at each cell of a small mask of the `frame`.
pub(crate) fn depth_weights(known: View<'_, bool>, frame: Frame) -> Grid<f32> {
    let input_share = frame.input.size().area() as f32 / frame.size.area() as f32;
    let depth = DEPTH * (known.size().area() as f32 * input_share).sqrt();
    // The rim lies half a cell from the centre of a known one.
    let weight = |distance: f32| 1.0 + RIM_EXCESS * (-(distance - 0.5).max(0.0) / depth).exp();
    nearest(known).view().map(|nearest| weight(nearest.distance))
}

/// `quality` with its loss so weighed.
pub(super) fn by_depth(quality: View<'_, f32>, known: View<'_, bool>, frame: Frame) -> Grid<f32> {
    let (map, full) = (quality.size(), frame.size);
    let size = if map.area() < LEAST_CELLS { full.at_most(LEAST_CELLS) } else { map };
    let small = Grid::from_fn(size, |x, y| known[size.under_centre((x, y), full)]);
    let weights = depth_weights(small.view(), frame);
    Grid::from_fn(size, |x, y| {
        (1.0 - (1.0 - quality[size.under_centre((x, y), map)]) * weights[(x, y)]).max(0.0)
    })
}
