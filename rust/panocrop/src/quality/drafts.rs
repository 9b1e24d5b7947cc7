//! Features of tiny trial fills: where they disagree, invent things, match badly or repeat
//! themselves, the real fill is likely to fail. These are not in the paper.

use super::features::{Group, MapPixel};
use super::means::Means;
use super::names::{measures, prefixed};
use crate::fill::Drafts;
use crate::working_image::{WHOLE, WorkingImage, colour_distance};

/// The names and radii of the windows around a pixel, as shares of the picture's side.
const SCALES: [(&str, f32); 2] = [("draft", 0.035), ("wide_draft", 0.1)];

measures! {
    /// Invention is the distance from a smooth fill.
    struct Measures {
        disagreement, invention, cost, gradient, shift, travel, repeats, texture, texture_change,
    }
}
measures! {
    /// The gap is the window's missing share.
    struct Ratios { relative_disagreement, relative_invention, relative_cost, gap }
}

const MEASURED: usize = Measures::NAMES.len();

/// Levels added to what a ratio is taken of, so that flat areas do not divide by nothing.
const FLAT: f32 = 5.0;

pub(super) struct DraftMeans {
    means: Means<MEASURED>,
    side: f32,
}

impl DraftMeans {
    pub fn new(working: &WorkingImage, drafts: &Drafts) -> Self {
        let side = (working.size().area() as f32).sqrt();
        let measures =
            |x, y| (working.share[(x, y)] < WHOLE).then(|| measure(drafts, (x, y), side));
        Self { means: Means::new(working.size(), measures), side }
    }
}

impl Group for DraftMeans {
    fn names() -> Vec<String> {
        prefixed(&SCALES.map(|(name, _)| name), &[Measures::NAMES, Ratios::NAMES].concat())
    }

    fn describe(&self, pixel: MapPixel, values: &mut Vec<f32>) {
        for (_, radius) in SCALES {
            let (means, gap) = self.means.around(pixel.at, radius * self.side);
            let Measures { disagreement, invention, cost, gradient, .. } = means.into();
            // Against a busy texture, the same difference shows less.
            let ratios = Ratios {
                relative_disagreement: disagreement / (gradient + FLAT),
                relative_invention: invention / (gradient + FLAT),
                relative_cost: cost / (gradient + FLAT),
                gap,
            };
            values.extend(means.into_iter().chain(ratios.values()));
        }
    }
}

/// The [`Measures`] at one pixel, averaged over the drafts.
fn measure(Drafts { smooth, fills }: &Drafts, at: (usize, usize), side: f32) -> [f32; MEASURED] {
    let consensus = std::array::from_fn(|c| {
        let sum: usize = fills.iter().map(|draft| usize::from(draft.pixels[at][c])).sum();
        (sum / fills.len().max(1)) as u8
    });
    let before = [(at.0.saturating_sub(1), at.1), (at.0, at.1.saturating_sub(1))];
    let mut means = [0.0; MEASURED];
    for draft in fills {
        let (pixel, trace) = (draft.pixels[at], draft.matches[at]);
        let (texture, border_texture) = (f32::from(pixel[3]), f32::from(smooth[at][3]));
        let measures = Measures {
            disagreement: colour_distance(pixel, consensus),
            invention: colour_distance(pixel, smooth[at]),
            cost: trace.cost.sqrt(),
            gradient: before.iter().map(|&other| colour_distance(pixel, draft.pixels[other])).sum(),
            shift: trace.shift,
            travel: trace.travel / side,
            repeats: trace.repeats,
            texture,
            texture_change: (texture - border_texture).abs() / (texture + border_texture + FLAT),
        };
        let sums = means.iter_mut().zip(measures.values());
        sums.for_each(|(mean, value)| *mean += value / fills.len() as f32);
    }
    means
}
