//! The dark wedges of a stack: the mean of frames that were turned to line them up.
//!
//! Towards a corner ever fewer frames cover a pixel, so the picture fades from a straight line. A
//! shadow can look the same, so wedges are taken only if black is named.

use std::iter::successors;

use super::levels::Levels;
use super::probes::{Probe, length_and_depth};
use crate::Grid;
use crate::math::quantile;

/// A wedge is read at so many places, and tried with so many lengths.
const PLACES: usize = 32;

/// From its outer part to its middle, and on to its line, it gets so many times as bright. Lower
/// takes the dark corners of a lens.
const FADE: f32 = 1.1;

/// Its outer part has at least this share of the brightness at its line.
const DARKEST: f32 = 0.12;

/// The last steps are lost in the scene, so a wedge is cut deeper by this share.
const MARGIN: f32 = 0.24;

/// A triangle along a side. It has its `depth` at the `corner`, and none at the `tip`.
#[derive(Clone, Copy)]
struct Wedge {
    side: usize,
    corner: f32,
    tip: f32,
    depth: f32,
}

/// Takes the wedges out of `known`, if two sides or more have one.
pub(super) fn remove(levels: &dyn Levels, known: &mut Grid<bool>) {
    let size = known.size();
    let best = |(side, end): (usize, f32)| {
        let (length, across) = length_and_depth(size, side);
        let corner = end * (length - 1) as f32;
        let tips = (PLACES / 4..PLACES)
            .step_by(2)
            .map(|at| (corner - (at * length / PLACES) as f32).abs());
        let depths = successors(Some(4.0), |depth| Some(1.12 * depth));
        let depths = depths.take_while(|&depth| depth < across as f32 / 4.0);
        let wedges = tips
            .flat_map(|tip| depths.clone().map(move |depth| Wedge { side, corner, tip, depth }));
        let scored = wedges.filter_map(|wedge| Some((wedge.knee(levels)?, wedge)));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wedge)| wedge)
    };
    let wedges: Vec<_> =
        (0..4).flat_map(|side| [(side, 0.0), (side, 1.0)]).filter_map(best).collect();
    if wedges.iter().any(|wedge| wedge.side != wedges[0].side) {
        // A turn leaves a twin of each in the opposite corner, where the scene may hide it.
        let twins = wedges.iter().map(|&Wedge { side, corner, tip, depth }| {
            let last = (length_and_depth(size, side).0 - 1) as f32;
            Wedge { side: side ^ 1, corner: last - corner, tip: last - tip, depth }
        });
        for Wedge { side, corner, tip, depth } in twins.chain(wedges.iter().copied()) {
            for (along, probe) in Probe::along(size, side).enumerate() {
                let deep = depth * ((tip - along as f32) / (tip - corner) + MARGIN);
                probe.path(size).take(deep.ceil() as usize).for_each(|point| known[point] = false);
            }
        }
    }
}

impl Wedge {
    /// How sharply the brightness stops rising at its line, if it fades as a wedge does.
    fn knee(self, levels: &dyn Levels) -> Option<f32> {
        let size = levels.size();
        // Near the tip it is too thin to read.
        let shares = (0..PLACES).map(|place| 0.8 * place as f32 / PLACES as f32);
        let profile = |share: f32| {
            let along = self.corner + share * (self.tip - self.corner);
            let probe = Probe::from_side(size, self.side, along as usize);
            let depths = [0.3, 0.6, 1.0, 1.4].map(|part| part * self.depth * (1.0 - share));
            depths.map(|depth| levels.brightness(probe.beside(size, depth as isize, 0)) + 1.0)
        };
        let profiles: Vec<_> = shares.map(profile).collect();
        let ranked = |share, of: fn(&[f32; 4]) -> f32| {
            quantile(&mut profiles.iter().map(of).collect::<Vec<_>>(), share)
        };
        // A border has one step from black, and a wedge has many.
        let fades = ranked(0.25, |[outer, _, line, _]| outer / line)? > DARKEST
            && ranked(0.15, |[outer, _, line, _]| line / outer)? > FADE * FADE
            && ranked(0.4, |[outer, half, line, _]| (half / outer).min(line / half))? > FADE;
        let knee = |[_, half, line, inside]: &[f32; 4]| {
            (line / half).min(1.0 / 0.6).ln() - (inside / line).clamp(0.6, 1.4).ln()
        };
        fades.then(|| profiles.iter().map(knee).sum())
    }
}
