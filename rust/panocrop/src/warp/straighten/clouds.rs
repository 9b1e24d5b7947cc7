//! The tilt that the sky shows. Its light, its haze and the bases of its clouds lie in level layers,
//! even where hills hide the horizon.

use super::{TILTS, tilt};
use crate::math::vector::{Vector, dot};
use crate::sky::Sky;
use crate::{Grid, Rect};

/// Each square of this side has one direction.
const CELL: usize = 8;

/// A gradient of this many levels a pixel is half noise.
const NOISE: f32 = 0.7;

/// By how many degrees a layer usually strays.
const SCATTER: f64 = 1.0;

/// For each tilt, the share of the picture that is sky with clear layers along it. `sky` has half
/// the size of `gradients`.
pub(super) fn layering(gradients: &Grid<Vector>, sky: &Sky) -> Vec<f64> {
    let (size, mut scores) = (gradients.size(), vec![0.0; TILTS]);
    let cells = size.in_cells(CELL);
    for (u, v) in cells.frame().points() {
        let cell = Rect::new(u * CELL, v * CELL, CELL, CELL).intersection(size.frame());
        if !cell.in_cells(2).points().all(|at| sky.known[at] && !sky.solid[at]) {
            continue;
        }
        // The mean of the doubled directions, in which opposite gradients agree.
        let (mut cosine, mut sine) = (0.0, 0.0);
        for gradient @ [x, y] in cell.points().map(|at| gradients[at]) {
            let energy = (dot(gradient, gradient) + NOISE * NOISE) * (CELL * CELL) as f32;
            cosine += f64::from((y * y - x * x) / energy);
            sine -= f64::from(2.0 * x * y / energy);
        }
        let degrees = sine.atan2(cosine).to_degrees() / 2.0;
        let weight = (cosine * cosine + sine * sine) / cells.area() as f64;
        for (index, score) in scores.iter_mut().enumerate() {
            *score += weight / (1.0 + ((degrees - tilt(index)) / SCATTER).powi(2));
        }
    }
    scores
}
