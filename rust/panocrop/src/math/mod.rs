//! Textbook routines that know nothing of panoramas.

pub(crate) mod banded;
pub(crate) mod bilinear;
pub(crate) mod components;
pub(crate) mod diffuse;
pub(crate) mod distance;
pub(crate) mod edges;
pub(crate) mod gradients;
pub(crate) mod morphology;
pub(crate) mod reduce;
pub(crate) mod runs;
pub(crate) mod segments;
pub(crate) mod shepard;
pub(crate) mod simd;
pub(crate) mod summed;
pub(crate) mod vector;

/// The value below which `share` of the `values` lie, if there are any. It reorders them.
pub(crate) fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
