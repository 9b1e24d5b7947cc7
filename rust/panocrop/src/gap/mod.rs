//! Finding the gap in a picture that comes without a mask.
//!
//! The paper starts from a mask. Most panoramas have none: they mark their gap with alpha or, more
//! often, only with a border of one colour, and either way the pixels along it are often tainted.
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
mod borders;
mod boundary;
mod colour;
mod flood;
mod fringe;
mod grow;
mod levels;
mod masks;
mod perimeter;
mod pockets;
mod probes;
mod ringing;
mod specks;
mod stack;
mod stains;
mod tracing;
mod verdict;

pub use colour::{Border, Colour};
pub use grow::grow;
pub use masks::marked;

use rayon::prelude::*;

pub use crate::exposure::OPAQUE;

use self::levels::Scaled;
use self::probes::{LINES, probes};
use crate::{Grid, Picture, Progress, Rect, Result, Sample};

/// A gap that each row and column enters more often than this, on average, is no stitcher's. It has
/// no dirt to look for, and looking would take long.
const SCATTERED: usize = 16;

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
    /// Whether the scene comes so close to that colour that some of it may count as gap.
    pub doubtful: bool,
    /// The largest patch of a border's colour that counts as picture, as no border reaches it.
    pub enclosed: Option<Patch>,
    /// What was taken from the edge of the picture, once its gap was known.
    pub dirt: Dirt,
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
    let (known, transparent) = alpha::present(picture);
    let dirt = Dirt::default();
    let mut gap = Gap { known, transparent, colour: None, doubtful: false, enclosed: None, dirt };
    match border {
        Border::Auto => borders::detect(picture, &mut gap, progress)?,
        Border::Of(colour) => borders::remove_colour(picture, colour, &mut gap, progress)?,
        Border::None => return Ok(gap),
    }
    if gap.transparent || gap.colour.is_some() {
        gap.dirt = remove_dirt(picture, &mut gap.known, transparent, progress)?;
    }
    Ok(gap)
}

fn remove_dirt<T: Sample>(
    picture: Picture<'_, T>,
    known: &mut Grid<bool>,
    transparent: bool,
    progress: &Progress,
) -> Result<Dirt> {
    let size = known.size();
    let sample: Vec<_> = probes(known.view(), true, LINES).collect();
    if sample.len() > SCATTERED * (size.width.min(LINES) + size.height.min(LINES)) {
        return Ok(Dirt::default());
    }
    let scaled = Scaled::new(picture, known.view());
    let mut dirt = Dirt { fringe: fringe::line_width(&scaled, known.view(), &sample), specks: 0 };
    // A border's own colour has been traced through its specks and its halo already.
    if transparent {
        let fading_to = |tone: f32| {
            let level = |point| known[point].then(|| (scaled.brightness(point) - tone).abs());
            fringe::halo_width(size, &sample, level)
        };
        dirt.fringe =
            dirt.fringe.max(fading_to(0.0)).max(fading_to(scaled.tones_for(Colour::White)[0]));
        progress.check()?;
        dirt.specks = specks::remove(&scaled, known);
        if dirt.specks > 0 {
            stains::remove(&scaled, known);
        }
    }
    if dirt.fringe > 0 {
        *known = grow(known.view(), dirt.fringe, progress)?;
    }
    Ok(dirt)
}

#[cfg(test)]
mod tests;
