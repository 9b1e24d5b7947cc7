//! Makes the result's pixels from the input's, through a mesh, in one pass.
//!
//! The kernel is Lanczos's with three lobes, which keeps fine grain. Each value is then held to the
//! range of the sixteen nearest pixels, so that no edge gets a halo and no sun a ring. The work is
//! done in tiles, each from its own copy in floats. Every kind of processor gives the same numbers.

use std::f64::consts::PI;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, Simd, dispatch, f32x4, f32x8, prelude::*};
use rayon::prelude::*;

use crate::geometry::{Point, extremes};
use crate::math::simd::autovectorised;
use crate::{Image, Mesh, Picture, Progress, Rect, Result, Sample, Size, View};

/// How many pixels the kernel reaches to each side.
pub(crate) const REACH: usize = 3;
const TAPS: usize = 2 * REACH;

/// Positions are rounded to this fraction of a pixel. More make the table outgrow the cache.
const PHASES: usize = 128;

/// The size of a tile of the result. A larger one wastes less on its rim, and fits no cache.
const TILE: Size = Size::new(64, 32);

/// A pixel in floats. Channels that the picture lacks are zero.
type Lanes = [f32; 4];

/// For each phase, the weight of each tap in every lane.
static WEIGHTS: LazyLock<[[Lanes; TAPS]; PHASES]> = LazyLock::new(|| {
    std::array::from_fn(|phase| {
        let weights: [f64; TAPS] = std::array::from_fn(|tap| {
            lanczos(tap as f64 + 1.0 - REACH as f64 - phase as f64 / PHASES as f64)
        });
        weights.map(|weight| [(weight / weights.iter().sum::<f64>()) as f32; 4])
    })
});

fn lanczos(distance: f64) -> f64 {
    let sinc = |x: f64| (PI * x).sin() / (PI * x);
    match distance.fract() == 0.0 {
        true => f64::from(distance == 0.0),
        false => sinc(distance) * sinc(distance / REACH as f64),
    }
}

/// `picture` as `mesh` shows it. Pixels that are not `usable` are never read: their neighbours
/// stand in for them, as those on the frame do for what lies beyond it.
pub(crate) fn resample<T: Sample>(
    picture: Picture<'_, T>,
    usable: Option<View<'_, bool>>,
    mesh: &Mesh,
    progress: &Progress,
) -> Result<Image<T>> {
    let (size, channels) = (mesh.size(), picture.channels());
    let mut image = Image::from_rows(size, channels, |_, _| ());
    let mut rows: Vec<_> = image.rows_mut().collect();
    let rows_done = AtomicUsize::new(0);
    rows.par_chunks_mut(TILE.height).enumerate().try_for_each(|(band, rows)| {
        let mut tile = Tile::default();
        for x in (0..size.width).step_by(TILE.width) {
            let width = TILE.width.min(size.width - x);
            tile.locate(mesh, Rect::new(x, band * TILE.height, width, rows.len()));
            autovectorised(
                #[inline(always)]
                || match channels {
                    1 => tile.convert::<T, 1>(picture, usable, rows, x),
                    2 => tile.convert::<T, 2>(picture, usable, rows, x),
                    3 => tile.convert::<T, 3>(picture, usable, rows, x),
                    _ => tile.convert::<T, 4>(picture, usable, rows, x),
                },
            );
        }
        let done = rows_done.fetch_add(rows.len(), Relaxed) + rows.len();
        progress.report(done as f32 / size.height as f32)
    })?;
    Ok(image)
}

/// A part of the result, and a copy of the part of the input that it is made from.
#[derive(Debug, Default)]
struct Tile {
    /// Where each of its pixels lies in the input.
    centres: Vec<Point>,
    /// The copy's first column and row in the input. They may be negative.
    origin: (isize, isize),
    size: Size,
    source: Vec<Lanes>,
    /// Empty if all of the copy is usable.
    usable: Vec<bool>,
    result: Vec<Lanes>,
}

impl Tile {
    fn locate(&mut self, mesh: &Mesh, area: Rect) {
        self.centres.resize(area.size().area(), (0.0, 0.0));
        for (y, row) in area.rows().zip(self.centres.chunks_mut(area.width)) {
            mesh.centres(area.x, y, row);
        }
        let (least, most) = extremes(&self.centres);
        let first = |at: f64| at.floor() as isize - REACH as isize;
        let length = |least, most| (first(most) - first(least)) as usize + TAPS + 1;
        self.origin = (first(least.0), first(least.1));
        self.size = Size::new(length(least.0, most.0), length(least.1, most.1));
    }

    /// Reads the copy, interpolates, and writes to `rows` from their column `x` on.
    #[inline(always)]
    fn convert<T: Sample, const CHANNELS: usize>(
        &mut self,
        picture: Picture<'_, T>,
        usable: Option<View<'_, bool>>,
        rows: &mut [&mut [T]],
        x: usize,
    ) {
        self.source.clear();
        self.usable.clear();
        let Size { width, height } = picture.size();
        let (left, right) = (self.origin.0, self.origin.0 + self.size.width as isize);
        let inside =
            left.clamp(0, width as isize) as usize..right.clamp(0, width as isize) as usize;
        let before = ((-left).max(0) as usize).min(self.size.width);
        for y in (self.origin.1..).take(self.size.height) {
            let (y, start) = (y.clamp(0, height as isize - 1) as usize, self.source.len());
            let pixels = picture.row(y).as_chunks::<CHANNELS>().0;
            let lanes = |pixel: &[T; CHANNELS]| -> Lanes {
                std::array::from_fn(|lane| pixel.get(lane).map_or(0.0, |sample| sample.to_f32()))
            };
            self.source.resize(start + before, lanes(&pixels[0]));
            self.source.extend(pixels[inside.clone()].iter().map(lanes));
            self.source.resize(start + self.size.width, lanes(&pixels[width - 1]));
            if let Some(usable) = usable.map(|usable| usable.row(y)) {
                self.usable.resize(start + before, usable[0]);
                self.usable.extend_from_slice(&usable[inside.clone()]);
                self.usable.resize(start + self.size.width, usable[width - 1]);
            }
        }
        self.interpolate(Level::new());
        let width = self.result.len() / rows.len();
        for (row, result) in rows.iter_mut().zip(self.result.chunks(width)) {
            for (pixel, lanes) in row.as_chunks_mut::<CHANNELS>().0[x..].iter_mut().zip(result) {
                *pixel = std::array::from_fn(|lane| T::from_f32(lanes[lane]));
            }
        }
    }

    /// Gives each pixel that is not usable the value of a near one that is, or else zero.
    fn replace_unusable(&mut self) {
        let mut pending: Vec<_> = (0..self.usable.len()).filter(|&at| !self.usable[at]).collect();
        pending.iter().for_each(|&at| self.source[at] = [0.0; 4]);
        let (width, height) = (self.size.width, self.size.height);
        // A corner of the kernel is this many steps from its middle.
        for _ in 0..=2 * REACH {
            let mut replaced = Vec::new();
            pending.retain(|&at| {
                let (x, y) = (at % width, at / width);
                let beside = [
                    at - usize::from(x > 0),
                    at + usize::from(x + 1 < width),
                    at - width * usize::from(y > 0),
                    at + width * usize::from(y + 1 < height),
                ];
                let found = beside.into_iter().find(|&other| self.usable[other]);
                found.map(|other| replaced.push((at, other))).is_none()
            });
            for (at, other) in replaced {
                (self.source[at], self.usable[at]) = (self.source[other], true);
            }
        }
    }

    fn interpolate(&mut self, level: Level) {
        if self.usable.contains(&false) {
            self.replace_unusable();
        }
        self.result.resize(self.centres.len(), [0.0; 4]);
        dispatch!(level, simd => self.interpolate_with(simd));
    }

    #[inline(always)]
    fn interpolate_with<S: Simd>(&mut self, simd: S) {
        let (table, width) = (&*WEIGHTS, self.size.width);
        // The first tap in the copy, and the weights from there on.
        let taps = |at: f64, origin: isize| {
            let phases = ((at - origin as f64 - 0.5) * PHASES as f64 + 0.5) as i32 as usize;
            (phases / PHASES + 1 - REACH, &table[phases % PHASES])
        };
        for (out, &(x, y)) in self.result.iter_mut().zip(&self.centres) {
            let ((left, across), (top, down)) = (taps(x, self.origin.0), taps(y, self.origin.1));
            let window = &self.source[top * width + left..][..(TAPS - 1) * width + TAPS];
            // A vector holds two pixels, so three hold a row of the window.
            let mut sums = [f32x8::splat(simd, 0.0); REACH];
            let nearest = pair(simd, &window[2 * width..], 2);
            let (mut least, mut most) = (nearest, nearest);
            for (tap, weight) in down.iter().enumerate() {
                let row = &window[tap * width..][..TAPS];
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum += pair(simd, row, 2 * index) * weight[0];
                }
                if (1..TAPS - 1).contains(&tap) {
                    let (a, b) = (pair(simd, row, 1), pair(simd, row, 3));
                    (least, most) = (least.min(a.min(b)), most.max(a.max(b)));
                }
            }
            let sum = sums[0] * pair(simd, across, 0)
                + sums[1] * pair(simd, across, 2)
                + sums[2] * pair(simd, across, 4);
            let (sum, least, most) = (sum.split(), least.split(), most.split());
            let held: f32x4<S> = (sum.0 + sum.1).max(least.0.min(least.1)).min(most.0.max(most.1));
            *out = held.into();
        }
    }
}

/// The two pixels from `first` on.
#[inline(always)]
fn pair<S: Simd>(simd: S, pixels: &[Lanes], first: usize) -> f32x8<S> {
    f32x8::from_slice(simd, pixels[first..first + 2].as_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::testing::scene;

    const SIZE: Size = Size::new(150, 70);

    /// It reaches past the frame on the left and at the top.
    fn bent() -> Mesh {
        let corners = Grid::from_fn(Size::new(5, 4), |u, v| {
            let (u, v) = (u as f64, v as f64);
            (37.0 * u + 3.0 * v.sin() - 2.0, 22.0 * v + 4.0 * u.cos())
        });
        Mesh::new(corners, Size::new(141, 75), SIZE).unwrap()
    }

    #[test]
    fn the_result_equals_a_plain_loop() {
        let (image, mesh) = (scene::<f32>(SIZE, 3), bent());
        let result = resample(image.picture(), None, &mesh, &Progress::new()).unwrap();
        for (x, y) in mesh.size().frame().points() {
            let (u, v) = mesh.to_input((x as f64 + 0.5, y as f64 + 0.5));
            let taps = |at: f64, length: usize| {
                let at = ((at - 0.5) * PHASES as f64).round() / PHASES as f64;
                let pixels = [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0].map(|offset| at.floor() + offset);
                pixels.map(|pixel| ((pixel as usize).min(length - 1), lanczos(pixel - at)))
            };
            let (across, down) = (taps(u, SIZE.width), taps(v, SIZE.height));
            let value = |(i, j): (usize, usize)| {
                f64::from(image.picture().pixel(across[i].0, down[j].0)[1])
            };
            let weight = |(i, j): (usize, usize)| across[i].1 * down[j].1;
            let (all, near) = (Rect::new(0, 0, 6, 6), Rect::new(1, 1, 4, 4));
            let mean = all.points().map(|at| weight(at) * value(at)).sum::<f64>()
                / all.points().map(weight).sum::<f64>();
            let least = near.points().map(value).fold(f64::MAX, f64::min);
            let most = near.points().map(value).fold(f64::MIN, f64::max);
            let found = f64::from(result.picture().pixel(x, y)[1]);
            assert!((found - mean.clamp(least, most)).abs() < 1e-5, "{x},{y}");
        }
    }

    #[test]
    fn every_level_of_vectors_gives_the_same_numbers() {
        let (mut tile, mut row) = (Tile::default(), [0.0f32; 4 * 60]);
        tile.locate(&bent(), Rect::new(0, 50, 60, 1));
        tile.convert::<f32, 4>(scene(SIZE, 4).picture(), None, &mut [&mut row], 0);
        tile.interpolate(Level::baseline());
        assert_eq!(tile.result.as_flattened(), row);
    }

    #[test]
    fn unusable_pixels_are_never_read() {
        let usable = Grid::from_fn(SIZE, |x, y| x + y > 40);
        let image = Image::from_rows(SIZE, 1, |y, row| {
            row.iter_mut()
                .zip(usable.row(y))
                .for_each(|(to, &ok)| *to = if ok { 7.0 } else { f32::NAN });
        });
        let result =
            resample(image.picture(), Some(usable.view()), &bent(), &Progress::new()).unwrap();
        let shown = bent().carry(usable.view());
        assert!(
            result.samples().iter().zip(shown.values()).all(|(&value, &ok)| !ok || value == 7.0)
        );
    }
}
