//! Sizes and rectangles in whole pixels, and points between them.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A width and a height.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Size {
    /// Number of columns.
    pub width: usize,
    /// Number of rows.
    pub height: usize,
}

impl Size {
    /// A size of `width` columns and `height` rows.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width * self.height
    }

    /// The rectangle that covers a picture of this size.
    pub const fn frame(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// How many squares of `side` pixels it takes to cover this size.
    pub(crate) const fn in_cells(self, side: usize) -> Self {
        Self::new(self.width.div_ceil(side), self.height.div_ceil(side))
    }

    /// The cell of a `grid`, stretched over this size, that holds the pixel at a point. For a point
    /// outside it is the nearest cell.
    pub(crate) fn locate(self, (x, y): (f64, f64), grid: Self) -> (usize, usize) {
        let cell =
            |at: f64, pixels: usize, cells: usize| (at as usize).min(pixels - 1) * cells / pixels;
        (cell(x, self.width, grid.width), cell(y, self.height, grid.height))
    }

    /// The cell of a `grid`, stretched over this size, that lies under the centre of a pixel.
    #[inline]
    pub(crate) fn under_centre(self, (x, y): (usize, usize), grid: Self) -> (usize, usize) {
        let cell = |at: usize, pixels: usize, cells: usize| (2 * at + 1) * cells / (2 * pixels);
        (cell(x, self.width, grid.width), cell(y, self.height, grid.height))
    }

    /// The centre of a pixel, in shares of the width and the height.
    pub(crate) fn centre_in_shares(self, (x, y): (usize, usize)) -> Point {
        ((x as f64 + 0.5) / self.width as f64, (y as f64 + 0.5) / self.height as f64)
    }

    /// The size that also holds the box between two points, as far as that lies within `depth`
    /// pixels of this frame, and the place of this frame in it.
    pub(crate) fn extended(self, (least, most): (Point, Point), depth: usize) -> (Self, Rect) {
        let margin = |beyond: f64| (beyond.ceil() as usize).min(depth);
        let place = Rect::new(margin(-least.0), margin(-least.1), self.width, self.height);
        let width = place.right() + margin(most.0 - self.width as f64);
        (Self::new(width, place.bottom() + margin(most.1 - self.height as f64)), place)
    }

    /// The size of the same proportions that has about `pixels` pixels, unless this one has fewer.
    pub(crate) fn at_most(self, pixels: usize) -> Self {
        let scale = (pixels as f64 / self.area() as f64).sqrt().min(1.0);
        let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
        Self::new(scaled(self.width).min(pixels), scaled(self.height).min(pixels))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// An upright rectangle. It is serialised as x, y, width and height.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(from = "Bounds", into = "Bounds")]
pub struct Rect {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// Number of columns.
    pub width: usize,
    /// Number of rows.
    pub height: usize,
}

impl Rect {
    /// The rectangle whose top left pixel is (`x`, `y`).
    pub const fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle that covers these columns and rows.
    #[inline]
    pub fn spanning(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self::new(columns.start, rows.start, columns.len(), rows.len())
    }

    /// Its width and height.
    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// One past the last column.
    pub const fn right(self) -> usize {
        self.x.saturating_add(self.width)
    }

    /// One past the last row.
    pub const fn bottom(self) -> usize {
        self.y.saturating_add(self.height)
    }

    /// The columns it covers.
    pub const fn columns(self) -> Range<usize> {
        self.x..self.right()
    }

    /// The rows it covers.
    pub const fn rows(self) -> Range<usize> {
        self.y..self.bottom()
    }

    /// Whether it covers no pixel.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether all of `other` lies inside it.
    pub const fn contains(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    /// The pixels in both; empty if there are none.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::spanning(
            self.x.max(other.x)..self.right().min(other.right()),
            self.y.max(other.y)..self.bottom().min(other.bottom()),
        )
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Self) -> Self {
        Self::spanning(
            self.x.min(other.x)..self.right().max(other.right()),
            self.y.min(other.y)..self.bottom().max(other.bottom()),
        )
    }

    /// Wider by `margin` on every side, as far as a picture of size `frame` allows.
    #[inline]
    pub(crate) fn grown(self, margin: usize, frame: Size) -> Self {
        Self::spanning(
            self.x.saturating_sub(margin)..(self.right() + margin).min(frame.width),
            self.y.saturating_sub(margin)..(self.bottom() + margin).min(frame.height),
        )
    }

    /// The same pixels, counted from the corner of `outer`, which contains them.
    pub(crate) const fn within(self, outer: Self) -> Self {
        Self::new(self.x - outer.x, self.y - outer.y, self.width, self.height)
    }

    /// The same pixels in a larger frame, in which theirs lies at `place`.
    pub(crate) const fn placed(self, place: Self) -> Self {
        Self::new(self.x + place.x, self.y + place.y, self.width, self.height)
    }

    /// The squares of `side` pixels that it touches.
    pub(crate) fn in_cells(self, side: usize) -> Self {
        Self::spanning(
            self.x / side..self.right().div_ceil(side),
            self.y / side..self.bottom().div_ceil(side),
        )
    }

    /// Every (x, y) inside, row by row.
    #[inline]
    pub(crate) fn points(self) -> impl Iterator<Item = (usize, usize)> {
        self.rows().flat_map(move |y| self.columns().map(move |x| (x, y)))
    }
}

type Bounds = (usize, usize, usize, usize);

impl From<Bounds> for Rect {
    fn from((x, y, width, height): Bounds) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        (rect.x, rect.y, rect.width, rect.height)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

/// A position as (x, y). Pixel (0, 0) reaches from (0, 0) to (1, 1).
pub type Point = (f64, f64);

/// The least x and y of `points`, and the greatest.
pub(crate) fn extremes(points: &[Point]) -> (Point, Point) {
    let (mut least, mut most) = ((f64::MAX, f64::MAX), (f64::MIN, f64::MIN));
    for &(x, y) in points {
        least = (if x < least.0 { x } else { least.0 }, if y < least.1 { y } else { least.1 });
        most = (if x > most.0 { x } else { most.0 }, if y > most.1 { y } else { most.1 });
    }
    (least, most)
}

/// The point `share` of the way from `a` to `b`.
#[inline]
pub(crate) fn between(a: Point, b: Point, share: f64) -> Point {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}
