//! What a crop is asked to be.

use serde::Deserialize;

use super::box_rules::BoxRules;
use super::shape::is_only_a_rectangle;
use super::{Rectangle, Shape, Subject, SubjectKind};
use crate::error::check_size;
use crate::{Error, Frame, Rect, Result, Size, View};

/// The threshold that did best in the paper's study.
pub const PAPER_MIN_QUALITY: f64 = 0.9925;

/// The amount of [warp](CropOptions::warp) that is hard to find without the input beside it.
pub const RECOMMENDED_WARP: u32 = 50;

/// A hole always counts a little, so that a threshold of 1 leaves it out.
pub(crate) const HOLE_WEIGHTS: std::ops::RangeInclusive<f64> = 0.001..=1.0;

/// The options of [`best_crop`](super::best_crop). Those that borrow nothing can be deserialised.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default)]
pub struct CropOptions<'a> {
    /// The least mean quality, from 0 (keep every known pixel) to 1 (fill nothing).
    /// Without one, `best_crop` uses [`PAPER_MIN_QUALITY`].
    pub min_quality: Option<f64>,
    /// How many times the loss of quality that the whole crop may average is allowed in one
    /// window, a square of about a thirteenth of the picture's side. Holes that are not joined to
    /// the frame's edge are exempt. Without a factor, only the mean counts.
    pub veto: Option<f64>,
    /// How much of the loss in such holes counts towards the mean, from 0.001 to 1 (the default).
    /// Leaving a hole out costs all the picture on one side of it, so a strict threshold needs less.
    pub hole_weight: Option<f64>,
    /// Width over height, met to a pixel. For a shape, that of the box around it.
    pub aspect: Option<f64>,
    /// The family of outlines to choose from.
    #[serde(skip)]
    pub shape: &'a dyn Shape,
    /// Areas that stay inside the crop, even if the quality then falls short.
    #[serde(skip)]
    pub keep: &'a [Rect],
    /// What each known pixel is worth, from 0 up. Stretched over the picture like the quality; in
    /// an [`Analysis`](crate::Analysis) that is extended, over its input.
    #[serde(skip)]
    pub importance: Option<View<'a, f32>>,
    /// Whether an [`Analysis`](crate::Analysis) finds what matters in the picture, and adds that to
    /// `importance` and `spare`. It does by default, but never for the paper's model.
    pub subjects: bool,
    /// What an edge should not cut, unless that costs more of the picture than it is worth.
    #[serde(skip)]
    pub spare: &'a [Subject],
    /// How many known pixels it is worth to avoid one that is sure to look wrong. With a price, a
    /// crop takes risk only where that pays. Without one, it spends all that the threshold allows.
    #[serde(skip)]
    pub price: Option<f64>,
    /// This rectangle, in place of a chosen one. It overrules `keep` and `wrap`.
    #[serde(rename = "crop")]
    pub fixed: Option<Rect>,
    /// Missing pixels that must stay outside the crop. It has the picture's size.
    #[serde(skip)]
    pub leave_out: Option<View<'a, bool>>,
    /// Where the input lies, if the frame is [extended](crate::Extend). The crop then reaches
    /// beyond it only as far as `keep`, `spare` and `aspect` need.
    #[serde(skip)]
    pub input: Option<Rect>,
    /// The picture spans 360 degrees, so the crop keeps its whole width.
    #[serde(skip)]
    pub wrap: bool,
    /// How far the picture may bend to keep more of it, from 0 to 100. See
    /// [`with_auto_warp`](Self::with_auto_warp).
    pub warp: f64,
    /// Turns the picture anticlockwise by so many degrees, from -360 to 360.
    pub rotate: f64,
    /// Turns the picture so that its horizon is level and its uprights stand, if they agree.
    pub straighten: bool,
}

impl Default for CropOptions<'_> {
    fn default() -> Self {
        Self {
            min_quality: None,
            veto: None,
            hole_weight: None,
            aspect: None,
            shape: &Rectangle,
            keep: &[],
            importance: None,
            subjects: true,
            spare: &[],
            price: None,
            fixed: None,
            leave_out: None,
            input: None,
            wrap: false,
            warp: 0.0,
            rotate: 0.0,
            straighten: false,
        }
    }
}

impl CropOptions<'_> {
    /// The same options with the [recommended](RECOMMENDED_WARP) warp, or with none if that would
    /// be refused beside them.
    #[must_use]
    pub fn with_auto_warp(self) -> Self {
        let warped = Self { warp: RECOMMENDED_WARP.into(), ..self };
        if warped.check_resampling().is_ok() { warped } else { Self { warp: 0.0, ..self } }
    }

    /// Refuses values that are out of range for any picture.
    ///
    /// # Errors
    /// [`Error::Invalid`], naming the option.
    pub fn check_ranges(&self) -> Result<()> {
        if let Some(weight) = self.hole_weight.filter(|weight| !HOLE_WEIGHTS.contains(weight)) {
            return refuse(format!("hole_weight is {weight}; it must be within {HOLE_WEIGHTS:?}"));
        }
        if !(0.0..=1.0).contains(&self.threshold()) {
            return refuse(format!("min_quality is {}; it must be from 0 to 1", self.threshold()));
        }
        for (name, value) in [("veto", self.veto), ("aspect", self.aspect), ("price", self.price)] {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                return refuse(format!("{name} is {value}; it must be a number above 0"));
            }
        }
        if self.fixed.is_some() && (self.aspect.is_some() || !is_only_a_rectangle(self.shape)) {
            return refuse(
                "a given crop has its own ratio and shape; drop aspect and shape".into(),
            );
        }
        self.check_resampling()
    }

    fn check_resampling(&self) -> Result<()> {
        let Self { warp, rotate, straighten, .. } = *self;
        refuse(if !(0.0..=100.0).contains(&warp) {
            format!("warp is {warp}; it must be from 0 to 100")
        } else if !(-360.0..=360.0).contains(&rotate) {
            format!("rotate is {rotate}; it must be from -360 to 360 degrees")
        } else if straighten && rotate != 0.0 {
            "straighten finds the angle by itself; drop it or rotate".into()
        } else if warp > 0.0 && !is_only_a_rectangle(self.shape) {
            "a warp makes a rectangle; drop the shape or the warp".into()
        } else if self.fixed.is_some() && self.resamples() {
            "a given crop is cut as it is; drop it, or drop warp, rotate and straighten".into()
        } else if self.wrap && (straighten || rotate != 0.0) {
            "the ends of a 360-degree picture would not meet after a turn; \
             drop rotate and straighten, or turn wrap off"
                .into()
        } else {
            return Ok(());
        })
    }

    /// Whether a warp or a turn is asked for.
    pub(super) fn resamples(&self) -> bool {
        self.warp > 0.0 || self.rotate != 0.0 || self.straighten
    }

    /// Refuses options that no picture of this `size` can meet, before any work is spent on it.
    ///
    /// # Errors
    /// [`Error::Invalid`], naming the option.
    pub fn check(&self, size: Size) -> Result<()> {
        self.check_ranges()?;
        if let Some(mask) = self.leave_out {
            check_size("mask of what is left out", mask.size(), size)?;
        }
        let kept = self.keep.iter().map(|&area| ("keep", area));
        for (name, area) in kept.chain(self.fixed.map(|area| ("the crop", area))) {
            let named = self.frame(size).named(area);
            if area.is_empty() {
                return refuse(format!("{name} {named} is empty; give it a width and a height"));
            }
            if !size.frame().contains(area) {
                return refuse(format!("{name} {named} reaches outside the {size} picture"));
            }
        }
        let is_sound = |subject: &&Subject| {
            let is_inside = size.frame().contains(subject.area.union(subject.body));
            is_inside && (0.0..f64::INFINITY).contains(&subject.worth)
        };
        if let Some(subject) = self.spare.iter().find(|subject| !is_sound(subject)) {
            return refuse(format!(
                "{subject:?} must lie in {size} and be worth a number from 0 up"
            ));
        }
        if self.wrap && !is_only_a_rectangle(self.shape) {
            return refuse(
                "a 360-degree crop is a rectangle of the whole width; \
                 drop the shape or turn wrap off"
                    .into(),
            );
        }
        BoxRules::new(self.frame(size), self.keep, self.aspect, self.wrap).map(drop)
    }

    /// The frame of this `size`, by which messages give positions in the input's pixels.
    pub(crate) fn frame(&self, size: Size) -> Frame {
        Frame { size, input: self.input.unwrap_or(size.frame()) }
    }

    /// The highest mean loss that the veto allows a window, if it can forbid anything.
    pub(super) fn veto_limit(&self) -> Option<f64> {
        let allowance = 1.0 - self.threshold();
        // No window can lose more than everything, and a threshold of 0 allows just that.
        let limit = self.veto.map(|factor| factor * allowance);
        limit.filter(|&limit| limit < 1.0 && 0.0 < allowance && allowance < 1.0)
    }

    /// The areas for which a crop may reach into an extension.
    pub(crate) fn wanted(&self) -> impl Iterator<Item = Rect> {
        let summits = self.spare.iter().filter(|subject| subject.kind == SubjectKind::Summit);
        self.keep.iter().copied().chain(summits.map(|summit| summit.area))
    }

    pub(crate) fn threshold(&self) -> f64 {
        self.min_quality.unwrap_or(PAPER_MIN_QUALITY)
    }
}

fn refuse(message: String) -> Result<()> {
    Err(Error::Invalid(message))
}
