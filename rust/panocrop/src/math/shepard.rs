//! Shepard's interpolation (1968) of scattered values, each of which reaches only a few pixels.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::Rect;

/// A value fades within this many pixels. Less leaves a crease.
pub(crate) const FADE: usize = 8;
const SIDE: usize = 2 * FADE + 1;

/// Red, green and blue times a weight, and that weight.
pub(crate) type Sums = [f32; 4];

/// Those around a value, in every lane. At its own pixel the weight is 1.
static WEIGHTS: LazyLock<[[Sums; SIDE]; SIDE]> = LazyLock::new(|| {
    let weight = |square: f32| (1.0 - square / (FADE * FADE) as f32).max(0.0) / (square + 1.0);
    let square = |u: usize, v: usize| (u.abs_diff(FADE).pow(2) + v.abs_diff(FADE).pow(2)) as f32;
    from_fn(|v| from_fn(|u| [weight(square(u, v)).powi(2); 4]))
});

/// Adds the `value` of a pixel to the `sums` around it. They are those of the pixels of `area`.
#[inline(always)]
pub(crate) fn spread(sums: &mut [Sums], area: Rect, (x, y): (usize, usize), value: Sums) {
    let near = |at: usize| at.saturating_sub(FADE)..at + FADE + 1;
    let (part, weights) = (Rect::spanning(near(x), near(y)).intersection(area), &*WEIGHTS);
    for v in part.rows() {
        let sums = &mut sums[(v - area.y) * area.width + part.x - area.x..];
        let weights = &weights[v + FADE - y][part.x + FADE - x..][..part.width];
        for (sum, weight) in sums.iter_mut().zip(weights) {
            *sum = from_fn(|c| sum[c] + weight[c] * value[c]);
        }
    }
}
