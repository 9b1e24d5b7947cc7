//! What a crop to a ratio should show: the house rather than the bush beside it, and whole people,
//! vehicles and animals.
//!
//! Detail cannot tell those apart, but the check's [network](crate::quality::network) can. Each
//! score is a weighted sum of its features and of the place. `panocrop.training.subjects` fits the
//! weights.

use std::sync::LazyLock;

use serde::Deserialize;

use super::copy_of;
use crate::crop::{Subject, SubjectKind};
use crate::geometry::Point;
use crate::math::components::{Components, Connectivity};
use crate::quality::network::{self, Embedding, SEEN_PIXELS};
use crate::working_image::{WHOLE, WorkingImage};
use crate::{Grid, Panorama, Rect, Sample, Size};

/// The maps have about so many cells.
const CELLS: usize = 1000;

/// The log of how many times more a sure subject is worth than its background.
const GAIN: f64 = 6.0;

/// It counts in full where a ratio leaves out this share of the picture. To leave out less is only
/// to trim its margins, which detail does better.
const DECISIVE: f64 = 0.3;

/// The share of the picture's worth that slicing a thing costs, if it has so large a share of the
/// picture or more. More gives up the subject to spare a passer-by.
const THING_WORTH: f64 = 0.2;
const LARGE_THING: f64 = 0.03;

/// A thing is the cells that score above this. It is sure from twice as much.
const THING_SCORE: f32 = 0.25;

const COUNT: usize = network::COUNT + 3;

#[derive(Deserialize)]
struct Probes {
    subject: Probe,
    thing: Probe,
}

#[derive(Deserialize)]
struct Probe {
    bias: f32,
    weights: Vec<f32>,
}

static PROBES: LazyLock<Probes> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../models/subjects.json")).expect("it has both probes")
});

/// What a picture is of.
pub(super) struct Interest {
    /// Factors on the worth, stretched over the input.
    pub map: Grid<f32>,
    /// The people, vehicles and animals that the crop has room for.
    pub things: Vec<Subject>,
}

impl Interest {
    /// For a crop of this `aspect`. `None` if that leaves nothing out.
    pub fn of<T: Sample>(panorama: &Panorama<'_, T>, aspect: f64) -> Option<Self> {
        let (frame, input) = (panorama.size(), panorama.input);
        let width = (frame.width as f64).min(frame.height as f64 * aspect);
        let held = |length: f64, of: usize| (length / of as f64).min(1.0);
        let held = held(width, input.width) * held(width / aspect, input.height);
        let weight = ((1.0 - held) / DECISIVE).clamp(0.0, 1.0);
        let copy = (weight > 0.0).then(|| copy_of(panorama, SEEN_PIXELS))?;
        let (seen, cells) = (Seen::new(&copy), copy.size().at_most(CELLS));
        let scores = Grid::from_fn(cells, |u, v| {
            let features = seen.at(cells.centre_in_shares((u, v)));
            [&PROBES.subject, &PROBES.thing].map(|Probe { bias, weights }| {
                bias + features.iter().zip(weights).map(|(a, b)| a * b).sum::<f32>()
            })
        });
        let mut things = things(&scores.view().map(|&[_, thing]| thing), &copy, input);
        things
            .retain(|it| it.area.width as f64 <= width && it.area.height as f64 <= width / aspect);
        things.iter_mut().for_each(|thing| thing.worth *= weight);
        let map = scores.view().map(|[subject, _]| ((weight * GAIN) as f32 * subject).exp());
        Some(Self { map, things })
    }
}

/// The groups of cells with high `scores`, which like the `copy` are stretched over the `input`.
fn things(scores: &Grid<f32>, copy: &WorkingImage, input: Rect) -> Vec<Subject> {
    let cells = scores.size();
    let stretched = |area: Rect, over: Size| {
        let (x, y) = (|u| u * over.width / cells.width, |v| v * over.height / cells.height);
        Rect::spanning(x(area.x)..x(area.right()), y(area.y)..y(area.bottom()))
    };
    // To hold a thing's part at the rim would take fill beside it, where it looks worst.
    let is_thing = Grid::from_fn(cells, |u, v| {
        let around = stretched(Rect::new(u, v, 1, 1).grown(1, cells), copy.size());
        scores[(u, v)] > THING_SCORE && around.points().all(|at| copy.share[at] == WHOLE)
    });
    let thing = |points: Vec<(usize, usize)>| {
        let peak = points.iter().map(|&at| scores[at]).fold(0.0, f32::max);
        let sure = f64::from(peak / THING_SCORE - 1.0).min(1.0);
        let large = (points.len() as f64 / cells.area() as f64 / LARGE_THING).sqrt().min(1.0);
        let area = points.iter().map(|&(u, v)| Rect::new(u, v, 1, 1)).reduce(Rect::union)?;
        let area = stretched(area, input.size()).placed(input);
        let worth = THING_WORTH * sure * large;
        Some(Subject { kind: SubjectKind::Object, area, body: area, worth })
    };
    let groups = Components::new(is_thing.view(), true, Connectivity::Four).points();
    groups.into_iter().filter_map(thing).collect()
}

/// For training: a row of the features that tell a subject, for each of the input's pixels in `points`.
pub fn subject_features_at<T: Sample>(
    panorama: &Panorama<'_, T>,
    points: &[(usize, usize)],
) -> Grid<f32> {
    let seen = Seen::new(&copy_of(panorama, SEEN_PIXELS));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thing_is_a_group_of_high_scores_short_of_the_rim() {
        let (size, input) = (Size::new(80, 60), Rect::new(100, 0, 400, 300));
        let share = Grid::from_fn(size, |_, y| if y < 52 { WHOLE } else { 0 });
        let copy = WorkingImage { pixels: Grid::new(size, [0; 4]), share };
        let scores = Grid::from_fn(Size::new(40, 30), |u, v| match (u, v) {
            (4..10, 15..) => 0.6,
            (30, 5) => 0.3,
            _ => 0.1,
        });
        let [faint, sure] = things(&scores, &copy, input)[..] else { panic!() };
        assert_eq!((sure.area, sure.worth), (Rect::new(140, 150, 60, 100), THING_WORTH));
        assert!(0.0 < faint.worth && faint.worth < sure.worth / 10.0);
    }
}
