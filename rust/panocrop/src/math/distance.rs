//! The exact Euclidean distance transform in linear time (Felzenszwalb and Huttenlocher 2012).

use crate::{Grid, View};

/// The set pixel nearest to some pixel.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Nearest {
    pub x: u32,
    pub y: u32,
    /// Infinite if no pixel is set.
    pub distance: f32,
}

const NONE: u32 = u32::MAX;

/// For every pixel, the nearest one that is set in `mask`.
pub(crate) fn nearest(mask: View<'_, bool>) -> Grid<Nearest> {
    let rows = nearest_in_column(mask);
    Grid::from_rows(mask.size(), |y, out| nearest_in_row(rows.row(y), y as u32, out))
}

/// For every pixel, the row of the nearest set pixel in its own column.
fn nearest_in_column(mask: View<'_, bool>) -> Grid<u32> {
    let size = mask.size();
    let mut rows = Grid::new(size, NONE);
    let mut last = vec![NONE; size.width];
    for y in (0..size.height).chain((0..size.height).rev()) {
        for ((best, last), &set) in rows.row_mut(y).iter_mut().zip(&mut last).zip(mask.row(y)) {
            let y = y as u32;
            *last = if set { y } else { *last };
            *best = if last.abs_diff(y) < best.abs_diff(y) { *last } else { *best };
        }
    }
    rows
}

/// Takes the lower envelope of one parabola for each column.
fn nearest_in_row(rows: &[u32], y: u32, out: &mut [Nearest]) {
    let height = |x: usize| f64::from(rows[x].abs_diff(y)).powi(2) + (x as f64).powi(2);
    // Each column of the envelope, with the x from which it is the nearest.
    let mut envelope: Vec<(usize, f64)> = Vec::with_capacity(rows.len());
    for x in (0..rows.len()).filter(|&x| rows[x] != NONE) {
        let mut from = f64::NEG_INFINITY;
        while let Some(&(last, last_from)) = envelope.last() {
            from = (height(x) - height(last)) / (2 * (x - last)) as f64;
            if from > last_from {
                break;
            }
            envelope.pop();
        }
        envelope.push((x, from));
    }
    if envelope.is_empty() {
        return out.fill(Nearest { x: 0, y: 0, distance: f32::INFINITY });
    }
    let mut index = 0;
    for (x, nearest) in out.iter_mut().enumerate() {
        while envelope.get(index + 1).is_some_and(|next| next.1 < x as f64) {
            index += 1;
        }
        let column = envelope[index].0;
        let (across, down) = (column.abs_diff(x) as f32, rows[column].abs_diff(y) as f32);
        let distance = (across * across + down * down).sqrt();
        *nearest = Nearest { x: column as u32, y: rows[column], distance };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Size, random::Random};

    #[test]
    fn distances_equal_a_search_of_all_pixels() {
        let size = Size::new(31, 17);
        for rarity in [2, 20, 200, 1 << 30] {
            let random = Random::new(rarity as u64);
            let mask = Grid::from_fn(size, |x, y| random.keyed(x).keyed(y).below(rarity) == 0);
            let found = nearest(mask.view());
            for (x, y) in size.frame().points() {
                let expected = (size.frame().points().filter(|&point| mask[point]))
                    .map(|(u, v)| ((u.abs_diff(x).pow(2) + v.abs_diff(y).pow(2)) as f32).sqrt())
                    .fold(f32::INFINITY, f32::min);
                assert_eq!(found[(x, y)].distance, expected);
            }
        }
    }
}
