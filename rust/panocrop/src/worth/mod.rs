//! What matters in a picture. The paper counts all known pixels alike, and names that as a limit
//! (section 8).
//!
//! Each known pixel has a worth by its [`detail`]. The [`summits`] that stand against the [`Sky`],
//! and distinct [`objects`], are subjects, which an edge should not cut. Where a ratio leaves
//! out much, both are weighed by their [`interest`], which adds people and vehicles. All of it is
//! found in small copies.
//! The *side* is that of a square as large as the known area.

mod detail;
mod interest;
mod objects;
mod summits;

#[cfg(test)]
mod tests;

use interest::Interest;
pub use interest::subject_features_at;

use crate::crop::Subject;
use crate::sky::Sky;
use crate::working_image::{Original, WorkingImage};
use crate::{Grid, Panorama, Rect, Sample, Size, View};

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
    /// With an `aspect`, it favours the subject that a crop of that ratio should show.
    pub fn of<T: Sample>(panorama: &Panorama<'_, T>, aspect: Option<f64>) -> Self {
        let (frame, input) = (panorama.size(), panorama.input);
        let copy = copy_of(panorama, PIXELS);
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
        let worth = Self { map: detail::worth_map(&copy, &sky, side), subjects };
        let Some(interest) = aspect.and_then(|aspect| Interest::of(panorama, aspect)) else {
            return worth;
        };
        let Self { map, subjects } = worth.weighed(interest.map.view(), input);
        Self { map, subjects: [subjects, interest.things].concat() }
    }

    /// The same times `importance`, which is stretched over the `input`.
    pub fn weighed(mut self, importance: View<'_, f32>, input: Rect) -> Self {
        let (own, given) = (self.map.size(), importance.size());
        let size = Size::new(own.width.max(given.width), own.height.max(given.height));
        let map = Grid::from_fn(size, |x, y| {
            let times = importance[size.under_centre((x, y), given)];
            // A value that is out of range stays as it is, for the message that refuses it.
            if times > 0.0 { times * self.map[size.under_centre((x, y), own)] } else { times }
        });
        let mean = importance.rows().flatten().map(|&value| f64::from(value)).sum::<f64>()
            / given.area() as f64;
        for Subject { body, worth, .. } in &mut self.subjects {
            let x = (body.x + body.width / 2) as f64 - input.x as f64;
            let y = (body.y + body.height / 2) as f64 - input.y as f64;
            let times = f64::from(importance[input.size().locate((x, y), given)]) / mean;
            *worth *= if times.is_finite() { times.max(0.0) } else { 0.0 };
        }
        Self { map, ..self }
    }
}

fn copy_of<T: Sample>(panorama: &Panorama<'_, T>, pixels: usize) -> WorkingImage {
    WorkingImage::sampled(Original::new(&panorama.part(panorama.input), 0), pixels)
}

/// The left, top, right and bottom of a box in the copy, which may reach beyond it.
type Sides = [f64; 4];
