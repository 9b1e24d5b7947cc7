//! Small pictures and masks for the tests.

use proptest::test_runner::{Config, RngSeed};

use crate::random::Random;
use crate::{Grid, Image, Sample, Size};

/// A smooth sky over noisy ground.
pub(crate) fn scene<T: Sample>(size: Size, channels: usize) -> Image<T> {
    Image::from_rows(size, channels, |y, row| {
        let mut random = Random::new(y as u64);
        for pixel in row.chunks_mut(channels) {
            let grain = random.unit() as f32;
            let colour = match y as f32 / size.height as f32 {
                down @ ..0.5 => [0.4 + down / 4.0, 0.6 + down / 4.0, 0.9, 1.0],
                _ => [0.1 + grain / 4.0, 0.3 + grain / 4.0, grain / 8.0, 1.0],
            };
            for (sample, value) in pixel.iter_mut().zip(colour) {
                *sample = T::from_f32(value * T::FULL.to_f32());
            }
        }
    })
}

/// Known between a wavy top edge and a wavy bottom edge.
pub(crate) fn ragged(size: Size) -> Grid<bool> {
    Grid::from_fn(size, |x, y| {
        let wave = (x as f32 / size.width as f32 * 9.0).sin().abs();
        (y as f32 / size.height as f32 - 0.5).abs() < 0.35 + 0.15 * wave
    })
}

/// So many cases of a property test, the same ones each time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
