//! Summed-area tables: the sum over any rectangle from four look-ups.

use std::ops::{Add, Sub};

use crate::{Grid, Rect, Size};

#[derive(Debug, Clone)]
pub(crate) struct Summed<T> {
    /// One larger than the values each way; (x, y) holds the sum of all above and to the left.
    corners: Grid<T>,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T>> Summed<T> {
    pub fn new(size: Size, value: impl Fn(usize, usize) -> T) -> Self {
        let mut corners = Grid::new(Size::new(size.width + 1, size.height + 1), T::default());
        for y in 0..size.height {
            let mut along = T::default();
            for x in 0..size.width {
                along = along + value(x, y);
                corners[(x + 1, y + 1)] = corners[(x + 1, y)] + along;
            }
        }
        Self { corners }
    }

    #[inline]
    pub fn sum(&self, rect: Rect) -> T {
        let strip = |x| self.corners[(x, rect.bottom())] - self.corners[(x, rect.y)];
        strip(rect.right()) - strip(rect.x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_equal_plain_loops() {
        let value = |x: usize, y: usize| (x * 7 + y * y) as u32 % 11;
        let table = Summed::new(Size::new(9, 6), value);
        for rect in [Rect::new(0, 0, 9, 6), Rect::new(2, 1, 4, 3), Rect::new(8, 5, 1, 0)] {
            assert_eq!(table.sum(rect), rect.points().map(|(x, y)| value(x, y)).sum::<u32>());
        }
    }
}
