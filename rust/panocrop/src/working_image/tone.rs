//! The curve between a picture's samples and the 256 levels in which pictures are compared.

use crate::{Picture, Sample, View};

/// How many pixels are looked at to find the range of a picture.
const PROBES: usize = 40_000;

/// The share of those that may fall outside the levels at each end, so that the sun does not leave
/// the rest of an HDR picture in the lowest few.
const OUTLIERS: f32 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tone {
    black: f32,
    /// Levels for each unit of a sample above black.
    gain: f32,
    /// Whether the samples are taken for linear light, and compared by their square roots.
    linear_light: bool,
}

impl Tone {
    /// The full range of the type, unless the known pixels use little of it or exceed it.
    pub fn of<T: Sample>(picture: Picture<'_, T>, known: View<'_, bool>) -> Self {
        let full = T::FULL.to_f32();
        let nominal = Self { black: 0.0, gain: 255.0 / full, linear_light: false };
        if !T::DEEP {
            return nominal;
        }
        let size = picture.size();
        let mut probes: Vec<f32> = (0..size.area())
            .step_by((size.area() / PROBES) | 1)
            .map(|index| (index % size.width, index / size.width))
            .filter(|&point| known[point])
            .flat_map(|(x, y)| &picture.pixel(x, y)[..picture.colours()])
            .map(|sample| sample.to_f32())
            .collect();
        if probes.is_empty() {
            return nominal;
        }
        let (last, outliers) = (probes.len() - 1, (probes.len() as f32 * OUTLIERS) as usize);
        let mut ranked = |rank| *probes.select_nth_unstable_by(rank, f32::total_cmp).1;
        let (black, median, white) =
            (ranked(outliers).min(0.0), ranked(last / 2), ranked(last - outliers));
        let gain = 255.0 / (white - black);
        if (black > -0.02 && (full / 4.0..=full * 1.02).contains(&white)) || !gain.is_normal() {
            return nominal;
        }
        Self { black, gain, linear_light: T::FLOAT && (median - black) * gain < 64.0 }
    }

    /// The level of a sample, neither rounded nor clipped.
    #[inline]
    pub fn level<T: Sample>(self, sample: T) -> f32 {
        if !T::DEEP {
            return sample.to_f32();
        }
        let level = ((sample.to_f32() - self.black) * self.gain).clamp(-1e30, 1e30);
        if T::FLOAT && self.linear_light {
            (level.abs() * 255.0).sqrt().copysign(level)
        } else {
            level
        }
    }

    /// The inverse of [`level`](Self::level).
    #[inline]
    pub fn sample(self, level: f32) -> f32 {
        let level = if self.linear_light { level * level.abs() / 255.0 } else { level };
        level / self.gain + self.black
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
    pub fn encode<T: Sample>(self, row: &[T], out: &mut [[u8; 4]]) {
        // One loop for each number of channels, so that it is a constant in each.
        match row.len() / out.len() {
            1 => self.encode_pixels::<T, 1>(row, out),
            2 => self.encode_pixels::<T, 2>(row, out),
            3 => self.encode_pixels::<T, 3>(row, out),
            _ => self.encode_pixels::<T, 4>(row, out),
        }
    }

    fn encode_pixels<T: Sample, const CHANNELS: usize>(self, row: &[T], out: &mut [[u8; 4]]) {
        for (pixel, out) in row.as_chunks::<CHANNELS>().0.iter().zip(out) {
            let byte = |channel: usize| match pixel[channel.min(if CHANNELS < 3 { 0 } else { 2 })] {
                sample if !T::DEEP => sample.to_f32() as u32,
                sample => u32::from(u8::from_f32(self.level(sample))),
            };
            *out = (byte(0) | byte(1) << 8 | byte(2) << 16).to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, Image, Size};

    fn tone_of<T: Sample>(sample: impl Fn(f32) -> T + Sync) -> Tone {
        let size = Size::new(100, 10);
        let ramp = Image::from_rows(size, 1, |_, row: &mut [T]| {
            row.iter_mut().enumerate().for_each(|(x, out)| *out = sample(x as f32 / 99.0));
        });
        Tone::of(ramp.picture(), Grid::new(size, true).view())
    }

    #[test]
    fn twelve_bits_in_sixteen_use_all_levels() {
        assert!((tone_of(|t| (t * 4095.0) as u16).level(4095u16) - 255.0).abs() < 0.01);
        assert!((tone_of(|t| (t * 60000.0) as u16).level(257u16) - 1.0).abs() < 0.01);
    }

    #[test]
    fn the_shadows_of_an_hdr_picture_keep_their_levels_and_come_back() {
        let tone = tone_of(|t| 50.0 * t.powi(6));
        assert!(tone.level(0.5f32) > 20.0);
        for value in [-1.0f32, 0.0, 0.01, 3.0, 900.0] {
            assert!((tone.sample(tone.level(value)) - value).abs() <= value.abs() * 1e-5);
        }
    }
}
