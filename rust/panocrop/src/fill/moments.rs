//! The mean and the spread of a set of colours.

use std::array::from_fn;

use crate::Sample;
use crate::working_image::Pixel;

/// Brightness, red less green, blue less green, and texture. These vary nearly independently, so
/// that the spread of black and white does not take in red.
pub(super) type OpponentColour = [f32; 4];

#[inline]
pub(super) fn to_opponent(pixel: Pixel) -> OpponentColour {
    let [red, green, blue, texture] = pixel.map(f32::from);
    [(red + 2.0 * green + blue) / 4.0, red - green, blue - green, texture]
}

/// The inverse of [`to_opponent`].
#[inline]
pub(super) fn to_pixel([brightness, red, blue, texture]: OpponentColour) -> Pixel {
    let green = brightness - (red + blue) / 4.0;
    [green + red, green, green + blue, texture].map(u8::from_f32)
}

/// Weighted sums of colours and of their squares.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Moments {
    pub weight: f32,
    sums: OpponentColour,
    squares: OpponentColour,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, colour: OpponentColour, weight: f32) {
        self.weight += weight;
        self.sums = from_fn(|c| self.sums[c] + weight * colour[c]);
        self.squares = from_fn(|c| self.squares[c] + weight * colour[c] * colour[c]);
    }

    pub fn mean(&self) -> OpponentColour {
        self.sums.map(|sum| sum / self.weight.max(f32::MIN_POSITIVE))
    }

    pub fn mean_square(&self) -> OpponentColour {
        self.squares.map(|sum| sum / self.weight.max(f32::MIN_POSITIVE))
    }
}

/// The standard deviation.
#[inline]
pub(super) fn deviation(mean: OpponentColour, mean_square: OpponentColour) -> OpponentColour {
    from_fn(|c| (mean_square[c] - mean[c] * mean[c]).max(0.0).sqrt())
}
