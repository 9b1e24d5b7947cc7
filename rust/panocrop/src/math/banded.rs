//! Solves linear systems whose matrix is symmetric, positive definite and banded, by Cholesky's
//! method.

/// The lower half of a symmetric matrix that is zero far from its diagonal.
#[derive(Debug, Clone)]
pub(crate) struct Banded {
    /// How far from the diagonal values may lie.
    reach: usize,
    /// For each row, the `reach + 1` values that end on the diagonal.
    values: Vec<f64>,
}

impl Banded {
    pub fn zeros(rows: usize, reach: usize) -> Self {
        Self { reach, values: vec![0.0; rows * (reach + 1)] }
    }

    /// Adds to one value. Those above the diagonal are implied, and ignored.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        debug_assert!(row.abs_diff(column) <= self.reach);
        if column <= row {
            let index = self.index(row, column);
            self.values[index] += value;
        }
    }

    /// For each of the right `sides`, the `x` that the matrix takes to it; `None` if the matrix is
    /// not positive definite.
    pub fn solve<const N: usize>(mut self, mut sides: [Vec<f64>; N]) -> Option<[Vec<f64>; N]> {
        let rows = self.values.len() / (self.reach + 1);
        for row in 0..rows {
            // The zeros that a row starts with stay zeros.
            let zeros = self.row(row).1.iter().take_while(|&&value| value == 0.0).count();
            let first = row.saturating_sub(self.reach) + zeros;
            for column in first..=row {
                let span = |row| &self.values[self.index(row, first)..self.index(row, column)];
                let rest = self.values[self.index(row, column)] - dot(span(row), span(column));
                let index = self.index(row, column);
                self.values[index] = match column < row {
                    true => rest / self.values[self.index(column, column)],
                    false => (rest > 0.0).then(|| rest.sqrt())?,
                };
            }
        }
        for side in &mut sides {
            for row in 0..rows {
                let (diagonal, before) = self.row(row);
                side[row] = (side[row] - dot(before, &side[row - before.len()..row])) / diagonal;
            }
            for row in (0..rows).rev() {
                let (diagonal, before) = self.row(row);
                let solved = side[row] / diagonal;
                side[row] = solved;
                for (other, factor) in side[row - before.len()..row].iter_mut().zip(before) {
                    *other -= factor * solved;
                }
            }
        }
        Some(sides)
    }

    /// A row's value on the diagonal, and those before it.
    fn row(&self, row: usize) -> (f64, &[f64]) {
        let (first, diagonal) = (row.saturating_sub(self.reach), self.index(row, row));
        (self.values[diagonal], &self.values[self.index(row, first)..diagonal])
    }

    #[inline]
    fn index(&self, row: usize, column: usize) -> usize {
        (row + 1) * self.reach + column
    }
}

/// In four sums, which the compiler can keep in vectors.
#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_solution_times_the_matrix_is_the_right_side() {
        let (rows, reach) = (40, 11);
        let value = |row: usize, column: usize| match row.abs_diff(column) {
            0 => 12.0,
            apart if apart <= reach => Random::new(0).keyed(row * column).unit() - 0.5,
            _ => 0.0,
        };
        let mut matrix = Banded::zeros(rows, reach);
        for row in 0..rows {
            (row.saturating_sub(reach)..=row).for_each(|at| matrix.add(row, at, value(row, at)));
        }
        let [solution] = matrix.solve([(0..rows).map(|row| row as f64).collect()]).unwrap();
        for row in 0..rows {
            let product: f64 = (0..rows).map(|at| value(row, at) * solution[at]).sum();
            assert!((product - row as f64).abs() < 1e-9);
        }
        assert_eq!(Banded::zeros(2, 1).solve([vec![1.0; 2]]), None);
    }
}
