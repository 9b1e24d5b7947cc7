//! The light of a picture on a coarse grid: its smooth areas, and surfaces fitted to them.

use super::Colour;
use super::levels::{Levels, Rgb, distance, mean};
use crate::math::banded::Banded;
use crate::math::components::{Components, Connectivity};
use crate::{Grid, Rect, Size, View};

/// The shorter side has about so many cells, of at least so many pixels each way.
const CELLS: usize = 100;
const SMALLEST_CELL: usize = 3;

/// Light is a logarithm, so that shade is a difference. These levels keep noise in shadows small.
const FLARE: f32 = 16.0;

/// A smooth cell has at most this much grain, and this step to the next. Higher lets in texture.
const ROUGHEST: f32 = 0.07;
const STEEPEST: f32 = 0.25;

pub(super) type Place = (usize, usize);

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// Its colour above black, and the light of that.
    pub rgb: Rgb,
    pub light: f32,
    /// How far its pixels stray from that light.
    pub grain: f32,
    /// The share of it that is known.
    pub known: f32,
    /// The smooth area that it belongs to.
    pub area: Option<u32>,
}

pub(super) fn light_of(level: f32) -> f32 {
    (level + FLARE).ln()
}

/// The cells of a picture, and their side in pixels.
pub(super) fn cells(levels: &dyn Levels, known: View<'_, bool>) -> (Grid<Cell>, usize) {
    let (size, black) = (known.size(), levels.of(Colour::Black)[0]);
    let side = (size.width.min(size.height) / CELLS).max(SMALLEST_CELL);
    let thirds = |at: usize, length: usize| {
        [1, 3, 5].map(|i: usize| (at * side + i * side / 6).min(length - 1))
    };
    let mut cells = Grid::from_fn(size.in_cells(side), |x, y| {
        let (mut samples, mut count) = ([Rgb::default(); 9], 0);
        for y in thirds(y, size.height) {
            for x in thirds(x, size.width).into_iter().filter(|&x| known[(x, y)]) {
                (samples[count], count) = (levels.at((x, y)), count + 1);
            }
        }
        let samples = &samples[..count.max(1)];
        let middle = mean(samples);
        let rgb = middle.map(|level| (level - black).max(0.0));
        let level = distance(rgb, [0.0; 3]);
        let stray: f32 = samples.iter().map(|&sample| distance(sample, middle)).sum();
        let grain = stray / samples.len() as f32 / (level + FLARE);
        Cell { rgb, light: light_of(level), grain, known: count as f32 / 9.0, area: None }
    });
    let size = cells.size();
    let smooth = Grid::from_fn(size, |x, y| {
        let cell = &cells[(x, y)];
        let next = [((x + 1).min(size.width - 1), y), (x, (y + 1).min(size.height - 1))];
        let is_like =
            |next: &Cell| next.known == 0.0 || (next.light - cell.light).abs() <= STEEPEST;
        cell.known > 0.0 && cell.grain <= ROUGHEST && next.iter().all(|&at| is_like(&cells[at]))
    });
    for (run, label) in Components::new(smooth.view(), true, Connectivity::Four).runs() {
        run.points().for_each(|place| cells[place].area = Some(label as u32));
    }
    (cells, side)
}

/// The places of a grid that are at most `reach` from this one each way.
pub(super) fn around((x, y): Place, reach: usize, size: Size) -> Rect {
    Rect::new(x, y, 1, 1).grown(reach, size)
}

/// The quadratic that best fits values at offsets of about 1. Its `stiffness` holds it to a plane.
pub(super) fn surface(
    values: impl Iterator<Item = ([f32; 2], f32)>,
    stiffness: f64,
) -> Option<impl Fn([f32; 2]) -> f32> {
    let terms = |[x, y]: [f32; 2]| [1.0, x, y, x * x, x * y, y * y].map(f64::from);
    let (mut matrix, mut right) = (Banded::zeros(6, 5), vec![0.0; 6]);
    for (offset, value) in values {
        let terms = terms(offset);
        for row in 0..6 {
            right[row] += terms[row] * f64::from(value);
            (0..=row).for_each(|column| matrix.add(row, column, terms[row] * terms[column]));
        }
        (3..6).for_each(|row| matrix.add(row, row, stiffness));
    }
    let [factors] = matrix.solve([right])?;
    Some(move |offset| terms(offset).iter().zip(&factors).map(|(a, b)| a * b).sum::<f64>() as f32)
}
