//! The fine detail of a picture, summed up in small cells: its edges, lines and distinct objects.
//!
//! A fill that gets a texture wrong is seldom noticed, but one that breaks a line or an object is.
//! These measures tell the two apart. They are not in the paper.

use std::array::from_fn;
use std::ops::Range;

use super::names::measures;
use crate::math::vector::{Vector, dot, norm};
use crate::working_image::{Pixel, WHOLE, WorkingImage};
use crate::{Grid, Rect, Size};

/// A whole picture has about this many cells whatever its size, so that they show the same things.
pub(super) const CELLS: usize = 10_000;

measures! {
    pub(super) struct Measures {
        gradient, sharpest, line, clean_line, long_line, slant, corner, ending, contrast, rarity,
        skin, green,
    }
}

/// Levels added to what a ratio is taken of, so that flat areas do not divide by nothing.
pub(super) const FLAT: f32 = 2.0;

/// The radius, in cells, of the surroundings from which a line or an object stands out.
const SURROUNDINGS: usize = 3;

/// How many cells a line is followed each way.
const FOLLOWED: usize = 5;

/// A cell's likes are sought beyond its surroundings, up to this many cells away.
const LIKES_WITHIN: usize = 14;

/// Cells that differ by this many levels are half alike.
const ALIKE: f32 = 16.0;

/// The means over the pixels of a cell that are clear of the gap.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cell {
    /// Whether it has any such pixels.
    pub is_measured: bool,
    /// Whether any of its pixels is missing.
    pub has_gap: bool,
    pub colour: [f32; 3],
    /// The length of the colour gradient, in levels a pixel.
    pub gradient: f32,
    /// The longest gradient.
    sharpest: f32,
    /// How far the gradients agree in direction, as a strength in levels a pixel.
    pub line: f32,
    /// The strength of the gradients at right angles to that direction.
    corner: f32,
    /// The unit vector along the line.
    pub along: Vector,
    /// The share of pixels with the colour of skin.
    skin: f32,
}

/// A grid of cells, stretched over the picture.
pub(super) struct Detail {
    pub cells: Grid<Cell>,
}

impl Detail {
    /// Cuts `working` into about `count` cells.
    pub fn new(working: &WorkingImage, count: usize) -> Self {
        let (full, size) = (working.size(), working.size().at_most(count));
        Self {
            cells: Grid::from_fn(size, |x, y| Cell::new(working, cell_area((x, y), size, full))),
        }
    }

    pub fn measure(&self, at: (usize, usize)) -> Measures {
        let Cell { colour, gradient, sharpest, line, corner, along, skin, .. } = self.cells[at];
        let [red, green, blue, busy] = pool(self.cells.size(), at, SURROUNDINGS, |other| {
            let Cell { is_measured, colour: [red, green, blue], gradient, .. } = self.cells[other];
            is_measured.then_some([red, green, blue, gradient])
        })
        .mean;
        let [ahead, behind] = [1.0, -1.0].map(|way| self.follow(at, along.map(|step| way * step)));
        Measures {
            gradient,
            sharpest,
            line,
            clean_line: line / (busy + FLAT),
            long_line: ahead.iter().chain(&behind).sum::<f32>() / (2 * FOLLOWED) as f32,
            slant: line * (2.0 * along[0] * along[1]).abs(),
            corner,
            ending: (line - ahead[1].min(behind[1])) / (busy + FLAT),
            contrast: distance(colour, [red, green, blue]),
            rarity: self.rarity(at),
            skin,
            green: (colour[1] - colour[0].max(colour[2])).max(0.0),
        }
    }

    /// What is left of a cell's line after each step along it. Where nothing is measured, the line
    /// is taken to go on.
    fn follow(&self, (x, y): (usize, usize), along: Vector) -> [f32; FOLLOWED] {
        let (size, mut left) = (self.cells.size(), self.cells[(x, y)].line);
        from_fn(|step| {
            let moved = |from: usize, pace: f32, length: usize| {
                ((from as f32 + 0.5 + pace * (step + 1) as f32) as usize).min(length - 1)
            };
            let other =
                self.cells[(moved(x, along[0], size.width), moved(y, along[1], size.height))];
            if other.is_measured {
                left = left.min(other.line * dot(other.along, along).powi(8));
            }
            left
        })
    }

    /// From near 0 for a cell that has many likes, as in a texture, to 1 for one that has none.
    fn rarity(&self, (x, y): (usize, usize)) -> f32 {
        let look = self.cells[(x, y)].look();
        let window = Rect::new(x, y, 1, 1).grown(LIKES_WITHIN, self.cells.size());
        let (mut likes, mut count) = (0.0, 1.0);
        for v in window.rows().step_by(2) {
            for u in window.columns().step_by(2) {
                let other = &self.cells[(u, v)];
                if other.is_measured && u.abs_diff(x).max(v.abs_diff(y)) > SURROUNDINGS {
                    let unlikeness = squared_distance(look, other.look()) / (ALIKE * ALIKE);
                    likes += 1.0 / (1.0 + unlikeness * unlikeness);
                    count += 1.0;
                }
            }
        }
        1.0 / (1.0 + 100.0 * likes / count)
    }
}

impl Cell {
    fn new(working: &WorkingImage, area: Rect) -> Self {
        let size = working.size();
        let (mut cell, mut count, [mut uu, mut uv, mut vv]) = (Self::default(), 0.0, [0.0; 3]);
        let around = area.grown(2, size);
        let is_clear = around
            .rows()
            .all(|y| working.share.row(y)[around.columns()].iter().all(|&share| share == WHOLE));
        for y in area.rows() {
            let [above, here, below] = [y.saturating_sub(1), y, (y + 1).min(size.height - 1)]
                .map(|y| working.pixels.row(y));
            for x in area.columns() {
                if !is_clear {
                    cell.has_gap |= working.share[(x, y)] < WHOLE;
                    // The pixel next to the gap is passed over too, as stitchers often taint it.
                    let mut near = Rect::new(x, y, 1, 1).grown(2, size).points();
                    if working.share[(x, y)] < WHOLE || near.any(|at| working.share[at] < WHOLE) {
                        continue;
                    }
                }
                let (left, right) = (here[x.saturating_sub(1)], here[(x + 1).min(size.width - 1)]);
                let [across, down] = [(left, right), (above[x], below[x])]
                    .map(|(a, b)| from_fn::<_, 3, _>(|c| i32::from(b[c]) - i32::from(a[c])));
                // The structure tensor, averaged over the channels (Di Zenzo 1986).
                let dot = |a: [i32; 3], b: [i32; 3]| {
                    (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) as f32 / 12.0
                };
                let (u2, v2) = (dot(across, across), dot(down, down));
                (uu, uv, vv) = (uu + u2, uv + dot(across, down), vv + v2);
                let gradient = (u2 + v2).sqrt();
                cell.gradient += gradient;
                cell.sharpest = cell.sharpest.max(gradient);
                cell.colour = from_fn(|c| cell.colour[c] + f32::from(here[x][c]));
                cell.skin += f32::from(u8::from(is_skin(here[x])));
                count += 1.0;
            }
        }
        if count == 0.0 {
            return cell;
        }
        // The tensor's eigenvalues are `total / 2 ± spread / 2`.
        let (total, spread) = ((uu + vv) / count, norm([uu - vv, 2.0 * uv]) / count);
        let cosine = (uu - vv) / count / spread.max(1e-6);
        let [across, down] =
            [1.0 + cosine, 1.0 - cosine].map(|twice| (twice.max(0.0) / 2.0).sqrt());
        Self {
            is_measured: true,
            colour: cell.colour.map(|sum| sum / count),
            gradient: cell.gradient / count,
            line: spread.sqrt() * spread / total.max(1e-6),
            corner: ((total - spread).max(0.0) / 2.0).sqrt(),
            along: [-down.copysign(uv), across],
            skin: cell.skin / count,
            ..cell
        }
    }

    /// What two cells must share to look alike.
    fn look(&self) -> [f32; 5] {
        let [red, green, blue] = self.colour;
        [red, green, blue, 2.0 * self.gradient, self.line]
    }
}

/// The rule of Kovač, Peer and Solina (2003) for skin in daylight.
fn is_skin([red, green, blue, _]: Pixel) -> bool {
    (red > 95) & (green > 40) & (blue > 20) & (red > green.saturating_add(15)) & (red > blue)
}

/// The pixels of a picture of size `full` that a cell of a grid of `cells` covers.
pub(super) fn cell_area((x, y): (usize, usize), cells: Size, full: Size) -> Rect {
    let span = |index: usize, count: usize, length: usize| -> Range<usize> {
        (index * length).div_ceil(count)..((index + 1) * length).div_ceil(count)
    };
    Rect::spanning(span(x, cells.width, full.width), span(y, cells.height, full.height))
}

/// The mean and the largest of several values; zeros if there were none.
pub(super) struct Pooled<const N: usize> {
    pub mean: [f32; N],
    pub peak: [f32; N],
    pub count: usize,
}

/// Pools the `values` that the cells within `radius` of one have.
pub(super) fn pool<const N: usize>(
    cells: Size,
    (x, y): (usize, usize),
    radius: usize,
    values: impl Fn((usize, usize)) -> Option<[f32; N]>,
) -> Pooled<N> {
    let (mut sum, mut peak, mut count) = ([0.0; N], [0.0_f32; N], 0);
    for values in Rect::new(x, y, 1, 1).grown(radius, cells).points().filter_map(values) {
        sum = from_fn(|i| sum[i] + values[i]);
        peak = from_fn(|i| peak[i].max(values[i]));
        count += 1;
    }
    Pooled { mean: sum.map(|sum| sum / count.max(1) as f32), peak, count }
}

pub(super) fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    squared_distance(a, b).sqrt()
}

fn squared_distance<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// The largest of each measure in the middle of a grey picture of `side` pixels.
    fn peaks(side: usize, level: fn(f32, f32) -> u8) -> Measures {
        let size = Size::new(side, side);
        let level = |x, y| [level(x as f32 / side as f32, y as f32 / side as f32); 4];
        let working =
            WorkingImage { pixels: Grid::from_fn(size, level), share: Grid::new(size, WHOLE) };
        let detail = Detail::new(&working, CELLS);
        pool(detail.cells.size(), (50, 50), 4, |at| Some(detail.measure(at).values())).peak.into()
    }

    #[test]
    fn lines_objects_and_textures_are_told_apart_at_any_size() {
        for side in [400, 800] {
            let upright = peaks(side, |x, _| if x < 0.505 { 50 } else { 200 });
            let slanted = peaks(side, |x, y| if x < y { 50 } else { 200 });
            let blot = peaks(side, |x, y| if (x - 0.5).hypot(y - 0.5) < 0.015 { 50 } else { 200 });
            let grain = peaks(side, |x, y| {
                50 + Random::new(x.to_bits().into()).keyed(y.to_bits() as usize).below(150) as u8
            });
            for line in [&upright, &slanted] {
                assert!(line.long_line > 0.9 * line.line);
                assert!(line.long_line > 3.0 * blot.long_line.max(grain.long_line));
                assert!(blot.ending > 3.0 * line.ending.max(grain.ending));
            }
            assert!(upright.slant < 0.1 && slanted.slant > 0.9 * slanted.line);
            assert!(blot.rarity > 0.8 && grain.rarity < 0.5);
        }
    }
}
