//! The prediction for a panorama that is extended.

use super::{Model, Prediction, quality_map};
use crate::{Grid, Panorama, Progress, Result, Sample};

/// The map has at most so many times the input's cells. More keep it exact in a far wider frame.
const MOST_GROWTH: f64 = 4.0;

/// As [`quality_map`], but the input's own gap is predicted without the extension.
///
/// Beside so much more gap it would be seen smaller and judged worse, and the mere offer of canvas
/// would tighten the crop.
pub(crate) fn extended_map<T: Sample>(
    panorama: &Panorama<'_, T>,
    model: &Model,
    progress: &Progress,
) -> Result<Grid<f32>> {
    let (frame, input) = (panorama.size(), panorama.input);
    let own = quality_map(&panorama.part(input), model, progress)?;
    if !panorama.frame().is_extended() {
        return Ok(own);
    }
    let whole = quality_map(panorama, model, progress)?;
    let growth = (frame.area() as f64 / input.size().area() as f64).min(MOST_GROWTH);
    let size = frame.at_most((own.size().area() as f64 * growth) as usize);
    let map = Grid::from_fn(size, |u, v| whole[size.under_centre((u, v), whole.size())]);
    Ok(Prediction { map, size: frame, frame: input }.overlaid(own.view()).map)
}
