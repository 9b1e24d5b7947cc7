//! Finishing a result by hand, which the paper leaves to the user: the edits as data, and their
//! replay. The editor goes through the same code, and so a replay makes the same bytes.
//!
//! *Marks* steer [`run`]. *Retouches* are then painted on its fill, and the hand crop is cut from
//! the [`Canvas`] that shows both.
//!
//! ```
//! use panocrop::edits::{Brush, Edge, Edits, Stroke};
//! use panocrop::{Image, PatchMatch, Progress, Size, States};
//!
//! // A grey picture with a black spot, and the edits that remove it.
//! let image = Image::from_rows(Size::new(200, 100), 1, |y, row| {
//!     row.fill(150u8);
//!     row[80] *= u8::from(y != 50);
//! });
//! let (picture, progress) = (image.picture(), Progress::new());
//! let mut edits = Edits::new(picture);
//! edits.strokes.push(Stroke::new(Brush::Remove, 5, vec![(80, 50)]));
//! edits.edges.left = Some(Edge::At(20));
//!
//! let edits = Edits::from_json(&edits.to_json())?;
//! let states = States::settle(picture, &edits.settings.gap_options()?, &progress)?;
//! let (panorama, options) = (states.panorama(picture)?, edits.settings.options()?);
//! let outcome = edits.replay(&panorama, &PatchMatch::default(), &options, &progress)?;
//! assert_eq!(outcome.image.samples(), [150; 180 * 100]);
//! assert!(outcome.filled_mask(&panorama)[(60, 50)]);
//! # Ok::<(), panocrop::Error>(())
//! ```

mod canvas;
mod document;
mod edges;
mod flat;
mod geometry;
mod hand_crop;
mod layer;
mod marks;
mod memo;
mod replayer;
mod retouch;
mod sphere;
mod stroke;

#[cfg(test)]
mod tests;

pub use canvas::Canvas;
pub use document::{Edits, Fingerprint, Flag, Settings};
pub use edges::{Edge, Edges};
pub use marks::Marks;
pub use replayer::{Layout, Replayer};
pub use stroke::{Brush, MAX_POINTS, Stroke};

use crate::{Backend, Options, Outcome, Panorama, Progress, Result, Sample, run};

impl Edits {
    /// The result that the editor showed, if `options` are those of the [settings](Self::settings).
    ///
    /// # Errors
    /// If the edits are of another picture, and as [`run`].
    pub fn replay<T: Sample>(
        &self,
        panorama: &Panorama<'_, T>,
        backend: &impl Backend,
        options: &Options<'_>,
        progress: &Progress,
    ) -> Result<Outcome<T>> {
        self.check_picture(panorama.input())?;
        if retouch::Retouch::all(&self.strokes).is_empty() && self.edges.is_unmoved() {
            // Nothing needs a canvas.
            return run(&Marks::new(self, panorama).on(panorama), backend, options, progress);
        }
        let layout = Replayer::default().layout(self, panorama, backend, options, progress)?;
        Ok(layout.outcome(panorama, backend.model()))
    }
}
