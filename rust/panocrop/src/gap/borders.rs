//! Peeling borders off a picture, from the outside in.
//!
//! A picture that was stitched in one program and turned in another has two borders, and a line
//! drawn round it hides them both. So each border that is found is followed by a search inside it.

use rayon::prelude::*;

use super::boundary::total;
use super::levels::{Scaled, level};
use super::perimeter::{Perimeter, Sighting};
use super::probes::{corners, strip};
use super::tracing::{Search, Tracing, trace};
use super::verdict::{Outside, Verdict, judge};
use super::{Colour, Gap, Patch, grow, stack};
use crate::math::components::{Components, Connectivity};
use crate::{Error, Grid, Picture, Progress, Rect, Result, Sample, View};

/// At most so many borders lie inside each other.
const MOST_BORDERS: usize = 3;

/// An unusual colour, or a second border, is traced only if the perimeter has this much of it, in
/// sides of the frame. Less spends time on the clouds and shadows of most pictures.
const WORTH_TRACING: f64 = 0.15;

/// The thicknesses that a hairline round the frame is tried with. JPEG smears one over a block.
const HAIRLINES: [usize; 5] = [1, 2, 3, 4, BLOCK];
const BLOCK: usize = 8;

/// A side may have a hairline if this much more of it has a border's colour just inside.
const HIDDEN: f64 = 0.1;

/// A gap that reaches no further than this into the frame is a hairline: with alpha, and without.
const THIN: (usize, usize) = (2, 16);

/// Behind a hairline, a border must add this share of the frame to what is found without looking.
const HIDDEN_SHARE: f64 = 0.003;

/// Ringing this wide lies between two lossy borders, and is taken all along the outer one.
const SEAM: usize = 6;

/// A line this thin along this much of every side was drawn round a finished photograph.
const KEYLINE: (usize, f64) = (8, 0.95);

/// The level up to which a named colour is taken if no area has it exactly, as JPEG shifts it.
const NAMED_FLOOR: u8 = 3;

/// An enclosed patch is reported from so many whole cells of this side.
const PATCH: (usize, usize) = (4, 4);

/// Adds the borders that `picture` has to `gap`.
pub(super) fn detect<T: Sample>(
    picture: Picture<'_, T>,
    gap: &mut Gap,
    progress: &Progress,
) -> Result<()> {
    let scaled = Scaled::new(picture, gap.known.view());
    let is_whole = !gap.transparent;
    let strips = if is_whole { hairline_strips(&scaled, gap.known.view()) } else { Vec::new() };
    let trials: Vec<_> = strips.into_iter().map(|strips| (strips, gap.clone())).collect();
    let unsure = peel(picture, gap, progress)?;
    for (strips, mut trial) in trials {
        strips.iter().flat_map(|strip| strip.points()).for_each(|point| trial.known[point] = false);
        peel(picture, &mut trial, progress)?;
        let [found, before] = [&trial, gap].map(|gap| missing_inside(gap.known.view(), THIN.1));
        if found > before + (HIDDEN_SHARE * picture.size().area() as f64) as usize {
            *gap = trial;
        }
    }
    if is_whole && stack::remove(&scaled, &mut gap.known) {
        (gap.colour, gap.doubtful) = (gap.colour.or(Some(Colour::Black)), false);
    }
    unsure.filter(|_| gap.colour.is_none() && is_whole).map_or(Ok(()), Err)
}

/// Adds every flat area of `colour` to `gap`.
pub(super) fn remove_colour<T: Sample>(
    picture: Picture<'_, T>,
    colour: Colour,
    gap: &mut Gap,
    progress: &Progress,
) -> Result<()> {
    let scaled = Scaled::new(picture, gap.known.view());
    let seen =
        Perimeter::new(&scaled, gap.known.view(), 0).sighting(colour, scaled.tones_for(colour));
    let levels = levels_inside(&scaled, seen, gap.known.view());
    let retry = matches!(colour, Colour::Rgb(_)).then_some(NAMED_FLOOR);
    for floor in [seen.floor].into_iter().chain(retry) {
        let search =
            Search { levels: levels.view(), known: gap.known.view(), floor, enclosed: true };
        let tracing = trace(search, progress)?;
        if tracing.share > 0.0 {
            add(gap, colour, tracing);
            break;
        }
    }
    if colour == Colour::Black && stack::remove(&scaled, &mut gap.known) {
        (gap.colour, gap.doubtful) = (Some(colour), false);
    }
    Ok(())
}

/// Adds one border after another to `gap`. Returns the refusal for an area that could be either.
fn peel<T: Sample>(
    picture: Picture<'_, T>,
    gap: &mut Gap,
    progress: &Progress,
) -> Result<Option<Error>> {
    let (mut found, mut unsure, mut lossy) = (Vec::new(), None, false);
    'borders: while found.len() < MOST_BORDERS {
        let narrowed = lossy.then(|| grow(gap.known.view(), SEAM, progress)).transpose()?;
        let known = narrowed.as_ref().unwrap_or(&gap.known).view();
        let scaled = Scaled::new(picture, known);
        let outside = match gap.transparent {
            true if missing_inside(gap.known.view(), THIN.0) > 0 => Outside::Transparency,
            false if missing_inside(gap.known.view(), THIN.1) > 0 => Outside::Border,
            _ => Outside::Nothing,
        };
        let mut sightings = Perimeter::new(&scaled, known, 0).sightings(&scaled);
        sightings.retain(|seen| {
            found.last().is_none_or(|(_, last): &(_, Sighting)| last.colour != seen.colour)
        });
        // The outermost border has the frame's corners.
        let rank = |seen: &Sighting| {
            let is_seen = |&at: &_| known[at] && level(scaled.tones(at), seen.tones) <= seen.floor;
            corners(known.size()).into_iter().filter(is_seen).count() as f64
                + total(seen.sides) / 4.0
        };
        sightings.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        for seen in sightings {
            let is_usual = outside == Outside::Nothing && seen.is_black_or_white();
            if total(seen.sides) <= if is_usual { 0.0 } else { WORTH_TRACING } {
                continue;
            }
            let levels = levels_inside(&scaled, seen, known);
            let search =
                Search { levels: levels.view(), known, floor: seen.floor, enclosed: false };
            let tracing = trace(search, progress)?;
            let is_keyline = seen.sides.iter().all(|&side| side >= KEYLINE.1)
                && !tracing.exact
                && missing_inside(tracing.known.view(), KEYLINE.0) == 0;
            match judge(&tracing, seen, outside) {
                Verdict::Border if !is_keyline => {
                    lossy |= !tracing.exact;
                    add(gap, seen.colour, tracing);
                    found.push((scaled, seen));
                    continue 'borders;
                }
                Verdict::Undecided => {
                    let (colour, share) = (seen.colour.to_string(), tracing.share);
                    unsure.get_or_insert(Error::UnsureOfBorder { colour, share });
                }
                _ => {}
            }
        }
        break;
    }
    gap.enclosed =
        found.iter().find_map(|(scaled, seen)| enclosed_patch(scaled, *seen, gap.known.view()));
    Ok(unsure)
}

/// How many missing pixels lie further than `margin` from the frame's edge.
fn missing_inside(known: View<'_, bool>, margin: usize) -> usize {
    let inside = |length: usize| margin.min(length)..length.saturating_sub(margin);
    let inside = Rect::spanning(inside(known.size().width), inside(known.size().height));
    if inside.is_empty() { 0 } else { inside.size().area() - known.part(inside).count() }
}

/// The strips of the frame on which a line of any colour may hide a border: as thin as the line
/// seems, and as thick as its ringing may be.
fn hairline_strips<T: Sample>(scaled: &Scaled<'_, T>, known: View<'_, bool>) -> Vec<Vec<Rect>> {
    let outermost = Perimeter::new(scaled, known, 0);
    let mut thicknesses = [None; 4];
    for thickness in HAIRLINES {
        for inside in Perimeter::new(scaled, known, thickness).sightings(scaled) {
            let outside = outermost.sighting(inside.colour, inside.tones).sides;
            for side in (0..4).filter(|&side| inside.sides[side] >= 4.0 * outside[side] + HIDDEN) {
                thicknesses[side].get_or_insert(thickness);
            }
        }
    }
    let Some(&thickest) = thicknesses.iter().flatten().max() else { return Vec::new() };
    let sides = || (0..4).filter(|&side| thicknesses[side].is_some());
    let strips = |thickness| sides().map(|side| strip(known.size(), side, thickness)).collect();
    [thickest].into_iter().filter(|&thin| thin < BLOCK).chain([BLOCK]).map(strips).collect()
}

/// The levels for a border of this colour, with all that is missing already painted in it.
fn levels_inside<T: Sample>(
    scaled: &Scaled<'_, T>,
    seen: Sighting,
    known: View<'_, bool>,
) -> Grid<u8> {
    let mut levels = scaled.levels(seen.tones);
    levels.par_rows_mut().zip(known.par_rows()).for_each(|(levels, known)| {
        levels.iter_mut().zip(known).for_each(|(level, &known)| *level *= u8::from(known));
    });
    levels
}

fn add(gap: &mut Gap, colour: Colour, tracing: Tracing) {
    gap.colour = Some(colour);
    gap.doubtful |= tracing.doubtful;
    gap.known = tracing.known;
}

/// The largest flat patch of a border's colour that is left in the picture.
fn enclosed_patch<T: Sample>(
    scaled: &Scaled<'_, T>,
    seen: Sighting,
    known: View<'_, bool>,
) -> Option<Patch> {
    let (least, side) = PATCH;
    let pixels = |cells: Rect| {
        let Rect { x, y, width, height } = cells;
        Rect::new(x * side, y * side, width * side, height * side)
            .intersection(known.size().frame())
    };
    let flat = Grid::from_fn(known.size().in_cells(side), |x, y| {
        let mut points = pixels(Rect::new(x, y, 1, 1)).points();
        points.all(|point| known[point] && level(scaled.tones(point), seen.tones) <= seen.floor)
    });
    let patches = Components::new(flat.view(), true, Connectivity::Four);
    let cells = patches.fold(0, |count, run| count + run.width);
    let (count, bounds) = cells.into_iter().zip(patches.bounds()).max_by_key(|patch| patch.0)?;
    (count >= least).then(|| Patch { colour: seen.colour, bounds: pixels(bounds) })
}
