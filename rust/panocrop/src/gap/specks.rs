//! Removing the opaque black specks that Hugin's blender leaves on the edge of the alpha.
//!
//! A speck is thin and nearly black, and ends without any blend. In texture a shadow can look the
//! same, so none is removed until one stands alone in a smooth scene, which proves the edge dirty.

use rayon::prelude::*;

use super::levels::Scaled;
use super::probes::{Probe, length_and_depth, probes};
use crate::math::components::{Components, Connectivity};
use crate::{Grid, Rect, Sample, View};

/// A speck reaches at most this far into the picture.
const DEEPEST: usize = 8;

/// The brightest that lossy coding makes a speck. Higher takes the tips of twigs.
const BRIGHTEST: f32 = 48.0;

/// The scene is looked at within this distance of a speck.
const SURROUNDINGS: usize = 4;

/// A speck is proof if the darkest scene around it is so many times as bright, and this much more.
const PROOF: (f32, f32) = (4.0, 16.0);

/// Unless that speck is pure black, the darkest scene must also have this share of the brightest.
const SMOOTH: f32 = 0.5;

/// On a dirty edge, the scene need only be so many times as bright, and this much more.
const CONTRAST: (f32, f32) = (2.5, 8.0);

/// Around a speck up to this level it is the mean of the scene that counts, and not its darkest.
const BLACK: f32 = 10.0;

/// The brightness of some pixels.
#[derive(Clone, Copy)]
struct Spread {
    low: f32,
    high: f32,
    sum: f32,
    count: usize,
}

impl Spread {
    const EMPTY: Self = Self { low: f32::INFINITY, high: 0.0, sum: 0.0, count: 0 };

    fn with(self, level: f32) -> Self {
        let Self { low, high, sum, count } = self;
        Self { low: low.min(level), high: high.max(level), sum: sum + level, count: count + 1 }
    }

    fn mean(self) -> f32 {
        self.sum / self.count as f32
    }
}

/// Takes the specks out of `known` with the pixels that touch them, and counts the specks' pixels.
pub(super) fn remove<T: Sample>(scaled: &Scaled<'_, T>, known: &mut Grid<bool>) -> usize {
    let size = known.size();
    let is_suspect = dark_edge(scaled, known.view());
    let with_pixel = |spread: Spread, point| spread.with(scaled.brightness(point));
    let with_scene = |spread, around: Rect| {
        let points = around.grown(SURROUNDINGS, size).points();
        points.filter(|&point| known[point] && !is_suspect[point]).fold(spread, with_pixel)
    };
    let suspects = Components::new(is_suspect.view(), true, Connectivity::Eight);
    let spreads = suspects.fold((Spread::EMPTY, Spread::EMPTY), |(own, scene), run| {
        (run.points().fold(own, with_pixel), with_scene(scene, run))
    });
    let is_proof = |(own, scene): (Spread, Spread)| {
        let is_pure = own.high == 0.0 && own.count > 1;
        let is_smooth = scene.count > 0 && scene.low >= SMOOTH * scene.high;
        scene.low >= PROOF.0 * own.mean() + PROOF.1 && (is_pure || is_smooth)
    };
    if !spreads.into_iter().any(is_proof) {
        return 0;
    }
    let is_speck = |pixel: &Rect| {
        let scene = with_scene(Spread::EMPTY, *pixel);
        let own = scaled.brightness((pixel.x, pixel.y));
        let level = if own <= BLACK && scene.count > 0 { scene.mean() } else { scene.low };
        level >= CONTRAST.0 * own + CONTRAST.1
    };
    let pixels =
        suspects.runs().flat_map(|(run, _)| run.points()).map(|(x, y)| Rect::new(x, y, 1, 1));
    let specks: Vec<Rect> = pixels.filter(is_speck).collect();
    for speck in &specks {
        speck.grown(1, size).points().for_each(|point| known[point] = false);
    }
    specks.len()
}

/// The dark pixels on the edge of the picture that end within [`DEEPEST`].
fn dark_edge<T: Sample>(scaled: &Scaled<'_, T>, known: View<'_, bool>) -> Grid<bool> {
    let size = known.size();
    let from_frame = (0..4).into_par_iter().flat_map_iter(|side| {
        (0..length_and_depth(size, side).0).map(move |along| Probe::from_side(size, side, along))
    });
    let dark = probes(known, true, usize::MAX).chain(from_frame).flat_map_iter(|probe| {
        // On a dark scene, the speck is the part that is darker still.
        let limit = BRIGHTEST.min(PROOF.0 * scaled.brightness((probe.x, probe.y)) + CONTRAST.1);
        let is_dark = |&point: &(usize, usize)| known[point] && scaled.brightness(point) <= limit;
        let depth = probe.path(size).take(DEEPEST + 1).take_while(is_dark).count();
        probe.path(size).take(if depth > DEEPEST { 0 } else { depth })
    });
    let mut is_dark = Grid::new(size, false);
    dark.collect::<Vec<_>>().into_iter().for_each(|point| is_dark[point] = true);
    is_dark
}
