//! Judging whether a black or white area is a border or part of the scene.

use std::cmp::Reverse;

use super::Gap;
use super::boundary::{ALL_SUDDEN, Evidence, total};
use super::levels::Colour;
use super::tracing::{Tracing, trace};
use crate::{Error, Picture, Progress, Result, Sample};

/// An area whose boundary leaves doubt is scene if its level is above this: borders are mostly pure.
const PURE: u8 = 1;

// Lengths are in sides of the frame, so a border all round has 4. A stricter bound leaves more true
// borders in place, and a looser one takes more skies and shadows for borders.

/// No horizon or skyline is straight along this much of one side.
const RULED: f64 = 0.9;

/// Nor is one matched on the opposite side: this much straight boundary in all, with at least the
/// next two lengths on each of two opposite sides. Walls often stand both left and right.
const OPPOSITE: f64 = 0.8;
const ABOVE_AND_BELOW: f64 = 0.15;
const LEFT_AND_RIGHT: f64 = 0.5;

/// A mosaic seen from above is ragged, but ends in a sudden step for this length.
const CUT_OUT: f64 = 3.4;

/// A missing corner or a notch is this straight.
const CORNER: Straight = Straight { length: 0.1, share: 0.7 };

/// An area this straight is too much like a border to pass as scene without asking.
const SUSPECT: Straight = Straight { length: 0.6, share: 0.45 };

/// A border that covers more of the frame may be the sky around the moon.
const LARGEST_BORDER: f64 = 0.75;

/// A corner that covers more of the frame may be the sky between buildings.
const LARGEST_CORNER: f64 = 0.2;

/// An area that covers less of the frame is not worth a refusal.
const SMALLEST_SUSPECT: f64 = 0.02;

/// The least length of straight boundary, and its least share of the whole boundary.
struct Straight {
    length: f64,
    share: f64,
}

/// The border that `picture` has, if it has one.
pub(super) fn detect<T: Sample>(
    picture: Picture<'_, T>,
    progress: &Progress,
) -> Result<Option<Gap>> {
    let mut perimeters =
        [Colour::Black, Colour::White].map(|colour| (colour, colour.perimeter(picture)));
    perimeters.sort_by_key(|(_, perimeter)| Reverse(perimeter.stretches));
    let mut undecided = None;
    for (colour, perimeter) in
        perimeters.into_iter().filter(|(_, perimeter)| perimeter.stretches > 0)
    {
        let Tracing { known, evidence, doubtful } =
            trace(colour.levels(picture).view(), perimeter.floor, false, progress)?;
        let share = 1.0 - known.view().count() as f64 / picture.size().area() as f64;
        match judge(&evidence, share) {
            Verdict::Border => return Ok(Some(Gap { known, colour: Some(colour), doubtful })),
            Verdict::Undecided if perimeter.floor <= PURE => {
                undecided = undecided.or(Some((colour, share)))
            }
            _ => {}
        }
    }
    let Some((colour, share)) = undecided else { return Ok(None) };
    Err(Error::UnsureOfBorder { colour: colour.name(), share })
}

/// Every flat area of `colour`, if there is one.
pub(super) fn of_colour<T: Sample>(
    picture: Picture<'_, T>,
    colour: Colour,
    progress: &Progress,
) -> Result<Option<Gap>> {
    let (levels, floor) = (colour.levels(picture), colour.perimeter(picture).floor);
    let Tracing { known, doubtful, .. } = trace(levels.view(), floor, true, progress)?;
    Ok(known.values().contains(&false).then_some(Gap { known, colour: Some(colour), doubtful }))
}

enum Verdict {
    Border,
    Scene,
    Undecided,
}

/// Weighs the boundary of an area that covers `share` of the frame.
fn judge(evidence: &Evidence, share: f64) -> Verdict {
    let [top, bottom, left, right] = evidence.straight;
    let [straight, sudden, any] = [evidence.straight, evidence.sudden, evidence.any].map(total);
    let all_sudden = sudden >= ALL_SUDDEN * any;
    let is_straight = |least: Straight| straight >= least.length && straight >= least.share * any;

    let ruled = evidence.straight.iter().any(|&side| side >= RULED);
    let opposite = straight >= OPPOSITE
        && (top.min(bottom) >= ABOVE_AND_BELOW || left.min(right) >= LEFT_AND_RIGHT);
    let stitched = ruled || opposite || all_sudden && sudden >= CUT_OUT;
    let corner = all_sudden && is_straight(CORNER);

    if stitched && share <= LARGEST_BORDER || corner && share <= LARGEST_CORNER {
        Verdict::Border
    } else if stitched || corner || is_straight(SUSPECT) && share >= SMALLEST_SUSPECT {
        Verdict::Undecided
    } else {
        Verdict::Scene
    }
}
