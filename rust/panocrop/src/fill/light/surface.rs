//! A smooth surface through readings of the light: a penalised spline (Eilers and Marx 1996).
//!
//! Beyond the readings it keeps their slope for a while, and then levels off. It is stiffer across
//! than downwards, as skies are layered.

use std::array::from_fn;

use super::Colour;
use crate::fill::sources::Point;
use crate::math::banded::Banded;
use crate::{Grid, Size};

/// Knots along the side of a square level, across and down. More follow the rim closer, and slowly.
const KNOTS: (f32, f32) = (24.0, 64.0);

/// What each of these costs, beside a slope downwards. Dearer slopes level off sooner, and dearer
/// bends carry them further.
const SLOPE_ACROSS: f32 = 0.6;
const BEND_ACROSS: f32 = 60.0;
const BEND_DOWN: f32 = 14.0;
const TWIST: f32 = 60.0;

/// What the readings around one knot count against them. More follows wisps of cloud.
const FIDELITY: f32 = 400.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub at: Point,
    pub colour: Colour,
    /// From 0 to 1.
    pub weight: f32,
}

pub(super) struct Surface {
    basis: Basis,
    knots: Grid<Colour>,
}

impl Surface {
    /// The surface over `points` of a level of `size`; `None` without any `readings`.
    pub fn fit(
        size: Size,
        points: &[Point],
        readings: impl Iterator<Item = Reading>,
    ) -> Option<Self> {
        let basis = Basis::new(size);
        let (numbers, count) = basis.numbered(points);
        let frame = numbers.size();
        let number =
            |(x, y): Point| (x < frame.width && y < frame.height).then(|| numbers[(x, y)])?;
        let span = |(x, y): Point| {
            let all =
                || Size::new(3, 3).frame().points().filter_map(|(u, v)| number((x + u, y + v)));
            Some(all().max()? - all().min()?)
        };
        let reach =
            frame.frame().points().filter(|&at| numbers[at].is_some()).filter_map(span).max()?;
        let (mut matrix, mut sides) =
            (Banded::zeros(count, reach + 2), [0; 3].map(|_| vec![0.0; count]));
        let mut add = |terms: &[(usize, f32)], weight: f32| {
            for &(row, a) in terms {
                terms.iter().for_each(|&(column, b)| {
                    matrix.add(row, column, f64::from(weight) * f64::from(a) * f64::from(b))
                });
            }
        };

        let density = FIDELITY * KNOTS.0 * KNOTS.1 / size.area() as f32;
        let mut total = 0.0;
        for Reading { at, colour, weight } in readings {
            let terms = basis.terms(at).map(|(knot, part)| (numbers[knot].unwrap_or(0), part));
            add(&terms, density * weight);
            for (side, level) in sides.iter_mut().zip(colour) {
                terms.iter().for_each(|&(row, part)| {
                    side[row] += f64::from(density * weight) * f64::from(part) * f64::from(level)
                });
            }
            total += weight;
        }
        let penalties: [(f32, &[(Point, f32)]); 5] = [
            (SLOPE_ACROSS, &[((0, 0), -1.0), ((1, 0), 1.0)]),
            (1.0, &[((0, 0), -1.0), ((0, 1), 1.0)]),
            (BEND_ACROSS, &[((0, 0), 1.0), ((1, 0), -2.0), ((2, 0), 1.0)]),
            (BEND_DOWN, &[((0, 0), 1.0), ((0, 1), -2.0), ((0, 2), 1.0)]),
            (TWIST, &[((0, 0), 1.0), ((1, 0), -1.0), ((0, 1), -1.0), ((1, 1), 1.0)]),
        ];
        for (x, y) in frame.frame().points().filter(|&at| numbers[at].is_some()) {
            for (weight, stencil) in penalties {
                let terms =
                    stencil.iter().map(|&((u, v), part)| Some((number((x + u, y + v))?, part)));
                terms.collect::<Option<Vec<_>>>().inspect(|terms| add(terms, weight));
            }
        }
        let solved = (total >= 1.0).then(|| matrix.solve(sides))??;
        let knots = numbers
            .view()
            .map(|knot| knot.map_or([0.0; 3], |knot| from_fn(|c| solved[c][knot] as f32)));
        Some(Self { basis, knots })
    }

    #[inline]
    pub fn at(&self, point: Point) -> Colour {
        let terms = self.basis.terms(point).into_iter();
        terms.fold([0.0; 3], |sums, (knot, part)| from_fn(|c| sums[c] + part * self.knots[knot][c]))
    }
}

/// Quadratic B-splines: for each column and row of a level, the first of its three knots and their parts.
struct Basis([Vec<(usize, [f32; 3])>; 2]);

impl Basis {
    fn new(size: Size) -> Self {
        let side = (size.area() as f32).sqrt();
        Self([(size.width, KNOTS.0), (size.height, KNOTS.1)].map(|(length, knots)| {
            let parts = |pixel: usize| {
                let at = (pixel as f32 + 0.5) / (side / knots).max(2.0);
                let (after, before) = (at.fract(), 1.0 - at.fract());
                (at as usize, [before * before / 2.0, 0.5 + before * after, after * after / 2.0])
            };
            (0..length).map(parts).collect()
        }))
    }

    #[inline]
    fn terms(&self, (x, y): Point) -> [(Point, f32); 9] {
        let ((left, across), (top, down)) = (self.0[0][x], self.0[1][y]);
        from_fn(|i| ((left + i % 3, top + i / 3), across[i % 3] * down[i / 3]))
    }

    /// Numbers the knots that bear on `points`, in the direction that keeps neighbours closest.
    fn numbered(&self, points: &[Point]) -> (Grid<Option<usize>>, usize) {
        let [width, height] = self.0.each_ref().map(|axis| axis[axis.len() - 1].0 + 3);
        let mut firsts: Vec<Point> =
            points.iter().map(|&(x, y)| (self.0[0][x].0, self.0[1][y].0)).collect();
        firsts.dedup();
        let mut is_used = Grid::new(Size::new(width, height), false);
        for (x, y) in firsts {
            (y..y + 3).for_each(|y| is_used.row_mut(y)[x..x + 3].fill(true));
        }
        let mut used: Vec<Point> =
            is_used.size().frame().points().filter(|&at| is_used[at]).collect();
        let longest = |used: &[Point], line: fn(&Point) -> usize| {
            used.chunk_by(|a, b| line(a) == line(b)).map(<[_]>::len).max()
        };
        let mut by_column = used.clone();
        by_column.sort_unstable();
        if longest(&by_column, |at| at.0) < longest(&used, |at| at.1) {
            used = by_column;
        }
        let mut numbers = Grid::new(is_used.size(), None);
        used.iter().enumerate().for_each(|(number, &at)| numbers[at] = Some(number));
        (numbers, used.len())
    }
}
