//! The objective: how two crops compare, on the exact sums. It is equation 6 of the paper, plus
//! kept areas, importance, subjects, the price of risk and the veto.

use super::barred::Barred;
use super::box_rules::BoxRules;
use super::coarse_sums::CoarseSums;
use super::exact_sums::ExactSums;
use super::subject::{Subject, harm};
use super::veto::Windows;
use super::{Outline, Shape};
use crate::{Progress, Rect};

#[derive(Debug, Clone, Copy)]
pub(super) struct Problem<'a> {
    pub exact: &'a ExactSums<'a>,
    pub coarse: &'a CoarseSums,
    pub rules: &'a BoxRules,
    pub shape: &'a dyn Shape,
    pub keep: &'a [Rect],
    pub spare: &'a [Subject],
    pub price: f64,
    pub barred: Option<&'a Barred>,
    pub min_quality: f64,
    /// The windows, and the highest mean loss that one may have.
    pub veto: Option<(&'a Windows, f64)>,
    /// The best crop of a simpler shape, which no result may be worse than.
    pub simpler: Option<&'a Candidate>,
    /// By how much the search's effort is divided, where a seed is close to the best crop already.
    pub effort_divisor: usize,
    pub progress: &'a Progress,
}

/// One outline of the shape, in whole pixels.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Candidate {
    pub bounds: Rect,
    pub variant: usize,
    pub parameters: Vec<f64>,
}

/// What is wrong with a crop, the gravest first. Less is better, and fields compare in order.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Faults {
    /// The area that was to be kept and is outside, or was to be left out and is inside.
    pub cut_off: f64,
    /// How far the mean quality is below the threshold.
    pub shortfall: f64,
    /// How far the windows are over their limit.
    pub veto_excess: f64,
    /// Minus the worth of the known pixels inside, less the [`Problem::charge`].
    pub minus_worth: i64,
    pub filled: i64,
}

impl Faults {
    /// Those of an outline that holds no pixel.
    pub const WORST: Self = Self {
        cut_off: f64::INFINITY,
        shortfall: 1.0,
        veto_excess: 0.0,
        minus_worth: 0,
        filled: 0,
    };

    /// Whether every constraint is met.
    pub fn are_allowed(self) -> bool {
        self.cut_off == 0.0 && self.shortfall == 0.0 && self.veto_excess == 0.0
    }
}

impl Problem<'_> {
    pub fn outline(&self, candidate: &Candidate) -> Option<Outline> {
        Outline::new(self.shape.corners(candidate.variant, &candidate.parameters), candidate.bounds)
    }

    pub fn cut_off(&self, outline: &Outline) -> f64 {
        self.keep.iter().map(|&area| outline.area_missed(area)).sum()
    }

    /// The share of the picture's worth that a crop pays, for the subjects that it cuts and the
    /// risk that it takes.
    pub fn charge(&self, outline: &Outline, mean_loss: f64, worth: f64) -> f64 {
        harm(self.spare, outline) + self.price * mean_loss * worth / self.coarse.total.worth
    }

    pub fn faults(&self, candidate: &Candidate) -> Faults {
        self.faults_if_better(candidate, Faults::WORST).unwrap_or(Faults::WORST)
    }

    /// The faults of `candidate`, if they are less than its `rival`'s.
    pub fn faults_if_better(&self, candidate: &Candidate, rival: Faults) -> Option<Faults> {
        let outline = self.outline(candidate)?;
        let inside = Some(self.exact.inside(&outline)).filter(|inside| inside.pixels > 0)?;
        let charge = self.charge(&outline, 1.0 - inside.mean_quality(), inside.worth as f64);
        let mut faults = Faults {
            cut_off: self.cut_off(&outline)
                + self.barred.map_or(0.0, |barred| barred.inside(&outline)),
            shortfall: (self.min_quality - inside.mean_quality()).max(0.0),
            veto_excess: 0.0,
            minus_worth: ((charge * self.coarse.total.worth) as i64).saturating_sub(inside.worth),
            filled: inside.missing,
        };
        // The windows take longest, so they are measured only if they can matter.
        if let Some((windows, limit)) = self.veto
            && faults < rival
            && inside.border_loss > 0
        {
            faults.veto_excess = windows.excess(self.exact, &outline, limit);
        }
        (faults < rival).then_some(faults)
    }
}
