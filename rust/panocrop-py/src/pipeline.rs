//! The crate's recipe and its stages, as `panocrop._core.run`, `analyze`, `best_crop` and `fill`.

use numpy::{Element, PyReadonlyArray2};
use panocrop::crop::{Outline, Point};
use panocrop::{Analysis, Doubt, Error, Frame, Sample};
use pyo3::prelude::*;

use crate::arrays::{Array, picture, view, with_picture};
use crate::backend::{Choice, Chosen};
use crate::call::Call;
use crate::crop::Crop;
use crate::errors::raise;
use crate::mapping::Mapping;
use crate::notes::{Note, notes};
use crate::options::Options;
use crate::plain::Plain;
use crate::quality::Model;
use crate::scene::{Scene, with_panorama};

/// A [`panocrop::Outcome`], as a dictionary.
#[derive(IntoPyObject)]
pub struct Outcome {
    image: Array,
    crop: Crop,
    quality: Array,
    checked: Array,
    risk: f32,
    doubts: Plain<Vec<Doubt>>,
    notes: Vec<Note>,
}

impl Outcome {
    pub fn new<T: Sample + Element>(outcome: panocrop::Outcome<T>, frame: Frame) -> Self {
        Self {
            image: outcome.image.into(),
            crop: Crop::new(outcome.crop, frame),
            quality: outcome.quality.into(),
            checked: outcome.checked.into(),
            risk: outcome.risk,
            doubts: Plain(outcome.doubts),
            notes: notes(&outcome.notes),
        }
    }
}

/// Runs, or replays the `edits` if there are any.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    scene: Scene<'_>,
    filler: Choice,
    model: &Model,
    mut options: Options<'_>,
    edits: Plain<Option<panocrop::edits::Edits>>,
    call: &Call,
) -> PyResult<Outcome> {
    let options = options.native(scene.frame()?)?;
    with_panorama!(py, scene, call, |panorama, progress, caller| {
        let backend = Chosen { choice: &filler, caller, model: &model.0 };
        let outcome = match &edits.0 {
            Some(edits) => edits.replay(panorama, &backend, &options, progress),
            None => panocrop::run(panorama, &backend, &options, progress),
        };
        Ok(Outcome::new(outcome?, panorama.frame()))
    })
}

/// The coarse quality map.
#[pyfunction]
pub fn analyze(py: Python<'_>, scene: Scene<'_>, model: &Model, call: &Call) -> PyResult<Array> {
    with_panorama!(py, scene, call, |panorama, progress, _| {
        Ok(panocrop::analyze(panorama, &model.0, progress)?.quality.into())
    })
}

/// The crop for a `quality` map that [`analyze`] made.
#[pyfunction]
pub fn best_crop(
    py: Python<'_>,
    scene: Scene<'_>,
    model: &Model,
    quality: PyReadonlyArray2<'_, f32>,
    mut options: Options<'_>,
    call: &Call,
) -> PyResult<Crop> {
    let (quality, options) = (view(&quality)?, options.native(scene.frame()?)?.crop);
    with_panorama!(py, scene, call, |panorama, progress, _| {
        let analysis = Analysis::new(panorama, &model.0, quality.map(|&value| value));
        Ok(Crop::new(analysis.best_crop(&options, progress)?, panorama.frame()))
    })
}

/// The doubts of `result`, which `mapping` leads from, for a `quality` map that [`analyze`] made.
#[pyfunction]
pub fn doubts(
    scene: Scene<'_>,
    model: &Model,
    quality: PyReadonlyArray2<'_, f32>,
    result: &Bound<'_, PyAny>,
    mapping: &Mapping,
    call: &Call,
) -> PyResult<Plain<Vec<Doubt>>> {
    let (py, quality) = (result.py(), view(&quality)?);
    with_picture!(scene.pixels, |pixels| {
        let (open, result) = (scene.opener(pixels)?, result.extract()?);
        let result = picture(&result)?;
        call.run(py, |_| {
            let analysis = Analysis::new(&open()?, &model.0, quality.map(|&value| value));
            analysis.doubts(result, &mapping.native).map(Plain)
        })
    })
}

/// Fills what `mapping` shows, and cuts it to the `outline` of a shape if there is one.
#[pyfunction]
pub fn fill(
    py: Python<'_>,
    scene: Scene<'_>,
    mapping: &Mapping,
    outline: Option<Vec<Point>>,
    filler: Choice,
    options: Options<'_>,
    call: &Call,
) -> PyResult<Array> {
    let (mapping, options) = (&mapping.native, options.fill);
    let no_area = || raise(Error::Invalid("the crop's outline has no area".into()));
    // It is stretched over what the mapping shows, so it does not matter where it counts from.
    let outline = outline.map(|corners| Outline::shown(&corners, mapping).ok_or_else(no_area));
    let outline = outline.transpose()?;
    with_panorama!(py, scene, call, |panorama, progress, caller| {
        let filler = Chosen { choice: &filler, caller, model: () };
        let filled = panocrop::render(panorama, mapping, &filler, options, progress)?;
        Ok(outline.map(|outline| outline.cut(filled.picture())).unwrap_or(filled).into())
    })
}
