//! The linear system of one Newton step on a spline's control points.

use super::spline::Spline;
use crate::Size;
use crate::math::banded::Banded;

/// The gradient and the second derivatives of an energy in the x and y of `N / 2` control points.
#[derive(Debug, Clone, Copy)]
pub(super) struct Terms<const N: usize> {
    pub gradient: [f64; N],
    pub curvature: [[f64; N]; N],
}

impl<const N: usize> Terms<N> {
    pub const ZERO: Self = Self { gradient: [0.0; N], curvature: [[0.0; N]; N] };
}

#[derive(Debug)]
pub(super) struct System<'a> {
    spline: &'a Spline,
    matrix: Banded,
    downhill: Vec<f64>,
}

impl<'a> System<'a> {
    pub fn new(spline: &'a Spline) -> Self {
        let Size { width, height } = spline.points.size();
        let (points, reach) = match spline.wrap {
            true => ((width - 2) * height, 4 * height + 2),
            false => (width * height, 2 * width.min(height) + 2),
        };
        let matrix = Banded::zeros(2 * points, 2 * reach + 1);
        Self { spline, matrix, downhill: vec![0.0; 2 * points] }
    }

    /// The number of a control point. Neighbours get close numbers, which keeps the band narrow.
    fn number(&self, (u, v): (usize, usize)) -> usize {
        let Size { width, height } = self.spline.points.size();
        if self.spline.wrap {
            // The last two columns are the first two. The ring is numbered from both sides at once.
            let (u, columns) = (u % (width - 2), width - 2);
            (2 * u).min(2 * (columns - u) - 1) * height + v
        } else if width >= height {
            u * height + v
        } else {
            v * width + u
        }
    }

    /// Adds `terms` in the x of each of `controls`, and then in the y of each.
    pub fn add<const N: usize>(&mut self, controls: &[(usize, usize)], terms: &Terms<N>) {
        let unknowns: [usize; N] = std::array::from_fn(|index| {
            2 * self.number(controls[index % (N / 2)]) + index / (N / 2)
        });
        // On a full circle no x moves, so that columns stay the directions that they are.
        let free = if self.spline.wrap { N / 2 } else { 0 };
        for (index, &row) in unknowns.iter().enumerate().skip(free) {
            self.downhill[row] -= terms.gradient[index];
            for (&column, &value) in unknowns.iter().zip(&terms.curvature[index]).skip(free) {
                self.matrix.add(row, column, value);
            }
        }
    }

    /// The spline at the minimum of the terms that were added.
    pub fn solve(mut self) -> Option<Spline> {
        /// Holds the unknowns that no term does.
        const ANCHOR: f64 = 1e-6;
        (0..self.downhill.len()).for_each(|row| self.matrix.add(row, row, ANCHOR));
        let mut moved = self.spline.clone();
        let numbers: Vec<_> =
            moved.points.size().frame().points().map(|at| self.number(at)).collect();
        let [step] = self.matrix.solve([self.downhill])?;
        for (point, number) in moved.points.values_mut().iter_mut().zip(numbers) {
            *point = (point.0 + step[2 * number], point.1 + step[2 * number + 1]);
        }
        Some(moved)
    }
}
