//! Features of the picture beside the gap: how varied it is, whether its structure runs along the
//! border or into the gap, and how thin the strip along the border is. These are not in the paper.

use super::features::{Group, MapPixel};
use super::means::Means;
use super::names::{measures, plain, prefixed};
use crate::math::gradients::gradients;
use crate::working_image::{WorkingImage, colour_distance};

/// The names and radii of the windows around the nearest known pixel, as shares of the picture's side.
const SCALES: [(&str, f32); 2] = [("near", 0.02), ("far", 0.1)];

measures! { struct Window { spread, texture, crossing, parallel, upright, brightness, saturation } }
measures! { struct Strip { strip_width, strip_over_distance, facing } }

/// A strip along the border ends where its colour has changed by this many levels.
const STRIP_END: f32 = 45.0;

/// A strip is followed for this share of the picture's side at most.
const WIDEST_STRIP: f32 = 0.2;

pub(super) struct Border {
    working: WorkingImage,
    means: Means<8>,
    side: f32,
}

impl Border {
    pub fn new(working: &WorkingImage) -> Self {
        let gradients = gradients(&working.lumas());
        let means = Means::new(working.size(), |x, y| {
            (working.share[(x, y)] > 0).then(|| {
                let [red, green, blue, texture] = working.pixels[(x, y)].map(f32::from);
                let squares = red * red + green * green + blue * blue;
                // The structure tensor: unlike gradients, its terms add up along an edge.
                let [u, v] = gradients[(x, y)];
                [red, green, blue, squares, texture, u * u, u * v, v * v]
            })
        });
        Self { working: working.clone(), means, side: (working.size().area() as f32).sqrt() }
    }

    /// How far the colour at the border goes on inward. A thin strip of sky has little to copy.
    fn strip_width(&self, (x, y): (usize, usize), inward: [f32; 2]) -> f32 {
        let (size, widest) = (self.working.size(), WIDEST_STRIP * self.side);
        let is_other = |&step: &usize| {
            let along = |from: usize, pace: f32| (from as f32 + pace * step as f32 + 0.5) as usize;
            let at =
                (along(x, inward[0]).min(size.width - 1), along(y, inward[1]).min(size.height - 1));
            colour_distance(self.working.pixels[at], self.working.pixels[(x, y)]) > STRIP_END
        };
        (1..widest as usize).find(is_other).map_or(widest, |step| step as f32)
    }
}

impl Group for Border {
    fn names() -> Vec<String> {
        [prefixed(&SCALES.map(|(name, _)| name), Window::NAMES), plain(Strip::NAMES)].concat()
    }

    fn describe(&self, MapPixel { at: (x, y), nearest, .. }: MapPixel, values: &mut Vec<f32>) {
        let border = (nearest.x as usize, nearest.y as usize);
        let towards = [nearest.x as f32 - x as f32, nearest.y as f32 - y as f32];
        let inward =
            if nearest.distance > 0.0 { towards.map(|d| d / nearest.distance) } else { [0.0; 2] };
        for (_, radius) in SCALES {
            let (means, _) = self.means.around(border, radius * self.side);
            let [red, green, blue, squares, texture, uu, uv, vv] = means;
            let change =
                |u: f32, v: f32| (uu * u * u + 2.0 * uv * u * v + vv * v * v).max(0.0).sqrt();
            let window = Window {
                spread: (squares - red * red - green * green - blue * blue).max(0.0).sqrt(),
                texture,
                crossing: change(inward[1], -inward[0]),
                parallel: change(inward[0], inward[1]),
                upright: uu / (uu + vv + 1.0),
                brightness: (red + green + blue) / 3.0,
                saturation: red.max(green).max(blue) - red.min(green).min(blue),
            };
            values.extend(window.values());
        }
        let width = self.strip_width(border, inward);
        let (strip_width, strip_over_distance) =
            (width / self.side, width / (nearest.distance + 1.0));
        values.extend(Strip { strip_width, strip_over_distance, facing: inward[1] }.values());
    }
}
