//! Strokes that are painted on a sphere, where the brush is round even at a pole.

use std::f64::consts::{PI, TAU};

use crate::geometry::Point;
use crate::{Grid, Size};

/// Discs lie so many to a radius along a stroke. More give a smoother rim.
const DISCS_PER_RADIUS: f64 = 8.0;

type Direction = [f64; 3];

/// Sets the pixels of an equirectangular `mask` that are within `radius` rows of the great circles
/// between `points`.
pub(super) fn paint(mask: &mut Grid<bool>, points: &[Point], radius: f64, value: bool) {
    let size = mask.size();
    let radius = (radius * PI / size.height as f64).min(PI);
    let directions: Vec<_> = points.iter().map(|&point| direction(point, size)).collect();
    for (from, to) in directions.iter().take(1).chain(&directions).zip(&directions) {
        let angle = (0..3).map(|axis| from[axis] * to[axis]).sum::<f64>().clamp(-1.0, 1.0).acos();
        let discs = (angle / radius * DISCS_PER_RADIUS).ceil().max(1.0);
        for share in (1..=discs as usize).map(|disc| disc as f64 / discs) {
            let centre = std::array::from_fn(|axis| from[axis] + share * (to[axis] - from[axis]));
            paint_disc(mask, centre, radius, value);
        }
    }
}

fn direction((x, y): Point, size: Size) -> Direction {
    let bearing = (x + 0.5) / size.width as f64 * TAU;
    let (around, up) = ((y + 0.5) / size.height as f64 * PI).sin_cos();
    [around * bearing.cos(), around * bearing.sin(), up]
}

fn paint_disc(mask: &mut Grid<bool>, [x, y, up]: Direction, radius: f64, value: bool) {
    let Size { width, height } = mask.size();
    let (polar, middle) = (x.hypot(y).atan2(up), y.atan2(x) / TAU * width as f64 - 0.5);
    let row = |angle: f64| (angle / PI * height as f64) as usize;
    for y in row(polar - radius)..(row(polar + radius) + 1).min(height) {
        // The spherical law of cosines gives the difference in bearing at which the rim lies.
        let (sine, cosine) = ((y as f64 + 0.5) / height as f64 * PI).sin_cos();
        let rim = (radius.cos() - cosine * polar.cos()) / (sine * polar.sin());
        if rim <= 1.0 {
            let half = rim.max(-1.0).acos() / TAU * width as f64;
            let first = (middle - half).ceil();
            let count = (((middle + half).floor() - first + 1.0) as usize).min(width);
            let (start, row) = (first.rem_euclid(width as f64) as usize, mask.row_mut(y));
            row[start..(start + count).min(width)].fill(value);
            row[..(start + count).saturating_sub(width)].fill(value);
        }
    }
}
