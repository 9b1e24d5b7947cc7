//! Cleaning: taking what a stitcher or a codec left in the picture, where it touches the gap.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::halo::Halo;
use super::levels::Levels;
use super::marks::{Edge, VISIBLE};
use super::probes::{Probe, probes};
use super::{Colour, Dirt, feathers, spread};
use crate::{Grid, Progress, Rect, Result, View};

/// About how many rows, and how many columns, are searched for a sample of the outline.
const LINES: usize = 300;

/// A gap that each row and column enters more often than this, on average, is no stitcher's. It has
/// no dirt to look for, and looking would take long.
const SCATTERED: usize = 16;

/// The fringe of a lossy border is at least this wide, since its chroma is halved and blurred.
const LOSSY_FRINGE: usize = 2;

/// Marks that lie up to twice this far apart are joined. More rounds the picture's corners.
const TEETH: usize = 4;

/// An edge is dirty if one of so many possible specks is certain. Fewer are in any dark texture.
const DIRTY: usize = 16;

/// This far in there are no specks, so as many that seem certain there are the scene's own.
const CLEAN_DEPTH: isize = 12;

/// A stain stands out by so many levels. Lower takes the edges of clouds.
const STAIN: f32 = 14.0;

pub(super) fn remove_beside_alpha(
    levels: &dyn Levels,
    known: &mut Grid<bool>,
    progress: &Progress,
) -> Result<Dirt> {
    let edge = Edge { levels, known: known.view() };
    let Some(sample) = sample(edge) else { return Ok(Dirt::default()) };
    let halo = |colour| {
        Halo { levels, towards: levels.of(colour), is_certain: false }.width(edge.known, &sample)
    };
    let fringe = edge.line_width(&sample).max(halo(Colour::Black)).max(halo(Colour::White));
    progress.check()?;
    // In texture a shadow looks like a speck, so those in doubt go only if the edge proves dirty.
    let count = |inset: isize| {
        let seen = probes(edge.known, usize::MAX).filter_map(|probe| {
            let (x, y) = probe.beside(edge.known.size(), inset, 0);
            edge.speck(Probe { x, y, ..probe })
        });
        let (certain, possible): (Vec<_>, Vec<_>) = seen.partition(|speck| speck.is_certain);
        (certain.len(), possible.len())
    };
    let (certain, possible) = count(0);
    let is_dirty = certain * DIRTY > possible && certain > 2 * count(CLEAN_DEPTH).0;
    let depth = |probe| Some(edge.speck(probe).filter(|speck| is_dirty || speck.is_likely)?.depth);
    // Some touch the gap only by a corner.
    let specks = if certain > 0 { find(edge.known, 1, depth) } else { BTreeSet::new() };
    erase(known, &specks);
    if is_dirty {
        let edge = Edge { levels, known: known.view() };
        erase(known, &find(edge.known, 0, |probe| edge.blemish(probe, STAIN)));
    }
    spread(known, false, fringe, progress)?;
    Ok(Dirt { fringe, specks: specks.len(), shades: 0 })
}

pub(super) fn remove_beside_border(
    levels: &dyn Levels,
    border: Backdrop,
    known: &mut Grid<bool>,
    progress: &Progress,
) -> Result<()> {
    let edge = Edge { levels, known: known.view() };
    let Some(sample) = sample(edge) else { return Ok(()) };
    let halo = Halo { levels, towards: border.rgb, is_certain: !border.sudden };
    let (width, line) = (halo.width(edge.known, &sample), edge.line_width(&sample));
    // Ringing ends where it is last seen, so the pixel that `erase` adds is not counted.
    let ringing = |probe| edge.blemish(probe, VISIBLE).map(|depth| depth - 1);
    let mark = |probe| edge.remnant(probe, border.rgb).max(ringing(probe));
    let (least, marks) = match border.is_exact() {
        true => (0, BTreeSet::new()),
        false => (LOSSY_FRINGE, find(edge.known, 0, mark)),
    };
    if width > LOSSY_FRINGE {
        halo.mark_frame(known, width);
    }
    spread(known, false, width.max(line).max(least), progress)?;
    erase(known, &marks);
    if border.colour == Colour::Black {
        feathers::remove(levels, known);
    }
    if !marks.is_empty() {
        // Ringing is seen on one line and not the next. The teeth between them go too.
        spread(known, false, TEETH, progress)?;
        spread(known, true, TEETH, progress)?;
    }
    Ok(())
}

fn sample(edge: Edge<'_>) -> Option<Vec<Probe>> {
    let (size, mut sample) = (edge.known.size(), probes(edge.known, LINES).collect::<Vec<_>>());
    let is_scattered = sample.len() > SCATTERED * (size.width.min(LINES) + size.height.min(LINES));
    sample.retain(|&probe| edge.is_faced_by(probe));
    (!is_scattered).then_some(sample)
}

/// The pixels of the dirt whose `depth` is seen from the gap, or from within `reach` aside of it.
fn find(
    known: View<'_, bool>,
    reach: isize,
    depth: impl Fn(Probe) -> Option<usize> + Sync,
) -> BTreeSet<(usize, usize)> {
    let size = known.size();
    let starts = probes(known, usize::MAX).flat_map_iter(|probe| {
        let points = (-reach..=reach).map(move |aside| probe.beside(size, 0, aside));
        points.map(move |(x, y)| Probe { x, y, ..probe })
    });
    let dirt = starts.flat_map_iter(|probe| probe.path(size).take(depth(probe).unwrap_or(0)));
    dirt.collect()
}

/// Takes `dirt` out of `known`, with the pixels that touch it.
fn erase(known: &mut Grid<bool>, dirt: &BTreeSet<(usize, usize)>) {
    let size = known.size();
    let touching = dirt.iter().flat_map(|&(x, y)| Rect::new(x, y, 1, 1).grown(1, size).points());
    touching.for_each(|point| known[point] = false);
}
