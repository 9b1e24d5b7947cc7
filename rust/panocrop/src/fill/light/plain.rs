//! Which known pixels are plain: they show light, grain and stars, and no shapes.
//!
//! A shape bends the brightness or the hue. Grain does so only between neighbours, so longer steps
//! are taken on means of several pixels and held to less. A sky may bend more upwards than across.

use crate::fill::pyramid::Level;
use crate::math::components::{Components, Connectivity};
use crate::math::morphology::opened;
use crate::math::summed::Summed;
use crate::working_image::{Pixel, WHOLE, luma};
use crate::{Grid, Rect, Size};

/// The pixels along a row whose mean is taken, and the side of the square that is judged as one.
const WINDOW: usize = 5;

/// A second difference, and the levels of it that are plain. More leaves soft clouds to the light.
struct Bend {
    step: Size,
    levels: f32,
}

const OF_PIXELS: [Bend; 2] =
    [Bend { step: Size::new(1, 0), levels: 2.25 }, Bend { step: Size::new(0, 1), levels: 3.4 }];
const OF_MEANS: [Bend; 3] = [
    Bend { step: Size::new(5, 0), levels: 1.35 },
    Bend { step: Size::new(12, 0), levels: 2.25 },
    Bend { step: Size::new(0, 3), levels: 5.25 },
];
const OF_HUES: [Bend; 1] = [Bend { step: Size::new(6, 0), levels: 5.25 }];

/// The texture that is plain.
const TEXTURE: f32 = 34.0;

/// Below this level, shapes are fainter: the allowance falls to a share of itself at black.
const DARK: f32 = 80.0;
const SHARE_AT_BLACK: f32 = 0.27;

/// What grain adds to the allowance for each level of texture, over the level's scale. Less leaves
/// noisy night skies to the search, which drops their stars.
const GRAIN: f32 = 0.08;

/// A faint shape in a clear area, such as a wisp or a stitcher's seam, is plain too. The search
/// would fill an island beside it, and that would show as a blotch.
struct Faint {
    /// It exceeds the allowance by at most so many times. More washes out wisps of cloud.
    excess: f32,
    /// The share of the pixels around it that are clear. Less takes in the soft edge of a cloud.
    clear: f32,
}

const ANYWHERE: Faint = Faint { excess: 2.0, clear: 0.6 };
const IN_THE_SKY: Faint = Faint { excess: 3.0, clear: 0.3 };

/// The pixels around a faint shape are those within so many cells of this side.
const REACH: usize = 3;
const CELL: usize = 8;

/// A plain area has at least one in so many of the level's pixels.
const SMALLEST: usize = 500;

/// The plain pixels, and those of them that have no faint shape either, and so show only grain.
pub(super) fn pixels(level: &Level, sky: &Grid<bool>) -> (Grid<bool>, Grid<bool>) {
    let size = level.size();
    if size.width < WINDOW {
        return (Grid::new(size, false), Grid::new(size, false));
    }
    let excess = means_across(&excess(level));
    let excess = Grid::from_rows(size, |y, sums: &mut [f32]| {
        for y in y.saturating_sub(WINDOW / 2)..(y + WINDOW / 2 + 1).min(size.height) {
            sums.iter_mut().zip(excess.row(y)).for_each(|(sum, excess)| *sum += excess);
        }
    });
    let known = level.working.share.view().map(|&share| share == WHOLE);
    let sky = sky.view().zip(known.view(), |sky, known| sky & known);
    let (anywhere, in_the_sky) =
        (ANYWHERE.pixels(&excess, &known), IN_THE_SKY.pixels(&excess, &sky));
    let mut plain = anywhere.view().zip(in_the_sky.view(), |a, b| a | b);

    // What is avoided is continued only as part of an area that is not.
    let areas = Components::new(plain.view(), true, Connectivity::Four);
    let usable =
        areas.fold(0, |sum, run| sum + run.points().filter(|&at| level.is_usable(at)).count());
    for (run, _) in areas.runs().filter(|&(_, area)| usable[area] * SMALLEST < size.area()) {
        plain.row_mut(run.y)[run.columns()].fill(false);
    }
    let grainy = clear(&excess, &plain);
    (plain, grainy)
}

impl Faint {
    /// The pixels of `among` that are clear or faint. Only those of `among` count as around them.
    fn pixels(&self, excess: &Grid<f32>, among: &Grid<bool>) -> Grid<bool> {
        let (frame, cells) = (among.size().frame(), among.size().in_cells(CELL));
        let clear = clear(excess, among);
        let counts = Grid::from_fn(cells, |u, v| {
            let cell = Rect::new(u * CELL, v * CELL, CELL, CELL).intersection(frame);
            [&clear, among].map(|mask| mask.view().part(cell).count() as u32)
        });
        let [clears, all] = [0, 1].map(|n| Summed::new(cells, |u, v| counts[(u, v)][n]));
        let most = Grid::from_fn(cells, |u, v| {
            let around = Rect::new(u, v, 1, 1).grown(REACH, cells);
            let is_amid = clears.sum(around) as f32 > self.clear * all.sum(around) as f32;
            f32::from(is_amid) * self.excess * WINDOW as f32
        });
        Grid::from_fn(among.size(), |x, y| {
            among[(x, y)] && excess[(x, y)] < most[(x / CELL, y / CELL)]
        })
    }
}

/// The pixels of `among` that are within their allowance.
fn clear(excess: &Grid<f32>, among: &Grid<bool>) -> Grid<bool> {
    Grid::from_fn(among.size(), |x, y| (excess[(x, y)] < 0.0) & among[(x, y)])
}

/// How far each known pixel exceeds its allowance, which is about 1; 0 for the others.
fn excess(level: &Level) -> Grid<f32> {
    let pixels = &level.working.pixels;
    let starless = |measure: fn(Pixel) -> u8| opened(&where_known(level, pixels, measure, u8::MAX));
    let (lumas, textures) = (starless(luma), starless(|pixel| pixel[3]));
    let lumas = where_known(level, &lumas, f32::from, f32::NAN);
    let hue = |[red, _, blue, _]: Pixel| f32::from(red) - f32::from(blue);
    let (means, hues) =
        (means_across(&lumas), means_across(&where_known(level, pixels, hue, f32::NAN)));
    let grain = GRAIN / level.scale.max(2) as f32;
    Grid::from_rows(level.size(), |y, row| {
        row.iter_mut()
            .zip(textures.row(y))
            .for_each(|(to, &t)| *to = f32::from(t) * TEXTURE.recip());
        for (plane, bends) in [(&lumas, &OF_PIXELS[..]), (&means, &OF_MEANS), (&hues, &OF_HUES)] {
            bends.iter().for_each(|bend| bend.raise(row, plane, y));
        }
        for ((to, &luma), &texture) in row.iter_mut().zip(lumas.row(y)).zip(textures.row(y)) {
            let allowed = (SHARE_AT_BLACK + (1.0 - SHARE_AT_BLACK) / DARK * luma).min(1.0);
            *to = if luma.is_nan() { 0.0 } else { *to - allowed - grain * f32::from(texture) };
        }
    })
}

impl Bend {
    /// Raises `row` to the bends in row `y` of `plane`, where all that they read is known.
    fn raise(&self, row: &mut [f32], plane: &Grid<f32>, y: usize) {
        let (Size { width, height }, size) = (self.step, plane.size());
        if y < height || y + height >= size.height || 2 * width >= size.width {
            return;
        }
        let ends = plane.row(y - height).iter().zip(&plane.row(y + height)[2 * width..]);
        let middles = row[width..].iter_mut().zip(&plane.row(y)[width..]);
        for ((to, middle), (before, after)) in middles.zip(ends) {
            let bend = (before + after - 2.0 * middle).abs() * self.levels.recip();
            *to = if bend > *to { bend } else { *to };
        }
    }
}

/// The mean of the window around each value, in a row that has room for one. The outermost windows repeat.
fn means_across(values: &Grid<f32>) -> Grid<f32> {
    Grid::from_rows(values.size(), |y, row| {
        let (last, windows) = (row.len() - 1 - WINDOW / 2, values.row(y).windows(WINDOW));
        for (mean, window) in row[WINDOW / 2..].iter_mut().zip(windows) {
            *mean = window[..WINDOW].iter().sum::<f32>() * (1.0 / WINDOW as f32);
        }
        for step in 1..=WINDOW / 2 {
            (row[WINDOW / 2 - step], row[last + step]) = (row[WINDOW / 2], row[last]);
        }
    })
}

/// `convert` of the `values` of the wholly known pixels, and `absent` for the others.
fn where_known<T: Copy + Sync, U: Copy + Default + Send + Sync>(
    level: &Level,
    values: &Grid<T>,
    convert: impl Fn(T) -> U + Sync,
    absent: U,
) -> Grid<U> {
    Grid::from_rows(level.size(), |y, row| {
        for ((out, &value), &share) in
            row.iter_mut().zip(values.row(y)).zip(level.working.share.row(y))
        {
            let value = convert(value);
            *out = if share == WHOLE { value } else { absent };
        }
    })
}
