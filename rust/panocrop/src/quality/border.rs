//! Features of the picture beside the gap, at three scales: how varied and how unusual it is, and
//! whether its structure runs along the border or into the gap. These are not in the paper.

use std::f32::consts::PI;

use super::means::Means;
use crate::Grid;
use crate::math::distance::Nearest;
use crate::math::edges::{Edge, ORIENTATIONS, gradients};
use crate::plane::{Pixel, Plane, colour_distance};

/// The radii of the windows around the nearest known pixel, as shares of the picture's side.
const SCALES: [(&str, f32); 3] = [("near", 0.015), ("middle", 0.045), ("far", 0.12)];

const MEASURES: [&str; 15] = [
    "spread",
    "texture",
    "sharpness",
    "objects",
    "coherence",
    "crossing",
    "parallel",
    "upright",
    "brightness",
    "saturation",
    "drift",
    "rarity",
    "lines",
    "crossing_lines",
    "contrast",
];

/// A line is long from this many pixels of the working size.
const LONG_LINE: usize = 12;

/// A strip along the border ends where its colour has changed by this many levels, and is measured
/// up to this share of the picture's side.
const STRIP_END: f32 = 45.0;
const WIDEST_STRIP: f32 = 0.2;

pub(super) fn names() -> impl Iterator<Item = String> {
    let windows =
        SCALES.into_iter().flat_map(|(scale, _)| MEASURES.map(|m| format!("{scale}_{m}")));
    windows.chain(["strip_width", "strip_over_distance", "facing"].map(String::from))
}

/// The products xx, xy and yy of a gradient. Unlike gradients, they add up along an edge.
#[derive(Clone, Copy, Default)]
struct Tensor([f32; 3]);

impl Tensor {
    fn of([across, down]: [f32; 2]) -> Self {
        Self([across * across, across * down, down * down])
    }

    /// How much of it is change in the direction (`u`, `v`).
    fn along(self, [u, v]: [f32; 2]) -> f32 {
        (self.0[0] * u * u + 2.0 * self.0[1] * u * v + self.0[2] * v * v).max(0.0)
    }
}

pub(super) struct Border {
    plane: Plane,
    means: Means<13>,
    side: f32,
}

impl Border {
    /// `edges` were found on a plane that is `fineness` times as fine.
    pub fn new(plane: &Plane, edges: &[Edge], fineness: usize) -> Self {
        let (gradients, rarities) = (gradients(&plane.lumas()), Rarities::new(plane));
        let mut lines = Grid::new(plane.size(), Tensor::default());
        let normals: [_; ORIENTATIONS] = std::array::from_fn(|bin| {
            let (down, across) = (bin as f32 * PI / ORIENTATIONS as f32).sin_cos();
            Tensor::of([across, down])
        });
        for edge in edges.iter().filter(|edge| edge.line >= LONG_LINE) {
            let sums = &mut lines[(edge.x / fineness, edge.y / fineness)].0;
            sums.iter_mut().zip(normals[edge.orientation].0).for_each(|(sum, part)| *sum += part);
        }
        let means = Means::new(plane.size(), |x, y| {
            (plane.share[(x, y)] > 0).then(|| {
                let pixel = plane.pixels[(x, y)];
                let [red, green, blue, texture] = pixel.map(f32::from);
                let squares = red * red + green * green + blue * blue;
                let ([xx, xy, yy], [a, b, c]) = (Tensor::of(gradients[(x, y)]).0, lines[(x, y)].0);
                let (gradient, rarity) = ((xx + yy).sqrt(), rarities.of(pixel));
                [red, green, blue, squares, texture, gradient, rarity, xx, xy, yy, a, b, c]
            })
        });
        Self { plane: plane.clone(), means, side: (plane.size().area() as f32).sqrt() }
    }

    /// Appends the features of the pixel (`x`, `y`) of the plane.
    pub fn describe(&self, (x, y): (usize, usize), nearest: Nearest, features: &mut Vec<f32>) {
        let border = (nearest.x as usize, nearest.y as usize);
        let towards = [nearest.x as f32 - x as f32, nearest.y as f32 - y as f32];
        let inward =
            if nearest.distance > 0.0 { towards.map(|d| d / nearest.distance) } else { [0.0, 1.0] };
        let sideways = [inward[1], -inward[0]];
        let mut inner = self.means.around(border, 0.0).0;
        for (_, radius) in SCALES {
            let means = self.means.around(border, radius * self.side).0;
            let [red, green, blue, squares, texture, gradient, rarity, xx, xy, yy, a, b, c] = means;
            let (structure, lines) = (Tensor([xx, xy, yy]), Tensor([a, b, c]));
            let spread = (squares - red * red - green * green - blue * blue).max(0.0).sqrt();
            let drift: f32 = (0..3).map(|c| (means[c] - inner[c]).powi(2)).sum();
            features.extend([
                spread,
                texture,
                texture / (gradient + 1.0),
                spread / (texture + 4.0),
                ((xx - yy).powi(2) + 4.0 * xy * xy).sqrt() / (xx + yy + 1.0),
                structure.along(sideways).sqrt(),
                structure.along(inward).sqrt(),
                xx / (xx + yy + 1.0),
                (red + green + blue) / 3.0,
                red.max(green).max(blue) - red.min(green).min(blue),
                drift.sqrt(),
                rarity,
                a + c,
                lines.along(sideways),
                (xx + yy).max(0.0).sqrt() / (gradient + 0.5),
            ]);
            inner = means;
        }
        let strip = self.strip_width(border, inward);
        features.extend([strip / self.side, strip / (nearest.distance + 1.0), inward[1]]);
    }

    /// How far the colour at the border goes on inward. A thin strip of sky has little to copy.
    fn strip_width(&self, (x, y): (usize, usize), inward: [f32; 2]) -> f32 {
        let (size, widest) = (self.plane.size(), WIDEST_STRIP * self.side);
        let is_other = |&step: &usize| {
            let along = |from: usize, d: f32, n: usize| {
                ((from as f32 + d * step as f32 + 0.5) as usize).min(n - 1)
            };
            let at = (along(x, inward[0], size.width), along(y, inward[1], size.height));
            colour_distance(self.plane.pixels[at], self.plane.pixels[(x, y)]) > STRIP_END
        };
        (1..widest as usize).find(is_other).map_or(widest, |step| step as f32)
    }
}

/// How unusual each colour is in the picture, in bits. What is rare has nowhere to be copied from.
struct Rarities(Vec<f32>);

impl Rarities {
    fn new(plane: &Plane) -> Self {
        let mut counts = vec![0.0; 1 << 12];
        for (&pixel, &share) in plane.pixels.values().iter().zip(plane.share.values()) {
            counts[Self::bin(pixel)] += f32::from(share > 0);
        }
        let total: f32 = counts.iter().sum();
        Self(counts.iter().map(|count| (total / count.max(1.0)).log2()).collect())
    }

    fn bin([red, green, blue, _]: Pixel) -> usize {
        usize::from(red / 16) << 8 | usize::from(green / 16) << 4 | usize::from(blue / 16)
    }

    fn of(&self, pixel: Pixel) -> f32 {
        self.0[Self::bin(pixel)]
    }
}
