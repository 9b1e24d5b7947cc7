//! Candidates: for each backdrop, the border that the four sides' outlines would make.

use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::levels::{Levels, distance};
use super::rays::{Search, Stop};
use super::side::{Entries, HAIRLINE, Ray, Side};
use crate::math::quantile;
use crate::math::simd::autovectorised;
use crate::{Grid, Size, View};

/// An outline with less clear step than this, in sides of the frame, is not worth a verdict.
const LEAST_SUPPORT: f32 = 0.1;

/// A border is exact if this share of its rays meet no ripple, and its very colour alone explains
/// the next share of its outline.
const WITHOUT_RIPPLE: f32 = 0.7;
const EXACT: f32 = 0.96;

/// It ends suddenly if half of its rays make this share of their step at once.
const SUDDEN: f32 = 0.6;

/// It is flat if this share of its rays see no drift. Shading would follow a pale sky inwards.
const FLAT: f32 = 0.8;

/// Areas are measured on so many points each way.
const LATTICE: usize = 40;

pub(super) struct Candidate<'a> {
    pub search: Search<'a>,
    /// The top, the bottom, the left and the right.
    pub sides: [Side; 4],
}

impl<'a> Candidate<'a> {
    /// One for each backdrop that is `wanted` and that ends in an outline.
    pub fn all(
        levels: &'a dyn Levels,
        known: View<'a, bool>,
        wanted: impl Fn(&Backdrop) -> bool,
    ) -> Vec<Self> {
        let entries = [0, 1, 2, 3].map(|side| Entries::new(known, side, levels.stride()));
        let edge = [0, HAIRLINE].into_iter().flat_map(|inset| {
            let rays = entries.iter().flat_map(|entries| &entries.rays);
            rays.filter_map(move |&(probe, entry)| probe.point(known.size(), entry + inset))
        });
        let edge: Vec<_> =
            edge.filter(|&point| known[point]).map(|point| levels.at(point)).collect();
        let flat = Backdrop::along(levels, &edge).into_iter();
        let backdrops = flat.flat_map(|flat| [flat, Backdrop { shaded: true, ..flat }]);
        (backdrops.filter(wanted).collect::<Vec<_>>().into_par_iter())
            .map(|backdrop| Self::survey(Search::new(levels, known, backdrop), &entries))
            .filter(|candidate| candidate.support() >= LEAST_SUPPORT && !candidate.is_keyline())
            .collect()
    }

    fn survey(search: Search<'a>, entries: &[Entries; 4]) -> Self {
        Self { search, sides: entries.each_ref().map(|entries| Side::survey(&search, entries)) }
    }

    /// The same border, surveyed again with no more tolerance than it has shown that it needs.
    pub fn tightened(self) -> Self {
        let Search { known, mut backdrop, stride, .. } = self.search;
        let Backdrop { rgb, noise, .. } = backdrop;
        backdrop.sudden = self.ranked(0.5, |stop| self.search.suddenness(stop)) >= SUDDEN;
        backdrop.shaded &= self.ranked(FLAT, |stop| distance(stop.shade, rgb)) > noise;
        let ripple = if self.seems_exact() { 0.0 } else { self.ripple(0.8) };
        backdrop.ringing = backdrop.ringing.min(0.05 + 3.0 * ripple);
        let entries = [0, 1, 2, 3].map(|side| Entries::new(known, side, stride));
        let survey = |backdrop| Self::survey(Search { backdrop, ..self.search }, &entries);
        let tolerant = survey(backdrop);
        let exact = self.seems_exact().then(|| survey(backdrop.exact()));
        exact.filter(|exact| exact.support() >= EXACT * tolerant.support()).unwrap_or(tolerant)
    }

    /// What the border leaves of the known pixels.
    pub fn inside(&self) -> Grid<bool> {
        let [top, bottom, left, right] = self.sides.each_ref().map(|side| side.trace(&self.search));
        let (known, size) = (self.search.known, self.search.known.size());
        Grid::from_rows(size, |y, row| {
            autovectorised(
                #[inline(always)]
                || {
                    let columns = row.iter_mut().zip(known.row(y)).zip(top.iter().zip(&bottom));
                    for ((inside, &known), (&top, &bottom)) in columns {
                        *inside = known & (top <= y) & (y + bottom < size.height);
                    }
                },
            );
            row[..left[y].min(size.width)].fill(false);
            row[size.width.saturating_sub(right[y])..].fill(false);
        })
    }

    /// The rays that stop on the outline, with their stops.
    pub fn hits(&self) -> impl Iterator<Item = (&Ray, Stop)> {
        self.sides
            .iter()
            .flat_map(|side| side.rays.iter().filter_map(|ray| Some((ray, side.hit(ray)?))))
    }

    /// The length of clear step on the outline, in sides of the frame.
    pub fn support(&self) -> f32 {
        self.sides.iter().map(Side::support).sum()
    }

    /// How high the backdrop ripples just before this `share` of the stops, over the step there.
    pub fn ripple(&self, share: f32) -> f32 {
        let search = &self.search;
        let ripples = self.hits().step_by(2).map(|(ray, stop)| {
            let before = 1..=(stop.depth - ray.start).min(HAIRLINE * search.stride) as isize;
            before.map(|back| search.height(stop, -back)).fold(0.0, f32::max) / search.step(stop, 4)
        });
        quantile(&mut ripples.collect::<Vec<_>>(), share).unwrap_or(0.0)
    }

    /// The known points of an even lattice, each with whether it is inside the outline.
    pub fn lattice(&self) -> impl Iterator<Item = ((usize, usize), bool)> {
        let size = self.search.known.size();
        let spread = |at: usize, length: usize| (2 * at + 1) * length / (2 * LATTICE);
        let points = Size::new(LATTICE, LATTICE).frame().points();
        (points.map(move |(x, y)| (spread(x, size.width), spread(y, size.height))))
            .filter(|&point| self.search.known[point])
            .map(move |point| (point, self.sides.iter().all(|side| side.is_inside(size, point))))
    }

    /// About what share of the frame it takes.
    pub fn share(&self) -> f32 {
        self.lattice().filter(|&(_, is_inside)| !is_inside).count() as f32 / LATTICE.pow(2) as f32
    }

    /// How many corners of the frame have about its colour.
    pub fn corners(&self) -> usize {
        let Search { levels, backdrop, .. } = self.search;
        let (right, bottom) = (levels.size().width - 1, levels.size().height - 1);
        let corners =
            [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|point| levels.at(point));
        corners.into_iter().filter(|&corner| distance(corner, backdrop.rgb) <= 32.0).count()
    }

    /// The `measure` below which this `share` of the stops on the outline lie.
    fn ranked(&self, share: f32, measure: impl Fn(Stop) -> f32) -> f32 {
        let mut values: Vec<f32> = self.hits().map(|(_, stop)| measure(stop)).collect();
        quantile(&mut values, share).unwrap_or(0.0)
    }

    fn seems_exact(&self) -> bool {
        self.ripple(WITHOUT_RIPPLE) == 0.0
    }

    /// Whether it is a thin, even line in a lossy file, as finished photographs often keep.
    fn is_keyline(&self) -> bool {
        let [low, high] = [0.2, 0.9].map(|share| self.ranked(share, |stop| stop.depth as f32));
        let stride = self.search.stride as f32;
        // A line of two pixels has no room to ripple, so it seems exact in any file.
        let thickest = if self.seems_exact() { 2.0 } else { HAIRLINE as f32 * stride };
        high <= thickest && high - low <= 2.0 * stride
    }
}
