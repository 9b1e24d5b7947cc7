//! The picture as the gap finder sees it: the same 256 levels for any sample type and exposure.

use super::Colour;
use crate::exposure::{Tone, probes, sorted_colours};
use crate::math::simd::autovectorised;
use crate::{Grid, Picture, Sample, Size, View};

/// A picture of up to this many pixels is looked at pixel by pixel, and a larger one in strides.
const WORKING_PIXELS: usize = 600_000;

/// A sample is common if one in so many has its value.
const COMMON: usize = 1000;

/// Red, green and blue in levels, neither rounded nor clipped.
pub(super) type Rgb = [f32; 3];

/// A picture of any sample type.
pub(super) trait Levels: Sync {
    fn size(&self) -> Size;

    fn at(&self, point: (usize, usize)) -> Rgb;

    /// The levels that `colour` has in this picture.
    fn of(&self, colour: Colour) -> Rgb;

    /// The colour that has these levels.
    fn name(&self, rgb: Rgb) -> Colour;

    /// The `known` pixels within `tolerance` of `rgb`.
    fn near(&self, rgb: Rgb, tolerance: f32, known: View<'_, bool>) -> Grid<bool>;

    /// The pixels in one stride. Lengths in strides mean the same at any size.
    fn stride(&self) -> usize {
        ((self.size().area() as f32 / WORKING_PIXELS as f32).sqrt().round() as usize).max(1)
    }

    fn brightness(&self, point: (usize, usize)) -> f32 {
        distance(self.at(point), self.of(Colour::Black))
    }
}

/// Weighs the channels as luma does, since lossy coding smears chroma much further.
#[inline(always)]
pub(super) fn distance(a: Rgb, b: Rgb) -> f32 {
    ((a[0] - b[0]).abs() + 2.0 * (a[1] - b[1]).abs() + (a[2] - b[2]).abs()) / 4.0
}

pub(super) fn mean(pixels: &[Rgb]) -> Rgb {
    [0, 1, 2]
        .map(|channel| pixels.iter().map(|rgb| rgb[channel]).sum::<f32>() / pixels.len() as f32)
}

pub(super) struct Exposed<'a, T> {
    picture: Picture<'a, T>,
    tone: Tone,
    black: f32,
    white: f32,
}

impl<'a, T: Sample> Exposed<'a, T> {
    pub fn new(picture: Picture<'a, T>, known: View<'_, bool>) -> Self {
        // 8 bits are taken at their word.
        let points = probes(picture.size()).take_while(|_| T::DEEP);
        let mut samples = sorted_colours(picture, points.filter(|&point| known[point]));
        // Where the usual value is absent, the extreme one stands for it if it is common.
        let extreme = |usual: f32, sample: Option<&f32>| {
            let is_common = |&sample: &f32| {
                samples.iter().filter(|&&s| s == sample).count() > samples.len() / COMMON
            };
            sample.copied().filter(|s| !samples.contains(&usual) && is_common(s)).unwrap_or(usual)
        };
        let (black, white) =
            (extreme(0.0, samples.first()), extreme(T::FULL.to_f32(), samples.last()));
        samples.retain(|&sample| sample != black && sample != white);
        let tone = Tone::of::<T>(&samples);
        let [black, white] = [black, white].map(|sample| tone.level(T::from_f32(sample)));
        Self { picture, tone, black, white }
    }

    fn mark<const N: usize>(&self, y: usize, rgb: Rgb, tolerance: f32, near: &mut [bool]) {
        autovectorised(
            #[inline(always)]
            || {
                for (near, pixel) in near.iter_mut().zip(self.picture.row(y).as_chunks::<N>().0) {
                    *near &= distance(self.tone.colour(pixel), rgb) <= tolerance;
                }
            },
        );
    }
}

impl<T: Sample> Levels for Exposed<'_, T> {
    fn size(&self) -> Size {
        self.picture.size()
    }

    fn at(&self, (x, y): (usize, usize)) -> Rgb {
        self.tone.colour(self.picture.pixel(x, y))
    }

    fn of(&self, colour: Colour) -> Rgb {
        match colour {
            Colour::Black => [self.black; 3],
            Colour::White => [self.white; 3],
            Colour::Rgb(rgb) => rgb.map(|value| {
                self.tone.level(T::from_f32(f32::from(value) * T::FULL.to_f32() / 255.0))
            }),
        }
    }

    fn name(&self, rgb: Rgb) -> Colour {
        let sample = |level| if T::DEEP { self.tone.sample(level) } else { level };
        Colour::Rgb(rgb.map(|level| u8::from_f32(sample(level) * 255.0 / T::FULL.to_f32())))
    }

    fn near(&self, rgb: Rgb, tolerance: f32, known: View<'_, bool>) -> Grid<bool> {
        let marks = [Self::mark::<1>, Self::mark::<2>, Self::mark::<3>, Self::mark::<4>];
        Grid::from_rows(self.size(), |y, near| {
            near.copy_from_slice(known.row(y));
            marks[self.picture.channels() - 1](self, y, rgb, tolerance, near);
        })
    }
}
