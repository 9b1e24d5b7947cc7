//! How sharp the picture's profile is when it is summed along each tilt (a Radon transform).
//!
//! A waterline that is too faint or too broken to be a line still adds up along its own direction.
//! So do ripples, far fields and the trunks of trees.

use rayon::prelude::*;

use super::{TILTS, tilt};
use crate::math::summed::Summed;
use crate::math::vector::{Vector, dot};
use crate::working_image::{WHOLE, WorkingImage};
use crate::{Grid, Rect, Size};

/// A gradient of this many levels a pixel is half noise. Less also sees a JPEG's blocks.
const NOISE: f32 = 1.0;

/// An edge counts by how it differs from so many pixels on each side, so that shading does not.
const REACH: usize = 4;

/// Pixels are summed straight in strips of this length, which then shift as one. More is quicker,
/// and blurs a steep tilt.
const STRIP: usize = 6;

/// The sharpness of a blank picture. More ignores fainter profiles.
const BLANK: f64 = 1e-5;

/// The way that edges run when the picture is level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Level,
    Upright,
}

/// For each tilt, the mean square of the profile of the edges along `axis`.
pub(super) fn sharpness(copy: &WorkingImage, gradients: &Grid<Vector>, axis: Axis) -> Vec<f64> {
    let size = copy.size();
    let (length, breadth, part, sign) = match axis {
        Axis::Level => (size.width, size.height, 1, 1.0),
        Axis::Upright => (size.height, size.width, 0, -1.0),
    };
    let at = |along, across| if axis == Axis::Level { (along, across) } else { (across, along) };
    let steps = gradients.view().map(|&it| it[part] / (dot(it, it) + NOISE * NOISE).sqrt());
    let known = Summed::new(size, |x, y| usize::from(copy.share[(x, y)] == WHOLE));
    let edge = |along: usize, across: usize| {
        let (x, y) = at(along, across);
        // The picture's own outline is no edge.
        let around = Rect::new(x, y, 1, 1).grown(REACH + 1, size);
        (known.sum(around) == (2 * REACH + 3).pow(2)).then(|| {
            let beside = (across - REACH..=across + REACH).map(|across| steps[at(along, across)]);
            steps[(x, y)] - beside.sum::<f32>() / (2 * REACH + 1) as f32
        })
    };
    let strips = Grid::from_fn(Size::new(breadth, length.div_ceil(STRIP)), |across, strip| {
        let along = strip * STRIP..length.min((strip + 1) * STRIP);
        along.filter_map(|along| edge(along, across)).sum::<f32>() / length as f32
    });
    let of_tilt = |index: usize| {
        let slope = sign * tilt(index).to_radians().tan();
        let room = (slope.abs() * length as f64) as usize + 1;
        let mut profile = vec![0.0f32; breadth + room];
        for (strip, edges) in strips.view().rows().enumerate() {
            let shift = (strip * STRIP) as f64 * -slope + (slope * length as f64).max(0.0);
            let sums = &mut profile[shift.round() as usize..];
            sums.iter_mut().zip(edges).for_each(|(sum, edge)| *sum += edge);
        }
        BLANK + profile.iter().map(|&sum| f64::from(sum * sum)).sum::<f64>() / breadth as f64
    };
    (0..TILTS).into_par_iter().map(of_tilt).collect()
}
