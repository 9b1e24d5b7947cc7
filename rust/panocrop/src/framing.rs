//! Looking before choosing. The paper chooses its crop by the prediction alone. Where the model has
//! a check, all that a crop may take is filled first, and the crop is chosen by how that came out.

use crate::crop::{self, Crop, CropOptions};
use crate::padded::Filled;
use crate::quality::{Prediction, Review, checked_map};
use crate::wishes::Wishes;
use crate::{Backend, Grid, Mapping, Options, Panorama, Progress};
use crate::{Model, Picture, Result, Sample, Stage, analyze, fill, warp};

/// The shares of the fill's progress at which the frame is filled, and the crop chosen.
const FILLED: f32 = 0.7;
const CHOSEN: f32 = 0.8;

/// A crop, and what it was chosen by.
#[derive(Debug)]
pub(crate) struct Framing {
    pub crop: Crop,
    /// The prediction for the frame.
    pub predicted: Grid<f32>,
    /// The same after the look.
    pub checked: Grid<f32>,
    /// The prediction for all that the crop shows. For a turn it reaches beyond the frame.
    pub prediction: Prediction,
    /// Whether the fill was looked at.
    pub has_looked: bool,
}

impl Framing {
    /// The review of the crop's `result`. A fill that has been looked at needs no second look.
    pub fn review<T: Sample>(
        &self,
        panorama: &Panorama<'_, T>,
        result: Picture<'_, T>,
        mapping: &Mapping,
        model: &Model,
    ) -> Review {
        match self.has_looked {
            true => {
                let checked = self.prediction.after_a_look(model, self.checked.view());
                Review::by(&checked, result, mapping, panorama.known)
            }
            false => Review::of(panorama, result, mapping, &self.prediction, model),
        }
    }
}

/// Chooses the crop. `finish` then gets it, and the fill that was looked at, if there is one.
pub(crate) fn frame<T: Sample, R>(
    panorama: &Panorama<'_, T>,
    backend: &impl Backend,
    options: &Options<'_>,
    progress: &Progress,
    finish: impl FnOnce(Framing, Option<Filled<T>>) -> Result<R>,
) -> Result<R> {
    let (model, size) = (backend.model(), panorama.size());
    let wishes = Wishes::new(&options.crop, panorama, model);
    let asked = wishes.options(panorama, model);
    asked.check(size)?;
    let own = Prediction::of_frame(analyze(panorama, model, progress)?.quality, size);
    let has_looked = model.has_check() && depends_on_quality(&asked);
    let choose = |checked: Grid<f32>| {
        let (crop, beyond) = warp::best_crop(panorama, model, checked.view(), &asked, progress)?;
        let prediction = beyond.unwrap_or_else(|| own.clone());
        Ok(Framing { crop, predicted: own.map.clone(), checked, prediction, has_looked })
    };
    if !has_looked {
        return finish(choose(own.map.clone())?, None);
    }
    progress.stage(Stage::Fill, || {
        let area = crop::room(&asked, size).unwrap_or(size.frame());
        let image =
            progress.part(0.0..FILLED, || fill(panorama, area, backend, options.fill, progress))?;
        let checked = checked_map(panorama, image.picture(), &Mapping::Cut(area), &own, model);
        let framing = progress.part(FILLED..CHOSEN, || choose(checked.map))?;
        progress.part(CHOSEN..1.0, || finish(framing, Some(Filled { image, area })))
    })
}

/// A given crop stays as it is, and a threshold of 1 fills nothing that it can avoid.
fn depends_on_quality(options: &CropOptions<'_>) -> bool {
    options.fixed.is_none() && options.threshold() < 1.0
}
