//! The input of every stage, checked once.

use serde::{Deserialize, Serialize};

use crate::error::check_size;
use crate::{Error, Exposure, Frame, Picture, Rect, Result, Sample, Size, View};

/// How the edges of a picture meet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    /// They do not.
    #[default]
    Flat,
    /// It spans 360 degrees: the left edge continues the right.
    Circle,
    /// It is an equirectangular sphere: a circle whose top and bottom rows are the poles.
    Sphere,
}

impl Projection {
    /// The projection of a picture of this `size`. `wrap` is the user's word on whether it spans
    /// 360 degrees, and `stated` is what its file says.
    ///
    /// Where only the user speaks, a picture of exactly 2:1 is taken for a sphere.
    pub fn infer(wrap: Option<bool>, stated: Option<Self>, size: Size) -> Self {
        match (wrap, stated) {
            (Some(false), _) | (None, None) => Self::Flat,
            (Some(true), Some(Self::Flat)) => Self::Circle,
            (_, Some(stated)) => stated,
            (Some(true), None) if size.width == 2 * size.height => Self::Sphere,
            (Some(true), None) => Self::Circle,
        }
    }
}

/// A picture and the state of each pixel: known, to be filled, or to be left.
#[derive(Debug, Clone, Copy)]
pub struct Panorama<'a, T> {
    pub(crate) picture: Picture<'a, T>,
    pub(crate) known: View<'a, bool>,
    pub(crate) exposure: Exposure,
    pub(crate) leave: Option<View<'a, bool>>,
    pub(crate) avoid: Option<View<'a, bool>>,
    pub(crate) subjects: &'a [Rect],
    pub(crate) projection: Projection,
    /// All of it, unless it is extended.
    pub(crate) input: Rect,
}

impl<'a, T: Sample> Panorama<'a, T> {
    /// A flat panorama. [`States`](crate::States) finds `known` if there is no mask at hand.
    ///
    /// # Errors
    /// If the sizes differ, nothing is known, or a known pixel is not a number.
    pub fn new(picture: Picture<'a, T>, known: View<'a, bool>) -> Result<Self> {
        check_size("mask", known.size(), picture.size())?;
        Self::with_exposure(picture, known, Exposure::of(picture, known))
    }

    /// As [`new`](Self::new), for a picture whose exposure has been measured already.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_exposure(
        picture: Picture<'a, T>,
        known: View<'a, bool>,
        exposure: Exposure,
    ) -> Result<Self> {
        check_size("mask", known.size(), picture.size())?;
        if !known.has(true) {
            return Err(Error::NothingKnown);
        }
        if !picture.is_finite_where(|x, y| known[(x, y)]) {
            let problem = "some known pixels are NaN or infinite; mark them as missing";
            return Err(Error::Invalid(problem.into()));
        }
        Ok(Self::bare(picture, known, exposure))
    }

    fn bare(picture: Picture<'a, T>, known: View<'a, bool>, exposure: Exposure) -> Self {
        let (projection, input) = (Projection::Flat, picture.size().frame());
        let (leave, avoid) = (None, None);
        Self { picture, known, exposure, leave, avoid, subjects: &[], projection, input }
    }

    /// A flat panorama of other pixels, which were made from this one's and so have its exposure.
    pub(crate) fn showing<'b>(
        &self,
        picture: Picture<'b, T>,
        known: View<'b, bool>,
    ) -> Panorama<'b, T> {
        Panorama::bare(picture, known, self.exposure)
    }

    /// An `area` of it that holds the input. It has no subjects, and only the whole is a sphere.
    pub(crate) fn part(&self, area: Rect) -> Self {
        let is_cut_sphere = self.projection == Projection::Sphere && area.size() != self.size();
        Self {
            picture: self.picture.part(area),
            known: self.known.part(area),
            exposure: self.exposure,
            leave: self.leave.map(|leave| leave.part(area)),
            avoid: self.avoid.map(|avoid| avoid.part(area)),
            subjects: &[],
            projection: if is_cut_sphere { Projection::Circle } else { self.projection },
            input: self.input.within(area),
        }
    }

    /// The same, but where `leave` is true a missing pixel is never filled: a crop leaves it out,
    /// and [`fill`](crate::fill()) returns it as it is.
    ///
    /// # Errors
    /// If the mask has another size.
    pub fn leaving(self, leave: View<'a, bool>) -> Result<Self> {
        check_size("mask of what is left", leave.size(), self.size())?;
        Ok(Self { leave: Some(leave), ..self })
    }

    /// The same, but nothing is copied from where `avoid` is true.
    ///
    /// # Errors
    /// If the mask has another size.
    pub fn avoiding(self, avoid: View<'a, bool>) -> Result<Self> {
        check_size("avoid mask", avoid.size(), self.size())?;
        Ok(Self { avoid: Some(avoid), ..self })
    }

    /// The same, but any crop that is chosen holds these areas, such as faces. One that is given or
    /// made by hand need not.
    #[must_use]
    pub fn keeping(self, subjects: &'a [Rect]) -> Self {
        Self { subjects, ..self }
    }

    /// The same, with edges that meet as `projection` says.
    #[must_use]
    pub fn projected(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// The same, as one that was [extended](crate::Extend) earlier from the pixels in `input`.
    ///
    /// # Errors
    /// If they do not lie inside it.
    pub fn extending(self, input: Rect) -> Result<Self> {
        if input.is_empty() || !self.size().frame().contains(input) {
            return Err(Error::Invalid(format!("the input {input} is not inside {}", self.size())));
        }
        Ok(Self { input, ..self })
    }

    /// Its size, and where the input lies in it.
    pub fn frame(&self) -> Frame {
        Frame { size: self.size(), input: self.input }
    }

    /// The picture as it was before any extension.
    pub fn input(&self) -> Picture<'a, T> {
        self.picture.part(self.input)
    }

    /// The areas that any chosen crop holds.
    pub fn subjects(&self) -> &'a [Rect] {
        self.subjects
    }

    /// How its edges meet.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// The scale of its samples.
    pub fn exposure(&self) -> Exposure {
        self.exposure
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.picture.size()
    }
}
