//! What the picture is of: the house rather than the bush beside it.
//!
//! Detail cannot tell them apart, but the check's [network](crate::quality::network) can. The score
//! is a weighted sum of its features and of the place. `panocrop.training.subjects` fits the weights.

use std::sync::LazyLock;

use super::copy_of;
use crate::geometry::Point;
use crate::quality::network::{self, Embedding};
use crate::working_image::WorkingImage;
use crate::{Frame, Grid, Panorama, Sample, Size};

/// The network sees so many pixels. Four times as many find the subject no better.
const SEEN_PIXELS: usize = 24_000;

/// The map has about so many cells.
const CELLS: usize = 1000;

/// The log of how many times more a sure subject is worth than its background.
const GAIN: f64 = 6.0;

/// It counts in full where a ratio leaves out this share of the picture. To leave out less is only
/// to trim its margins, which detail does better.
const DECISIVE: f64 = 0.3;

const COUNT: usize = network::COUNT + 3;

static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../models/subjects.json"))
        .expect("it is a list of numbers")
});

/// Factors on the worth, stretched over the `copy`, for a crop of this `aspect` in a `frame`.
/// `None` if that leaves nothing out.
pub(super) fn interest_map(copy: &WorkingImage, aspect: f64, frame: Frame) -> Option<Grid<f32>> {
    let width = (frame.size.width as f64).min(frame.size.height as f64 * aspect);
    let held = |length: f64, of: usize| (length / of as f64).min(1.0);
    let held = held(width, frame.input.width) * held(width / aspect, frame.input.height);
    let gain = (GAIN * ((1.0 - held) / DECISIVE).clamp(0.0, 1.0)) as f32;
    let (seen, cells) = ((gain > 0.0).then(|| Seen::new(copy))?, copy.size().at_most(CELLS));
    Some(Grid::from_fn(cells, |u, v| {
        let features = seen.at(cells.centre_in_shares((u, v)));
        (gain * features.iter().zip(&*WEIGHTS).map(|(a, b)| a * b).sum::<f32>()).exp()
    }))
}

/// For training: a row of the features that tell a subject, for each of the input's pixels in `points`.
pub fn subject_features_at<T: Sample>(
    panorama: &Panorama<'_, T>,
    points: &[(usize, usize)],
) -> Grid<f32> {
    let seen = Seen::new(&copy_of(panorama));
    Grid::from_rows(Size::new(COUNT, points.len()), |index, row| {
        row.copy_from_slice(&seen.at(panorama.input.size().centre_in_shares(points[index])));
    })
}

struct Seen(Embedding);

impl Seen {
    fn new(copy: &WorkingImage) -> Self {
        Self(Embedding::new(&copy.diffused(), SEEN_PIXELS))
    }

    fn at(&self, point @ (across, down): Point) -> [f32; COUNT] {
        let (x, y) = ((2.0 * across - 1.0) as f32, (2.0 * down - 1.0) as f32);
        let (learnt, place) = (self.0.at(point), [x * x, y, y * y]);
        std::array::from_fn(|i| learnt.get(i).copied().unwrap_or_else(|| place[i - network::COUNT]))
    }
}
