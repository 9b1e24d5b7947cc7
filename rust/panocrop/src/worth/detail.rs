//! The worth of each known pixel: detail over blankness, ground over sky, and the skyline most.

use crate::Grid;
use crate::Rect;
use crate::math::summed::Summed;
use crate::sky::Sky;
use crate::working_image::{WorkingImage, luma};

/// What a blank pixel is worth beside one full of detail. Less gives up more sky and water.
const BLANK: f32 = 0.3;

/// A step of so many levels between neighbours is half of full detail.
const HALF_DETAIL: f32 = 6.0;

/// The share of its detail that counts in the sky.
const CLOUDS: f32 = 0.5;

/// What a pixel on the skyline is worth on top, and how many sides above and below it that reaches.
/// More holds a narrow crop more firmly to the skyline.
const SKYLINE: f32 = 1.0;
const SKYLINE_REACH: f64 = 0.1;

/// The share of its worth that a pixel loses at the left and right ends, as the subject is seldom
/// there.
const OFF_CENTRE: f32 = 0.2;

/// The pixels of the copy along a cell of the map.
const CELL: usize = 2;

/// A small map over the copy. Each cell also reads its neighbours, so one on the rim has a value.
pub(super) fn worth_map(copy: &WorkingImage, sky: &Sky, side: f64) -> Grid<f32> {
    let (size, reach) = (copy.size(), (SKYLINE_REACH * side) as f32);
    let levels = copy.pixels.view().map(|&pixel| luma(pixel));
    let level = |at| sky.known[at].then(|| levels[at]);
    let worth = |x: usize, y: usize| {
        let here = level((x, y))?;
        let before = [(x.saturating_sub(1), y), (x, y.saturating_sub(1))];
        let step = before.map(|at| level(at).map_or(0, |other| other.abs_diff(here)));
        let step = f32::from(step[0].max(step[1]));
        let detail = step / (step + HALF_DETAIL) * if sky.solid[(x, y)] { 1.0 } else { CLOUDS };
        let skyline = sky.skyline[x].filter(|column| column.is_open());
        let near = skyline.map_or(0.0, |column| 1.0 - column.solid.abs_diff(y) as f32 / reach);
        Some((1.0 - BLANK) * detail + SKYLINE * near.max(0.0))
    };
    let sums = Summed::new(size, |x, y| f64::from(worth(x, y).unwrap_or(0.0)));
    let counts = Summed::new(size, |x, y| u32::from(sky.known[(x, y)]));
    let cells = size.in_cells(CELL);
    Grid::from_fn(cells, |u, v| {
        let (x, y) = cells.under_centre((u, v), size);
        let around = Rect::new(x, y, 1, 1).grown(CELL, size);
        let mean = sums.sum(around).max(0.0) as f32 / counts.sum(around).max(1) as f32;
        let across = (2 * x + 1) as f32 / size.width as f32 - 1.0;
        (BLANK + mean) * (1.0 - OFF_CENTRE * across * across)
    })
}
