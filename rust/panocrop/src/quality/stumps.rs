//! A sum of stumps (equation 3), as a model file has it.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Bounds on what a file may ask for, far beyond what training gives.
const MOST_STUMPS: usize = 20_000;
pub(super) const LARGEST_NUMBER: f64 = 1e9;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stump {
    feature: String,
    threshold: f64,
    below: f64,
    above: f64,
}

/// Stumps that have been checked, and that know where their features stand in a row of values.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sum {
    bias: f64,
    /// Each stump's column, its threshold, and what it adds below and above that.
    terms: Vec<(usize, f64, [f64; 2])>,
}

impl Sum {
    /// The sum for rows that hold `features`, each of which must be among those `available`.
    pub fn new(
        bias: f64,
        stumps: &[Stump],
        features: &[String],
        available: &[String],
    ) -> Result<Self> {
        require(stumps.len() <= MOST_STUMPS, || {
            format!("it has {} stumps; the limit is {MOST_STUMPS}", stumps.len())
        })?;
        for (index, name) in features.iter().enumerate() {
            require(available.contains(name), || {
                format!("this panocrop has no feature {name:?}; upgrade it, or train again")
            })?;
            require(!features[..index].contains(name), || format!("it names {name:?} twice"))?;
        }
        check_weights(stumps.iter().flat_map(|stump| [stump.below, stump.above]).chain([bias]))?;
        let term = |Stump { feature, threshold, below, above }: &Stump| {
            let column = (features.iter().position(|name| name == feature))
                .ok_or_else(|| Error::Model(format!("{feature:?} is not among its features")))?;
            Ok((column, *threshold, [*below, *above]))
        };
        Ok(Self { bias, terms: stumps.iter().map(term).collect::<Result<_>>()? })
    }

    pub fn score(&self, values: &[f32]) -> f64 {
        self.terms.iter().fold(self.bias, |sum, (column, threshold, steps)| {
            sum + steps[usize::from(f64::from(values[*column]) > *threshold)]
        })
    }
}

pub(super) fn check_weights(weights: impl IntoIterator<Item = f64>) -> Result<()> {
    require(weights.into_iter().all(|weight| weight.abs() <= LARGEST_NUMBER), || {
        format!("it has weights beyond {LARGEST_NUMBER}")
    })
}

pub(super) fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Model(complaint())) }
}
