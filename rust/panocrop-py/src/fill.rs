//! `panocrop._core.fill`.

use std::sync::Arc;

use panocrop::{FillOptions, PatchMatch, Smooth};
use pyo3::prelude::*;

use crate::arrays::{Bounds, from_image, rect, with_picture};
use crate::call::Call;
use crate::errors::raise;
use crate::panorama::Scene;
use crate::plugin::Plugin;

/// The crate's own fillers.
#[pyclass(frozen, eq, from_py_object, module = "panocrop._core")]
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    PatchMatch,
    Paper,
    UnrestrictedPaper,
    Smooth,
}

/// Fills `area` with an [`Engine`], or with a Python function (see [`Plugin`]).
#[pyfunction]
pub fn fill(
    scene: Scene<'_>,
    area: Bounds,
    filler: Bound<'_, PyAny>,
    effort: &str,
    seed: u64,
    call: &Call,
) -> PyResult<Py<PyAny>> {
    let (py, area, engine) = (filler.py(), rect(area), filler.extract::<Engine>().ok());
    let options = FillOptions { effort: effort.parse().map_err(raise)?, seed };
    let function = Arc::new(filler.unbind());
    with_picture!(scene.pixels, |picture| {
        let open = scene.opener(picture)?;
        let image = call.run_with_caller(py, |progress, caller| {
            let panorama = open()?;
            let patches = |filler| panocrop::fill(&panorama, area, &filler, options, progress);
            match engine {
                Some(Engine::PatchMatch) => patches(PatchMatch::default()),
                Some(Engine::Paper) => patches(PatchMatch::paper()),
                Some(Engine::UnrestrictedPaper) => patches(PatchMatch::paper().unrestricted()),
                Some(Engine::Smooth) => panocrop::fill(&panorama, area, &Smooth, options, progress),
                None => {
                    let plugin = Plugin { function: &function, caller };
                    panocrop::fill(&panorama, area, &plugin, options, progress)
                }
            }
        })?;
        from_image(py, image)
    })
}
