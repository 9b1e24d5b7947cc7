//! The feature vector of a missing pixel (equation 2). Training and prediction both read it here.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::border::{self, Border};
use super::drafts::{self, DraftMeans};
use super::segments;
use crate::fill::Drafts;
use crate::math::distance::{Nearest, nearest};
use crate::regions::Regions;
use crate::working_image::{WHOLE, WorkingImage};
use crate::{Grid, Progress, Rect, Result, Size, View};

/// How many of the [features](feature_names), from the first, are the paper's.
pub const PAPER_FEATURES: usize = 23;

/// The names of all features, in the order in which [`features_at`](super::features_at) gives them.
pub fn feature_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let place = ["x", "y", "distance"].map(String::from);
        segments::names().chain(place).chain(border::names()).chain(drafts::names()).collect()
    });
    &NAMES
}

/// Features are mapped, and drafts filled, on the first halving of the working size that has at
/// most this many pixels. A small picture is halved less, so that its drafts see as much.
const MAPPED_PIXELS: usize = 80_000;

pub(super) struct Features<'a> {
    regions: &'a Regions,
    of_regions: Vec<[f32; segments::COUNT]>,
    nearest: Grid<Nearest>,
    beyond_paper: Option<(Border, DraftMeans)>,
    /// Whether each pixel of the map has a missing one, or is beside one that has.
    pub near_gap: Grid<bool>,
}

impl<'a> Features<'a> {
    /// Measures `working`. With `paper_only` the rest, which takes most of the time, is left out.
    pub fn new(
        working: &WorkingImage,
        regions: &'a Regions,
        avoid: Option<View<'_, bool>>,
        paper_only: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let mut small = Cow::Borrowed(working);
        while small.size().area() > MAPPED_PIXELS {
            small = Cow::Owned(small.halved());
        }
        let (drafts, (of_regions, border)) = rayon::join(
            || (!paper_only).then(|| Drafts::new(&small, regions, avoid, progress)).transpose(),
            || (segments::features(working, regions), (!paper_only).then(|| Border::new(&small))),
        );
        let beyond_paper = border.zip(drafts?.map(|drafts| DraftMeans::new(&small, &drafts)));
        let near_gap = Grid::from_fn(small.size(), |x, y| {
            let around = Rect::new(x, y, 1, 1).grown(1, small.size());
            around.points().any(|at| small.share[at] < WHOLE)
        });
        let nearest = nearest(small.known().view());
        Ok(Self { regions, of_regions, nearest, beyond_paper, near_gap })
    }

    /// The size of the map.
    pub fn size(&self) -> Size {
        self.nearest.size()
    }

    /// Replaces `features` with those of a pixel of the map.
    pub fn describe(&self, (x, y): (usize, usize), features: &mut Vec<f32>) {
        let (size, nearest) = (self.size(), self.nearest[(x, y)]);
        features.clear();
        features.extend(self.of_regions[self.regions.tiling.tile_at(x, y, size)]);
        features.extend([
            (x as f32 + 0.5) / size.width as f32,
            (y as f32 + 0.5) / size.height as f32,
            nearest.distance / (size.area() as f32).sqrt(),
        ]);
        if let Some((border, drafts)) = &self.beyond_paper {
            border.describe((x, y), nearest, features);
            drafts.describe((x, y), features);
        }
    }
}
