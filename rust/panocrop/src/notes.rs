//! What a caller's user should hear. A note states a finding; the remedy depends on the program.

use std::fmt;

use serde::Serialize;

use crate::gap::{Border, Colour, Dirt, Patch};

/// How much a [`Note`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Weight {
    /// It tells what was done.
    Remark,
    /// It is a reason to look at the picture before it is used.
    Warning,
}

/// Something that the user should hear. It displays as one line.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// No pixel is missing, in a picture that was searched for this border.
    NothingMissing(Border),
    /// No pixel is missing, although there is a mask.
    EmptyMask,
    /// Opaque pixels along the gap were tainted or shaded, and count as gap.
    Dirt(Dirt),
    /// A patch has the border's very colour but lies inside the picture, and counts as picture.
    EnclosedPatch(Patch),
    /// The scene comes so close to the border's colour that some of it may count as gap.
    DoubtfulBorder(Colour),
    /// The mask marks this share of the picture as missing, which is nearly all.
    MaskCoversMost(f64),
    /// An edge that was moved by hand is back where the automatic crop has it.
    EdgeWentBack,
}

impl Note {
    /// Its name for programs, which stays when the wording changes.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NothingMissing(Border::Auto) => "no_border",
            Self::NothingMissing(_) | Self::EmptyMask => "nothing_missing",
            Self::Dirt(_) => "dirt",
            Self::EnclosedPatch(_) => "enclosed_patch",
            Self::DoubtfulBorder(_) => "doubtful_border",
            Self::MaskCoversMost(_) => "mask_covers_most",
            Self::EdgeWentBack => "edge_went_back",
        }
    }

    /// How much it matters.
    pub fn weight(&self) -> Weight {
        match self {
            Self::NothingMissing(_) | Self::EmptyMask | Self::Dirt(_) => Weight::Remark,
            _ => Weight::Warning,
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingMissing(border) => {
                write!(f, "nothing was missing: no pixel is transparent, and ")?;
                match border {
                    Border::Auto => write!(
                        f,
                        "no flat area of black, white or another colour along the edge ends as a \
                         border does"
                    ),
                    Border::Of(colour) => write!(f, "no flat area is {colour}"),
                    Border::None => write!(f, "no border was looked for"),
                }
            }
            Self::EmptyMask => write!(f, "nothing was missing: the mask marks no pixel as missing"),
            Self::Dirt(Dirt { fringe, specks, shades }) => {
                let fringe = (*fringe > 0).then(|| format!("a tainted fringe {fringe} px wide"));
                let specks = (*specks > 0).then(|| "black specks".to_owned());
                let shades = match shades {
                    0 => None,
                    1 => Some("a shaded corner".to_owned()),
                    _ => Some(format!("{shades} shaded corners")),
                };
                let dirt: Vec<String> = [fringe, specks, shades].into_iter().flatten().collect();
                let dirt = dirt.join(" and ");
                write!(f, "the edge of the picture had {dirt}, now part of the gap")
            }
            Self::EnclosedPatch(Patch { colour, bounds }) => write!(
                f,
                "a {colour} patch of {} pixels at {},{} is not joined to the border, and was kept",
                bounds.size(),
                bounds.x,
                bounds.y
            ),
            Self::DoubtfulBorder(colour) => write!(
                f,
                "the scene is nearly {colour} where it meets the {colour} border, so some of it may \
                 have been taken for border; alpha or a mask of the known pixels would settle that"
            ),
            Self::MaskCoversMost(share) => write!(
                f,
                "the mask replaces {:.0}% of the picture; white means known in a known mask, and \
                 to be filled in a missing mask",
                100.0 * share
            ),
            Self::EdgeWentBack => write!(
                f,
                "an edge that was moved by hand went back, to hold what must be kept or to leave \
                 out what must never be filled"
            ),
        }
    }
}
