//! Writes the result. The search works on 8-bit levels, perhaps at a reduced size; this last vote
//! copies the picture's own samples, at full size and full precision.

use std::array::from_fn;

use rayon::prelude::*;

use super::field::{Field, moved};
use super::joint::Joint;
use super::kernel::PATCH;
use super::light::Light;
use crate::math::shepard::Sums;
use crate::math::simd::autovectorised;
use crate::working_image::Original;
use crate::{Progress, Rect, Sample, View};

/// The side of the cells that are rendered one at a time, in pixels of the field.
const CELL: usize = 32;

/// A pixel in a corner of the picture has only one patch's corner, whose vote must not underflow.
const LEAST_WINDOW: f32 = 1e-6;

/// How much a patch's vote counts at `at` of its `side` pixels.
fn window(at: usize, side: usize, focus: f32) -> f32 {
    (std::f32::consts::PI * (at as f32 + 0.5) / side as f32).sin().powf(focus).max(LEAST_WINDOW)
}

pub(super) struct Render<'a, T> {
    pub original: Original<'a, T>,
    pub avoid: Option<View<'a, bool>>,
    pub field: &'a Field,
    pub light: Option<&'a Light>,
    /// Full-size pixels to one of the field's.
    pub scale: usize,
    /// How strongly a patch's vote falls off from its middle.
    pub focus: f32,
    /// Whether it closes the [`Joint`].
    pub is_seamless: bool,
    pub progress: &'a Progress,
}

impl<T: Sample> Render<'_, T> {
    /// Writes the missing pixels of `area` to `rows`, one slice of samples for each of its rows.
    pub fn write(&self, area: Rect, rows: &mut [&mut [T]]) {
        let (side, cell) = (PATCH * self.scale, CELL * self.scale);
        let window: Vec<f32> = (0..side).map(|at| window(at, side, self.focus)).collect();
        let (range, missed) = (self.range(), |stretch| self.missed(stretch, &window));
        let joint = self.is_seamless.then(|| Joint::new(self.original.known, area, missed));
        // The gap lies in a few bands, which would otherwise fall to one thread.
        rows.par_chunks_mut(cell).with_max_len(1).enumerate().for_each(|(index, rows)| {
            let mut votes = Vec::new();
            for x in area.columns().step_by(cell) {
                let cell = Rect::new(x, area.y + index * cell, cell, cell).intersection(area);
                let light = self.light.filter(|light| light.reaches(cell));
                let is_filled = light.is_some() || self.field.reaches(cell.in_cells(self.scale));
                if is_filled && self.progress.check().is_ok() {
                    autovectorised(
                        #[inline(always)]
                        || {
                            self.gather(cell, &window, &mut votes);
                            if let Some(joint) = &joint {
                                joint.close(cell, &mut votes);
                            }
                            if let Some(light) = light {
                                light.render(self.original, cell, &mut votes);
                            }
                            self.write_means(cell, &votes, range, cell.x - area.x, rows);
                        },
                    );
                }
            }
        });
    }

    #[inline(always)]
    fn gather(&self, cell: Rect, window: &[f32], votes: &mut Vec<Sums>) {
        let (Original { picture, tone, .. }, lattice) = (self.original, self.field.lattice);
        votes.clear();
        votes.resize(cell.size().area(), Sums::default());
        for point in lattice.covering(cell.in_cells(self.scale)).points() {
            let Some(found) = self.field.get(point) else { continue };
            let (left, top) = lattice.corner(point);
            let patch = Rect::new(left * self.scale, top * self.scale, window.len(), window.len());
            let part = patch.intersection(cell);
            let offset = (found.offset.0 * self.scale as i32, found.offset.1 * self.scale as i32);
            let shift = found.fit.shift;
            for y in part.rows() {
                let source = moved((part.x, y), offset);
                let pixels = picture.row(source.1)[source.0 * picture.channels()..]
                    .chunks_exact(picture.channels());
                let votes = &mut votes[(y - cell.y) * cell.width + part.x - cell.x..][..part.width];
                let weight = found.weight * window[y - patch.y];
                for ((votes, pixel), across) in
                    votes.iter_mut().zip(pixels).zip(&window[part.x - patch.x..])
                {
                    let [red, green, blue] = tone.colour(pixel);
                    let vote = [red + shift[0], green + shift[1], blue + shift[2], 1.0];
                    (0..4).for_each(|c| votes[c] += vote[c] * (weight * across));
                }
            }
        }
    }

    /// What the copies would miss of each known pixel of `stretch`, with a weight of 1 if it counts.
    fn missed(&self, stretch: Rect, window: &[f32]) -> Vec<Sums> {
        let (Original { picture, tone, .. }, mut votes) = (self.original, Vec::new());
        self.gather(stretch, window, &mut votes);
        for (at, votes) in stretch.points().zip(&mut votes) {
            let own = tone.colour(picture.pixel(at.0, at.1));
            let [red, green, blue] = from_fn(|c| own[c] - votes[c] / votes[3]);
            let counts = votes[3] > 0.0 && !self.avoid.is_some_and(|avoid| avoid[at]);
            *votes = if counts { [red, green, blue, 1.0] } else { [0.0; 4] };
        }
        votes
    }

    /// Writes the mean of the votes to the missing pixels of `cell`, which starts at column `left`.
    #[inline(always)]
    fn write_means(
        &self,
        cell: Rect,
        votes: &[Sums],
        range: (f32, f32),
        left: usize,
        rows: &mut [&mut [T]],
    ) {
        let Original { picture, known, tone, .. } = self.original;
        for ((y, votes), row) in cell.rows().zip(votes.chunks(cell.width)).zip(rows) {
            let pixels = row[left * picture.channels()..].chunks_exact_mut(picture.channels());
            let known = &known.row(y)[cell.columns()];
            let missing = votes.iter().zip(pixels).zip(known).filter(|p| !p.1);
            for ((votes, pixel), _) in missing.filter(|((votes, _), _)| votes[3] > 0.0) {
                let means = votes.map(|sum| sum / votes[3]);
                let samples = match T::DEEP {
                    true => {
                        means.map(|mean| T::from_f32(tone.sample(mean).clamp(range.0, range.1)))
                    }
                    false => means.map(T::from_f32),
                };
                match pixel {
                    [red, green, blue, ..] => [*red, *green, *blue, _] = samples,
                    _ => pixel[0] = samples[0],
                }
            }
        }
    }

    /// What filled values are held to. Deep samples often use only part of their type's range.
    fn range(&self) -> (f32, f32) {
        let Original { picture, known, .. } = self.original;
        if !T::DEEP {
            return (0.0, T::FULL.to_f32());
        }
        let widest = |a: (f32, f32), b: (f32, f32)| (a.0.min(b.0), a.1.max(b.1));
        let row = |y: usize| {
            let pixels = picture.row(y).chunks(picture.channels()).zip(known.row(y));
            let samples =
                pixels.filter(|(_, known)| **known).flat_map(|(p, _)| &p[..picture.colours()]);
            samples
                .map(|sample| (sample.to_f32(), sample.to_f32()))
                .fold((f32::MAX, f32::MIN), widest)
        };
        (0..picture.size().height).into_par_iter().map(row).reduce(|| (f32::MAX, f32::MIN), widest)
    }
}
