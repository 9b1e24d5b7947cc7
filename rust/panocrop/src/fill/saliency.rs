//! How conspicuous each source is, and how conspicuous a source each target may copy. This is not
//! in the paper.
//!
//! A patch is salient if nothing just beside it looks the same: a person, a car, a sign. Sky, even
//! textures and straight lines all resemble themselves a few pixels on. A target may copy what is as
//! salient as the border near it, so an object that enters the gap can go on.

use super::field::{Offset, moved};
use super::kernel::{MAX_WEIGHT, Target};
use super::pyramid::Level;
use super::sources::Point;
use crate::math::diffuse::{Weighted, diffuse};
use crate::math::simd::{Simd, Vectorised, vectorised};
use crate::{Grid, Rect};

/// Pixels between the patches that are measured.
const STRIDE: usize = 2;

/// A patch is compared with those at these offsets and their opposites.
const RING: [Offset; 8] = [(4, 0), (5, 2), (3, 3), (2, 5), (0, 4), (-2, 5), (-3, 3), (-5, 2)];

/// How firmly each source holds the usual saliency to its own, from 0 to 1. Less averages wider.
const SOURCE_WEIGHT: f32 = 0.3;

/// The share of the usual saliency that costs nothing. Less draws the fill to calmer sources.
const FREE_SHARE: f32 = 0.9;

/// The cost of each squared level beyond that. More clones fewer things, and flattens busy places.
const EXCESS_COST: f32 = 2.0;

pub(super) struct Saliency {
    /// The distance in levels from each source to the most similar patch beside it.
    own: Grid<f32>,
    /// What is allowed for each target.
    allowed: Grid<f32>,
}

impl Saliency {
    pub fn new(level: &Level, max_shift: f32) -> Self {
        let weights = &Grid::new(level.size(), MAX_WEIGHT);
        let measured = Grid::from_rows(level.size().in_cells(STRIDE), |y, row| {
            vectorised(RowSaliency { level, weights, max_shift, y: y * STRIDE, row });
        });
        // In a mean of square roots, a few salient things count for less than their surroundings.
        let roots = diffuse(&measured.view().map(|saliency| Weighted {
            values: [saliency.unwrap_or(0.0).sqrt(); 4],
            weight: saliency.map_or(0.0, |_| SOURCE_WEIGHT),
        }));
        let usual = roots.view().map(|roots| roots[0] * roots[0]);
        // A cell's first patch may touch the gap while its others are sources.
        let own = Grid::from_fn(usual.size(), |x, y| {
            let cells = Rect::new(x, y, 2, 2).intersection(usual.size().frame());
            cells.points().find_map(|at| measured[at]).unwrap_or(usual[(x, y)])
        });
        Self { own, allowed: usual.view().map(|usual| FREE_SHARE * usual) }
    }

    /// What it costs the target at one corner to copy the source at another.
    #[inline(always)]
    pub fn cost(&self, target: Point, source: Point) -> f32 {
        let cell = |(x, y): Point| (x / STRIDE, y / STRIDE);
        EXCESS_COST * (self.own[cell(source)] - self.allowed[cell(target)]).max(0.0).powi(2)
    }
}

struct RowSaliency<'a> {
    level: &'a Level,
    weights: &'a Grid<u8>,
    max_shift: f32,
    y: usize,
    row: &'a mut [Option<f32>],
}

impl Vectorised for RowSaliency<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { level, weights, max_shift, y, row } = self;
        let (pixels, width) = (&level.working.pixels, level.size().width);
        for (x, saliency) in (0..).step_by(STRIDE).zip(row) {
            if !level.has_source((x, y)) {
                continue;
            }
            let patch = Target::new(simd, (pixels, weights), y * width + x, max_shift);
            let mut least = f32::INFINITY;
            for (across, down) in RING {
                for other in [moved((x, y), (across, down)), moved((x, y), (-across, -down))] {
                    if level.has_source(other) {
                        least = least.min(patch.fit(pixels, other.1 * width + other.0).cost);
                    }
                }
            }
            *saliency = least.is_finite().then(|| least.sqrt());
        }
    }
}
