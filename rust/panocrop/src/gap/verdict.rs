//! Judging by its boundary whether a flat area is a border or part of the scene.
//!
//! Lengths are in sides of the frame, so a border all round has 4. A stricter bound leaves more
//! true borders in place, and a looser one takes more skies and shadows for borders.

use super::Colour;
use super::boundary::{ALL_SUDDEN, total};
use super::perimeter::Sighting;
use super::tracing::Tracing;

/// No horizon or skyline is straight along this much of one side.
const RULED: f64 = 0.9;

/// Nor is one matched on the opposite side: this much straight boundary in all, with at least the
/// next two lengths on each of two opposite sides. Walls often stand both left and right.
const OPPOSITE: f64 = 0.8;
const ABOVE_AND_BELOW: f64 = 0.15;
const LEFT_AND_RIGHT: f64 = 0.5;

/// A mosaic seen from above is ragged, but ends in a sudden step for this length.
const CUT_OUT: f64 = 3.4;

/// A small missing corner or a notch.
const CORNER: Pattern = Pattern { length: 0.1, straight: 0.7, sudden: ALL_SUDDEN };

/// A large missing corner: an exact one, one in lossy black, and one in lossy white. Blown skies
/// between buildings are common, and skies of pure black are not.
const EXACT_POLYGON: Pattern = Pattern { length: 0.4, straight: 0.55, sudden: 0.7 };
const BLACK_POLYGON: Pattern = Pattern { sudden: 0.8, ..EXACT_POLYGON };
const WHITE_POLYGON: Pattern = Pattern { sudden: 0.95, ..EXACT_POLYGON };

/// An area that is too much like a border to pass as scene without asking.
const BLACK_SUSPECT: Pattern = Pattern { length: 0.6, straight: 0.45, sudden: 0.0 };
const WHITE_SUSPECT: Pattern = Pattern { sudden: ALL_SUDDEN, ..BLACK_SUSPECT };

/// The wedges of a turned picture, and the length that they have on each of two opposite sides.
const WEDGES: Pattern = Pattern { length: 0.4, straight: 0.55, sudden: 0.7 };
const WEDGE: f64 = 0.1;

/// What is left of one border inside another is this deep at most, on average. A sky is deeper.
const COLLAR: f64 = 0.06;

/// An area lies apart from the scene if it meets it along less than this share of its outer edge.
const APART: f64 = 0.1;

/// Finished photographs often keep a lossy line: this long, on one side, up to this share of them.
const TRIM: (f64, f64) = (0.7, 0.015);

/// A border that covers more of the frame may be the sky around the moon.
const LARGEST_BORDER: f64 = 0.75;

/// A corner that covers more of the frame may be the sky between buildings.
const LARGEST_CORNER: f64 = 0.2;

/// An area that covers less of the frame is not worth a refusal.
const SMALLEST_SUSPECT: f64 = 0.02;

/// An area that leaves doubt is scene if its level is above this: borders are mostly pure.
const PURE: u8 = 1;

/// The least length of straight boundary, and the least shares that are straight and sudden.
struct Pattern {
    length: f64,
    straight: f64,
    sudden: f64,
}

impl Pattern {
    fn fits(&self, Tracing { evidence, .. }: &Tracing) -> bool {
        let least = self.length.max(self.straight * total(evidence.any));
        total(evidence.straight) >= least && evidence.is_sudden(self.sudden)
    }
}

/// What lies between an area and the frame's edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outside {
    /// Nothing, or a hairline.
    Nothing,
    Transparency,
    Border,
}

pub(super) enum Verdict {
    Border,
    Scene,
    Undecided,
}

pub(super) fn judge(tracing: &Tracing, seen: Sighting, outside: Outside) -> Verdict {
    let cut_out =
        tracing.evidence.is_sudden(ALL_SUDDEN) && total(tracing.evidence.sudden) >= CUT_OUT;
    if tracing.share == 0.0 {
        Verdict::Scene
    } else if cut_out && tracing.share <= LARGEST_BORDER {
        Verdict::Border
    } else if seen.is_black_or_white() && outside == Outside::Nothing {
        judge_outermost(tracing, seen, cut_out)
    } else if is_unusual_border(tracing, seen, outside) {
        Verdict::Border
    } else {
        Verdict::Scene
    }
}

/// Judges a black or white area along the frame's edge.
fn judge_outermost(tracing: &Tracing, seen: Sighting, cut_out: bool) -> Verdict {
    let Tracing { evidence, share, exact, .. } = *tracing;
    let [top, bottom, left, right] = evidence.straight;
    let (straight, longest) = (total(evidence.straight), top.max(bottom).max(left).max(right));
    let (polygon, suspect) = match seen.colour {
        Colour::Black => (BLACK_POLYGON, BLACK_SUSPECT),
        _ => (WHITE_POLYGON, WHITE_SUSPECT),
    };
    let pure = seen.floor <= PURE;

    let opposite = straight >= OPPOSITE
        && (top.min(bottom) >= ABOVE_AND_BELOW || left.min(right) >= LEFT_AND_RIGHT);
    let polygon = pure && if exact { EXACT_POLYGON } else { polygon }.fits(tracing);
    let stitched = longest >= RULED || opposite || polygon || cut_out;
    let corner = CORNER.fits(tracing);
    let trim = !exact && longest >= TRIM.0.max(ALL_SUDDEN * straight) && share <= TRIM.1;

    if trim {
        Verdict::Scene
    } else if stitched && share <= LARGEST_BORDER || corner && share <= LARGEST_CORNER {
        Verdict::Border
    } else if pure && (stitched || corner || suspect.fits(tracing) && share >= SMALLEST_SUSPECT) {
        Verdict::Undecided
    } else {
        Verdict::Scene
    }
}

/// Judges an area of another colour, or one inside another gap. Either is more often a flat or
/// blown sky than a border, so a straight horizon is not enough, and doubt means scene.
fn is_unusual_border(tracing: &Tracing, seen: Sighting, outside: Outside) -> bool {
    let Tracing { evidence, share, exact, .. } = *tracing;
    let [top, bottom, left, right] = evidence.straight;
    let usual = seen.is_black_or_white();

    let opposite = top.min(bottom).max(left.min(right)) >= WEDGE;
    let collar = usual && outside == Outside::Border && share <= COLLAR * total(evidence.straight);
    let slanted = evidence.any.chunks(2).all(|opposite_sides| opposite_sides != [0.0; 2]);
    let corner = exact && slanted && CORNER.fits(tracing) && (usual || outside == Outside::Nothing);
    let apart = usual && total(evidence.any) <= APART * total(seen.sides);

    (opposite || collar) && WEDGES.fits(tracing) && share <= LARGEST_BORDER
        || (corner || apart) && share <= LARGEST_CORNER
}
