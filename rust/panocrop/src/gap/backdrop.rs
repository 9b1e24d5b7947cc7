//! Backdrops: what a picture may have been laid on, going by the colours along its edge.

use super::Colour;
use super::levels::{Levels, Rgb, distance, mean};
use crate::math::quantile;

/// The edge is cut into spots of so many samples, each with its own colour and grain.
const SPOT: usize = 5;

/// Spots whose colours are this close, in levels, belong to one backdrop.
const ALIKE: f32 = 3.0;

/// A spot whose samples stray further from their mean is detail, and not grain.
const COARSEST_GRAIN: f32 = 14.0;

/// Lossy coding moves even a flat area by this many levels.
pub(super) const ROUNDING: f32 = 1.5;

/// Ringing stays below this share of the step that causes it. Higher leaks into shadows.
const RINGING: f32 = 0.3;

/// A backdrop this close to black or white goes by that name.
const NEARLY: f32 = 8.0;

/// Any other colour is tried if one spot in so many has it. More takes longer.
const RAREST: usize = 20;

/// A guess at what a border looks like.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Backdrop {
    pub colour: Colour,
    pub rgb: Rgb,
    /// How far its pixels stray from that, in levels.
    pub noise: f32,
    /// How much further they stray near a step, as a share of the step.
    pub ringing: f32,
    /// Whether its colour may drift slowly, as in a blender's glow.
    pub shaded: bool,
    /// Whether it is known to end in a sudden step, so that where it fades out it is the scene.
    pub sudden: bool,
}

impl Backdrop {
    /// A flat backdrop of this very colour.
    pub fn pure(levels: &dyn Levels, colour: Colour) -> Self {
        let noise = if matches!(colour, Colour::Rgb(_)) { ALIKE } else { ROUNDING };
        let rgb = levels.of(colour);
        Self { colour, rgb, noise, ringing: RINGING, shaded: false, sudden: false }
    }

    /// Black, white, and the commonest other colour among the samples along the `edge`.
    pub fn along(levels: &dyn Levels, edge: &[Rgb]) -> Vec<Self> {
        let mut all = vec![Self::pure(levels, Colour::Black), Self::pure(levels, Colour::White)];
        let mut spots: Vec<Spot> = edge.chunks_exact(SPOT).map(Spot::of).collect();
        let [black, white] = [0, 1].map(|pure| {
            spots.extract_if(.., |spot| distance(spot.mean, all[pure].rgb) <= ROUNDING).count()
        });
        let Some((Spot { mean: rgb, grain }, count)) = commonest(&spots) else { return all };
        let other = Self { colour: levels.name(rgb), rgb, noise: grain.max(ROUNDING), ..all[0] };
        // Where it is nearly black or white, the pure colour stands unless that is far rarer.
        match all.iter_mut().zip([black, white]).find(|pure| distance(pure.0.rgb, rgb) <= NEARLY) {
            Some((pure, rare)) if 3 * rare < count => *pure = Self { colour: pure.colour, ..other },
            None if count * SPOT * RAREST >= edge.len() => all.push(other),
            _ => {}
        }
        all
    }

    /// Whether a user who names `colour` means this backdrop.
    pub fn is(&self, levels: &dyn Levels, colour: Colour) -> bool {
        self.colour == colour || distance(self.rgb, levels.of(colour)) <= ALIKE
    }

    /// The same in a lossless file, where a border has its very colour up to the picture.
    pub fn exact(self) -> Self {
        Self { noise: 0.0, ringing: 0.0, shaded: false, ..self }
    }

    pub fn is_exact(&self) -> bool {
        self.noise == 0.0
    }
}

#[derive(Clone, Copy)]
struct Spot {
    mean: Rgb,
    /// How far samples like its own stray from the mean.
    grain: f32,
}

impl Spot {
    fn of(samples: &[Rgb]) -> Self {
        let mean = mean(samples);
        let furthest = samples.iter().map(|&rgb| distance(rgb, mean)).fold(0.0, f32::max);
        Self { mean, grain: 1.2 * furthest }
    }
}

/// The median of the largest group of spots that are alike and without detail, and their number.
fn commonest(spots: &[Spot]) -> Option<(Spot, usize)> {
    let plain: Vec<_> = spots.iter().filter(|spot| spot.grain <= COARSEST_GRAIN).collect();
    let alike = |rgb| plain.iter().filter(move |spot| distance(spot.mean, rgb) <= ALIKE);
    let rgb = plain.iter().step_by(3).max_by_key(|spot| alike(spot.mean).count())?.mean;
    let median = |of: &dyn Fn(&Spot) -> f32| {
        quantile(&mut alike(rgb).map(|spot| of(spot)).collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
    };
    let mean = [0, 1, 2].map(|channel| median(&|spot| spot.mean[channel]));
    Some((Spot { mean, grain: median(&|spot| spot.grain) }, alike(rgb).count()))
}
