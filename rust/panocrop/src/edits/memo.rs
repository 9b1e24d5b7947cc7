//! The fills of retouches, kept from one run to the next. A slider or a mark seldom changes
//! what lies around a retouch, and the same surroundings give the same fill.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use serde_json::Value;

use super::{Fingerprint, Settings};
use crate::math::runs::runs;
use crate::{Effort, FillOptions, Image, Panorama, Projection, Rect, Result, Sample, View};

/// The latest fill of each retouch, by its number.
#[derive(Debug, Default)]
pub(super) struct Memo<T>(HashMap<usize, (Request, Image<T>)>);

/// All that a fill depends on and that edits can change.
#[derive(Debug, PartialEq)]
pub(super) struct Request {
    picture: Fingerprint,
    /// The runs of what is known and of what is avoided, each with its row.
    masks: [Vec<(usize, Range<usize>)>; 2],
    projection: Projection,
    area: Rect,
    options: (Effort, u64),
    backend: Option<Value>,
}

impl Request {
    pub fn new<T: Sample>(
        panorama: &Panorama<'_, T>,
        area: Rect,
        options: FillOptions,
        settings: &Settings,
    ) -> Self {
        let in_runs = |mask: Option<View<'_, bool>>| {
            let rows = mask.into_iter().flat_map(View::rows).enumerate();
            rows.flat_map(|(y, row)| runs(row, true).map(move |run| (y, run))).collect()
        };
        Self {
            picture: Fingerprint::of(panorama.picture),
            masks: [Some(panorama.known), panorama.avoid].map(in_runs),
            projection: panorama.projection,
            area,
            options: (options.effort, options.seed),
            backend: settings.0.get("backend").cloned(),
        }
    }
}

impl<T: Sample> Memo<T> {
    /// What `fill` returns, or returned when this retouch last made the same `request`.
    pub fn recall(
        &mut self,
        number: usize,
        request: Request,
        fill: impl FnOnce() -> Result<Image<T>>,
    ) -> Result<Image<T>> {
        let entry = match self.0.entry(number) {
            Entry::Occupied(entry) if entry.get().0 == request => entry,
            entry => entry.insert_entry((request, fill()?)),
        };
        Ok(entry.get().1.clone())
    }
}
