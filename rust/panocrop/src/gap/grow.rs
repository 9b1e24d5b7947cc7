//! Widening a gap by a disc, in time that hardly depends on its radius.

use rayon::prelude::*;

use crate::{Grid, Progress, Rect, Result, View};

/// Only the tiles near the outline are worked on. They have at least this side, and so many radii:
/// smaller ones follow it closely, but each also reads a radius around it.
const TILE: usize = 32;
const RADII: usize = 4;

/// What is left of `known` when every pixel within `radius` of a missing one goes missing too.
///
/// # Errors
/// If it is cancelled.
pub fn grow(known: View<'_, bool>, radius: usize, progress: &Progress) -> Result<Grid<bool>> {
    let mut left = known.map(|&known| known);
    spread(&mut left, false, radius, progress).map(|()| left)
}

/// Gives `value` to every pixel of `mask` that is within `radius` of one that has it.
pub(crate) fn spread(
    mask: &mut Grid<bool>,
    value: bool,
    radius: usize,
    progress: &Progress,
) -> Result<()> {
    let (view, size) = (mask.view(), mask.size());
    let radius = radius.min(size.width + size.height);
    if radius == 0 {
        return Ok(());
    }
    // How far a disc reaches along a row that is so many rows from its centre, plus one.
    let mut reach: Vec<u32> =
        (0..=radius).map(|down| (radius * radius - down * down).isqrt() as u32 + 1).collect();
    reach.push(0);
    let reached = changing_tiles(view, radius).into_par_iter().map(|tile| {
        let around = tile.grown(radius, size);
        Ok((tile, reached(view.part(around), value, tile.within(around), &reach, progress)?))
    });
    for (tile, reached) in reached.collect::<Result<Vec<_>>>()? {
        for (y, reached) in tile.rows().zip(reached.view().rows()) {
            let pixels = mask.row_mut(y)[tile.columns()].iter_mut().zip(reached);
            pixels.for_each(|(pixel, &reached)| *pixel = reached == value);
        }
    }
    Ok(())
}

/// The tiles that have both values within `radius`.
fn changing_tiles(mask: View<'_, bool>, radius: usize) -> Vec<Rect> {
    let (size, side) = (mask.size(), TILE.max(RADII * radius));
    let in_band = |top: usize| {
        let band = Rect::new(0, top, size.width, side).intersection(size.frame());
        // For each column, a bit for each value that it has.
        let mut seen = vec![0u8; size.width];
        for row in mask.part(band.grown(radius, size)).rows() {
            seen.iter_mut().zip(row).for_each(|(seen, &at)| *seen |= 1 + u8::from(at));
        }
        let tiles = band.columns().step_by(side).map(move |x| Rect::new(x, top, side, side));
        tiles.map(move |tile| tile.intersection(band)).filter(move |tile| {
            seen[tile.grown(radius, size).columns()].iter().fold(0, |all, seen| all | seen) == 3
        })
    };
    (0..size.height).into_par_iter().step_by(side).flat_map_iter(in_band).collect()
}

/// Which pixels of `tile` a disc around a `value` of `mask` reaches.
fn reached(
    mask: View<'_, bool>,
    value: bool,
    tile: Rect,
    reach: &[u32],
    progress: &Progress,
) -> Result<Grid<bool>> {
    let (size, beyond) = (mask.size(), reach.len() as u32 - 1);
    let (mut reached, mut chords) = (Grid::new(tile.size(), false), vec![false; size.width]);
    let mut sweep = |rows: &mut dyn Iterator<Item = usize>| {
        let mut since_value = vec![beyond; size.width];
        for y in rows {
            for (since, &at) in since_value.iter_mut().zip(mask.row(y)) {
                *since = if at == value { 0 } else { (*since + 1).min(beyond) };
            }
            if tile.rows().contains(&y) {
                mark_chords(&mut chords, &since_value, reach);
                let pixels = reached.row_mut(y - tile.y).iter_mut().zip(&chords[tile.x..]);
                pixels.for_each(|(reached, &chord)| *reached |= chord);
            }
            progress.check()?;
        }
        Ok(())
    };
    sweep(&mut (0..tile.bottom()))?;
    sweep(&mut (tile.y..size.height).rev()).map(|()| reached)
}

/// Marks the chord of a disc around each column, given the rows to the disc's centre.
fn mark_chords(row: &mut [bool], since_value: &[u32], reach: &[u32]) {
    let step = |left: u32, (marked, &since): (&mut bool, &u32)| {
        let left = left.saturating_sub(1).max(reach[since as usize]);
        *marked |= left > 0;
        left
    };
    row.fill(false);
    row.iter_mut().zip(since_value).fold(0, step);
    row.iter_mut().zip(since_value).rfold(0, step);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Size, math::distance::nearest, random::Random};

    #[test]
    fn growing_equals_a_threshold_on_the_distance() {
        let size = Size::new(3 * TILE + 5, 8 * TILE + 9);
        for (rarity, radius) in [(9, 0), (30, 1), (200, 5), (3000, 17), (9000, 300), (1 << 30, 4)] {
            let random = Random::new(radius as u64);
            let missing = Grid::from_fn(size, |x, y| {
                random.keyed(x).keyed(y).below(rarity) == 0 || y == 99 && (60..140).contains(&x)
            });
            let known = missing.view().map(|missing| !missing);
            let expected = nearest(missing.view()).view().map(|n| n.distance > radius as f32);
            let mut widened = missing;
            spread(&mut widened, true, radius, &Progress::new()).unwrap();
            assert_eq!(widened.view().map(|missing| !missing), expected);
            assert_eq!(grow(known.view(), radius, &Progress::new()), Ok(expected));
        }
    }
}
