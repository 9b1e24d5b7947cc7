//! `panocrop._core.quality`.

use pyo3::prelude::*;
pub use quality::Model;

#[pymodule(submodule)]
pub mod quality {
    use numpy::{PyArray1, PyReadonlyArray2};
    use panocrop::{Error, quality};
    use pyo3::prelude::*;

    use crate::arrays::Array;
    use crate::backend::Choice;
    use crate::call::Call;
    use crate::errors::raise;
    use crate::scene::{Scene, with_panorama};

    #[pyfunction]
    fn feature_names() -> Vec<String> {
        quality::feature_names().to_vec()
    }

    #[pyfunction]
    fn paper_feature_names() -> Vec<String> {
        quality::paper_feature_names()
    }

    #[pyfunction]
    fn fill_feature_names() -> Vec<String> {
        quality::fill_feature_names().to_vec()
    }

    #[pyclass(frozen)]
    pub struct Model(pub panocrop::Model);

    #[pymethods]
    impl Model {
        #[new]
        fn new(text: &str) -> PyResult<Self> {
            panocrop::Model::from_json(text).map(Self).map_err(raise)
        }

        #[staticmethod]
        fn shipped(filler: Choice) -> PyResult<Self> {
            let none = || raise(Error::Invalid("only the core's fillers come with a model".into()));
            filler.shipped_model().cloned().map(Self).ok_or_else(none)
        }

        #[getter]
        fn backend(&self) -> &str {
            self.0.backend()
        }

        fn to_json(&self) -> String {
            self.0.to_json()
        }

        fn evaluate<'py>(
            &self,
            rows: PyReadonlyArray2<'py, f32>,
            calibrated: bool,
        ) -> Bound<'py, PyArray1<f64>> {
            let array = rows.as_array();
            let scores = array.rows().into_iter().map(|row| self.0.score(&row.to_vec()));
            let values =
                scores.map(|score| if calibrated { self.0.probability(score) } else { score });
            PyArray1::from_iter(rows.py(), values)
        }
    }

    #[pyfunction]
    fn features_at(
        py: Python<'_>,
        scene: Scene<'_>,
        points: Vec<(usize, usize)>,
        working_pixels: usize,
        call: &Call,
    ) -> PyResult<Array> {
        with_panorama!(py, scene, call, |panorama, progress, _| {
            quality::features_at(panorama, &points, working_pixels, progress).map(Array::from)
        })
    }

    #[pyfunction]
    fn fill_features_at(
        py: Python<'_>,
        scene: Scene<'_>,
        frame: (usize, usize),
        points: Vec<(usize, usize)>,
        working_pixels: usize,
        call: &Call,
    ) -> PyResult<Array> {
        let frame = panocrop::Size::new(frame.0, frame.1);
        with_panorama!(py, scene, call, |panorama, _, _| {
            quality::fill_features_at(panorama, frame, &points, working_pixels).map(Array::from)
        })
    }

    #[pyfunction]
    fn subject_features_at(
        py: Python<'_>,
        scene: Scene<'_>,
        points: Vec<(usize, usize)>,
        call: &Call,
    ) -> PyResult<Array> {
        with_panorama!(py, scene, call, |panorama, _, _| {
            Ok(Array::from(panocrop::subject_features_at(panorama, &points)))
        })
    }

    #[pyfunction]
    fn restriction_regions(
        py: Python<'_>,
        scene: Scene<'_>,
        working_pixels: usize,
        call: &Call,
    ) -> PyResult<(usize, usize, Vec<Vec<u32>>)> {
        let tiles = with_panorama!(py, scene, call, |panorama, _, _| {
            Ok(quality::restriction_regions(panorama, working_pixels))
        })?;
        Ok((tiles.size().width, tiles.size().height, tiles.into_values()))
    }
}
