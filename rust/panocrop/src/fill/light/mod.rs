//! Smooth light: where the gap borders on a plain area, its light is continued and only its grain
//! is copied. This is not in the paper.
//!
//! Patches can only repeat a gradient, which gives a sky a second glow, and a thin sky has no patch
//! to copy at the coarse levels. So this comes before the search, on one small level:
//!
//! 1. The known pixels that are [`plain`] are found, and any [`sun`] that the gap cuts.
//! 2. The [`zone`] is the part of the gap that they surround.
//! 3. A smooth [`surface`] and the suns give the [`continuation`] of their light over it.
//!
//! The search takes the zone as known, and never copies from it. At the end its matches [`blend`]
//! into the light, which is rendered with [`grain`].

mod blend;
mod continuation;
mod grain;
mod plain;
mod rim;
mod sun;
mod surface;
mod zone;

use std::array::from_fn;

use rayon::prelude::*;

use self::continuation::continued;
use self::grain::Grain;
use self::rim::Rim;
use self::sun::Sun;
use super::lines::Line;
use super::pyramid::Level;
use super::sources::Point;
use crate::math::bilinear::Enlargement;
use crate::math::components::{Components, Connectivity};
use crate::math::morphology::filtered;
use crate::math::reduce::any_in_cells;
use crate::random::Random;
use crate::sky::Sky;
use crate::working_image::{Original, Pixel, WHOLE};
use crate::{Grid, Rect, Sample};

/// The light is found on the finest level with at most this many pixels. Fewer miss thin skies.
pub(super) const LIGHT_PIXELS: usize = 220_000;

/// The light is read this many pixels into the picture. More is steadier, and slower.
const READ_DEPTH: f32 = 12.0;

/// A pixel is read at no more than so many of the picture's own each way.
const SUBSAMPLES: usize = 4;

/// The noise that is added before 8-bit samples are rounded, from end to end, against banding.
/// Under one level, it leaves a flat colour flat.
const DITHER: f32 = 0.9;

/// Red, green and blue, in levels.
type Colour = [f32; 3];

pub(super) struct Light {
    /// Full-size pixels to one of its own.
    scale: usize,
    /// The light's colour times its share of each pixel, and that share. The rest is the search's.
    colours: Grid<[f32; 4]>,
    /// The light where it has all of a pixel and of its neighbours.
    closed: Grid<Option<Pixel>>,
    /// For each cell of the [`rim`], whether it has or touches a known pixel.
    touches_picture: Grid<bool>,
    grain: Grain,
}

impl Light {
    /// The light in `area` of a picture, if any. `area` and `lines` are in full-size pixels.
    pub fn new<T: Sample>(
        original: Original<'_, T>,
        level: &Level,
        sky: &Sky,
        lines: &[Line],
        area: Rect,
        random: Random,
    ) -> Option<Self> {
        let (size, scale) = (level.size(), level.scale);
        let rim = Rim::new(level);
        let sky = sky.mask(size);
        let (mut plain, grainy) = plain::pixels(level, &sky);
        let read = |at| read(original, scale, at);
        let suns = Sun::all(level, &sky, read);
        suns.iter().for_each(|sun| sun.mark_glow(level, &mut plain));
        rim.points.iter().find(|&&at| plain[at])?;
        let shares = zone::shares(level, &rim, &plain, lines, &suns);

        let is_lit = |at| match level.working.share[at] {
            WHOLE if plain[at] => {
                rim.distance(at) <= READ_DEPTH || suns.iter().any(|s| s.reaches(at))
            }
            _ => shares[at] > 0.0,
        };
        let lit = Grid::from_fn(size, |x, y| is_lit((x, y)));
        let wanted = area.in_cells(scale);
        let is_wanted =
            |&at: &Point| shares[at] > 0.0 && wanted.contains(Rect::new(at.0, at.1, 1, 1));
        let areas = Components::new(lit.view(), true, Connectivity::Four).points();
        let continued: Vec<_> = (areas.par_iter().filter(|points| points.iter().any(is_wanted)))
            .filter_map(|points| {
                let known = points.iter().filter(|&&at| plain[at]);
                let readings: Vec<_> = known.map(|&at| (at, read(at))).collect();
                let colours = continued(&rim, points, &readings, &suns)?;
                let textures =
                    readings.iter().map(|&(at, _)| f32::from(level.working.pixels[at][3]));
                Some((points, colours, textures.sum::<f32>() / readings.len() as f32))
            })
            .collect();

        let (mut colours, mut closed) = (Grid::new(size, [0.0; 4]), Grid::new(size, None));
        for (points, light, texture) in &continued {
            for (&at, &[red, green, blue]) in points.iter().zip(light) {
                colours[at] = [red, green, blue, 1.0].map(|value| value * shares[at]);
                let is_whole = |at| shares[at] == 1.0;
                if Rect::new(at.0, at.1, 1, 1).grown(1, size).points().all(is_whole) {
                    closed[at] = Some([red, green, blue, *texture].map(u8::from_f32));
                }
            }
        }
        continued.first()?;
        let grain = Grain::new(original, level, (&rim, &grainy), &colours, random);
        let known = level.working.share.view().map(|&share| share > 0);
        let touches_picture = filtered(&any_in_cells(known.view(), true, rim::CELL), |a, b| a | b);
        Some(Self { scale, colours, closed, touches_picture, grain })
    }

    /// Whether it has a share of any of these full-size pixels.
    pub fn reaches(&self, pixels: Rect) -> bool {
        let cells = pixels.in_cells(self.scale).grown(1, self.colours.size());
        cells.points().any(|at| self.colours[at][3] > 0.0)
    }

    /// Mixes its share into the `votes` for the full-size pixels of `cell`.
    #[inline(always)]
    pub fn render<T: Sample>(&self, original: Original<'_, T>, cell: Rect, votes: &mut [[f32; 4]]) {
        let enlargement = Enlargement::new(&self.colours, self.scale, cell.columns());
        let [mut lights, mut grain] = [(); 2].map(|()| vec![[0.0; 4]; cell.width]);
        for (y, votes) in cell.rows().zip(votes.chunks_mut(cell.width)) {
            if !original.known.row(y)[cell.columns()].contains(&false) {
                continue;
            }
            enlargement.write(y, &mut lights);
            for (x, grain) in cell.columns().zip(&mut grain) {
                let dither = if T::DEEP { 0.0 } else { dither(x, y) };
                *grain = [dither, dither, dither, 0.0];
            }
            self.grain.add(original, (cell.x, y), &mut grain);
            for ((votes, light), grain) in votes.iter_mut().zip(&lights).zip(&grain) {
                let rest = (1.0 - light[3]).max(0.0) / votes[3].max(f32::MIN_POSITIVE);
                *votes = from_fn(|c| light[c] + light[3] * grain[c] + rest * votes[c]);
            }
        }
    }

    /// Makes the light count as known on these `levels`, the finest first. Their sources stay.
    pub fn paint(&self, levels: &mut [Level]) {
        for index in 0..levels.len() {
            let (finer, [level, ..]) = levels.split_at_mut(index) else { continue };
            if level.scale > self.scale {
                level.working = finer[index - 1].working.halved();
                continue;
            }
            let side = self.scale / level.scale;
            let rows = level.working.pixels.par_rows_mut().zip(level.working.share.par_rows_mut());
            rows.enumerate().for_each(|(y, (pixels, shares))| {
                let cells = pixels.chunks_mut(side).zip(shares.chunks_mut(side));
                for (light, (pixels, shares)) in self.closed.row(y / side).iter().zip(cells) {
                    let Some(light) = *light else { continue };
                    for (pixel, share) in pixels.iter_mut().zip(shares).filter(|p| *p.1 < WHOLE) {
                        (*pixel, *share) = (light, WHOLE);
                    }
                }
            });
        }
    }
}

/// Roberts' R2 sequence, whose values are evenly spread over any small area.
#[inline(always)]
fn dither(x: usize, y: usize) -> f32 {
    let (across, down) =
        ((x as u32).wrapping_mul(0xC13F_A9A9), (y as u32).wrapping_mul(0x91E1_0DA5));
    across.wrapping_add(down) as i32 as f32 * (DITHER / u32::MAX as f32)
}

/// The colour of a wholly known pixel of a level of `scale`, neither rounded nor clipped.
fn read<T: Sample>(original: Original<'_, T>, scale: usize, (x, y): Point) -> Colour {
    let Original { picture, tone, .. } = original;
    let cell = Rect::new(x * scale, y * scale, scale, scale).intersection(picture.size().frame());
    let step = scale.div_ceil(SUBSAMPLES);
    let (mut sums, mut count) = ([0.0; 3], 0.0);
    for y in cell.rows().skip(step.min(cell.height) / 2).step_by(step) {
        for x in cell.columns().skip(step.min(cell.width) / 2).step_by(step) {
            let colour = tone.colour(picture.pixel(x, y));
            (sums, count) = (from_fn(|c| sums[c] + colour[c]), count + 1.0);
        }
    }
    sums.map(|sum| sum / count)
}
