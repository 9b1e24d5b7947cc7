//! NumPy arrays as the crate's pictures and grids, without copies. All must be C-contiguous.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyReadonlyArray2, PyReadonlyArray3};
use panocrop::{Grid, Image, Picture, Sample, Size, View};
use pyo3::prelude::*;

use crate::errors::raise;

pub type Mask<'py> = PyReadonlyArray2<'py, bool>;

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
        $crate::arrays::with_picture!($pixels, $picture, $body, U8, U16, F32)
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

/// The crate's picture or grid, of any type, on its way to become an array.
pub struct Array(Box<Conversion>);

type Conversion = dyn FnOnce(Python<'_>) -> PyResult<Bound<'_, PyAny>> + Send;

impl Array {
    fn new<T: Element + 'static>(values: Vec<T>, shape: Vec<usize>) -> Self {
        Self(Box::new(|py| Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any())))
    }
}

impl<T: Sample + Element> From<Image<T>> for Array {
    fn from(image: Image<T>) -> Self {
        let shape = vec![image.size().height, image.size().width, image.channels()];
        Self::new(image.into_samples(), shape)
    }
}

impl<T: Element + 'static> From<Grid<T>> for Array {
    fn from(grid: Grid<T>) -> Self {
        let shape = vec![grid.size().height, grid.size().width];
        Self::new(grid.into_values(), shape)
    }
}

impl<'py> IntoPyObject<'py> for Array {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.0(py)
    }
}
