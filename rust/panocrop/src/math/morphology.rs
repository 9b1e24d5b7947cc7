//! Erosion and dilation by a square of three.

use crate::Grid;

/// What `pick` chooses among the nine values around each one: `min` erodes, and `max` dilates.
pub(crate) fn filtered<T: Copy + Default + Send + Sync>(
    values: &Grid<T>,
    pick: impl Fn(T, T) -> T + Sync,
) -> Grid<T> {
    let merge = |to: &mut [T], from: &[T]| {
        to.iter_mut().zip(from).for_each(|(to, &from)| *to = pick(*to, from));
    };
    Grid::from_rows(values.size(), |y, row| {
        row.copy_from_slice(values.row(y));
        merge(row, values.row(y.saturating_sub(1)));
        merge(row, values.row((y + 1).min(values.size().height - 1)));
        let columns = row.to_vec();
        merge(row, &columns[1..]);
        merge(&mut row[1..], &columns);
    })
}

/// `levels` without their bright spots and lines of less than three pixels.
pub(crate) fn opened(levels: &Grid<u8>) -> Grid<u8> {
    filtered(&filtered(levels, u8::min), u8::max)
}
