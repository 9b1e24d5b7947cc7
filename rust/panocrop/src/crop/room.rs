//! How much of an extended frame a crop may take: what its kept areas, its summits and its aspect
//! ratio need.
//!
//! Left to itself the search would take more, since a wide sky that fills well raises the mean
//! and so pays for a bad fill elsewhere.

use super::CropOptions;
use crate::{Error, Rect, Result, Size};

/// The part of a frame of this `size` that a crop may take, unless that is all of it.
pub(crate) fn room(options: &CropOptions<'_>, size: Size) -> Option<Rect> {
    let held = options.wanted().fold(options.input?, Rect::union);
    // A ratio gets all of one axis, and the other then bounds the crop's size.
    let grows_across = |aspect: f64| match (held.width < size.width, held.height < size.height) {
        (true, true) => (held.width as f64) < held.height as f64 * aspect,
        (across, _) => across,
    };
    let room = match options.aspect.map(grows_across) {
        None => held,
        Some(true) => Rect::spanning(0..size.width, held.rows()),
        Some(false) => Rect::spanning(held.columns(), 0..size.height),
    };
    (room != size.frame()).then_some(room)
}

/// What `search` finds in the [`room`], or else in a wider one: a round shape needs more than the
/// box around what it holds.
pub(super) fn in_least_room<V>(
    options: &CropOptions<'_>,
    size: Size,
    search: impl Fn(Option<Rect>) -> Result<V>,
) -> Result<V> {
    /// The first step, as a share of the frame's shorter side. Less takes less, in more searches.
    const FIRST_STEP: usize = 16;
    let (mut room, mut step) = (room(options, size), size.width.min(size.height) / FIRST_STEP + 1);
    loop {
        match (search(room), room) {
            (Err(Error::Invalid(_)), Some(tried)) => {
                room = Some(tried.grown(step, size)).filter(|&wider| wider != size.frame());
                step *= 2;
            }
            (found, _) => return found,
        }
    }
}
