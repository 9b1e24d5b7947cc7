//! What strokes add to a panorama's masks and subjects.

use super::retouch::Retouch;
use super::stroke::painted;
use super::{Brush, Edits, Stroke};
use crate::{Grid, Panorama, Rect, Sample, View};

/// The masks and subjects of a panorama with its edits painted in. `None` is a mask that no stroke
/// changes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Marks {
    /// The gap that is never filled.
    pub leave: Option<Grid<bool>>,
    /// What must not be copied.
    pub avoid: Option<Grid<bool>>,
    /// The areas that a chosen crop holds.
    pub subjects: Vec<Rect>,
}

impl Marks {
    /// Paints the marks of `edits` on `panorama`.
    pub fn new<T: Sample>(edits: &Edits, panorama: &Panorama<'_, T>) -> Self {
        let with = |mask: Option<View<'_, bool>>, brush| {
            let marked = under(edits, brush, panorama)?;
            Some(mask.map(|mask| mask.zip(marked.view(), |a, b| a | b)).unwrap_or(marked))
        };
        let missing =
            |mask: Grid<bool>| mask.view().zip(panorama.known, |mask, known| mask & !known);
        let around = |mark: &Stroke| painted([mark], panorama.frame()).view().bounds();
        let kept = edits.by_brush(Brush::Keep).into_iter().map(around).filter(|a| !a.is_empty());
        Self {
            leave: with(panorama.leave, Brush::NoFill).map(missing),
            avoid: with(panorama.avoid, Brush::Avoid),
            subjects: kept.chain(panorama.subjects.iter().copied()).collect(),
        }
    }

    pub(super) fn on<'a, T: Sample>(&'a self, panorama: &Panorama<'a, T>) -> Panorama<'a, T> {
        Panorama {
            leave: self.leave.as_ref().map(Grid::view).or(panorama.leave),
            avoid: self.avoid.as_ref().map(Grid::view).or(panorama.avoid),
            subjects: &self.subjects,
            ..*panorama
        }
    }
}

impl Edits {
    /// The pixels of `panorama` that are still known, if the edits remove any.
    pub fn remaining<T: Sample>(&self, panorama: &Panorama<'_, T>) -> Option<Grid<bool>> {
        let mut removals = Retouch::all(&self.strokes);
        removals.retain(|retouch| retouch.stroke.brush == Brush::Remove);
        // What one selection subtracts, another may have removed. Plain strokes go together.
        let plain = self.by_brush(Brush::Remove);
        let selections = (removals.iter().filter(|removal| !removal.selection.is_empty()))
            .map(|removal| painted(removal.target(), panorama.frame()));
        let without = |known: View<'_, bool>, removed: Grid<bool>| {
            known.zip(removed.view(), |known, removed| known & !removed)
        };
        (!removals.is_empty()).then(|| {
            let first = without(panorama.known, painted(plain, panorama.frame()));
            selections.fold(first, |known, removed| without(known.view(), removed))
        })
    }

    /// The share of the last stroke that lies on photographed pixels, if its brush leaves those
    /// alone. Otherwise 0.
    pub fn idle_share<T: Sample>(&self, panorama: &Panorama<'_, T>) -> f64 {
        let (stroke, remaining) = match self.strokes.last() {
            Some(last) if last.brush == Brush::Refill => (last, self.remaining(panorama)),
            Some(last) if last.brush == Brush::NoFill => (last, None),
            _ => return 0.0,
        };
        let known = remaining.as_ref().map_or(panorama.known, Grid::view);
        let under = painted([stroke], panorama.frame());
        let idle = under.view().zip(known, |under, known| under & known);
        idle.view().count() as f64 / under.view().count().max(1) as f64
    }
}

/// The pixels under the strokes of one brush, if there are such strokes.
fn under<T: Sample>(edits: &Edits, brush: Brush, panorama: &Panorama<'_, T>) -> Option<Grid<bool>> {
    let strokes = edits.by_brush(brush);
    (!strokes.is_empty()).then(|| painted(strokes, panorama.frame()))
}
