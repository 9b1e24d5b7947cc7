//! Tracing a possible border in a picture of levels, from its flat core to the end of its fringe.

use super::boundary::{Boundary, Evidence, total};
use super::flood::Flood;
use super::{grow, pockets, ringing};
use crate::math::components::remove_small_components;
use crate::{Grid, Progress, Rect, Result, Size, View};

/// The fringe of a border that has ripples is at least this wide, since chroma is halved and
/// blurred however crisp the levels look.
const LOSSY_FRINGE: usize = 2;

/// Islands in the gap with fewer solid pixels than this are ringing, dust or a ruled line.
const ISLAND: usize = 128;

/// A pixel is solid if its island goes on this far to its left and this far below it.
const SOLID: usize = 3;

/// If less of the boundary than this is a sudden step, the gap may reach into the scene.
const CLEAR: f64 = 0.88;

/// The share of a side that must face a straight boundary for all of that side to be tainted. Lower
/// would open the seam of a full circle.
const GRAZED: f64 = 0.25;

/// A boundary of which this share is straight and sudden needs no second look.
const CRISP: f64 = 0.6;

/// A picture that was enlarged or feathered is traced again at one part in so many of its size,
/// if that leaves at least so many pixels.
const COARSE: (usize, usize) = (4, 100_000);

/// The smaller tracing is used if it finds this much more sudden boundary, in sides of the frame.
const COARSE_GAIN: f64 = 0.5;

/// An area that may be a border: what it leaves of the picture, and what speaks for it.
pub(super) struct Tracing {
    pub known: Grid<bool>,
    pub evidence: Evidence,
    /// Whether the border may reach into the scene.
    pub doubtful: bool,
}

/// Traces the areas whose level is `floor` at most: `enclosed` ones too, or only those at the edge.
pub(super) fn trace(
    levels: View<'_, u8>,
    floor: u8,
    enclosed: bool,
    progress: &Progress,
) -> Result<Tracing> {
    let fine = at_one_size(levels, floor, enclosed, progress)?;
    let (step, least) = COARSE;
    let size = levels.size().in_cells(step);
    let straight = total(fine.evidence.straight);
    if size.area() < least || !fine.doubtful && straight >= CRISP * total(fine.evidence.any) {
        return Ok(fine);
    }
    let Size { width, height } = levels.size();
    let spread = |at: usize, few: usize, many: usize| at * (many - 1) / (few - 1).max(1);
    let sample = |x, y| levels[(spread(x, size.width, width), spread(y, size.height, height))];
    let coarse = at_one_size(Grid::from_fn(size, sample).view(), floor, enclosed, progress)?;
    // A step that is sudden at full size is traced better there, however ragged it is.
    let gain = total(coarse.evidence.sudden) - total(fine.evidence.sudden);
    if coarse.doubtful || gain < COARSE_GAIN {
        return Ok(fine);
    }
    let known = Grid::from_fn(levels.size(), |x, y| coarse.known[(x / step, y / step)]);
    Ok(Tracing { known: grow(known.view(), step, progress)?, ..coarse })
}

fn at_one_size(
    levels: View<'_, u8>,
    floor: u8,
    enclosed: bool,
    progress: &Progress,
) -> Result<Tracing> {
    let flood = Flood::new(levels, floor, enclosed, progress)?;
    let mut gap = flood.gap(0, progress)?;
    // A border that is not exactly its colour has been through something lossy.
    let ripple = Boundary::new(gap.view(), levels, floor).ripple().max(floor.min(1));
    if ripple > 0 {
        gap = flood.gap(ripple, progress)?;
    }
    drop(flood);
    remove_islands(&mut gap);
    progress.check()?;

    let boundary = Boundary::new(gap.view(), levels, floor);
    let evidence = boundary.evidence();
    let fringe = boundary.fringe().max(if ripple > 0 { LOSSY_FRINGE } else { 0 });
    let leaked = !enclosed && boundary.hides_scene() && pockets::remove(&mut gap);
    let doubtful = leaked || total(evidence.sudden) < CLEAR * total(evidence.any);

    if fringe > 0 {
        complete_sides(&mut gap, &evidence);
    }
    let mut known = gap.view().map(|gap| !gap);
    drop(gap);
    if fringe > 0 {
        known = grow(known.view(), fringe, progress)?;
    }
    if ripple > 0 {
        ringing::remove(&mut known, levels);
    }
    Ok(Tracing { known, evidence, doubtful })
}

/// Where a boundary only grazes the frame, its fringe is there without it. So a side that has much
/// border is border from end to end.
fn complete_sides(gap: &mut Grid<bool>, evidence: &Evidence) {
    let Size { width, height } = gap.size();
    let rows = [0, height - 1].map(|y| Rect::new(0, y, width, 1));
    let columns = [0, width - 1].map(|x| Rect::new(x, 0, 1, height));
    for (side, straight) in rows.into_iter().chain(columns).zip(evidence.straight) {
        if straight >= GRAZED {
            side.points().for_each(|point| gap[point] = true);
        }
    }
}

/// Adds the specks and hairlines that lie in `gap` to it.
fn remove_islands(gap: &mut Grid<bool>) {
    if gap.view().count() == 0 {
        return;
    }
    let mut known = gap.view().map(|gap| !gap);
    let least = ISLAND.min(gap.size().area() / ISLAND);
    let solid = |run: Rect| {
        let y = run.y + SOLID;
        let below = if y < gap.size().height { &gap.row(y)[run.columns()] } else { &[] };
        below.iter().skip(SOLID).take(ISLAND).filter(|&&gap| !gap).count()
    };
    remove_small_components(&mut known, least, solid);
    gap.values_mut().iter_mut().zip(known.values()).for_each(|(gap, known)| *gap = !known);
}
