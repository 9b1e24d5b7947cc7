//! The feature vector of a missing pixel (equation 2). Training and prediction both read it here.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::border::Border;
use super::draft_detail::DraftDetail;
use super::drafts::DraftMeans;
use super::names::{columns, measures, plain};
use super::rim::Rim;
use super::segments::Segments;
use crate::fill::Drafts;
use crate::math::distance::{Nearest, nearest};
use crate::regions::Regions;
use crate::working_image::{WHOLE, WorkingImage};
use crate::{Grid, Progress, Rect, Result, Size, View};

/// Features are mapped, and drafts filled, on the first halving of the working size that has at
/// most this many pixels. A small picture is halved less, so that its drafts see as much.
const MAPPED_PIXELS: usize = 80_000;

/// The names of all features, in the order in which [`features_at`](super::features_at) gives them.
///
/// A name fixes a feature's meaning for good, because stored models and labels refer to it.
pub fn feature_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let added = [Border::names(), DraftMeans::names(), Rim::names(), DraftDetail::names()];
        [paper_feature_names(), added.concat()].concat()
    });
    &NAMES
}

/// Those of the [features](feature_names) that are the paper's.
pub fn paper_feature_names() -> Vec<String> {
    [Segments::names(), Place::names()].concat()
}

/// Features that are measured together. A group that a model does not name costs no time.
pub(super) trait Group: Send + Sync {
    fn names() -> Vec<String>
    where
        Self: Sized;

    /// Appends the values of its features at a pixel.
    fn describe(&self, pixel: MapPixel, values: &mut Vec<f32>);
}

#[derive(Clone, Copy)]
pub(super) struct MapPixel {
    pub at: (usize, usize),
    /// The size of the map.
    pub size: Size,
    /// The nearest known pixel.
    pub nearest: Nearest,
}

/// The paper's features of where a pixel lies.
struct Place;

measures! { struct PlaceMeasures { x, y, distance } }

impl Group for Place {
    fn names() -> Vec<String> {
        plain(PlaceMeasures::NAMES)
    }

    fn describe(&self, MapPixel { at, size, nearest }: MapPixel, values: &mut Vec<f32>) {
        let (x, y) =
            ((at.0 as f32 + 0.5) / size.width as f32, (at.1 as f32 + 0.5) / size.height as f32);
        let distance = nearest.distance / (size.area() as f32).sqrt();
        values.extend(PlaceMeasures { x, y, distance }.values());
    }
}

pub(super) struct Features {
    groups: Vec<Box<dyn Group>>,
    /// Where each wanted feature stands among those of the groups.
    columns: Vec<usize>,
    nearest: Grid<Nearest>,
    /// Whether each pixel of the map has a missing one, or is beside one that has.
    pub near_gap: Grid<bool>,
}

impl Features {
    /// Measures the groups that hold a `wanted` feature.
    pub fn new(
        working: &WorkingImage,
        regions: &Regions,
        avoid: Option<View<'_, bool>>,
        wanted: &[String],
        progress: &Progress,
    ) -> Result<Self> {
        let mut small = Cow::Borrowed(working);
        while small.size().area() > MAPPED_PIXELS {
            small = Cow::Owned(small.halved());
        }
        let of_drafts = || -> Result<[_; 2]> {
            if !is_wanted::<DraftMeans>(wanted) && !is_wanted::<DraftDetail>(wanted) {
                return Ok([None, None]);
            }
            let drafts = Drafts::new(&small, regions, avoid, progress)?;
            let means = || measured(wanted, || DraftMeans::new(&small, &drafts));
            Ok(rayon::join(means, || measured(wanted, || DraftDetail::new(&small, &drafts))).into())
        };
        let (of_drafts, of_picture) = rayon::join(of_drafts, || {
            [
                measured(wanted, || Segments::new(working, regions)),
                measured(wanted, || Place),
                measured(wanted, || Border::new(&small)),
                measured(wanted, || Rim::new(working)),
            ]
        });
        let (names, groups): (Vec<_>, _) =
            of_picture.into_iter().chain(of_drafts?).flatten().unzip();
        let near_gap = Grid::from_fn(small.size(), |x, y| {
            let around = Rect::new(x, y, 1, 1).grown(1, small.size());
            around.points().any(|at| small.share[at] < WHOLE)
        });
        let nearest = nearest(small.known().view());
        Ok(Self { groups, columns: columns(wanted, &names.concat()), nearest, near_gap })
    }

    /// The size of the map.
    pub fn size(&self) -> Size {
        self.nearest.size()
    }

    /// Writes the wanted features of a pixel of the map to `row`.
    pub fn describe(&self, at: (usize, usize), row: &mut [f32], scratch: &mut Vec<f32>) {
        let pixel = MapPixel { at, size: self.size(), nearest: self.nearest[at] };
        scratch.clear();
        self.groups.iter().for_each(|group| group.describe(pixel, scratch));
        row.iter_mut().zip(&self.columns).for_each(|(value, &column)| *value = scratch[column]);
    }
}

fn is_wanted<G: Group>(wanted: &[String]) -> bool {
    G::names().iter().any(|name| wanted.contains(name))
}

/// The group that `measure` makes, with its names, unless none of them is `wanted`.
fn measured<G: Group + 'static>(
    wanted: &[String],
    measure: impl FnOnce() -> G,
) -> Option<(Vec<String>, Box<dyn Group>)> {
    is_wanted::<G>(wanted).then(|| (G::names(), Box::new(measure()) as _))
}
