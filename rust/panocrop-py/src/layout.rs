//! The editor's side of the edits: a replayer that keeps its stages, and the layouts that it makes.

use std::any::Any;

use numpy::Element;
use panocrop::edits::{self, Edits};
use panocrop::{Error, Panorama, Rect, Sample};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::backend::{Choice, Chosen};
use crate::call::Call;
use crate::mapping::Mapping;
use crate::options::Options;
use crate::pipeline::Outcome;
use crate::plain::Plain;
use crate::quality::Model;
use crate::scene::{Scene, with_panorama};

/// A [`edits::Replayer`] for the type of whichever scene it is first given.
#[pyclass]
pub struct Replayer(Box<dyn Any + Send + Sync>);

impl Replayer {
    fn of_type<T: Sample>(&mut self) -> &mut edits::Replayer<T> {
        if !self.0.is::<edits::Replayer<T>>() {
            self.0 = Box::new(edits::Replayer::<T>::default());
        }
        self.0.downcast_mut().expect("it was just given this type")
    }
}

#[pymethods]
impl Replayer {
    #[new]
    fn new() -> Self {
        Self(Box::new(()))
    }

    fn layout(
        &mut self,
        scene: Scene<'_>,
        filler: Choice,
        model: &Bound<'_, Model>,
        mut options: Options<'_>,
        edits: Plain<Edits>,
        call: &Call,
    ) -> PyResult<Layout> {
        let (py, model, options) = (model.py(), &model.get().0, options.native(scene.frame()?)?);
        let (summary, typed) = with_panorama!(py, scene, call, |panorama, progress, caller| {
            let backend = Chosen { choice: &filler, caller, model };
            let layout = self.of_type().layout(&edits.0, panorama, &backend, &options, progress)?;
            let summary = Summary {
                steps: Plain(layout.canvas.steps().collect()),
                mapping: Mapping::wrapping(layout.canvas.mapping().clone(), panorama.frame(), call),
                area: Plain(layout.area),
                crop: crate::crop::Crop::new(layout.crop.clone(), panorama.frame()),
                quality: layout.quality().clone().into(),
                inner: Plain(layout.canvas.inner()),
                room: (layout.canvas.room().width, layout.canvas.room().height),
            };
            Ok((summary, Box::new(layout) as Box<dyn Typed>))
        })?;
        Ok(Layout { summary: summary.into_pyobject(py)?.into_any().unbind(), typed })
    }
}

/// What a [`edits::Layout`] and its canvas say beside their pixels, as a dictionary.
#[derive(IntoPyObject)]
struct Summary {
    steps: Plain<Vec<(u64, Rect)>>,
    mapping: Mapping,
    area: Plain<Rect>,
    crop: crate::crop::Crop,
    quality: Array,
    inner: Plain<Rect>,
    room: (usize, usize),
}

/// A [`edits::Layout`] of any type.
trait Typed: Any + Send + Sync {
    fn part(&self, step: u64, area: Rect, stride: usize, filled: bool) -> Option<Array>;
}

impl<T: Sample + Element> Typed for edits::Layout<T> {
    fn part(&self, step: u64, area: Rect, stride: usize, filled: bool) -> Option<Array> {
        let fits = stride > 0 && self.canvas.size().frame().contains(area);
        let canvas = self.canvas.after(step).filter(|_| fits)?;
        Some(if filled {
            canvas.filled(area, stride).into()
        } else {
            canvas.pixels(area, stride).into()
        })
    }
}

#[pyclass(frozen)]
pub struct Layout {
    #[pyo3(get)]
    summary: Py<PyAny>,
    typed: Box<dyn Typed>,
}

impl Layout {
    fn of<T: Sample>(&self, _: &Panorama<'_, T>) -> panocrop::Result<&edits::Layout<T>> {
        let other = || Error::Invalid("the layout is of another picture".into());
        (&*self.typed as &dyn Any).downcast_ref().ok_or_else(other)
    }
}

#[pymethods]
impl Layout {
    /// Every `stride`th pixel of `area` of the canvas after a `step`, or whether it was `filled`.
    fn part(
        &self,
        py: Python<'_>,
        step: u64,
        area: Plain<Rect>,
        stride: usize,
        filled: bool,
        call: &Call,
    ) -> PyResult<Array> {
        let none = || Error::Invalid(format!("the canvas has no area {} at step {step}", area.0));
        call.run(py, |_| self.typed.part(step, area.0, stride, filled).ok_or_else(none))
    }

    fn outcome(
        &self,
        py: Python<'_>,
        scene: Scene<'_>,
        model: &Model,
        call: &Call,
    ) -> PyResult<Outcome> {
        with_panorama!(py, scene, call, |panorama, _, _| {
            Ok(Outcome::new(self.of(panorama)?.outcome(panorama, &model.0), panorama.frame()))
        })
    }
}
