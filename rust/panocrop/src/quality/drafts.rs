//! Features of tiny trial fills: where they disagree, match badly or repeat themselves, the real
//! fill is likely to fail. These are not in the paper.

use super::means::Means;
use crate::fill::Drafts;
use crate::plane::{Plane, WHOLE, colour_distance};

/// The radii of the windows around a pixel, as shares of the picture's side. The last is all of it.
const SCALES: [(&str, f32); 3] = [("draft", 0.035), ("wide_draft", 0.1), ("whole_draft", 1e4)];

const MEASURES: [&str; 15] = [
    "disagreement",
    "invention",
    "cost",
    "shift",
    "travel",
    "repeats",
    "seams",
    "gradient",
    "texture",
    "texture_disagreement",
    "consensus_invention",
    "relative_cost",
    "relative_disagreement",
    "relative_invention",
    "gap",
];

pub(super) fn names() -> impl Iterator<Item = String> {
    SCALES.into_iter().flat_map(|(scale, _)| MEASURES.map(|measure| format!("{scale}_{measure}")))
}

pub(super) struct DraftMeans {
    means: Means<11>,
    side: f32,
}

impl DraftMeans {
    pub fn new(plane: &Plane, Drafts { smooth, fills }: &Drafts) -> Self {
        let (size, side) = (plane.size(), (plane.size().area() as f32).sqrt());
        let means = Means::new(size, |x, y| {
            (plane.share[(x, y)] < WHOLE).then(|| {
                let mut means = [0.0; _];
                let consensus = std::array::from_fn(|c| {
                    let sum: usize =
                        fills.iter().map(|draft| usize::from(draft.pixels[(x, y)][c])).sum();
                    (sum / fills.len().max(1)) as u8
                });
                for draft in fills {
                    let (pixel, trace) = (draft.pixels[(x, y)], draft.traces[(x, y)]);
                    let before = [(x.saturating_sub(1), y), (x, y.saturating_sub(1))];
                    let values = [
                        colour_distance(pixel, consensus),
                        colour_distance(pixel, smooth[(x, y)]),
                        trace.cost.sqrt(),
                        trace.shift,
                        trace.travel / side,
                        trace.repeats,
                        trace.seams,
                        before.iter().map(|&at| colour_distance(pixel, draft.pixels[at])).sum(),
                        f32::from(pixel[3]),
                        f32::from(pixel[3].abs_diff(smooth[(x, y)][3]))
                            / (f32::from(pixel[3]) + f32::from(smooth[(x, y)][3]) + 4.0),
                        colour_distance(consensus, smooth[(x, y)]),
                    ];
                    means.iter_mut().zip(values).for_each(|(m, v)| *m += v / fills.len() as f32);
                }
                means
            })
        });
        Self { means, side }
    }

    /// Appends the features of a pixel of the plane.
    pub fn describe(&self, at: (usize, usize), features: &mut Vec<f32>) {
        for (_, radius) in SCALES {
            let (means, gap) = self.means.around(at, radius * self.side);
            // Against a busy texture, the same difference shows less.
            let [disagreement, invention, cost, _, _, _, _, gradient, ..] = means;
            let relative = [cost, disagreement, invention].map(|value| value / (gradient + 6.0));
            features.extend(means.into_iter().chain(relative).chain([gap]));
        }
    }
}
