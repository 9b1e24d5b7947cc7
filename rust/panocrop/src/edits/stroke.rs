//! What a hand does: brush strokes, with the pixels that they cover, and moved edges.

use serde::{Deserialize, Serialize};

use crate::{Error, Frame, Grid, Rect, Result, Size};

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
    /// A retouch that replaces all that is under it.
    Remove,
    /// A retouch that fills the filled pixels under it anew.
    Refill,
    /// A mark on what must not be copied.
    Avoid,
    /// A mark on gap that the crop must leave out.
    NoFill,
    /// A mark on what the crop must hold.
    Keep,
}

/// Covers every pixel of the input within `radius` of the line through `points`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    /// What it does.
    pub brush: Brush,
    /// In pixels, from 1.
    pub radius: i64,
    /// From 1 to [`MAX_POINTS`] of x and y. They may lie beyond the frame.
    pub points: Vec<(i64, i64)>,
    /// The edges as they were when it was painted.
    #[serde(default, skip_serializing_if = "Edges::is_unmoved")]
    pub edges: Edges,
}

impl Stroke {
    /// A stroke that is painted while no edge is moved.
    pub fn new(brush: Brush, radius: i64, points: Vec<(i64, i64)>) -> Self {
        Self { brush, radius, points, edges: Edges::default() }
    }

    /// A retouch changes only the pixels under it. Any other stroke is a mark.
    pub(super) fn is_retouch(&self) -> bool {
        matches!(self.brush, Brush::Remove | Brush::Refill)
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_near = |at: i64| (-MAX_COORDINATE..=MAX_COORDINATE).contains(&at);
        let is_sound = (1..=MAX_COORDINATE).contains(&self.radius)
            && (1..=MAX_POINTS).contains(&self.points.len())
            && self.points.iter().all(|&(x, y)| is_near(x) && is_near(y));
        is_sound.then_some(()).ok_or_else(|| {
            Error::Edits(format!(
                "a stroke needs a radius above 0 and 1 to {MAX_POINTS} points, all within \
                 {MAX_COORDINATE} pixels"
            ))
        })
    }
}

/// Which pixels of a `frame` are under `strokes`.
pub(super) fn painted<'a>(
    strokes: impl IntoIterator<Item = &'a Stroke>,
    frame: Frame,
) -> Grid<bool> {
    let Frame { size, input } = frame;
    let mut mask = Grid::new(size, false);
    let within = |at: i64, length: usize| at.clamp(0, length as i64) as usize;
    for &Stroke { radius, ref points, .. } in strokes {
        let points = points.iter().map(|&(x, y)| (x + input.x as i64, y + input.y as i64));
        for (start, end) in points.clone().take(1).chain(points.clone()).zip(points) {
            let (top, bottom) = (start.1.min(end.1) - radius, start.1.max(end.1) + radius);
            for y in within(top, size.height)..within(bottom + 1, size.height) {
                let [left, right] = [-1, 1].map(|side| reach(start, end, radius, y as i64, side));
                let columns = within(left, size.width)..within(right + 1, size.width);
                mask.row_mut(y).get_mut(columns).unwrap_or_default().fill(true);
            }
        }
    }
    mask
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

/// Where the crop's edges were moved to, on the [canvas](super::Canvas). `None` leaves an edge
/// where the automatic crop has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edges {
    /// The first column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<i32>,
    /// The first row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<i32>,
    /// One past the last column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<i32>,
    /// One past the last row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bottom: Option<i32>,
}

impl Edges {
    pub(super) fn is_unmoved(&self) -> bool {
        *self == Self::default()
    }

    /// The crop inside `frame`. It is empty if two edges have crossed.
    pub(super) fn applied(self, automatic: Rect, frame: Size) -> Rect {
        let at = |edge: Option<i32>, usual| edge.map_or(usual, |at| at.max(0) as usize);
        let columns = at(self.left, automatic.x)..at(self.right, automatic.right());
        let rows = at(self.top, automatic.y)..at(self.bottom, automatic.bottom());
        Rect::spanning(columns, rows).intersection(frame.frame())
    }

    /// Every choice of these edges, from all of them down to none.
    pub(super) fn choices(self) -> Vec<Self> {
        let mut choices: Vec<u8> = (0..16).rev().collect();
        choices.sort_by_key(|bits| bits.count_zeros());
        let chosen = |bits: u8| {
            let [left, top, right, bottom] =
                [(self.left, 8), (self.top, 4), (self.right, 2), (self.bottom, 1)]
                    .map(|(edge, bit)| edge.filter(|_| bits & bit != 0));
            Self { left, top, right, bottom }
        };
        choices.into_iter().map(chosen).collect()
    }
}
