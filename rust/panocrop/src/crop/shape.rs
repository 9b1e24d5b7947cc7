//! The crop shapes of the paper's Figure 9, and the trait behind them.

use std::f64::consts::TAU;
use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::{Outline, Point};
use crate::{Error, Rect, Result};

/// A family of outlines. The optimiser moves and stretches an outline by itself, so a shape only
/// says what else may vary: its *parameters*, each from 0 to 1.
///
/// ```
/// use panocrop::crop::{Point, Shape};
///
/// /// A gable of any height.
/// #[derive(Debug)]
/// struct House;
///
/// impl Shape for House {
///     fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
///         vec![random()]
///     }
///
///     fn corners(&self, _variant: usize, parameters: &[f64]) -> Vec<Point> {
///         vec![(0.0, parameters[0]), (0.5, 0.0), (1.0, parameters[0]), (1.0, 1.0), (0.0, 1.0)]
///     }
///
///     fn rectangle(&self) -> Option<Vec<f64>> {
///         Some(vec![0.0])
///     }
/// }
/// ```
pub trait Shape: Debug + Sync {
    /// The corners, in order, of a polygon that does not cross itself, at any scale.
    fn corners(&self, variant: usize, parameters: &[f64]) -> Vec<Point>;

    /// Parameters to start a search from, always equally many. `random` is uniform from 0 to 1.
    fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
        let _ = random;
        Vec::new()
    }

    /// How many forms there are that no parameter leads between, such as the four turns of an L.
    fn variants(&self) -> usize {
        1
    }

    /// The parameters that make every variant a rectangle, if any do. The shape then never keeps
    /// less than [`Rectangle`].
    fn rectangle(&self) -> Option<Vec<f64>> {
        None
    }

    /// A shape with fewer parameters that is a special case of this one: repeated until there are
    /// enough, they give the same outline here. This shape then never keeps less than it.
    fn simpler(&self) -> Option<Box<dyn Shape>> {
        None
    }
}

pub(crate) fn is_only_a_rectangle(shape: &dyn Shape) -> bool {
    shape.start(&mut || 0.5).is_empty()
        && (0..shape.variants()).all(|variant| {
            Outline::stretched(shape.corners(variant, &[]), Rect::new(0, 0, 1, 1).into())
                .is_some_and(|outline| outline.is_rectangle())
        })
}

const SQUARE: [Point; 4] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];

/// The most of a T's or an L's width or height that may be cut away, so that no limb is a sliver.
const DEEPEST_NOTCH: f64 = 0.85;

/// `corners` after some quarter turns.
fn turned(corners: &[Point], turns: usize) -> Vec<Point> {
    corners.iter().map(|&corner| (0..turns).fold(corner, |(x, y), _| (-y, x))).collect()
}

/// An upright rectangle.
#[derive(Debug, Clone, Copy)]
pub struct Rectangle;

impl Shape for Rectangle {
    fn corners(&self, _: usize, _: &[f64]) -> Vec<Point> {
        SQUARE.to_vec()
    }
}

/// Two parallel sides, either level or upright, and two that may lean.
#[derive(Debug, Clone, Copy)]
pub struct Trapezoid;

impl Shape for Trapezoid {
    fn corners(&self, variant: usize, parameters: &[f64]) -> Vec<Point> {
        let (left, right) = (2.0 * parameters[0] - 1.0, 2.0 * parameters[1] - 1.0);
        // The ends of a parallel side; they meet if the other two lean too far.
        let ends = |left: f64, right: f64| {
            let (start, end) = (left.max(0.0), 1.0 - right.max(0.0));
            (start, end.max(start))
        };
        let (top, bottom) = (ends(left, right), ends(-left, -right));
        turned(&[(top.0, 0.0), (top.1, 0.0), (bottom.1, 1.0), (bottom.0, 1.0)], variant)
    }

    fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
        (0..2).map(|_| 0.3 + 0.4 * random()).collect()
    }

    fn variants(&self) -> usize {
        2
    }

    fn rectangle(&self) -> Option<Vec<f64>> {
        Some(vec![0.5; 2])
    }
}

/// A convex polygon. It has fewer sides than it may where more would keep nothing more.
#[derive(Debug, Clone, Copy)]
pub struct Polygon {
    sides: usize,
}

impl Polygon {
    /// How many sides it may be given. With more, the search would be slow and gain nothing.
    pub const SIDES: RangeInclusive<usize> = 3..=16;

    /// A convex polygon of at most so many `sides`.
    ///
    /// # Errors
    /// If that is not in [`SIDES`](Self::SIDES).
    pub fn new(sides: usize) -> Result<Self> {
        let (least, most) = Self::SIDES.into_inner();
        Self::SIDES.contains(&sides).then_some(Self { sides }).ok_or_else(|| {
            Error::Invalid(format!("sides is {sides}; it must be from {least} to {most}"))
        })
    }
}

impl Shape for Polygon {
    /// The convex hull of one point for each side, by Andrew's monotone chain.
    fn corners(&self, _: usize, parameters: &[f64]) -> Vec<Point> {
        let mut points: Vec<Point> = parameters.chunks(2).map(|pair| (pair[0], pair[1])).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut hull: Vec<Point> = Vec::with_capacity(points.len() + 1);
        for _ in 0..2 {
            let start = hull.len();
            for &c in &points {
                while let [.., a, b] = hull[start..]
                    && (b.0 - a.0) * (c.1 - a.1) <= (b.1 - a.1) * (c.0 - a.0)
                {
                    hull.pop();
                }
                hull.push(c);
            }
            hull.pop();
            points.reverse();
        }
        hull
    }

    /// Points around something between a circle and a square.
    fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
        let (first, roundness) = (random(), 0.2 + 0.6 * random());
        let bulge = |along: f64| 0.5 + 0.5 * along.signum() * along.abs().powf(roundness);
        (0..self.sides)
            .map(|index| TAU * (first + (index as f64 + 0.6 * random()) / self.sides as f64))
            .flat_map(|angle| [bulge(angle.cos()), bulge(angle.sin())])
            .collect()
    }

    fn rectangle(&self) -> Option<Vec<f64>> {
        let corners = SQUARE.iter().cycle().take(self.sides);
        (self.sides >= 4).then(|| corners.flat_map(|&(x, y)| [x, y]).collect())
    }

    fn simpler(&self) -> Option<Box<dyn Shape>> {
        Some(Box::new(Self::new(self.sides - 1).ok()?))
    }
}

/// An upright ellipse.
#[derive(Debug, Clone, Copy)]
pub struct Ellipse;

impl Shape for Ellipse {
    fn corners(&self, _: usize, _: &[f64]) -> Vec<Point> {
        /// Enough to stay within half a pixel of an ellipse that is 25,000 pixels wide.
        const CORNERS: usize = 360;
        static CIRCLE: LazyLock<Vec<Point>> = LazyLock::new(|| {
            (0..CORNERS).map(|index| (TAU * index as f64 / CORNERS as f64).sin_cos()).collect()
        });
        CIRCLE.clone()
    }
}

/// A bar and a stem, in any of four turns.
#[derive(Debug, Clone, Copy)]
pub struct TShape;

impl Shape for TShape {
    fn corners(&self, variant: usize, parameters: &[f64]) -> Vec<Point> {
        let (bar, left) = (1.0 - DEEPEST_NOTCH * parameters[0], DEEPEST_NOTCH * parameters[1]);
        let right = 1.0 - DEEPEST_NOTCH * parameters[2].min(1.0 - parameters[1]);
        let stem = [(right, bar), (right, 1.0), (left, 1.0), (left, bar)];
        turned(&[[(0.0, bar), (0.0, 0.0), (1.0, 0.0), (1.0, bar)], stem].concat(), variant)
    }

    fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
        vec![random().powi(2), 0.6 * random(), 0.6 * random()]
    }

    fn variants(&self) -> usize {
        4
    }

    fn rectangle(&self) -> Option<Vec<f64>> {
        Some(vec![0.0; 3])
    }
}

/// A rectangle with a notch in one of its corners.
#[derive(Debug, Clone, Copy)]
pub struct LShape;

impl Shape for LShape {
    fn corners(&self, variant: usize, parameters: &[f64]) -> Vec<Point> {
        let (x, y) = (1.0 - DEEPEST_NOTCH * parameters[0], DEEPEST_NOTCH * parameters[1]);
        turned(&[(0.0, 0.0), (x, 0.0), (x, y), (1.0, y), (1.0, 1.0), (0.0, 1.0)], variant)
    }

    fn start(&self, random: &mut dyn FnMut() -> f64) -> Vec<f64> {
        vec![random().powi(2), random().powi(2)]
    }

    fn variants(&self) -> usize {
        4
    }

    fn rectangle(&self) -> Option<Vec<f64>> {
        Some(vec![0.0; 2])
    }
}
