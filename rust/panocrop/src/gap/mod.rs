//! Finding the gap in a picture that comes without a mask.
//!
//! The paper starts from a mask. Most panoramas have none: they mark their gap with alpha or, more
//! often, only with a border of one colour, and either way the pixels along it are often tainted.
//!
//! A border is known by its outline. For each guess at its colour (`backdrop`), `rays` run in from
//! each `side` until they meet the picture, and an `outline` of straight pieces is fitted to where
//! they stop. That makes a `candidate`, on whose `evidence` a learnt `verdict` decides. `borders`
//! takes it, with the `patches` that are cut out like it, and the `dirt` and `feathers` along it.
//! Last goes the `shade` that the frames' corners cast on smooth `light`.
//!
//! ```
//! use panocrop::gap::{self, Border, Colour};
//! use panocrop::{Image, Progress, Size};
//!
//! // A grey picture whose top left corner was never photographed.
//! let image = Image::from_rows(Size::new(200, 100), 1, |y, row| {
//!     row[60usize.saturating_sub(y)..].fill(150u8);
//! });
//! let gap = gap::find(image.picture(), Border::Auto, &Progress::new())?;
//! assert_eq!(gap.colour, Some(Colour::Black));
//! assert!(!gap.known[(59, 0)] && gap.known[(60, 0)]);
//! # Ok::<(), panocrop::Error>(())
//! ```

mod alpha;
mod backdrop;
mod borders;
mod candidate;
mod colour;
mod dirt;
mod evidence;
mod feathers;
mod grow;
mod halo;
mod levels;
mod light;
mod marks;
mod masks;
mod outline;
mod patches;
mod probes;
mod rays;
mod shade;
mod side;
mod verdict;
mod wedges;

pub use crate::exposure::OPAQUE;
pub use colour::{Border, Colour};
pub use evidence::Evidence;
pub use grow::grow;
pub(crate) use grow::spread;
pub use masks::marked;
pub use verdict::Verdict;

use self::borders::Judged;
use self::levels::Exposed;
use crate::{Grid, Picture, Progress, Rect, Result, Sample};

/// What [`find`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The pixels that are picture: not the gap, nor the ringing, specks and fringe along it.
    pub known: Grid<bool>,
    /// Whether alpha marks any pixel as missing.
    pub transparent: bool,
    /// The colour of the border, if there is one; of the innermost, if there are several.
    pub colour: Option<Colour>,
    /// The borders, from the outside in.
    pub borders: Vec<Taken>,
    /// Whether the scene comes so close to that colour that some of it may count as gap.
    pub doubtful: bool,
    /// The largest patch of a border's colour that counts as picture, as no border reaches it.
    pub enclosed: Option<Patch>,
    /// What was taken from the edge of the picture, once its gap was known.
    pub dirt: Dirt,
}

impl Gap {
    fn of_alpha<T: Sample>(picture: Picture<'_, T>) -> Self {
        let ((known, transparent), (borders, dirt)) = (alpha::present(picture), Default::default());
        Self { known, transparent, colour: None, borders, doubtful: false, enclosed: None, dirt }
    }
}

/// A border that was taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Taken {
    /// Its colour.
    pub colour: Colour,
    /// Its share of the frame, with its fringe.
    pub share: f64,
}

/// An area that may be a border, and the verdict on it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its colour.
    pub colour: Colour,
    /// The pixels inside its outline.
    pub known: Grid<bool>,
    /// About what share of the frame it takes.
    pub share: f32,
    /// What speaks for and against it.
    pub evidence: Evidence,
    /// The log odds that it is a border.
    pub log_odds: f64,
    /// What it is taken for.
    pub verdict: Verdict,
}

/// A flat area of one colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Patch {
    /// Its colour.
    pub colour: Colour,
    /// The box around it, to within a few pixels.
    pub bounds: Rect,
}

/// What a stitcher or a codec left along the gap.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Dirt {
    /// The width in pixels of a tinted line or a halo.
    pub fringe: usize,
    /// The number of pixels in black specks.
    pub specks: usize,
    /// The number of stretches where a frame's dark corner shaded a smooth area.
    pub shades: usize,
}

/// The gap of `picture`: its borders, the pixels that are not finite or not [opaque](OPAQUE), and
/// the dirt along them.
///
/// # Errors
/// [`Error::UnsureOfBorder`](crate::Error::UnsureOfBorder), with [`Border::Auto`] only.
/// Also if it is cancelled.
pub fn find<T: Sample>(
    picture: Picture<'_, T>,
    border: Border,
    progress: &Progress,
) -> Result<Gap> {
    let mut gap = Gap::of_alpha(picture);
    if border == Border::None {
        return Ok(gap);
    }
    let levels = Exposed::new(picture, gap.known.view());
    match border {
        Border::Of(colour) => borders::remove_colour(&levels, colour, &mut gap, progress)?,
        _ => borders::detect(&levels, &mut gap, progress)?,
    }
    if gap.transparent {
        gap.dirt = dirt::remove_beside_alpha(&levels, &mut gap.known, progress)?;
    }
    if gap.transparent || gap.colour.is_some() {
        progress.check()?;
        gap.dirt.shades = shade::remove(&levels, &mut gap.known);
    }
    Ok(gap)
}

/// The areas among which [`find`] looks for the outermost border, the one that it prefers first.
pub fn suspects<T: Sample>(picture: Picture<'_, T>) -> Vec<Suspect> {
    let gap = Gap::of_alpha(picture);
    let levels = Exposed::new(picture, gap.known.view());
    let suspect = |Judged { candidate, evidence, log_odds, share, verdict }| {
        let (colour, known) = (candidate.search.backdrop.colour, candidate.inside());
        Suspect { colour, known, share, evidence, log_odds, verdict }
    };
    borders::judge(&levels, &gap, |_| true).into_iter().map(suspect).collect()
}

#[cfg(test)]
mod tests;
