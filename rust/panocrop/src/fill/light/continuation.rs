//! The light of one plain area, carried into the gap: a surface, the suns in front of it, and a
//! correction that makes both meet the rim exactly.

use std::array::from_fn;

use rayon::prelude::*;

use super::Colour;
use super::rim::Rim;
use super::sun::Sun;
use super::surface::{Reading, Surface};
use crate::fill::sources::Point;
use crate::{Grid, Rect};

/// What is missed at the rim fades within this many pixels. Less leaves a crease.
const FADE: usize = 8;

/// The weight that draws it to nothing, where a reading has 1 at its own pixel. More fades sooner.
const WEIGHT_OF_NOTHING: f32 = 0.01;

/// The light at the `points` of one plain area, from the `readings` of those that are known. Both
/// are in rows.
pub(super) fn continued(
    rim: &Rim,
    points: &[Point],
    readings: &[(Point, Colour)],
    suns: &[Sun],
) -> Option<Vec<Colour>> {
    let behind_suns = |&(at, colour): &(Point, Colour)| {
        suns.iter().fold(Reading { at, colour, weight: 1.0 }, |reading, sun| sun.removed(reading))
    };
    let surface = Surface::fit(rim.with_gap.size(), points, readings.iter().map(behind_suns))?;
    let even = |at| suns.iter().fold(surface.at(at), |colour, sun| sun.added(at, colour));
    // A sun's rays come in opposite pairs.
    let ray = |sun: &Sun, at: Point| -> Option<Colour> {
        let ((x, y), strength) = sun.opposite(at)?;
        let index = readings.binary_search_by_key(&(y, x), |&((x, y), _)| (y, x)).ok()?;
        let (seen, even) = (readings[index].1, even((x, y)));
        Some(from_fn(|c| strength * (seen[c] - even[c]).max(sun.darkest_ray(at))))
    };
    let light = |at| {
        let rays = suns.iter().filter_map(|sun| ray(sun, at));
        rays.fold(even(at), |sum, ray| from_fn(|c| sum[c] + ray[c]))
    };

    let bounds = points.iter().map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union)?;
    let inside = |(x, y): Point| (x - bounds.x, y - bounds.y);
    let mut missed = Grid::new(bounds.size(), [0.0; 4]);
    for &(at, colour) in readings.iter().filter(|&&(at, _)| rim.with_gap[at]) {
        let fitted = light(at);
        spread(&mut missed, inside(at), from_fn(|c| colour[c] - fitted[c]));
    }
    let corrected = |&at: &Point| {
        let (fitted, missed) = (light(at), missed[inside(at)]);
        from_fn(|c| fitted[c] + missed[c] / (missed[3] + WEIGHT_OF_NOTHING))
    };
    Some(points.par_iter().map(corrected).collect())
}

/// Adds a `difference` and its weight to the `sums` of Shepard's interpolation around a pixel.
fn spread(sums: &mut Grid<[f32; 4]>, (x, y): Point, [red, green, blue]: Colour) {
    for (u, v) in Rect::new(x, y, 1, 1).grown(FADE, sums.size()).points() {
        let square = (u.abs_diff(x).pow(2) + v.abs_diff(y).pow(2)) as f32;
        let weight = ((1.0 - square / (FADE * FADE) as f32).max(0.0) / (square + 1.0)).powi(2);
        sums[(u, v)] = from_fn(|c| sums[(u, v)][c] + weight * [red, green, blue, 1.0][c]);
    }
}
