//! `panocrop._core.extend`: more canvas around a scene.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod extend {
    use panocrop::{Area, Extend, Frame, Projection, Rect, Size};
    use pyo3::prelude::*;

    use crate::arrays::Array;
    use crate::call::Call;
    use crate::errors::raise;
    use crate::plain::Plain;
    use crate::scene::{Scene, with_panorama};

    /// The frame that the options give a picture of this width and height, in its pixels.
    #[pyfunction]
    fn frame(options: Plain<Extend>, width: usize, height: usize) -> PyResult<Area> {
        options.0.frame(Size::new(width, height)).map(Frame::area).map_err(raise)
    }

    #[pyfunction]
    fn check_projection(options: Plain<Extend>, projection: Plain<Projection>) -> PyResult<()> {
        options.0.check_projection(projection.0).map_err(raise)
    }

    #[pyfunction]
    fn horizon(py: Python<'_>, scene: Scene<'_>, call: &Call) -> PyResult<f64> {
        with_panorama!(py, scene, call, |panorama, _, _| {
            Ok(panocrop::projection::horizon(panorama))
        })
    }

    /// The fields of a scene once it is extended, or `None` for those that do not change.
    #[derive(IntoPyObject)]
    struct Extended {
        pixels: Option<Array>,
        known: Option<Array>,
        leave: Option<Array>,
        avoid: Option<Array>,
        subjects: Plain<Vec<Rect>>,
        projection: Plain<Projection>,
        input: Plain<Rect>,
    }

    #[pyfunction]
    fn extended(
        py: Python<'_>,
        scene: Scene<'_>,
        options: Plain<Extend>,
        call: &Call,
    ) -> PyResult<Extended> {
        with_panorama!(py, scene, call, |panorama, _, _| {
            let padded = options.0.apply(panorama)?;
            let (panorama, input) = (padded.panorama(), padded.frame().input);
            let mut fields = Extended {
                pixels: None,
                known: None,
                leave: None,
                avoid: None,
                subjects: Plain(panorama.subjects().to_vec()),
                projection: Plain(panorama.projection()),
                input: Plain(input),
            };
            if let Some(own) = padded.into_pixels() {
                (fields.pixels, fields.known) = (Some(own.image.into()), Some(own.known.into()));
                [fields.leave, fields.avoid] = [own.leave, own.avoid].map(|m| m.map(Array::from));
            }
            Ok(fields)
        })
    }
}
