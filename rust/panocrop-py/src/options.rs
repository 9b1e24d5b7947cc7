//! The crate's options, from the dictionary that `panocrop.values.options.settled` makes.

use numpy::PyReadonlyArray2;
use panocrop::crop::{CropOptions, Ellipse, LShape, Polygon, Rectangle, Shape, TShape, Trapezoid};
use panocrop::{Area, Error, Extend, FillOptions, Frame, Rect};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::optional_view;
use crate::errors::raise;
use crate::plain::Plain;

/// The crate reads its plain options by name. This holds those that it only borrows, and the
/// areas, which are in the input's pixels.
pub struct Options<'py> {
    crop: CropOptions<'static>,
    pub fill: FillOptions,
    shape: Box<dyn Shape>,
    keep: Vec<Area>,
    fixed: Option<Area>,
    /// The areas to keep, once they are in the frame's pixels.
    placed: Vec<Rect>,
    importance: Option<PyReadonlyArray2<'py, f32>>,
}

impl<'py> FromPyObject<'_, 'py> for Options<'py> {
    type Error = PyErr;

    fn extract(options: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let name: String = options.get_item("shape")?.extract()?;
        let plain = options.cast::<PyDict>()?.copy()?;
        plain.del_item("crop")?;
        Ok(Self {
            crop: plain.extract::<Plain<_>>()?.0,
            fixed: options.get_item("crop")?.extract()?,
            placed: Vec::new(),
            fill: options.extract::<Plain<_>>()?.0,
            shape: shape(&name, options.get_item("sides")?.extract()?).map_err(raise)?,
            keep: options.get_item("keep")?.extract::<Plain<_>>()?.0,
            importance: options.get_item("importance")?.extract()?,
        })
    }
}

impl Options<'_> {
    pub fn native(&mut self, frame: Frame) -> PyResult<panocrop::Options<'_>> {
        let placed = |name, area| frame.rect(name, area).map_err(raise);
        self.placed =
            self.keep.iter().map(|&area| placed("keep", area)).collect::<PyResult<_>>()?;
        let fixed = self.fixed.map(|area| placed("the crop", area)).transpose()?;
        let (shape, importance) = (&*self.shape, optional_view(&self.importance)?);
        let crop = CropOptions { shape, keep: &self.placed, fixed, importance, ..self.crop };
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
pub fn check_options(options: &Bound<'_, PyAny>) -> PyResult<()> {
    let border: String = options.get_item("border")?.extract()?;
    border.parse::<panocrop::gap::Border>().map_err(raise)?;
    options.extract::<Plain<Extend>>()?.0.check().map_err(raise)?;
    let Options { crop, shape, fixed, .. } = options.extract()?;
    // Without a picture, it matters only whether a crop is given.
    let fixed = fixed.map(|_| Rect::default());
    CropOptions { shape: &*shape, fixed, ..crop }.check_ranges().map_err(raise)
}
