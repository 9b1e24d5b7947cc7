//! `panocrop._core.gap`: the state of each pixel, masks, and the projection.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod gap {
    use panocrop::gap::{self, Border};
    use panocrop::{OwnGap, Projection, Size};
    use pyo3::prelude::*;

    use crate::arrays::{Mask, Pixels, from_grid, optional_view, with_picture};
    use crate::call::Call;
    use crate::errors::raise;
    use crate::scene::{projection, projection_name};

    #[pymodule_export]
    const OPAQUE: f32 = gap::OPAQUE;

    /// The gap's share of `panocrop.options.SceneOptions`, once its masks are arrays of bools.
    #[derive(FromPyObject)]
    struct GapOptions<'py> {
        known: Option<Mask<'py>>,
        missing: Option<Mask<'py>>,
        border: String,
        grow: usize,
        no_fill: Option<Mask<'py>>,
    }

    /// The known pixels, those to leave, and the notes.
    type States = (Py<PyAny>, Option<Py<PyAny>>, Vec<String>);

    #[pyfunction]
    fn settle(
        py: Python<'_>,
        pixels: Pixels<'_>,
        options: GapOptions<'_>,
        leave_own_gap: bool,
        call: &Call,
    ) -> PyResult<States> {
        let known = optional_view(&options.known)?.map(panocrop::Mask::Known);
        let options = panocrop::GapOptions {
            mask: known.or(optional_view(&options.missing)?.map(panocrop::Mask::Missing)),
            own_gap: if leave_own_gap { OwnGap::Leave } else { OwnGap::Finish },
            border: options.border.parse().map_err(raise)?,
            grow: options.grow,
            no_fill: optional_view(&options.no_fill)?,
        };
        let states = with_picture!(pixels, |picture| {
            call.run(py, |progress| panocrop::States::settle(picture, &options, progress))?
        });
        let leave = states.leave.map(|leave| from_grid(py, leave)).transpose()?;
        let notes = states.notes.iter().map(ToString::to_string).collect();
        Ok((from_grid(py, states.known)?, leave, notes))
    }

    #[pyfunction]
    fn check_border(text: &str) -> PyResult<()> {
        text.parse::<Border>().map(drop).map_err(raise)
    }

    #[pyfunction]
    fn marked(py: Python<'_>, mask: Pixels<'_>, call: &Call) -> PyResult<Py<PyAny>> {
        with_picture!(mask, |mask| from_grid(py, call.run(py, |_| Ok(gap::marked(mask)))?))
    }

    #[pyfunction]
    fn infer_projection(
        wrap: Option<bool>,
        stated: Option<&str>,
        size: (usize, usize),
    ) -> PyResult<&'static str> {
        let stated = stated.map(projection).transpose()?;
        Ok(projection_name(Projection::infer(wrap, stated, Size::new(size.1, size.0))))
    }
}
