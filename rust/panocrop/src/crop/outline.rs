//! Every shape is a polygon in the end. A sum over its inside is a signed sum, along its edges, of
//! what lies to their left (Green's theorem), so one routine serves them all.

use crate::geometry::{Point, extremes};
use crate::{Grid, Image, Mapping, Picture, Rect, Sample};

/// A rectangle whose sides need not lie between pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sides {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Sides {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    /// Moved inwards by `x` on the left and right, and by `y` at the top and bottom.
    pub fn inset(self, x: f64, y: f64) -> Self {
        let (x, y) = (x.min(self.width() / 2.0), y.min(self.height() / 2.0));
        Self {
            left: self.left + x,
            top: self.top + y,
            right: self.right - x,
            bottom: self.bottom - y,
        }
    }

    fn around(points: &[Point]) -> Self {
        let ((left, top), (right, bottom)) = extremes(points);
        Self { left, top, right, bottom }
    }
}

impl From<Rect> for Sides {
    fn from(rect: Rect) -> Self {
        let (left, top) = (rect.x as f64, rect.y as f64);
        Self { left, top, right: rect.right() as f64, bottom: rect.bottom() as f64 }
    }
}

/// An edge that is not level, from its upper end to its lower.
#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub upper: Point,
    pub lower: Point,
    /// 1 if the inside is on its left, else -1.
    pub sign: f64,
}

impl Edge {
    pub fn x_at(self, y: f64) -> f64 {
        let share = (y - self.upper.1) / (self.lower.1 - self.upper.1);
        self.upper.0 + (self.lower.0 - self.upper.0) * share
    }

    /// The signed area of the part of `window` that is left of the edge.
    fn area_left(self, window: Sides) -> f64 {
        let (top, bottom) = (self.upper.1.max(window.top), self.lower.1.min(window.bottom));
        if top >= bottom {
            return 0.0;
        }
        let (a, b) = (self.x_at(top), self.x_at(bottom));
        let (least, most) = (a.min(b), a.max(b));
        let mean_beyond = |x: f64| match x {
            _ if x <= least => (least + most) / 2.0 - x,
            _ if x >= most => 0.0,
            _ => (most - x).powi(2) / (2.0 * (most - least)),
        };
        self.sign * (bottom - top) * (mean_beyond(window.left) - mean_beyond(window.right))
    }
}

/// A polygon that does not cross itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Outline {
    corners: Vec<Point>,
}

impl Outline {
    /// The polygon through `corners`, stretched to touch every side of `bounds`; `None` if it has
    /// no area, a corner is not a number, or a side is touched only by a part without area.
    pub fn new(corners: Vec<Point>, bounds: Rect) -> Option<Self> {
        let mut outline = Self::stretched(corners, bounds.into())?;
        // Upright edges belong between pixels, where they need no smoothing.
        if outline.pairs().all(|(a, b)| a.0 == b.0 || a.1 == b.1) {
            outline.corners.iter_mut().for_each(|(x, y)| (*x, *y) = (x.round(), y.round()));
        }
        outline.drop_idle_corners();
        (outline.area() > 0.0 && Sides::around(&outline.corners) == bounds.into())
            .then_some(outline)
    }

    /// The polygon through `corners` of the input, as a result with this `mapping` shows it. A mesh
    /// is taken to turn the picture and not to bend it. `None` as for [`new`](Self::new).
    pub fn shown(corners: &[Point], mapping: &Mapping) -> Option<Self> {
        let Mapping::Mesh(mesh) = mapping else {
            return Self::new(corners.into(), mapping.bounds());
        };
        let [start, next] = [0.0, 1.0].map(|x| mesh.to_input((x, 0.0)));
        let (cosine, sine) = (next.0 - start.0, next.1 - start.1);
        let turned = corners.iter().map(|&(x, y)| (x * cosine + y * sine, y * cosine - x * sine));
        Self::stretched(turned.collect(), mesh.size().frame().into())
    }

    /// The polygon through `corners` as they are, which must be clockwise.
    pub(crate) fn through(corners: Vec<Point>) -> Self {
        Self { corners }
    }

    /// Drops corners at which the outline does not turn, or turns right back.
    fn drop_idle_corners(&mut self) {
        let corners = &mut self.corners;
        while let Some(idle) = (0..corners.len()).find(|&index| {
            let [a, b, c] =
                [corners.len() - 1, 0, 1].map(|by| corners[(index + by) % corners.len()]);
            (b.0 - a.0) * (c.1 - b.1) == (b.1 - a.1) * (c.0 - b.0)
        }) {
            corners.remove(idle);
        }
    }

    pub(super) fn stretched(mut corners: Vec<Point>, to: Sides) -> Option<Self> {
        let from = Sides::around(&corners);
        for (x, y) in &mut corners {
            *x = to.left + (*x - from.left) / from.width() * to.width();
            *y = to.top + (*y - from.top) / from.height() * to.height();
        }
        let mut outline = Self { corners };
        let area = outline.area();
        if area < 0.0 {
            outline.corners.reverse();
        }
        (area.abs() > 0.0).then_some(outline)
    }

    /// Its corners, clockwise.
    pub fn corners(&self) -> &[Point] {
        &self.corners
    }

    /// Whether it fills the box around it.
    pub fn is_rectangle(&self) -> bool {
        let sides = Sides::around(&self.corners);
        self.area() >= sides.width() * sides.height() * (1.0 - 1e-12)
    }

    /// `picture` with an alpha channel that is clear outside the outline, which is stretched over
    /// it. Along the edge, alpha is the share of the pixel that is inside. Colours inside do not
    /// change. Those outside are blanked, so that what was cut away cannot be recovered.
    pub fn cut<T: Sample>(&self, picture: Picture<'_, T>) -> Image<T> {
        let (size, colours) = (picture.size(), picture.colours());
        let outline = Self::stretched(self.corners.clone(), size.frame().into());
        let full = T::FULL.to_f32();
        Image::from_rows(size, colours + 1, |y, row| {
            let shares = outline.as_ref().unwrap_or(self).coverage(y, size.width);
            let from = picture.row(y).chunks(picture.channels());
            let pixels = row.chunks_mut(colours + 1).zip(from).zip(shares);
            for ((to, from), share) in pixels {
                let alpha = from.get(colours).map_or(full, |alpha| alpha.to_f32());
                to[colours] = T::from_f32(alpha * share);
                if to[colours] != T::default() {
                    to[..colours].copy_from_slice(&from[..colours]);
                }
            }
        })
    }

    /// Which pixels of `window` have their centres inside.
    pub(crate) fn mask(&self, window: Rect) -> Grid<bool> {
        let edges: Vec<_> = self.edges().collect();
        Grid::from_rows(window.size(), |v, row| {
            let y = (window.y + v) as f64 + 0.5;
            let crossed = edges.iter().filter(|edge| edge.upper.1 <= y && y < edge.lower.1);
            let column = |edge: &Edge| (edge.x_at(y) - window.x as f64).round() as usize;
            let mut columns: Vec<_> = crossed.map(|edge| column(edge).min(row.len())).collect();
            columns.sort_unstable();
            columns.as_chunks().0.iter().for_each(|&[from, to]| row[from..to].fill(true));
        })
    }

    /// The share of each pixel of row `y` that is inside.
    fn coverage(&self, y: usize, width: usize) -> impl Iterator<Item = f32> {
        /// Shares this close to none or all are rounding errors.
        const NOISE: f64 = 1e-6;
        let mut shares = vec![0.0; width];
        let (top, bottom) = (y as f64, y as f64 + 1.0);
        for edge in self.edges().filter(|edge| edge.upper.1 < bottom && edge.lower.1 > top) {
            let ends = [top.max(edge.upper.1), bottom.min(edge.lower.1)];
            let [a, b] = ends.map(|y| (edge.x_at(y) as usize).min(width - 1));
            let wholly_left = edge.sign * (ends[1] - ends[0]);
            shares[..a.min(b)].iter_mut().for_each(|share| *share += wholly_left);
            for (x, share) in (a.min(b)..).zip(&mut shares[a.min(b)..=a.max(b)]) {
                *share += edge.area_left(Rect::new(x, y, 1, 1).into());
            }
        }
        shares.into_iter().map(|share| match share {
            ..NOISE => 0.0,
            _ if share > 1.0 - NOISE => 1.0,
            _ => share as f32,
        })
    }

    pub(super) fn area(&self) -> f64 {
        self.pairs().map(|(a, b)| (a.0 + b.0) * (b.1 - a.1)).sum::<f64>() / 2.0
    }

    /// The area of `rect` that is outside.
    pub(super) fn area_missed(&self, rect: Rect) -> f64 {
        let inside: f64 = self.edges().map(|edge| edge.area_left(rect.into())).sum();
        Some(rect.size().area() as f64 - inside).filter(|&missed| missed > 1e-6).unwrap_or(0.0)
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = Edge> {
        self.pairs().filter(|(a, b)| a.1 != b.1).map(|(a, b)| match a.1 < b.1 {
            true => Edge { upper: a, lower: b, sign: 1.0 },
            false => Edge { upper: b, lower: a, sign: -1.0 },
        })
    }

    /// Calls `visit(y, x, sign)` wherever an edge crosses the middle of row `y`, with `x` pixel
    /// centres to its left. Of every `stride` rows, only the middle one is visited.
    pub(super) fn for_each_crossing(
        &self,
        stride: usize,
        mut visit: impl FnMut(usize, usize, i64),
    ) {
        /// A centre that lies on an edge counts as left of it, whichever way the edge is rounded.
        const ON_EDGE: f64 = 1e-9;
        let nearest = |position: f64| (position + 0.5) as i64 as usize;
        for edge in self.edges() {
            let slope = (edge.lower.0 - edge.upper.0) / (edge.lower.1 - edge.upper.1);
            let (top, bottom) = (nearest(edge.upper.1), nearest(edge.lower.1));
            let first = top.saturating_sub(stride / 2).next_multiple_of(stride) + stride / 2;
            for y in (first..bottom).step_by(stride) {
                let x = edge.upper.0 + slope * (y as f64 + 0.5 - edge.upper.1);
                visit(y, nearest(x + ON_EDGE), edge.sign as i64);
            }
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (Point, Point)> {
        let mut last = self.corners.last().copied().unwrap_or_default();
        self.corners.iter().map(move |&corner| (std::mem::replace(&mut last, corner), corner))
    }
}
