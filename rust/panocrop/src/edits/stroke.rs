//! Brush strokes, and the pixels that they cover.

use serde::{Deserialize, Serialize};

use super::{Edges, sphere};
use crate::{Error, Frame, Grid, Rect, Result};

/// The most points that a stroke may have.
pub const MAX_POINTS: usize = 2000;

/// No picture reaches this far.
const MAX_COORDINATE: i64 = 10_000_000;

/// A pixel of the input, or one beyond its frame.
pub(super) type Pixel = (i64, i64);

/// What a [`Stroke`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Brush {
    /// A retouch that replaces all that is under it. With no points, it replaces the selection.
    Remove,
    /// A retouch that fills the filled pixels under it anew.
    Refill,
    /// A mark on what must not be copied.
    Avoid,
    /// A mark on gap that the crop must leave out.
    NoFill,
    /// A mark on what the crop must hold.
    Keep,
    /// Adds to the selection, which changes nothing until it is removed.
    Select,
    /// Marks what the selection's removal copies from. Without it, that is all the surroundings.
    Source,
    /// Subtracts from the selection and from its source.
    Deselect,
}

/// Covers every pixel of the input within `radius` of the line through `points`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    /// What it does.
    pub brush: Brush,
    /// In pixels, from 1.
    pub radius: i64,
    /// Up to [`MAX_POINTS`] of x and y. They may lie beyond the frame.
    pub points: Vec<(i64, i64)>,
    /// Whether the frame is taken for a sphere, on which the radius is the angle of so many rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spherical: bool,
    /// The edges as they were when it was painted.
    #[serde(default, skip_serializing_if = "Edges::is_unmoved")]
    pub edges: Edges,
}

impl Stroke {
    /// A stroke that is painted while no edge is moved.
    pub fn new(brush: Brush, radius: i64, points: Vec<(i64, i64)>) -> Self {
        Self { brush, radius, points, spherical: false, edges: Edges::default() }
    }

    /// A mark steers the run. Any other stroke changes only the pixels under it.
    pub(super) fn is_mark(&self) -> bool {
        matches!(self.brush, Brush::Avoid | Brush::NoFill | Brush::Keep)
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_near = |at: i64| (-MAX_COORDINATE..=MAX_COORDINATE).contains(&at);
        let is_sound = (1..=MAX_COORDINATE).contains(&self.radius)
            && (usize::from(self.brush != Brush::Remove)..=MAX_POINTS).contains(&self.points.len())
            && self.points.iter().all(|&(x, y)| is_near(x) && is_near(y));
        is_sound.then_some(()).ok_or_else(|| {
            Error::Edits(format!(
                "a stroke needs a radius above 0 and 1 to {MAX_POINTS} points, all within \
                 {MAX_COORDINATE} pixels"
            ))
        })
    }
}

/// Which pixels of a `frame` are under `strokes`, but for those that are deselected later.
pub(super) fn painted<'a>(
    strokes: impl IntoIterator<Item = &'a Stroke>,
    frame: Frame,
) -> Grid<bool> {
    let Frame { size, input } = frame;
    let mut mask = Grid::new(size, false);
    let within = |at: i64, length: usize| at.clamp(0, length as i64) as usize;
    for &Stroke { brush, radius, ref points, spherical, .. } in strokes {
        let points = points.iter().map(|&(x, y)| (x + input.x as i64, y + input.y as i64));
        let value = brush != Brush::Deselect;
        if spherical {
            let points: Vec<_> = points.map(|(x, y)| (x as f64, y as f64)).collect();
            sphere::paint(&mut mask, &points, radius as f64, value);
            continue;
        }
        for (start, end) in points.clone().take(1).chain(points.clone()).zip(points) {
            let (top, bottom) = (start.1.min(end.1) - radius, start.1.max(end.1) + radius);
            for y in within(top, size.height)..within(bottom + 1, size.height) {
                let [left, right] = [-1, 1].map(|side| reach(start, end, radius, y as i64, side));
                let columns = within(left, size.width)..within(right + 1, size.width);
                mask.row_mut(y).get_mut(columns).unwrap_or_default().fill(value);
            }
        }
    }
    mask
}

/// A box that holds all that `strokes` paint in a `frame`, and is known without painting them.
pub(super) fn bounds<'a>(strokes: impl IntoIterator<Item = &'a Stroke>, frame: Frame) -> Rect {
    let Frame { size, input } = frame;
    let discs = strokes.into_iter().flat_map(|Stroke { radius, points, spherical, .. }| {
        let span = move |at: i64, start: usize, length: usize| match spherical {
            true => 0..length,
            false => {
                let within = |by: i64| (at + start as i64 + by).clamp(0, length as i64) as usize;
                within(-radius)..within(radius + 1)
            }
        };
        (points.iter()).map(move |&(x, y)| {
            Rect::spanning(span(x, input.x, size.width), span(y, input.y, size.height))
        })
    });
    discs.reduce(Rect::union).unwrap_or_default()
}

/// The last column of row `y` that a disc covers on its way from `start` to `end`. `side` is -1 for
/// the left and 1 for the right.
///
/// The disc reaches furthest where the tangent that runs along its way touches the row, or else at
/// an end of the way.
fn reach(start: Pixel, end: Pixel, radius: i64, y: i64, side: i64) -> i64 {
    /// Keeps a pixel that lies exactly on the rim from being lost to rounding.
    const ON_RIM: f64 = 1e-6;
    let [across, down, below, radius] =
        [side * (end.0 - start.0), end.1 - start.1, y - start.1, radius].map(|at| at as f64);
    let along = if down == 0.0 {
        f64::from(across > 0.0)
    } else {
        let touch = radius * across / across.hypot(down) * down.signum();
        ((below + touch) / down).clamp(0.0, 1.0)
    };
    let half_chord = (radius * radius - (below - along * down).powi(2)).max(0.0).sqrt();
    start.0 + side * (along * across + half_chord + ON_RIM).floor() as i64
}
