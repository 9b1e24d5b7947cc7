//! A quality map, and where it lies on the input.

use std::borrow::Cow;

use super::Model;
use crate::geometry::Point;
use crate::{Grid, Rect, Size, View};

/// A small map that is stretched over the input's frame, or over more: a turn brings in corners
/// from beyond the frame, and those are predicted too.
#[derive(Debug, Clone)]
pub(crate) struct Prediction {
    pub map: Grid<f32>,
    /// The pixels that the map covers.
    pub size: Size,
    /// Where the input lies among them.
    pub frame: Rect,
}

impl Prediction {
    /// The prediction whose `map` covers just a `frame`.
    pub fn of_frame(map: Grid<f32>, frame: Size) -> Self {
        Self { map, size: frame, frame: frame.frame() }
    }

    /// The cell of the map that holds a point of the input, or else the nearest.
    pub fn cell(&self, (x, y): Point) -> (usize, usize) {
        self.size.locate((x + self.frame.x as f64, y + self.frame.y as f64), self.map.size())
    }

    pub fn at(&self, point: Point) -> f32 {
        self.map[self.cell(point)]
    }

    /// The same, with the values of `inner` in the frame, over which that is stretched.
    pub(super) fn overlaid(&self, inner: View<'_, f32>) -> Self {
        let (cells, frame) = (self.map.size(), self.frame);
        let map = Grid::from_fn(cells, |u, v| {
            let (x, y) = cells.under_centre((u, v), self.size);
            match frame.columns().contains(&x) && frame.rows().contains(&y) {
                true => inner[frame.size().under_centre((x - frame.x, y - frame.y), inner.size())],
                false => self.map[(u, v)],
            }
        });
        Self { map, ..*self }
    }

    /// What a crop is chosen by: within the frame, what the check of `model` has `seen` outranks any
    /// prediction.
    pub fn after_a_look(&self, model: &Model, seen: View<'_, f32>) -> Cow<'_, Self> {
        if model.has_check() { Cow::Owned(self.overlaid(seen)) } else { Cow::Borrowed(self) }
    }

    /// The map's top left and bottom right corners, in the input's pixels.
    pub fn corners(&self) -> [Point; 2] {
        let (left, top) = (-(self.frame.x as f64), -(self.frame.y as f64));
        [(left, top), (left + self.size.width as f64, top + self.size.height as f64)]
    }
}
