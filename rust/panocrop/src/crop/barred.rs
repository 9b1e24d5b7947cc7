//! Missing pixels that no crop may hold, because they must not be filled.

use super::coarse_sums::CoarseSums;
use super::exact_sums::ExactSums;
use super::gaps::Gaps;
use super::{Outline, conservative};
use crate::{Progress, Rect, Result, View};

/// Sums that count only the barred pixels.
#[derive(Debug)]
pub(super) struct Barred {
    exact: ExactSums<'static>,
    coarse: CoarseSums,
    /// The largest rectangle without any.
    pub clear: Rect,
}

impl Barred {
    /// The pixels that `leave_out` marks and that are not `known`.
    pub fn new(
        known: View<'_, bool>,
        leave_out: View<'_, bool>,
        wrap: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let gaps = Gaps::new(known.zip(leave_out, |known, leave| known | !leave).view(), wrap)?;
        let exact = ExactSums::without_quality(&gaps)?;
        let clear = conservative::without_gaps(&gaps, wrap, progress)?;
        Ok(Self { coarse: CoarseSums::new(&exact), exact, clear })
    }

    pub fn inside(&self, outline: &Outline) -> f64 {
        self.exact.inside(outline).missing as f64
    }

    /// An estimate for the coarse search, in whole pixels.
    pub fn roughly_inside(&self, outline: &Outline) -> f64 {
        self.coarse.inside(outline).loss.round()
    }
}
