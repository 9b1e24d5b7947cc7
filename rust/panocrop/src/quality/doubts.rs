//! The review of a result: its risk, and the filled places that are most likely to look wrong. It is
//! not in the paper.

use serde::Serialize;

use super::{Model, Prediction, checked_map};
use crate::math::summed::Summed;
use crate::{Grid, Mapping, Panorama, Picture, Rect, Sample, Size, View};

/// How many places fit along the side of a square panorama. Fills are rated in squares of this size.
const PLACES_ACROSS: f64 = 13.0;

/// A place is this many samples wide. More notice a thinner fill, and take longer.
const SAMPLES: usize = 24;

/// A rated square has at least this share of fill. Less than that is doubted less, in proportion.
const LEAST_FILLED: f64 = 0.08;

/// From this risk a result needs a look, and has doubts. Lower asks for more looks in vain.
const WORTH_A_LOOK: f64 = 0.2;

/// After the worst, a place is listed if its quality is below this. Higher lists more that are fine.
const DOUBTFUL: f64 = 0.95;

/// Nobody looks at more.
const MOST_DOUBTS: usize = 8;

/// A filled place that may look wrong.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Doubt {
    /// Where it lies in the result.
    pub area: Rect,
    /// The chance that it looks good.
    pub quality: f32,
}

/// What a look at a finished result gives.
#[derive(Debug)]
pub(crate) struct Review {
    /// The worst first, and none overlapping another. There are none unless the risk is high.
    pub doubts: Vec<Doubt>,
    /// The chance that any place looks wrong.
    pub risk: f32,
}

impl Review {
    /// `mapping` leads from `result` to the panorama, for which `model` made the `prediction`.
    pub fn of<T: Sample>(
        panorama: &Panorama<'_, T>,
        result: Picture<'_, T>,
        mapping: &Mapping,
        prediction: &Prediction,
        model: &Model,
    ) -> Self {
        let checked = checked_map(panorama, result, mapping, prediction, model);
        Self::by(&checked, result, mapping, panorama.known)
    }

    /// The review by a `quality` that is checked already. Beyond the input's frame nothing is `known`.
    /// What is transparent in `result` is not doubted.
    pub fn by<T: Sample>(
        quality: &Prediction,
        result: Picture<'_, T>,
        mapping: &Mapping,
        known: View<'_, bool>,
    ) -> Self {
        let (frame, picture, result) = (known.size(), result, result.size());
        let step = ((frame.area() as f64).sqrt() / PLACES_ACROSS / SAMPLES as f64).max(1.0);
        let count = |length: usize| (length as f64 / step).ceil() as usize;
        let samples = Size::new(count(result.width), count(result.height));
        let losses = Grid::from_fn(samples, |u, v| {
            let centre =
                |at: usize, length: usize| (((at as f64 + 0.5) * step) as usize).min(length - 1);
            let (x, y) = (centre(u, result.width), centre(v, result.height));
            let point = mapping.to_input((x as f64 + 0.5, y as f64 + 0.5));
            let is_filled = !known.holds(point) && !picture.is_clear(x, y);
            is_filled.then(|| 1.0 - f64::from(quality.at(point)))
        });
        let loss = Summed::new(samples, |u, v| losses[(u, v)].unwrap_or(0.0));
        let filled = Summed::new(samples, |u, v| u32::from(losses[(u, v)].is_some()));

        let (width, height) = (SAMPLES.min(samples.width), SAMPLES.min(samples.height));
        let corners = Size::new(samples.width - width + 1, samples.height - height + 1);
        let least = LEAST_FILLED * (width * height) as f64;
        let quality = |place| 1.0 - loss.sum(place) / f64::from(filled.sum(place)).max(least);
        let tiles = samples.in_cells(SAMPLES).frame().points().map(|(u, v)| {
            Rect::new(u * SAMPLES, v * SAMPLES, SAMPLES, SAMPLES).intersection(samples.frame())
        });
        let risk = 1.0 - tiles.map(quality).product::<f64>();

        let mut places: Vec<_> = (corners.frame().points())
            .map(|(u, v)| Rect::new(u, v, width, height))
            .map(|place| (place, quality(place)))
            .filter(|&(_, quality)| quality < 1.0 && risk >= WORTH_A_LOOK)
            .collect();
        let mut found = Vec::new();
        while found.len() < MOST_DOUBTS {
            // The most loss picks the place, as the lowest mean would pick a sliver at a flaw's edge.
            let by_loss =
                |a: &&(Rect, f64), b: &&(Rect, f64)| loss.sum(a.0).total_cmp(&loss.sum(b.0));
            let Some(&(place, quality)) = places.iter().max_by(by_loss) else { break };
            places.retain(|&(other, quality)| {
                quality < DOUBTFUL && other.intersection(place).is_empty()
            });
            let pixel = |at: usize, length: usize| ((at as f64 * step) as usize).min(length);
            let area = Rect::spanning(
                pixel(place.x, result.width)..pixel(place.right(), result.width),
                pixel(place.y, result.height)..pixel(place.bottom(), result.height),
            );
            found.push(Doubt { area, quality: quality.max(0.0) as f32 });
        }
        found.sort_by(|a, b| a.quality.total_cmp(&b.quality));
        Self { doubts: found, risk: risk.clamp(0.0, 1.0) as f32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Size = Size::new(1300, 1300);

    /// The top 100 rows are filled, badly from 400 to 500 and worse from 900 to 1000.
    fn review_of(area: Rect) -> Review {
        let quality = Grid::from_fn(Size::new(13, 13), |x, _| match x {
            4 => 0.7,
            9 => 0.2,
            _ => 0.99,
        });
        let known = Grid::from_fn(FRAME, |_, y| y >= 100);
        let result = crate::Image::<u8>::from_rows(area.size(), 1, |_, _| ());
        let quality = Prediction::of_frame(quality, FRAME);
        Review::by(&quality, result.picture(), &Mapping::Cut(area), known.view())
    }

    #[test]
    fn doubts_are_placed_in_the_result_and_the_worst_comes_first() {
        let found = review_of(Rect::new(200, 0, 1100, 1300)).doubts;
        let areas: Vec<_> = found.iter().map(|doubt| doubt.area).collect();
        assert_eq!(areas, [Rect::new(700, 0, 100, 100), Rect::new(200, 0, 100, 100)]);
        assert!((found[0].quality - 0.2).abs() < 1e-3 && (found[1].quality - 0.7).abs() < 1e-3);
    }

    #[test]
    fn what_is_cropped_away_is_not_doubted() {
        let [one, none] =
            [Rect::new(0, 0, 800, 1300), Rect::new(0, 100, 1300, 1200)].map(review_of);
        assert_eq!((one.doubts.len(), none.doubts.len(), none.risk), (1, 0, 0.0));
        assert!((one.risk - (1.0 - 0.7 * 0.99_f32.powi(7))).abs() < 1e-3);
    }
}
