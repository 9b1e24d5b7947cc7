//! A picture with its masks, as `panocrop.scene.Scene` passes it.

use panocrop::{Panorama, Picture, Projection, Sample, Size};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Mask, Pixels, optional_view, view};

#[derive(FromPyObject)]
pub struct Scene<'py> {
    pub pixels: Pixels<'py>,
    known: Mask<'py>,
    leave: Option<Mask<'py>>,
    avoid: Option<Mask<'py>>,
    projection: String,
}

impl Scene<'_> {
    pub fn size(&self) -> PyResult<Size> {
        Ok(view(&self.known)?.size())
    }

    /// What makes the [`Panorama`] of `picture`. Its checks read every pixel, so it is meant to be
    /// called on the pool.
    pub fn opener<'a, T: Sample>(
        &'a self,
        picture: Picture<'a, T>,
    ) -> PyResult<impl FnOnce() -> panocrop::Result<Panorama<'a, T>> + Send + use<'a, T>> {
        let (known, projection) = (view(&self.known)?, projection(&self.projection)?);
        let (leave, avoid) = (optional_view(&self.leave)?, optional_view(&self.avoid)?);
        Ok(move || {
            let panorama = Panorama::new(picture, known)?.projected(projection);
            let panorama = leave.map_or(Ok(panorama), |leave| panorama.leaving(leave))?;
            avoid.map_or(Ok(panorama), |avoid| panorama.avoiding(avoid))
        })
    }
}

pub fn projection_name(projection: Projection) -> &'static str {
    match projection {
        Projection::Flat => "flat",
        Projection::Circle => "circle",
        Projection::Sphere => "sphere",
    }
}

pub fn projection(name: &str) -> PyResult<Projection> {
    let mut all = [Projection::Flat, Projection::Circle, Projection::Sphere].into_iter();
    all.find(|&projection| projection_name(projection) == name)
        .ok_or_else(|| PyValueError::new_err(format!("there is no projection {name:?}")))
}
