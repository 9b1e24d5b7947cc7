//! A sun or a lamp that the gap cuts, as a disc whose glow is the same in every direction.

use std::array::from_fn;

use super::Colour;
use super::surface::Reading;
use crate::fill::pyramid::Level;
use crate::fill::sources::Point;
use crate::math::banded::Banded;
use crate::math::components::{Components, Connectivity};
use crate::math::quantile;
use crate::math::vector::{Vector, minus, norm};
use crate::working_image::{Pixel, WHOLE, colour_distance, luma};
use crate::{Grid, Rect, Sample};

/// A disc is at least this bright.
const BLOWN: u8 = 242;

/// Its radius is at least so many pixels, and at most this share of the picture's side.
const SMALLEST: f32 = 2.0;
const LARGEST: f32 = 0.15;

/// What juts out of its circle by this share of the radius is a ray...
const RAY_LENGTH: f32 = 0.14;
/// ...and the rest of its edge strays by at most this share. More takes clouds for suns.
const MOST_STRAY: f32 = 0.1;

/// At least this share of the circle is seen.
const LEAST_ARC: f32 = 0.25;

/// Its glow is followed for so many radii...
const LEAST_REACH: f32 = 4.0;
/// ...and on while it falls by this many levels a pixel, up to this share of the picture's side.
const LEAST_FALL: f32 = 0.6;
const MOST_REACH: f32 = 0.2;

/// It outshines the end of its glow by so many levels...
const LEAST_CONTRAST: f32 = 45.0;
/// ...and what lies two radii away by so many, unlike a cloud's brightest spot.
const LEAST_PEAK: f32 = 25.0;

/// A pixel in its glow differs from the glow's colour by at most this share of its contrast.
const RAYS: f32 = 0.3;

/// Beyond the disc's edge, a glow has at most this much texture. More takes in grass round a puddle.
const MOST_TEXTURE: u8 = 40;

/// This share of what is seen within three radii is its glow.
const CLEAR: f32 = 0.75;

/// A reading behind the glow counts by this power of its distance. Less lets rays tint the sky.
const GLARE: i32 = 8;

pub(super) struct Sun {
    centre: Vector,
    radius: f32,
    /// How far from the centre its glow is followed.
    reach: f32,
    /// The colour at each whole distance from the centre.
    glow: Vec<Colour>,
}

impl Sun {
    /// The suns that the gap of `level` cuts. `read` gives the exact colour of a known pixel.
    pub fn all(level: &Level, sky: &Grid<bool>, read: impl Fn(Point) -> Colour) -> Vec<Self> {
        let working = &level.working;
        let blown = working.pixels.view().map(|&pixel| luma(pixel) >= BLOWN);
        let largest = LARGEST * (level.size().area() as f32).sqrt();
        let sun = |points: Vec<Point>| {
            let beside = |(x, y): Point| Rect::new(x, y, 1, 1).grown(1, level.size()).points();
            let is_in_gap = |at| working.share[at] < WHOLE;
            let is_cut = || points.iter().any(|&at| beside(at).any(is_in_gap));
            ((SMALLEST * SMALLEST..4.0 * largest * largest).contains(&(points.len() as f32))
                && is_cut())
            .then_some(())?;
            let is_edge = |&at: &Point| beside(at).any(|at| !blown[at] && !is_in_gap(at));
            let edge: Vec<_> = points.iter().copied().filter(is_edge).map(centre_of).collect();
            let (centre, radius) = disc(edge)?;
            let is_inside = |&at: &Point| level.is_usable(at);
            ((SMALLEST..largest).contains(&radius) && points.iter().all(is_inside)).then_some(())?;
            // The hills below a cloud would pass for the dark end of a glow.
            let is_in_sky = 2 * points.iter().filter(|&&at| sky[at]).count() > points.len();
            Self::around(level, centre, radius, |at| (sky[at] || !is_in_sky).then(|| read(at)))
        };
        Components::new(blown.view(), true, Connectivity::Four)
            .points()
            .into_iter()
            .filter_map(sun)
            .collect()
    }

    /// The sun with this disc, if what is seen around it is a glow. `read` skips what hides that.
    fn around(
        level: &Level,
        centre: Vector,
        radius: f32,
        read: impl Fn(Point) -> Option<Colour>,
    ) -> Option<Self> {
        let least = LEAST_REACH * radius;
        let reach = least.max(MOST_REACH * (level.size().area() as f32).sqrt());
        let mut sun = Self { centre, radius, reach, glow: Vec::new() };
        let mut rings = vec![Vec::new(); reach as usize + 1];
        for at in sun.surroundings(level) {
            rings[sun.distance(at) as usize].extend(read(at));
        }
        let median = |ring: &Vec<Colour>| {
            let median = |c: usize| {
                quantile(&mut ring.iter().map(|colour| colour[c]).collect::<Vec<_>>(), 0.5)
            };
            Some([median(0)?, median(1)?, median(2)?])
        };
        // It never brightens outwards, and a ring that is not seen is as the one before.
        let mut colour = rings.iter().find_map(median)?;
        for ring in &rings {
            colour = median(ring).map_or(colour, |ring| from_fn(|c| colour[c].min(ring[c])));
            sun.glow.push(colour);
        }
        let falls = |&at: &f32| sun.contrast(at) - sun.contrast(1.25 * at) > LEAST_FALL * 0.25 * at;
        let steps = (0..).map(|step| least + step as f32).take_while(falls);
        sun.reach = steps.last().map_or(least, |at| (1.25 * at).min(reach));
        sun.glow.truncate(sun.reach as usize + 1);
        let near: Vec<_> = sun
            .surroundings(level)
            .filter(|&at| (1.0..3.0).contains(&(sun.distance(at) / radius)))
            .collect();
        let glowing = near.iter().filter(|&&at| sun.explains(level, at)).count();
        let least = LEAST_CONTRAST.max(sun.contrast(2.0 * radius) + LEAST_PEAK);
        (sun.contrast(0.0) >= least && glowing as f32 >= CLEAR * near.len() as f32).then_some(sun)
    }

    /// Marks its glow as `plain`, rays and all.
    pub fn mark_glow(&self, level: &Level, plain: &mut Grid<bool>) {
        let outshines = |at| luma(level.working.pixels[at]) > luma(self.pixel(at));
        self.surroundings(level)
            .for_each(|at| plain[at] |= outshines(at) || self.explains(level, at));
    }

    pub fn reaches(&self, at: Point) -> bool {
        self.distance(at) < self.reach
    }

    /// The least share that the light has of a pixel: all of the disc and of its nearest glow.
    pub fn share(&self, at: Point) -> f32 {
        5.0 - 8.0 * self.distance(at) / self.reach
    }

    /// The darkest that a ray may be. What is darker is something in front of the glow.
    pub fn darkest_ray(&self, at: Point) -> f32 {
        -RAYS * self.contrast(self.distance(at))
    }

    /// The pixel on the other side of the sun, if it reaches them, and how strong its rays are there.
    pub fn opposite(&self, at: Point) -> Option<(Point, f32)> {
        let [x, y] = minus(self.centre.map(|at| 2.0 * at), centre_of(at));
        let strength = 2.0 * (1.0 - self.distance(at) / self.reach);
        (x >= 0.0 && y >= 0.0 && strength > 0.0)
            .then_some(((x as usize, y as usize), strength.min(1.0)))
    }

    /// A reading as it would be without the sun, which hides what is behind it.
    pub fn removed(&self, Reading { at, colour, weight }: Reading) -> Reading {
        let (own, shown) = (self.added(at, [0.0; 3]), self.transparency(at));
        let colour = from_fn(|c| (colour[c] - own[c]) / shown.max(0.01));
        let outside = (self.distance(at) / self.reach).min(1.0);
        Reading { at, colour, weight: weight * outside.powi(GLARE) }
    }

    /// The colour of a pixel with the sun in front of what is `behind`.
    pub fn added(&self, at: Point, behind: Colour) -> Colour {
        let (own, far) = (self.colour(self.distance(at)), self.colour(f32::MAX));
        let shown = self.transparency(at);
        from_fn(|c| own[c] + shown * (behind[c] - far[c]))
    }

    fn transparency(&self, at: Point) -> f32 {
        1.0 - self.contrast(self.distance(at)) / self.contrast(0.0)
    }

    /// How much brighter its glow is at a distance than at its end.
    fn contrast(&self, distance: f32) -> f32 {
        let [near, far] = [distance, f32::MAX].map(|at| self.colour(at).iter().sum::<f32>());
        (near - far) / 3.0
    }

    fn colour(&self, distance: f32) -> Colour {
        let at = (distance - 0.5).clamp(0.0, self.glow.len() as f32 - 1.0);
        let [inner, outer] = [at.floor(), at.ceil()].map(|ring| self.glow[ring as usize]);
        from_fn(|c| inner[c] + (outer[c] - inner[c]) * at.fract())
    }

    fn pixel(&self, at: Point) -> Pixel {
        let [red, green, blue] = self.colour(self.distance(at)).map(u8::from_f32);
        [red, green, blue, 0]
    }

    fn explains(&self, level: &Level, at: Point) -> bool {
        let allowed = RAYS * self.contrast(0.0).min(255.0);
        let is_smooth =
            level.working.pixels[at][3] <= MOST_TEXTURE || self.distance(at) < 1.5 * self.radius;
        is_smooth
            && colour_distance(level.working.pixels[at], self.pixel(at)) <= allowed * 3f32.sqrt()
    }

    fn distance(&self, at: Point) -> f32 {
        norm(minus(centre_of(at), self.centre))
    }

    /// The wholly known pixels within its reach.
    fn surroundings(&self, level: &Level) -> impl Iterator<Item = Point> {
        let [x, y] = self.centre.map(|at| at as usize);
        let around = Rect::new(x, y, 1, 1).grown(self.reach as usize + 1, level.size());
        around.points().filter(|&at| level.working.share[at] == WHOLE && self.reaches(at))
    }
}

fn centre_of((x, y): Point) -> Vector {
    [x as f32 + 0.5, y as f32 + 0.5]
}

/// The centre and the radius of the disc that has this `edge`, apart from its rays.
fn disc(mut edge: Vec<Vector>) -> Option<(Vector, f32)> {
    let (mut centre, mut radius) = circle(&edge)?;
    for _ in 0..3 {
        let distance = |point: &Vector| norm(minus(*point, centre));
        edge.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        edge.truncate(
            edge.partition_point(|point| distance(point) <= (1.0 + RAY_LENGTH) * radius + 0.5),
        );
        (centre, radius) = circle(&edge)?;
    }
    let squares = edge.iter().map(|&point| (norm(minus(point, centre)) - radius).powi(2));
    let stray = (squares.sum::<f32>() / edge.len() as f32).sqrt();
    let arc = edge.len() as f32 / (8.0 * radius);
    (stray <= MOST_STRAY * radius + 0.5 && arc >= LEAST_ARC).then_some((centre, radius))
}

/// The centre and the radius of the circle that best fits `points` (Kåsa 1976).
fn circle(points: &[Vector]) -> Option<(Vector, f32)> {
    let origin = *points.first()?;
    let (mut matrix, mut side) = (Banded::zeros(3, 2), vec![0.0; 3]);
    for [x, y] in points.iter().map(|&point| minus(point, origin).map(f64::from)) {
        let terms = [x, y, 1.0];
        for row in 0..3 {
            (0..=row).for_each(|column| matrix.add(row, column, terms[row] * terms[column]));
            side[row] += terms[row] * (x * x + y * y);
        }
    }
    let [solved] = matrix.solve([side])?;
    let [x, y, rest] = [solved[0] / 2.0, solved[1] / 2.0, solved[2]].map(|value| value as f32);
    Some(([origin[0] + x, origin[1] + y], (rest + x * x + y * y).sqrt()))
}
