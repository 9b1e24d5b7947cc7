//! Features of the picture beside the gap, at three scales: how varied it is, and whether its
//! structure runs along the border or into the gap. These are not in the paper.

use super::means::Means;
use crate::math::distance::Nearest;
use crate::math::edges::gradients;
use crate::plane::{Plane, luma};

/// The radii of the windows around the nearest known pixel, as shares of the picture's side.
const SCALES: [(&str, f32); 3] = [("near", 0.015), ("middle", 0.045), ("far", 0.12)];

const MEASURES: [&str; 10] = [
    "spread",
    "texture",
    "gradient",
    "coherence",
    "crossing",
    "parallel",
    "upright",
    "brightness",
    "saturation",
    "drift",
];

pub(super) fn names() -> impl Iterator<Item = String> {
    SCALES.into_iter().flat_map(|(scale, _)| MEASURES.map(|measure| format!("{scale}_{measure}")))
}

pub(super) struct Border {
    means: Means<9>,
    side: f32,
}

impl Border {
    pub fn new(plane: &Plane) -> Self {
        let gradients = gradients(&plane.lumas());
        let means = Means::new(plane.size(), |x, y| {
            (plane.share[(x, y)] > 0).then(|| {
                let [red, green, blue, texture] = plane.pixels[(x, y)].map(f32::from);
                let [across, down] = gradients[(x, y)];
                let squares = red * red + green * green + blue * blue;
                let strength = (across * across + down * down).sqrt();
                [
                    red,
                    green,
                    blue,
                    squares,
                    texture,
                    strength,
                    across * across,
                    across * down,
                    down * down,
                ]
            })
        });
        Self { means, side: (plane.size().area() as f32).sqrt() }
    }

    /// Appends the features of the pixel (`x`, `y`) of the plane.
    pub fn describe(&self, (x, y): (usize, usize), nearest: Nearest, features: &mut Vec<f32>) {
        let border = (nearest.x as usize, nearest.y as usize);
        let towards = [nearest.x as f32 - x as f32, nearest.y as f32 - y as f32];
        let [u, v] =
            if nearest.distance > 0.0 { towards.map(|d| d / nearest.distance) } else { [0.0, 1.0] };
        let mut inner = self.means.around(border, 0.0).0;
        for (_, radius) in SCALES {
            let means = self.means.around(border, radius * self.side).0;
            let [red, green, blue, squares, texture, gradient, xx, xy, yy] = means;
            let variance = squares - red * red - green * green - blue * blue;
            let along_normal = xx * u * u + 2.0 * xy * u * v + yy * v * v;
            let drift: f32 = (0..3).map(|c| (means[c] - inner[c]).powi(2)).sum();
            features.extend([
                variance.max(0.0).sqrt(),
                texture,
                gradient,
                ((xx - yy).powi(2) + 4.0 * xy * xy).sqrt() / (xx + yy + 1.0),
                (xx + yy - along_normal).max(0.0).sqrt(),
                along_normal.max(0.0).sqrt(),
                xx / (xx + yy + 1.0),
                f32::from(luma([red, green, blue, 0.0].map(|level| level as u8))),
                red.max(green).max(blue) - red.min(green).min(blue),
                drift.sqrt(),
            ]);
            inner = means;
        }
    }
}
