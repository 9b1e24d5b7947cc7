//! A crop and its options as Python holds them, and `panocrop._core.crop`.

use numpy::PyReadonlyArray2;
use panocrop::crop::{Ellipse, LShape, Point, Polygon, Rectangle, Shape, TShape, Trapezoid};
use panocrop::{Error, Rect};
use pyo3::prelude::*;

use crate::arrays::{Bounds, bounds, optional_view, rect};
use crate::errors::raise;

/// `panocrop.options.CropOptions`.
#[derive(FromPyObject)]
pub struct CropOptions<'py> {
    min_quality: Option<f64>,
    veto: Option<f64>,
    aspect: Option<f64>,
    #[pyo3(attribute("shape_and_sides"), from_py_with = shape)]
    shape: panocrop::Result<Box<dyn Shape>>,
    #[pyo3(from_py_with = areas)]
    keep: Vec<Rect>,
    importance: Option<PyReadonlyArray2<'py, f32>>,
    crop: Option<Bounds>,
    warp: f64,
    rotate: f64,
    straighten: bool,
}

impl CropOptions<'_> {
    pub fn native(&self) -> PyResult<panocrop::crop::CropOptions<'_>> {
        Ok(panocrop::crop::CropOptions {
            min_quality: self.min_quality,
            veto: self.veto,
            aspect: self.aspect,
            shape: self.shape.as_deref().map_err(|error| raise(error.clone()))?,
            keep: &self.keep,
            importance: optional_view(&self.importance)?,
            fixed: self.crop.map(rect),
            warp: self.warp,
            rotate: self.rotate,
            straighten: self.straighten,
            ..Default::default()
        })
    }
}

/// A wrong shape is kept as a value: an error here would reach Python inside a `TypeError`.
fn shape(name_and_sides: &Bound<'_, PyAny>) -> PyResult<panocrop::Result<Box<dyn Shape>>> {
    let (name, sides): (String, usize) = name_and_sides.extract()?;
    Ok(named_shape(&name, sides))
}

fn named_shape(name: &str, sides: usize) -> panocrop::Result<Box<dyn Shape>> {
    Ok(match name {
        "rectangle" => Box::new(Rectangle),
        "trapezoid" => Box::new(Trapezoid),
        "polygon" => Box::new(Polygon::new(sides)?),
        "ellipse" => Box::new(Ellipse),
        "t" => Box::new(TShape),
        "l" => Box::new(LShape),
        _ => Err(Error::Invalid(format!(
            "shape is {name:?}; use rectangle, trapezoid, polygon, ellipse, t or l"
        )))?,
    })
}

fn areas(areas: &Bound<'_, PyAny>) -> PyResult<Vec<Rect>> {
    Ok(areas.extract::<Vec<Bounds>>()?.into_iter().map(rect).collect())
}

/// A [`panocrop::crop::Crop`], as a dictionary.
#[derive(IntoPyObject)]
pub struct Crop {
    bounds: Bounds,
    outline: Vec<Point>,
    size: (usize, usize),
    mesh: Option<Vec<Vec<Point>>>,
    angle: Option<f64>,
    conservative: Bounds,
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
            bounds: bounds(crop.bounds),
            size: (size.width, size.height),
            mesh: crop.mesh.map(|mesh| mesh.corners().rows().map(Vec::from).collect()),
            angle: crop.angle,
            outline: crop.outline.corners().to_vec(),
            conservative: bounds(crop.conservative),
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
    use panocrop::crop;
    use pyo3::prelude::*;

    use super::{Crop, CropOptions};
    use crate::arrays::{Bounds, Mask, bounds, view};
    use crate::call::Call;
    use crate::errors::raise;

    #[pymodule_export]
    const PAPER_MIN_QUALITY: f64 = crop::PAPER_MIN_QUALITY;

    #[pyfunction]
    fn check_ranges(options: CropOptions<'_>) -> PyResult<()> {
        options.native()?.check_ranges().map_err(raise)
    }

    #[pyfunction]
    fn best_crop(
        py: Python<'_>,
        known: Mask<'_>,
        quality: PyReadonlyArray2<'_, f32>,
        options: CropOptions<'_>,
        wrap: bool,
        call: &Call,
    ) -> PyResult<Crop> {
        let (known, quality) = (view(&known)?, view(&quality)?);
        let options = crop::CropOptions { wrap, ..options.native()? };
        call.run(py, |progress| crop::best_crop(known, quality, &options, progress)).map(Crop::from)
    }

    #[pyfunction]
    fn conservative(py: Python<'_>, known: Mask<'_>, wrap: bool, call: &Call) -> PyResult<Bounds> {
        let known = view(&known)?;
        let find = if wrap { crop::conservative_band } else { crop::conservative_crop };
        call.run(py, |_| find(known)).map(bounds)
    }
}
