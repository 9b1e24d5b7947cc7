//! Things that a crop should hold whole. Unlike a kept area, each has its price.

use super::Outline;
use crate::Rect;

/// The lowest share of a summit's area, which holds its very top.
const CROWN: f64 = 0.25;

/// What it costs a summit to lose all its air, beside losing its top.
const AIR: f64 = 0.4;

/// With this share of an object on the wrong side of an edge, it counts as sliced. More forgives a
/// box that is too large, and lets an edge take the feet.
const SLICED: f64 = 0.25;

/// What leaving an object out costs beside slicing it. More draws a narrow crop to objects.
const LEFT_OUT: f64 = 0.3;

/// Something in the picture that an edge should not cut.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Subject {
    /// What it is, which decides how a cut counts.
    pub kind: SubjectKind,
    /// The pixels that the crop should hold. They need not be known.
    pub area: Rect,
    /// The pixels that a warp should not stretch.
    pub body: Rect,
    /// What is at stake, as a share of the worth of all known pixels.
    pub worth: f64,
}

/// The kinds of [`Subject`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubjectKind {
    /// The area is the very top of something, and the air above it.
    Summit,
    /// It may be held or left out, but not sliced.
    Object,
}

impl Subject {
    /// The same subject in another frame.
    pub(crate) fn moved(self, to: impl Fn(Rect) -> Rect) -> Self {
        Self { area: to(self.area), body: to(self.body), ..self }
    }

    /// The share of its worth that `outline` spoils.
    fn spoilt(&self, outline: &Outline) -> f64 {
        let missed = |area: Rect| outline.area_missed(area) / area.size().area().max(1) as f64;
        let (area, out) = (self.area, missed(self.area).min(1.0));
        match self.kind {
            _ if out == 0.0 => 0.0,
            SubjectKind::Summit => {
                let height = (area.height as f64 * CROWN).ceil() as usize;
                let crown = Rect { y: area.bottom() - height, height, ..area };
                // The square makes one whole summit better than two halves.
                1.0 - (1.0 - missed(crown)).powi(2) * (1.0 - AIR * out)
            }
            SubjectKind::Object => (out.min(1.0 - out) / SLICED).clamp(LEFT_OUT * out, 1.0),
        }
    }
}

/// The share of the picture's worth that `outline` spoils by cutting `subjects`.
pub(super) fn harm(subjects: &[Subject], outline: &Outline) -> f64 {
    subjects.iter().map(|subject| subject.worth * subject.spoilt(outline)).sum()
}
