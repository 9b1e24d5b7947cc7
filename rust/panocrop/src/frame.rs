//! Between the positions in an extended frame and those in its input.

use crate::geometry::Point;
use crate::{Error, Grid, Rect, Result, Size, View};

/// Maps are moved to another frame at about this many pixels, which is finer than a prediction.
pub(crate) const MAP_PIXELS: usize = 400_000;

/// An x, y, width and height in the input's pixels. Left of the input and above it, x and y are
/// negative.
pub type Area = (i64, i64, usize, usize);

/// All the pixels of a panorama, and the input's among them. They differ if it is
/// [extended](crate::Extend).
///
/// A [`Rect`] has no sign, so the crate's positions count from the frame's corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    /// Its width and height.
    pub size: Size,
    /// Where the input lies in it.
    pub input: Rect,
}

impl Frame {
    /// The frame of an input that is not extended.
    pub fn of(size: Size) -> Self {
        Self { size, input: size.frame() }
    }

    /// Whether it is larger than its input.
    pub fn is_extended(self) -> bool {
        self.size != self.input.size()
    }

    /// All of it, in the input's pixels.
    pub fn area(self) -> Area {
        self.to_input(self.size.frame())
    }

    /// A rectangle of the frame, in the input's pixels.
    pub fn to_input(self, Rect { x, y, width, height }: Rect) -> Area {
        (x as i64 - self.input.x as i64, y as i64 - self.input.y as i64, width, height)
    }

    /// The same as text, for a message.
    pub(crate) fn named(self, rect: Rect) -> String {
        let (x, y, width, height) = self.to_input(rect);
        format!("{x},{y},{width},{height}")
    }

    /// A point of the frame, in the input's pixels.
    pub fn point_to_input(self, (x, y): Point) -> Point {
        (x - self.input.x as f64, y - self.input.y as f64)
    }

    /// A point of the input, in the frame's pixels.
    pub fn point_from_input(self, (x, y): Point) -> Point {
        (x + self.input.x as f64, y + self.input.y as f64)
    }

    /// A map over the frame, from one that is stretched over the input. Its edges go on outwards.
    /// `None` if the map will do as it is.
    pub(crate) fn map(self, map: View<'_, f32>) -> Option<Grid<f32>> {
        let size = self.size.at_most(MAP_PIXELS.max(map.size().area()));
        (self.is_extended() && map.size().area() > 0).then(|| {
            Grid::from_fn(size, |u, v| {
                let (x, y) = size.under_centre((u, v), self.size);
                map[self.input.size().locate(self.point_to_input((x as f64, y as f64)), map.size())]
            })
        })
    }

    /// An area of the input, in the frame's pixels.
    ///
    /// # Errors
    /// If it reaches outside the frame. The message calls it by its `name`.
    pub fn rect(self, name: &str, (x, y, width, height): Area) -> Result<Rect> {
        let placed = |at: i64, by: usize| by.checked_add_signed(at.try_into().ok()?);
        let corner = placed(x, self.input.x).zip(placed(y, self.input.y));
        let rect = corner.map(|(x, y)| Rect::new(x, y, width, height));
        rect.filter(|&rect| self.size.frame().contains(rect)).ok_or_else(|| {
            let frame = match self.is_extended() {
                true => format!("extended frame {}", self.named(self.size.frame())),
                false => format!("{} picture", self.size),
            };
            Error::Invalid(format!(
                "{name} {x},{y},{width},{height} reaches outside the {frame}; \
                 move it inside the picture, or extend that further"
            ))
        })
    }
}
