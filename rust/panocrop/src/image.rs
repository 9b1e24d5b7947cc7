//! Pictures: [`Image`] owns its samples and [`Picture`] borrows them.

use std::fmt::Debug;

use rayon::prelude::*;

use crate::{Error, Grid, Rect, Result, Size, View};

/// The type of one channel of one pixel: `u8`, `u16` or `f32`.
pub trait Sample: Copy + Default + PartialEq + Debug + Send + Sync + 'static {
    /// White, and opaque alpha. Floats may exceed it.
    const FULL: Self;
    /// Whether the type is a float.
    const FLOAT: bool;
    /// Whether it has more than 8 bits.
    const DEEP: bool = size_of::<Self>() > 1;

    /// The same number as a float.
    fn to_f32(self) -> f32;

    /// The nearest value of this type.
    fn from_f32(value: f32) -> Self;
}

macro_rules! integer_sample {
    ($($integer:ty),*) => {$(
        impl Sample for $integer {
            const FULL: Self = Self::MAX;
            const FLOAT: bool = false;

            #[inline]
            fn to_f32(self) -> f32 {
                self.into()
            }

            #[inline]
            fn from_f32(value: f32) -> Self {
                // Unlike a cast, which gives the same, this vectorises. Adding 2^23 rounds to a
                // whole number, and leaves that in the low bits.
                let raised = (value + 0.5).max(0.0).min(Self::MAX.into());
                let rounded = raised + 8_388_608.0;
                (rounded.to_bits() - u32::from(rounded - 8_388_608.0 > raised)) as Self
            }
        }
    )*};
}

integer_sample!(u8, u16);

impl Sample for f32 {
    const FULL: Self = 1.0;
    const FLOAT: bool = true;

    #[inline]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline]
    fn from_f32(value: f32) -> Self {
        value
    }
}

/// Borrowed pixels with interleaved channels: grey, grey and alpha, RGB, or RGB and alpha.
#[derive(Debug, Clone, Copy)]
pub struct Picture<'a, T> {
    samples: View<'a, T>,
    channels: usize,
}

impl<'a, T: Sample> Picture<'a, T> {
    /// Views `samples` as rows of pixels.
    ///
    /// # Errors
    /// If there are not 1 to 4 channels, or the samples do not fill the size exactly.
    pub fn new(samples: &'a [T], size: Size, channels: usize) -> Result<Self> {
        if !(1..=4).contains(&channels) {
            return Err(Error::Invalid(format!("a picture has 1 to 4 channels, not {channels}")));
        }
        let flat = Size::new(size.width.saturating_mul(channels), size.height);
        let samples = View::new(samples, flat).map_err(|_| {
            let count = samples.len();
            Error::Invalid(format!("{count} samples do not fill {size} with {channels} channels"))
        })?;
        Ok(Self { samples, channels })
    }

    /// Its width and height in pixels.
    #[inline]
    pub fn size(self) -> Size {
        Size::new(self.samples.size().width / self.channels, self.samples.size().height)
    }

    /// The number of channels, alpha included.
    #[inline]
    pub fn channels(self) -> usize {
        self.channels
    }

    /// The number of channels without alpha: 1 or 3.
    #[inline]
    pub fn colours(self) -> usize {
        if self.channels < 3 { 1 } else { 3 }
    }

    /// Whether its last channel is alpha.
    #[inline]
    pub fn has_alpha(self) -> bool {
        self.channels > self.colours()
    }

    /// Whether one pixel is wholly transparent.
    #[inline]
    pub(crate) fn is_clear(self, x: usize, y: usize) -> bool {
        self.pixel(x, y).get(self.colours()) == Some(&T::default())
    }

    /// The samples of row `y`.
    #[inline]
    pub fn row(self, y: usize) -> &'a [T] {
        self.samples.row(y)
    }

    /// The samples of one pixel.
    #[inline]
    pub fn pixel(self, x: usize, y: usize) -> &'a [T] {
        &self.row(y)[x * self.channels..][..self.channels]
    }

    /// The part inside `rect`, without copying.
    ///
    /// # Panics
    /// If `rect` reaches outside.
    pub fn part(self, rect: Rect) -> Self {
        let flat = Rect { x: rect.x * self.channels, width: rect.width * self.channels, ..rect };
        Self { samples: self.samples.part(flat), ..self }
    }

    /// As [`View::thinned`].
    pub(crate) fn thinned(self, step: usize) -> Self {
        Self { samples: self.samples.thinned(step), ..self }
    }

    /// Whether the colours of the pixels that `count` are all numbers.
    pub(crate) fn is_finite_where(self, count: impl Fn(usize, usize) -> bool + Sync) -> bool {
        let is_finite =
            |pixel: &[T]| pixel[..self.colours()].iter().all(|v| v.to_f32().is_finite());
        !T::FLOAT
            || (0..self.size().height).into_par_iter().all(|y| {
                let mut pixels = self.row(y).chunks(self.channels).enumerate();
                pixels.all(|(x, pixel)| is_finite(pixel) || !count(x, y))
            })
    }

    /// An owned copy.
    pub fn to_image(self) -> Image<T> {
        Image::from_rows(self.size(), self.channels, |y, row| row.copy_from_slice(self.row(y)))
    }
}

/// Owned pixels, laid out as in a [`Picture`].
#[derive(Debug, Clone, PartialEq)]
pub struct Image<T> {
    samples: Grid<T>,
    channels: usize,
}

impl<T: Sample> Image<T> {
    /// Takes `samples` as rows of pixels.
    ///
    /// # Errors
    /// As [`Picture::new`].
    pub fn new(samples: Vec<T>, size: Size, channels: usize) -> Result<Self> {
        let flat = Picture::new(&samples, size, channels)?.samples.size();
        Ok(Self { samples: Grid::from_values(samples, flat)?, channels })
    }

    /// An image of zeros whose rows `write(y, samples)` fills in, in parallel.
    ///
    /// # Panics
    /// If there are not 1 to 4 channels.
    pub fn from_rows(size: Size, channels: usize, write: impl Fn(usize, &mut [T]) + Sync) -> Self {
        assert!((1..=4).contains(&channels), "a picture has 1 to 4 channels, not {channels}");
        let flat = Size::new(size.width * channels, size.height);
        Self { samples: Grid::from_rows(flat, write), channels }
    }

    /// Borrows the whole image.
    pub fn picture(&self) -> Picture<'_, T> {
        Picture { samples: self.samples.view(), channels: self.channels }
    }

    /// Its width and height in pixels.
    #[inline]
    pub fn size(&self) -> Size {
        self.picture().size()
    }

    /// The number of channels, alpha included.
    #[inline]
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// All samples, row after row.
    pub fn samples(&self) -> &[T] {
        self.samples.values()
    }

    /// Gives up the samples, row after row.
    pub fn into_samples(self) -> Vec<T> {
        self.samples.into_values()
    }

    /// The samples of row `y`, to write to.
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        self.samples.row_mut(y)
    }

    /// The part inside `rect`, in the same memory.
    pub(crate) fn into_part(self, rect: Rect) -> Result<Self> {
        let (width, channels) = (self.size().width, self.channels);
        let (mut samples, length) = (self.into_samples(), rect.width * channels);
        for y in 0..rect.height {
            let start = ((rect.y + y) * width + rect.x) * channels;
            samples.copy_within(start..start + length, y * length);
        }
        samples.truncate(rect.height * length);
        Self::new(samples, rect.size(), channels)
    }

    /// Puts `picture` at `place`, which has its size.
    pub(crate) fn paste(&mut self, picture: Picture<'_, T>, place: Rect) {
        let samples = place.x * self.channels..place.right() * self.channels;
        let rows = self.par_rows_mut().skip(place.y).take(place.height).enumerate();
        rows.for_each(|(y, row)| row[samples.clone()].copy_from_slice(picture.row(y)));
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let width = self.samples.size().width;
        self.samples.values_mut().chunks_mut(width.max(1))
    }

    pub(crate) fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]> {
        self.samples.par_rows_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_becomes_the_sample_that_a_cast_gives() {
        let quarters = (-9..270_000).map(|quarters| quarters as f32 / 4.0);
        let near = quarters.flat_map(|value| [value.next_down(), value, value.next_up()]);
        for value in near.chain([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e20]) {
            assert_eq!(u8::from_f32(value), (value + 0.5) as u8);
            assert_eq!(u16::from_f32(value), (value + 0.5) as u16);
        }
    }
}
