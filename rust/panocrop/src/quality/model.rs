//! The quality model: a sum of stumps and Platt's sigmoid (equations 3 and 4), read from JSON.

use serde::{Deserialize, Serialize};

use super::features::feature_names;
use crate::{Error, Result};

const FORMAT: &str = "panocrop-model";
const VERSION: u64 = 1;

/// Bounds on what a file may ask for, far beyond what training gives.
const WORKING_PIXELS: std::ops::RangeInclusive<usize> = 10_000..=4_000_000;
const MOST_STUMPS: usize = 20_000;
const LARGEST_NUMBER: f64 = 1e9;

/// Predicts how likely one particular filler is to look good at a missing pixel.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    file: File,
    /// For each stump, the place of its feature in the model's own list.
    columns: Vec<usize>,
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
    features: Vec<String>,
    bias: f64,
    calibration: Calibration,
    stumps: Vec<Stump>,
    /// Provenance, scores, and whatever else the file says about itself.
    #[serde(flatten)]
    notes: serde_json::Map<String, serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Stump {
    feature: String,
    threshold: f64,
    below: f64,
    above: f64,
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
        file.check()?;
        let column = |stump: &Stump| {
            (file.features.iter().position(|name| *name == stump.feature)).ok_or_else(|| {
                Error::Model(format!("{:?} is not among its features", stump.feature))
            })
        };
        Ok(Self { columns: file.stumps.iter().map(column).collect::<Result<_>>()?, file })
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

    /// The names of the features that it takes, in order.
    pub fn features(&self) -> &[String] {
        &self.file.features
    }

    /// The sum of the stumps, for the values of its [features](Self::features).
    ///
    /// # Panics
    /// If there are too few values.
    pub fn score(&self, values: &[f32]) -> f64 {
        self.file.stumps.iter().zip(&self.columns).fold(self.file.bias, |sum, (stump, &column)| {
            let is_above = f64::from(values[column]) > stump.threshold;
            sum + [stump.below, stump.above][usize::from(is_above)]
        })
    }

    /// The probability that a fill with this [score](Self::score) looks good.
    pub fn probability(&self, score: f64) -> f64 {
        let Calibration { slope, intercept } = self.file.calibration;
        1.0 / (1.0 + (-(slope * score + intercept)).exp())
    }
}

impl File {
    fn check(&self) -> Result<()> {
        require(WORKING_PIXELS.contains(&self.working_pixels), || {
            format!("working_pixels is {}, outside {WORKING_PIXELS:?}", self.working_pixels)
        })?;
        require((0.0..=1.0).contains(&self.min_quality), || {
            format!("min_quality is {}; it must be from 0 to 1", self.min_quality)
        })?;
        require(self.veto.is_none_or(|veto| (1.0..=LARGEST_NUMBER).contains(&veto)), || {
            format!("veto must be null, or from 1 to {LARGEST_NUMBER}")
        })?;
        require(self.stumps.len() <= MOST_STUMPS, || {
            format!("it has {} stumps; the limit is {MOST_STUMPS}", self.stumps.len())
        })?;
        for (index, name) in self.features.iter().enumerate() {
            require(feature_names().contains(name), || {
                format!("this panocrop has no feature {name:?}; upgrade it, or train again")
            })?;
            require(!self.features[..index].contains(name), || format!("it names {name:?} twice"))?;
        }
        let mut numbers = (self.stumps.iter().flat_map(|stump| [stump.below, stump.above]))
            .chain([self.bias, self.calibration.slope, self.calibration.intercept]);
        require(numbers.all(|number| number.abs() <= LARGEST_NUMBER), || {
            format!("it has weights beyond {LARGEST_NUMBER}")
        })
    }
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Model(complaint())) }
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
