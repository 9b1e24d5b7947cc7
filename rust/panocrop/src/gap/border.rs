//! Judging whether a black or white area is a border or part of the scene.

use std::cmp::Reverse;

use super::Gap;
use super::levels::Colour;
use super::outline::{Evidence, total};
use super::trace::{Trace, trace};
use crate::{Error, Picture, Progress, Result, Sample};

/// An area whose outline leaves doubt is scene if its level is above this: borders are mostly pure.
const PURE: u8 = 1;

/// The border that `picture` has, if it has one.
pub(super) fn detect<T: Sample>(
    picture: Picture<'_, T>,
    progress: &Progress,
) -> Result<Option<Gap>> {
    let mut rims = [Colour::Black, Colour::White].map(|colour| (colour, colour.rim(picture)));
    rims.sort_by_key(|(_, rim)| Reverse(rim.stretches));
    let mut undecided = None;
    for (colour, rim) in rims.into_iter().filter(|(_, rim)| rim.stretches > 0) {
        let Trace { known, evidence, doubtful } =
            trace(colour.levels(picture).view(), rim.floor, false, progress)?;
        let share = 1.0 - known.view().count() as f64 / picture.size().area() as f64;
        match judge(&evidence, share) {
            Verdict::Border => return Ok(Some(Gap { known, colour: Some(colour), doubtful })),
            Verdict::Undecided if rim.floor <= PURE => {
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
    let (levels, floor) = (colour.levels(picture), colour.rim(picture).floor);
    let Trace { known, doubtful, .. } = trace(levels.view(), floor, true, progress)?;
    Ok(known.values().contains(&false).then_some(Gap { known, colour: Some(colour), doubtful }))
}

enum Verdict {
    Border,
    Scene,
    Undecided,
}

/// Weighs the outline of an area that covers `share` of the frame. Lengths are in sides of the
/// frame, so a border all round has 4. Raising any bound leaves more true borders in place;
/// lowering it takes more skies and shadows for borders.
fn judge(evidence: &Evidence, share: f64) -> Verdict {
    let [top, bottom, left, right] = evidence.straight;
    let [straight, sudden, any] = [evidence.straight, evidence.sudden, evidence.any].map(total);

    // No horizon or skyline is ruled from end to end, and none is matched on the opposite side.
    let ruled = evidence.straight.iter().any(|&side| side >= 0.9);
    let opposite = straight >= 0.8 && (top.min(bottom) >= 0.15 || left.min(right) >= 0.5);
    // A mosaic seen from above is ragged, but cut off all round.
    let cut_out = sudden >= 3.4 && sudden >= 0.9 * any;
    // A corner or a notch, which a large area of sky between buildings can also look like.
    let clean = straight >= 0.1 && straight >= 0.7 * any && sudden >= 0.9 * any;
    let likely = straight >= 0.6 && straight >= 0.45 * any && share >= 0.02;

    // What leaves less than a quarter of the frame may be the sky around the moon.
    if (ruled || opposite || cut_out) && share <= 0.75 || clean && share <= 0.2 {
        Verdict::Border
    } else if ruled || opposite || cut_out || clean || likely {
        Verdict::Undecided
    } else {
        Verdict::Scene
    }
}
