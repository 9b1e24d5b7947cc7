//! Thin edges after Canny, with the lengths of the contours and the straight lines they lie on.

use std::f32::consts::PI;

use super::gradients::gradients;
use super::vector::{Vector, dot};
use crate::{Grid, Rect};

/// Orientations from 0 to 180 degrees fall into this many bins.
pub(crate) const ORIENTATIONS: usize = 8; // Frozen.

/// The weakest gradient, in levels a pixel, that continues an edge, and that starts one.
const WEAK: f32 = 5.0; // Frozen.
const STRONG: f32 = 10.0; // Frozen.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Edge {
    pub x: usize,
    pub y: usize,
    /// The bin of the gradient's direction; 0 is an upright edge.
    pub orientation: usize,
    /// Pixels in the contour through this one.
    pub contour: usize,
    /// Pixels in the stretch of that contour that has this orientation.
    pub line: usize,
}

/// The edges of `levels`, in which NaN marks absent values. Their outline is no edge.
pub(crate) fn edges(levels: &Grid<f32>) -> Vec<Edge> {
    let gradients = gradients(levels);
    let strength = |at| dot(gradients[at], gradients[at]);
    let ridges = Grid::from_fn(levels.size(), |x, y| {
        let here = strength((x, y));
        if here < WEAK * WEAK {
            return None;
        }
        let orientation = orientation(gradients[(x, y)]);
        let (ahead, behind) = match orientation.div_ceil(2) % 4 {
            0 => ((x + 1, y), (x - 1, y)),
            1 => ((x + 1, y + 1), (x - 1, y - 1)),
            2 => ((x, y + 1), (x, y - 1)),
            _ => ((x - 1, y + 1), (x + 1, y - 1)),
        };
        (here > strength(ahead) && here >= strength(behind)).then_some(orientation as u8)
    });
    let (mut off_contour, mut off_line) = (ridges.clone(), ridges);
    let (mut found, mut contour, mut line) = (Vec::new(), Vec::new(), Vec::new());
    for start in levels.size().frame().points() {
        if off_contour[start].is_none() || strength(start) < STRONG * STRONG {
            continue;
        }
        take_joined(&mut off_contour, start, |_| true, &mut contour);
        for &start in &contour {
            let Some(bin) = off_line[start] else { continue };
            take_joined(&mut off_line, start, |other| other == bin, &mut line);
            let (orientation, contour) = (usize::from(bin), contour.len());
            found.extend(line.iter().map(|&(x, y)| Edge {
                x,
                y,
                orientation,
                contour,
                line: line.len(),
            }));
        }
    }
    found
}

/// The nearest of the bins' directions, found without an arc tangent.
fn orientation([across, down]: Vector) -> usize {
    let borders = [1.0, 3.0, 5.0, 7.0].map(|odd: f32| (odd * PI / 16.0).tan());
    let steps = borders.iter().filter(|&&slope| down.abs() > slope * across.abs()).count();
    if across * down < 0.0 { (ORIENTATIONS - steps) % ORIENTATIONS } else { steps }
}

/// Moves from `ridges` to `group` all that are joined to `start` through those that `belong`.
fn take_joined(
    ridges: &mut Grid<Option<u8>>,
    start: (usize, usize),
    belongs: impl Fn(u8) -> bool,
    group: &mut Vec<(usize, usize)>,
) {
    group.clear();
    group.push(start);
    ridges[start] = None;
    let mut next = 0;
    while let Some(&(x, y)) = group.get(next) {
        next += 1;
        let around = Rect::new(x - 1, y - 1, 3, 3);
        for y in around.rows() {
            for (x, ridge) in around.columns().zip(&mut ridges.row_mut(y)[around.columns()]) {
                if ridge.take_if(|bin| belongs(*bin)).is_some() {
                    group.push((x, y));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    #[test]
    fn a_step_is_one_thin_line_and_the_outline_of_a_gap_is_none() {
        let levels = Grid::from_fn(Size::new(30, 40), |x, y| match (x, y) {
            (_, 30..) => f32::NAN,
            (..15, _) => 50.0,
            _ => 200.0,
        });
        let found = edges(&levels);
        assert_eq!(found.len(), 28);
        assert!(found.iter().all(|e| (e.x, e.orientation, e.contour, e.line) == (15, 0, 28, 28)));
    }
}
