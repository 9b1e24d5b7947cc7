//! Features of tiny trial fills: where they disagree, match badly or repeat themselves, the real
//! fill is likely to fail. These are not in the paper.

use super::means::Means;
use crate::fill::Drafts;
use crate::plane::{Pixel, Plane, WHOLE};

/// The radii of the windows around a pixel, as shares of the picture's side.
const SCALES: [(&str, f32); 2] = [("draft", 0.035), ("wide_draft", 0.1)];

const MEASURES: [&str; 11] = [
    "disagreement",
    "invention",
    "cost",
    "relative_cost",
    "shift",
    "travel",
    "repeats",
    "seams",
    "gradient",
    "texture",
    "gap",
];

pub(super) fn names() -> impl Iterator<Item = String> {
    SCALES.into_iter().flat_map(|(scale, _)| MEASURES.map(|measure| format!("{scale}_{measure}")))
}

pub(super) struct DraftMeans {
    means: Means<{ MEASURES.len() - 1 }>,
    side: f32,
}

impl DraftMeans {
    pub fn new(plane: &Plane, Drafts { smooth, fills }: &Drafts) -> Self {
        let (size, side) = (plane.size(), (plane.size().area() as f32).sqrt());
        let means = Means::new(size, |x, y| {
            (plane.share[(x, y)] < WHOLE).then(|| {
                let mut means = [0.0; _];
                for (draft, other) in fills.iter().zip(fills.iter().cycle().skip(1)) {
                    let (pixel, trace) = (draft.pixels[(x, y)], draft.traces[(x, y)]);
                    let before = [(x.saturating_sub(1), y), (x, y.saturating_sub(1))];
                    let gradient: f32 =
                        before.iter().map(|&at| distance(pixel, draft.pixels[at])).sum();
                    let values = [
                        distance(pixel, other.pixels[(x, y)]),
                        distance(pixel, smooth[(x, y)]),
                        trace.cost.sqrt(),
                        trace.cost.sqrt() / (f32::from(pixel[3]) + 4.0),
                        trace.shift,
                        trace.travel / side,
                        trace.repeats,
                        trace.seams,
                        gradient,
                        f32::from(pixel[3]),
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
            features.extend(means.into_iter().chain([gap]));
        }
    }
}

fn distance(a: Pixel, b: Pixel) -> f32 {
    (0..3).map(|c| f32::from(a[c].abs_diff(b[c])).powi(2)).sum::<f32>().sqrt()
}
