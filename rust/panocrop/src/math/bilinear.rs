//! Bilinear interpolation. Beyond a grid, its outermost cells repeat.

use std::array::from_fn;
use std::ops::Range;

use crate::geometry::Point;
use crate::{Grid, Size};

/// The four cells around a point, in rows, and how far across and down between them it lies.
/// Whole coordinates are the centres of cells.
#[inline]
fn around((x, y): Point, size: Size) -> ([(usize, usize); 4], Point) {
    let between = |at: f64, length: usize| {
        // Quicker than `floor`, from which it differs only beyond the grid.
        let before = (at + 1.0) as i32 - 1;
        let inside = |cell: i32| cell.max(0).min(length as i32 - 1) as usize;
        (inside(before), inside(before + 1), at - f64::from(before))
    };
    let (left, right, across) = between(x, size.width);
    let (top, bottom, down) = between(y, size.height);
    ([(left, top), (right, top), (left, bottom), (right, bottom)], (across, down))
}

/// The four cells around a point, with their weights. Whole coordinates are the centres of cells.
#[inline]
pub(crate) fn weights(point: Point, size: Size) -> [((usize, usize), f64); 4] {
    let (cells, (across, down)) = around(point, size);
    from_fn(|i| (cells[i], [1.0 - across, across][i % 2] * [1.0 - down, down][i / 2]))
}

/// The values at a pixel of a picture, of which each cell of `grid` covers a square of `side`.
#[inline]
pub(crate) fn enlarged(grid: &Grid<[f32; 4]>, side: usize, (x, y): (usize, usize)) -> [f32; 4] {
    let ([a, b, c, d], (across, down)) = around((centre(x, side), centre(y, side)), grid.size());
    mix(mix(grid[a], grid[b], across as f32), mix(grid[c], grid[d], across as f32), down as f32)
}

/// [`enlarged`] for whole rows of some columns, which is quicker.
pub(crate) struct Enlargement<'a> {
    grid: &'a Grid<[f32; 4]>,
    side: usize,
    /// The cells on both sides of each column, and how far between them it lies.
    columns: Vec<(usize, usize, f32)>,
}

impl<'a> Enlargement<'a> {
    pub fn new(grid: &'a Grid<[f32; 4]>, side: usize, columns: Range<usize>) -> Self {
        let between = |x: usize| {
            let ([left, right, ..], (across, _)) = around((centre(x, side), 0.0), grid.size());
            (left.0, right.0, across as f32)
        };
        Self { grid, side, columns: columns.map(between).collect() }
    }

    #[inline(always)]
    pub fn write(&self, y: usize, row: &mut [[f32; 4]]) {
        let ([top, .., bottom], (_, down)) = around((0.0, centre(y, self.side)), self.grid.size());
        let (above, below) = (self.grid.row(top.1), self.grid.row(bottom.1));
        for (out, &(left, right, across)) in row.iter_mut().zip(&self.columns) {
            *out = mix(
                mix(above[left], above[right], across),
                mix(below[left], below[right], across),
                down as f32,
            );
        }
    }
}

/// Where a pixel lies among cells of `side`.
#[inline]
fn centre(pixel: usize, side: usize) -> f64 {
    f64::from((pixel as f32 + 0.5) / side as f32 - 0.5)
}

/// The value at a point, where cell (0, 0) reaches from (0, 0) to (1, 1), and its gradient.
#[inline]
pub(crate) fn with_gradient(grid: &Grid<f32>, (x, y): Point) -> (f64, Point) {
    let (cells, (across, down)) = around((x - 0.5, y - 0.5), grid.size());
    let [a, b, c, d] = cells.map(|at| f64::from(grid[at]));
    let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
    (upper + (lower - upper) * down, (b - a + (d - c - (b - a)) * down, lower - upper))
}

/// The values `share` of the way from some to others.
#[inline]
pub(crate) fn mix(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    from_fn(|c| from[c] + (to[c] - from[c]) * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_follows_a_plane_and_holds_its_value_beyond_the_grid() {
        let size = Size::new(5, 3);
        let plane = Grid::from_fn(size, |x, y| (8 * x + 64 * y) as f32);
        let lanes = plane.view().map(|&value| [value; 4]);
        for (u, v) in Size::new(24, 16).frame().points() {
            let (x, y) = ((u as f64 + 0.5) / 4.0, (v as f64 + 0.5) / 4.0);
            let expected = 8.0 * (x - 0.5).clamp(0.0, 4.0) + 64.0 * (y - 0.5).clamp(0.0, 2.0);
            let parts = weights((x - 0.5, y - 0.5), size).map(|(at, w)| w * f64::from(plane[at]));
            assert_eq!(parts.iter().sum::<f64>(), expected);
            assert_eq!(enlarged(&lanes, 4, (u, v)), [expected as f32; 4]);
            assert_eq!(with_gradient(&plane, (x, y)).0, expected);
        }
        assert_eq!(with_gradient(&plane, (2.2, 1.9)).1, (8.0, 64.0));
    }
}
