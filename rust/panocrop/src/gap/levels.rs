//! How far each pixel is from a border's colour, on one 8-bit scale for every sample type.

use crate::{Grid, Picture, Sample};

/// The colour of a border.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    /// All colour samples are zero.
    Black,
    /// All colour samples are [`Sample::FULL`].
    White,
}

/// The highest level that a border's own colour may have, after lossy coding and conversions.
const MAX_FLOOR: u8 = 8;

/// The length of the stretches in which the frame's edge is searched for that colour.
const STRETCH: usize = 16;

/// The part of the frame's edge that has a border's colour.
pub(super) struct Perimeter {
    /// Its length.
    pub stretches: usize,
    /// The level of the border itself, noise included.
    pub floor: u8,
}

impl Colour {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["black", "white"][self as usize]
    }

    /// The level of every pixel.
    pub(super) fn levels<T: Sample>(self, picture: Picture<'_, T>) -> Grid<u8> {
        let row = [Self::row::<T, 1>, Self::row::<T, 2>, Self::row::<T, 3>, Self::row::<T, 4>];
        let row = row[picture.channels() - 1];
        Grid::from_rows(picture.size(), |y, levels| row(self, picture.row(y), levels))
    }

    fn row<T: Sample, const N: usize>(self, samples: &[T], levels: &mut [u8]) {
        for (level, pixel) in levels.iter_mut().zip(samples.as_chunks::<N>().0) {
            *level = self.level(pixel);
        }
    }

    /// Weighs the channels as luma does, since lossy coding smears chroma much further. Rounds up,
    /// so that only the very colour has level zero. Floats are taken to be linear light.
    #[inline(always)]
    fn level<T: Sample>(self, pixel: &[T]) -> u8 {
        let full = T::FULL.to_f32();
        let target = if self == Self::Black { 0.0 } else { full };
        let off = |channel: usize| (pixel[channel].to_f32() - target).abs();
        let sum = if pixel.len() < 3 { 4.0 * off(0) } else { off(0) + 2.0 * off(1) + off(2) };
        let share = sum * (0.25 / full);
        let share = if T::FLOAT && self == Self::Black { share.sqrt() } else { share };
        // Adding 2^23 leaves the nearest whole number in the low bits, and vectorises unlike a cast.
        ((share * 255.0 + 0.499).min(255.0) + 8_388_608.0).to_bits() as u8
    }

    /// What the outermost pixels have of this colour.
    pub(super) fn perimeter<T: Sample>(self, picture: Picture<'_, T>) -> Perimeter {
        let (width, height) = (picture.size().width, picture.size().height);
        let level = |x, y| self.level(picture.pixel(x, y));
        let rows = [0, height - 1].map(|y| (0..width).map(|x| level(x, y)).collect::<Vec<_>>());
        let columns = [0, width - 1].map(|x| (0..height).map(|y| level(x, y)).collect());
        let mut peaks: Vec<u8> = (rows.iter().chain(&columns))
            .flat_map(|side| side.chunks(STRETCH).filter_map(|part| part.iter().copied().max()))
            .filter(|&peak| peak <= MAX_FLOOR)
            .collect();
        peaks.sort_unstable();
        // Higher peaks may be ringing or scene. But if even the low ones show noise, it needs room.
        let low = peaks.get(peaks.len() / 8).copied().unwrap_or(0);
        Perimeter { stretches: peaks.len(), floor: low + low / 2 }
    }
}
