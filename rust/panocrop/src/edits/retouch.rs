//! A retouch: the strokes that replace some pixels of a canvas in one go, and what they make.

use super::flat::Flat;
use super::{Brush, Canvas, Stroke};
use crate::{Error, Grid, Image, Panorama, Projection, Rect, Result, Sample};

/// A retouch copies from as far as its own size, and this many pixels more. Further takes longer,
/// and finds nothing better.
const REACH: usize = 192;

/// One stroke, or the removal of a selection.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Retouch {
    pub stroke: Stroke,
    /// The strokes that built the selection, if `stroke` removes one.
    pub selection: Vec<Stroke>,
}

impl Retouch {
    /// Those among `strokes`. A selection that has not been removed yet changes nothing.
    pub fn all(strokes: &[Stroke]) -> Vec<Self> {
        let (mut all, mut pending) = (Vec::new(), Vec::new());
        for stroke in strokes.iter().cloned() {
            match stroke.brush {
                Brush::Select | Brush::Deselect | Brush::Source => pending.push(stroke),
                Brush::Remove if stroke.points.is_empty() => {
                    all.push(Self { stroke, selection: std::mem::take(&mut pending) });
                }
                Brush::Remove | Brush::Refill => all.push(Self { stroke, selection: Vec::new() }),
                Brush::Avoid | Brush::NoFill | Brush::Keep => {}
            }
        }
        all
    }

    /// The strokes that paint what it replaces.
    pub fn target(&self) -> impl Iterator<Item = &Stroke> + Clone {
        self.selection.iter().filter(|stroke| stroke.brush != Brush::Source).chain([&self.stroke])
    }

    /// What it may copy from and the box around that, if it was chosen.
    fn source<T: Sample>(&self, flat: &Flat<T>) -> Option<(Grid<bool>, Rect)> {
        let strokes = self.selection.iter().filter(|stroke| stroke.brush != Brush::Select);
        let is_chosen = strokes.clone().any(|stroke| stroke.brush == Brush::Source);
        is_chosen.then(|| flat.under(strokes)).filter(|(_, area)| !area.is_empty())
    }

    /// `canvas` with the pixels under it filled anew; for a refill, only those that were made up
    /// before. `input` is the panorama that the canvas was made from.
    pub fn applied<T: Sample>(
        &self,
        canvas: &Canvas<T>,
        input: &Panorama<'_, T>,
        mut fill: impl FnMut(&Panorama<'_, T>, Rect) -> Result<Image<T>>,
    ) -> Result<Canvas<T>> {
        let (flat, mapping, geometry) = (canvas.flat(), canvas.mapping(), canvas.geometry());
        let (size, (mut under, around)) = (flat.layer.size(), flat.under(self.target()));
        if self.stroke.brush == Brush::Refill && !around.is_empty() {
            let filled = flat.layer.filled(around, 1);
            around
                .points()
                .for_each(|(x, y)| under[(x, y)] &= filled[(x - around.x, y - around.y)]);
        }
        let area = under.view().part(around).bounds().placed(around);
        if area.is_empty() {
            return Ok(canvas.clone());
        }
        // A flaw often goes on past the crop, where nobody paints it, and would grow back. So the
        // fill out there counts as missing too.
        let (crop, mask) = (geometry.area(self.stroke.edges), under.view().part(area));
        let shown = flat.shown(area, crop, mapping).view().zip(mask, |shown, under| shown & under);
        let stays = if shown.view().has(true) { crop } else { canvas.size().frame() };

        let source = self.source(flat);
        let mut fill_within = |window: Rect| {
            let (image, mut avoid) = (flat.layer.pixels(window, 1), flat.layer.filled(window, 1));
            let mut known = flat.settled(window, stays, mapping);
            known.merge(under.view().part(window), |known, under| known & !under);
            match (&source, &flat.avoid) {
                (Some((source, _)), _) => {
                    avoid.merge(source.view().part(window), |a, source| a | !source)
                }
                (None, Some(barred)) => avoid.merge(barred.view().part(window), |a, b| a | b),
                (None, None) => {}
            }
            let projection =
                if window.size() == size { geometry.projection } else { Projection::Flat };
            let panorama = Panorama::with_exposure(image.picture(), known.view(), input.exposure)?;
            fill(&panorama.avoiding(avoid.view())?.projected(projection), area.within(window))
        };
        let near = area.grown(REACH + area.width.max(area.height), size);
        let near = source.as_ref().map_or(near, |&(_, source)| near.union(source));
        let meets_seam = near.x == 0 || near.right() == size.width;
        let wraps = meets_seam && geometry.projection != Projection::Flat;
        let image = match fill_within(if wraps { size.frame() } else { near }) {
            Err(Error::NoSource { .. }) if source.is_some() => Err(Error::Edits(
                "there is too little to copy from; paint a wider area of the photograph".into(),
            )),
            // Deep in the gap there is nothing real to copy nearby.
            Err(Error::NoSource { .. } | Error::NothingKnown) => fill_within(size.frame()),
            filled => filled,
        }?;
        canvas.patched(area, mask.map(|&under| under), image)
    }
}
