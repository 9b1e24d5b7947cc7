//! What a chosen crop is to hold: by the options, the panorama, the model and the picture itself.

use crate::crop::{CropOptions, Subject, is_only_a_rectangle};
use crate::worth::Worth;
use crate::{Grid, Model, Panorama, Projection, Rect, Sample};

/// The backend that follows the paper, and so counts all known pixels alike.
const AS_PUBLISHED: &str = "paper";

/// Owns what the [`options`](Self::options) of a choice borrow.
pub(crate) struct Wishes<'a> {
    given: CropOptions<'a>,
    keep: Vec<Rect>,
    spare: Vec<Subject>,
    /// Over the frame, unless the given map will do.
    importance: Option<Grid<f32>>,
}

impl<'a> Wishes<'a> {
    pub fn new<T: Sample>(
        given: &CropOptions<'a>,
        panorama: &Panorama<'_, T>,
        model: &Model,
    ) -> Self {
        let (mut spare, mut own) = (given.spare.to_vec(), None);
        if weighs(given, model) {
            // A map of importance says what the subject is, so nothing has to guess it.
            let mut worth =
                Worth::of(panorama, given.aspect.filter(|_| given.importance.is_none()));
            if let Some(importance) = given.importance {
                worth = worth.weighed(importance, panorama.input);
            }
            spare.extend(worth.subjects);
            own = Some(worth.map);
        }
        let over_input = own.as_ref().map(Grid::view).or(given.importance);
        let importance = over_input.and_then(|map| panorama.frame().map(map)).or(own);
        Self { given: *given, keep: [given.keep, panorama.subjects].concat(), spare, importance }
    }

    pub fn options<T: Sample>(
        &'a self,
        panorama: &Panorama<'a, T>,
        model: &Model,
    ) -> CropOptions<'a> {
        CropOptions {
            keep: &self.keep,
            spare: &self.spare,
            importance: self.importance.as_ref().map(Grid::view).or(self.given.importance),
            ..completed(&self.given, panorama, model)
        }
    }
}

/// Whether the picture's own worth steers the crop. A threshold of 1 and nothing else asks for the
/// conservative crop.
fn weighs(options: &CropOptions<'_>, model: &Model) -> bool {
    let is_plain =
        options.aspect.is_none() && options.warp == 0.0 && is_only_a_rectangle(options.shape);
    let is_settled = options.fixed.is_some() || is_plain && options.min_quality == Some(1.0);
    options.subjects && model.backend() != AS_PUBLISHED && !is_settled
}

/// `options` with what the panorama and the model say, where they leave it open.
pub(crate) fn completed<'a, T: Sample>(
    options: &CropOptions<'a>,
    panorama: &Panorama<'a, T>,
    model: &Model,
) -> CropOptions<'a> {
    CropOptions {
        min_quality: options.min_quality.or(Some(model.min_quality())),
        veto: options.veto.or(model.veto()),
        hole_weight: options.hole_weight.or(model.hole_weight()),
        price: options.price.or(price(model, options.min_quality)),
        leave_out: options.leave_out.or(panorama.leave),
        input: panorama.frame().is_extended().then_some(panorama.input).or(options.input),
        wrap: options.wrap || panorama.projection != Projection::Flat,
        ..*options
    }
}

/// The model's price of risk. It falls with a `threshold` that is more lenient than the model's own,
/// and one of 0 keeps all at any cost.
fn price(model: &Model, threshold: Option<f64>) -> Option<f64> {
    let (own, threshold) = (model.min_quality(), threshold.unwrap_or(model.min_quality()));
    let strictness = if threshold < own { (1.0 - own) / (1.0 - threshold) } else { 1.0 };
    model.price().map(|price| price * strictness).filter(|&price| price > 0.0 && threshold > 0.0)
}
