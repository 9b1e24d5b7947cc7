//! The light of one plain area, carried into the gap: a surface, the suns in front of it, and a
//! correction that makes both meet the rim exactly.

use std::array::from_fn;

use rayon::prelude::*;

use super::Colour;
use super::rim::Rim;
use super::sun::Sun;
use super::surface::{Reading, Surface};
use crate::fill::sources::Point;
use crate::math::shepard::spread;
use crate::{Grid, Rect};

/// The weight that draws what is missed at the rim to nothing. More fades sooner.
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
        let [red, green, blue] = from_fn(|c| colour[c] - fitted[c]);
        spread(missed.values_mut(), bounds, at, [red, green, blue, 1.0]);
    }
    let corrected = |&at: &Point| {
        let (fitted, missed) = (light(at), missed[inside(at)]);
        from_fn(|c| fitted[c] + missed[c] / (missed[3] + WEIGHT_OF_NOTHING))
    };
    Some(points.par_iter().map(corrected).collect())
}
