//! Moving a crop's edges in, when its fill has come out worse than was predicted.

use super::{Crop, CropOptions, Search, best_crop_by};
use crate::{Progress, Result, View};

/// The best crop by the `worse` map. It lies inside the `first` or holds no missing pixel, so
/// nothing has to be filled again. Its figures are by the predicted `quality`, like the first's.
pub(crate) fn retreat(
    first: &Crop,
    known: View<'_, bool>,
    quality: View<'_, f32>,
    worse: View<'_, f32>,
    options: &CropOptions<'_>,
    progress: &Progress,
) -> Result<Crop> {
    let search = Search { map: Some(worse), room: Some(first.bounds) };
    let mut crop = best_crop_by(search, known, quality, options, progress)?;
    // Elsewhere in the frame, a crop without any fill may now keep more.
    let kept = crop.bounds.size().area() as f64 * (1.0 - crop.filled_share);
    if kept < first.conservative.size().area() as f64 && !first.bounds.contains(first.conservative)
    {
        let strict = CropOptions { min_quality: Some(1.0), ..*options };
        let unfilled = best_crop_by(Search::default(), known, quality, &strict, progress)?;
        if unfilled.filled_share == 0.0 && unfilled.known_kept > crop.known_kept {
            crop = unfilled;
        }
    }
    let min_quality = first.min_quality.min(crop.min_quality);
    Ok(Crop { min_quality, meets_quality: crop.mean_quality >= min_quality, ..crop })
}
