//! Drafts: tiny trial fills, from which the prediction learns where the real fill will struggle.
//!
//! Stored models and labels hold features of these drafts, so their settings are frozen here and do
//! not follow the real fill's. Whatever the solver gains must be off in [`METHOD`]. The
//! constants that it shares with them are marked `// Frozen.`: to tune one for the real fill, move
//! it into [`Method`] or [`Schedule`] first.

use rayon::prelude::*;

use super::field::{Field, moved};
use super::kernel::PATCH;
use super::pyramid::{Level, Pyramid};
use super::settings::{Method, Schedule, rounds};
use super::solver::Solver;
use super::usage::Usage;
use super::vote::vote;
use crate::random::Random;
use crate::regions::Regions;
use crate::working_image::{Pixel, TEXTURE_GAIN, WorkingImage};
use crate::{Grid, Progress, Result, View};

/// More drafts give steadier features, for a few milliseconds each.
const DRAFTS: usize = 6;

const METHOD: Method = Method {
    texture_gain: TEXTURE_GAIN,
    noise: 12.0,
    tint: 0.3,
    max_shift: 8.0,
    flat_shift: 0.0,
    guess_weight: 3,
    stray: 2.0,
    travel: 3.0,
    climb: 3.0,
    seam: 0.05,
    fine_seam: 0.05,
    reuse: 0.15,
    agreement: 0.5,
    settled: 0.0,
    most_rest: 0,
};

const SCHEDULE: Schedule = Schedule::new([
    rounds(8, 2, 2, 4),
    rounds(3, 3, 1, 4),
    rounds(2, 3, 1, 2),
    rounds(2, 4, 1, 2),
    rounds(1, 4, 1, 2),
]);

pub(crate) struct Drafts {
    /// The gap filled by diffusion.
    pub smooth: Grid<Pixel>,
    /// The gap filled by patches, from different seeds; none if the working image has no patch to copy.
    pub fills: Vec<Draft>,
}

pub(crate) struct Draft {
    pub pixels: Grid<Pixel>,
    pub matches: Grid<MatchMeasures>,
}

/// What is measured of the match whose target is centred on a pixel.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct MatchMeasures {
    pub cost: f32,
    /// How far its colour was shifted, in levels.
    pub shift: f32,
    /// How far away its source is, in pixels.
    pub travel: f32,
    /// How many times its source is copied.
    pub repeats: f32,
}

impl Drafts {
    /// `avoid` may be larger than the working image, and is stretched over it.
    pub fn new(
        working: &WorkingImage,
        regions: &Regions,
        avoid: Option<View<'_, bool>>,
        progress: &Progress,
    ) -> Result<Self> {
        let (size, smooth) = (working.size(), working.diffused());
        let avoid = avoid.map(|avoid| {
            let full = avoid.size();
            Grid::from_fn(size, |x, y| {
                avoid[(x * full.width / size.width, y * full.height / size.height)]
            })
        });
        let finest = Level::finest(working.clone(), 1, size, avoid.as_ref().map(Grid::view));
        if !finest.has_sources() {
            return Ok(Self { smooth, fills: Vec::new() });
        }
        let pyramid = Pyramid::new(finest.with_halves(), size.frame());
        let solver = Solver {
            pyramid: &pyramid,
            regions: Some(regions),
            lines: &[],
            border: None,
            area: size.frame(),
            method: METHOD,
            schedule: SCHEDULE,
            progress,
        };
        let draft = |seed: usize| {
            let field = solver.solve(Random::new(seed as u64))?;
            let mut pixels = working.pixels.clone();
            vote(&field, working, &mut pixels);
            Ok(Draft { pixels, matches: measure_matches(&field) })
        };
        Ok(Self { smooth, fills: (0..DRAFTS).into_par_iter().map(draft).collect::<Result<_>>()? })
    }
}

fn measure_matches(field: &Field) -> Grid<MatchMeasures> {
    let (lattice, usage) = (field.lattice, Usage::new(field));
    let points = lattice.size();
    let measure = |point: (usize, usize)| {
        let found = field.get(point)?;
        Some(MatchMeasures {
            cost: found.fit.cost,
            shift: found.fit.shift.iter().map(|shift| shift * shift).sum::<f32>().sqrt(),
            travel: (found.offset.0 as f32).hypot(found.offset.1 as f32),
            repeats: usage.at(moved(lattice.corner(point), found.offset)),
        })
    };
    let matches = Grid::from_fn(points, |column, row| measure((column, row)).unwrap_or_default());
    let nearest = |at: usize, count: usize| {
        (at.saturating_sub(PATCH / 2 - 1) / lattice.stride).min(count - 1)
    };
    Grid::from_fn(lattice.frame, |x, y| {
        matches[(nearest(x, points.width), nearest(y, points.height))]
    })
}
