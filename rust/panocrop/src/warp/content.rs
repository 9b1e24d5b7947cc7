//! What the picture shows that must not be bent: its lines, its subjects, and the areas that are to be kept.
//!
//! The *side* is that of a square as large as the known area.

use super::lines::Line;
use crate::crop::Subject;
use crate::geometry::{Point, between};
use crate::math::bilinear;
use crate::{Grid, Rect, Size};

/// The weight of all lines together. More turns them less, and keeps less.
const ALL_LINES: f64 = 75.0;

/// As if there were always so much more line, in weighted sides. Less lets the only line of a bare
/// picture take more of the weight.
const FEW_LINES: f64 = 10.0;

/// A line of so many sides weighs 1 for each length, and others in proportion, up to a limit.
const USUAL_LENGTH: f64 = 0.1;
const MOST_WEIGHT: f64 = 3.0;

/// What a level or upright line weighs on top, as the eye is quickest to see those lean.
const AXIS_WEIGHT: f64 = 1.0;

/// Within about this many radians, a line counts as level or upright.
const AXIS_TOLERANCE: f64 = 0.1;

/// The factor on a soft line's weight. Most sharp lines are also found as soft ones.
const SOFT_WEIGHT: f64 = 0.5;

/// How much of a kept area's stiffness a subject has, for each share of the picture that it is
/// worth. More stretches it less, and what is around it more.
const SUBJECT_STIFFNESS: f64 = 0.1;

/// Tiles along the side: about one for each place where the cost is taken.
const TILES: f64 = 40.0;

/// The most tiles along a strip, which bounds the memory.
const MOST_TILES: f64 = 400.0;

/// What resists distortion around one place.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Resistance {
    /// The cost of turning the lines there, as a quadratic form in the Jacobian.
    pub lines: [[f64; 4]; 4],
    /// How much of it is to keep its shape, from 0 to 1.
    pub kept: f64,
}

/// The [`Resistance`] all over the input.
#[derive(Debug)]
pub(super) struct Content {
    tiles: Grid<Resistance>,
    /// The side of a tile.
    tile: f64,
}

impl Content {
    /// All lengths are in cells.
    pub fn new(
        lines: &[Line],
        kept: &[Rect],
        subjects: &[Subject],
        frame: Size,
        side: f64,
    ) -> Self {
        let tile = (side / TILES).max(frame.width.max(frame.height) as f64 / MOST_TILES);
        let count = |length: usize| (length as f64 / tile) as usize + 2;
        let size = Size::new(count(frame.width), count(frame.height));
        let mut content = Self { tiles: Grid::new(size, Resistance::default()), tile };
        let weight = |line: &Line| {
            let (x, y) = line.direction();
            let on_axis = (-(x * y / AXIS_TOLERANCE).powi(2)).exp();
            (line.length() / side / USUAL_LENGTH).min(MOST_WEIGHT)
                * (1.0 + AXIS_WEIGHT * on_axis)
                * if line.soft { SOFT_WEIGHT } else { 1.0 }
        };
        let total: f64 = lines.iter().map(|line| weight(line) * line.length() / side).sum();
        let each = ALL_LINES / (total + FEW_LINES);
        for line in lines {
            content.add_line(*line, each * weight(line) * side / (tile * tile));
        }
        let subjects = subjects.iter().map(|it| (it.body, (SUBJECT_STIFFNESS * it.worth).min(1.0)));
        for (area, share) in kept.iter().map(|&area| (area, 1.0)).chain(subjects) {
            let tiles = |start: usize, end: usize| {
                (start as f64 / tile) as usize..(end as f64 / tile).ceil() as usize + 1
            };
            let area = Rect::spanning(tiles(area.x, area.right()), tiles(area.y, area.bottom()));
            for at in area.grown(1, size).points() {
                content.tiles[at].kept = content.tiles[at].kept.max(share);
            }
        }
        content
    }

    /// A line turns by its normal, times the Jacobian, times its direction.
    fn add_line(&mut self, line: Line, weight: f64) {
        let (length, (x, y)) = (line.length(), line.direction());
        let turn = [-y * x, -y * y, x * x, x * y];
        let form = turn.map(|row| turn.map(|column| row * column));
        let pieces = (2.0 * length / self.tile).ceil();
        for piece in 0..pieces as usize {
            for (at, share) in
                self.around(between(line.start, line.end, (piece as f64 + 0.5) / pieces))
            {
                add(&mut self.tiles[at].lines, &form, share * weight * length / pieces);
            }
        }
    }

    pub fn at(&self, point: Point) -> Resistance {
        let mut sum = Resistance::default();
        for (at, share) in self.around(point) {
            add(&mut sum.lines, &self.tiles[at].lines, share);
            sum.kept += share * self.tiles[at].kept;
        }
        sum
    }

    /// The four tiles around a point, with their bilinear weights.
    fn around(&self, (x, y): Point) -> [((usize, usize), f64); 4] {
        bilinear::weights((x / self.tile, y / self.tile), self.tiles.size())
    }
}

fn add(sum: &mut [[f64; 4]; 4], form: &[[f64; 4]; 4], times: f64) {
    for (sum, value) in sum.as_flattened_mut().iter_mut().zip(form.as_flattened()) {
        *sum += value * times;
    }
}
