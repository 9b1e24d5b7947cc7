//! The crate's recipe and its stages, as `panocrop._core.run`, `analyze`, `best_crop` and `fill`.

use numpy::PyReadonlyArray2;
use panocrop::crop::{Outline, Point};
use panocrop::{Analysis, Error};
use pyo3::prelude::*;

use crate::arrays::{Bounds, bounds, from_grid, from_image, view, with_picture};
use crate::backend::{Choice, Chosen};
use crate::call::Call;
use crate::crop::{Crop, CropOptions};
use crate::errors::raise;
use crate::mapping::Mapping;
use crate::quality::Model;
use crate::scene::Scene;

/// `panocrop.options.FillOptions`.
#[derive(FromPyObject)]
pub struct FillOptions {
    effort: String,
    seed: u64,
}

impl FillOptions {
    fn native(&self) -> PyResult<panocrop::FillOptions> {
        Ok(panocrop::FillOptions { effort: self.effort.parse().map_err(raise)?, seed: self.seed })
    }
}

/// The stages' options in a `panocrop.pipeline.Options`.
#[derive(FromPyObject)]
pub struct Options<'py> {
    crop: CropOptions<'py>,
    fill: FillOptions,
}

/// A [`panocrop::Outcome`], as a dictionary.
#[derive(IntoPyObject)]
pub struct Outcome {
    image: Py<PyAny>,
    crop: Crop,
    quality: Py<PyAny>,
    doubts: Vec<Doubt>,
}

/// A [`panocrop::Doubt`]: its area and its quality.
type Doubt = (Bounds, f32);

fn plain(doubts: &[panocrop::Doubt]) -> Vec<Doubt> {
    doubts.iter().map(|doubt| (bounds(doubt.area), doubt.quality)).collect()
}

#[pyfunction]
pub fn run(
    py: Python<'_>,
    scene: Scene<'_>,
    filler: Choice,
    model: &Model,
    options: Options<'_>,
    call: &Call,
) -> PyResult<Outcome> {
    let options = panocrop::Options { crop: options.crop.native()?, fill: options.fill.native()? };
    with_picture!(scene.pixels, |picture| {
        let open = scene.opener(picture)?;
        let outcome = call.run_with_caller(py, |progress, caller| {
            let backend = Chosen { choice: &filler, caller, model: &model.0 };
            panocrop::run(&open()?, &backend, &options, progress)
        })?;
        Ok(Outcome {
            image: from_image(py, outcome.image)?,
            crop: outcome.crop.into(),
            quality: from_grid(py, outcome.quality)?,
            doubts: plain(&outcome.doubts),
        })
    })
}

/// The coarse quality map.
#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    scene: Scene<'_>,
    model: &Model,
    call: &Call,
) -> PyResult<Py<PyAny>> {
    with_picture!(scene.pixels, |picture| {
        let open = scene.opener(picture)?;
        let map = |progress: &_| Ok(panocrop::analyze(&open()?, &model.0, progress)?.quality);
        from_grid(py, call.run(py, map)?)
    })
}

/// The crop for a `quality` map that [`analyze`] made.
#[pyfunction]
pub fn best_crop(
    py: Python<'_>,
    scene: Scene<'_>,
    model: &Model,
    quality: PyReadonlyArray2<'_, f32>,
    options: CropOptions<'_>,
    call: &Call,
) -> PyResult<Crop> {
    let (quality, options) = (view(&quality)?, options.native()?);
    with_picture!(scene.pixels, |picture| {
        let open = scene.opener(picture)?;
        let crop = call.run(py, |progress| {
            Analysis::new(&open()?, &model.0, quality.map(|&value| value))
                .best_crop(&options, progress)
        })?;
        Ok(crop.into())
    })
}

/// The doubts of `result`, which `mapping` leads from, for a `quality` map that [`analyze`] made.
#[pyfunction]
pub fn doubts(
    py: Python<'_>,
    scene: Scene<'_>,
    model: &Model,
    quality: PyReadonlyArray2<'_, f32>,
    result: &Bound<'_, PyAny>,
    mapping: Mapping<'_>,
    call: &Call,
) -> PyResult<Vec<Doubt>> {
    let (quality, mapping) = (view(&quality)?, mapping.native(scene.size()?)?);
    with_picture!(scene.pixels, |picture| {
        let (open, result) = (scene.opener(picture)?, result.extract()?);
        let result = crate::arrays::picture(&result)?;
        let found = call.run(py, |_| {
            Analysis::new(&open()?, &model.0, quality.map(|&value| value)).doubts(result, &mapping)
        })?;
        Ok(plain(&found))
    })
}

/// Fills what `mapping` shows, and cuts it to the `outline` of a shape if there is one.
#[pyfunction]
pub fn fill(
    py: Python<'_>,
    scene: Scene<'_>,
    mapping: Mapping<'_>,
    outline: Option<Vec<Point>>,
    filler: Choice,
    options: FillOptions,
    call: &Call,
) -> PyResult<Py<PyAny>> {
    let (mapping, options) = (mapping.native(scene.size()?)?, options.native()?);
    let no_area = || raise(Error::Invalid("the crop's outline has no area".into()));
    let outline = outline.map(|corners| Outline::shown(&corners, &mapping).ok_or_else(no_area));
    let outline = outline.transpose()?;
    with_picture!(scene.pixels, |picture| {
        let open = scene.opener(picture)?;
        let image = call.run_with_caller(py, |progress, caller| {
            let filler = Chosen { choice: &filler, caller, model: () };
            let filled = panocrop::render(&open()?, &mapping, &filler, options, progress)?;
            Ok(outline.map(|outline| outline.cut(filled.picture())).unwrap_or(filled))
        })?;
        from_image(py, image)
    })
}
