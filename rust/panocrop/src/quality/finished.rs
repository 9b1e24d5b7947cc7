//! Features of a finished fill: the [detail](super::detail) that it has, and how that differs from
//! what its surroundings lead one to expect. These are not in the paper.

use std::array::from_fn;

use super::detail::{CELLS, Cell, Detail, FLAT, MEASURES, cell_area, distance, pool};
use crate::math::diffuse::{Weighted, diffuse};
use crate::working_image::{Original, Pixel, TEXTURE_GAIN, WHOLE, WorkingImage};
use crate::{Grid, Picture, Sample, Size, View};

/// How a filled cell differs from a smooth continuation of the known cells.
const DEPARTURES: [&str; 5] =
    ["invention", "relative_invention", "rare_invention", "added_detail", "lost_detail"];

const MEASURED: usize = MEASURES.len() + DEPARTURES.len();
pub(super) const COUNT: usize = 2 * MEASURED;

/// A cell counts as filled if this share of it is.
const FILLED: f32 = 0.25;

/// The filled cells are pooled within this many cells, which is about a rated square.
const RADIUS: usize = 3;

/// The names of the features of a fill that is called `subject`.
pub(super) fn names(subject: &str) -> impl Iterator<Item = String> {
    ["", "_peak"].into_iter().flat_map(move |pooling| {
        let measures = MEASURES.into_iter().chain(DEPARTURES);
        measures.map(move |measure| format!("{subject}{pooling}_{measure}"))
    })
}

pub(super) struct Finished {
    measures: Grid<Option<[f32; MEASURED]>>,
}

impl Finished {
    /// Measures `filled`, a part of a panorama of size `frame`, where `known` is false.
    pub fn of_part<T: Sample>(
        filled: Picture<'_, T>,
        known: View<'_, bool>,
        frame: Size,
        working_pixels: usize,
    ) -> Self {
        let size = filled.size();
        let share = size.area() as f64 / frame.area() as f64;
        let part = |whole: usize| (whole as f64 * share).ceil() as usize;
        let row = vec![true; size.width];
        let whole = Original::new(filled, View::repeating(&row, size.height), TEXTURE_GAIN);
        let working = WorkingImage::at_most(whole, part(working_pixels));
        Self::new(&Detail::new(&working, part(CELLS)), known)
    }

    /// Measures a draft of a whole panorama.
    pub fn of_draft(pixels: Grid<Pixel>, known: View<'_, bool>) -> Self {
        let working = WorkingImage { share: Grid::new(pixels.size(), WHOLE), pixels };
        Self::new(&Detail::new(&working, CELLS), known)
    }

    fn new(detail: &Detail, known: View<'_, bool>) -> Self {
        let (cells, grid) = (&detail.cells, detail.cells.size());
        let is_filled = Grid::from_fn(grid, |x, y| {
            let area = cell_area((x, y), grid, known.size());
            let count = |row: &[bool]| row.iter().map(|&known| u32::from(!known)).sum::<u32>();
            let missing: u32 = known.part(area).rows().map(count).sum();
            missing as f32 >= FILLED * area.size().area() as f32
        });
        let expected = diffuse(&Grid::from_fn(grid, |x, y| {
            let Cell { colour: [red, green, blue], gradient, .. } = cells[(x, y)];
            Weighted { values: [red, green, blue, gradient], weight: f32::from(!is_filled[(x, y)]) }
        }));
        let measures = Grid::from_fn(grid, |x, y| {
            is_filled[(x, y)].then(|| {
                let (cell, measures) = (cells[(x, y)], detail.measure((x, y)));
                let [red, green, blue, gradient] = expected[(x, y)];
                let invention = distance(cell.colour, [red, green, blue]);
                let change = (cell.gradient - gradient) / (cell.gradient + gradient + FLAT);
                let departures = [
                    invention,
                    invention / (gradient + FLAT),
                    invention * measures[9],
                    change.max(0.0),
                    (-change).max(0.0),
                ];
                from_fn(|i| *measures.get(i).unwrap_or_else(|| &departures[i - MEASURES.len()]))
            })
        });
        Self { measures }
    }

    /// The size of the grid of cells, which is stretched over the filled part.
    pub fn cells(&self) -> Size {
        self.measures.size()
    }

    /// The features of a cell; `None` if there is no fill near it.
    pub fn describe(&self, cell: (usize, usize)) -> Option<[f32; COUNT]> {
        let pooled = pool(self.cells(), cell, RADIUS, |at| self.measures[at]);
        (pooled.count > 0)
            .then(|| from_fn(|i| [&pooled.mean, &pooled.peak][i / MEASURED][i % MEASURED]))
    }
}
