//! One side of the frame: its rays, the outline that they show, and that outline to the pixel.

use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::outline::{Outline, Sounding, TOLERANCE};
use super::probes::{Probe, length_and_depth};
use super::rays::{Search, Stop};
use crate::{Size, View};

/// Rays are so many strides apart, or further if a side would have more than [`MOST_RAYS`].
const SPACING: usize = 4;
const MOST_RAYS: usize = 1000;

/// A line round the frame is at most this many pixels thick, with its ringing: a block of JPEG.
pub(super) const HAIRLINE: usize = 8;

/// A side with this much outline has a lossy border's fringe from end to end. Lower would open the
/// seam of a full circle.
const GRAZED: f32 = 0.25;

/// Where the rays of one side enter what is known.
pub(super) struct Entries {
    side: usize,
    spacing: usize,
    /// Each ray, and the depth of its first known pixel.
    pub rays: Vec<(Probe, usize)>,
}

impl Entries {
    pub fn new(known: View<'_, bool>, side: usize, stride: usize) -> Self {
        let size = known.size();
        let (length, across) = length_and_depth(size, side);
        let spacing = (SPACING * stride).max(length.div_ceil(MOST_RAYS));
        let enter = |ray: usize| {
            let probe = Probe::from_side(size, side, (ray * spacing).min(length - 1));
            (probe, probe.path(size).position(|point| known[point]).unwrap_or(across))
        };
        Self { side, spacing, rays: (0..=(length - 1).div_ceil(spacing)).map(enter).collect() }
    }

    /// The thickness of a line of another colour, behind which far more rays meet the backdrop.
    fn hairline(&self, search: &Search<'_>) -> usize {
        let flat = Search { backdrop: Backdrop { shaded: false, ..search.backdrop }, ..*search };
        let rays = || self.rays.iter().step_by(4);
        let meeting = |inset: usize| {
            let stops =
                rays().map(|&(probe, entry)| flat.cast(probe, entry + inset..entry + inset + 1));
            stops.filter(Option::is_none).count()
        };
        let least = 4 * meeting(0) + rays().len() / 5;
        (1..=HAIRLINE).find(|&inset| meeting(inset) > least).unwrap_or(0)
    }
}

/// What became of one ray.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    /// The depth at which it started.
    pub start: usize,
    /// Where it stopped, unless it crossed the frame.
    pub stop: Option<Stop>,
    clarity: f32,
    /// The depth of the outline, in pixels.
    pub outline: f32,
}

impl Ray {
    /// Whether it crosses some border before it meets the outline.
    pub fn is_open(&self) -> bool {
        self.outline >= self.start as f32 + 0.5
    }

    /// How far beyond the outline it stopped.
    pub fn overshoot(&self) -> f32 {
        self.stop.map_or(0.0, |stop| stop.depth as f32 - self.outline)
    }
}

pub(super) struct Side {
    side: usize,
    spacing: usize,
    /// The distance to the opposite side.
    pub across: usize,
    pub hairline: usize,
    pub rays: Vec<Ray>,
    pub pieces: usize,
}

impl Side {
    pub fn survey(search: &Search<'_>, entries: &Entries) -> Self {
        let &Entries { side, spacing, .. } = entries;
        let (across, hairline) =
            (length_and_depth(search.known.size(), side).1, entries.hairline(search));
        let cast = |&(probe, entry): &(Probe, usize)| {
            let start = entry + hairline;
            let stop = search.cast(probe, start..across);
            // A ray that meets the picture at once is on the outline for certain.
            let clarity = |stop: Stop| if stop.depth == start { 1.0 } else { search.clarity(stop) };
            Ray { start, stop, clarity: stop.map_or(0.0, clarity), outline: 0.0 }
        };
        let mut rays: Vec<Ray> = entries.rays.iter().map(cast).collect();
        let sounding = |ray: &Ray| Sounding {
            depth: ray.stop.map_or(across, |stop| stop.depth) as f32 / spacing as f32,
            weight: ray.clarity,
        };
        let soundings: Vec<_> = rays.iter().map(sounding).collect();
        let crosses =
            |ray: &&Ray| ray.clarity > 0.0 && ray.stop.is_some_and(|stop| stop.depth > ray.start);
        let Outline { depths, pieces } = match rays.iter().filter(crosses).nth(3) {
            Some(_) => Outline::fit(&soundings, across as f32 / spacing as f32),
            None => Outline::default(),
        };
        rays.iter_mut().zip(depths).for_each(|(ray, depth)| ray.outline = depth * spacing as f32);
        Self { side, spacing, across, hairline, rays, pieces }
    }

    /// How far a stop may lie from the outline that it is on, in pixels.
    pub fn slack(&self) -> f32 {
        TOLERANCE * self.spacing as f32
    }

    /// Where `ray` stopped, if it crossed some border and stopped on the outline.
    pub fn hit(&self, ray: &Ray) -> Option<Stop> {
        let is_on_outline = ray.is_open() && ray.overshoot().abs() <= self.slack();
        ray.stop.filter(|stop| is_on_outline && stop.depth > ray.start)
    }

    /// The length along which a clear step lies on the outline, as a share of the side.
    pub fn support(&self) -> f32 {
        let hits = self.rays.iter().filter(|ray| self.hit(ray).is_some());
        hits.map(|ray| ray.clarity).sum::<f32>() / self.rays.len() as f32
    }

    pub fn is_inside(&self, size: Size, (x, y): (usize, usize)) -> bool {
        let (along, depth) =
            [(x, y), (x, size.height - 1 - y), (y, x), (y, size.width - 1 - x)][self.side];
        depth as f32 >= self.rays[along / self.spacing].outline
    }

    /// The depth of the border at every pixel along the side.
    pub fn trace(&self, search: &Search<'_>) -> Vec<usize> {
        let (size, is_exact) = (search.known.size(), search.backdrop.is_exact());
        let least = self.hairline.max(usize::from(!is_exact && self.support() >= GRAZED));
        let depth = |along: usize| {
            let ray = along / self.spacing;
            let pair = [ray, (ray + 1).min(self.rays.len() - 1)].map(|ray| self.rays[ray]);
            let stops = pair.map(|ray| ray.stop.map_or(self.across, |stop| stop.depth));
            // A chord cuts across the bend of an outline, which the stops still show.
            let bent =
                |ray: Ray| ray.overshoot().clamp(0.0, self.slack()) * f32::from(ray.outline > 0.0);
            let [before, after] = pair.map(|ray| ray.outline + bent(ray));
            let between =
                before + (after - before) * (along % self.spacing) as f32 / self.spacing as f32;
            let is_gentle = (before - after).abs() <= self.spacing as f32;
            if is_gentle && !is_exact || stops == [0; 2] && between == 0.0 {
                return between.round() as usize;
            }
            let margin = (2.0 * self.slack()) as usize;
            let from =
                (before.min(after) as usize).min(stops[0]).min(stops[1]).saturating_sub(margin);
            let depths = from.max(self.hairline)..before.max(after) as usize + margin + 1;
            match search.cast(Probe::from_side(size, self.side, along), depths) {
                Some(stop) if is_exact => stop.depth,
                stop => stop.map_or(0, |stop| stop.depth).max(between.round() as usize),
            }
        };
        let along = (0..length_and_depth(size, self.side).0).into_par_iter();
        along.map(|along| depth(along).max(least)).collect()
    }
}
