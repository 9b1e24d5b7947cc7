//! `panocrop._core.gap`.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod gap {
    use pyo3::prelude::*;

    use crate::arrays::{Mask, Pixels, from_grid, view, with_picture};
    use crate::call::Call;

    #[pymodule_export]
    const OPAQUE: f32 = panocrop::gap::OPAQUE;

    #[pyfunction]
    fn opaque(py: Python<'_>, call: &Call, pixels: Pixels<'_>) -> PyResult<Py<PyAny>> {
        with_picture!(pixels, |picture| {
            let known = call.run(py, |_| {
                let mut known = panocrop::gap::opaque(picture);
                panocrop::gap::finite(picture, &mut known);
                Ok(known)
            })?;
            from_grid(py, known)
        })
    }

    #[pyfunction]
    fn grow(py: Python<'_>, call: &Call, known: Mask<'_>, radius: usize) -> PyResult<Py<PyAny>> {
        let known = view(&known)?;
        from_grid(py, call.run(py, |progress| panocrop::gap::grow(known, radius, progress))?)
    }
}
