//! A quality or importance map of any size, scaled to cover the picture, with exact sums along the
//! picture's rows.

use std::ops::Range;

use crate::{Grid, Size, View};

/// The most running sums that are stored. Larger maps add up the cells between two of them.
const MOST_SUMS: usize = 1 << 20;

/// Turns a value of the map into a whole amount for each pixel: `offset + value * factor`,
/// rounded up, and never below 0 or above `most`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Quantizer {
    pub offset: f64,
    pub factor: f64,
    pub most: i64,
}

impl Quantizer {
    fn amount(self, value: f32) -> i64 {
        let exact = self.offset + f64::from(value) * self.factor;
        let below = (exact as i64).clamp(0, self.most);
        (below + i64::from((below as f64) < exact)).min(self.most)
    }
}

#[derive(Debug)]
pub(super) struct ScaledMap<'a> {
    map: View<'a, f32>,
    quantizer: Quantizer,
    /// The map's row for each row of the picture.
    rows: Vec<usize>,
    /// The map's column for each column of the picture; its last for one past the end.
    columns: Vec<usize>,
    /// The picture's first column for each column of the map, and one past the end.
    starts: Vec<usize>,
    /// The sum before every `1 << shift`th cell of each row of the map.
    sums: Grid<i64>,
    shift: u32,
}

impl<'a> ScaledMap<'a> {
    pub fn new(map: View<'a, f32>, frame: Size, quantizer: Quantizer) -> Self {
        let Size { width, height } = map.size();
        let starts: Vec<_> = (0..=width).map(|u| (u * frame.width).div_ceil(width)).collect();
        let shift = map.size().area().div_ceil(MOST_SUMS).next_power_of_two().ilog2();
        let sums = Grid::from_rows(Size::new(width.div_ceil(1 << shift), height), |v, sums| {
            let mut sum = 0;
            for (u, (&value, ends)) in map.row(v).iter().zip(starts.windows(2)).enumerate() {
                if u.trailing_zeros() >= shift {
                    sums[u >> shift] = sum;
                }
                sum += quantizer.amount(value) * (ends[1] - ends[0]) as i64;
            }
        });
        let rows = (0..frame.height).map(|y| y * height / frame.height).collect();
        let columns = (0..=frame.width).map(|x| (x * width / frame.width).min(width - 1)).collect();
        Self { map, quantizer, rows, columns, starts, sums, shift }
    }

    /// The sum of the amounts of the pixels of row `y` that are left of column `x`.
    #[inline]
    pub fn before(&self, y: usize, x: usize) -> i64 {
        let (u, v) = (self.columns[x], self.rows[y]);
        let part = |u: usize, end: usize| {
            self.quantizer.amount(self.map[(u, v)]) * (end - self.starts[u]) as i64
        };
        let between = (u >> self.shift << self.shift..u).map(|u| part(u, self.starts[u + 1]));
        self.sums[(u >> self.shift, v)] + between.sum::<i64>() + part(u, x)
    }

    /// The values of the map that lie over these pixels, of which there is at least one.
    pub fn values(&self, y: usize, columns: Range<usize>) -> impl Iterator<Item = f32> {
        let row = self.map.row(self.rows[y]);
        (self.columns[columns.start]..=self.columns[columns.end - 1])
            .filter(|&u| self.starts[u] < self.starts[u + 1])
            .map(|u| row[u])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_equal_plain_loops_for_maps_of_any_size() {
        let frame = Size::new(37, 5);
        let quantizer = Quantizer { offset: 0.0, factor: 1.0, most: 100 };
        for size in [Size::new(1, 1), Size::new(8, 3), frame, Size::new(2500, 1000)] {
            let map = Grid::from_fn(size, |u, v| ((u * 7 + v * 3) % 11) as f32);
            let scaled = ScaledMap::new(map.view(), frame, quantizer);
            for (x, y) in Size::new(38, 5).frame().points() {
                let at = |x| map[(x * size.width / 37, y * size.height / 5)] as i64;
                assert_eq!(scaled.before(y, x), (0..x).map(at).sum::<i64>());
            }
        }
    }
}
