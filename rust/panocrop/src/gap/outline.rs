//! Fitting an outline of straight pieces to where the rays from one side stopped.
//!
//! A ray stops on the outline or, where the scene has the border's colour, beyond it. So the outline
//! is the chain of chords that passes beyond no stop, and through the most clear ones for the fewest
//! pieces. Dynamic programming finds it. Depths are in spacings of the rays.

use std::iter::successors;

/// A stop this close to a chord lies on it. Wider takes skylines for straight.
pub(super) const TOLERANCE: f32 = 0.4;

/// A piece costs as much as so many clear stops gain. Lower follows ragged skylines.
const PIECE_COST: f32 = 2.0;

/// The cost of each spacing that a chord climbs or falls without stops on it. Lower follows dark
/// furniture into the scene, and higher cuts across the notches between frames.
const CLIMB_COST: f32 = 0.4;

/// The cost of a ray that does not stop on the outline, if that lies at the far side of the frame.
/// It keeps a short, straight roof from carrying an outline right across a black sky.
const AREA_COST: f32 = 1.5;

/// A chord across more rays than this is a bridge, whose stops are not counted. More takes longer.
const LONGEST_PIECE: usize = 24;

/// What one ray found.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sounding {
    pub depth: f32,
    /// From 0 to 1: how much it speaks for an outline at that depth.
    pub weight: f32,
}

#[derive(Default)]
pub(super) struct Outline {
    /// Its depth at each ray. There are none if no chord pays its cost.
    pub depths: Vec<f32>,
    pub pieces: usize,
}

impl Outline {
    /// The best outline in a frame that is `across` deep.
    pub fn fit(soundings: &[Sounding], across: f32) -> Self {
        let stops = without_spikes(soundings);
        let corners = best_corners(soundings, &stops, across);
        let [first, .., last] = corners[..] else { return Self::default() };
        let mut depths = stops.clone();
        for (&from, &to) in corners.iter().zip(&corners[1..]) {
            let slope = (stops[to] - stops[from]) / (to - from) as f32;
            (from..to).for_each(|ray| depths[ray] = stops[from] + slope * (ray - from) as f32);
        }
        // Beyond each end it goes on as it was heading, as far as the stops allow.
        let run = (last - first).min(LONGEST_PIECE / 2);
        for end in [last, stops.len() - 1 - first] {
            let slope = (depths[end] - depths[end - run]) / run as f32;
            for ray in end + 1..depths.len() {
                depths[ray] = (depths[ray - 1] + slope).clamp(0.0, depths[ray]);
            }
            depths.reverse();
        }
        Self { depths, pieces: corners.len() - 1 }
    }
}

/// The depths, except where one or two rays stopped early, at dust or ringing.
fn without_spikes(soundings: &[Sounding]) -> Vec<f32> {
    let filter = |values: Vec<f32>, pick: fn(f32, f32) -> f32| {
        let around = |at: usize| &values[at.saturating_sub(1)..values.len().min(at + 2)];
        (0..values.len()).map(|at| around(at).iter().copied().fold(values[at], pick)).collect()
    };
    filter(filter(soundings.iter().map(|sounding| sounding.depth).collect(), f32::max), f32::min)
}

/// The rays at which the chords of the best outline meet.
fn best_corners(soundings: &[Sounding], stops: &[f32], across: f32) -> Vec<usize> {
    let count = stops.len();
    let unseen = |rays: f32, depth: f32| AREA_COST / across * rays * depth;
    let gain = |from: usize, to: usize, counted: &[Sounding]| {
        let (rays, climb) = ((to - from) as f32, stops[to] - stops[from]);
        let (mut chord, mut support) = (stops[from], 0.0);
        for sounding in counted {
            chord += climb / rays;
            support += sounding.weight * f32::from((sounding.depth - chord).abs() <= TOLERANCE);
        }
        // Any chord meets a stop at its end, so that one says nothing of a climb.
        let blind = 1.0 - (support - 1.0).max(0.0) / rays;
        support
            - CLIMB_COST * climb.abs() * blind
            - unseen(rays - support, stops[from] + climb / 2.0)
    };
    // For each ray, the gain of the best outline that ends on it, and the corner before.
    let mut best: Vec<_> = (0..count).map(|ray| (-unseen(ray as f32, stops[ray]), None)).collect();
    for from in 0..count {
        let (start, mut steepest, mut offered) = (best[from].0 - PIECE_COST, f32::INFINITY, 0.0);
        for to in from + 1..count {
            let (rays, climb) = ((to - from) as f32, stops[to] - stops[from]);
            let counted = if to - from <= LONGEST_PIECE { &soundings[from + 1..=to] } else { &[] };
            offered = counted.last().map_or(0.0, |last| offered + last.weight);
            // How far this stop lies before the deepest chord that passes beyond no earlier one.
            let room = steepest * rays - climb;
            if room >= 0.0 && start + offered > best[to].0 {
                let total = start + gain(from, to, counted);
                best[to] = if total > best[to].0 { (total, Some(from)) } else { best[to] };
            }
            steepest = steepest.min((climb + TOLERANCE) / rays);
            // A bridge ends where it leaves the frame, or has nothing to cross.
            let sag = || stops[from.midpoint(to)] - stops[from].midpoint(stops[to]);
            if stops[from] + steepest * rays < 0.0
                || counted.is_empty() && room >= 0.0 && sag() <= TOLERANCE
            {
                break;
            }
        }
    }
    let total = |ray: usize| best[ray].0 - unseen((count - 1 - ray) as f32, stops[ray]);
    let last = (0..count).max_by(|&a, &b| total(a).total_cmp(&total(b)));
    let mut corners: Vec<usize> =
        successors(last.filter(|&ray| total(ray) > -2.0 * PIECE_COST), |&ray| best[ray].1)
            .collect();
    corners.reverse();
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far the outline strays from a slope, where the rays at `hidden` go on to `depth`.
    fn straying(hidden: std::ops::Range<usize>, depth: impl Fn(usize) -> f32) -> f32 {
        let slope = |ray: usize| 5.0 + ray as f32 / 10.0;
        let depth = |ray| if hidden.contains(&ray) { depth(ray) } else { slope(ray) };
        let soundings: Vec<_> =
            (0..200).map(|ray| Sounding { depth: depth(ray), weight: 1.0 }).collect();
        let depths = Outline::fit(&soundings, 150.0).depths;
        (0..200).map(|ray| (depths[ray] - slope(ray)).abs()).fold(0.0, f32::max)
    }

    #[test]
    fn it_goes_straight_through_a_ragged_stretch() {
        for hidden in [0..50, 70..150, 160..200] {
            assert!(straying(hidden, |ray| 40.0 + (ray * ray % 23) as f32) < 1.5);
        }
    }

    #[test]
    fn it_follows_a_wide_notch_but_not_a_post_or_dust() {
        assert!(straying(70..150, |_| 30.0) > 15.0);
        assert!(straying(70..85, |_| 60.0) <= TOLERANCE);
        assert!(straying(70..72, |_| 1.0) <= TOLERANCE);
    }
}
