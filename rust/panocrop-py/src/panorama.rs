//! A picture with its masks, as `panocrop.scene.Scene` passes it.

use numpy::Element;
use panocrop::{Panorama, Picture, Projection, Sample};
use pyo3::prelude::*;

use crate::arrays::{Mask, Pixels, view};

#[derive(FromPyObject)]
pub struct Scene<'py> {
    pub pixels: Pixels<'py>,
    known: Mask<'py>,
    avoid: Option<Mask<'py>>,
    wrap: bool,
    sphere: bool,
}

impl Scene<'_> {
    /// What makes the [`Panorama`] of `picture`. Its checks read every pixel, so it is meant to be
    /// called on the pool.
    pub fn opener<'a, T: Sample + Element>(
        &'a self,
        picture: Picture<'a, T>,
    ) -> PyResult<impl FnOnce() -> panocrop::Result<Panorama<'a, T>> + Send + use<'a, T>> {
        let (known, avoid) = (view(&self.known)?, self.avoid.as_ref().map(view).transpose()?);
        let projection = match (self.sphere, self.wrap) {
            (true, _) => Projection::Sphere,
            (false, true) => Projection::Circle,
            (false, false) => Projection::Flat,
        };
        Ok(move || {
            let panorama = Panorama::new(picture, known)?.projected(projection);
            avoid.map_or(Ok(panorama), |avoid| panorama.avoiding(avoid))
        })
    }
}
