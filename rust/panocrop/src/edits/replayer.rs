//! From edits to a result: the run with their marks, the retouches, and the hand crop.

use std::sync::Arc;

use super::hand_crop::{Gauge, hand_area};
use super::{Canvas, Edits, Marks, Stroke};
use crate::crop::{Crop, is_only_a_rectangle};
use crate::quality::{Prediction, checked_map, doubts};
use crate::wishes::completed;
use crate::{Backend, Error, FillOptions, Grid, Model, Note, Options, Outcome, Panorama};
use crate::{Progress, Rect, Result, Sample, fill, run};

/// Replays the edits of one panorama as they change, and redoes only the stages that differ.
#[derive(Debug, Default)]
pub struct Replayer<T> {
    latest: Option<Stages<T>>,
}

#[derive(Debug)]
struct Stages<T> {
    /// Edits that have the settings and the marks of the run.
    edits: Edits,
    run: Arc<Run>,
    /// The canvas before any of `retouches`, and after each. Undone ones stay, for a redo.
    canvases: Vec<Canvas<T>>,
    retouches: Vec<Stroke>,
}

/// What stays of a run once its picture is on the canvas.
#[derive(Debug)]
struct Run {
    marks: Marks,
    crop: Crop,
    quality: Grid<f32>,
    prediction: Prediction,
}

impl<T: Sample> Replayer<T> {
    /// The layout of `edits`. From one call to the next, `panorama` and `backend` must be the same,
    /// and `options` may change only with the edits' settings.
    ///
    /// # Errors
    /// If a shape is asked for, and as [`Edits::check`] and [`run`].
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
        // Each step has a seed of its own, so that painting a spot again gives another fill.
        let fill_at = |step: usize, panorama: &Panorama<'_, T>, area| {
            let seed = options.fill.seed.wrapping_add(step as u64);
            fill(panorama, area, backend, FillOptions { seed, ..options.fill }, progress)
        };
        let stages = match &mut self.latest {
            Some(stages) if stages.edits.share_a_run(edits) => stages,
            latest => {
                let marks = Marks::new(edits, panorama);
                let marked = marks.on(panorama);
                let Outcome { image, mapping, crop, quality, prediction, .. } =
                    run(&marked, backend, options, progress)?;
                let canvas =
                    Canvas::around(image, mapping, &marked, |p, area| fill_at(0, p, area))?;
                let (run, edits) =
                    (Arc::new(Run { marks, crop, quality, prediction }), edits.clone());
                latest.insert(Stages { edits, run, canvases: vec![canvas], retouches: Vec::new() })
            }
        };
        let mut done = 0;
        for stroke in edits.retouches() {
            if stages.retouches.get(done) != Some(stroke) {
                let fill = |panorama: &Panorama<'_, T>, area| fill_at(done + 1, panorama, area);
                let canvas = stages.canvases[done].retouched(stroke, panorama, fill)?;
                stages.canvases.splice(done + 1.., [canvas]);
                stages.retouches.splice(done.., [stroke.clone()]);
            }
            done += 1;
        }
        let (canvas, run) = (stages.canvases[done].clone(), Arc::clone(&stages.run));
        let is_idle = done > 0 && canvas.steps().eq(stages.canvases[done - 1].steps());

        let marked = run.marks.on(panorama);
        let options = completed(&options.crop, &marked, backend.model());
        let (edges, area) = hand_area(edits, &canvas, &options, panorama.size());
        let notes = Vec::from_iter((edges != edits.edges).then_some(Note::EdgeWentBack));
        let (automatic, prediction) = (&run.crop, &run.prediction);
        let gauge =
            Gauge { automatic, place: canvas.automatic(), prediction, options: &options, progress };
        let remaining = edits.remaining(panorama);
        let crop = gauge.hand_crop(area, panorama.known, remaining.as_ref().map(Grid::view))?;
        Ok(Layout { canvas, area, crop, is_idle, notes, remaining, run })
    }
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
    /// Whether the last retouch found nothing to change.
    pub is_idle: bool,
    notes: Vec<Note>,
    remaining: Option<Grid<bool>>,
    run: Arc<Run>,
}

impl<T: Sample> Layout<T> {
    /// The prediction, as in [`Outcome::quality`].
    pub fn quality(&self) -> &Grid<f32> {
        &self.run.quality
    }

    /// Cuts the result and checks it. `panorama` and `model` are those that it was made with.
    pub fn outcome(&self, panorama: &Panorama<'_, T>, model: &Model) -> Outcome<T> {
        let (image, mapping) = (self.canvas.pixels(self.area, 1), self.crop.mapping());
        let known = self.remaining.as_ref().map_or(panorama.known, Grid::view);
        let (panorama, prediction) = (Panorama { known, ..*panorama }, self.run.prediction.clone());
        let checked = checked_map(&panorama, image.picture(), &mapping, &prediction, model);
        Outcome {
            doubts: doubts(image.picture(), &mapping, known, &checked),
            crop: self.crop.clone(),
            quality: self.run.quality.clone(),
            notes: self.notes.clone(),
            remaining: self.remaining.clone(),
            image,
            mapping,
            prediction,
        }
    }
}
