//! What a filler is asked to do, and the checks around every filler.

use std::ops::Range;
use std::str::FromStr;

use rayon::prelude::*;
use serde::Deserialize;

use crate::math::runs::runs;
use crate::{Error, Exposure, Image, Picture, Progress, Rect, Result, Sample, View};

/// How much time a fill may trade for looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// For previews and large batches.
    Fast,
    /// What the shipped models predict.
    #[default]
    Normal,
    /// Several times slower, and a little better.
    Best,
}

impl Effort {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["fast", "normal", "best"][self as usize]
    }
}

impl FromStr for Effort {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        ([Self::Fast, Self::Normal, Self::Best].into_iter().find(|effort| effort.name() == name))
            .ok_or_else(|| Error::Invalid(format!("effort is {name:?}; use fast, normal or best")))
    }
}

/// One request to a [`Filler`].
#[derive(Debug, Clone, Copy)]
pub struct Task<'a, T> {
    /// The whole picture. Its values at missing pixels are junk.
    pub picture: Picture<'a, T>,
    /// True where the picture is known.
    pub known: View<'a, bool>,
    /// The scale of its samples.
    pub exposure: Exposure,
    /// True where nothing may be copied from.
    pub avoid: Option<View<'a, bool>>,
    /// The part that is wanted. Sources may come from outside it.
    pub area: Rect,
    /// A hint: a mask of any size, stretched over the picture. Where it is false nobody will look,
    /// so any finite value will do.
    pub wanted: Option<View<'a, bool>>,
    /// How hard to try.
    pub effort: Effort,
    /// The same seed must give the same result.
    pub seed: u64,
    /// Where to report, and to learn of a cancellation.
    pub progress: &'a Progress,
}

/// Anything that can invent missing pixels.
pub trait Filler: Sync {
    /// Returns `task.area` of the picture, with the same channels and its gaps filled.
    ///
    /// Some pixel of the picture is known, and some pixel of the area is missing. Only the colours
    /// of missing pixels matter: the caller restores known pixels and makes filled ones opaque.
    fn fill<T: Sample>(&self, task: &Task<'_, T>) -> Result<Image<T>>;
}

impl<T: Sample> Task<'_, T> {
    /// Runs `filler` if anything is missing in the area, and holds it to its contract.
    pub(crate) fn run(&self, filler: &impl Filler) -> Result<Image<T>> {
        let (original, known) = (self.picture.part(self.area), self.known.part(self.area));
        if !known.has(false) {
            return Ok(original.to_image());
        }
        let mut filled = filler.fill(self)?;
        let (size, channels) = (original.size(), original.channels());
        if (filled.size(), filled.channels()) != (size, channels) {
            return Err(Error::Filler(format!(
                "it returned {} with {} channels, not {size} with {channels}",
                filled.size(),
                filled.channels()
            )));
        }
        if !filled.picture().is_finite_where(|x, y| !known[(x, y)]) {
            return Err(Error::Filler("it returned NaN or infinite values".into()));
        }
        let opaque = T::from_f32(self.exposure.opaque);
        filled.par_rows_mut().enumerate().for_each(|(y, row)| {
            let samples = |run: Range<usize>| run.start * channels..run.end * channels;
            for run in runs(known.row(y), true).map(samples) {
                row[run.clone()].copy_from_slice(&original.row(y)[run]);
            }
            for run in runs(known.row(y), false).map(samples).filter(|_| original.has_alpha()) {
                row[run].chunks_mut(channels).for_each(|pixel| pixel[channels - 1] = opaque);
            }
        });
        Ok(filled)
    }
}
