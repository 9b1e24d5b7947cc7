//! Rays: walking along a row or a column for as long as it could be backdrop.
//!
//! A flood would pour into the whole sky through one spot where the scene has the border's colour.
//! A ray that passes there goes wrong alone, and its neighbours still stop on the outline.

use std::ops::Range;

use super::backdrop::{Backdrop, ROUNDING};
use super::levels::{Levels, Rgb, distance, mean};
use super::probes::Probe;
use crate::View;

/// A shaded backdrop drifts at most this many levels from its colour.
const BRIGHTEST_GLOW: f32 = 90.0;

/// From one stride to the next, it changes by at most this share of its drift.
const SHADING: f32 = 0.15;

/// Where a step that makes a pixel ring may lie, in strides, and how much of its ringing arrives.
/// Only chroma reaches beyond a block of JPEG.
const RINGS: [(isize, f32); 3] = [(6, 1.0), (12, 0.4), (20, 0.1)];

/// A glow is the picture's own light, so the picture is at least so many times as bright.
const OUTSHINES: f32 = 1.5;

/// A step of which less than this share is made at once is a fade.
const FADING: f32 = 0.35;

/// The gap counts as a step of so many levels: enough for the ringing of an outer border, and too
/// little to hide a dark scene along it.
const SEAM: f32 = 32.0;

const AROUND: [(isize, isize); 8] =
    [(1, 0), (1, 1), (1, -1), (0, 1), (0, -1), (-1, 1), (-1, -1), (-1, 0)];

/// The part of a picture that is still known, and a guess at its backdrop.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub levels: &'a dyn Levels,
    pub known: View<'a, bool>,
    pub backdrop: Backdrop,
    /// The pixels in a stride.
    pub stride: usize,
}

/// The first pixel on a ray that is not backdrop.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stop {
    pub probe: Probe,
    pub depth: usize,
    /// The backdrop's colour just before it.
    pub shade: Rgb,
}

impl<'a> Search<'a> {
    pub fn new(levels: &'a dyn Levels, known: View<'a, bool>, backdrop: Backdrop) -> Self {
        Self { levels, known, backdrop, stride: levels.stride() }
    }

    /// Where the backdrop ends among these `depths` ahead of `probe`, if it does.
    pub fn cast(&self, probe: Probe, depths: Range<usize>) -> Option<Stop> {
        let Backdrop { rgb, shaded, .. } = self.backdrop;
        let stride = if self.backdrop.is_exact() { 1 } else { self.stride };
        let mut shade = rgb;
        for depth in depths.clone().step_by(stride) {
            let point = probe.point(self.known.size(), depth)?;
            if !self.known[point] {
                continue;
            }
            let pixel = self.levels.at(point);
            let may_drift = shaded && distance(pixel, rgb) <= BRIGHTEST_GLOW;
            if may_drift && depth == depths.start {
                shade = pixel;
            } else if distance(pixel, shade) <= self.tolerance(shade) {
                shade = if may_drift { mean(&[shade, pixel]) } else { shade };
            } else if self.is_picture(Stop { probe, depth, shade }) {
                let skipped = (depth + 1).saturating_sub(stride).max(depths.start)..depth;
                let first = skipped
                    .into_iter()
                    .find(|&depth| self.is_picture(Stop { probe, depth, shade }));
                return Some(Stop { probe, depth: first.unwrap_or(depth), shade });
            }
        }
        None
    }

    /// How clearly the backdrop ends at `stop`: 0 for a slow change, and near 1 for a high step.
    pub fn clarity(&self, stop: Stop) -> f32 {
        let behind = self.near(stop, 2, 0);
        let [before, after] = [stop.shade, behind].map(|rgb| distance(rgb, self.backdrop.rgb));
        let fades = self.backdrop.sudden && self.suddenness(stop) < FADING;
        let step =
            if after >= OUTSHINES * before && !fades { distance(behind, stop.shade) } else { 0.0 };
        ((step - self.tolerance(stop.shade)) / step.max(f32::EPSILON)).max(0.0)
    }

    /// The share of the step at `stop` that is made at once.
    pub fn suddenness(&self, stop: Stop) -> f32 {
        self.step(stop, 1) / self.step(stop, 6)
    }

    /// How far the pixel so many `ahead` of `stop` is from the backdrop, in levels.
    pub fn height(&self, stop: Stop, ahead: isize) -> f32 {
        distance(self.levels.at(self.point(stop, ahead, 0)), stop.shade)
    }

    /// The greatest height within so many strides behind `stop`.
    pub fn step(&self, stop: Stop, strides: usize) -> f32 {
        (0..=strides)
            .map(|at| self.height(stop, (at * self.stride) as isize))
            .fold(f32::EPSILON, f32::max)
    }

    /// The pixel so many strides `ahead` and `aside` of `stop`.
    pub fn near(&self, stop: Stop, ahead: isize, aside: isize) -> Rgb {
        let stride = self.stride as isize;
        self.levels.at(self.point(stop, ahead * stride, aside * stride))
    }

    fn point(&self, stop: Stop, ahead: isize, aside: isize) -> (usize, usize) {
        stop.probe.beside(self.known.size(), stop.depth as isize + ahead, aside)
    }

    fn tolerance(&self, shade: Rgb) -> f32 {
        let Backdrop { rgb, noise, shaded, .. } = self.backdrop;
        if shaded { noise + SHADING * distance(shade, rgb) } else { noise }
    }

    /// Whether a pixel is further from the backdrop than grain or a step nearby could have put it.
    fn is_picture(&self, at: Stop) -> bool {
        let off = self.height(at, 0) - self.tolerance(at.shade);
        let is_grain = || {
            let block =
                AROUND.map(|(ahead, aside)| self.levels.at(self.point(at, ahead + 1, aside)));
            distance(mean(&block), at.shade) <= self.tolerance(at.shade)
        };
        let rings = |&(reach, share): &(isize, f32)| {
            let (reach, least) =
                (reach * self.stride as isize, off / share / self.backdrop.ringing);
            let is_step = |(ahead, aside): (isize, isize)| {
                let point = self.point(at, ahead * reach, aside * reach);
                least
                    <= if self.known[point] {
                        distance(self.levels.at(point), at.shade)
                    } else {
                        SEAM
                    }
            };
            least <= 255.0 && AROUND.into_iter().any(is_step)
        };
        let is_known = self.known[self.point(at, 0, 0)];
        is_known
            && off > 0.0
            && !(self.backdrop.noise > ROUNDING && is_grain() || RINGS.iter().any(rings))
    }
}
