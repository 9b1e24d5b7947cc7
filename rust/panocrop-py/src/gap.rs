//! `panocrop._core.gap`: the state of each pixel, masks, the exposure and the projection.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod gap {
    use numpy::PyReadonlyArray2;
    use panocrop::{Exposure, GapOptions, OwnGap, Projection, Size, States, gap};
    use pyo3::prelude::*;

    use crate::arrays::{Array, Mask, Pixels, optional_view, view, with_picture};
    use crate::call::Call;
    use crate::notes::{Note, notes};
    use crate::plain::Plain;

    #[pymodule_export]
    const OPAQUE: f32 = gap::OPAQUE;

    /// The options that are masks, once they are arrays of bools.
    #[derive(FromPyObject)]
    #[pyo3(from_item_all)]
    struct Masks<'py> {
        known: Option<Mask<'py>>,
        missing: Option<Mask<'py>>,
        no_fill: Option<Mask<'py>>,
    }

    /// The known pixels, those to leave, each border's colour and share, and the notes.
    type Settled = (Array, Option<Array>, Vec<(String, f64)>, Vec<Note>);

    #[pyfunction]
    fn settle(
        pixels: Pixels<'_>,
        options: &Bound<'_, PyAny>,
        leave_own_gap: bool,
        call: &Call,
    ) -> PyResult<Settled> {
        let (py, masks): (_, Masks<'_>) = (options.py(), options.extract()?);
        let known = optional_view(&masks.known)?.map(panocrop::Mask::Known);
        let options = GapOptions {
            mask: known.or(optional_view(&masks.missing)?.map(panocrop::Mask::Missing)),
            own_gap: if leave_own_gap { OwnGap::Leave } else { OwnGap::Finish },
            no_fill: optional_view(&masks.no_fill)?,
            ..options.extract::<Plain<_>>()?.0
        };
        let states = with_picture!(pixels, |picture| {
            call.run(py, |progress| States::settle(picture, &options, progress))?
        });
        let borders = states.borders.iter().map(|taken| (taken.colour.to_string(), taken.share));
        Ok((
            states.known.into(),
            states.leave.map(Array::from),
            borders.collect(),
            notes(&states.notes),
        ))
    }

    #[derive(IntoPyObject)]
    struct Suspect {
        colour: String,
        known: Array,
        share: f32,
        evidence: gap::Evidence,
        log_odds: f64,
        verdict: Plain<gap::Verdict>,
    }

    #[pyfunction]
    fn suspects(py: Python<'_>, pixels: Pixels<'_>, call: &Call) -> PyResult<Vec<Suspect>> {
        let found =
            with_picture!(pixels, |picture| call.run(py, |_| Ok(gap::suspects(picture)))?);
        let convert =
            |gap::Suspect { colour, known, share, evidence, log_odds, verdict, .. }| {
                let (colour, known, verdict) = (colour.to_string(), known.into(), Plain(verdict));
                Suspect { colour, known, share, evidence, log_odds, verdict }
            };
        Ok(found.into_iter().map(convert).collect())
    }

    #[pyfunction]
    fn marked(py: Python<'_>, mask: Pixels<'_>, call: &Call) -> PyResult<Array> {
        with_picture!(mask, |mask| call.run(py, |_| Ok(gap::marked(mask).into())))
    }

    /// The exposure of the `known` pixels, which has the picture's size, or else of the opaque ones.
    #[pyfunction]
    #[pyo3(signature = (pixels, known=None))]
    fn exposure(pixels: Pixels<'_>, known: Option<Mask<'_>>) -> PyResult<Plain<Exposure>> {
        Ok(Plain(with_picture!(pixels, |picture| match optional_view(&known)? {
            Some(known) => Exposure::of(picture, known),
            None => Exposure::of_opaque(picture),
        })))
    }

    /// Grey samples as the 8-bit levels in which pictures are compared.
    #[pyfunction]
    fn levels(
        samples: PyReadonlyArray2<'_, f32>,
        exposure: Plain<Exposure>,
        call: &Call,
    ) -> PyResult<Array> {
        let (py, samples) = (samples.py(), view(&samples)?);
        call.run(py, |_| Ok(samples.map(|&sample| exposure.0.level(sample).round() as u8).into()))
    }

    #[pyfunction]
    fn infer_projection(
        wrap: Option<bool>,
        stated: Plain<Option<Projection>>,
        size: (usize, usize),
    ) -> Plain<Projection> {
        Plain(Projection::infer(wrap, stated.0, Size::new(size.1, size.0)))
    }
}
