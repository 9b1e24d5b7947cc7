//! What the finders of edges and lines start from. In their levels, NaN marks absent values.

use rayon::prelude::*;

use super::vector::Vector;
use crate::Grid;

/// The Sobel gradient in levels a pixel; zero where it would read an absent value.
pub(crate) fn gradients(levels: &Grid<f32>) -> Grid<Vector> {
    filtered(levels, [0.0; 2], sobel)
}

/// One of the [`gradients`].
#[inline]
pub(crate) fn gradient(levels: &Grid<f32>, (x, y): (usize, usize)) -> Vector {
    let size = levels.size();
    let is_inner = (1..size.width - 1).contains(&x) && (1..size.height - 1).contains(&y);
    let row = |y: usize| &levels.row(y)[x - 1..x + 2];
    if is_inner { sobel([row(y - 1), row(y), row(y + 1)]) } else { [0.0; 2] }
}

#[inline]
fn sobel([above, here, below]: [&[f32]; 3]) -> Vector {
    let across = (above[2] - above[0] + 2.0 * (here[2] - here[0]) + below[2] - below[0]) / 8.0;
    let down = (below[0] - above[0] + 2.0 * (below[1] - above[1]) + below[2] - above[2]) / 8.0;
    if (across + down).is_nan() { [0.0; 2] } else { [across, down] }
}

/// `levels` under a 3 x 3 binomial filter. The outermost pixels become absent.
pub(super) fn smoothed(levels: &Grid<f32>) -> Grid<f32> {
    let binomial = |values: &[f32]| values[0] + 2.0 * values[1] + values[2];
    filtered(levels, f32::NAN, |rows| binomial(&rows.map(binomial)) / 16.0)
}

/// The neighbours before and after a pixel, on the axis along which its `gradient` mostly points.
/// The pixel is on the crest of an edge if their gradients are weaker. The outermost pixels have no
/// gradient, so one that has any has neighbours.
#[inline]
pub(crate) fn flanks((x, y): (usize, usize), gradient: Vector) -> [(usize, usize); 2] {
    match gradient[0].abs() > gradient[1].abs() {
        true => [(x - 1, y), (x + 1, y)],
        false => [(x, y - 1), (x, y + 1)],
    }
}

/// `filter` of the three rows of three around each pixel, and `outermost` along the frame.
fn filtered<T: Copy + Send + Sync>(
    levels: &Grid<f32>,
    outermost: T,
    filter: impl Fn([&[f32]; 3]) -> T + Sync,
) -> Grid<T> {
    let mut grid = Grid::new(levels.size(), outermost);
    let inner = grid.par_rows_mut().enumerate().take(levels.size().height - 1).skip(1);
    inner.for_each(|(y, row)| {
        let [above, here, below] = [y - 1, y, y + 1].map(|y| levels.row(y).windows(3));
        for (out, ((above, here), below)) in row[1..].iter_mut().zip(above.zip(here).zip(below)) {
            *out = filter([above, here, below]);
        }
    });
    grid
}
