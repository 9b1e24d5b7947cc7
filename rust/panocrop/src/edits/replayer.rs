//! From edits to a result: the run with their marks, the retouches, and the hand crop.

use std::sync::Arc;

use super::hand_crop::{Gauge, hand_area};
use super::memo::{Memo, Request};
use super::retouch::Retouch;
use super::{Canvas, Edges, Edits, Marks};
use crate::crop::{Crop, is_only_a_rectangle};
use crate::framing::{Framing, frame};
use crate::padded::Filled;
use crate::pipeline::render_through;
use crate::quality::{Prediction, Review};
use crate::wishes::completed;
use crate::{Backend, Error, FillOptions, Grid, Mapping, Model, Note, Options, Outcome, Panorama};
use crate::{Progress, Rect, Result, Sample, fill, warp};

/// Replays the edits of one panorama as they change, and redoes only the stages that differ.
#[derive(Debug, Default)]
pub struct Replayer<T> {
    latest: Option<Stages<T>>,
    memo: Memo<T>,
}

#[derive(Debug)]
struct Stages<T> {
    /// Edits that have the settings and the marks of the run.
    edits: Edits,
    run: Arc<Run>,
    /// The sheet before any of `steps`, and after each. Undone ones stay, for a redo.
    sheets: Vec<Sheet<T>>,
    steps: Vec<Step>,
}

/// A canvas, and a prediction that covers its margin too.
#[derive(Debug, Clone)]
struct Sheet<T> {
    canvas: Canvas<T>,
    prediction: Arc<Prediction>,
}

#[derive(Debug, PartialEq)]
enum Step {
    Grow,
    Retouch(Retouch),
}

impl<T> Stages<T> {
    /// Takes `step` after so many that are `done`, unless its sheet is still there.
    fn take(
        &mut self,
        done: &mut usize,
        step: Step,
        make: impl FnOnce(&Sheet<T>) -> Result<Sheet<T>>,
    ) -> Result<()> {
        if self.steps.get(*done) != Some(&step) {
            let sheet = make(&self.sheets[*done])?;
            self.sheets.splice(*done + 1.., [sheet]);
            self.steps.splice(*done.., [step]);
        }
        *done += 1;
        Ok(())
    }
}

/// What stays of a run once its picture is on the canvas.
#[derive(Debug)]
struct Run {
    marks: Marks,
    framing: Framing,
}

impl<T: Sample> Replayer<T> {
    /// The layout of `edits`. From one call to the next, `panorama` and `backend` must be the same,
    /// and `options` may change only with the edits' settings.
    ///
    /// # Errors
    /// If a shape is asked for, and as [`Edits::check`] and [`run`](crate::run).
    pub fn layout(
        &mut self,
        edits: &Edits,
        panorama: &Panorama<'_, T>,
        backend: &impl Backend,
        options: &Options<'_>,
        progress: &Progress,
    ) -> Result<Layout<T>> {
        edits.check()?;
        if !is_only_a_rectangle(options.crop.shape) {
            return Err(Error::Invalid("the crop of edits is a rectangle; drop the shape".into()));
        }
        // Each retouch has a seed of its own, so that painting a spot again gives another fill.
        let fill_at = |number: usize, panorama: &Panorama<'_, T>, area| {
            let seed = options.fill.seed.wrapping_add(number as u64);
            fill(panorama, area, backend, FillOptions { seed, ..options.fill }, progress)
        };
        let stages = match &mut self.latest {
            Some(stages) if stages.edits.share_a_run(edits) => stages,
            latest => {
                let marks = Marks::new(edits, panorama);
                let (canvas, framing) =
                    first_canvas(&marks.on(panorama), backend, options, progress)?;
                let sheets =
                    vec![Sheet { canvas, prediction: Arc::new(framing.prediction.clone()) }];
                let (run, edits) = (Arc::new(Run { marks, framing }), edits.clone());
                latest.insert(Stages { edits, run, sheets, steps: Vec::new() })
            }
        };
        let run = Arc::clone(&stages.run);
        let marked = run.marks.on(panorama);
        let grown = |sheet: &Sheet<T>| {
            let canvas = sheet.canvas.grown(&marked, |so_far, mesh| {
                render_through(None, so_far, mesh, backend, options.fill, progress)
            })?;
            let Mapping::Mesh(mesh) = canvas.mapping() else { unreachable!("it has a margin") };
            let beyond = warp::predict_beyond(&marked, backend.model(), mesh.extremes(), progress)?;
            Ok(Sheet { canvas, prediction: Arc::new(beyond) })
        };
        let make_room = |stages: &mut Stages<T>, done: &mut usize, edges: Edges| -> Result<()> {
            while stages.sheets[*done].canvas.geometry().is_too_small_for(edges) {
                stages.take(done, Step::Grow, grown)?;
            }
            Ok(())
        };
        let mut done = 0;
        for (number, retouch) in (1..).zip(Retouch::all(&edits.strokes)) {
            make_room(stages, &mut done, retouch.stroke.edges)?;
            stages.take(&mut done, Step::Retouch(retouch.clone()), |sheet| {
                let fill = |window: &Panorama<'_, T>, area| {
                    let request = Request::new(window, area, options.fill, &edits.settings);
                    self.memo.recall(number, request, || fill_at(number, window, area))
                };
                let canvas = retouch.applied(&sheet.canvas, panorama, fill)?;
                Ok(Sheet { canvas, ..sheet.clone() })
            })?;
        }
        make_room(stages, &mut done, edits.edges)?;
        let Sheet { canvas, prediction } = stages.sheets[done].clone();

        let options = completed(&options.crop, &marked, backend.model());
        let (edges, area) = hand_area(edits, &canvas, &options, panorama.size());
        let notes = Vec::from_iter((edges != edits.edges).then_some(Note::EdgeWentBack));
        // A crop that takes none of the margin is judged as if there were none.
        let is_inside = canvas.inner().contains(area);
        let prediction = if is_inside { stages.sheets[0].prediction.clone() } else { prediction };
        let gauge = Gauge {
            geometry: canvas.geometry(),
            automatic: &run.framing.crop,
            place: canvas.automatic(),
            prediction: &prediction.after_a_look(backend.model(), run.framing.checked.view()),
            options: &options,
            progress,
        };
        let remaining = edits.remaining(panorama);
        let crop = gauge.hand_crop(area, panorama.known, remaining.as_ref().map(Grid::view))?;
        let is_as_run = done == 0 && canvas.automatic().contains(area);
        Ok(Layout { canvas, area, crop, notes, remaining, prediction, run, is_as_run })
    }
}

/// The run on a canvas, before any retouch.
fn first_canvas<T: Sample>(
    panorama: &Panorama<'_, T>,
    backend: &impl Backend,
    options: &Options<'_>,
    progress: &Progress,
) -> Result<(Canvas<T>, Framing)> {
    frame(panorama, backend, options, progress, |framing, filled| {
        let area = match framing.crop.mapping() {
            Mapping::Cut(area) => area,
            Mapping::Mesh(mesh) => {
                let result =
                    render_through(filled, panorama, &mesh, backend, options.fill, progress)?;
                return Ok((Canvas::of_result(result, mesh, panorama), framing));
            }
        };
        let rest =
            |so_far: &Panorama<'_, T>, area| fill(so_far, area, backend, options.fill, progress);
        let filled = match filled.filter(|filled| filled.area.contains(area)) {
            Some(filled) => filled,
            None => Filled { image: rest(panorama, area)?, area },
        };
        Ok((Canvas::around(filled, area, panorama, rest)?, framing))
    })
}

/// A result before its pixels are cut from the canvas, which is all that a view of it needs.
#[derive(Debug, Clone)]
pub struct Layout<T> {
    /// The finished picture, with what lies around it.
    pub canvas: Canvas<T>,
    /// The part of it that is the result.
    pub area: Rect,
    /// That part in the input, and its figures.
    pub crop: Crop,
    notes: Vec<Note>,
    remaining: Option<Grid<bool>>,
    prediction: Arc<Prediction>,
    run: Arc<Run>,
    /// Whether it shows only pixels of the run's own result.
    is_as_run: bool,
}

impl<T: Sample> Layout<T> {
    /// What the crop was chosen by, as in [`Outcome::checked`].
    pub fn quality(&self) -> &Grid<f32> {
        &self.run.framing.checked
    }

    /// Cuts the result and checks it. `panorama` and `model` are those that it was made with.
    pub fn outcome(&self, panorama: &Panorama<'_, T>, model: &Model) -> Outcome<T> {
        let (image, mapping) = (self.canvas.pixels(self.area, 1), self.crop.mapping());
        let known = self.remaining.as_ref().map_or(panorama.known, Grid::view);
        let panorama = Panorama { known, ..*panorama };
        let Review { doubts, risk } = match self.is_as_run {
            true => self.run.framing.review(&panorama, image.picture(), &mapping, model),
            false => Review::of(&panorama, image.picture(), &mapping, &self.prediction, model),
        };
        Outcome {
            crop: self.crop.clone(),
            quality: self.run.framing.predicted.clone(),
            checked: self.run.framing.checked.clone(),
            notes: self.notes.clone(),
            remaining: self.remaining.clone(),
            image,
            mapping,
            doubts,
            risk,
        }
    }
}
