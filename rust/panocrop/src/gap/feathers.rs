//! Feathered ends: where a frame juts out beyond its neighbour, and was blended with black there.
//!
//! The neighbour's outline runs on from a corner as a step in the picture. Outside that step, the
//! light rises steadily from none. No shadow lines up with the outline so.

use super::levels::Levels;
use super::probes::{Probe, length_and_depth};
use super::side::{Entries, HAIRLINE};
use crate::Grid;

/// A frame juts out by at most one part in so many of the picture. More risks more.
const DEEPEST: usize = 10;

/// The shares of the light that an end starts below, must reach, and is followed to.
const BLACK: f32 = 0.15;
const RISEN: f32 = 0.35;
const LEVEL: f32 = 0.85;

/// Texture moves that share by so much. Where it falls or leaps, a thing stands there, and stays.
const TEXTURE: f32 = 0.1;

/// The light is the mean of so many samples to each side. More evens out texture, and blurs the start.
const SPOT: isize = 3;

/// A step must rise to this level, or the noise in shadows would count.
const SHADOW: f32 = 12.0;

/// Takes the feathered ends out of `known`.
pub(super) fn remove(levels: &dyn Levels, known: &mut Grid<bool>) {
    let (size, stride) = (known.size(), levels.stride());
    for side in 0..4 {
        let Entries { mut rays, .. } = Entries::new(known.view(), side, stride);
        let along = |probe: Probe| if side < 2 { probe.x } else { probe.y };
        let juts = HAIRLINE * stride..=length_and_depth(size, side).1 / DEEPEST;
        for _direction in 0..2 {
            for corner in 1..rays.len().saturating_sub(2) {
                let [before, outline, next, after] = [0, 1, 2, 3].map(|at| rays[corner + at - 1].1);
                // The outline runs along the side up to here, and then turns outwards.
                let turns = before.abs_diff(outline) < *juts.start() && next + stride < outline;
                if !turns || !juts.contains(&outline.saturating_sub(after)) {
                    continue;
                }
                let steps = follow(levels, &rays[corner + 1..], outline).unwrap_or_default();
                for (pair, depth) in rays[corner..].windows(2).zip(steps) {
                    let [a, b] = [pair[0].0, pair[1].0].map(along);
                    for probe in (a.min(b)..=a.max(b)).map(|at| Probe::from_side(size, side, at)) {
                        probe.path(size).take(depth + 2 * stride).for_each(|at| known[at] = false);
                    }
                }
            }
            rays.reverse();
        }
    }
}

/// The depth on each of the `rays` of the step that continues an `outline`, if it ends a feather.
fn follow(levels: &dyn Levels, rays: &[(Probe, usize)], outline: usize) -> Option<Vec<usize>> {
    let (size, stride) = (levels.size(), levels.stride() as isize);
    let (mut depths, mut shares, mut peak) = (Vec::new(), Vec::new(), 0.0);
    for &(probe, entry) in rays {
        let light = |depth| {
            let spot = (-SPOT..=SPOT).map(|aside| probe.beside(size, depth, aside * stride));
            spot.map(|point| levels.brightness(point)).sum::<f32>() / (2 * SPOT + 1) as f32
        };
        let share = |at: isize| light(at - 2 * stride) / light(at + stride);
        // The outline lies a fringe further in than the step did.
        let (from, reach) = depths.last().map_or((outline, HAIRLINE as isize), |&at| (at, stride));
        let tried = (-reach..=reach).map(|ahead| from as isize + ahead);
        let tried = tried.filter(|&at| at >= 0 && light(at + stride) >= SHADOW);
        let best = tried.map(|at| (at as usize, share(at))).min_by(|a, b| a.1.total_cmp(&b.1));
        let goes_on = |&(depth, share): &(usize, f32)| {
            (peak - TEXTURE..LEVEL.min(peak + 2.0 * TEXTURE)).contains(&share)
                && entry <= depth + stride as usize
        };
        let Some((depth, share)) = best.filter(goes_on) else { break };
        depths.push(depth);
        shares.push(share);
        peak = share.max(peak);
    }
    let [start, early, late] =
        [0, 1, 2].map(|third| shares.get((third * shares.len()).div_ceil(3)));
    let is_steady = early? - start? >= TEXTURE / 2.0 && late? - early? >= TEXTURE / 2.0;
    (shares.len() > 4 && *start? <= BLACK && is_steady && peak >= RISEN).then_some(depths)
}
