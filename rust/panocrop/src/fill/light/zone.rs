//! The zone: how much of each missing pixel is left to the light.
//!
//! Plain and rough stretches of the rim spread into the gap as heat does, and the light takes what
//! stays nearly all plain. Upwards it needs less, since things end and the sky goes on.

use std::ops::Range;

use super::rim::{CELL, Rim};
use super::sun::Sun;
use crate::Grid;
use crate::fill::border::scale_of_things;
use crate::fill::lines::Line;
use crate::fill::pyramid::Level;
use crate::math::bilinear::enlarged;
use crate::math::diffuse::{Weighted, diffuse};

/// Where the gap is this plain, the search gives way to the light. Lower cuts things off sooner.
const BLENDED: Range<f32> = 0.65..0.8;

/// At this height above the rim, as a share of the scale of things, the odds of plain are doubled...
const RISE: f32 = 0.06;
/// ...and they grow to at most this factor.
const MOST_ODDS: f32 = 8.0;

/// A line counts as rough unless it is fainter than this, like a stitcher's seam.
const FAINT_LINE: f32 = 8.0;

/// The share of each pixel in or at the gap, from 0 to 1.
pub(super) fn shares(
    level: &Level,
    rim: &Rim,
    plain: &Grid<bool>,
    lines: &[Line],
    suns: &[Sun],
) -> Grid<f32> {
    let size = level.size();
    let mut seeds = Grid::new(rim.nearest.size(), Weighted::default());
    for &(x, y) in &rim.points {
        let seed = &mut seeds[(x / CELL, y / CELL)];
        seed.weight += 1.0;
        seed.values[0] += (f32::from(plain[(x, y)]) - seed.values[0]) / seed.weight;
    }
    seeds.values_mut().iter_mut().for_each(|seed| seed.weight = seed.weight.min(1.0));

    for line in lines.iter().map(|line| line.scaled(1.0 / (level.scale * CELL) as f32)) {
        let start = (line.end[0] as usize * CELL, line.end[1] as usize * CELL);
        if line.strength < FAINT_LINE || suns.iter().any(|sun| sun.reaches(start)) {
            continue;
        }
        for [x, y] in (0..line.reach as usize).map(|along| line.at(along as f32, 0.0)) {
            if (0.0..seeds.size().width as f32).contains(&x)
                && (0.0..seeds.size().height as f32).contains(&y)
            {
                seeds[(x as usize, y as usize)] = Weighted { values: [0.0; 4], weight: 1.0 };
            }
        }
    }

    let side = scale_of_things(seeds.size());
    let spread = diffuse(&seeds);
    let favoured = Grid::from_fn(spread.size(), |x, y| {
        let rise = (rim.nearest[(x, y)].y as f32 - y as f32).max(0.0) / (RISE * side);
        let (plain, odds) = (spread[(x, y)][0], (1.0 + rise * rise).min(MOST_ODDS));
        [odds * plain / (odds * plain + 1.0 - plain); 4]
    });
    Grid::from_fn(size, |x, y| {
        if !rim.with_gap[(x, y)] {
            return 0.0;
        }
        let share =
            (enlarged(&favoured, CELL, (x, y))[0] - BLENDED.start) / (BLENDED.end - BLENDED.start);
        suns.iter().fold(share, |share, sun| share.max(sun.share((x, y)))).clamp(0.0, 1.0)
    })
}
