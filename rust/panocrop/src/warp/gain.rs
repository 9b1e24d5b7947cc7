//! What it is worth to take each place of the input into the result.
//!
//! A known pixel gains 1. A missing one costs a price that rises with the doubt about its fill, so
//! the outline passes through a sky but stops at a crowd. Lengths here are in cells, the pixels of
//! a working size.

use crate::crop::{Cell, CropOptions, Subject};
use crate::geometry::{Point, between};
use crate::math::bilinear::with_gradient;
use crate::math::distance::nearest;
use crate::math::reduce::halved;
use crate::{Grid, Rect, Size};

/// Unless risk has a price, a filled pixel costs what a known one gains at a loss of this many times
/// the crop's allowance. More fills more and bends less.
const BREAK_EVEN: f32 = 45.0;

/// The price of a fill that is sure to look good, so that none is made for nothing.
const LEAST_PRICE: f32 = 0.02;

/// The price of a hopeless fill. More leaves out smaller notches, by bending more.
const MOST_PRICE: f32 = 30.0;

/// The gain in an area that is to be kept. It outweighs any bending.
const KEPT_GAIN: f32 = 100.0;

/// The most that a subject adds to the gain. More pulls the outline further out around it.
const MOST_SUBJECT_GAIN: f32 = 4.0;

/// The coarsest level has about this many cells along the side of a square picture. Fewer let the
/// outline feel the gap from further away, and blur its course.
const COARSEST_SIDE: usize = 40;

/// The loss at which a filled pixel costs what a known one gains.
pub(super) fn break_even(options: &CropOptions<'_>) -> f32 {
    options
        .price
        .map_or(BREAK_EVEN * (1.0 - options.threshold() as f32), |price| price.recip() as f32)
}

pub(super) fn gain(cell: Cell, break_even: f32, strictness: f32) -> f32 {
    let doubt = cell.loss / break_even.max(f32::EPSILON);
    let price = (LEAST_PRICE + doubt * doubt).min(MOST_PRICE);
    cell.worth - cell.missing * price * strictness
}

/// What each cell of a subject gains on top, in a picture of so many `known` cells.
pub(super) fn subject_gain(subject: &Subject, known: f64) -> f32 {
    ((subject.worth * known / subject.area.size().area() as f64) as f32).min(MOST_SUBJECT_GAIN)
}

/// The gain at halving sizes.
#[derive(Debug)]
pub(super) struct Gains {
    /// The finest first.
    levels: Vec<Grid<f32>>,
}

impl Gains {
    /// `kept` areas are in cells.
    pub fn new(mut finest: Grid<f32>, kept: &[Rect]) -> Self {
        for at in kept.iter().flat_map(|area| area.points()) {
            finest[at] = KEPT_GAIN;
        }
        let mut levels = vec![finest];
        while let Some(last) = levels.last().filter(|last| {
            let Size { width, height } = last.size();
            width * height >= (2 * COARSEST_SIDE).pow(2) && width.min(height) >= COARSEST_SIDE / 2
        }) {
            levels.push(halved(last, |[a, b, c, d]| ((a + b) + (c + d)) / 4.0));
        }
        Self { levels }
    }

    pub fn levels(&self) -> usize {
        self.levels.len()
    }

    /// The gain at a point, blurred over `2^level` cells, and its gradient.
    #[inline]
    pub fn at(&self, level: usize, (x, y): Point) -> (f64, Point) {
        let scale = 1.0 / f64::from(1 << level);
        let (gain, (across, down)) = with_gradient(&self.levels[level], (x * scale, y * scale));
        (gain, (across * scale, down * scale))
    }
}

/// What the outline must not cross at any price: the frame, and pixels that may not be filled.
#[derive(Debug)]
pub(super) struct Walls {
    frame: Point,
    wrap: bool,
    /// The distance to the nearest barred cell, if there is one.
    distances: Option<Grid<f32>>,
}

impl Walls {
    /// How far the outline may pass the frame. It is then pressed flat, and so meets it exactly.
    const BEYOND_FRAME: f64 = 0.8;

    /// How far the outline stays from the centre of a barred cell, so as to clear its corners.
    pub const CLEARANCE: f64 = 1.2;

    pub fn new(frame: Point, wrap: bool, barred: Option<Grid<bool>>) -> Self {
        let barred = barred.filter(|barred| barred.values().contains(&true));
        let distances = barred.map(|barred| nearest(barred.view()).view().map(|n| n.distance));
        Self { frame, wrap, distances }
    }

    pub fn bar_cells(&self) -> bool {
        self.distances.is_some()
    }

    /// The distance from a point to each kind of wall, and the direction away from it.
    #[inline]
    pub fn around(&self, (x, y): Point) -> impl Iterator<Item = (f64, Point)> {
        let side = |at: f64, length: f64| match at < length / 2.0 {
            true => (at + Self::BEYOND_FRAME, 1.0),
            false => (length - at + Self::BEYOND_FRAME, -1.0),
        };
        let (across, down) = (side(x, self.frame.0), side(y, self.frame.1));
        let sides = (!self.wrap).then_some((across.0, (across.1, 0.0)));
        [Some((down.0, (0.0, down.1))), sides, self.barred((x, y))].into_iter().flatten()
    }

    /// Whether a point can go straight from one place to another without meeting a barred cell.
    pub fn are_clear(&self, from: Point, to: Point) -> bool {
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let mut gone = 0.0;
        while gone < length {
            match self.barred(between(from, to, gone / length)) {
                None => break,
                Some((..=0.0, _)) => return false,
                Some((distance, _)) => gone += distance.max(0.5),
            }
        }
        true
    }

    #[inline]
    fn barred(&self, point: Point) -> Option<(f64, Point)> {
        let (distance, away) = with_gradient(self.distances.as_ref()?, point);
        Some((distance - Self::CLEARANCE, away))
    }
}
