//! A mapping as `panocrop.mapping.Mapping` passes it, and `panocrop._core.carry`.

use numpy::PyReadonlyArray3;
use panocrop::{Error, Grid, Mesh, Size};
use pyo3::prelude::*;

use crate::arrays::{Bounds, Mask, from_grid, rect, view};
use crate::call::Call;
use crate::errors::raise;

#[derive(FromPyObject)]
pub struct Mapping<'py> {
    #[pyo3(from_py_with = four_numbers)]
    bounds: Bounds,
    mesh: Option<PyReadonlyArray3<'py, f64>>,
    size: (usize, usize),
}

fn four_numbers(area: &Bound<'_, PyAny>) -> PyResult<Bounds> {
    area.py().get_type::<pyo3::types::PyTuple>().call1((area,))?.extract()
}

impl Mapping<'_> {
    /// The mapping to an `input` of this size.
    pub fn native(&self, input: Size) -> PyResult<panocrop::Mapping> {
        let Some(mesh) = &self.mesh else { return Ok(panocrop::Mapping::Cut(rect(self.bounds))) };
        let mesh = mesh.as_array();
        let (rows, columns, 2) = mesh.dim() else {
            return Err(raise(Error::Invalid("a mesh is rows x columns x 2".into())));
        };
        let corners = mesh.rows().into_iter().map(|corner| (corner[0], corner[1])).collect();
        Grid::from_values(corners, Size::new(columns, rows))
            .and_then(|corners| Mesh::new(corners, Size::new(self.size.0, self.size.1), input))
            .map(panocrop::Mapping::Mesh)
            .map_err(raise)
    }
}

/// A mask of the input as the result shows it.
#[pyfunction]
pub fn carry(
    py: Python<'_>,
    mapping: Mapping<'_>,
    mask: Mask<'_>,
    call: &Call,
) -> PyResult<Py<PyAny>> {
    let mask = view(&mask)?;
    let mapping = mapping.native(mask.size())?;
    from_grid(py, call.run(py, |_| Ok(mapping.carry(mask)))?)
}
