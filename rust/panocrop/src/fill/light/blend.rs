//! Draws the searched fill towards the light where the two meet.
//!
//! A sky goes on to colours that no patch of the picture has. What the matches miss of them at the
//! edge of the zone is spread over the rest, as in seamless cloning (Pérez et al. 2003).

use std::array::from_fn;

use super::Light;
use super::rim::CELL;
use crate::fill::field::{Field, Match, moved};
use crate::fill::kernel::PATCH;
use crate::fill::pyramid::Level;
use crate::fill::sources::Point;
use crate::math::bilinear::enlarged;
use crate::math::diffuse::{Weighted, diffuse};

/// A source with this much texture counts half, and is drawn half of the way. More tints trees.
const TEXTURED: f32 = 40.0;

/// A source that is so many levels from the light shows something else.
const UNLIKE: f32 = 90.0;

impl Light {
    /// Changes the colour shifts of `field`, which is that of `level`.
    pub fn blend(&self, field: &mut Field, level: &Level) {
        let lattice = field.lattice;
        let middle = |(x, y): Point| (x + PATCH / 2, y + PATCH / 2);
        let own = |corner: Point| {
            <[usize; 2]>::from(middle(corner)).map(|at| at * level.scale / self.scale).into()
        };
        let source = |corner: Point, found: &Match| {
            let pixel = level.working.pixels[middle(moved(corner, found.offset))].map(f32::from);
            (pixel, 1.0 / (1.0 + (pixel[3] / TEXTURED).powi(2)))
        };

        let mut missed = self
            .touches_picture
            .view()
            .map(|&touches| Weighted { values: [0.0; 4], weight: f32::from(touches) });
        for (corner, found) in field.matches() {
            let at: Point = own(corner);
            let (light, (pixel, calm)) = (self.colours[at], source(corner, found));
            let difference: [f32; 4] = from_fn(|c| {
                if c < 3 { light[c] / light[3] - pixel[c] - found.fit.shift[c] } else { 0.0 }
            });
            let cell = (at.0 / CELL, at.1 / CELL);
            if light[3] > 0.0
                && !self.touches_picture[cell]
                && difference.iter().all(|levels| levels.abs() < UNLIKE)
            {
                let Weighted { values, weight } = &mut missed[cell];
                *weight += calm;
                *values = from_fn(|c| values[c] + (difference[c] - values[c]) * calm / *weight);
            }
        }
        missed.values_mut().iter_mut().for_each(|cell| cell.weight = cell.weight.min(1.0));
        let missed = diffuse(&missed);
        field.update(|block, _| {
            for (index, point) in block.targets() {
                let (corner, found) = (lattice.corner(point), &mut block.matches[index]);
                let (missed, calm) =
                    (enlarged(&missed, CELL, own(corner)), source(corner, found).1);
                found.fit.shift = from_fn(|c| found.fit.shift[c] + calm * missed[c]);
            }
        });
    }
}
