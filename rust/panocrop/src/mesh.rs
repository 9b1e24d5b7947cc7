//! The mapping of a result that is warped or turned.

use std::ops::Range;

use rayon::prelude::*;

use crate::geometry::{Point, between, extremes};
use crate::{Error, Grid, Rect, Result, Size, View};

/// A mask is carried so many pixels at a time where it is even. More suits only slight turns.
const SPAN: usize = 64;

/// Where in the input each corner of a regular grid on the result lies. Between the corners the
/// mapping is bilinear. A mesh never folds.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    corners: Grid<Point>,
    size: Size,
    input: Size,
}

impl Mesh {
    /// The mesh with these `corners` for a result of `size`. They may lie outside the `input`.
    ///
    /// # Errors
    /// If there is no cell or no pixel, a corner is not a number, a cell is folded or mirrored, or
    /// the mesh lies far from the input.
    pub fn new(corners: Grid<Point>, size: Size, input: Size) -> Result<Self> {
        let Size { width, height } = corners.size();
        let turns_right = |(x, y): (usize, usize)| {
            let ring = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|at| corners[at]);
            (0..4).all(|index| {
                let [a, b, c] = [0, 1, 2].map(|step| ring[(index + step) % 4]);
                let turn = (b.0 - a.0) * (c.1 - b.1) - (b.1 - a.1) * (c.0 - b.0);
                turn > 0.0 && turn.is_finite()
            })
        };
        if width < 2 || height < 2 || size.area() == 0 {
            let problem = format!("a mesh of {width}x{height} corners for {size} pixels is empty");
            return Err(Error::Invalid(problem));
        }
        let mut cells = Rect::new(0, 0, width - 1, height - 1).points();
        if let Some((x, y)) = cells.find(|&cell| !turns_right(cell)) {
            return Err(Error::Invalid(format!("the mesh folds in its cell {x},{y}")));
        }
        let mesh = Self { corners, size, input };
        // No turn of the input reaches further.
        let ((left, top), (right, bottom)) = mesh.extremes();
        let far = (input.width + input.height) as f64;
        if mesh.bounds().is_empty() || left.min(top) < -far || right.max(bottom) > 2.0 * far {
            return Err(Error::Invalid(format!("the mesh lies far outside the {input} picture")));
        }
        Ok(mesh)
    }

    /// The mesh that shows `area` of an `input` as it is.
    pub(crate) fn flat(area: Rect, input: Size) -> Self {
        let corner = |u, v| ((area.x + u * area.width) as f64, (area.y + v * area.height) as f64);
        Self { corners: Grid::from_fn(Size::new(2, 2), corner), size: area.size(), input }
    }

    /// The same result from another `input`, to which the points move without a fold.
    pub(crate) fn moved(&self, input: Size, to: impl Fn(Point) -> Point + Sync) -> Self {
        Self { corners: self.corners.view().map(|&corner| to(corner)), size: self.size, input }
    }

    /// The same result from a larger input of `size`, in which this one lies at `place`.
    pub(crate) fn placed(&self, size: Size, place: Rect) -> Self {
        self.moved(size, |(x, y)| (x + place.x as f64, y + place.y as f64))
    }

    /// The mesh of `area` of the result.
    pub(crate) fn part(&self, area: Rect) -> Result<Self> {
        // The part's grid does not line up with this one. A finer one follows the same curves.
        let cells = |corners: usize, pixels: usize| (2 * (corners - 1)).min(pixels);
        let Size { width, height } = self.corners.size();
        let (columns, rows) = (cells(width, area.width), cells(height, area.height));
        let corners = Grid::from_fn(Size::new(columns + 1, rows + 1), |u, v| {
            let x = area.x as f64 + (u * area.width) as f64 / columns as f64;
            let (x, y) = self.to_input((x, area.y as f64 + (v * area.height) as f64 / rows as f64));
            (in_hundredths(x), in_hundredths(y))
        });
        Self::new(corners, area.size(), self.input)
    }

    /// The size of the input.
    pub fn input(&self) -> Size {
        self.input
    }

    /// The corners, in rows. The input's frame reaches from (0, 0) to its width and height.
    pub fn corners(&self) -> View<'_, Point> {
        self.corners.view()
    }

    /// The size of the result.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Where a point of the result lies in the input.
    pub fn to_input(&self, (x, y): Point) -> Point {
        let (u, across) = locate(x, self.size.width, self.corners.size().width);
        let (v, down) = locate(y, self.size.height, self.corners.size().height);
        let side = |u| between(self.corners[(u, v)], self.corners[(u, v + 1)], down);
        between(side(u), side(u + 1), across)
    }

    /// Writes [`to_input`](Self::to_input) of the centres of the pixels from (`x`, `y`) rightwards.
    pub(crate) fn centres(&self, x: usize, y: usize, out: &mut [Point]) {
        for (columns, centre) in self.pieces(x..x + out.len(), y) {
            let out = &mut out[columns.start - x..columns.end - x];
            (0..).zip(out).for_each(|(steps, out)| *out = centre(steps));
        }
    }

    /// The straight pieces of these `columns` of row `y`, each with the centre of its nth pixel.
    fn pieces(
        &self,
        mut columns: Range<usize>,
        y: usize,
    ) -> impl Iterator<Item = (Range<usize>, impl Fn(i32) -> Point)> {
        let corners = self.corners.size();
        let cell = self.size.width as f64 / (corners.width - 1) as f64;
        let (v, down) = locate(y as f64 + 0.5, self.size.height, corners.height);
        let side = move |u| between(self.corners[(u, v)], self.corners[(u, v + 1)], down);
        std::iter::from_fn(move || {
            let x = columns.next()?;
            let (u, across) = locate(x as f64 + 0.5, self.size.width, corners.width);
            let (left, right) = (side(u), side(u + 1));
            let first = between(left, right, across);
            let step = ((right.0 - left.0) / cell, (right.1 - left.1) / cell);
            columns.start = columns.end.min(x + ((1.0 - across) * cell) as usize + 1);
            let centre = move |steps: i32| {
                (first.0 + f64::from(steps) * step.0, first.1 + f64::from(steps) * step.1)
            };
            Some((x..columns.start, centre))
        })
    }

    /// The corners around the edge, clockwise from the result's top left.
    pub fn outline(&self) -> Vec<Point> {
        let (right, bottom) = (self.corners.size().width - 1, self.corners.size().height - 1);
        ((0..right).map(|u| (u, 0)).chain((0..bottom).map(|v| (right, v))))
            .chain((1..=right).rev().map(|u| (u, bottom)))
            .chain((1..=bottom).rev().map(|v| (0, v)))
            .map(|at| self.corners[at])
            .collect()
    }

    /// The least x and y of any corner, and the greatest.
    pub(crate) fn extremes(&self) -> (Point, Point) {
        extremes(self.corners.values())
    }

    /// The box around the part of the input that the result shows.
    pub fn bounds(&self) -> Rect {
        let ((left, top), (right, bottom)) = self.extremes();
        let columns = left as usize..right.ceil() as usize;
        Rect::spanning(columns, top as usize..bottom.ceil() as usize)
            .intersection(self.input.frame())
    }

    /// For each pixel of the result, the value of `mask` under its centre; false beyond the input.
    pub fn carry(&self, mask: View<'_, bool>) -> Grid<bool> {
        let marked = mask.bounds();
        Grid::from_rows(self.size, |y, row| self.carry_row(mask, marked, y, row))
    }

    /// Whether all of [`carry`](Self::carry) would be true.
    pub(crate) fn shows_only(&self, mask: View<'_, bool>) -> bool {
        (0..self.size.height).into_par_iter().all(|y| {
            let mut row = vec![false; self.size.width];
            self.carry_row(mask, mask.size().frame(), y, &mut row);
            !View::repeating(&row, 1).has(false)
        })
    }

    /// `row` comes false, as `mask` is outside the `marked` area.
    fn carry_row(&self, mask: View<'_, bool>, marked: Rect, y: usize, row: &mut [bool]) {
        let misses = |a: f64, b: f64, span: Range<usize>| {
            a.max(b) < span.start as f64 || a.min(b) >= span.end as f64
        };
        for (columns, centre) in self.pieces(0..row.len(), y) {
            let (start, end) = (centre(0), centre(columns.len() as i32 - 1));
            if misses(start.0, end.0, marked.columns()) || misses(start.1, end.1, marked.rows()) {
                continue;
            }
            for (first, span) in (0..).step_by(SPAN).zip(row[columns].chunks_mut(SPAN)) {
                match mask.even_between(centre(first), centre(first + span.len() as i32 - 1)) {
                    Some(value) => span.fill(value),
                    None => (first..).zip(span).for_each(|(n, to)| *to = mask.holds(centre(n))),
                }
            }
        }
    }
}

/// A coordinate of a corner, rounded so that a mesh is short as text and the same when read back.
pub(crate) fn in_hundredths(coordinate: f64) -> f64 {
    (coordinate * 100.0).round() / 100.0
}

/// The cell that holds `position` on an axis of `length` pixels, and how far through it that is.
fn locate(position: f64, length: usize, corners: usize) -> (usize, f64) {
    let position = position * (corners - 1) as f64 / length as f64;
    let cell = (position as usize).min(corners - 2);
    (cell, position - cell as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::ragged;

    #[test]
    fn a_carried_mask_has_the_value_under_each_centre() {
        let (mask, size) = (ragged(Size::new(500, 300)), Size::new(611, 283));
        let corners = Grid::from_fn(Size::new(4, 5), |u, v| {
            let (u, v) = (u as f64, v as f64);
            (181.3 * u + 9.0 * v.sin() - 21.7, 77.1 * v + 11.0 * u.cos())
        });
        let mesh = Mesh::new(corners, size, mask.size()).unwrap();
        let under = |x, y| mask.view().holds(mesh.to_input((x as f64 + 0.5, y as f64 + 0.5)));
        assert!(mesh.carry(mask.view()) == Grid::from_fn(size, under));
    }
}
