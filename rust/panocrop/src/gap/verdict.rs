//! The verdict on a candidate: a sum of stumps over its evidence, which `make models` trains.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::quality::stumps::{Stump, Sum};

/// The log odds from which an area is refused, from which it is a border, and from which it is one
/// even inside alpha or another border. Lower takes more skies, and higher leaves more borders.
const UNSURE: f64 = 0.5;
const SURE: f64 = 1.25;
const BEYOND_DOUBT: f64 = 3.0;

/// To take the whole frame would need this much more, since more would be lost by a mistake.
const CAUTION: f64 = 6.0;

/// A border that covers more of the frame may be the sky around the moon.
const LARGEST_BORDER: f32 = 0.75;

/// Training has few so large, so the odds must be this much against one to pass it without asking.
const UNSURE_OF_MOST: f64 = 2.0;

/// An area that covers less of the frame is not worth a refusal.
const SMALLEST_REFUSED: f32 = 0.02;

/// What an area along the frame is taken for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is part of the picture.
    Scene,
    /// It could be either, and the user has to say which.
    Unsure,
    /// It is missing.
    Border,
}

impl Verdict {
    /// The verdict on an area with these odds and this `share` of the frame.
    pub(super) fn of(log_odds: f64, share: f32, is_outermost: bool) -> Self {
        let unsure = if share > LARGEST_BORDER { -UNSURE_OF_MOST } else { UNSURE };
        let least = if is_outermost { SURE } else { BEYOND_DOUBT } + CAUTION * f64::from(share);
        if log_odds >= least && share <= LARGEST_BORDER {
            Self::Border
        } else if is_outermost && log_odds >= unsure && share >= SMALLEST_REFUSED {
            Self::Unsure
        } else {
            Self::Scene
        }
    }
}

/// The log odds that an area with this `evidence` is a border.
pub(super) fn log_odds(evidence: &Evidence) -> f64 {
    #[derive(Deserialize)]
    struct Model {
        stumps: Vec<Stump>,
    }
    static SHIPPED: OnceLock<Sum> = OnceLock::new();
    let shipped = SHIPPED.get_or_init(|| {
        let names: Vec<String> = evidence.iter().map(|&(name, _)| name.to_owned()).collect();
        let model: Model = serde_json::from_str(include_str!("../../models/border.json"))
            .expect("the shipped model is JSON");
        Sum::new(0.0, &model.stumps, &names, &names).expect("it uses only this evidence")
    });
    shipped.score(&evidence.iter().map(|&(_, value)| value).collect::<Vec<_>>())
}
