//! Smooth interpolation of scattered values: a pyramid down and up, relaxed at every level.

use std::array::from_fn;

use super::bilinear::{enlarged, mix};
use super::reduce::halved;
use crate::Grid;

/// Relaxations at each level. More come closer to a membrane, and hide the pyramid's squares.
const SWEEPS: usize = 4; // Frozen.

/// Some values, and how sure they are from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Weighted {
    pub values: [f32; 4],
    pub weight: f32,
}

/// Keeps each value as far as it is sure, and takes the rest from its surroundings.
pub(crate) fn diffuse(data: &Grid<Weighted>) -> Grid<[f32; 4]> {
    let size = data.size();
    if size.area() == 1 {
        return data.view().map(|cell| cell.values);
    }
    let coarse = diffuse(&halved(data, merged));
    let mut smooth = blended(data, |x, y| enlarged(&coarse, 2, (x, y)));
    for _ in 0..SWEEPS {
        smooth = blended(data, |x, y| {
            let across = [x.saturating_sub(1), (x + 1).min(size.width - 1)].map(|x| smooth[(x, y)]);
            let down = [y.saturating_sub(1), (y + 1).min(size.height - 1)].map(|y| smooth[(x, y)]);
            mix(mix(across[0], across[1], 0.5), mix(down[0], down[1], 0.5), 0.5)
        });
    }
    smooth
}

/// `data` as far as it is sure, and its `surroundings` for the rest.
fn blended(
    data: &Grid<Weighted>,
    surroundings: impl Fn(usize, usize) -> [f32; 4] + Sync,
) -> Grid<[f32; 4]> {
    Grid::from_fn(data.size(), |x, y| match data[(x, y)] {
        Weighted { values, weight: 1.0 } => values,
        Weighted { values, weight } => mix(surroundings(x, y), values, weight),
    })
}

fn merged(cells: [Weighted; 4]) -> Weighted {
    let weight: f32 = cells.iter().map(|cell| cell.weight).sum();
    let sum = |c: usize| cells.iter().map(|cell| cell.values[c] * cell.weight).sum::<f32>();
    Weighted { values: from_fn(|c| sum(c) / weight.max(1e-20)), weight: (weight / 2.0).min(1.0) }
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
