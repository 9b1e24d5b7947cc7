//! What a few thousand of a picture's known pixels tell of the whole.

use std::ops::Range;

use crate::math::quantile;
use crate::{Picture, Sample, View};

/// How many pixels are looked at. More finds rarer values, and takes longer to sort.
const PROBES: usize = 40_000;

/// The alpha that this share of the known pixels reach is the picture's opaque value...
const SOLID: f32 = 0.1;
/// ...unless it is within this share of the type's, from which lossy files stray a little.
const NEARLY_FULL: f32 = 0.02;

/// The samples in `channels` of known pixels from all over the picture, in rising order.
pub(super) fn sorted_probes<T: Sample>(
    picture: Picture<'_, T>,
    known: View<'_, bool>,
    channels: Range<usize>,
) -> Vec<f32> {
    let size = picture.size();
    let mut probes: Vec<f32> = (0..size.area())
        .step_by((size.area() / PROBES) | 1)
        .map(|index| (index % size.width, index / size.width))
        .filter(|&point| known[point])
        .flat_map(|(x, y)| &picture.pixel(x, y)[channels.clone()])
        .map(|sample| sample.to_f32())
        .filter(|sample| sample.is_finite())
        .collect();
    probes.sort_unstable_by(f32::total_cmp);
    probes
}

/// The alpha of the picture's own opaque pixels: 4095 for 12 bits stored in 16, for example. It is
/// [`Sample::FULL`] for most pictures, and for those without alpha.
pub(crate) fn opaque_alpha<T: Sample>(picture: Picture<'_, T>, known: View<'_, bool>) -> T {
    let mut alphas = sorted_probes(picture, known, picture.colours()..picture.channels());
    let is_own = |&alpha: &f32| alpha > 0.0 && (alpha / T::FULL.to_f32() - 1.0).abs() > NEARLY_FULL;
    quantile(&mut alphas, 1.0 - SOLID).filter(is_own).map_or(T::FULL, T::from_f32)
}
