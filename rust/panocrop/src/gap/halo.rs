//! Measuring a halo: a blend in which the picture fades as it nears the gap.
//!
//! One probe cannot tell that from the scene, but the scene does not follow the outline. So a halo
//! is what most stretches of the outline show, over the same width.

use std::iter::successors;
use std::ops::Range;

use super::levels::{Levels, Rgb, distance};
use super::probes::{Probe, length_and_depth};
use crate::math::quantile;
use crate::{Grid, View};

/// A halo is at most one part in so many of the picture's shorter side.
const WIDEST: usize = 12;

/// It changes the picture by at least this share, and by so many times its width over the shorter
/// side. Lower takes vignetting for one.
const FAINTEST: f32 = 0.1;
const STEEPEST_VIGNETTE: f32 = 6.0;

/// Against texture, probes are pooled in so many stretches a side, of at least so many each.
const STRETCHES: usize = 10;
const LEAST_PROBES: f32 = 6.0;

/// A halo ends where the slope falls to this share of its mean. Lower reaches into graded skies.
const LEVELLED: f32 = 0.25;

/// All but this share of the stretches show at least the next share of its change.
const DISSENT: f32 = 0.15;
const CONSISTENT: f32 = 0.35;

/// At most this share of the change is in its inner half. All of it is for an edge in the scene.
const GRADUAL: f32 = 0.7;

/// Changes are relative to at least this level, or the noise in shadows would count.
const SHADOW: f32 = 8.0;

/// Where a picture fades `towards` a colour, if it does.
pub(super) struct Halo<'a> {
    pub levels: &'a dyn Levels,
    pub towards: Rgb,
    /// Whether the outline has shown already that the picture fades, so that only its width is open.
    pub is_certain: bool,
}

impl Halo<'_> {
    /// Its width in pixels, or 0.
    pub fn width(&self, known: View<'_, bool>, probes: &[Probe]) -> usize {
        let shorter = known.size().width.min(known.size().height);
        let rises = |from, to| self.rises(known, probes, from..to);
        let rise = |from, to| quantile(&mut rises(from, to).concat(), 0.5).unwrap_or(0.0);
        let levels_off = |&width: &usize| {
            let (whole, further) = (rise(0, width), width / 2 + 1);
            whole >= FAINTEST.max(STEEPEST_VIGNETTE * width as f32 / shorter as f32)
                && rise(width, width + further) / further as f32 <= LEVELLED * whole / width as f32
        };
        // A sky has its gradient on one side, and a blend is on all.
        let is_blend = |&width: &usize| {
            let (whole, sides) = (rise(0, width), rises(0, width));
            quantile(&mut sides.concat(), DISSENT) >= Some(CONSISTENT * whole)
                && sides.iter().filter(|side| side.len() > 2).count() >= 2
                && rise(width.div_ceil(2), width) <= GRADUAL * whole
        };
        let widths = successors(Some(1), |width| Some(width + 1 + width / 8));
        let width = widths.take_while(|&width| width <= shorter / WIDEST).find(levels_off);
        // A blend has a faint tail.
        width.filter(|width| self.is_certain || is_blend(width)).map_or(0, |w| w + w.div_ceil(4))
    }

    /// Marks the frame's edge as gap where the picture fades as if the gap were just outside.
    pub fn mark_frame(&self, known: &mut Grid<bool>, width: usize) {
        let size = known.size();
        for edge in (0..4).map(|side| Probe::along(size, side).collect::<Vec<_>>()) {
            for stretch in edge.chunks(2 * width) {
                let level = |ahead| {
                    stretch.iter().map(|p| self.level(p.beside(size, ahead, 0))).sum::<f32>()
                };
                if level(0) < (1.0 - FAINTEST) * level(width as isize / 2) {
                    stretch.iter().for_each(|probe| known[(probe.x, probe.y)] = false);
                }
            }
        }
    }

    fn level(&self, point: (usize, usize)) -> f32 {
        distance(self.levels.at(point), self.towards)
    }

    /// For each side, the relative rise between two depths in each of its stretches.
    fn rises(&self, known: View<'_, bool>, probes: &[Probe], span: Range<usize>) -> [Vec<f32>; 4] {
        let size = known.size();
        let mut sums = [[[0.0f32; 3]; STRETCHES]; 4];
        // Where the frame cuts a blend short, it does not show its width.
        for probe in probes.iter().filter(|p| p.beside(size, -2, 0) != p.beside(size, -3, 0)) {
            let read = |ahead| probe.point(size, ahead).filter(|&point| known[point]);
            let (Some(outer), Some(inner)) = (read(span.start), read(span.end)) else { continue };
            let along = if probe.side < 2 { probe.x } else { probe.y };
            let sum =
                &mut sums[probe.side][along * STRETCHES / length_and_depth(size, probe.side).0];
            *sum = [sum[0] + 1.0, sum[1] + self.level(outer), sum[2] + self.level(inner)];
        }
        let rise = |[count, outer, inner]: [f32; 3]| {
            (count >= LEAST_PROBES).then(|| (inner - outer) / inner.max(outer).max(SHADOW * count))
        };
        sums.map(|side| side.into_iter().filter_map(rise).collect())
    }
}
