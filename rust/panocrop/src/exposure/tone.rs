//! The curve between a picture's samples and the 256 levels in which pictures are compared.
//!
//! The fill and the prediction are tuned on 8-bit photographs. The curve makes a 16-bit or float
//! picture look like one, whatever its exposure, offset and range.

use serde::{Deserialize, Serialize};

use crate::Sample;
use crate::math::quantile;

/// The share of the samples that is left out of a picture's range at each end.
const OUTLIERS: f32 = 0.005;

/// Tukey's fences, against a sun that is larger than that. Leave out the given share at each end:
/// what lies over so many times the range of the rest beyond it is an outlier too.
const FENCES: [(f32, f32); 2] = [(0.1, 5.0), (0.25, 40.0)];

/// The levels to which a picture's range is stretched. They leave room to tell outliers apart.
const STRETCHED: (f32, f32) = (12.0, 240.0);

/// A picture whose range is this share of its type's is not stretched.
const WELL_EXPOSED: f32 = 0.6;

/// A picture whose median is lower in its range than this is taken for linear light.
const LINEAR_MEDIAN: f32 = 0.25;

/// With fewer values than this, even steps between them may be chance or a drawing's.
const FEWEST_STEPS: usize = 24;

/// Beyond 255, this many levels multiply a sample's excess by e. A faint vote for the sun thus
/// leaves a faint trace.
const SHOULDER: f32 = 16.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tone {
    black: f32,
    /// Levels for each unit of a sample above black.
    gain: f32,
    /// Whether the samples are taken for linear light, and compared by their square roots.
    linear_light: bool,
}

impl Tone {
    /// The curve that suits these `sorted` samples. For 8-bit pictures it changes nothing.
    pub fn of<T: Sample>(sorted: &[f32]) -> Self {
        let full = T::FULL.to_f32();
        let nominal = Self { black: 0.0, gain: 255.0 / full, linear_light: false };
        if !T::DEEP {
            return nominal;
        }
        let usual = without_outliers(sorted);
        let (Some(&darkest), Some(&brightest)) = (usual.first(), usual.last()) else {
            return nominal;
        };
        if let Some(tone) = Self::of_widened(usual) {
            return tone;
        }
        let range = brightest - darkest;
        let is_dark = usual[usual.len() / 2] - darkest < LINEAR_MEDIAN * range;
        let is_well_exposed =
            darkest > -0.02 * full && brightest < 1.02 * full && range > WELL_EXPOSED * full;
        // Floats are mostly linear light, and well exposed integers mostly not.
        if is_well_exposed && !(is_dark && T::FLOAT) {
            return nominal;
        }
        let [low, high] = [STRETCHED.0, STRETCHED.1]
            .map(|level| if is_dark { level * level / 255.0 } else { level });
        let gain = (high - low) / range;
        let stretched = Self { black: darkest - low / gain, gain, linear_light: is_dark };
        if gain.is_normal() { stretched } else { nominal }
    }

    /// The curve that gives an 8-bit picture its levels back, if the `sorted` samples were widened
    /// from one: they then lie on at most 255 even steps.
    fn of_widened(sorted: &[f32]) -> Option<Self> {
        let mut gaps: Vec<f32> =
            sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
        if !(FEWEST_STEPS..=255).contains(&gaps.len()) {
            return None;
        }
        gaps.sort_unstable_by(f32::total_cmp);
        let multiples = gaps.iter().map(|gap| gap / gaps[gaps.len() / 2]);
        let is_even = multiples.clone().all(|steps| (steps - steps.round().max(1.0)).abs() < 0.3);
        let steps: f32 = multiples.map(f32::round).sum();
        let (darkest, brightest) = (sorted[0], sorted[sorted.len() - 1]);
        let gain = steps / (brightest - darkest);
        let has_offset = darkest < 0.0 || brightest * gain > 255.5;
        let black = if has_offset { darkest - ((255.0 - steps) / 2.0).floor() / gain } else { 0.0 };
        let tone = Self { black, gain, linear_light: false };
        (is_even && steps <= 255.0 && gain.is_normal()).then_some(tone)
    }

    /// The level of a sample, neither rounded nor clipped.
    #[inline]
    pub fn level<T: Sample>(self, sample: T) -> f32 {
        if !T::DEEP {
            return sample.to_f32();
        }
        let signed = (sample.to_f32() - self.black) * self.gain;
        let level = signed.abs().min(1e30);
        let level = if self.linear_light { (level * 255.0).sqrt() } else { level };
        let excess = (level - 255.0) / SHOULDER;
        if excess > 0.0 { 255.0 + SHOULDER * excess.ln_1p() } else { level }.copysign(signed)
    }

    /// The inverse of [`level`](Self::level).
    #[inline]
    pub fn sample(self, signed: f32) -> f32 {
        let excess = (signed.abs() - 255.0) / SHOULDER;
        let level = if excess > 0.0 { 255.0 + SHOULDER * excess.exp_m1() } else { signed.abs() };
        let level = if self.linear_light { level * level / 255.0 } else { level };
        level.copysign(signed) / self.gain + self.black
    }

    /// The levels of a grey or colour pixel as red, green and blue.
    #[inline]
    pub fn colour<T: Sample>(self, pixel: &[T]) -> [f32; 3] {
        match *pixel {
            [red, green, blue, ..] => [self.level(red), self.level(green), self.level(blue)],
            _ => [self.level(pixel[0]); 3],
        }
    }

    /// Writes the rounded levels of a row of pixels to the first three channels of `out`.
    #[inline(always)]
    pub fn encode<T: Sample>(self, row: &[T], out: &mut [[u8; 4]]) {
        // One loop for each number of channels, so that it is a constant in each.
        match row.len() / out.len() {
            1 => self.encode_pixels::<T, 1>(row, out),
            2 => self.encode_pixels::<T, 2>(row, out),
            3 => self.encode_pixels::<T, 3>(row, out),
            _ => self.encode_pixels::<T, 4>(row, out),
        }
    }

    #[inline(always)]
    fn encode_pixels<T: Sample, const CHANNELS: usize>(self, row: &[T], out: &mut [[u8; 4]]) {
        for (pixel, out) in row.as_chunks::<CHANNELS>().0.iter().zip(out) {
            let byte = |channel: usize| match pixel[channel.min(if CHANNELS < 3 { 0 } else { 2 })] {
                // Adding 2^23 leaves the number in the low bits, and vectorises unlike a cast.
                sample if !T::DEEP => (sample.to_f32() + 8_388_608.0).to_bits() & 0xFF,
                sample => u32::from(u8::from_f32(self.level(sample))),
            };
            *out = (byte(0) | byte(1) << 8 | byte(2) << 16).to_le_bytes();
        }
    }
}

/// The part of `sorted` that makes a picture's range.
fn without_outliers(sorted: &[f32]) -> &[f32] {
    let mut values = sorted.to_vec();
    let mut range = |share| quantile(&mut values, share).zip(quantile(&mut values, 1.0 - share));
    let Some((mut low, mut high)) = range(OUTLIERS) else { return sorted };
    for (share, times) in FENCES {
        if let Some((from, to)) = range(share).filter(|(from, to)| from < to) {
            (low, high) = (low.max(from - times * (to - from)), high.min(to + times * (to - from)));
        }
    }
    &sorted[sorted.partition_point(|&v| v < low)..sorted.partition_point(|&v| v <= high)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Exposure, Image, Size};

    fn tone_of<T: Sample>(sample: impl Fn(f32) -> T + Sync) -> Tone {
        let size = Size::new(1000, 2);
        let ramp = Image::from_rows(size, 1, |_, row: &mut [T]| {
            row.iter_mut().enumerate().for_each(|(x, out)| *out = sample(x as f32 / 999.0));
        });
        Exposure::of_opaque(ramp.picture()).tone
    }

    #[test]
    fn only_a_narrow_range_is_stretched() {
        assert!((tone_of(|t| (t * 60000.0) as u16).level(257u16) - 1.0).abs() < 0.01);
        for (black, white) in [(0.0, 4095.0), (16384.0, 17000.0)] {
            let tone = tone_of(|t| (black + t * (white - black)) as u16);
            assert!((tone.level(black as u16) - STRETCHED.0).abs() < 2.0);
            assert!((tone.level(white as u16) - STRETCHED.1).abs() < 2.0);
        }
    }

    #[test]
    fn a_widened_picture_gets_its_own_levels_back() {
        for factor in [1, 16, 257] {
            let tone = tone_of(|t| (10.0 + t * 60.0) as u16 * factor);
            assert!((tone.level(33 * factor) - 33.0).abs() < 0.01);
        }
    }

    #[test]
    fn a_large_sun_takes_no_levels_from_the_rest() {
        let tone = tone_of(|t| if t < 0.85 { t } else { 50_000.0 });
        assert!(tone.level(0.8f32) - tone.level(0.05f32) > 180.0);
        assert!((255.0..500.0).contains(&tone.level(50_000.0f32)));
    }

    #[test]
    fn the_shadows_of_an_hdr_picture_keep_their_levels_and_come_back() {
        let tone = tone_of(|t| 50.0 * t.powi(6));
        assert!(tone.level(0.5f32) > 20.0);
        for value in [-1.0f32, 0.0, 0.01, 3.0, 900.0] {
            assert!((tone.sample(tone.level(value)) - value).abs() <= 1e-6 + value.abs() * 1e-5);
        }
    }
}
