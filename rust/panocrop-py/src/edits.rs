//! `panocrop._core.edits`. Edits cross as dictionaries.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod edits {
    use panocrop::edits::{self, Edits, Marks};
    use panocrop::{Error, Rect};
    use pyo3::prelude::*;

    use crate::arrays::{Array, with_picture};
    use crate::call::Call;
    use crate::errors::raise;
    #[pymodule_export]
    use crate::layout::{Layout, Replayer};
    use crate::plain::Plain;
    use crate::scene::{Scene, with_panorama};

    #[pymodule_export]
    const MAX_POINTS: usize = edits::MAX_POINTS;

    /// The `earlier` edits, if they are of this scene, or else new ones.
    #[pyfunction]
    fn begin(
        py: Python<'_>,
        scene: Scene<'_>,
        earlier: Plain<Option<Edits>>,
        call: &Call,
    ) -> PyResult<Plain<Edits>> {
        let input = scene.frame()?.input;
        with_picture!(scene.pixels, |picture| {
            let picture = picture.part(input);
            call.run(py, |_| match earlier.0 {
                Some(edits) => edits.check_picture(picture).map(|()| Plain(edits)),
                None => Ok(Plain(Edits::new(picture))),
            })
        })
    }

    #[pyfunction]
    fn from_json(text: &str) -> PyResult<Plain<Edits>> {
        Edits::from_json(text).map(Plain).map_err(raise)
    }

    #[pyfunction]
    fn to_json(edits: Plain<Edits>) -> String {
        edits.0.to_json()
    }

    /// Refuses what is not edits, and returns the others as [`from_json`] would.
    #[pyfunction]
    fn checked(edits: &Bound<'_, PyAny>) -> PyResult<Plain<Edits>> {
        let edits = pythonize::depythonize(edits).map_err(|error| Error::Edits(error.to_string()));
        edits.and_then(|edits: Edits| edits.check().map(|()| Plain(edits))).map_err(raise)
    }

    #[pyfunction]
    fn share_a_run(edits: Plain<Edits>, other: Plain<Edits>) -> bool {
        edits.0.share_a_run(&other.0)
    }

    #[pyfunction]
    fn idle_share(
        py: Python<'_>,
        scene: Scene<'_>,
        edits: Plain<Edits>,
        call: &Call,
    ) -> PyResult<f64> {
        with_panorama!(py, scene, call, |panorama, _, _| Ok(edits.0.idle_share(panorama)))
    }

    /// The fields of a scene as edits leave them, or `None` for those that they do not change.
    #[derive(IntoPyObject)]
    struct Edited {
        known: Option<Array>,
        leave: Option<Array>,
        avoid: Option<Array>,
        subjects: Plain<Vec<Rect>>,
    }

    #[pyfunction]
    fn edited(
        py: Python<'_>,
        scene: Scene<'_>,
        edits: Plain<Edits>,
        call: &Call,
    ) -> PyResult<Edited> {
        with_panorama!(py, scene, call, |panorama, _, _| {
            let Marks { leave, avoid, subjects, .. } = Marks::new(&edits.0, panorama);
            let [known, leave, avoid] =
                [edits.0.remaining(panorama), leave, avoid].map(|mask| mask.map(Array::from));
            Ok(Edited { known, leave, avoid, subjects: Plain(subjects) })
        })
    }
}
