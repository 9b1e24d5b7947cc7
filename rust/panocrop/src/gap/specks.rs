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
const BRIGHTEST: f32 = 64.0;

/// The scene is looked at within this distance of a speck.
const SURROUNDINGS: usize = 4;

/// A speck is proof if the darkest scene around it is so many times as bright, and this much more.
const PROOF: (f32, f32) = (4.0, 16.0);

/// Unless that speck is pure black, the darkest scene must also have this share of the brightest,
/// and the speck at most this level.
const SMOOTH: (f32, f32) = (0.5, 24.0);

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
    if !Edge::new(scaled, known.view(), 0).is_dirty() {
        return 0;
    }
    // Some specks touch the gap only by a corner, or lie just behind a step of the boundary.
    let specks = Edge::new(scaled, known.view(), 1).specks();
    for speck in &specks {
        speck.grown(1, known.size()).points().for_each(|point| known[point] = false);
    }
    specks.len()
}

/// The edge of a picture.
struct Edge<'a, T> {
    scaled: &'a Scaled<'a, T>,
    known: View<'a, bool>,
    /// The pixels that may be specks.
    is_dark: Grid<bool>,
    dark: Components,
}

impl<'a, T: Sample> Edge<'a, T> {
    /// Finds the dark runs that start within `reach` of the edge and end within [`DEEPEST`].
    fn new(scaled: &'a Scaled<'a, T>, known: View<'a, bool>, reach: usize) -> Self {
        let size = known.size();
        let from_frame = (0..4).into_par_iter().flat_map_iter(|side| {
            (0..length_and_depth(size, side).0)
                .map(move |along| Probe::from_side(size, side, along))
        });
        let starts = probes(known, true, usize::MAX).chain(from_frame).flat_map_iter(|probe| {
            let around = Rect::new(probe.x, probe.y, 1, 1).grown(reach, size);
            around.points().map(move |(x, y)| Probe { x, y, ..probe })
        });
        let runs = starts.flat_map_iter(|probe| {
            // On a dark scene, the speck is the part that is darker still.
            let limit = BRIGHTEST.min(PROOF.0 * scaled.brightness((probe.x, probe.y)) + CONTRAST.1);
            let is_dark =
                |&point: &(usize, usize)| known[point] && scaled.brightness(point) <= limit;
            let depth = probe.path(size).take(DEEPEST + 1).take_while(is_dark).count();
            probe.path(size).take(if depth > DEEPEST { 0 } else { depth })
        });
        let mut is_dark = Grid::new(size, false);
        runs.collect::<Vec<_>>().into_iter().for_each(|point| is_dark[point] = true);
        let dark = Components::new(is_dark.view(), true, Connectivity::Eight);
        Self { scaled, known, is_dark, dark }
    }

    /// The brightness of the scene around `area`.
    fn scene(&self, area: Rect) -> impl Iterator<Item = f32> {
        let points = area.grown(SURROUNDINGS, self.known.size()).points();
        let scene = points.filter(|&point| self.known[point] && !self.is_dark[point]);
        scene.map(|point| self.scaled.brightness(point))
    }

    /// Whether any dark patch can only be a speck.
    fn is_dirty(&self) -> bool {
        let spreads = self.dark.fold((Spread::EMPTY, Spread::EMPTY), |(own, scene), run| {
            let levels = run.points().map(|point| self.scaled.brightness(point));
            (levels.fold(own, Spread::with), self.scene(run).fold(scene, Spread::with))
        });
        spreads.into_iter().any(|(own, scene)| {
            let is_pure = own.high == 0.0 && own.count > 1;
            let is_smooth = scene.count > 0 && scene.low >= SMOOTH.0 * scene.high;
            scene.low >= PROOF.0 * own.mean() + PROOF.1
                && (is_pure || is_smooth && own.mean() <= SMOOTH.1)
        })
    }

    /// The dark pixels that stand out from the scene.
    fn specks(&self) -> Vec<Rect> {
        let stands_out = |pixel: &Rect| {
            let own = self.scaled.brightness((pixel.x, pixel.y));
            let scene = self.scene(*pixel).fold(Spread::EMPTY, Spread::with);
            let level = if own <= BLACK && scene.count > 0 { scene.mean() } else { scene.low };
            level >= CONTRAST.0 * own + CONTRAST.1
        };
        let points = self.dark.runs().flat_map(|(run, _)| run.points());
        points.map(|(x, y)| Rect::new(x, y, 1, 1)).filter(stands_out).collect()
    }
}
