//! `panocrop._core.gap`.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod gap {
    use panocrop::gap::{self, Border, Colour};
    use pyo3::prelude::*;

    use crate::arrays::{Mask, Pixels, from_grid, view, with_picture};
    use crate::call::Call;

    #[pymodule_export]
    const OPAQUE: f32 = gap::OPAQUE;

    /// The known pixels, the colour of the border, and whether its extent is in doubt.
    #[pyfunction]
    fn find(
        py: Python<'_>,
        call: &Call,
        pixels: Pixels<'_>,
        border: &str,
    ) -> PyResult<(Py<PyAny>, Option<&'static str>, bool)> {
        let border = match border {
            "auto" => Border::Auto,
            "black" => Border::Of(Colour::Black),
            "white" => Border::Of(Colour::White),
            _ => Border::None,
        };
        let gap = with_picture!(pixels, |picture| {
            call.run(py, |progress| gap::find(picture, border, progress))?
        });
        Ok((from_grid(py, gap.known)?, gap.colour.map(Colour::name), gap.doubtful))
    }

    #[pyfunction]
    fn grow(py: Python<'_>, call: &Call, known: Mask<'_>, radius: usize) -> PyResult<Py<PyAny>> {
        let known = view(&known)?;
        from_grid(py, call.run(py, |progress| gap::grow(known, radius, progress))?)
    }
}
