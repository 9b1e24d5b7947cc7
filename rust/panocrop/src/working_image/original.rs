//! Reading a full-size picture, a row at a time, as the pixels of a working image.

use super::{Pixel, luma};
use crate::exposure::Tone;
use crate::math::simd::autovectorised;
use crate::{Panorama, Picture, Sample, View};

/// The [`Original::texture_gain`] of the prediction.
pub(crate) const TEXTURE_GAIN: u8 = 6; // Frozen.

/// A full-size picture, with what it takes to read it as levels.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Original<'a, T> {
    pub picture: Picture<'a, T>,
    pub known: View<'a, bool>,
    pub tone: Tone,
    /// Texture levels for each level of gradient, in quarters.
    pub texture_gain: u8,
}

impl<'a, T: Sample> Original<'a, T> {
    pub fn new(panorama: &Panorama<'a, T>, texture_gain: u8) -> Self {
        let Panorama { picture, known, exposure, .. } = *panorama;
        Self { picture, known, tone: exposure.tone, texture_gain }
    }
}

/// Reads rows of the picture as [`Pixel`]s, zero where they are missing.
pub(super) struct Reader<'a, T> {
    source: Original<'a, T>,
    y: Option<usize>,
    pixels: Vec<Pixel>,
    /// The brightness of the row before, and of this one.
    lumas: [Vec<u8>; 2],
}

impl<'a, T: Sample> Reader<'a, T> {
    pub fn new(source: Original<'a, T>) -> Self {
        let width = source.picture.size().width;
        Self {
            source,
            y: None,
            pixels: vec![[0; 4]; width],
            lumas: [vec![0; width], vec![0; width]],
        }
    }

    pub fn row(&mut self, y: usize) -> &[Pixel] {
        if self.y != Some(y) {
            let before = y.saturating_sub(1);
            autovectorised(
                #[inline(always)]
                || {
                    for y in (self.y != Some(before)).then_some(before).into_iter().chain([y]) {
                        self.encode(y);
                    }
                    self.add_texture(self.source.known.row(before), self.source.known.row(y));
                },
            );
        }
        &self.pixels
    }

    #[inline(always)]
    fn encode(&mut self, y: usize) {
        self.y = Some(y);
        self.source.tone.encode(self.source.picture.row(y), &mut self.pixels);
        self.lumas.swap(0, 1);
        self.lumas[1].iter_mut().zip(&self.pixels).for_each(|(to, &pixel)| *to = luma(pixel));
    }

    /// Measures the steps from the left and from above, between known pixels only.
    #[inline(always)]
    fn add_texture(&mut self, known_above: &[bool], known: &[bool]) {
        let width = self.pixels.len();
        let (above, here) = (&self.lumas[0][..width], &self.lumas[1][..width]);
        let (known_above, known) = (&known_above[..width], &known[..width]);
        let gain = u32::from(self.source.texture_gain);
        let step = |a: u8, b: u8, counts: bool| u32::from(a.abs_diff(b)) * u32::from(counts);
        let pixels = &mut self.pixels[..width];
        pixels[0] = textured(pixels[0], gain * step(here[0], above[0], known_above[0]), known[0]);
        for x in 1..width {
            let steps =
                step(here[x], here[x - 1], known[x - 1]) + step(here[x], above[x], known_above[x]);
            pixels[x] = textured(pixels[x], gain * steps, known[x]);
        }
    }
}

/// `pixel` with its texture, or zero if it is not known. Without branches, so that it vectorises.
#[inline(always)]
fn textured(pixel: Pixel, quarters: u32, known: bool) -> Pixel {
    let texture = (quarters / 4).min(255);
    ((u32::from_le_bytes(pixel) | texture << 24) & u32::from(known).wrapping_neg()).to_le_bytes()
}
