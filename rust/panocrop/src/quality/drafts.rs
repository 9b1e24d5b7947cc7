//! Features of tiny trial fills: where they disagree, invent things, match badly or repeat
//! themselves, the real fill is likely to fail. These are not in the paper.

use super::means::Means;
use crate::fill::Drafts;
use crate::working_image::{WHOLE, WorkingImage, colour_distance};

/// The radii of the windows around a pixel, as shares of the picture's side.
const SCALES: [(&str, f32); 2] = [("draft", 0.035), ("wide_draft", 0.1)];

/// Invention is the distance from a smooth fill, and the gap is the window's missing share.
const MEASURES: [&str; 13] = [
    "disagreement",
    "invention",
    "cost",
    "gradient",
    "shift",
    "travel",
    "repeats",
    "texture",
    "texture_change",
    "relative_disagreement",
    "relative_invention",
    "relative_cost",
    "gap",
];

/// Levels added to what a ratio is taken of, so that flat areas do not divide by nothing.
const FLAT: f32 = 5.0;

pub(super) fn names() -> impl Iterator<Item = String> {
    SCALES.into_iter().flat_map(|(scale, _)| MEASURES.map(|measure| format!("{scale}_{measure}")))
}

pub(super) struct DraftMeans {
    means: Means<9>,
    side: f32,
}

impl DraftMeans {
    pub fn new(working: &WorkingImage, drafts: &Drafts) -> Self {
        let side = (working.size().area() as f32).sqrt();
        let measures =
            |x, y| (working.share[(x, y)] < WHOLE).then(|| measure(drafts, (x, y), side));
        Self { means: Means::new(working.size(), measures), side }
    }

    /// Appends the features of a pixel of the working image.
    pub fn describe(&self, at: (usize, usize), features: &mut Vec<f32>) {
        for (_, radius) in SCALES {
            let (means, gap) = self.means.around(at, radius * self.side);
            // Against a busy texture, the same difference shows less.
            let [disagreement, invention, cost, gradient, ..] = means;
            let relative = [disagreement, invention, cost].map(|value| value / (gradient + FLAT));
            features.extend(means.into_iter().chain(relative).chain([gap]));
        }
    }
}

/// The first nine [`MEASURES`] at one pixel, averaged over the drafts.
fn measure(Drafts { smooth, fills }: &Drafts, at: (usize, usize), side: f32) -> [f32; 9] {
    let consensus = std::array::from_fn(|c| {
        let sum: usize = fills.iter().map(|draft| usize::from(draft.pixels[at][c])).sum();
        (sum / fills.len().max(1)) as u8
    });
    let before = [(at.0.saturating_sub(1), at.1), (at.0, at.1.saturating_sub(1))];
    let mut means = [0.0; 9];
    for draft in fills {
        let (pixel, trace) = (draft.pixels[at], draft.matches[at]);
        let (texture, border_texture) = (f32::from(pixel[3]), f32::from(smooth[at][3]));
        let values = [
            colour_distance(pixel, consensus),
            colour_distance(pixel, smooth[at]),
            trace.cost.sqrt(),
            before.iter().map(|&other| colour_distance(pixel, draft.pixels[other])).sum(),
            trace.shift,
            trace.travel / side,
            trace.repeats,
            texture,
            (texture - border_texture).abs() / (texture + border_texture + FLAT),
        ];
        means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value / fills.len() as f32);
    }
    means
}
