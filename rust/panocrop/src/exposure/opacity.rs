//! Which alpha is opaque. Some files keep 12 bits in 16, or a float alpha that runs to 255.

use super::probes;
use crate::math::quantile;
use crate::{Picture, Sample};

/// The share of full alpha from which a pixel is opaque. Lower lets a darkened fringe into the
/// picture; higher takes the noise of a lossy alpha for holes.
pub const OPAQUE: f32 = 0.98;

/// A picture's own opaque value is the alpha that this share of its visible pixels reach.
const SOLID: f32 = 0.1;

/// The scale of a picture's alpha.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Opacity {
    /// The alpha of its opaque pixels, which filled ones get too. It is [`Sample::FULL`] for most
    /// pictures, and for those without alpha.
    pub opaque: f32,
    /// The least alpha of a pixel that is part of the picture.
    pub present: f32,
}

impl Opacity {
    /// Measures `picture`.
    pub fn of<T: Sample>(picture: Picture<'_, T>) -> Self {
        let full = T::FULL.to_f32();
        let points = probes(picture.size()).take_while(|_| picture.has_alpha());
        let alphas = points.map(|(x, y)| picture.pixel(x, y)[picture.colours()].to_f32());
        let mut visible: Vec<f32> = alphas.filter(|&a| a > 0.0 && a.is_finite()).collect();
        let opaque = quantile(&mut visible, 1.0 - SOLID).unwrap_or(full);
        if (OPAQUE * full..=full / OPAQUE).contains(&opaque) {
            return Self { opaque: full, present: OPAQUE * full };
        }
        // Alpha has a scale of its own, or else the picture is translucent as a whole.
        let is_even = quantile(&mut visible, 0.5) >= Some(OPAQUE * opaque);
        Self { opaque, present: if is_even { OPAQUE * opaque } else { f32::MIN_POSITIVE } }
    }
}
