//! Features of what runs into the gap: the [detail](super::detail) of the known cells along it,
//! at the full working size. These are not in the paper.

use super::detail::{CELLS, Cell, Detail, Measures, pool};
use super::features::{Group, MapPixel};
use super::names::{joined, measures, prefixed};
use crate::Grid;
use crate::math::distance::nearest;
use crate::math::vector::dot;
use crate::working_image::WorkingImage;

measures! {
    /// How strongly a line crosses the border.
    struct AtBorder { crossing }
}
measures! { struct WholePicture { gradient, order, side } }

const MEASURED: usize = Measures::NAMES.len() + AtBorder::NAMES.len();
const COUNT: usize = 3 * MEASURED;

/// The rim is the cells up to this many from the gap, and the band is wider.
const RIM: f32 = 1.5;
const BAND: f32 = 4.0;

/// The rim and the band are pooled within these many cells of the nearest known one. The deeper a
/// pixel lies in the gap, the more of the border can reach it, so both grow with the depth.
const RIM_RADIUS: f32 = 2.0;
const BAND_RADIUS: f32 = 5.0;
const LARGEST_RADIUS: f32 = 12.0;

pub(super) struct Rim {
    of_cells: Grid<Option<[f32; COUNT]>>,
    of_picture: WholePicture,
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
                let at_border = AtBorder { crossing: line * cosine.abs() };
                joined::<MEASURED>(&[&detail.measure((x, y)).values(), &at_border.values()])
            })
        });
        let of_cells = Grid::from_fn(size, |x, y| {
            (to_gap[(x, y)].distance <= RIM).then(|| {
                let known = to_known[(x, y)];
                let centre = (known.x as usize, known.y as usize);
                let radius =
                    |least: f32| (least + known.distance / 3.0).min(LARGEST_RADIUS) as usize;
                let rim = pool(size, centre, radius(RIM_RADIUS), |at| {
                    measures[at].filter(|_| to_gap[at].distance <= RIM)
                });
                let band = pool(size, centre, radius(BAND_RADIUS), |at| measures[at]);
                joined(&[&rim.mean, &rim.peak, &band.mean])
            })
        });
        let [gradient, line] = pool(size, (0, 0), size.width.max(size.height), |at| {
            cells[at].is_measured.then_some([cells[at].gradient, cells[at].line])
        })
        .mean;
        let side = (working.size().area() as f32).sqrt();
        Self {
            of_cells,
            of_picture: WholePicture { gradient, order: line / gradient.max(1e-3), side },
        }
    }
}

impl Group for Rim {
    fn names() -> Vec<String> {
        let measures = [Measures::NAMES, AtBorder::NAMES].concat();
        let of_cells = prefixed(&["rim", "rim_peak", "band"], &measures);
        [of_cells, prefixed(&["picture"], WholePicture::NAMES)].concat()
    }

    fn describe(&self, MapPixel { at, size, .. }: MapPixel, values: &mut Vec<f32>) {
        let cell = size.under_centre(at, self.of_cells.size());
        values.extend(self.of_cells[cell].unwrap_or([0.0; COUNT]));
        values.extend(self.of_picture.values());
    }
}
