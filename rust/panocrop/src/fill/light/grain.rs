//! The grain and the stars of the plain areas, for the light to be rendered with.
//!
//! Grain is what is left of a tile of the picture without its own light. It needs no search, since
//! any tile fits any other. Tiles overlap a little, with weights whose squares add up to one: a
//! mean would thin the grain out.

use std::array::from_fn;
use std::f32::consts::FRAC_PI_2;

use super::rim::Rim;
use crate::fill::pyramid::Level;
use crate::fill::sources::Point;
use crate::math::simd::autovectorised;
use crate::random::Random;
use crate::working_image::{Original, Pixel, colour_distance};
use crate::{Grid, Rect, Sample, Size};

/// From one tile to the next, in pixels of the light's level. Each overlaps the next by one more.
/// Larger tiles keep coarser mottling, and do not fit into a thin sky.
const STEP: Size = Size::new(8, 4);

/// Tiles are copied from at most this far from the rim.
const DEEPEST: f32 = 32.0;

/// A tile is the most suitable of so many. More stay nearer, and repeat themselves.
const DRAWS: usize = 8;

/// A source a whole picture away counts as so many levels off in colour.
const TRAVEL: f32 = 60.0;

pub(super) struct Grain {
    /// The first begins one overlap before the picture.
    tiles: Grid<Option<Tile>>,
    /// In full-size pixels.
    overlap: usize,
    across: Axis,
    down: Axis,
}

#[derive(Clone, Copy)]
struct Tile {
    /// The corner of what it copies, in full-size pixels.
    source: Point,
    /// The source's own light is a parabola downwards and straight across. These are the factors of
    /// the two [`Axis::polynomials`].
    light: [[[f32; 4]; 2]; 3],
}

/// A tile along one axis, in full-size pixels.
struct Axis {
    step: usize,
    /// How much each of its pixels counts.
    window: Vec<f32>,
    /// The orthonormal ones of degree 0, 1 and 2, at each pixel.
    polynomials: Vec<[f32; 3]>,
}

impl Grain {
    /// The grain for the `light` of `level`, whose last value is the light's share.
    pub fn new<T: Sample>(
        original: Original<'_, T>,
        level: &Level,
        (rim, plain): (&Rim, &Grid<bool>),
        light: &Grid<[f32; 4]>,
        random: Random,
    ) -> Self {
        let (size, scale, sources) = (level.size(), level.scale, sources(level, rim, plain));
        let [across, down] = [STEP.width, STEP.height].map(|step| Axis::new(step * scale, scale));
        let count = Size::new(size.width / STEP.width + 1, size.height / STEP.height + 1);
        let tiles = Grid::from_fn(count, |column, row| {
            let corner = (column * STEP.width, row * STEP.height);
            let around = Rect::new(corner.0, corner.1, STEP.width, STEP.height).grown(2, size);
            let light = light.view().part(around).rows().flatten().find(|light| light[3] > 0.0)?;
            let colour = light.map(|value| u8::from_f32(value / light[3]));
            let mut random = random.keyed(column).keyed(row);
            let (x, y) = draw(&sources, (corner, colour), size, &mut random)?;
            let source = (x * scale + random.below(scale), y * scale);
            Some(autovectorised(
                #[inline(always)]
                || Tile::new(original, source, &across, &down),
            ))
        });
        Self { tiles, overlap: scale, across, down }
    }

    /// Adds the grain of the full-size pixels `columns` of row `y` to `out`.
    #[inline(always)]
    pub fn add<T: Sample>(
        &self,
        original: Original<'_, T>,
        (left, y): Point,
        out: &mut [[f32; 4]],
    ) {
        let (Original { picture, tone, .. }, Self { across, down, overlap, .. }) = (original, self);
        let (start, end) = (left + overlap, left + overlap + out.len());
        for row in y / down.step..=(y + overlap) / down.step {
            let v = y + overlap - row * down.step;
            for column in left / across.step..end.div_ceil(across.step) {
                let Some(Tile { source, light }) = &self.tiles[(column, row)] else { continue };
                let line: [[f32; 4]; 2] = from_fn(|i| {
                    from_fn(|c| (0..3).map(|j| light[j][i][c] * down.polynomials[v][j]).sum())
                });
                let first = start.max(column * across.step);
                let u = first - column * across.step;
                let pixels = &picture.row(source.1 + v)[(source.0 + u) * picture.channels()..];
                let pixels = pixels.chunks_exact(picture.channels());
                let terms = across.window[u..].iter().zip(&across.polynomials[u..]);
                for ((out, pixel), (window, terms)) in
                    out[first - start..].iter_mut().zip(pixels).zip(terms)
                {
                    let (colour, weight) = (padded(tone.colour(pixel)), window * down.window[v]);
                    let light = |c: usize| line[0][c] * terms[0] + line[1][c] * terms[1];
                    *out = from_fn(|c| out[c] + (colour[c] - light(c)) * weight);
                }
            }
        }
    }
}

impl Tile {
    #[inline(always)]
    fn new<T: Sample>(
        original: Original<'_, T>,
        source: Point,
        across: &Axis,
        down: &Axis,
    ) -> Self {
        let Original { picture, tone, .. } = original;
        let mut light = [[[0.0; 4]; 2]; 3];
        for (y, down) in (source.1..).zip(&down.polynomials) {
            let pixels =
                picture.row(y)[source.0 * picture.channels()..].chunks_exact(picture.channels());
            let mut sums = [[0.0; 4]; 2];
            for (pixel, across) in pixels.zip(&across.polynomials) {
                let colour = padded(tone.colour(pixel));
                sums = from_fn(|i| from_fn(|c| sums[i][c] + across[i] * colour[c]));
            }
            light = from_fn(|j| from_fn(|i| from_fn(|c| light[j][i][c] + down[j] * sums[i][c])));
        }
        Self { source, light }
    }
}

impl Axis {
    fn new(step: usize, overlap: usize) -> Self {
        let length = step + overlap;
        let inside = |at: usize| (at.min(length - 1 - at) as f32 + 0.5) / overlap as f32;
        let window = (0..length).map(|at| (FRAC_PI_2 * inside(at).min(1.0)).sin()).collect();
        let terms = (0..length).map(|at| {
            let centred = at as f32 - (length - 1) as f32 / 2.0;
            [1.0, centred, centred * centred - (length * length - 1) as f32 / 12.0]
        });
        let norms: [f32; 3] = from_fn(|i| terms.clone().map(|t| t[i] * t[i]).sum::<f32>().sqrt());
        Self { step, window, polynomials: terms.map(|t| from_fn(|i| t[i] / norms[i])).collect() }
    }
}

#[inline(always)]
fn padded([red, green, blue]: [f32; 3]) -> [f32; 4] {
    [red, green, blue, 0.0]
}

/// The corner and the colour of each tile that may be copied.
fn sources(level: &Level, rim: &Rim, plain: &Grid<bool>) -> Vec<(Point, Pixel)> {
    // With room for the overlap, and for a start anywhere in the first pixel. The level's last
    // column and row may reach beyond the picture.
    let (size, tile) = (level.size(), Size::new(STEP.width + 2, STEP.height + 1));
    let (mut heights, mut sources) = (vec![0; size.width - 1], Vec::new());
    for y in 0..size.height - 1 {
        let mut width = 0;
        for (x, height) in heights.iter_mut().enumerate() {
            *height = if plain[(x, y)] && level.is_usable((x, y)) { *height + 1 } else { 0 };
            width = if *height >= tile.height { width + 1 } else { 0 };
            if width >= tile.width && rim.distance((x, y)) <= DEEPEST {
                let corner = (x + 1 - tile.width, y + 1 - tile.height);
                sources.push((corner, level.working.pixels[corner]));
            }
        }
    }
    sources
}

/// The corner of a source for a tile with this corner and colour, in a level of `size`.
fn draw(
    sources: &[(Point, Pixel)],
    (corner, colour): (Point, Pixel),
    size: Size,
    random: &mut Random,
) -> Option<Point> {
    let side = (size.area() as f32).sqrt();
    let cost = |&((x, y), own): &(Point, Pixel)| {
        let travel = ((x.abs_diff(corner.0).pow(2) + y.abs_diff(corner.1).pow(2)) as f32).sqrt();
        (colour_distance(own, colour) + TRAVEL * travel / side) as u32
    };
    let drawn = (0..DRAWS).filter_map(|_| sources.get(random.below(sources.len())).copied());
    Some(drawn.min_by_key(cost)?.0)
}
