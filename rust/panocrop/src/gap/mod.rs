//! Finding the gap in a picture that comes without a mask.
//!
//! The paper starts from a mask. Most panoramas have none: they mark their gap with alpha or, more
//! often, only with a black or white border.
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
mod boundary;
mod flood;
mod grow;
mod levels;
mod masks;
mod pockets;
mod ringing;
mod tracing;
mod verdict;

pub use alpha::OPAQUE;
pub use grow::grow;
pub use levels::Colour;
pub use masks::marked;

use crate::{Grid, Picture, Progress, Result, Sample};

/// How a picture marks its gap, apart from alpha.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Border {
    /// If nothing is transparent, by black or white areas that are joined to the frame's edge and
    /// have the boundary of a stitch.
    #[default]
    Auto,
    /// By all flat areas of this colour, enclosed ones too.
    Of(Colour),
    /// In no other way.
    None,
}

/// What [`find`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The pixels that are picture: not the gap, nor the ringing and tainted fringe of a border.
    pub known: Grid<bool>,
    /// The colour of the border, if there is one.
    pub colour: Option<Colour>,
    /// Whether the scene comes so close to that colour that some of it may count as gap.
    pub doubtful: bool,
}

/// The gap of `picture`: its border, and the pixels that are not finite or not [opaque](OPAQUE).
///
/// Of a picture that is translucent as a whole, every pixel that shows at all counts as opaque.
///
/// # Errors
/// [`Error::UnsureOfBorder`](crate::Error::UnsureOfBorder), with [`Border::Auto`] only.
/// Also if it is cancelled.
pub fn find<T: Sample>(
    picture: Picture<'_, T>,
    border: Border,
    progress: &Progress,
) -> Result<Gap> {
    let (mut known, transparent) = alpha::present(picture);
    let found = match border {
        Border::Auto if !transparent => verdict::detect(picture, progress)?,
        Border::Of(colour) => verdict::of_colour(picture, colour, progress)?,
        _ => None,
    };
    let Some(found) = found else { return Ok(Gap { known, colour: None, doubtful: false }) };
    known
        .values_mut()
        .iter_mut()
        .zip(found.known.values())
        .for_each(|(known, also)| *known &= also);
    Ok(Gap { known, ..found })
}

#[cfg(test)]
mod tests;
