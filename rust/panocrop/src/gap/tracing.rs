//! Tracing a possible border in a picture of levels, from its flat core to the end of its fringe.

use super::boundary::{Boundary, Evidence, total};
use super::flood::Flood;
use super::probes::strip;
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

/// If this share is sudden once the ringing is passed, the edge is not feathered.
const RINGING_SUDDEN: f64 = 0.7;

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

/// Where to look for a border.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    /// They are zero where the picture is not `known`.
    pub levels: View<'a, u8>,
    /// What alpha and other borders have left.
    pub known: View<'a, bool>,
    /// The highest level of the border itself.
    pub floor: u8,
    /// Whether enclosed areas count too, or only those joined to the frame's edge.
    pub enclosed: bool,
}

/// An area that may be a border: what it leaves of the picture, and what speaks for it.
pub(super) struct Tracing {
    pub known: Grid<bool>,
    /// The share of the frame that it takes.
    pub share: f64,
    pub evidence: Evidence,
    /// Whether it ends without ripples or fringe, as no area in a photograph does.
    pub exact: bool,
    /// Whether the border may reach into the scene.
    pub doubtful: bool,
}

pub(super) fn trace(search: Search<'_>, progress: &Progress) -> Result<Tracing> {
    let mut tracing = at_best_size(search, progress)?;
    keep_within(&mut tracing.known, search.known);
    let taken = search.known.count() - tracing.known.view().count();
    Ok(Tracing { share: taken as f64 / search.known.size().area() as f64, ..tracing })
}

fn keep_within(mask: &mut Grid<bool>, within: View<'_, bool>) {
    for (y, within) in within.rows().enumerate() {
        mask.row_mut(y).iter_mut().zip(within).for_each(|(set, within)| *set &= within);
    }
}

fn at_best_size(search: Search<'_>, progress: &Progress) -> Result<Tracing> {
    let levels = search.levels;
    let fine = at_one_size(search, progress)?;
    let (step, least) = COARSE;
    let size = levels.size().in_cells(step);
    let straight = total(fine.evidence.straight);
    if size.area() < least || !fine.doubtful && straight >= CRISP * total(fine.evidence.any) {
        return Ok(fine);
    }
    let Size { width, height } = levels.size();
    let spread = |at: usize, few: usize, many: usize| at * (many - 1) / (few - 1).max(1);
    let point = |x, y| (spread(x, size.width, width), spread(y, size.height, height));
    let few_levels = Grid::from_fn(size, |x, y| levels[point(x, y)]);
    let few_known = Grid::from_fn(size, |x, y| search.known[point(x, y)]);
    let coarse = Search { levels: few_levels.view(), known: few_known.view(), ..search };
    let coarse = at_one_size(coarse, progress)?;
    // A step that is sudden at full size is traced better there, however ragged it is.
    let gain = total(coarse.evidence.sudden) - total(fine.evidence.sudden);
    if coarse.doubtful || gain < COARSE_GAIN {
        return Ok(fine);
    }
    let known = Grid::from_fn(levels.size(), |x, y| coarse.known[(x / step, y / step)]);
    Ok(Tracing { known: grow(known.view(), step, progress)?, exact: false, ..coarse })
}

fn at_one_size(search: Search<'_>, progress: &Progress) -> Result<Tracing> {
    let Search { levels, floor, enclosed, .. } = search;
    let flood = Flood::new(levels, floor, enclosed, progress)?;
    let mut gap = flood.gap(0, progress)?;
    let first = Boundary::new(gap.view(), search);
    let mut feather = first.feather();
    // A border that is not exactly its colour has been through something lossy.
    let mut ripple = first.ripple().max(floor.min(1));
    if ripple > 0 {
        gap = flood.gap(ripple, progress)?;
    }
    // Ringing looks like feathering too, but has a sudden step behind it.
    if feather > 0 && Boundary::new(gap.view(), search).evidence().is_sudden(RINGING_SUDDEN) {
        feather = 0;
    } else if feather > 0 {
        ripple = floor.min(1);
        gap = flood.gap(ripple, progress)?;
    }
    drop(flood);
    remove_islands(&mut gap);
    progress.check()?;

    let boundary = Boundary::new(gap.view(), search).feathered(feather);
    let evidence = boundary.evidence();
    let fringe = boundary.fringe().max(if ripple > 0 { LOSSY_FRINGE } else { 0 });
    let leaked = !enclosed && boundary.hides_scene() && pockets::remove(&mut gap);
    let doubtful = leaked || !evidence.is_sudden(CLEAR);

    keep_within(&mut gap, search.known);
    if fringe > 0 && feather == 0 {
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
    Ok(Tracing { known, share: 0.0, evidence, exact: fringe == 0, doubtful })
}

/// Where a boundary only grazes the frame, its fringe is there without it. So a side that has much
/// border is border from end to end.
fn complete_sides(gap: &mut Grid<bool>, evidence: &Evidence) {
    for side in (0..4).filter(|&side| evidence.straight[side] >= GRAZED) {
        strip(gap.size(), side, 1).points().for_each(|point| gap[point] = true);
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
