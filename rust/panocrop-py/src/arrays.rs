//! NumPy arrays as the crate's pictures and grids, without copies. All must be C-contiguous.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyReadonlyArray2, PyReadonlyArray3};
use panocrop::{Grid, Image, Picture, Rect, Sample, Size, View};
use pyo3::prelude::*;

use crate::errors::raise;

pub type Mask<'py> = PyReadonlyArray2<'py, bool>;

/// A rectangle as Python passes it: x, y, width, height.
pub type Bounds = (usize, usize, usize, usize);

/// Height x width x channels, of any sample type.
#[derive(FromPyObject)]
pub enum Pixels<'py> {
    U8(PyReadonlyArray3<'py, u8>),
    U16(PyReadonlyArray3<'py, u16>),
    F32(PyReadonlyArray3<'py, f32>),
}

/// Evaluates `$body` with `$picture` bound to the [`Picture`] of whichever type `$pixels` holds.
macro_rules! with_picture {
    ($pixels:expr, |$picture:ident| $body:expr) => {
        with_picture!($pixels, $picture, $body, U8, U16, F32)
    };
    ($pixels:expr, $picture:ident, $body:expr, $($kind:ident),*) => {
        match &$pixels {$(
            $crate::arrays::Pixels::$kind(array) => {
                let $picture = $crate::arrays::picture(array)?;
                $body
            }
        )*}
    };
}
pub(crate) use with_picture;

pub fn picture<'a, T: Sample + Element>(
    array: &'a PyReadonlyArray3<'_, T>,
) -> PyResult<Picture<'a, T>> {
    let shape = array.shape();
    Picture::new(array.as_slice()?, Size::new(shape[1], shape[0]), shape[2]).map_err(raise)
}

pub fn view<'a, T: Element>(array: &'a PyReadonlyArray2<'_, T>) -> PyResult<View<'a, T>> {
    let shape = array.shape();
    View::new(array.as_slice()?, Size::new(shape[1], shape[0])).map_err(raise)
}

pub fn optional_view<'a, T: Element>(
    array: &'a Option<PyReadonlyArray2<'_, T>>,
) -> PyResult<Option<View<'a, T>>> {
    array.as_ref().map(view).transpose()
}

pub fn from_image<T: Sample + Element>(py: Python<'_>, image: Image<T>) -> PyResult<Py<PyAny>> {
    let shape = [image.size().height, image.size().width, image.channels()];
    Ok(PyArray1::from_vec(py, image.into_samples()).reshape(shape)?.into_any().unbind())
}

pub fn from_grid<T: Element>(py: Python<'_>, grid: Grid<T>) -> PyResult<Py<PyAny>> {
    let shape = [grid.size().height, grid.size().width];
    Ok(PyArray1::from_vec(py, grid.into_values()).reshape(shape)?.into_any().unbind())
}

pub fn rect((x, y, width, height): Bounds) -> Rect {
    Rect::new(x, y, width, height)
}

pub fn bounds(rect: Rect) -> Bounds {
    (rect.x, rect.y, rect.width, rect.height)
}
