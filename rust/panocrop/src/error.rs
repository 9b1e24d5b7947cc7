//! Everything that can go wrong.

use crate::Size;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused or did not finish.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is out of range, or asks for what cannot be had.
    #[error("{0}")]
    Invalid(String),
    /// A mask or a map does not have the size of its picture.
    #[error("the {what} is {found} but the picture is {expected}; they must be the same size")]
    SizeMismatch {
        /// What has the wrong size.
        what: &'static str,
        /// Its size.
        found: Size,
        /// The picture's size.
        expected: Size,
    },
    /// Every pixel is missing.
    #[error(
        "no known pixels: the whole picture is transparent or marked as missing; \
         check its alpha, its mask and how far the gap is grown"
    )]
    NothingKnown,
    /// An area along the frame could as well be scene as border.
    #[error(
        "cannot tell whether the {colour} area ({:.0}% of the frame) is a border or part of the scene",
        100.0 * share
    )]
    UnsureOfBorder {
        /// Black or white.
        colour: String,
        /// The area's share of the frame.
        share: f64,
    },
    /// No patch lies wholly in the known pixels that may be copied.
    #[error(
        "nothing to copy from: no {side}x{side} patch is wholly known and allowed; \
         mark less as missing or avoided, or use the smooth backend"
    )]
    NoSource {
        /// The side of a patch in pixels.
        side: usize,
    },
    /// A model file cannot be used.
    #[error("broken model: {0}")]
    Model(String),
    /// Edits are broken, or were made for another picture.
    #[error("{0}")]
    Edits(String),
    /// A [`Filler`](crate::Filler) failed, or returned something other than it was asked for.
    #[error("the filler failed: {0}")]
    Filler(String),
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

/// Refuses a `what` whose size is not the picture's.
pub(crate) fn check_size(what: &'static str, found: Size, expected: Size) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::SizeMismatch { what, found, expected }) }
}
