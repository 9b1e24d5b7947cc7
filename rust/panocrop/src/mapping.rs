//! Where the pixels of a result lie in its input.

use rayon::prelude::*;

use crate::geometry::Point;
use crate::{Grid, Mesh, Picture, Rect, Sample, Size, View};

/// Known pixels are passed over so many at a time.
const BLOCK: usize = 64;

/// The way from a result's pixels to the input's. Masks, tags and figures of a result go through
/// it, so that none has to know how the result was made.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Mapping {
    /// The result is this area of the input, pixel for pixel.
    Cut(Rect),
    /// The result is warped or turned, and its pixels are resampled.
    Mesh(Mesh),
}

impl Mapping {
    /// The size of the result.
    pub fn size(&self) -> Size {
        match self {
            Self::Cut(area) => area.size(),
            Self::Mesh(mesh) => mesh.size(),
        }
    }

    /// The box around the part of the input that the result shows.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Cut(area) => *area,
            Self::Mesh(mesh) => mesh.bounds(),
        }
    }

    /// Where a point of the result lies in the input.
    pub fn to_input(&self, (x, y): Point) -> Point {
        match self {
            Self::Cut(area) => (x + area.x as f64, y + area.y as f64),
            Self::Mesh(mesh) => mesh.to_input((x, y)),
        }
    }

    /// A mask of the input as the result shows it. What lies beyond the input is false.
    ///
    /// # Panics
    /// If the mask does not hold [`bounds`](Self::bounds).
    pub fn carry(&self, mask: View<'_, bool>) -> Grid<bool> {
        match self {
            Self::Cut(area) => mask.part(*area).map(|&marked| marked),
            Self::Mesh(mesh) => mesh.carry(mask),
        }
    }

    /// Where `result` was made up: it shows something there, and the input was not `known`.
    ///
    /// # Panics
    /// As [`carry`](Self::carry), and if the result does not have this [`size`](Self::size).
    pub fn filled<T: Sample>(&self, result: Picture<'_, T>, known: View<'_, bool>) -> Grid<bool> {
        let mut mask = self.carry(known);
        mask.par_rows_mut().enumerate().for_each(|(y, row)| {
            row.iter_mut().for_each(|at| *at = !*at);
            for (first, block) in (0..).step_by(BLOCK).zip(row.chunks_mut(BLOCK)) {
                if result.has_alpha() && *block != [false; BLOCK] {
                    (first..).zip(block).for_each(|(x, at)| *at &= !result.is_clear(x, y));
                }
            }
        });
        mask
    }
}
