//! A picture with its masks, as `panocrop.values.scene.Scene` passes it.

use panocrop::{Exposure, Frame, Panorama, Picture, Projection, Rect, Sample};
use pyo3::prelude::*;

use crate::arrays::{Mask, Pixels, optional_view, view};
use crate::plain::Plain;

#[derive(FromPyObject)]
pub struct Scene<'py> {
    pub pixels: Pixels<'py>,
    known: Mask<'py>,
    exposure: Plain<Exposure>,
    leave: Option<Mask<'py>>,
    avoid: Option<Mask<'py>>,
    subjects: Plain<Vec<Rect>>,
    projection: Plain<Projection>,
    /// Where the input lies among the pixels.
    input: Plain<Rect>,
}

impl Scene<'_> {
    /// Python's positions are in the input's pixels, and this leads to the crate's.
    pub fn frame(&self) -> PyResult<Frame> {
        Ok(Frame { size: view(&self.known)?.size(), input: self.input.0 })
    }

    /// What makes the [`Panorama`] of `picture`. Its checks read every pixel, so it is meant to be
    /// called on the pool.
    pub fn opener<'a, T: Sample>(
        &'a self,
        picture: Picture<'a, T>,
    ) -> PyResult<impl FnOnce() -> panocrop::Result<Panorama<'a, T>> + Send + use<'a, T>> {
        let (exposure, projection, subjects) =
            (self.exposure.0, self.projection.0, &self.subjects.0);
        let (known, input) = (view(&self.known)?, self.input.0);
        let (leave, avoid) = (optional_view(&self.leave)?, optional_view(&self.avoid)?);
        Ok(move || {
            let panorama = Panorama::with_exposure(picture, known, exposure)?;
            let panorama = panorama.projected(projection).keeping(subjects).extending(input)?;
            let panorama = leave.map_or(Ok(panorama), |leave| panorama.leaving(leave))?;
            avoid.map_or(Ok(panorama), |avoid| panorama.avoiding(avoid))
        })
    }
}

/// Has `$call` evaluate `$body` on its pool, with the scene's [`Panorama`] of whichever type.
macro_rules! with_panorama {
    ($py:expr, $scene:expr, $call:expr, |$panorama:ident, $progress:pat, $caller:pat_param| $body:expr) => {
        $crate::arrays::with_picture!($scene.pixels, |picture| {
            let open = $scene.opener(picture)?;
            $call.run_with_caller($py, |$progress, $caller| {
                let $panorama = &open()?;
                $body
            })
        })
    };
}
pub(crate) use with_panorama;
