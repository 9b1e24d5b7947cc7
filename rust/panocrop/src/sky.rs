//! Tells the sky from what stands against it.
//!
//! The sky starts as the smooth, bluish areas along the top. It then takes in its clouds, which
//! have about as much blue as it has, or more. Nearly all that is solid has less blue, or is warmer,
//! or rougher. What floats in the sky without reaching the ground is a cloud all the same.

use crate::math::components::{Components, Connectivity};
use crate::math::distance::nearest;
use crate::math::quantile;
use crate::working_image::{Pixel, WHOLE, WorkingImage};
use crate::{Grid, Rect, Size};

/// Clear sky differs from its neighbours by at most so many levels. More leaks into far hills.
const SMOOTH: u8 = 5;

/// A piece of sky starts within so many pixels of the top, past any shaded rim.
const RIM: usize = 3;

/// It has at least this share of the known pixels. Less takes walls and roofs for sky.
const LEAST_PIECE: f32 = 0.002;

/// Clear sky's blue is at least this share of its red, of its green, and of the picture's median blue.
const LEAST_BLUE: f32 = 0.9;

/// A piece with less than this share of the blue of the others is a wall.
const DARKEST: f32 = 0.6;

/// A cloud has at least this share of the blue of the clear sky near it. Less takes in far hills,
/// and more takes the shaded side of a cloud for solid.
const CLOUD_BLUE: f32 = 0.85;

/// A cloud's red is at most so many levels above its blue, beyond what the clear sky's is.
const CLOUD_WARMTH: f32 = 14.0;

/// A cloud's blue is within so many levels of the mean of its neighbours. More takes in snow and
/// white walls.
const CLOUD_ROUGHNESS: f32 = 9.0;

/// Something solid that is apart from the ground counts if it has this share of the known pixels.
const LEAST_SOLID: f32 = 0.03;

/// Where the sky is in a small copy.
#[derive(Debug)]
pub(crate) struct Sky {
    /// The pixels that are wholly known.
    pub known: Grid<bool>,
    /// Those that are not sky.
    pub solid: Grid<bool>,
    /// The columns from the left; `None` where nothing is solid.
    pub skyline: Vec<Option<Column>>,
}

/// The rows at which a column's pixels begin.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Column {
    pub known: usize,
    pub solid: usize,
}

impl Column {
    /// Whether there is sky above what is solid. If not, the input cuts that.
    pub fn is_open(self) -> bool {
        self.solid > self.known
    }
}

impl Sky {
    pub fn of(copy: &WorkingImage) -> Self {
        let (size, known) = (copy.size(), copy.share.view().map(|&share| share == WHOLE));
        let first = |mask: &Grid<bool>, x| (0..size.height).find(|&y| mask[(x, y)]);
        let tops: Vec<_> = (0..size.width).map(|x| first(&known, x).unwrap_or(0)).collect();
        let count = known.view().count() as f32;

        let measure = |run: Rect| {
            let at_top = run.columns().filter(|&x| run.y < tops[x] + RIM).count();
            let row = &copy.pixels.row(run.y)[run.columns()];
            let sum = |c: usize| row.iter().map(|pixel| u32::from(pixel[c])).sum::<u32>() as f32;
            [run.width as f32, at_top as f32, sum(0), sum(1), sum(2)]
        };
        let is_piece = |&[area, at_top, ..]: &[f32; 5]| at_top > 0.0 && area >= LEAST_PIECE * count;
        let bluer_than = |mask: &Grid<bool>, level: f32| {
            pieces(mask, Connectivity::Four, measure, |sums @ &[area, _, red, green, blue]| {
                // A deep blue sky is darker than snow, but bluer.
                is_piece(sums)
                    && blue >= LEAST_BLUE * red.max(green)
                    && blue + (blue - red).max(0.0) >= level * area
            })
        };
        let bluish = bluer_than(&smooth(copy, &known), LEAST_BLUE * median_blue(copy, &known));
        let clear = bluer_than(&bluish, DARKEST * median_blue(copy, &bluish));
        let sky = pieces(&airy(copy, &known, &clear), Connectivity::Four, measure, is_piece);
        let rest = known.view().zip(sky.view(), |known, sky| known & !sky);
        let solid = pieces(&rest, Connectivity::Eight, length, |&[n]| n >= LEAST_SOLID * count);
        let column = |x| first(&solid, x).map(|solid| Column { known: tops[x], solid });
        Self { skyline: (0..size.width).map(column).collect(), known, solid }
    }

    /// The sky, stretched to `size`. Above an open skyline it goes on through the gap.
    pub fn mask(&self, size: Size) -> Grid<bool> {
        let own = Grid::from_fn(self.solid.size(), |x, y| match self.known[(x, y)] {
            true => !self.solid[(x, y)],
            false => self.skyline[x].is_some_and(|column| column.is_open() && y < column.solid),
        });
        let columns: Vec<_> =
            (0..size.width).map(|x| size.under_centre((x, 0), own.size()).0).collect();
        Grid::from_rows(size, |y, row| {
            let from = own.row(size.under_centre((0, y), own.size()).1);
            row.iter_mut().zip(&columns).for_each(|(to, &x)| *to = from[x]);
        })
    }

    /// The share of the picture's columns that have sky at the top.
    pub fn open_share(&self) -> f64 {
        let columns = self.skyline.iter().flatten();
        columns.clone().filter(|it| it.is_open()).count() as f64 / columns.count().max(1) as f64
    }
}

fn smooth(copy: &WorkingImage, known: &Grid<bool>) -> Grid<bool> {
    let (pixels, size) = (&copy.pixels, copy.size());
    Grid::from_fn(size, |x, y| {
        let is_like = |at| (0..3).all(|c| pixels[at][c].abs_diff(pixels[(x, y)][c]) <= SMOOTH);
        let next = [((x + 1).min(size.width - 1), y), (x, (y + 1).min(size.height - 1))];
        known[(x, y)] && next.into_iter().all(|at| known[at] && is_like(at))
    })
}

/// The `clear` sky, and all that could be a cloud, or blue sky between clouds.
fn airy(copy: &WorkingImage, known: &Grid<bool>, clear: &Grid<bool>) -> Grid<bool> {
    if !clear.values().contains(&true) {
        return clear.clone();
    }
    let usual = median_blue(copy, clear);
    let (pixels, size, nearest) = (&copy.pixels, copy.size(), nearest(clear.view()));
    let warmth = |pixel: Pixel| f32::from(pixel[0]) - f32::from(pixel[2]);
    Grid::from_fn(size, |x, y| {
        if clear[(x, y)] || !known[(x, y)] {
            return clear[(x, y)];
        }
        let near = nearest[(x, y)];
        let (pixel, sky) = (pixels[(x, y)], pixels[(near.x as usize, near.y as usize)]);
        let blue = |at| f32::from(if known[at] { pixels[at][2] } else { pixel[2] });
        let across = blue((x.saturating_sub(1), y)) + blue(((x + 1).min(size.width - 1), y));
        let down = blue((x, y.saturating_sub(1))) + blue((x, (y + 1).min(size.height - 1)));
        let own = f32::from(pixel[2]);
        // Blue sky is darker than a cloud, but bluer.
        own + (warmth(sky) - warmth(pixel)).max(0.0) >= CLOUD_BLUE * f32::from(sky[2]).min(usual)
            && warmth(pixel) <= warmth(sky).max(0.0) + CLOUD_WARMTH
            && (across / 2.0 - own).abs().max((down / 2.0 - own).abs()) <= CLOUD_ROUGHNESS
    })
}

fn median_blue(copy: &WorkingImage, mask: &Grid<bool>) -> f32 {
    let pixels = copy.pixels.values().iter().zip(mask.values());
    let blues = pixels.filter(|&(_, &counts)| counts).map(|(pixel, _)| f32::from(pixel[2]));
    quantile(&mut blues.collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
}

fn length(run: Rect) -> [f32; 1] {
    [run.width as f32]
}

/// The components of `mask` that `stay`, by the sums of what is measured on their runs.
fn pieces<const N: usize>(
    mask: &Grid<bool>,
    connectivity: Connectivity,
    measure: impl Fn(Rect) -> [f32; N],
    stay: impl Fn(&[f32; N]) -> bool,
) -> Grid<bool> {
    let components = Components::new(mask.view(), true, connectivity);
    let sums = components.fold([0.0; N], |sums, run| {
        let more = measure(run);
        std::array::from_fn(|i| sums[i] + more[i])
    });
    let mut pieces = Grid::new(mask.size(), false);
    for (run, _) in components.runs().filter(|&(_, label)| stay(&sums[label])) {
        pieces.row_mut(run.y)[run.columns()].fill(true);
    }
    pieces
}
