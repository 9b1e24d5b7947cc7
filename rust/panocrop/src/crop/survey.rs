//! The crop's exact measures, for outlines that are chosen elsewhere.

use super::exact_sums::{ExactSums, Sums, WHOLE_LOSS};
use super::gaps::Gaps;
use super::subject::{Subject, harm};
use super::veto::Windows;
use super::{CropOptions, Outline};
use crate::{Grid, Rect, Result, Size, View};

/// A picture's mask and maps, ready to be measured inside any outline.
#[derive(Debug)]
pub(crate) struct Survey<'a> {
    exact: ExactSums<'a>,
    whole: Sums,
    keep: &'a [Rect],
    spare: &'a [Subject],
    /// The windows, and the highest mean loss that one may have.
    veto: Option<(Windows, f64)>,
}

/// What is inside an outline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Figures {
    /// The share of the picture's worth: that of its known pixels, unless importance weighs them.
    /// The harm to subjects is taken off.
    pub worth: f64,
    pub known_kept: f64,
    pub missing: i64,
    pub filled_share: f64,
    pub mean_quality: f64,
    /// The highest mean loss in a window of the veto, or the veto's limit if none is over it.
    pub worst_window: f64,
    /// Whether all kept areas are inside.
    pub holds_kept: bool,
}

/// Means over a square of pixels.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cell {
    /// 1 if it is wholly known and of average importance.
    pub worth: f32,
    /// The share that is missing.
    pub missing: f32,
    /// One minus the quality of that share.
    pub loss: f32,
}

impl<'a> Survey<'a> {
    pub fn new(
        known: View<'_, bool>,
        quality: View<'a, f32>,
        options: &CropOptions<'a>,
    ) -> Result<Self> {
        let gaps = Gaps::new(known, options.wrap)?;
        let exact = ExactSums::new(&gaps, quality, options.importance, options.hole_weight)?;
        let Size { width, height } = known.size();
        let whole = (0..height).fold(Sums::default(), |sum, y| sum + exact.before(y, width));
        let veto = options.veto_limit().map(|limit| (Windows::new(&exact), limit));
        Ok(Self { exact, whole, keep: options.keep, spare: options.spare, veto })
    }

    pub fn known_count(&self) -> usize {
        (self.whole.pixels - self.whole.missing) as usize
    }

    /// The picture in squares of `side` pixels.
    pub fn cells(&self, side: usize) -> Grid<Cell> {
        let mean_worth = self.whole.worth as f32 / self.known_count() as f32;
        Grid::from_rows(self.exact.size.in_cells(side), |v, row| {
            let before = self.exact.before_cells(v * side..(v + 1) * side, side);
            for (cell, ends) in row.iter_mut().zip(before.windows(2)) {
                let Sums { pixels, missing, worth, loss, .. } = ends[1] - ends[0];
                *cell = Cell {
                    worth: worth as f32 / mean_worth / pixels as f32,
                    missing: missing as f32 / pixels as f32,
                    loss: loss as f32 / WHOLE_LOSS as f32 / missing.max(1) as f32,
                };
            }
        })
    }

    /// What is inside `outline`, which lies in the frame.
    pub fn measure(&self, outline: &Outline) -> Figures {
        let inside = self.exact.inside(outline);
        Figures {
            worth: inside.worth as f64 / self.whole.worth as f64 - harm(self.spare, outline),
            known_kept: (inside.pixels - inside.missing) as f64 / self.known_count() as f64,
            missing: inside.missing,
            filled_share: inside.missing as f64 / inside.pixels as f64,
            mean_quality: inside.mean_quality(),
            worst_window: (self.veto.as_ref())
                .map_or(0.0, |(windows, limit)| windows.worst(&self.exact, outline).max(*limit)),
            holds_kept: self.keep.iter().all(|&area| outline.area_missed(area) == 0.0),
        }
    }
}
