//! `panocrop.Mapping`.

use numpy::prelude::*;
use numpy::{AllowTypeChange, PyArray1, PyArrayLike2, PyArrayLike3, PyArrayLikeDyn};
use panocrop::{Area, Error, Frame, Grid, Mesh, Rect, Size};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{Array, Pixels, view, with_picture};
use crate::call::Call;
use crate::errors::raise;

/// A width and a height.
type Sides = (usize, usize);

/// A mask of any type and layout.
type AnyMask<'py> = PyArrayLike2<'py, bool, AllowTypeChange>;

/// The way from a result's pixels to the input's. Masks, tags and previews go through it.
#[pyclass(frozen, module = "panocrop")]
pub struct Mapping {
    /// It leads to the frame, which may be more than the input.
    pub native: panocrop::Mapping,
    frame: Frame,
    threads: Option<usize>,
}

impl Mapping {
    pub fn wrapping(native: panocrop::Mapping, frame: Frame, call: &Call) -> Self {
        Self { native, frame, threads: call.threads }
    }

    /// Runs `work` on a mask of the input.
    fn with_mask(
        &self,
        mask: &AnyMask<'_>,
        work: impl FnOnce(panocrop::View<'_, bool>) -> Grid<bool> + Send,
    ) -> PyResult<Array> {
        let py = mask.py();
        let mask = py.import("numpy")?.call_method1("ascontiguousarray", (&***mask,))?.extract()?;
        let mask = view(&mask)?;
        let (found, expected) = (mask.size(), self.frame.input.size());
        if !found.frame().contains(expected.frame()) {
            return Err(raise(Error::SizeMismatch { what: "mask", found, expected }));
        }
        let Frame { size, input } = self.frame;
        Call::new(self.threads, None).run(py, |_| {
            let padded = || mask.part(expected.frame()).padded(size, input);
            let padded = self.frame.is_extended().then(padded);
            Ok(work(padded.as_ref().map_or(mask, Grid::view)).into())
        })
    }
}

/// One past the last column and the last row of an area, or 0 if that is before the input.
fn ends((x, y, width, height): Area) -> Sides {
    (width.saturating_add_signed(x as isize), height.saturating_add_signed(y as isize))
}

/// The least frame that holds an `input` and an `area`.
fn around(input: Sides, area: Area) -> Frame {
    let [left, top] = [area.0, area.1].map(|at| at.min(0).unsigned_abs() as usize);
    let (right, bottom) = ends(area);
    let (width, height) = (right.max(input.0), bottom.max(input.1));
    let size = Size::new(width.saturating_add(left), height.saturating_add(top));
    Frame { size, input: Rect::new(left, top, input.0, input.1) }
}

#[pymethods]
impl Mapping {
    #[new]
    #[pyo3(signature = (bounds, input, mesh=None, size=None, threads=None, frame=None))]
    fn new(
        bounds: Area,
        input: Sides,
        mesh: Option<PyArrayLike3<'_, f64, AllowTypeChange>>,
        size: Option<Sides>,
        threads: Option<usize>,
        frame: Option<Area>,
    ) -> PyResult<Self> {
        let frame = around(input, frame.unwrap_or_default());
        let native = match mesh.as_ref().map(|mesh| mesh.as_array()).zip(size) {
            Some((mesh, (width, height))) if mesh.dim().2 == 2 => {
                let corners =
                    mesh.rows().into_iter().map(|at| frame.point_from_input((at[0], at[1])));
                Grid::from_values(corners.collect(), Size::new(mesh.dim().1, mesh.dim().0))
                    .and_then(|corners| Mesh::new(corners, Size::new(width, height), frame.size))
                    .map(panocrop::Mapping::Mesh)
            }
            Some(_) => Err(Error::Invalid("a mesh is rows x columns x 2".into())),
            None => frame.rect("the area", bounds).map(panocrop::Mapping::Cut),
        };
        Ok(Self { native: native.map_err(raise)?, frame, threads })
    }

    /// The mapping of a `Crop`, or of any rectangle.
    #[staticmethod]
    fn of(crop: &Bound<'_, PyAny>) -> PyResult<Self> {
        let bounds: Area = crop.py().get_type::<PyTuple>().call1((crop,))?.extract()?;
        let input = crop.getattr_opt("input_size")?.map(|size| size.extract()).transpose()?;
        // A bare rectangle does not say how far its input goes on.
        let input = input.flatten().unwrap_or_else(|| ends(bounds));
        let mesh = crop.getattr_opt("mesh")?.map(|mesh| mesh.extract()).transpose()?.flatten();
        let size = crop.getattr_opt("size")?.map(|size| size.extract()).transpose()?;
        Self::new(bounds, input, mesh, size, None, Some(bounds))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (bounds, input) = (self.frame.to_input(self.native.bounds()), self.frame.input);
        let (input, frame) = ((input.width, input.height), self.frame.area());
        (bounds, input, self.mesh(py)?, self.size(), self.threads, frame).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        let (x, y, width, height) = self.frame.to_input(self.native.bounds());
        format!("<Mapping of {} to {x},{y},{width},{height}>", self.native.size())
    }

    /// The part of the input that the result shows: pixel for pixel, unless there is a mesh. It
    /// reaches beyond an input that was extended.
    #[getter]
    fn bounds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("panocrop")?.call_method1("Rect", self.frame.to_input(self.native.bounds()))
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
        let corners = mesh.corners().rows().flatten().map(|&at| self.frame.point_to_input(at));
        let values = corners.flat_map(|(x, y)| [x, y]);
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
        for (x, y) in x.iter_mut().zip(&mut y) {
            (*x, *y) = self.frame.point_to_input(self.native.to_input((*x, *y)));
        }
        // To index with nothing makes a number of an array without axes.
        Ok((x.into_pyarray(py).get_item(())?, y.into_pyarray(py).get_item(())?))
    }

    /// A mask of the input as the result shows it. What lies beyond the input is false.
    fn carry(&self, mask: AnyMask<'_>) -> PyResult<Array> {
        self.with_mask(&mask, |mask| self.native.carry(mask))
    }

    /// Where the `result` was made up: it shows something there, and the input was not `known`.
    fn filled(&self, result: Pixels<'_>, known: AnyMask<'_>) -> PyResult<Array> {
        with_picture!(result, |result| {
            let (found, expected) = (result.size(), self.native.size());
            if found != expected {
                return Err(raise(Error::SizeMismatch { what: "result", found, expected }));
            }
            self.with_mask(&known, |known| self.native.filled(result, known))
        })
    }
}
