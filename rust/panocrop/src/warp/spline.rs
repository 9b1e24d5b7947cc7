//! The smooth map that the optimiser shapes: a quadratic B-spline from the result to the input.
//!
//! It has no kinks, so a straight line can bend but never break. The result is the unit square.

use crate::geometry::{Point, between};
use crate::{Grid, Size};

/// About how many cells a spline has. More follow the outline more closely, and take longer.
const CELLS: f64 = 400.0;

/// The fewest and the most cells along one side.
const FEWEST_ALONG: usize = 4;
const MOST_ALONG: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Spline {
    /// The control points: two more each way than there are cells.
    pub points: Grid<Point>,
    /// Whether the left and right sides are one. Points then move only up and down.
    pub wrap: bool,
}

/// The three control points that shape one place on an axis, and how much each counts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Basis {
    pub first: usize,
    pub weights: [f64; 3],
    /// The weights of the derivative.
    pub slopes: [f64; 3],
}

impl Basis {
    /// The basis at `share` of an axis of so many `cells`.
    pub fn new(share: f64, cells: usize) -> Self {
        let position = share * cells as f64;
        let first = (position as usize).min(cells - 1);
        let (past, ahead) = (position - first as f64, (first + 1) as f64 - position);
        Self {
            first,
            weights: [ahead * ahead / 2.0, 0.5 + past * ahead, past * past / 2.0],
            slopes: [-ahead, ahead - past, past].map(|slope| slope * cells as f64),
        }
    }
}

/// A place on the result, as its bases across and down.
#[derive(Debug, Clone, Copy)]
pub(super) struct Site(pub Basis, pub Basis);

impl Site {
    /// The nine control points that shape it, in rows.
    pub fn controls(self) -> [(usize, usize); 9] {
        std::array::from_fn(|index| (self.0.first + index % 3, self.1.first + index / 3))
    }

    /// How much each of them counts in the position.
    pub fn weights(self) -> [f64; 9] {
        products(self.0.weights, self.1.weights)
    }

    /// How much each of them counts in the derivatives across and down.
    pub fn slopes(self) -> [[f64; 9]; 2] {
        [products(self.0.slopes, self.1.weights), products(self.0.weights, self.1.slopes)]
    }
}

fn products(across: [f64; 3], down: [f64; 3]) -> [f64; 9] {
    std::array::from_fn(|index| across[index % 3] * down[index / 3])
}

impl Spline {
    /// The map onto the rectangle between two corners.
    pub fn flat((left, top): Point, (right, bottom): Point, wrap: bool) -> Self {
        let (width, height) = (right - left, bottom - top);
        let along =
            |ratio: f64| ((CELLS * ratio).sqrt().round() as usize).clamp(FEWEST_ALONG, MOST_ALONG);
        let (columns, rows) = (along(width / height), along(height / width));
        let points = Grid::from_fn(Size::new(columns + 2, rows + 2), |u, v| {
            let (across, down) =
                ((u as f64 - 0.5) / columns as f64, (v as f64 - 0.5) / rows as f64);
            (left + across * width, top + down * height)
        });
        Self { points, wrap }
    }

    pub fn cells(&self) -> Size {
        Size::new(self.points.size().width - 2, self.points.size().height - 2)
    }

    pub fn site(&self, (across, down): Point) -> Site {
        Site(Basis::new(across, self.cells().width), Basis::new(down, self.cells().height))
    }

    pub fn position(&self, site: Site) -> Point {
        self.sum(site, site.0.weights, site.1.weights)
    }

    /// The derivatives of the position across and down the result.
    pub fn derivatives(&self, site: Site) -> [Point; 2] {
        [
            self.sum(site, site.0.slopes, site.1.weights),
            self.sum(site, site.0.weights, site.1.slopes),
        ]
    }

    #[inline]
    fn sum(&self, site: Site, across: [f64; 3], down: [f64; 3]) -> Point {
        let mut sum = (0.0, 0.0);
        for (v, down) in (site.1.first..).zip(down) {
            for (point, across) in self.points.row(v)[site.0.first..][..3].iter().zip(across) {
                sum = (sum.0 + point.0 * (across * down), sum.1 + point.1 * (across * down));
            }
        }
        sum
    }

    /// The width and the height that the result must have to show the input at its own scale.
    pub fn extent(&self) -> Point {
        let Size { width, height } = self.cells();
        let at = |across, down| self.position(self.site((across, down)));
        let mean = |count: usize, span: &dyn Fn(f64) -> f64| {
            (0..count).map(|index| span((index as f64 + 0.5) / count as f64)).sum::<f64>()
                / count as f64
        };
        (
            mean(height, &|down| at(1.0, down).0 - at(0.0, down).0),
            mean(width, &|across| at(across, 1.0).1 - at(across, 0.0).1),
        )
    }

    /// A [flat](Self::flat) spline with these shares of its width and height taken off each side.
    pub fn inset(mut self, (across, down): Point) -> Self {
        let middle = self.position(self.site((0.5, 0.5)));
        for point in self.points.values_mut() {
            *point =
                (between(*point, middle, 2.0 * across).0, between(*point, middle, 2.0 * down).1);
        }
        self
    }

    /// The spline `share` of the way to `other`, which has the same cells.
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let mut blend = self.clone();
        for (point, &other) in blend.points.values_mut().iter_mut().zip(other.points.values()) {
            *point = between(*point, other, share);
        }
        blend
    }
}
