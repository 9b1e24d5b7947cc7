//! Widening a gap by a disc, in time and memory that do not depend on its radius.

use rayon::prelude::*;

use crate::{Grid, Progress, Result, View};

/// Rows to a parallel task, unless the radius is larger. Fewer share the work better, but each
/// task first reads a radius of rows beyond its own.
const BAND: usize = 256;

/// Columns are passed over so many at a time where they are all missing, or all far from that.
const STRIDE: usize = 64;

/// What is left of `known` when every pixel within `radius` of a missing one goes missing too.
///
/// # Errors
/// If it is cancelled.
pub fn grow(known: View<'_, bool>, radius: usize, progress: &Progress) -> Result<Grid<bool>> {
    let (width, height) = (known.size().width, known.size().height);
    let radius = radius.min(width + height);
    // How far a disc reaches along a row that is so many rows from its centre, plus one.
    let mut reach: Vec<u32> =
        (0..=radius).map(|down| (radius * radius - down * down).isqrt() as u32 + 1).collect();
    reach.push(0);
    let band = BAND.max(radius);
    let mut left = known.map(|&known| known);
    left.values_mut().par_chunks_mut((band * width).max(1)).enumerate().try_for_each(
        |(index, out)| {
            let (top, bottom) = (index * band, index * band + out.len() / width);
            let mut sweep = |rows: &mut dyn Iterator<Item = usize>| {
                let beyond = radius as u32 + 1;
                let mut since_missing = vec![beyond; width];
                for y in rows {
                    for (since, &known) in since_missing.iter_mut().zip(known.row(y)) {
                        *since = if known { (*since + 1).min(beyond) } else { 0 };
                    }
                    if (top..bottom).contains(&y) {
                        clear(&mut out[(y - top) * width..][..width], &since_missing, &reach);
                    }
                    progress.check()?;
                }
                Ok(())
            };
            sweep(&mut (top.saturating_sub(radius)..bottom))?;
            sweep(&mut (top..height.min(bottom + radius)).rev())
        },
    )?;
    Ok(left)
}

/// Clears the chord of a disc around each column, given the rows to its nearest missing pixel.
fn clear(row: &mut [bool], since_missing: &[u32], reach: &[u32]) {
    let beyond = reach.len() as u32 - 1;
    let step = |left: u32, (known, &since): (&mut bool, &u32)| {
        let left = left.saturating_sub(1).max(reach[since as usize]);
        *known &= left == 0;
        left
    };
    let stride = |backwards: bool| {
        move |left: u32, (known, since): (&mut [bool], &[u32])| {
            let all = |value: u32| since.iter().fold(true, |all, &since| all & (since == value));
            match known.iter_mut().zip(since) {
                _ if left == 0 && all(beyond) => 0,
                _ if all(0) => reach[0],
                columns if backwards => columns.rfold(left, step),
                columns => columns.fold(left, step),
            }
        }
    };
    row.chunks_mut(STRIDE).zip(since_missing.chunks(STRIDE)).fold(0, stride(false));
    row.chunks_mut(STRIDE).zip(since_missing.chunks(STRIDE)).rfold(0, stride(true));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Size, math::distance::nearest, random::Random};

    #[test]
    fn growing_equals_a_threshold_on_the_distance() {
        let size = Size::new(3 * STRIDE + 5, 2 * BAND + 9);
        for (rarity, radius) in [(9, 0), (30, 1), (200, 5), (3000, 17), (9000, 300), (1 << 30, 4)] {
            let random = Random::new(radius as u64);
            let missing = Grid::from_fn(size, |x, y| {
                random.keyed(x).keyed(y).below(rarity) == 0 || y == 99 && (60..140).contains(&x)
            });
            let known = missing.view().map(|missing| !missing);
            let expected = nearest(missing.view()).view().map(|n| n.distance > radius as f32);
            assert_eq!(grow(known.view(), radius, &Progress::new()), Ok(expected));
        }
    }
}
