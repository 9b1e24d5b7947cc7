//! What a subject may buy: a mean quality below the threshold, at a price.
//!
//! A cut summit spoils a picture as a flaw does, and is certain where the flaw is only a risk. The
//! *allowance* is the mean loss that the threshold allows.

/// The share of the picture's worth that each further allowance costs. Less saves more subjects,
/// and risks more flaws.
const PRICE: f64 = 0.02;

/// The most allowances that a crop may spend in all.
const MOST_ALLOWANCES: f64 = 8.0;

/// The share of any further known pixels that does not count, so that they buy little risk of their
/// own.
const SURPLUS: f64 = 0.9;

/// Risk is bought only to spare subjects at least this share of the picture's worth. Less lets a
/// window or a rock buy it.
pub(super) const LEAST_SPARED: f64 = 0.04;

/// The price of falling below a threshold.
#[derive(Debug, Clone, Copy)]
pub(super) struct Price {
    allowance: f64,
    /// The share of the picture's worth that a crop holds without buying anything.
    free_worth: f64,
}

impl Price {
    pub fn new(threshold: f64, free_worth: f64) -> Self {
        Self { allowance: 1.0 - threshold, free_worth }
    }

    /// The mean quality below which nothing is for sale.
    pub fn floor(self) -> f64 {
        (1.0 - MOST_ALLOWANCES * self.allowance).max(0.0)
    }

    /// The share of the picture's worth that a crop pays, for its mean loss and its share of that
    /// `worth`.
    pub fn of(self, mean_loss: f64, worth: f64) -> f64 {
        PRICE * (mean_loss / self.allowance - 1.0).max(0.0)
            + SURPLUS * (worth - self.free_worth).max(0.0)
    }
}
