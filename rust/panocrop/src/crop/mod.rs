//! Choosing the crop (section 6 of the paper): as many known pixels as possible, at a mean
//! predicted quality of at least a threshold.
//!
//! As in the paper, Nelder-Mead minimises a logarithmic barrier from a hundred starts. Here it
//! does so on a coarse copy of the picture, and its results are then rounded, repaired, polished
//! and verified in integers at full size. The local veto, aspect ratios, kept areas, importance,
//! subjects, the price of risk and 360 degrees are additions.
//!
//! ```
//! use panocrop::crop::{CropOptions, best_crop};
//! use panocrop::{Grid, Progress, Rect, Size};
//!
//! // The top left corner is missing, and is predicted to fill well.
//! let known = Grid::from_fn(Size::new(300, 100), |x, y| x + y >= 40);
//! let quality = Grid::new(Size::new(1, 1), 0.9);
//! let crop = best_crop(known.view(), quality.view(), &CropOptions::default(), &Progress::new())?;
//! assert_eq!(crop.bounds, Rect::new(0, 0, 300, 100));
//! assert_eq!(crop.conservative, Rect::new(40, 0, 260, 100));
//! # Ok::<(), panocrop::Error>(())
//! ```

mod barred;
mod box_rules;
mod coarse_search;
mod coarse_sums;
mod conservative;
mod exact_sums;
mod gaps;
mod nelder_mead;
mod options;
mod outline;
mod polish;
mod problem;
mod room;
mod scaled_map;
mod search;
mod shape;
mod subject;
mod survey;
mod thin;
mod veto;

#[cfg(test)]
mod tests;

pub use crate::geometry::Point;
pub use conservative::{conservative_band, conservative_crop};
pub(crate) use options::HOLE_WEIGHTS;
pub use options::{CropOptions, PAPER_MIN_QUALITY, RECOMMENDED_WARP};
pub use outline::Outline;
pub(crate) use room::room;
pub(crate) use shape::is_only_a_rectangle;
pub use shape::{Ellipse, LShape, Polygon, Rectangle, Shape, TShape, Trapezoid};
pub use subject::{Subject, SubjectKind};
pub(crate) use survey::{Cell, Figures, Survey};
pub(crate) use thin::depth_weights;

use crate::{Error, Grid, Image, Mapping, Mesh, Progress, Rect, Result, Sample, Stage, View};
use barred::Barred;
use box_rules::BoxRules;
use exact_sums::ExactSums;
use gaps::Gaps;
use search::Found;

/// A chosen crop. A pixel counts as inside it if the pixel's centre is.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Crop {
    /// The rectangle, or the box around another shape, as far as it lies in the picture.
    pub bounds: Rect,
    /// The shape, in the picture's pixels.
    pub outline: Outline,
    /// Where the result's pixels lie in the picture, if it is warped or turned.
    pub mesh: Option<Mesh>,
    /// The anticlockwise turn in degrees. `None` if none was asked for, or if
    /// [`CropOptions::straighten`] found no angle.
    pub angle: Option<f64>,
    /// Whether a shape other than the rectangle was asked for. Its result has alpha, even if the
    /// best outline is a rectangle.
    pub shaped: bool,
    /// The largest wholly known rectangle, for comparison. With [`CropOptions::wrap`] it has the
    /// whole width, and no height if every row has a gap.
    pub conservative: Rect,
    /// The share of the picture's known pixels that are inside.
    pub known_kept: f64,
    /// The share of the pixels inside that are missing.
    pub filled_share: f64,
    /// The mean quality of the pixels inside, where a known pixel counts 1. See also
    /// [`CropOptions::hole_weight`].
    pub mean_quality: f64,
    /// The threshold that was used.
    pub min_quality: f64,
    /// False if what had to be kept forced the quality below the threshold.
    pub meets_quality: bool,
}

impl Crop {
    /// Where the result's pixels lie in the picture.
    pub fn mapping(&self) -> Mapping {
        self.mesh.clone().map_or(Mapping::Cut(self.bounds), Mapping::Mesh)
    }

    /// The crop of the same picture and threshold that `mesh` shows, and that has these `figures`.
    pub(crate) fn through(&self, mesh: Mesh, figures: Figures) -> Self {
        Self {
            bounds: mesh.bounds(),
            outline: Outline::through(mesh.outline()),
            mesh: Some(mesh),
            known_kept: figures.known_kept,
            filled_share: figures.filled_share,
            mean_quality: figures.mean_quality,
            meets_quality: match self.min_quality == 1.0 {
                true => figures.missing == 0,
                false => figures.mean_quality >= self.min_quality,
            },
            ..*self
        }
    }

    /// Makes `image`, which shows [`mapping`](Self::mapping), transparent outside the shape.
    /// See [`Outline::cut`].
    pub fn cut<T: Sample>(&self, image: Image<T>) -> Image<T> {
        let shown = self.shaped.then(|| Outline::shown(self.outline.corners(), &self.mapping()));
        shown.flatten().map(|outline| outline.cut(image.picture())).unwrap_or(image)
    }
}

/// The crop that keeps the most known pixels at the quality that `options` ask for.
///
/// `quality` holds the chance, from 0 to 1, that a missing pixel is filled well. It may have any
/// size: pixel (x, y) of a W x H picture reads (x * w / W, y * h / H) of a w x h map. Known pixels
/// count 1 whatever it says.
///
/// # Errors
/// If nothing is known, a value is out of range, or no crop has the shape, the aspect ratio and
/// the kept areas all at once. Also if a warp or a turn is asked for: those need the picture, and
/// so [`Analysis::best_crop`](crate::Analysis::best_crop).
pub fn best_crop(
    known: View<'_, bool>,
    quality: View<'_, f32>,
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<Crop> {
    if options.resamples() {
        let problem = "a warp or a turn needs the picture; choose the crop from an analysis";
        return Err(Error::Invalid(problem.into()));
    }
    progress.stage(Stage::Crop, || choose(known, quality, options, progress))
}

fn choose(
    known: View<'_, bool>,
    quality: View<'_, f32>,
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<Crop> {
    options.check(known.size())?;
    let gaps = Gaps::new(known, options.wrap)?;
    let conservative = conservative::without_gaps(&gaps, options.wrap, progress)?;
    let frame = options.frame(known.size());
    let mut rules = BoxRules::new(frame, options.keep, options.aspect, options.wrap)?;
    if conservative.is_empty() {
        // Some fill is unavoidable, and the best mean would be that of a useless sliver.
        rules = rules.also_holding(gaps.middle_half());
    }

    let sums = |map| ExactSums::new(&gaps, map, options.importance, options.hole_weight);
    let exact = sums(quality)?;
    // A threshold of 1 admits no fill at all, however sure the map is.
    let fills_nothing = options.threshold() == 1.0;
    let is_priced = options.price.is_some() && !fills_nothing;
    let by_depth = is_priced.then(|| thin::by_depth(quality, known, frame));
    let other = fills_nothing.then(hopeless).or(by_depth.as_ref().map(Grid::view));
    let other = other.map(sums).transpose()?;
    let searched = other.as_ref().unwrap_or(&exact);
    let barred = options.leave_out.map(|mask| Barred::new(known, mask, options.wrap, progress));
    let barred = barred.transpose()?;
    let mut landmarks = vec![conservative, gaps.known_bounds(), known.size().frame()];
    landmarks.extend(barred.as_ref().map(|barred| barred.clear));
    let search_in = |room: Option<Rect>| {
        let rules = room.map_or(rules.clone(), |room| rules.clone().within(room));
        search::search(searched, barred.as_ref(), rules, &landmarks, options, progress)
    };
    let Found { bounds, outline } = room::in_least_room(options, known.size(), search_in)?;

    let (inside, min_quality) = (exact.inside(&outline), options.threshold());
    Ok(Crop {
        bounds,
        mesh: None,
        angle: None,
        shaped: !is_only_a_rectangle(options.shape),
        conservative,
        known_kept: (inside.pixels - inside.missing) as f64 / gaps.known_count() as f64,
        filled_share: inside.missing as f64 / inside.pixels as f64,
        mean_quality: inside.mean_quality(),
        min_quality,
        meets_quality: match fills_nothing {
            true => inside.missing == 0,
            false => inside.mean_quality() >= min_quality,
        },
        outline,
    })
}

/// The quality map by which every missing pixel has the whole loss.
pub(crate) fn hopeless() -> View<'static, f32> {
    View::repeating(&[0.0], 1)
}
