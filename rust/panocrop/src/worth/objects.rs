//! People and other distinct things: boxes whose colour differs from that on every side of them.
//!
//! A part of something larger is like one of its sides, and a thing that the input cuts lacks a
//! side. Neither is an object. Lengths are in sides.

use std::ops::{Add, Sub};

use super::Sides;
use crate::crop::{Subject, SubjectKind};
use crate::math::summed::Summed;
use crate::sky::Sky;
use crate::working_image::WorkingImage;
use crate::{Rect, Size};

/// The share of the picture's worth that slicing the most distinct object costs.
const WORTH: f64 = 0.04;

/// The boxes that are tried: the side of a square of their area, and their height over their width.
const SIZES: [f64; 3] = [0.045, 0.075, 0.125];
const TALLNESS: [f64; 3] = [0.5, 1.0, 3.0];

/// A box is tried at so many places along its own width and height. More fit closer, slowly.
const STEPS: usize = 3;

/// The width of the strips around a box, and of the margin that it is given, over its size.
const STRIP: f64 = 0.4;
const MARGIN: f64 = 0.25;

/// So many levels, and this share of its brightness, are added to a strip's spread. A faint thing on
/// blank ground then does not stand out.
const NOISE: f32 = 17.0;
const NOISE_SHARE: f32 = 0.11;

/// An object differs from each strip by at least the first of these, in the strip's spreads. From
/// the second on it counts in full.
const LEAST_CONTRAST: f32 = 0.85;
const FULL_CONTRAST: f32 = 2.0;

/// Only so many count, as each slows the search.
const MOST: usize = 10;

/// The most distinct objects. `place` leads from the copy to the frame.
pub(super) fn objects(
    copy: &WorkingImage,
    sky: &Sky,
    side: f64,
    place: impl Fn(Sides) -> Rect,
) -> Vec<Subject> {
    let size = copy.size();
    let sums = Summed::new(size, |x, y| match sky.known[(x, y)] {
        true => {
            let [red, green, blue, _] = copy.pixels[(x, y)].map(u32::from);
            let square = red * red + green * green + blue * blue;
            Moments([1, red, green, blue, square, sky.solid[(x, y)].into()])
        }
        false => Moments::default(),
    });
    let mut found = Vec::new();
    for (length, tallness) in SIZES.into_iter().flat_map(|s| TALLNESS.map(|t| (s * side, t))) {
        let pixels = |length: f64| (length.round() as usize).max(STEPS);
        let shape = Size::new(pixels(length / tallness.sqrt()), pixels(length * tallness.sqrt()));
        let strip = pixels(STRIP * length);
        let places = |length: usize, room: usize| {
            (1..room.saturating_sub(length)).step_by(length.div_ceil(STEPS))
        };
        for y in places(shape.height, size.height) {
            for x in places(shape.width, size.width) {
                let area = Rect::new(x, y, shape.width, shape.height);
                let contrast = contrast(&sums, area, area.grown(strip, size));
                // Of two that are as distinct, the larger matters more.
                let full = (length / side / SIZES[SIZES.len() - 1]).sqrt();
                let worth = |c: f32| WORTH * full * f64::from(c / FULL_CONTRAST);
                found.extend(contrast.map(|contrast| (worth(contrast), area, length)));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut objects: Vec<Subject> = Vec::new();
    for (worth, area, length) in found {
        let around = |by: f64| {
            let (left, top) = (area.x as f64 - by, area.y as f64 - by);
            place([left, top.max(0.0), area.right() as f64 + by, area.bottom() as f64 + by])
        };
        let (body, area) = (around(0.0), around(MARGIN * length));
        let is_new = objects.iter().all(|other| other.area.intersection(body).is_empty());
        if is_new && objects.len() < MOST {
            objects.push(Subject {
                kind: SubjectKind::Object,
                area,
                body,
                worth: worth.min(WORTH),
            });
        }
    }
    objects
}

/// How far `area` stands out from the likest of its strips, which reach to `outer`. `None` if that
/// is too little, or if it is a cloud or is not whole.
fn contrast(sums: &Summed<Moments>, area: Rect, outer: Rect) -> Option<f32> {
    let inside = sums.sum(area);
    let [known, .., solid] = inside.0;
    if known < area.size().area() as u32 || 2 * solid < known {
        return None;
    }
    let strips = [
        Rect::spanning(outer.x..area.x, area.rows()),
        Rect::spanning(area.right()..outer.right(), area.rows()),
        Rect::spanning(area.columns(), area.bottom()..outer.bottom()),
        Rect::spanning(area.columns(), outer.y..area.y),
    ];
    // What stands upright may have a crowd or a wall behind its head.
    let strips = &strips[..if area.height > area.width { 3 } else { 4 }];
    let (own, _) = inside.spread()?;
    let (mut least, mut first) = (f32::INFINITY, None);
    for &strip in strips {
        let (mean, variance) = sums.sum(strip).spread()?;
        let apart: Colour = std::array::from_fn(|c| own[c] - mean[c]);
        // A box on an edge differs from its two sides too, but in opposite ways.
        let way = *first.get_or_insert(apart);
        let noise = variance + NOISE.powi(2) + NOISE_SHARE.powi(2) * dot(mean, mean);
        let along = dot(apart, way).max(0.0);
        least = least.min(along * along / (dot(way, way) * noise).max(f32::EPSILON));
        if least < LEAST_CONTRAST.powi(2) {
            return None;
        }
    }
    Some(least.sqrt())
}

type Colour = [f32; 3];

fn dot(a: Colour, b: Colour) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Sums over known pixels: of 1, of each colour, of their squares, and of being solid. They
/// may wrap around, as those over one box do not.
#[derive(Debug, Clone, Copy, Default)]
struct Moments([u32; 6]);

impl Moments {
    /// The mean colour and the mean squared distance from it, if there are any pixels.
    fn spread(self) -> Option<(Colour, f32)> {
        let [count, red, green, blue, square, _] = self.0.map(|sum| sum as i32 as f32);
        let each = count.recip();
        let mean = [red * each, green * each, blue * each];
        (count > 0.0).then(|| (mean, square * each - dot(mean, mean)))
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }
}

impl Sub for Moments {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i].wrapping_sub(other.0[i])))
    }
}
