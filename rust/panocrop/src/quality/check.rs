//! Checking the finished fill, which may have come out better or worse than was predicted. The
//! paper stops at the prediction.

use super::{Look, Model, Prediction};
use crate::{Grid, Mapping, Panorama, Picture, Sample};

/// The `predicted` map, corrected by a look at `result` wherever that shows fill.
///
/// `mapping` leads from the result to the panorama. A model without a check changes nothing.
pub(crate) fn checked_map<T: Sample>(
    panorama: &Panorama<'_, T>,
    result: Picture<'_, T>,
    mapping: &Mapping,
    predicted: &Prediction,
    model: &Model,
) -> Prediction {
    let mut checked = predicted.clone();
    let Some(features) = model.check_features() else { return checked };

    let carried;
    let known = match mapping {
        Mapping::Cut(area) => panorama.known.part(*area),
        Mapping::Mesh(_) => {
            carried = mapping.carry(panorama.known);
            carried.view()
        }
    };
    if known.rows().all(|row| !row.contains(&false)) {
        return checked;
    }
    let (frame, size) = (panorama.input.size(), result.size());
    let look = Look::new(&panorama.showing(result, known), frame, model.working_pixels(), features);
    let score = |x, y| Some(model.check_score(&look.describe((x, y))?));
    let scores = Grid::from_fn(look.cells(), score);

    // At this density of samples, every pixel of the map that the result shows gets one.
    let step = (predicted.size.width / predicted.map.size().width / 2).max(1);
    let along = |length: usize| (0..length).step_by(step).chain([length - 1]);
    for (x, y) in along(size.height).flat_map(|y| along(size.width).map(move |x| (x, y))) {
        if let Some(score) = scores[size.locate((x as f64, y as f64), scores.size())] {
            let at = predicted.cell(mapping.to_input((x as f64 + 0.5, y as f64 + 0.5)));
            checked.map[at] = model.checked(predicted.map[at], score);
        }
    }
    checked
}
