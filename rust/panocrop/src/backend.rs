//! A quality model predicts one particular filler, so the two travel together.

use std::sync::LazyLock;

use crate::{Filler, Model, PatchMatch, Smooth};

/// A filler with the model that was trained on it.
pub trait Backend: Filler {
    /// Predicts where this filler looks good.
    fn model(&self) -> &Model;
}

/// The model in `models/NAME.json`, read on first use.
macro_rules! shipped {
    ($name:literal) => {{
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            let text = include_str!(concat!("../models/", $name, ".json"));
            Model::from_json(text).expect("the tests read every shipped model")
        });
        &MODEL
    }};
}

impl Backend for PatchMatch {
    fn model(&self) -> &Model {
        if self.is_as_published() { shipped!("paper") } else { shipped!("patchmatch") }
    }
}

impl Backend for Smooth {
    fn model(&self) -> &Model {
        shipped!("smooth")
    }
}
