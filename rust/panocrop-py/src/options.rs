//! The crate's options, from the dictionary that `panocrop.values.options.settled` makes.

use numpy::PyReadonlyArray2;
use panocrop::crop::{CropOptions, Ellipse, LShape, Polygon, Rectangle, Shape, TShape, Trapezoid};
use panocrop::{Error, FillOptions, Rect};
use pyo3::prelude::*;

use crate::arrays::optional_view;
use crate::errors::raise;
use crate::plain::Plain;

/// The crate reads its plain options by name. This holds those that it only borrows.
pub struct Options<'py> {
    crop: CropOptions<'static>,
    pub fill: FillOptions,
    shape: Box<dyn Shape>,
    keep: Vec<Rect>,
    importance: Option<PyReadonlyArray2<'py, f32>>,
}

impl<'py> FromPyObject<'_, 'py> for Options<'py> {
    type Error = PyErr;

    fn extract(options: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let name: String = options.get_item("shape")?.extract()?;
        Ok(Self {
            crop: options.extract::<Plain<_>>()?.0,
            fill: options.extract::<Plain<_>>()?.0,
            shape: shape(&name, options.get_item("sides")?.extract()?).map_err(raise)?,
            keep: options.get_item("keep")?.extract::<Plain<_>>()?.0,
            importance: options.get_item("importance")?.extract()?,
        })
    }
}

impl Options<'_> {
    pub fn native(&self) -> PyResult<panocrop::Options<'_>> {
        let importance = optional_view(&self.importance)?;
        let crop = CropOptions { shape: &*self.shape, keep: &self.keep, importance, ..self.crop };
        Ok(panocrop::Options { crop, fill: self.fill })
    }
}

fn shape(name: &str, sides: usize) -> panocrop::Result<Box<dyn Shape>> {
    Ok(match name {
        "rectangle" => Box::new(Rectangle),
        "trapezoid" => Box::new(Trapezoid),
        "polygon" => Box::new(Polygon::new(sides)?),
        "ellipse" => Box::new(Ellipse),
        "t" => Box::new(TShape),
        "l" => Box::new(LShape),
        _ => Err(Error::Invalid(format!("the core has no shape {name:?}")))?,
    })
}

/// Refuses what no picture could meet.
#[pyfunction]
pub fn check_options(options: Options<'_>, border: &str) -> PyResult<()> {
    border.parse::<panocrop::gap::Border>().map_err(raise)?;
    options.native()?.crop.check_ranges().map_err(raise)
}
