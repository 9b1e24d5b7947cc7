//! The frame in which a turned picture is cropped: the box around the input after its turn.

use crate::frame::MAP_PIXELS;
use crate::geometry::{Point, extremes};
use crate::{Error, Grid, Mesh, Rect, Result, Size, View};

/// A turned frame may always have so many pixels, or so many times the input's. Only a long strip
/// at a steep angle needs more.
const MOST_PIXELS: usize = 1 << 28;
const MOST_GROWTH: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(super) struct Turn {
    sine: f64,
    cosine: f64,
    input: Size,
    /// The size of the turned frame.
    pub size: Size,
}

impl Turn {
    /// An anticlockwise turn of a picture of size `input` about its centre.
    pub fn new(degrees: f64, input: Size) -> Result<Self> {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        // A right angle moves whole pixels.
        let exact = |value: f64| if degrees % 90.0 == 0.0 { value.round() } else { value };
        let (sine, cosine) = (exact(sine), exact(cosine));
        let span = |along: usize, across: usize| {
            (along as f64 * cosine.abs() + across as f64 * sine.abs()).ceil() as usize
        };
        let size = Size::new(span(input.width, input.height), span(input.height, input.width));
        if size.area() > MOST_PIXELS.max(MOST_GROWTH * input.area()) {
            return Err(Error::Invalid(format!(
                "turned by {degrees} degrees, the {input} picture needs a frame of {size}; \
                 turn it less or scale it down"
            )));
        }
        Ok(Self { sine, cosine, input, size })
    }

    pub fn to_input(self, point: Point) -> Point {
        about_centres(point, self.size, self.input, self.sine, self.cosine)
    }

    pub fn to_turned(self, point: Point) -> Point {
        about_centres(point, self.input, self.size, -self.sine, self.cosine)
    }

    /// `mesh`, which maps to the turned frame, as one that maps to the input.
    pub fn applied(self, mesh: &Mesh) -> Mesh {
        mesh.moved(self.input, |point| self.to_input(point))
    }

    /// A mask of the input in the turned frame. It is false beyond the input.
    pub fn mask(self, mask: View<'_, bool>) -> Grid<bool> {
        self.applied(&Mesh::flat(self.size.frame(), self.size)).carry(mask)
    }

    /// The box in the turned frame around an area of the input.
    pub fn area(self, area: Rect) -> Rect {
        let corners = Mesh::flat(area, self.input).moved(self.size, |point| self.to_turned(point));
        corners.bounds()
    }

    /// A map over the turned frame, from one that is stretched over the part of the input's plane
    /// between two `corners`. It is 0 beyond them.
    pub fn map(self, map: View<'_, f32>, corners: [Point; 2]) -> Grid<f32> {
        let size = self.size.at_most(MAP_PIXELS.max(map.size().area()));
        let ((left, top), (right, bottom)) = extremes(&corners);
        let centre = |index: usize, count: usize, length: usize| {
            (index as f64 + 0.5) / count as f64 * length as f64
        };
        let index = |at: f64, start: f64, end: f64, count: usize| {
            let share = (at - start) / (end - start);
            (0.0..1.0).contains(&share).then_some((share * count as f64) as usize)
        };
        Grid::from_fn(size, |u, v| {
            let turned =
                (centre(u, size.width, self.size.width), centre(v, size.height, self.size.height));
            let (x, y) = self.to_input(turned);
            let column = index(x, left, right, map.size().width);
            column.zip(index(y, top, bottom, map.size().height)).map_or(0.0, |at| map[at])
        })
    }
}

/// Turns a point of one frame clockwise about its centre, and puts that on another's centre.
fn about_centres((x, y): Point, from: Size, to: Size, sine: f64, cosine: f64) -> Point {
    let (x, y) = (x - from.width as f64 / 2.0, y - from.height as f64 / 2.0);
    (x * cosine - y * sine + to.width as f64 / 2.0, x * sine + y * cosine + to.height as f64 / 2.0)
}
