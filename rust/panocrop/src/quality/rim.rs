//! Features of what runs into the gap: the [detail](super::detail) of the known cells along it,
//! at the full working size. These are not in the paper.

use std::array::from_fn;

use super::detail::{CELLS, Cell, Detail, MEASURES, cell_under, pool};
use crate::math::distance::nearest;
use crate::math::vector::dot;
use crate::working_image::WorkingImage;
use crate::{Grid, Size};

/// The detail's measures, and then how strongly a line crosses the border.
const MEASURED: usize = MEASURES.len() + 1;
const WHOLE_PICTURE: [&str; 3] = ["picture_gradient", "picture_order", "picture_side"];
const COUNT: usize = 3 * MEASURED;

/// The rim is the cells up to this many from the gap, and the band is wider.
const RIM: f32 = 1.5;
const BAND: f32 = 4.0;

/// The rim is pooled within the first of these many cells of the nearest known one, and the band
/// within the second. The deeper a pixel lies in the gap, the more of the border can reach it, so
/// both grow with the depth, up to `WIDEST`.
const RADII: (f32, f32) = (2.0, 5.0);
const WIDEST: f32 = 12.0;

pub(super) fn names() -> impl Iterator<Item = String> {
    let measures = || MEASURES.into_iter().chain(["crossing"]);
    (["rim", "rim_peak", "band"].into_iter())
        .flat_map(move |place| measures().map(move |measure| format!("{place}_{measure}")))
        .chain(WHOLE_PICTURE.map(String::from))
}

pub(super) struct Rim {
    of_cells: Grid<Option<[f32; COUNT]>>,
    of_picture: [f32; WHOLE_PICTURE.len()],
}

impl Rim {
    pub fn new(working: &WorkingImage) -> Self {
        let detail = Detail::new(working, CELLS);
        let (cells, size) = (&detail.cells, detail.cells.size());
        let to_gap = nearest(cells.view().map(|cell| cell.has_gap).view());
        let to_known = nearest(cells.view().map(|cell| cell.is_measured).view());
        let to_inside = nearest(cells.view().map(|cell| !cell.is_measured).view());
        let measures = Grid::from_fn(size, |x, y| {
            let (Cell { is_measured, line, along, .. }, gap) = (cells[(x, y)], to_inside[(x, y)]);
            (is_measured && to_gap[(x, y)].distance <= BAND).then(|| {
                let towards = [gap.x as f32 - x as f32, gap.y as f32 - y as f32];
                let cosine = dot(along, towards) / gap.distance;
                let measures = detail.measure((x, y));
                from_fn::<_, MEASURED, _>(|i| *measures.get(i).unwrap_or(&(line * cosine.abs())))
            })
        });
        let of_cells = Grid::from_fn(size, |x, y| {
            (to_gap[(x, y)].distance <= RIM).then(|| {
                let known = to_known[(x, y)];
                let centre = (known.x as usize, known.y as usize);
                let radius = |least: f32| (least + known.distance / 3.0).min(WIDEST) as usize;
                let rim = pool(size, centre, radius(RADII.0), |at| {
                    measures[at].filter(|_| to_gap[at].distance <= RIM)
                });
                let band = pool(size, centre, radius(RADII.1), |at| measures[at]);
                from_fn(|i| [&rim.mean, &rim.peak, &band.mean][i / MEASURED][i % MEASURED])
            })
        });
        let [gradient, line] = pool(size, (0, 0), size.width.max(size.height), |at| {
            cells[at].is_measured.then_some([cells[at].gradient, cells[at].line])
        })
        .mean;
        let side = (working.size().area() as f32).sqrt();
        Self { of_cells, of_picture: [gradient, line / gradient.max(1e-3), side] }
    }

    /// Appends the features of the pixel (`x`, `y`) of a map of `size`.
    pub fn describe(&self, (x, y): (usize, usize), size: Size, features: &mut Vec<f32>) {
        let cell = cell_under((x, y), size, self.of_cells.size());
        features.extend(self.of_cells[cell].unwrap_or([0.0; COUNT]));
        features.extend(self.of_picture);
    }
}
