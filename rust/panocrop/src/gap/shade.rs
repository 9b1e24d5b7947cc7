//! Shade: the dark corners of the single frames, where they lie on the rim of a sky or a wall.
//!
//! Round each dark spot on the rim, the light of a ring is continued inwards. Shade is a round dip
//! below that light. A gradient is continued with it, and a cloud leaves the ring uneven.

use std::ops::Range;

use rayon::prelude::*;

use super::levels::Levels;
use super::light::{Cell, Place, around, cells, light_of, surface};
use crate::math::components::{Components, Connectivity};
use crate::{Grid, Rect};

/// The radii of the discs that are tried, in cells, and how much further their rings reach.
const RADII: [usize; 6] = [4, 6, 9, 13, 19, 27];
const RING: f32 = 1.8;

/// A ring or a shade of fewer cells than this has no shape to judge it by.
const FEWEST: usize = 16;

/// The smooth area has these shares of the disc and of the ring. Lower takes things that stand in it.
const OF_DISC: f32 = 0.97;
const OF_RING: f32 = 0.6;

/// A ring's light strays at most this far from its surface, and is never taken to be truer than the
/// next. Higher takes clouds.
const UNEVEN: f32 = 0.012;
const EVEN: f32 = 0.004;

/// A stiff surface shows all of a dip. This share must stay below a supple one, or it is a gradient.
const STIFF: f64 = 0.01;
const SUPPLE: f64 = 1e-5;
const LOCAL: f32 = 0.6;

/// Shade dims each colour by at least this share of its depth. Blue sky in haze does not.
const NEUTRAL: f32 = 0.3;

/// Beside a level as high as this, a dip may be all that was not blown out.
const BLOWN: f32 = 245.0;

/// Circles leave at most this share of a dip unexplained, and rows or columns at least the next.
const ROUND: f32 = 0.6;
const LAYERED: f32 = 0.4;

/// Depths over the ring's unevenness: of any shade, and of those that prove a lens to have shaded
/// this picture, as one in a corner or as two anywhere. Lower takes soft things in the scene.
const POSSIBLE: f32 = 9.0;
const PROOF_IN_CORNER: f32 = 25.0;
const PROOF_IN_PAIR: f32 = 14.0;

/// Round a corner of the outline, less than this share is known.
const CORNER: f32 = 0.38;

/// Shade ends where it dims by this share. Higher leaves a trace, which the fill would spread.
const FAINTEST: f32 = 0.01;

/// Takes the shade out of `known`, and counts its stretches.
pub(super) fn remove(levels: &dyn Levels, known: &mut Grid<bool>) -> usize {
    let (cells, side) = cells(levels, known.view());
    let spots = cells.size().frame().points().map(|place| Spot { cells: &cells, place });
    let spots: Vec<Spot> = spots.filter(Spot::is_darkest_on_rim).collect();
    let shades: Vec<_> = spots.into_par_iter().filter_map(Spot::shade).collect();
    let has_proof = shades.iter().any(|shade| shade.in_corner && shade.clarity >= PROOF_IN_CORNER)
        || shades.iter().filter(|shade| shade.clarity >= PROOF_IN_PAIR).count() >= 2;
    if !has_proof {
        return 0;
    }
    // Discs round the cells leave no stairs in the outline, and no crumbs along the old one.
    let (size, reach) = (known.size(), 3 * side / 2);
    for &(x, y) in shades.iter().flat_map(|shade| &shade.places) {
        let (x, y) = (x * side + side / 2, y * side + side / 2);
        for row in y.saturating_sub(reach)..size.height.min(y + reach + 1) {
            let half = (reach.pow(2) - row.abs_diff(y).pow(2)).isqrt();
            let end = size.width.min(x + half + 1);
            known.row_mut(row)[x.saturating_sub(half).min(end)..end].fill(false);
        }
    }
    shades.len()
}

struct Shade {
    places: Vec<Place>,
    /// Its depth over the unevenness of the light around it.
    clarity: f32,
    in_corner: bool,
}

/// A cell that may be the darkest of a shade.
#[derive(Clone, Copy)]
struct Spot<'a> {
    cells: &'a Grid<Cell>,
    place: Place,
}

impl Spot<'_> {
    fn is_darkest_on_rim(&self) -> bool {
        let on_rim = |place| {
            let next = around(place, 1, self.cells.size());
            self.shares_area(place) && next.points().any(|next| self.cells[next].known == 0.0)
        };
        let rank = |place: Place| (self.cells[place].light, place);
        self.cells[self.place].area.is_some()
            && on_rim(self.place)
            && !self.within(3).points().any(|at| rank(at) < rank(self.place) && on_rim(at))
    }

    /// The dip here, if two radii show it. One alone may do so by chance.
    fn shade(self) -> Option<Shade> {
        let mut dips: Vec<_> = RADII.into_iter().filter_map(|radius| self.dip(radius)).collect();
        dips.sort_by(|a, b| b.0.total_cmp(&a.0));
        let known = self.within(4).points().map(|place| self.cells[place].known).sum::<f32>();
        let (clarity, in_corner) = (dips.get(1)?.0, known < CORNER * 81.0);
        let places = dips.swap_remove(0).1;
        (places.len() >= FEWEST).then_some(Shade { places, clarity, in_corner })
    }

    /// The clarity and the cells of a shade that ends within `radius`.
    fn dip(self, radius: usize) -> Option<(f32, Vec<Place>)> {
        let (cells, reach) = (self.cells, radius as f32);
        let ring = self.zone(reach..RING * reach, radius.div_ceil(6), OF_RING);
        let ring = ring.filter(|ring| ring.len() >= FEWEST)?;
        let offset = move |at| self.offset(at).map(|part| part / reach);
        let core: Vec<_> = self.within(1).points().filter(|&at| self.shares_area(at)).collect();
        let dimming = |light: fn(&Cell) -> f32, stiffness| {
            let fit =
                surface(ring.iter().map(move |&at| (offset(at), light(&cells[at]))), stiffness)?;
            Some(move |at| fit(offset(at)) - light(&cells[at]))
        };
        let dimmed = dimming(|cell| cell.light, STIFF)?;
        let (depth, scatter) = (mean(&core, &dimmed), mean(&ring, |at| dimmed(at).powi(2)));
        // The mean of a cell's nine samples keeps a part of their grain.
        let grain = mean(&ring, |at| cells[at].grain).powi(2) / 9.0;
        let uneven = (scatter - grain).max(EVEN * EVEN).sqrt();
        let shows = |light, stiffness, share: f32| {
            dimming(light, stiffness).is_some_and(|dimmed| mean(&core, dimmed) >= share * depth)
        };
        let is_dip = uneven <= UNEVEN
            && depth >= POSSIBLE * uneven
            && cells[self.place].light + depth < light_of(BLOWN)
            && shows(|cell| cell.light, SUPPLE, LOCAL)
            && shows(|cell| light_of(cell.rgb[0]).max(cell.light), STIFF, NEUTRAL)
            && shows(|cell| light_of(cell.rgb[2]).max(cell.light), STIFF, NEUTRAL);
        let disc = is_dip.then(|| self.zone(0.0..reach, 1, OF_DISC))??;
        let faintest = FAINTEST.max(2.0 * scatter.sqrt());
        let dark = disc.iter().copied().filter(|&at| dimmed(at) > faintest);
        self.is_round(&disc, &dimmed).then(|| (depth / uneven, self.joined(dark, radius)))
    }

    /// Whether a dip is `dimmed` in circles round this cell, and not in layers as a sky is.
    fn is_round(self, disc: &[Place], dimmed: impl Fn(Place) -> f32) -> bool {
        // What is left of it when each group of its cells loses its mean.
        let left = |group: &dyn Fn(Place) -> usize| {
            let mut sorted = disc.to_vec();
            sorted.sort_by_cached_key(|&at| group(at));
            let squares = sorted.chunk_by(|&a, &b| group(a) == group(b)).map(|places| {
                let middle = mean(places, &dimmed);
                places.iter().map(|&at| (dimmed(at) - middle).powi(2)).sum::<f32>()
            });
            squares.sum::<f32>().sqrt()
        };
        let (whole, layers) = (left(&|_| 0), left(&|at| at.0).min(left(&|at| at.1)));
        left(&|at| self.distance(at).round() as usize) <= ROUND * whole && layers >= LAYERED * whole
    }

    /// The cells of its area that lie so far away, on every `step`th line, if they are this `share`
    /// of those that are known.
    fn zone(self, radii: Range<f32>, step: usize, share: f32) -> Option<Vec<Place>> {
        let (part, mut own, mut known) = (self.within(radii.end as usize), Vec::new(), 0.0);
        for y in part.rows().step_by(step) {
            for at in part.columns().step_by(step).map(|x| (x, y)) {
                if self.cells[at].known > 0.0 && radii.contains(&self.distance(at)) {
                    known += 1.0;
                    own.extend(self.shares_area(at).then_some(at));
                }
            }
        }
        (own.len() as f32 >= share * known).then_some(own)
    }

    /// Those of the `places`, all within `radius`, that are joined to this one.
    fn joined(self, places: impl Iterator<Item = Place>, radius: usize) -> Vec<Place> {
        let part = self.within(radius);
        let mut marked = Grid::new(part.size(), false);
        places.for_each(|(x, y)| marked[(x - part.x, y - part.y)] = true);
        let components = Components::new(marked.view(), true, Connectivity::Four);
        let all = || {
            let runs = components.runs();
            runs.flat_map(|(run, label)| {
                run.points().map(move |(x, y)| ((x + part.x, y + part.y), label))
            })
        };
        let own = all().find(|&(place, _)| place == self.place).map(|(_, label)| label);
        all().filter(|&(_, label)| Some(label) == own).map(|(place, _)| place).collect()
    }

    fn offset(self, (x, y): Place) -> [f32; 2] {
        [x as f32 - self.place.0 as f32, y as f32 - self.place.1 as f32]
    }

    fn distance(self, other: Place) -> f32 {
        let [x, y] = self.offset(other);
        (x * x + y * y).sqrt()
    }

    fn within(self, reach: usize) -> Rect {
        around(self.place, reach, self.cells.size())
    }

    fn shares_area(self, other: Place) -> bool {
        self.cells[other].area == self.cells[self.place].area
    }
}

fn mean(places: &[Place], value: impl Fn(Place) -> f32) -> f32 {
    places.iter().map(|&place| value(place)).sum::<f32>() / places.len() as f32
}
