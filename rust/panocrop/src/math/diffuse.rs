//! Smooth interpolation of scattered values: a pyramid down and up, relaxed at every level.

use std::array::from_fn;

use crate::Grid;

/// Relaxations at each level. More come closer to a membrane, and hide the pyramid's squares.
const SWEEPS: usize = 4;

/// Some values, and how sure they are from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Weighted {
    pub values: [f32; 4],
    pub weight: f32,
}

impl Default for Weighted {
    fn default() -> Self {
        Self { values: [0.0; 4], weight: 0.0 }
    }
}

/// Keeps each value as far as it is sure, and takes the rest from its surroundings.
pub(crate) fn diffuse(data: &Grid<Weighted>) -> Grid<[f32; 4]> {
    let size = data.size();
    if size.area() == 1 {
        return data.view().map(|cell| cell.values);
    }
    let coarse = diffuse(&halved(data));
    let with = |surroundings: &(dyn Fn(usize, usize) -> [f32; 4] + Sync)| {
        Grid::from_fn(size, |x, y| match data[(x, y)] {
            Weighted { values, weight: 1.0 } => values,
            Weighted { values, weight } => mix(surroundings(x, y), values, weight),
        })
    };
    let mut smooth =
        with(&|x, y| interpolate(&coarse, x as f32 / 2.0 - 0.25, y as f32 / 2.0 - 0.25));
    for _ in 0..SWEEPS {
        smooth = with(&|x, y| {
            let across = [x.saturating_sub(1), (x + 1).min(size.width - 1)].map(|x| smooth[(x, y)]);
            let down = [y.saturating_sub(1), (y + 1).min(size.height - 1)].map(|y| smooth[(x, y)]);
            mix(mix(across[0], across[1], 0.5), mix(down[0], down[1], 0.5), 0.5)
        });
    }
    smooth
}

/// The bilinear value at (`x`, `y`), where whole numbers are the centres of cells.
#[inline]
pub(crate) fn interpolate(grid: &Grid<[f32; 4]>, x: f32, y: f32) -> [f32; 4] {
    let between = |at: f32, length: usize| {
        let first = (at as usize).min(length - 1);
        (first, (first + 1).min(length - 1), (at - first as f32).clamp(0.0, 1.0))
    };
    let (left, right, across) = between(x, grid.size().width);
    let (top, bottom, down) = between(y, grid.size().height);
    let row = |y| mix(grid[(left, y)], grid[(right, y)], across);
    mix(row(top), row(bottom), down)
}

#[inline]
fn mix(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    from_fn(|c| from[c] + (to[c] - from[c]) * share)
}

fn halved(data: &Grid<Weighted>) -> Grid<Weighted> {
    let size = data.size();
    Grid::from_fn(size.in_cells(2), |x, y| {
        let (right, bottom) = ((2 * x + 1).min(size.width - 1), (2 * y + 1).min(size.height - 1));
        let cells =
            [(2 * x, 2 * y), (right, 2 * y), (2 * x, bottom), (right, bottom)].map(|at| data[at]);
        let weight: f32 = cells.iter().map(|cell| cell.weight).sum();
        let sum = |c: usize| cells.iter().map(|cell| cell.values[c] * cell.weight).sum::<f32>();
        Weighted {
            values: from_fn(|c| sum(c) / weight.max(1e-20)),
            weight: (weight / 2.0).min(1.0),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    #[test]
    fn a_gap_between_two_values_is_a_ramp() {
        let data = Grid::from_fn(Size::new(40, 9), |x, _| match x {
            ..8 => Weighted { values: [10.0; 4], weight: 1.0 },
            32.. => Weighted { values: [50.0; 4], weight: 1.0 },
            _ => Weighted::default(),
        });
        let row: Vec<f32> = diffuse(&data).row(4).iter().map(|values| values[0]).collect();
        assert_eq!((row[7], row[32]), (10.0, 50.0));
        assert!(row[7..33].windows(2).all(|pair| (0.5..3.0).contains(&(pair[1] - pair[0]))));
    }
}
