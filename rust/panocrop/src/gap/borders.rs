//! Peeling borders off a picture, from the outside in.

use std::cmp::Reverse;

use super::backdrop::Backdrop;
use super::candidate::Candidate;
use super::levels::Levels;
use super::patches::{self, Patches};
use super::probes::Probe;
use super::rays::Search;
use super::{Colour, Evidence, Gap, Patch, Taken, Verdict, dirt, evidence, verdict, wedges};
use crate::math::components::remove_small_components;
use crate::{Error, Grid, Progress, Rect, Result};

/// At most so many borders lie inside each other.
const MOST_BORDERS: usize = 3;

/// A guess that takes this much more of the frame than another must explain more outline for it: so
/// many sides for the whole frame. Lower follows edges into dark scenes.
const SHARE_LEEWAY: f32 = 0.02;
const SHARE_COST: f32 = 5.0;

/// An outline is in doubt if the scene hides it along one part in so many of a width and a height.
const HIDDEN: usize = 8;

/// Islands in the gap with fewer pixels than this are ringing or dust.
const ISLAND: usize = 64;

/// A candidate, and what is made of it.
pub(super) struct Judged<'a> {
    pub candidate: Candidate<'a>,
    pub evidence: Evidence,
    pub log_odds: f64,
    pub share: f32,
    pub verdict: Verdict,
}

/// The candidates for the next border of `gap` that have a `wanted` backdrop, the best first.
pub(super) fn judge<'a>(
    levels: &'a dyn Levels,
    gap: &'a Gap,
    wanted: impl Fn(&Backdrop) -> bool,
) -> Vec<Judged<'a>> {
    let is_outermost = !gap.transparent && gap.borders.is_empty();
    let is_new =
        |backdrop: &Backdrop| gap.borders.iter().all(|taken| !backdrop.is(levels, taken.colour));
    let is_possible = |backdrop: &Backdrop| is_outermost || !backdrop.shaded && is_new(backdrop);
    let candidates = Candidate::all(levels, gap.known.view(), |backdrop| {
        is_possible(backdrop) && wanted(backdrop)
    });
    let judge = |candidate: Candidate<'a>| {
        let (evidence, share) = (evidence::gather(&candidate), candidate.share());
        let log_odds = verdict::log_odds(&evidence);
        let verdict = Verdict::of(log_odds, share, is_outermost);
        Judged { candidate, evidence, log_odds, share, verdict }
    };
    let mut judged: Vec<_> = candidates.into_iter().map(judge).collect();
    let borders = judged.iter().filter(|judged| judged.verdict == Verdict::Border);
    let modest = borders.map(|judged| judged.share).fold(1.0, f32::min) + SHARE_LEEWAY;
    // Of two borders, the outer one has the frame's corners. A shaded one wins a tie.
    judged.sort_by_cached_key(|Judged { candidate, share, verdict, .. }| {
        let merit = (100.0 * (candidate.support() - SHARE_COST * (share - modest).max(0.0))) as i32;
        Reverse((*verdict, candidate.corners(), merit, candidate.search.backdrop.shaded))
    });
    judged
}

/// Adds the borders that the picture has to `gap`.
pub(super) fn detect(levels: &dyn Levels, gap: &mut Gap, progress: &Progress) -> Result<()> {
    for _ in 0..MOST_BORDERS {
        progress.check()?;
        let best = judge(levels, gap, |_| true).into_iter().next();
        let Some(best) = best.filter(|best| best.verdict != Verdict::Scene) else { break };
        if best.verdict == Verdict::Unsure {
            let colour = best.candidate.search.backdrop.colour.to_string();
            return Err(Error::UnsureOfBorder { colour, share: best.share.into() });
        }
        let border = best.candidate.tightened();
        let (backdrop, inside) = (border.search.backdrop, border.inside());
        take(levels, backdrop, inside, patches::Patch::is_notch, gap, progress)?;
    }
    if gap.borders.is_empty() {
        remove_cracks(levels, gap);
    }
    Ok(())
}

/// Adds the border of `colour` to `gap`, and every other flat area of it.
pub(super) fn remove_colour(
    levels: &dyn Levels,
    colour: Colour,
    gap: &mut Gap,
    progress: &Progress,
) -> Result<()> {
    let best = judge(levels, gap, |backdrop| backdrop.is(levels, colour)).into_iter().next();
    let best = best.filter(|best| best.verdict != Verdict::Scene);
    let (backdrop, mut inside) = match best.map(|best| best.candidate.tightened()) {
        Some(candidate) => (Backdrop { colour, ..candidate.search.backdrop }, candidate.inside()),
        None => (Backdrop { sudden: true, ..Backdrop::pure(levels, colour) }, gap.known.clone()),
    };
    if colour == Colour::Black {
        wedges::remove(levels, &mut inside);
    }
    take(levels, backdrop, inside, |patch| patch.cells >= 2 || patch.is_notch(), gap, progress)
}

/// Records a border that leaves `inside`, and takes the patches and the fringe that go with it.
fn take(
    levels: &dyn Levels,
    mut backdrop: Backdrop,
    inside: Grid<bool>,
    is_gap: fn(&patches::Patch) -> bool,
    gap: &mut Gap,
    progress: &Progress,
) -> Result<()> {
    let (size, colour) = (inside.size(), backdrop.colour);
    let flat = Backdrop { shaded: false, ..backdrop };
    let patches = Patches::new(Search::new(levels, inside.view(), flat));
    let (taken, kept): (Vec<_>, Vec<_>) = patches.all.iter().copied().partition(is_gap);
    if inside == gap.known {
        if taken.is_empty() {
            return Ok(());
        }
        backdrop =
            if taken.iter().all(patches::Patch::is_crisp) { backdrop.exact() } else { backdrop };
    }
    let hidden: usize = kept.iter().map(|patch| patch.on_gap).sum();
    gap.doubtful |= hidden > (size.width + size.height) / HIDDEN;
    let cells = kept.iter().map(|patch| patch.cells).sum();
    let hole = kept.iter().filter(|patch| patch.is_hole(cells)).max_by_key(|patch| patch.cells);
    gap.enclosed = hole.map(|patch| Patch { colour, bounds: patch.core }).or(gap.enclosed);

    let areas = patches.areas(is_gap);
    let mut known = without(inside, &areas);
    remove_small_components(&mut known, ISLAND.min(size.area() / ISLAND), |run| run.width);
    dirt::remove_beside_border(levels, backdrop, &mut known, progress)?;
    record(gap, colour, known);
    Ok(())
}

/// Takes thin lines of exact black that cross the frame, as lie between the tiles of a mosaic.
fn remove_cracks(levels: &dyn Levels, gap: &mut Gap) {
    let (size, black) = (levels.size(), Backdrop::pure(levels, Colour::Black).exact());
    let is_black = |Probe { x, y, .. }| gap.known[(x, y)] && levels.at((x, y)) == black.rgb;
    let [top, bottom, left, right] =
        [0, 1, 2, 3].map(|side| Probe::along(size, side).any(is_black));
    if top && bottom || left && right {
        let patches = Patches::new(Search::new(levels, gap.known.view(), black));
        if patches.all.iter().any(|patch| patch.is_crack(size)) {
            let cracks = patches.areas(|patch| patch.is_crack(size));
            record(gap, Colour::Black, without(gap.known.clone(), &cracks));
        }
    }
}

fn without(mut known: Grid<bool>, areas: &[Rect]) -> Grid<bool> {
    for area in areas {
        area.rows().for_each(|y| known.row_mut(y)[area.columns()].fill(false));
    }
    known
}

fn record(gap: &mut Gap, colour: Colour, known: Grid<bool>) {
    let taken = gap.known.view().count() - known.view().count();
    gap.borders.push(Taken { colour, share: taken as f64 / known.size().area() as f64 });
    (gap.colour, gap.known) = (Some(colour), known);
}
