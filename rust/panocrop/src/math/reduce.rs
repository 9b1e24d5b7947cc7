//! Smaller copies of a grid.

use crate::{Grid, View};

/// A grid of half the size each way, of the `mean` of each square of four cells.
pub(crate) fn halved<T: Copy + Sync, U: Clone + Default + Send>(
    grid: &Grid<T>,
    mean: impl Fn([T; 4]) -> U + Sync,
) -> Grid<U> {
    Grid::from_rows(grid.size().in_cells(2), |y, row| {
        row.iter_mut().zip(squares(grid, y)).for_each(|(to, cells)| *to = mean(cells));
    })
}

/// The cells, in rows, behind each one of row `y` of the halved grid. An odd side's last repeat.
#[inline]
fn squares<T: Copy>(grid: &Grid<T>, y: usize) -> impl Iterator<Item = [T; 4]> {
    let [above, below] = [2 * y, (2 * y + 1).min(grid.size().height - 1)].map(|y| grid.row(y));
    (0..above.len().div_ceil(2)).map(move |x| {
        let (left, right) = (2 * x, (2 * x + 1).min(above.len() - 1));
        [above[left], above[right], below[left], below[right]]
    })
}

/// For each square of `side` pixels, whether `mask` has `value` anywhere in it.
pub(crate) fn any_in_cells(mask: View<'_, bool>, value: bool, side: usize) -> Grid<bool> {
    Grid::from_rows(mask.size().in_cells(side), |y, row| {
        for y in y * side..((y + 1) * side).min(mask.size().height) {
            for (any, cell) in row.iter_mut().zip(mask.row(y).chunks(side)) {
                *any |= cell.iter().fold(false, |any, &flag| any | (flag == value));
            }
        }
    })
}
