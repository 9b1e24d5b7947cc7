//! Tracing a border of one colour, and judging whether it is a border at all.

use std::cmp::Reverse;
use std::ops::Range;

use super::components::keep_heavy;
use super::flood::Flood;
use super::levels::Colour;
use super::outline::{Evidence, Outline};
use super::{Gap, grow, pockets};
use crate::{Error, Grid, Picture, Progress, Result, Sample};

/// The fringe of a border that has ripples is at least this wide, since chroma is halved and
/// blurred however crisp the levels look.
const LOSSY_FRINGE: usize = 2;

/// Islands in the gap with fewer solid pixels than this are ringing, dust or a ruled line.
const ISLAND: usize = 128;

/// How far below, and to the right of its run's start, a solid pixel has more of its island.
const SOLID: usize = 3;

/// If less of the outline than this is a sudden step, the gap may reach into the scene.
const CLEAR: f64 = 0.88;

/// The border that `picture` has, if it has one.
pub(super) fn detect<T: Sample>(
    picture: Picture<'_, T>,
    progress: &Progress,
) -> Result<Option<Gap>> {
    let mut rims = [Colour::Black, Colour::White].map(|colour| (colour, colour.rim(picture)));
    rims.sort_by_key(|(_, rim)| Reverse(rim.stretches));
    let mut undecided = None;
    for (colour, rim) in rims.into_iter().filter(|(_, rim)| rim.stretches > 0) {
        let (gap, evidence) = trace(picture, colour, rim.floor, false, progress)?;
        let share = 1.0 - gap.known.view().count() as f64 / picture.size().area() as f64;
        match judge(&evidence, share) {
            Verdict::Border => return Ok(Some(gap)),
            Verdict::Undecided => undecided = undecided.or(Some((colour, share))),
            Verdict::Scene => {}
        }
    }
    let Some((colour, share)) = undecided else { return Ok(None) };
    Err(Error::Invalid(format!(
        "cannot tell whether the {} area ({:.0}% of the frame) is a border or part of the scene",
        colour.name(),
        100.0 * share
    )))
}

/// Every flat area of `colour`, if there is one.
pub(super) fn of_colour<T: Sample>(
    picture: Picture<'_, T>,
    colour: Colour,
    progress: &Progress,
) -> Result<Option<Gap>> {
    let (gap, _) = trace(picture, colour, colour.rim(picture).floor, true, progress)?;
    Ok(gap.known.values().contains(&false).then_some(gap))
}

fn trace<T: Sample>(
    picture: Picture<'_, T>,
    colour: Colour,
    floor: u8,
    enclosed: bool,
    progress: &Progress,
) -> Result<(Gap, Evidence)> {
    let levels = colour.levels(picture);
    let flood = Flood::new(levels.view(), floor, enclosed, progress)?;
    let mut gap = flood.gap(0, progress)?;
    let ripple = Outline::new(gap.view(), levels.view(), floor).ripple();
    if ripple > 0 {
        gap = flood.gap(ripple, progress)?;
    }
    drop(flood);
    sink_islands(&mut gap, progress)?;
    let outline = Outline::new(gap.view(), levels.view(), floor);
    let evidence = outline.evidence();
    let fringe = outline.fringe().max(if ripple > 0 { LOSSY_FRINGE } else { 0 });
    let leaked = !enclosed && outline.hides_scene() && pockets::drain(&mut gap, progress)?;
    let known = gap.view().map(|gap| !gap);
    drop((gap, levels));
    let known = if fringe > 0 { grow(known.view(), fringe, progress)? } else { known };
    let doubtful = leaked || total(evidence.sudden) < CLEAR * total(evidence.any);
    Ok((Gap { known, colour: Some(colour), doubtful }, evidence))
}

/// Adds the specks and hairlines that lie in `gap` to it.
fn sink_islands(gap: &mut Grid<bool>, progress: &Progress) -> Result<()> {
    if gap.view().count() == 0 {
        return Ok(());
    }
    let mut known = gap.view().map(|gap| !gap);
    let least = ISLAND.min(gap.size().area() / ISLAND);
    let solid = |y: usize, run: Range<usize>| {
        let below = if y + SOLID < gap.size().height { &gap.row(y + SOLID)[run] } else { &[] };
        below.iter().skip(SOLID).take(ISLAND).filter(|&&gap| !gap).count()
    };
    keep_heavy(&mut known, least, solid, progress)?;
    gap.values_mut().iter_mut().zip(known.values()).for_each(|(gap, known)| *gap = !known);
    Ok(())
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

fn total(sides: [f64; 4]) -> f64 {
    sides.iter().sum()
}
