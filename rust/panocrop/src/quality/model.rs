//! The quality model: a sum of stumps and Platt's sigmoid (equations 3 and 4), read from JSON.
//!
//! Beyond the paper, a model may also have a check: more stumps, which look at the finished fill.

use serde::{Deserialize, Serialize};

use super::stumps::{LARGEST_NUMBER, Stump, Sum, check_weights, require};
use super::{feature_names, fill_feature_names};
use crate::crop::HOLE_WEIGHTS;
use crate::{Error, Result};

const FORMAT: &str = "panocrop-model";
const VERSION: u64 = 1;

/// Bounds on what a file may ask for, far beyond what training gives.
const WORKING_PIXELS: std::ops::RangeInclusive<usize> = 10_000..=4_000_000;

/// Predicts how likely one particular filler is to look good at a missing pixel.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    file: File,
    prediction: Sum,
    check: Option<Sum>,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct File {
    format: String,
    version: u64,
    backend: String,
    working_pixels: usize,
    min_quality: f64,
    veto: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hole_weight: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<f64>,
    features: Vec<String>,
    bias: f64,
    calibration: Calibration,
    stumps: Vec<Stump>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<Check>,
    /// Provenance, scores, and whatever else the file says about itself.
    #[serde(flatten)]
    notes: serde_json::Map<String, serde_json::Value>,
}

/// Stumps on the features of a finished fill. Their sum corrects the prediction's log odds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Check {
    features: Vec<String>,
    prediction_weight: f64,
    bias: f64,
    stumps: Vec<Stump>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Calibration {
    slope: f64,
    intercept: f64,
}

impl Model {
    /// Reads the text of a model file.
    ///
    /// # Errors
    /// [`Error::Model`], saying what is wrong with it.
    pub fn from_json(text: &str) -> Result<Self> {
        let unreadable = |error: serde_json::Error| Error::Model(error.to_string());
        let header: Header = serde_json::from_str(text).map_err(unreadable)?;
        require(header.format.as_deref() == Some(FORMAT), || {
            format!("its format is not {FORMAT:?}; make a model with `panocrop train`")
        })?;
        require(header.version.is_none_or(|version| version == VERSION), || {
            let version = header.version.unwrap_or_default();
            format!("it has version {version} and this panocrop reads {VERSION}; upgrade panocrop")
        })?;
        let file: File = serde_json::from_str(text).map_err(unreadable)?;
        file.validate()?;
        let prediction = Sum::new(file.bias, &file.stumps, &file.features, feature_names())?;
        let check = |c: &Check| Sum::new(c.bias, &c.stumps, &c.features, fill_feature_names());
        Ok(Self { prediction, check: file.check.as_ref().map(check).transpose()?, file })
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.file).expect("a model holds only finite numbers")
    }

    /// The name of the backend whose filler it predicts.
    pub fn backend(&self) -> &str {
        &self.file.backend
    }

    /// The size, in pixels, to which larger pictures are reduced for their features.
    pub fn working_pixels(&self) -> usize {
        self.file.working_pixels
    }

    /// The mean quality that it recommends for a crop.
    pub fn min_quality(&self) -> f64 {
        self.file.min_quality
    }

    /// The local veto that it recommends; see [`CropOptions`](crate::crop::CropOptions).
    pub fn veto(&self) -> Option<f64> {
        self.file.veto
    }

    /// The weight of holes that it recommends; see [`CropOptions`](crate::crop::CropOptions).
    pub fn hole_weight(&self) -> Option<f64> {
        self.file.hole_weight
    }

    /// The price of risk that it recommends; see [`CropOptions`](crate::crop::CropOptions).
    pub fn price(&self) -> Option<f64> {
        self.file.price
    }

    /// The names of the features that it takes, in order.
    pub fn features(&self) -> &[String] {
        &self.file.features
    }

    /// The sum of the stumps, for the values of its [features](Self::features).
    ///
    /// # Panics
    /// If there are too few values.
    pub fn score(&self, values: &[f32]) -> f64 {
        self.prediction.score(values)
    }

    /// The probability that a fill with this [score](Self::score) looks good.
    pub fn probability(&self, score: f64) -> f64 {
        let Calibration { slope, intercept } = self.file.calibration;
        sigmoid(slope * score + intercept)
    }

    pub(crate) fn has_check(&self) -> bool {
        self.check.is_some()
    }

    /// The features of a finished fill that its check takes, in order; `None` if it has no check.
    pub(super) fn check_features(&self) -> Option<&[String]> {
        self.file.check.as_ref().map(|check| check.features.as_slice())
    }

    /// The sum of the check's stumps, for the values of [its features](Self::check_features).
    pub(super) fn check_score(&self, values: &[f32]) -> f64 {
        self.check.as_ref().map_or(0.0, |check| check.score(values))
    }

    /// The `predicted` probability, corrected by the check's `score`. Certainty stays as it is.
    pub(super) fn checked(&self, predicted: f32, score: f64) -> f32 {
        let (Some(check), true) = (&self.file.check, 0.0 < predicted && predicted < 1.0) else {
            return predicted;
        };
        let odds = f64::from(predicted) / f64::from(1.0 - predicted);
        sigmoid(check.prediction_weight * odds.ln() + score) as f32
    }
}

fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl File {
    fn validate(&self) -> Result<()> {
        require(WORKING_PIXELS.contains(&self.working_pixels), || {
            format!("working_pixels is {}, outside {WORKING_PIXELS:?}", self.working_pixels)
        })?;
        require((0.0..=1.0).contains(&self.min_quality), || {
            format!("min_quality is {}; it must be from 0 to 1", self.min_quality)
        })?;
        require(self.veto.is_none_or(|veto| (1.0..=LARGEST_NUMBER).contains(&veto)), || {
            format!("veto must be null, or from 1 to {LARGEST_NUMBER}")
        })?;
        require(self.hole_weight.is_none_or(|weight| HOLE_WEIGHTS.contains(&weight)), || {
            format!("hole_weight must be null, or within {HOLE_WEIGHTS:?}")
        })?;
        require(self.price.is_none_or(|price| (0.0..=LARGEST_NUMBER).contains(&price)), || {
            format!("price must be null, or from 0 to {LARGEST_NUMBER}")
        })?;
        check_weights(self.check.as_ref().map(|check| check.prediction_weight))?;
        check_weights([self.calibration.slope, self.calibration.intercept])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"{"format": "panocrop-model", "version": 1, "backend": "paper",
        "working_pixels": 700000, "min_quality": 0.99, "veto": null, "features": ["x", "distance"],
        "bias": 1.0, "calibration": {"slope": 2.0, "intercept": -1.0}, "provenance": {"seed": 3},
        "stumps": [{"feature": "distance", "threshold": 0.5, "below": 0.25, "above": -0.5}]}"#;

    #[test]
    fn a_value_at_the_threshold_counts_as_below() {
        let model = Model::from_json(TEXT).unwrap();
        assert_eq!([model.score(&[9.0, 0.5]), model.score(&[0.0, 0.6])], [1.25, 0.5]);
        assert_eq!(model.probability(0.5), 0.5);
    }

    #[test]
    fn a_model_survives_its_own_text_with_its_notes() {
        let model = Model::from_json(TEXT).unwrap();
        assert!(model.to_json().contains("\"seed\": 3"));
        assert_eq!(Model::from_json(&model.to_json()), Ok(model));
    }

    #[test]
    fn a_broken_file_says_what_is_wrong() {
        for (good, broken, cause) in [
            ("\"version\": 1", "\"version\": 2", "version 2"),
            ("panocrop-model", "panocrop-labels", "format"),
            ("700000", "7", "working_pixels"),
            ("0.99", "1.5", "min_quality"),
            ("null,", "null, \"hole_weight\": 0,", "hole_weight"),
            ("null,", "null, \"price\": -1,", "price"),
            ("[\"x\",", "[\"smell\",", "smell"),
            ("\"feature\": \"distance\"", "\"feature\": \"y\"", "not among"),
            ("\"bias\": 1.0,", "", "bias"),
            ("-0.5", "1e308", "weights"),
        ] {
            let error = Model::from_json(&TEXT.replace(good, broken)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
