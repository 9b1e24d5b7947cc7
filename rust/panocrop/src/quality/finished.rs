//! Features of a finished fill: the [detail](super::detail) that it has, and how that differs from
//! what its surroundings lead one to expect. These are not in the paper.

use super::detail::{CELLS, Cell, Detail, FLAT, Measures, cell_area, distance, pool};
use super::names::{joined, measures, prefixed};
use crate::math::diffuse::{Weighted, diffuse};
use crate::working_image::{Pixel, WHOLE, WorkingImage};
use crate::{Grid, Size, View};

measures! {
    /// How a filled cell differs from a smooth continuation of the known cells.
    struct Departures { invention, relative_invention, rare_invention, added_detail, lost_detail }
}

const MEASURED: usize = Measures::NAMES.len() + Departures::NAMES.len();
pub(super) const COUNT: usize = 2 * MEASURED;

/// A cell counts as filled if this share of it is.
const FILLED: f32 = 0.25;

/// The filled cells are pooled within this many cells, which is about a rated square.
const RADIUS: usize = 3;

/// The names of the features of a fill that is called `subject`.
pub(super) fn names(subject: &str) -> Vec<String> {
    prefixed(&[subject, &format!("{subject}_peak")], &[Measures::NAMES, Departures::NAMES].concat())
}

pub(super) struct Finished {
    measures: Grid<Option<[f32; MEASURED]>>,
}

impl Finished {
    /// Measures a draft of a whole panorama.
    pub fn of_draft(pixels: Grid<Pixel>, known: View<'_, bool>) -> Self {
        let working = WorkingImage { share: Grid::new(pixels.size(), WHOLE), pixels };
        Self::new(&Detail::new(&working, CELLS), known)
    }

    /// Measures the `detail` of a picture where it is not `known`.
    pub fn new(detail: &Detail, known: View<'_, bool>) -> Self {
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
                let departures = Departures {
                    invention,
                    relative_invention: invention / (gradient + FLAT),
                    rare_invention: invention * measures.rarity,
                    added_detail: change.max(0.0),
                    lost_detail: (-change).max(0.0),
                };
                joined(&[&measures.values(), &departures.values()])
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
        (pooled.count > 0).then(|| joined(&[&pooled.mean, &pooled.peak]))
    }
}
