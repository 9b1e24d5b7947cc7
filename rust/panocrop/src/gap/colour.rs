//! The colour of a border, and how users name it.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::{Error, Result};

/// The colour of a border.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    /// All colour samples are zero, or at the black level of a 16-bit or float picture.
    Black,
    /// All colour samples are [`Sample::FULL`](crate::Sample::FULL), or the highest of a 16-bit or
    /// float picture that has none such.
    White,
    /// Red, green and blue, from 0 to 255 for `Sample::FULL`.
    Rgb([u8; 3]),
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Black => write!(f, "black"),
            Self::White => write!(f, "white"),
            Self::Rgb([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
        }
    }
}

/// How a picture marks its gap, apart from alpha.
///
/// It parses from `auto`, `none`, `black`, `white` and `#rrggbb`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize)]
#[serde(try_from = "String")]
pub enum Border {
    /// By flat areas that are joined to the frame's edge and end as a stitch does.
    #[default]
    Auto,
    /// By all flat areas of this colour, enclosed ones too.
    Of(Colour),
    /// In no other way. Every opaque pixel is picture, even a stitcher's dirt.
    None,
}

impl FromStr for Border {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_hex = |digits: &&str| digits.len() == 6 && !digits.starts_with('+');
        let digits = text.strip_prefix('#').filter(is_hex);
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match (text, rgb.map(u32::to_be_bytes)) {
            ("auto", _) => Ok(Self::Auto),
            ("none", _) => Ok(Self::None),
            ("black", _) | (_, Some([_, 0, 0, 0])) => Ok(Self::Of(Colour::Black)),
            ("white", _) | (_, Some([_, 255, 255, 255])) => Ok(Self::Of(Colour::White)),
            (_, Some([_, rgb @ ..])) => Ok(Self::Of(Colour::Rgb(rgb))),
            _ => Err(Error::Invalid(format!(
                "border is '{text}'; it must be one of auto, black, white, none, or a colour as \
                 '#rrggbb'"
            ))),
        }
    }
}

impl TryFrom<String> for Border {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
