//! Means of several maps at once over square windows, counting some pixels only.

use std::array::from_fn;
use std::ops::{Add, Sub};

use crate::math::summed::Summed;
use crate::{Rect, Size};

/// Side of the cells in which the maps are summed. Windows are made of whole cells.
const CELL: usize = 2;

#[derive(Clone, Copy)]
struct Sums<const N: usize> {
    values: [f64; N],
    count: f64,
}

pub(super) struct Means<const N: usize> {
    table: Summed<Sums<N>>,
    cells: Size,
}

impl<const N: usize> Means<N> {
    /// `values` is `None` at the pixels that do not count.
    pub fn new(size: Size, values: impl Fn(usize, usize) -> Option<[f32; N]>) -> Self {
        let cells = size.in_cells(CELL);
        let table = Summed::new(cells, |x, y| {
            let pixels = Rect::new(x * CELL, y * CELL, CELL, CELL).intersection(size.frame());
            (pixels.points().filter_map(|(x, y)| values(x, y)))
                .fold(Sums::default(), |sum, v| sum + Sums { values: v.map(f64::from), count: 1.0 })
        });
        Self { table, cells }
    }

    /// The means within `radius` of a pixel (zeros if nothing there counts), and the share of that
    /// window that counts.
    pub fn around(&self, (x, y): (usize, usize), radius: f32) -> ([f32; N], f32) {
        let radius = (radius / CELL as f32).round() as usize;
        let window = Rect::new(x / CELL, y / CELL, 1, 1).grown(radius, self.cells);
        let Sums { values, count } = self.table.sum(window);
        let means = values.map(|sum| if count > 0.5 { (sum / count) as f32 } else { 0.0 });
        (means, count as f32 / (window.size().area() * CELL * CELL) as f32)
    }
}

impl<const N: usize> Default for Sums<N> {
    fn default() -> Self {
        Self { values: [0.0; N], count: 0.0 }
    }
}

impl<const N: usize> Add for Sums<N> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let values = from_fn(|i| self.values[i] + other.values[i]);
        Self { values, count: self.count + other.count }
    }
}

impl<const N: usize> Sub for Sums<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self { values: other.values.map(|value| -value), count: -other.count }
    }
}
