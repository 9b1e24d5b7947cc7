//! A crop as Python holds it, and `panocrop._core.crop`.

use panocrop::Rect;
use panocrop::crop::Point;
use pyo3::prelude::*;

use crate::plain::Plain;

/// A [`panocrop::crop::Crop`], as a dictionary.
#[derive(IntoPyObject)]
pub struct Crop {
    bounds: Plain<Rect>,
    outline: Vec<Point>,
    size: (usize, usize),
    mesh: Option<Vec<Vec<Point>>>,
    angle: Option<f64>,
    conservative: Plain<Rect>,
    known_kept: f64,
    filled_share: f64,
    mean_quality: f64,
    min_quality: f64,
    meets_quality: bool,
}

impl From<panocrop::crop::Crop> for Crop {
    fn from(crop: panocrop::crop::Crop) -> Self {
        let size = crop.mapping().size();
        Self {
            bounds: Plain(crop.bounds),
            size: (size.width, size.height),
            mesh: crop.mesh.map(|mesh| mesh.corners().rows().map(Vec::from).collect()),
            angle: crop.angle,
            outline: crop.outline.corners().to_vec(),
            conservative: Plain(crop.conservative),
            known_kept: crop.known_kept,
            filled_share: crop.filled_share,
            mean_quality: crop.mean_quality,
            min_quality: crop.min_quality,
            meets_quality: crop.meets_quality,
        }
    }
}

#[pymodule(submodule)]
pub mod crop {
    use numpy::PyReadonlyArray2;
    use panocrop::{Rect, crop};
    use pyo3::prelude::*;

    use super::Crop;
    use crate::arrays::{Mask, view};
    use crate::call::Call;
    use crate::options::Options;
    use crate::plain::Plain;

    #[pymodule_export]
    const PAPER_MIN_QUALITY: f64 = crop::PAPER_MIN_QUALITY;

    #[pyfunction]
    fn best_crop(
        py: Python<'_>,
        known: Mask<'_>,
        quality: PyReadonlyArray2<'_, f32>,
        options: Options<'_>,
        wrap: bool,
        call: &Call,
    ) -> PyResult<Crop> {
        let (known, quality) = (view(&known)?, view(&quality)?);
        let options = crop::CropOptions { wrap, ..options.native()?.crop };
        call.run(py, |progress| crop::best_crop(known, quality, &options, progress)).map(Crop::from)
    }

    #[pyfunction]
    fn conservative(
        py: Python<'_>,
        known: Mask<'_>,
        wrap: bool,
        call: &Call,
    ) -> PyResult<Plain<Rect>> {
        let known = view(&known)?;
        let find = if wrap { crop::conservative_band } else { crop::conservative_crop };
        call.run(py, |_| find(known)).map(Plain)
    }
}
