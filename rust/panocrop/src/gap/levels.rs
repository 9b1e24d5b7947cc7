//! One scale of 255 levels for pictures of any sample type, exposure and black level.
//!
//! A pixel's level is its distance from a border's colour on that scale, so every threshold of gap
//! finding means the same in a deep picture as in its 8-bit twin.

use super::Colour;
use super::probes::corners;
use crate::exposure::{Tone, sorted_colours};
use crate::math::quantile;
use crate::{Grid, Picture, Sample, Size, View};

/// About how many pixels are looked at to find the scale.
const SAMPLES: usize = 8_000;

/// The share of the samples that lie below a picture's highlights.
const HIGHLIGHTS: f32 = 0.99;

/// A picture whose highlights are fewer steps than this above black is dim: each step counts for
/// three levels. Otherwise no step counts for more than one, or noise would look like an edge.
const DIM: f32 = 48.0;

/// From this many steps between its darkest and its brightest sample, those two may stand for
/// black and white in a deep picture.
const WHOLE_RANGE: f32 = 200.0;

/// A sample is common if one in so many has its value.
const COMMON: usize = 1000;

/// A darkest sample within this share of the range from zero is a shadow, and no black level.
const OFFSET: f32 = 0.25;

/// Red, green and blue on the scale, neither rounded nor clipped.
pub(super) type Tones = [f32; 3];

/// A picture and its scale.
#[derive(Clone, Copy)]
pub(super) struct Scaled<'a, T> {
    pub picture: Picture<'a, T>,
    black: f32,
    white: f32,
    tone: Tone,
    /// The level of `black`.
    floor: f32,
    /// Stretches the highlights to the top of the scale, as far as the picture's steps allow.
    contrast: f32,
}

impl<'a, T: Sample> Scaled<'a, T> {
    /// Takes the scale from the `known` pixels.
    pub fn new(picture: Picture<'a, T>, known: View<'_, bool>) -> Self {
        let full = T::FULL.to_f32();
        let samples =
            sorted_colours(picture, sample_points(picture.size()).filter(|&at| known[at]));
        let tone = Tone::of::<T>(&[]);
        let nominal = Self { picture, black: 0.0, white: full, tone, floor: 0.0, contrast: 1.0 };
        let [lowest, .., highest] = samples[..] else { return nominal };

        // The picture's own step shows an 8-bit origin, however it was scaled since.
        let steps = samples.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0);
        let step = if T::DEEP { steps.fold((highest - lowest) / DIM, f32::min) } else { 1.0 };
        let is_whole = T::DEEP && highest - lowest >= WHOLE_RANGE * step;
        let is_moved = |usual| is_whole && !samples.contains(&usual);
        // The darkest sample is a black level if it is common, or far from zero.
        let is_common = samples[samples.len() / COMMON] == lowest;
        let is_black = is_common || lowest.abs() > OFFSET * (highest - lowest);
        let black = if is_moved(0.0) && is_black { lowest } else { 0.0 };
        let white = if is_moved(full) { highest } else { full };

        let mut scene: Vec<f32> =
            samples.into_iter().filter(|&v| v != black && v != white).collect();
        let tone = Tone::of::<T>(&scene);
        let Some(top) = quantile(&mut scene, HIGHLIGHTS) else { return nominal };
        let steps = (top - black) / step;
        let [floor, top] = [black, top].map(|sample| tone.level(T::from_f32(sample)));
        let contrast = (if steps < DIM { 3.0 } else { 1.0 } * steps).min(255.0) / (top - floor);
        let scaled = Self { picture, black, white, tone, floor, contrast };
        if contrast.is_normal() && contrast > 0.0 { scaled } else { nominal }
    }

    #[inline(always)]
    fn tone(&self, sample: T) -> f32 {
        (self.tone.level(sample) - self.floor) * self.contrast
    }

    #[inline(always)]
    fn tones_of(&self, pixel: &[T]) -> Tones {
        let tone = |channel: usize| self.tone(pixel[channel]);
        if pixel.len() < 3 { [tone(0); 3] } else { [tone(0), tone(1), tone(2)] }
    }

    /// The tones of one pixel.
    pub fn tones(&self, (x, y): (usize, usize)) -> Tones {
        self.tones_of(self.picture.pixel(x, y))
    }

    /// The luma of one pixel, which is 0 for black.
    pub fn brightness(&self, point: (usize, usize)) -> f32 {
        let [red, green, blue] = self.tones(point);
        ((red + 2.0 * green + blue) / 4.0).max(0.0)
    }

    /// The tones that `colour` has in this picture.
    pub fn tones_for(&self, colour: Colour) -> Tones {
        let samples = match colour {
            Colour::Black => [self.black; 3],
            Colour::White => [self.white; 3],
            Colour::Rgb(rgb) => rgb.map(|value| f32::from(value) * T::FULL.to_f32() / 255.0),
        };
        samples.map(|sample| self.tone(T::from_f32(sample)))
    }

    /// The name of one pixel's colour.
    pub fn colour(&self, (x, y): (usize, usize)) -> Colour {
        let sample =
            |channel: usize| self.picture.pixel(x, y)[channel % self.picture.colours()].to_f32();
        Colour::Rgb(
            [0, 1, 2].map(|channel| u8::from_f32(sample(channel) * 255.0 / T::FULL.to_f32())),
        )
    }

    /// The level of every pixel, for a border of these tones.
    pub fn levels(&self, border: Tones) -> Grid<u8> {
        let row = [Self::row::<1>, Self::row::<2>, Self::row::<3>, Self::row::<4>];
        let row = row[self.picture.channels() - 1];
        Grid::from_rows(self.picture.size(), |y, levels| row(*self, y, border, levels))
    }

    fn row<const N: usize>(self, y: usize, border: Tones, levels: &mut [u8]) {
        for (to, pixel) in levels.iter_mut().zip(self.picture.row(y).as_chunks::<N>().0) {
            *to = level(self.tones_of(pixel), border);
        }
    }
}

/// Pixels from all over a picture, and its corners, where even a thin border shows.
fn sample_points(size: Size) -> impl Iterator<Item = (usize, usize)> {
    let indices = (0..size.area()).step_by((size.area() / SAMPLES) | 1);
    indices.map(move |at| (at % size.width, at / size.width)).chain(corners(size))
}

/// Weighs the channels as luma does, since lossy coding smears chroma much further. Rounds up, so
/// that only the very colour has level zero.
#[inline(always)]
pub(super) fn level(pixel: Tones, border: Tones) -> u8 {
    let off = |channel: usize| (pixel[channel] - border[channel]).abs();
    let distance = (off(0) + 2.0 * off(1) + off(2)) * 0.25;
    // Adding 2^23 leaves the nearest whole number in the low bits, and vectorises unlike a cast.
    ((distance + 0.499).min(255.0) + 8_388_608.0).to_bits() as u8
}
