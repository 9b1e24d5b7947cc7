//! The mean and the spread of the colours along the gap, diffused over it. This is not in the paper.
//!
//! Upwards, things end and the sky goes on. So well above the picture, only the calm stretches of
//! its upper border count. Where most of that border is sky, solid things count little.

use super::moments::{Moments, OpponentColour, deviation, to_opponent};
use super::pyramid::Level;
use super::sources::Point;
use crate::math::bilinear::{enlarged, mix};
use crate::math::diffuse::{Weighted, diffuse};
use crate::math::distance::{Nearest, nearest};
use crate::math::reduce::any_in_cells;
use crate::sky::Sky;
use crate::working_image::WHOLE;
use crate::{Grid, Rect, Size};

/// The border is measured in at most this many cells...
const CELLS: f32 = 12_000.0;
/// ...and up to this many of them from the gap. More takes the roof below a thin sky for part of it.
const DEPTH: f32 = 2.5;

/// How much a known pixel at the gap counts, and one of a line. Less averages over a wider area.
const KNOWN_WEIGHT: f32 = 0.7;
const LINE_WEIGHT: f32 = 0.35;

/// A cell with this much texture counts a quarter as calm.
const CALM: f32 = 18.0;

/// At this height above the picture, as a share of the [`scale_of_things`], only the calm counts.
/// Less keeps more walls out of the sky, and ends more trees early.
const RISE: f32 = 0.06;

/// That scale is at most so many times the picture's height.
const MOST_HEIGHTS: f32 = 1.3;

pub(super) struct Border {
    /// Full-size pixels to a cell.
    side: usize,
    means: Grid<OpponentColour>,
    deviations: Grid<OpponentColour>,
}

impl Border {
    /// The border of `level`, and of the lines that bring the colours `along_lines` into its gap.
    pub fn new(level: &Level, sky: &Sky, along_lines: &[(Point, OpponentColour)]) -> Self {
        let side = (level.size().area() as f32 / CELLS).sqrt().ceil() as usize;
        // What is avoided counts as gap.
        let usable = Grid::from_fn(level.size(), |x, y| level.is_usable((x, y)));
        let [to_gap, to_picture] =
            [false, true].map(|to| nearest(any_in_cells(usable.view(), to, side).view()));
        let (solid, sky) = ((1.0 - sky.open_share() as f32).powi(2), sky.mask(level.size()));
        let mut cells = measured(level, side, &to_gap, |_| 1.0);
        let mut above = measured(level, side, &to_gap, |at| if sky[at] { 1.0 } else { solid });
        let calm = Grid::from_fn(cells.size(), |x, y| {
            let is_upper = to_picture[(x, y.saturating_sub(DEPTH as usize + 1))].distance > 0.0;
            let is_upper = is_upper && to_gap[(x, y)].y as usize <= y;
            f32::from(is_upper) / (1.0 + (above[(x, y)].mean()[3] / CALM).powi(2)).powi(2)
        });
        for &((x, y), colour) in along_lines {
            cells[(x / side, y / side)].add(colour, LINE_WEIGHT);
            above[(x / side, y / side)].add(colour, LINE_WEIGHT * solid);
        }
        let rise = RISE * scale_of_things(cells.size());
        let has_calm =
            above.values().iter().zip(calm.values()).any(|(cell, calm)| cell.weight * calm > 0.0);
        let spread = |values: fn(&Moments) -> OpponentColour| {
            let diffused = |cells: &Grid<Moments>, part: &(dyn Fn(Point) -> f32 + Sync)| {
                diffuse(&Grid::from_fn(cells.size(), |x, y| Weighted {
                    values: values(&cells[(x, y)]),
                    weight: cells[(x, y)].weight / (side * side) as f32 * part((x, y)),
                }))
            };
            let (all, calm) = (diffused(&cells, &|_| 1.0), diffused(&above, &|at| calm[at]));
            Grid::from_fn(cells.size(), |x, y| {
                let height = (to_picture[(x, y)].y as usize).saturating_sub(y) as f32;
                mix(all[(x, y)], calm[(x, y)], (height / rise).min(f32::from(has_calm)))
            })
        };
        let (means, squares) =
            rayon::join(|| spread(Moments::mean), || spread(Moments::mean_square));
        let deviations =
            Grid::from_fn(means.size(), |x, y| deviation(means[(x, y)], squares[(x, y)]));
        Self { side: side * level.scale, means, deviations }
    }

    /// The mean and the deviation at a pixel of a level of `scale`.
    #[inline]
    pub fn at(&self, (x, y): Point, scale: usize) -> (OpponentColour, OpponentColour) {
        let centre = (x * scale + scale / 2, y * scale + scale / 2);
        (enlarged(&self.means, self.side, centre), enlarged(&self.deviations, self.side, centre))
    }
}

/// The side of a square of the picture's area. A long strip shows more things, not larger ones, so
/// there it goes by the height.
pub(super) fn scale_of_things(size: Size) -> f32 {
    (size.area() as f32).sqrt().min(MOST_HEIGHTS * size.height as f32)
}

/// The colours near the gap, each with its `weight`, in cells of `side`.
fn measured(
    level: &Level,
    side: usize,
    to_gap: &Grid<Nearest>,
    weight: impl Fn(Point) -> f32 + Sync,
) -> Grid<Moments> {
    let (size, working) = (level.size(), &level.working);
    Grid::from_fn(to_gap.size(), |x, y| {
        let (mut moments, nearness) = (Moments::default(), 1.0 - to_gap[(x, y)].distance / DEPTH);
        if nearness > 0.0 {
            let cell = Rect::new(x * side, y * side, side, side).intersection(size.frame());
            for at in cell.points().filter(|&at| level.is_usable(at)) {
                let share = f32::from(working.share[at]) / f32::from(WHOLE);
                moments.add(
                    to_opponent(working.pixels[at]),
                    KNOWN_WEIGHT * share * nearness * weight(at),
                );
            }
        }
        moments
    })
}
