//! Tracing a supposed border in a picture of levels, from its flat core to the end of its fringe.

use std::ops::Range;

use super::components::keep_heavy;
use super::flood::Flood;
use super::outline::{Evidence, Outline, total};
use super::{grow, mosquitoes, pockets};
use crate::{Grid, Progress, Rect, Result, Size, View};

/// The fringe of a border that has ripples is at least this wide, since chroma is halved and
/// blurred however crisp the levels look.
const LOSSY_FRINGE: usize = 2;

/// Islands in the gap with fewer solid pixels than this are ringing, dust or a ruled line.
const ISLAND: usize = 128;

/// How far below, and to the right of its run's start, a solid pixel has more of its island.
const SOLID: usize = 3;

/// If less of the outline than this is a sudden step, the gap may reach into the scene.
const CLEAR: f64 = 0.88;

/// The share of a side that must face a straight outline for all of that side to be tainted. Lower
/// would open the seam of a full circle.
const GRAZED: f64 = 0.25;

/// An outline of which this share is straight and sudden needs no second look.
const CRISP: f64 = 0.6;

/// A picture that was enlarged or feathered is traced again at one part in so many of its size,
/// if that leaves at least so many pixels.
const COARSE: (usize, usize) = (4, 100_000);

/// What is left of a picture without a supposed border.
pub(super) struct Trace {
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
) -> Result<Trace> {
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
    if coarse.doubtful || gain < 0.5 {
        return Ok(fine);
    }
    let known = Grid::from_fn(levels.size(), |x, y| coarse.known[(x / step, y / step)]);
    Ok(Trace { known: grow(known.view(), step, progress)?, ..coarse })
}

fn at_one_size(
    levels: View<'_, u8>,
    floor: u8,
    enclosed: bool,
    progress: &Progress,
) -> Result<Trace> {
    let flood = Flood::new(levels, floor, enclosed, progress)?;
    let mut gap = flood.gap(0, progress)?;
    // A border that is not exactly its colour has been through something lossy.
    let ripple = Outline::new(gap.view(), levels, floor).ripple().max(floor.min(1));
    if ripple > 0 {
        gap = flood.gap(ripple, progress)?;
    }
    drop(flood);
    sink_islands(&mut gap, progress)?;

    let outline = Outline::new(gap.view(), levels, floor);
    let evidence = outline.evidence();
    let fringe = outline.fringe().max(if ripple > 0 { LOSSY_FRINGE } else { 0 });
    let leaked = !enclosed && outline.hides_scene() && pockets::drain(&mut gap, progress)?;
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
        mosquitoes::swat(&mut known, levels);
    }
    Ok(Trace { known, evidence, doubtful })
}

/// Where an outline only grazes the frame, its fringe is there without it. So a side that has much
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
