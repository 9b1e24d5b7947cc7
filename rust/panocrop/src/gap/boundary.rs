//! What the line between a possible border and the picture looks like, seen from probes across it.
//!
//! A stitcher's boundary is a sudden step along straight or gently bent lines, on several sides.
//! Shadows and blown clouds fade into the scene, and silhouettes are ragged and lie on one side.

use rayon::prelude::*;

use super::fringe::halo_width;
use super::probes::{LINES, Probe, probes};
use super::tracing::Search;
use crate::{Size, View};

/// The widest fringe that is looked for. The picture proper is measured just beyond it.
const MAX_FRINGE: isize = 8;

/// By what share a line along the boundary must differ from the picture to be fringe.
const TAINT: f64 = 0.04;

/// Where a boundary follows a codec's blocks it does not ring, so the typical ripple is above the
/// median. Much higher would be the texture of a dark scene.
const RIPPLE_PERCENTILE: usize = 70;

/// A boundary is sudden throughout if this share of it is. Lower takes skylines for borders.
pub(super) const ALL_SUDDEN: f64 = 0.9;

/// If this share of a hidden boundary is straight, it is the walls of a notch and not a cloud.
const WALLS: f64 = 0.25;

/// Straightness is judged over one part in so many of the picture's mean side, to either hand.
/// Fewer parts reject the bends of a true border; more accept the bumps of a skyline.
const STRAIGHT_SPAN: isize = 80;

/// A feathered edge is at least this wide, this straight in sides of the frame, and then this
/// share of it is sudden. Less takes the glow of a night sky for one.
const FEATHER: (usize, f64, f64) = (5, 1.5, 0.8);

/// How far a lossy codec spreads a step: one block of halved chroma, and its smoothing.
pub(super) const RINGING_REACH: usize = 24;

/// The boundary of a gap in a picture of levels.
pub(super) struct Boundary<'a> {
    gap: View<'a, bool>,
    levels: View<'a, u8>,
    floor: u8,
    probes: Vec<Probe>,
    /// The number of columns and of rows that were searched.
    lines: Size,
    /// How far from the gap the picture reaches its full strength, if it is feathered.
    feather: isize,
}

/// How much of a boundary is like a stitcher's.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Evidence {
    /// For the top, bottom, left and right of the frame, the share of its length that faces a sudden step.
    pub sudden: [f64; 4],
    /// The same for steps that also run straight.
    pub straight: [f64; 4],
    /// The same for any boundary at all.
    pub any: [f64; 4],
}

impl Evidence {
    /// Whether at least this share of the boundary is sudden.
    pub fn is_sudden(&self, share: f64) -> bool {
        total(self.sudden) >= share * total(self.any)
    }
}

/// The sum over the sides.
pub(super) fn total(sides: [f64; 4]) -> f64 {
    sides.iter().sum()
}

impl<'a> Boundary<'a> {
    /// Where `gap` meets the picture, unless an earlier gap met it there already.
    pub fn new(gap: View<'a, bool>, search: Search<'a>) -> Self {
        let Search { levels, known, floor, .. } = search;
        let probes = probes(gap, false, LINES).filter(|probe| probe.read(known, -1, 0)).collect();
        let lines = |length: usize| length.div_ceil(length.div_ceil(LINES));
        let lines = Size::new(lines(gap.size().width), lines(gap.size().height));
        Self { gap, levels, floor, probes, lines, feather: 0 }
    }

    /// The same boundary, with the step taken to be so many pixels wide.
    pub fn feathered(self, width: usize) -> Self {
        Self { feather: width as isize, ..self }
    }

    /// Over how many pixels the picture fades into the gap, if it ends as a stitch does otherwise.
    pub fn feather(&self) -> usize {
        let width = self.halo(&self.probes);
        let is_stitch = || {
            let evidence =
                Self { probes: self.probes.clone(), ..*self }.feathered(width).evidence();
            total(evidence.straight) >= FEATHER.1 && evidence.is_sudden(FEATHER.2)
        };
        if width >= FEATHER.0 && is_stitch() { width } else { 0 }
    }

    fn halo(&self, probes: &[Probe]) -> usize {
        let level = |point| (!self.gap[point]).then(|| f32::from(self.levels[point]));
        halo_width(self.gap.size(), probes, level)
    }

    fn level(&self, probe: Probe, ahead: isize) -> u8 {
        probe.read(self.levels, ahead, 0).saturating_sub(self.floor)
    }

    /// The typical height of the ripples that lossy coding left just outside the picture.
    pub fn ripple(&self) -> u8 {
        let mut ripples: Vec<u8> = (self.probes.iter())
            .filter(|&&probe| (1..=6).all(|back| probe.read(self.gap, -back, 0)))
            .filter_map(|&probe| {
                let ahead = || 0..RINGING_REACH as isize;
                let top = ahead().map(|ahead| self.level(probe, ahead)).max()?;
                let step = ahead().find(|&ahead| self.level(probe, ahead) > top / 2)?;
                // A fringe rises steadily, so close to the step only a fall is a ripple.
                let before = |back| self.level(probe, step - back);
                let falls = (1..3).map(|back| before(back + 1).saturating_sub(before(back)));
                (4..9).map(before).chain(falls).max()
            })
            .collect();
        ripples.sort_unstable();
        ripples.get(ripples.len() * RIPPLE_PERCENTILE / 100).copied().unwrap_or(0)
    }

    pub fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        for &probe in self.probes.iter().filter(|&&probe| self.faces_frame(probe)) {
            let share = 1.0 / [self.lines.width, self.lines.height][probe.side / 2] as f64;
            let sudden = self.is_sudden(probe);
            evidence.any[probe.side] += share;
            evidence.sudden[probe.side] += if sudden { share } else { 0.0 };
            evidence.straight[probe.side] +=
                if sudden && self.is_straight(probe) { share } else { 0.0 };
        }
        evidence
    }

    /// Whether the part of the boundary that faces no side of the frame is unlike a stitcher's.
    pub fn hides_scene(&self) -> bool {
        let hidden = || self.probes.iter().filter(|&&probe| !self.faces_frame(probe));
        // A mosaic's ragged edge is sudden throughout, and the walls of a notch are straight too.
        let sudden = hidden().filter(|&&probe| self.is_sudden(probe));
        let straight = sudden.clone().filter(|&&probe| self.is_straight(probe));
        let all = hidden().count() as f64;
        (sudden.count() as f64) < ALL_SUDDEN * all && (straight.count() as f64) < WALLS * all
    }

    /// Whether there is only gap between the probe and the frame.
    fn faces_frame(&self, probe: Probe) -> bool {
        let Size { width, height } = self.gap.size();
        let depth = [probe.y, height - 1 - probe.y, probe.x, width - 1 - probe.x][probe.side];
        (1..=depth as isize).all(|back| probe.read(self.gap, -back, 0))
    }

    /// Whether the picture begins at once, well clear of the border's colour and of any ripples.
    fn is_sudden(&self, probe: Probe) -> bool {
        let sum = |from: isize| (from..from + 4).map(|at| u32::from(self.level(probe, at))).sum();
        let (outside, near, far): (u32, u32, u32) =
            (sum(-5), sum(self.feather + 1), sum(self.feather + MAX_FRINGE));
        near >= 3 * outside + 16 && 2 * near >= far
    }

    /// Whether the boundary, some way to either side, lies on one line through the probe.
    fn is_straight(&self, probe: Probe) -> bool {
        let span = (self.gap.size().area().isqrt() as isize / STRAIGHT_SPAN).max(4);
        let crossing = |aside: isize| {
            let inside = |ahead| probe.read(self.gap, ahead, aside);
            (0..=3 * aside.abs()).flat_map(|by| [by, -by]).find(|&at| inside(at - 1) && !inside(at))
        };
        [span / 2, span].into_iter().all(|aside| match (crossing(aside), crossing(-aside)) {
            (Some(left), Some(right)) => (left + right).abs() <= 2 + aside / 16,
            _ => false,
        })
    }

    /// How many pixels of the picture the border has tainted.
    pub fn fringe(&self) -> usize {
        let straight = |&&probe: &&Probe| self.is_sudden(probe) && self.is_straight(probe);
        let probes: Vec<Probe> = self.probes.iter().filter(straight).copied().collect();
        let line = |ahead| probes.iter().map(|&probe| f64::from(self.level(probe, ahead))).sum();
        let lines: Vec<f64> = (0..MAX_FRINGE + 2).map(line).collect();
        let tainted = |next: &&[f64]| (next[0] - next[2]).abs() > TAINT * next[2];
        lines
            .windows(3)
            .take_while(tainted)
            .count()
            .max(self.halo(&probes))
            .max(self.feather as usize)
    }
}
