//! The crop whose edges were moved by hand: where it lies, and its figures.

use super::geometry::Geometry;
use super::{Brush, Canvas, Edge, Edges, Edits};
use crate::crop::{self, Crop, CropOptions, Figures, Outline, Survey};
use crate::quality::Prediction;
use crate::{Grid, Mapping, Mesh, Progress, Rect, Result, Sample, Size, View};

/// The edges of `edits` that can stay, and the area of the canvas that they give.
///
/// What must be kept or left out outranks an edge. The automatic crop obeys it, so as few edges as
/// need be return to that; with a ratio, all of them do. `options` are the run's, with no subjects.
pub(super) fn hand_area<T: Sample>(
    edits: &Edits,
    canvas: &Canvas<T>,
    options: &CropOptions<'_>,
    frame: Size,
) -> (Edges, Rect) {
    let unmoved = (Edges::default(), canvas.automatic());
    if edits.edges.is_unmoved() || options.fixed.is_some() {
        return unmoved;
    }
    let marks = edits.by_brush(Brush::Keep);
    let marked = (!marks.is_empty()).then(|| canvas.around_strokes(marks));
    let given = options.keep.iter().map(|&area| {
        let mask = Grid::new(area.size(), true).view().padded(frame, area);
        canvas.mapping().carry(mask.view()).view().bounds()
    });
    let kept: Vec<Rect> = marked.into_iter().chain(given).filter(|a| !a.is_empty()).collect();
    let barred = options.leave_out.map(|barred| canvas.mapping().carry(barred));
    let count = |barred: &Grid<bool>, area| barred.view().part(area).count();
    let obeys = |area: Rect| {
        !area.is_empty()
            && kept.iter().all(|&kept| area.contains(kept))
            && barred.as_ref().is_none_or(|barred| {
                let chosen = area.intersection(canvas.automatic());
                count(barred, area) == if chosen.is_empty() { 0 } else { count(barred, chosen) }
            })
    };
    (edits.edges.choices().into_iter())
        .filter(|&edges| options.aspect.is_none() || edges == edits.edges)
        .map(|edges| (edges, at_ratio(canvas.geometry().area(edges), edges, options)))
        .find(|&(_, area)| obeys(area))
        .unwrap_or(unmoved)
}

/// Edges that follow the picture through a warp lose their ratio. This trims their `area` to it.
fn at_ratio(area: Rect, edges: Edges, options: &CropOptions<'_>) -> Rect {
    let follows = edges.sides().iter().any(|edge| matches!(edge, Some(Edge::Through(..))));
    let Some(aspect) = options.aspect.filter(|_| follows && !options.wrap) else { return area };
    let width = area.width.min((area.height as f64 * aspect).round() as usize);
    let height = area.height.min((area.width as f64 / aspect).round() as usize);
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// Measures areas of a canvas.
pub(super) struct Gauge<'a> {
    pub geometry: &'a Geometry,
    /// The run's crop, where it lies on the canvas, and what it was chosen by.
    pub automatic: &'a Crop,
    pub place: Rect,
    pub prediction: &'a Prediction,
    pub options: &'a CropOptions<'a>,
    pub progress: &'a Progress,
}

impl Gauge<'_> {
    /// The crop that shows `area`. Of the `known` pixels, retouches may have left some `remaining`.
    ///
    /// The threshold judges the gap that is filled. To cut good pixels or to remove a thing lowers
    /// the mean and fills no more of it. So a crop also meets the threshold if it would with those
    /// put back.
    pub fn hand_crop(
        &self,
        area: Rect,
        known: View<'_, bool>,
        remaining: Option<View<'_, bool>>,
    ) -> Result<Crop> {
        let untouched = |area| match area == self.place {
            true => Ok(self.automatic.clone()),
            false => self.measure(area, known),
        };
        let crop = remaining.map_or_else(|| untouched(area), |known| self.measure(area, known))?;
        let meets_quality = crop.meets_quality || untouched(area.union(self.place))?.meets_quality;
        Ok(Crop { meets_quality, ..crop })
    }

    fn measure(&self, area: Rect, known: View<'_, bool>) -> Result<Crop> {
        let CropOptions { hole_weight, wrap, .. } = *self.options;
        let min_quality = Some(self.automatic.min_quality);
        let plain = CropOptions { min_quality, hole_weight, wrap, ..CropOptions::default() };
        match self.geometry.mapping_of(area)? {
            Mapping::Cut(area) => {
                let options = CropOptions { fixed: Some(area), ..plain };
                let crop =
                    crop::best_crop(known, self.prediction.map.view(), &options, self.progress)?;
                Ok(Crop { angle: self.automatic.angle, ..crop })
            }
            Mapping::Mesh(mesh) => {
                let figures = self.inside(&mesh, known, &plain)?;
                Ok(self.automatic.through(mesh, figures))
            }
        }
    }

    /// The figures of a mesh, which may reach beyond the frame.
    fn inside(
        &self,
        mesh: &Mesh,
        known: View<'_, bool>,
        options: &CropOptions<'_>,
    ) -> Result<Figures> {
        let (size, frame) = known.size().extended(mesh.extremes(), usize::MAX);
        let cells = self.prediction.map.size();
        let map = Grid::from_fn(cells, |u, v| {
            let x = (u as f64 + 0.5) * size.width as f64 / cells.width as f64;
            let y = (v as f64 + 0.5) * size.height as f64 / cells.height as f64;
            self.prediction.at((x - frame.x as f64, y - frame.y as f64))
        });
        let survey = Survey::new(known.padded(size, frame).view(), map.view(), options)?;
        Ok(survey.measure(&Outline::through(mesh.placed(size, frame).outline())))
    }
}
