//! The feature vector of a missing pixel (equation 2). Training and prediction both read it here.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::border::{self, Border};
use super::draft_detail::DraftDetail;
use super::drafts::{self, DraftMeans};
use super::rim::{self, Rim};
use super::{finished, segments};
use crate::fill::Drafts;
use crate::math::distance::{Nearest, nearest};
use crate::regions::Regions;
use crate::working_image::{WHOLE, WorkingImage};
use crate::{Grid, Progress, Rect, Result, Size, View};

/// How many of the [features](feature_names), from the first, are the paper's.
pub const PAPER_FEATURES: usize = 23;

/// Features that are measured together. A group that a model does not name costs no time.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Group {
    Segments,
    Place,
    Border,
    Drafts,
    Rim,
    DraftDetail,
}

impl Group {
    const ALL: [Self; 6] =
        [Self::Segments, Self::Place, Self::Border, Self::Drafts, Self::Rim, Self::DraftDetail];

    fn names(self) -> Vec<String> {
        match self {
            Self::Segments => segments::names().collect(),
            Self::Place => ["x", "y", "distance"].map(String::from).into(),
            Self::Border => border::names().collect(),
            Self::Drafts => drafts::names().collect(),
            Self::Rim => rim::names().collect(),
            Self::DraftDetail => finished::names("drafted").collect(),
        }
    }
}

/// The names of all features, in the order in which [`features_at`](super::features_at) gives them.
///
/// A name fixes a feature's meaning for good, because stored models and labels refer to it.
pub fn feature_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| Group::ALL.map(Group::names).concat());
    &NAMES
}

/// The same for the features of a finished fill, which
/// [`fill_features_at`](super::fill_features_at) gives.
pub fn fill_feature_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| finished::names("fill").collect());
    &NAMES
}

/// Features are mapped, and drafts filled, on the first halving of the working size that has at
/// most this many pixels. A small picture is halved less, so that its drafts see as much.
const MAPPED_PIXELS: usize = 80_000;

pub(super) struct Features<'a> {
    regions: &'a Regions,
    segments: Option<Vec<[f32; segments::COUNT]>>,
    nearest: Grid<Nearest>,
    border: Option<Border>,
    drafts: Option<DraftMeans>,
    rim: Option<Rim>,
    draft_detail: Option<DraftDetail>,
    /// The names of what [`describe`](Self::describe) gives: all of the groups that were measured.
    pub names: Vec<String>,
    /// Whether each pixel of the map has a missing one, or is beside one that has.
    pub near_gap: Grid<bool>,
}

impl<'a> Features<'a> {
    /// Measures the groups that hold a `wanted` feature.
    pub fn new(
        working: &WorkingImage,
        regions: &'a Regions,
        avoid: Option<View<'_, bool>>,
        wanted: &[String],
        progress: &Progress,
    ) -> Result<Self> {
        let needs = |group: Group| {
            group == Group::Place || group.names().iter().any(|name| wanted.contains(name))
        };
        let mut small = Cow::Borrowed(working);
        while small.size().area() > MAPPED_PIXELS {
            small = Cow::Owned(small.halved());
        }
        let (drafts, (segments, border, rim)) = rayon::join(
            || {
                (needs(Group::Drafts) || needs(Group::DraftDetail))
                    .then(|| Drafts::new(&small, regions, avoid, progress))
            },
            || {
                (
                    needs(Group::Segments).then(|| segments::features(working, regions)),
                    needs(Group::Border).then(|| Border::new(&small)),
                    needs(Group::Rim).then(|| Rim::new(working)),
                )
            },
        );
        let drafts = drafts.transpose()?;
        let drafts_for = |group| drafts.as_ref().filter(|_| needs(group));
        let (drafts, draft_detail) = rayon::join(
            || drafts_for(Group::Drafts).map(|drafts| DraftMeans::new(&small, drafts)),
            || drafts_for(Group::DraftDetail).map(|drafts| DraftDetail::new(&small, drafts)),
        );
        let names = Group::ALL.into_iter().filter(|&g| needs(g)).flat_map(Group::names).collect();
        let near_gap = Grid::from_fn(small.size(), |x, y| {
            let around = Rect::new(x, y, 1, 1).grown(1, small.size());
            around.points().any(|at| small.share[at] < WHOLE)
        });
        let nearest = nearest(small.known().view());
        Ok(Self { regions, segments, nearest, border, drafts, rim, draft_detail, names, near_gap })
    }

    /// The size of the map.
    pub fn size(&self) -> Size {
        self.nearest.size()
    }

    /// Replaces `features` with those of a pixel of the map.
    pub fn describe(&self, (x, y): (usize, usize), features: &mut Vec<f32>) {
        let (size, nearest) = (self.size(), self.nearest[(x, y)]);
        features.clear();
        if let Some(segments) = &self.segments {
            features.extend(segments[self.regions.tiling.tile_at(x, y, size)]);
        }
        features.extend([
            (x as f32 + 0.5) / size.width as f32,
            (y as f32 + 0.5) / size.height as f32,
            nearest.distance / (size.area() as f32).sqrt(),
        ]);
        if let Some(border) = &self.border {
            border.describe((x, y), nearest, features);
        }
        if let Some(drafts) = &self.drafts {
            drafts.describe((x, y), features);
        }
        if let Some(rim) = &self.rim {
            rim.describe((x, y), size, features);
        }
        if let Some(draft_detail) = &self.draft_detail {
            draft_detail.describe((x, y), size, features);
        }
    }
}
