//! Sets up the optimiser for one picture, and adjusts the price of a fill until its result meets
//! the constraints and keeps more than the plain crop. Lengths here are in cells, the pixels of a working size.

use super::WarpInput;
use super::constraints::{Bent, ConstraintCheck, largest_within};
use super::content::Content;
use super::distortion::Stiffness;
use super::gain::{Gains, Walls, break_even, gain, subject_gain};
use super::solver::Solver;
use super::spline::Spline;
use crate::crop::{Cell, depth_weights};
use crate::math::reduce::any_in_cells;
use crate::{Grid, Progress, Rect, Result, Size};

/// The gain is taken in about this many cells. More meet the gap more closely, and take longer.
const CELLS: f64 = 500_000.0;

/// How far inside the plain crop, in cells, a spline starts, so that it is clear of all walls.
const START_INSET: f64 = Walls::CLEARANCE + 1.3;

/// The factors on the price of a fill that are tried in turn, until the threshold is met.
const STRICTNESS: [f32; 5] = [1.0, 2.0, 4.0, 10.0, 40.0];

/// Those that are tried if it then keeps less than the plain crop. A warp can shun risks that a
/// rectangle has to take, and so has some to spend.
const LENIENCE: [f32; 2] = [0.5, 0.25];

/// On how many of the gain's finest levels a spline is adjusted to another price.
const LEVELS_TO_ADJUST: usize = 4;

pub(super) struct Bender<'a> {
    input: WarpInput<'a>,
    /// The side of a cell in pixels.
    cell: usize,
    cells: Grid<Cell>,
    /// The kept areas in cells.
    kept: Vec<Rect>,
    walls: Walls,
    content: Content,
    /// The known area in cells.
    area: f64,
    pub constraints: ConstraintCheck<'a>,
    progress: &'a Progress,
}

impl<'a> Bender<'a> {
    /// `None` if the plain crop is too small to bend.
    pub fn new(input: WarpInput<'a>, progress: &'a Progress) -> Result<Option<Self>> {
        let WarpInput { known, options, plain, .. } = input;
        let cell = (known.size().area() as f64 / CELLS).sqrt().round().max(1.0) as usize;
        if (plain.width.min(plain.height) as f64) < 4.0 * START_INSET * cell as f64 {
            return Ok(None);
        }
        let constraints = ConstraintCheck::new(input, cell)?;
        let (frame, scale) = (known.size(), 1.0 / cell as f64);
        let mut cells = constraints.survey.cells(cell);
        if options.price.is_some() {
            let weights = depth_weights(
                cells.view().map(|cell| cell.missing < 0.5).view(),
                options.frame(frame),
            );
            let pairs = cells.values_mut().iter_mut().zip(weights.values());
            pairs.for_each(|(cell, weight)| cell.loss *= weight);
        }
        let area = constraints.survey.known_count() as f64 * scale * scale;
        let spare: Vec<_> = options.spare.iter().map(|it| it.moved(|a| a.in_cells(cell))).collect();
        for subject in &spare {
            let more = subject_gain(subject, area);
            subject.area.points().for_each(|at| cells[at].worth += more);
        }
        if let Some(aspect) = options.aspect {
            // What no crop of this aspect near the plain one can show is not worth bending for.
            let reachable = widest_around(plain, aspect, frame).in_cells(cell);
            for (x, y) in cells.size().frame().points() {
                if !reachable.contains(Rect::new(x, y, 1, 1)) {
                    cells[(x, y)].worth = 0.0;
                }
            }
        }
        let barred_cells = input.allowed.map(|allowed| {
            let barred = any_in_cells(allowed, false, cell);
            // What the plain crop could not leave out is no wall.
            Grid::from_fn(cells.size(), |x, y| {
                let pixels = Rect::new(x * cell, y * cell, cell, cell).intersection(frame.frame());
                barred[(x, y)] && !plain.contains(pixels)
            })
        });
        let corner = (frame.width as f64 * scale, frame.height as f64 * scale);
        let kept: Vec<_> =
            options.keep.iter().map(|area| area.in_cells(cell).grown(2, cells.size())).collect();
        let lines: Vec<_> =
            input.lines.iter().map(|line| line.moved(|(x, y)| (x * scale, y * scale))).collect();
        Ok(Some(Self {
            walls: Walls::new(corner, options.wrap, barred_cells),
            content: Content::new(&lines, &kept, &spare, cells.size(), area.sqrt()),
            constraints,
            input,
            cell,
            cells,
            kept,
            area,
            progress,
        }))
    }

    /// The plain crop as a spline, moved in by `inset` cells.
    fn flat(&self, inset: f64) -> Spline {
        let (WarpInput { plain, options, .. }, cell) = (self.input, self.cell as f64);
        let sides = if options.wrap { 0.0 } else { inset };
        let whole = Spline::flat(
            (plain.x as f64 / cell, plain.y as f64 / cell),
            (plain.right() as f64 / cell, plain.bottom() as f64 / cell),
            options.wrap,
        );
        whole.inset((sides * cell / plain.width as f64, inset * cell / plain.height as f64))
    }

    pub fn unbent(&self) -> Spline {
        self.flat(0.0)
    }

    /// The best spline for so many times the recommended amount, and its mesh if that meets the
    /// rules and keeps more than the plain crop.
    pub fn solve(&self, relative_amount: f64) -> Result<(Spline, Option<Bent>)> {
        let (options, break_even) = (self.input.options, break_even(self.input.options));
        let (mut spline, mut levels) = (self.flat(START_INSET), usize::MAX);
        let mut at_price = |strictness: f32| -> Result<Option<Bent>> {
            // Where all fill is barred, the walls keep the outline out of the gap.
            let strictness = if options.threshold() < 1.0 { strictness } else { 0.0 };
            let gains = self.cells.view().map(|&cell| gain(cell, break_even, strictness));
            let solver = Solver {
                gains: &Gains::new(gains, &self.kept),
                walls: &self.walls,
                content: &self.content,
                stiffness: Stiffness::new(relative_amount),
                area: self.area,
                progress: self.progress,
            };
            spline = solver.improve(spline.clone(), levels)?;
            levels = LEVELS_TO_ADJUST;
            Ok(self.constraints.best_mesh(&spline))
        };
        let mut first = |prices: &[f32], will_do: &dyn Fn(&Bent) -> bool| {
            let mut tried = prices.iter().filter_map(|&price| at_price(price).transpose());
            tried.find(|bent| bent.as_ref().map_or(true, will_do)).transpose()
        };
        let plain = self.constraints.plain;
        let keeps_more = |bent: &Bent| bent.figures.worth > plain.worth;
        let bent = match first(&STRICTNESS, &|_| true)? {
            Some(timid) if !keeps_more(&timid) => first(&LENIENCE, &|bent| {
                keeps_more(bent) && bent.figures.mean_quality >= plain.mean_quality
            })?,
            bent => bent,
        };
        Ok((spline, bent))
    }
}

/// The largest rectangle of this `aspect` in the frame, as near to being centred on `crop` as fits.
fn widest_around(crop: Rect, aspect: f64, frame: Size) -> Rect {
    let Size { width, height } = largest_within(frame.width as f64, frame.height as f64, aspect);
    let x = (crop.x + crop.width / 2).saturating_sub(width / 2).min(frame.width - width);
    let y = (crop.y + crop.height / 2).saturating_sub(height / 2).min(frame.height - height);
    Rect::new(x, y, width, height)
}
