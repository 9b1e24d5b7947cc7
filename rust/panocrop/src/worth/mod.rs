//! What matters in a picture. The paper counts all known pixels alike, and names that as a limit
//! (section 8).
//!
//! Each known pixel has a worth by its [`detail`]. The [`summits`] that stand against the [`Sky`],
//! and distinct [`objects`], are subjects, which an edge should not cut. All of it is found in a
//! small copy. The *side* is that of a square as large as the known area.

mod detail;
mod objects;
mod summits;

#[cfg(test)]
mod tests;

use crate::crop::Subject;
use crate::sky::Sky;
use crate::working_image::{Original, WorkingImage};
use crate::{Grid, Panorama, Rect, Sample};

/// The copy has about this many pixels. More finds thinner spires, slowly.
const PIXELS: usize = 48_000;

/// What a picture's parts are worth.
#[derive(Debug, Clone)]
pub(crate) struct Worth {
    /// Of each known pixel, stretched over the input.
    pub map: Grid<f32>,
    /// In the frame's pixels.
    pub subjects: Vec<Subject>,
}

impl Worth {
    pub fn of<T: Sample>(panorama: &Panorama<'_, T>) -> Self {
        let (frame, input) = (panorama.size(), panorama.input);
        let copy = WorkingImage::sampled(Original::new(&panorama.part(input), 0), PIXELS);
        let (sky, size) = (Sky::of(&copy), copy.size());
        let side = (sky.known.view().count() as f64).sqrt();
        // Air may lie above the input, where only an extension has pixels.
        let place = |[left, top, right, bottom]: Sides| {
            let x = |x: f64| input.x as f64 + x * input.width as f64 / size.width as f64;
            let y = |y: f64| input.y as f64 + y * input.height as f64 / size.height as f64;
            let columns = x(left.max(0.0)) as usize..x(right.min(size.width as f64)) as usize;
            Rect::spanning(columns, y(top) as usize..y(bottom) as usize).intersection(frame.frame())
        };
        let mut subjects = summits::summits(&copy, &sky, side, place);
        subjects.extend(objects::objects(&copy, &sky, side, place));
        subjects.retain(|subject| !subject.area.is_empty());
        Self { map: detail::worth_map(&copy, &sky, side), subjects }
    }
}

/// The left, top, right and bottom of a box in the copy, which may reach beyond it.
type Sides = [f64; 4];
