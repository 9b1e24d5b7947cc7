//! `panocrop.Mapping`.

use numpy::prelude::*;
use numpy::{AllowTypeChange, PyArray1, PyArrayLike2, PyArrayLike3, PyArrayLikeDyn};
use panocrop::{Error, Grid, Mesh, Rect, Size};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{Array, Mask, Pixels, view, with_picture};
use crate::call::Call;
use crate::errors::raise;
use crate::plain::Plain;

/// A width and a height.
type Sides = (usize, usize);

/// The way from a result's pixels to the input's. Masks, tags and previews go through it.
#[pyclass(frozen, module = "panocrop")]
pub struct Mapping {
    pub native: panocrop::Mapping,
    input: Sides,
    threads: Option<usize>,
}

impl Mapping {
    pub fn wrapping(native: panocrop::Mapping, input: Size, call: &Call) -> Self {
        Self { native, input: (input.width, input.height), threads: call.threads }
    }

    /// Runs `work` on a mask of the input.
    fn with_mask(
        &self,
        mask: &Mask<'_>,
        work: impl FnOnce(panocrop::View<'_, bool>) -> Grid<bool> + Send,
    ) -> PyResult<Array> {
        let (py, mask) = (mask.py(), view(mask)?);
        let (found, expected) = (mask.size(), Size::new(self.input.0, self.input.1));
        if !found.frame().contains(expected.frame()) {
            return Err(raise(Error::SizeMismatch { what: "mask", found, expected }));
        }
        Call::new(self.threads, None).run(py, |_| Ok(work(mask).into()))
    }
}

#[pymethods]
impl Mapping {
    #[new]
    #[pyo3(signature = (bounds, input, mesh=None, size=None, threads=None))]
    fn new(
        bounds: Plain<Rect>,
        input: Sides,
        mesh: Option<PyArrayLike3<'_, f64, AllowTypeChange>>,
        size: Option<Sides>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let (frame, area) = (Size::new(input.0, input.1), bounds.0);
        let native = match mesh.as_ref().map(|mesh| mesh.as_array()).zip(size) {
            Some((mesh, (width, height))) if mesh.dim().2 == 2 => {
                let corners = mesh.rows().into_iter().map(|at| (at[0], at[1])).collect();
                Grid::from_values(corners, Size::new(mesh.dim().1, mesh.dim().0))
                    .and_then(|corners| Mesh::new(corners, Size::new(width, height), frame))
                    .map(panocrop::Mapping::Mesh)
            }
            Some(_) => Err(Error::Invalid("a mesh is rows x columns x 2".into())),
            None if frame.frame().contains(area) => Ok(panocrop::Mapping::Cut(area)),
            None => Err(Error::Invalid(format!("the area {area} is not inside {frame}"))),
        };
        Ok(Self { native: native.map_err(raise)?, input, threads })
    }

    /// The mapping of a `Crop`, or of any rectangle.
    #[staticmethod]
    fn of(crop: &Bound<'_, PyAny>) -> PyResult<Self> {
        let bounds: Plain<Rect> = crop.py().get_type::<PyTuple>().call1((crop,))?.extract()?;
        // A crop does not say how far its input goes on.
        let input = (bounds.0.right(), bounds.0.bottom());
        let mesh = crop.getattr_opt("mesh")?.map(|mesh| mesh.extract()).transpose()?.flatten();
        let size = crop.getattr_opt("size")?.map(|size| size.extract()).transpose()?;
        Self::new(bounds, input, mesh, size, None)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let bounds = Plain(self.native.bounds());
        (bounds, self.input, self.mesh(py)?, self.size(), self.threads).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!("<Mapping of {} to {}>", self.native.size(), self.native.bounds())
    }

    /// The part of the input that the result shows: pixel for pixel, unless there is a mesh.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let Rect { x, y, width, height } = self.native.bounds();
        py.import("panocrop")?.call_method1("Rect", (x, y, width, height))
    }

    /// The result's width and height.
    #[getter]
    fn size(&self) -> Sides {
        (self.native.size().width, self.native.size().height)
    }

    /// Rows x columns x 2: the x and y in the input of each corner of a regular grid on the result.
    /// Between the corners it is bilinear. None unless the result is warped or turned.
    #[getter]
    fn mesh<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let panocrop::Mapping::Mesh(mesh) = &self.native else { return Ok(None) };
        let Size { width, height } = mesh.corners().size();
        let values = mesh.corners().rows().flatten().flat_map(|&(x, y)| [x, y]);
        Ok(Some(PyArray1::from_iter(py, values).reshape([height, width, 2])?.into_any()))
    }

    /// Where a point of the result lies in the input, or each of an array of points.
    ///
    /// Whole numbers are the corners of pixels, so a pixel's centre is at its index plus 0.5.
    fn to_input<'py>(
        &self,
        x: &Bound<'py, PyAny>,
        y: &Bound<'py, PyAny>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let py = x.py();
        let both = py.import("numpy")?.call_method1("broadcast_arrays", (x, y))?;
        let [x, y]: [PyArrayLikeDyn<'_, f64, AllowTypeChange>; 2] = both.extract()?;
        let (mut x, mut y) = (x.as_array().to_owned(), y.as_array().to_owned());
        x.iter_mut().zip(&mut y).for_each(|(x, y)| (*x, *y) = self.native.to_input((*x, *y)));
        // To index with nothing makes a number of an array without axes.
        Ok((x.into_pyarray(py).get_item(())?, y.into_pyarray(py).get_item(())?))
    }

    /// A mask of the input as the result shows it. What lies beyond the input is false.
    fn carry(&self, mask: PyArrayLike2<'_, bool, AllowTypeChange>) -> PyResult<Array> {
        let mask = mask.py().import("numpy")?.call_method1("ascontiguousarray", (&**mask,))?;
        self.with_mask(&mask.extract()?, |mask| self.native.carry(mask))
    }

    /// Where the `result` was made up: it shows something there, and the input was not `known`.
    fn filled(&self, result: Pixels<'_>, known: Mask<'_>) -> PyResult<Array> {
        with_picture!(result, |result| {
            let (found, expected) = (result.size(), self.native.size());
            if found != expected {
                return Err(raise(Error::SizeMismatch { what: "result", found, expected }));
            }
            self.with_mask(&known, |known| self.native.filled(result, known))
        })
    }
}
