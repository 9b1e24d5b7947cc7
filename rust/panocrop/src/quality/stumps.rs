//! A sum of stumps (equation 3), as a model file has it.

use std::array::from_fn;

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
    stairs: Vec<Stair>,
}

/// How many stumps of one feature are compared at once.
const STEPS: usize = 8;

/// Some stumps of one feature.
#[derive(Debug, Clone, PartialEq)]
struct Stair {
    column: usize,
    /// They rise. Those that are not needed are infinite.
    thresholds: [f32; STEPS],
    /// The stumps' sum for a value that is above so many thresholds.
    sums: [f64; STEPS + 1],
}

impl Stair {
    fn new(column: usize, stumps: &[&Stump]) -> Self {
        // A feature is above a threshold just if it is above the next `f32` below that.
        let rounded_down = |stump: &&Stump| match stump.threshold as f32 {
            near if f64::from(near) > stump.threshold => near.next_down(),
            near => near,
        };
        let sum = |passed: usize| {
            let added = |(n, it): (_, &&Stump)| if n < passed { it.above } else { it.below };
            stumps.iter().enumerate().map(added).sum()
        };
        let thresholds = from_fn(|n| stumps.get(n).map_or(f32::INFINITY, rounded_down));
        Self { column, thresholds, sums: from_fn(sum) }
    }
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
        if let Some(Stump { feature, .. }) =
            stumps.iter().find(|it| !features.contains(&it.feature))
        {
            return Err(Error::Model(format!("{feature:?} is not among its features")));
        }
        let mut stairs = Vec::new();
        for (column, name) in features.iter().enumerate() {
            let mut own: Vec<_> = stumps.iter().filter(|stump| stump.feature == *name).collect();
            own.sort_by(|a, b| a.threshold.total_cmp(&b.threshold));
            stairs.extend(own.chunks(STEPS).map(|stumps| Stair::new(column, stumps)));
        }
        Ok(Self { bias, stairs })
    }

    pub fn score(&self, values: &[f32]) -> f64 {
        self.stairs.iter().fold(self.bias, |sum, Stair { column, thresholds, sums }| {
            let value = values[*column];
            sum + sums[thresholds.iter().map(|&it| u32::from(value > it)).sum::<u32>() as usize]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stairs_add_up_to_their_stumps() {
        let names = ["a".to_string(), "b".to_string()];
        let stump = |n: usize| Stump {
            feature: names[usize::from(n % 5 == 0)].clone(),
            threshold: (n * 7 % 11) as f64 / 10.0,
            below: n as f64,
            above: -3.0 * n as f64,
        };
        let stumps: Vec<_> = (0..30).map(stump).collect();
        let sum = Sum::new(2.0, &stumps, &names, &names).unwrap();
        for value in (-1..12).map(|n| n as f32 / 10.0) {
            let values = [value, 1.0 - value];
            let plain = |it: &Stump| match f64::from(values[usize::from(it.feature == "b")]) {
                value if value > it.threshold => it.above,
                _ => it.below,
            };
            assert_eq!(sum.score(&values), 2.0 + stumps.iter().map(plain).sum::<f64>());
        }
    }
}
