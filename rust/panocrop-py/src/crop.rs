//! A crop as Python holds it, and `panocrop._core.crop`.

use panocrop::crop::Point;
use panocrop::{Area, Frame};
use pyo3::prelude::*;

/// A [`panocrop::crop::Crop`], as a dictionary in the input's pixels.
#[derive(IntoPyObject)]
pub struct Crop {
    bounds: Area,
    outline: Vec<Point>,
    size: (usize, usize),
    mesh: Option<Vec<Vec<Point>>>,
    angle: Option<f64>,
    conservative: Area,
    input_size: (usize, usize),
    known_kept: f64,
    filled_share: f64,
    mean_quality: f64,
    min_quality: f64,
    meets_quality: bool,
}

impl Crop {
    pub fn new(crop: panocrop::crop::Crop, frame: Frame) -> Self {
        let points = |points: &[Point]| points.iter().map(|&at| frame.point_to_input(at)).collect();
        let size = crop.mapping().size();
        Self {
            bounds: frame.to_input(crop.bounds),
            size: (size.width, size.height),
            mesh: crop.mesh.map(|mesh| mesh.corners().rows().map(points).collect()),
            angle: crop.angle,
            outline: points(crop.outline.corners()),
            conservative: frame.to_input(crop.conservative),
            input_size: (frame.input.width, frame.input.height),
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
    use panocrop::{Frame, Rect, crop};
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
        mut options: Options<'_>,
        wrap: bool,
        call: &Call,
    ) -> PyResult<Crop> {
        let (known, quality) = (view(&known)?, view(&quality)?);
        let frame = Frame::of(known.size());
        let options = crop::CropOptions { wrap, ..options.native(frame)?.crop };
        let crop = call.run(py, |progress| crop::best_crop(known, quality, &options, progress))?;
        Ok(Crop::new(crop, frame))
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
