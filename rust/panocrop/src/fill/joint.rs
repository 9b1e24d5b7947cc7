//! Hides the cut where the copies meet the picture. This is not in the paper.
//!
//! Copies blend into each other, but known pixels may not change. So what the copies miss on the
//! rim is spread a little way into the gap, as in seamless cloning (Pérez et al. 2003).

use rayon::prelude::*;

use crate::math::runs::runs;
use crate::math::shepard::{FADE, Sums, spread};
use crate::{Rect, View};

/// The weight that draws what is missed to nothing. More fades sooner.
const WEIGHT_OF_NOTHING: f32 = 0.005;

/// The most levels that are added under a weight of 1. More smears a twig into the sky.
const MOST_LEVELS: f32 = 250.0;

/// The largest share of its level that a pixel loses. More leaves black specks in shadows.
const DARKENING: f32 = 0.7;

pub(super) struct Joint {
    top: usize,
    /// For each row, the columns of the rim in order, and what is missed there.
    rows: Vec<Vec<(usize, Sums)>>,
}

impl Joint {
    /// The joint that bears on `area`. `missed` gives the values for a stretch of the rim.
    pub fn new(
        known: View<'_, bool>,
        area: Rect,
        missed: impl Fn(Rect) -> Vec<Sums> + Sync,
    ) -> Self {
        let (size, area) = (known.size(), area.grown(FADE, known.size()));
        let row = |y: usize| {
            let around = Rect { y, height: 1, ..area }.grown(1, size);
            let gaps = known.part(around).rows().flat_map(|row| runs(row, false));
            let mut near: Vec<_> = gaps.map(|gap| (gap.start.saturating_sub(1), gap.end)).collect();
            near.sort_unstable();
            let (own, mut done, mut rim) = (&known.row(y)[around.columns()], 0, Vec::new());
            for (first, last) in near {
                let (start, end) = (first.max(done), (last + 1).min(own.len()).max(done));
                for run in runs(&own[start..end], true) {
                    let stretch = Rect::new(around.x + start + run.start, y, run.len(), 1);
                    rim.extend(stretch.columns().zip(missed(stretch)));
                }
                done = end;
            }
            rim
        };
        Self { top: area.y, rows: area.rows().into_par_iter().map(row).collect() }
    }

    /// Corrects the `votes` for the pixels of `cell`.
    #[inline(always)]
    pub fn close(&self, cell: Rect, votes: &mut [Sums]) {
        let mut sums = Vec::new();
        let rows = (self.top..).zip(&self.rows).take(cell.bottom() + FADE - self.top);
        for (y, row) in rows.skip(cell.y.saturating_sub(self.top + FADE)) {
            let row = &row[row.partition_point(|&(x, _)| x + FADE < cell.x)..];
            for &(x, missed) in row.iter().take_while(|&&(x, _)| x < cell.right() + FADE) {
                sums.resize(votes.len(), [0.0; 4]);
                spread(&mut sums, cell, (x, y), missed);
            }
        }
        for (votes, sum) in votes.iter_mut().zip(&sums).filter(|(_, sum)| sum[3] > 0.0) {
            let (most, total) = (MOST_LEVELS * sum[3].sqrt(), sum[3] + WEIGHT_OF_NOTHING);
            for c in 0..3 {
                let change = votes[3] * (sum[c] / total).clamp(-most, most);
                votes[c] += change.max(-DARKENING * votes[c].abs());
            }
        }
    }
}
