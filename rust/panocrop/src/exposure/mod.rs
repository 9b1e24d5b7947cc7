//! What a picture's samples mean: which stand for white and for opaque, and the curve between
//! black and white. The paper knows only 8 bits, where none of this is in question.
//!
//! It is measured on a few thousand pixels, once, and travels with the [`Panorama`](crate::Panorama).

mod opacity;
mod tone;

use serde::{Deserialize, Serialize};

pub use opacity::{OPAQUE, Opacity};
pub(crate) use tone::Tone;

use crate::math::quantile;
use crate::{Picture, Sample, Size, View};

/// How many pixels are looked at. More finds rarer values, and takes longer to sort.
const PROBES: usize = 40_000;

/// The share of the samples that lie below a picture's highlights.
const HIGHLIGHTS: f32 = 0.99;

/// Whites that are often stored in a wider type: those of 8, 10, 12, 14 and 16 bits.
const WHITES: [f32; 5] = [255.0, 1023.0, 4095.0, 16383.0, 65535.0];

/// A picture whose highlights are under this share of a white would show as nearly black.
const DARK: f32 = 1.0 / 16.0;

/// The scale of a picture's samples.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Exposure {
    /// The sample to show as white. It is [`Sample::FULL`], as in any viewer, unless the picture
    /// has a scale of its own or would show as nearly black or white.
    pub white: f32,
    /// The alpha of an opaque pixel; see [`Opacity::opaque`].
    pub opaque: f32,
    pub(crate) tone: Tone,
}

impl Exposure {
    /// Measures the pixels of `picture` that are `known`.
    pub fn of<T: Sample>(picture: Picture<'_, T>, known: View<'_, bool>) -> Self {
        Self::of_pixels(picture, |point| known[point])
    }

    /// Measures a picture that comes without a mask, where it is opaque.
    pub fn of_opaque<T: Sample>(picture: Picture<'_, T>) -> Self {
        let least = Opacity::of(picture).present;
        let alpha = |(x, y)| picture.pixel(x, y).get(picture.colours()).copied();
        Self::of_pixels(picture, |point| alpha(point).is_none_or(|alpha| alpha.to_f32() >= least))
    }

    fn of_pixels<T: Sample>(
        picture: Picture<'_, T>,
        counts: impl Fn((usize, usize)) -> bool,
    ) -> Self {
        // 8 bits are taken at their word.
        let points = probes(picture.size()).take_while(|_| T::DEEP).filter(|&point| counts(point));
        let mut samples = sorted_colours(picture, points);
        let (tone, opaque) = (Tone::of::<T>(&samples), Opacity::of(picture).opaque);
        Self { white: white::<T>(&mut samples, opaque), opaque, tone }
    }

    /// A sample's level from 0 to 255, as an ordinarily exposed 8-bit photograph would have it.
    /// Outliers, such as a sun, lie beyond.
    pub fn level<T: Sample>(self, sample: T) -> f32 {
        self.tone.level(sample)
    }
}

/// Pixels from all over a picture of this size.
pub(crate) fn probes(size: Size) -> impl Iterator<Item = (usize, usize)> {
    let indices = (0..size.area()).step_by((size.area() / PROBES) | 1);
    indices.map(move |index| (index % size.width, index / size.width))
}

/// The colour samples at `points` that are numbers, in rising order.
pub(crate) fn sorted_colours<T: Sample>(
    picture: Picture<'_, T>,
    points: impl Iterator<Item = (usize, usize)>,
) -> Vec<f32> {
    let samples = points.flat_map(|(x, y)| &picture.pixel(x, y)[..picture.colours()]);
    let mut samples: Vec<f32> = samples.map(|s| s.to_f32()).filter(|s| s.is_finite()).collect();
    samples.sort_unstable_by(f32::total_cmp);
    samples
}

fn white<T: Sample>(samples: &mut [f32], opaque: f32) -> f32 {
    let full = T::FULL.to_f32();
    let Some(highlights) = quantile(samples, HIGHLIGHTS).filter(|&top| top > 0.0) else {
        return full;
    };
    let suits = |&white: &f32| DARK * white < highlights && highlights <= white;
    // In floats, lamps and skies are often brighter than white.
    let is_usual = DARK * full < highlights && quantile(samples, 0.5) <= Some(full);
    let stated = (WHITES.contains(&opaque) && highlights <= opaque).then_some(opaque);
    (stated.filter(|&white| white != full).or(is_usual.then_some(full)))
        .or_else(|| WHITES.into_iter().find(suits))
        .unwrap_or(highlights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Image;

    /// The white and the opaque value of a grey ramp up to `top`, whose alpha is even.
    fn of_ramp<T: Sample>(top: f32, alpha: f32) -> (f32, f32) {
        let ramp = Image::from_rows(Size::new(1000, 2), 2, |_, row: &mut [T]| {
            for (x, pixel) in row.chunks_mut(2).enumerate() {
                pixel.copy_from_slice(&[top * x as f32 / 999.0, alpha].map(T::from_f32));
            }
        });
        let Exposure { white, opaque, .. } = Exposure::of_opaque(ramp.picture());
        (white, opaque)
    }

    #[test]
    fn a_picture_that_a_viewer_shows_well_keeps_its_types_white() {
        assert_eq!(of_ramp::<u8>(9.0, 253.0), (255.0, 255.0));
        assert_eq!(of_ramp::<u16>(9000.0, 65535.0), (65535.0, 65535.0));
        assert_eq!(of_ramp::<f32>(1.8, 1.0), (1.0, 1.0));
    }

    #[test]
    fn any_other_gets_its_own() {
        assert_eq!(of_ramp::<u16>(3000.0, 65535.0), (4095.0, 65535.0));
        assert_eq!(of_ramp::<u16>(900.0, 4095.0), (4095.0, 4095.0));
        assert_eq!(of_ramp::<u16>(9000.0, 16383.0), (16383.0, 16383.0));
        assert_eq!(of_ramp::<f32>(200.0, 1.0), (255.0, 1.0));
        assert!((of_ramp::<f32>(0.01, 1.0).0 - 0.01).abs() < 2e-4);
    }
}
