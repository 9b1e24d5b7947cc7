//! The straight lines of a panorama, sharp and soft.

use crate::geometry::Point;
use crate::math::segments::{Segment, Settings, segments};
use crate::working_image::{Original, WorkingImage};
use crate::{Panorama, Sample};

/// Lines are found in a copy of about this many pixels. More finds finer ones, slowly.
const PIXELS: usize = 600_000;

/// How often that copy is halved for each search. A soft or ragged horizon is a line only in the
/// small copies.
const HALVINGS: [usize; 3] = [0, 2, 3];

/// Faint and slightly bent lines count too, since a wave in one shows all the same.
const SETTINGS: Settings =
    Settings { least_gradient: 1.5, most_turn: 25.0, most_deviation: 1.5, least_length: 12.0 };

#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    pub start: Point,
    pub end: Point,
    /// Whether it was found in a small copy.
    pub soft: bool,
}

impl Line {
    pub fn length(self) -> f64 {
        (self.end.0 - self.start.0).hypot(self.end.1 - self.start.1)
    }

    /// The way along it, of length 1.
    pub fn direction(self) -> Point {
        let length = self.length();
        ((self.end.0 - self.start.0) / length, (self.end.1 - self.start.1) / length)
    }

    pub fn moved(self, to: impl Fn(Point) -> Point) -> Self {
        Self { start: to(self.start), end: to(self.end), ..self }
    }
}

/// The lines of a panorama, in its pixels.
pub(super) fn lines<T: Sample>(panorama: &Panorama<'_, T>) -> Vec<Line> {
    let original = Original::new(panorama, 0);
    let mut copy = WorkingImage::at_most(original, PIXELS);
    let (frame, size) = (panorama.size(), copy.size());
    let pixel = (frame.width as f64 / size.width as f64, frame.height as f64 / size.height as f64);
    let (mut found, mut halved) = (Vec::new(), 0);
    for halvings in HALVINGS {
        (halved..halvings).for_each(|_| copy = copy.halved());
        halved = halvings;
        let (scale, soft) = (f64::from(1 << halvings), halvings > 0);
        let place =
            |[x, y]: [f32; 2]| (f64::from(x) * scale * pixel.0, f64::from(y) * scale * pixel.1);
        let line = |Segment { start, end }| Line { start: place(start), end: place(end), soft };
        found.extend(segments(&copy.lumas(), SETTINGS).into_iter().map(line));
    }
    found
}
