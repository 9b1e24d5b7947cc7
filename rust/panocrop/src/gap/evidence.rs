//! The evidence: what speaks for and against a candidate being a border.
//!
//! The verdict knows each measure by its name, so one never changes its meaning: add another.

use super::Colour;
use super::candidate::Candidate;
use super::levels::distance;
use super::rays::Stop;
use super::side::{Ray, Side};
use crate::math::quantile;

/// Measures by name. Lengths are in sides of the frame, and differences of colour in levels.
/// `docs/gap.md` says what each means.
pub type Evidence = Vec<(&'static str, f32)>;

pub(super) fn gather(candidate: &Candidate<'_>) -> Evidence {
    [outline(candidate), step(candidate), backdrop(candidate)].concat()
}

/// Whether the outline is a stitch's: long, straight, and on many sides.
fn outline(candidate: &Candidate<'_>) -> Evidence {
    let sum = |measure: &dyn Fn(&Side) -> f32| candidate.sides.iter().map(measure).sum::<f32>();
    let total = |measure: &dyn Fn(&Side, &Ray) -> f32| {
        sum(&|side| {
            side.rays.iter().map(|ray| measure(side, ray)).sum::<f32>() / side.rays.len() as f32
        })
    };
    let depth =
        |side: &Side, ray: &Ray| (ray.outline - ray.start as f32).max(0.0) / side.across as f32;
    let open = total(&|_, ray| f32::from(ray.is_open()));
    let entered = total(&|_, ray| f32::from(ray.stop.is_none_or(|stop| stop.depth > ray.start)));
    let hits = total(&|side, ray| f32::from(side.hit(ray).is_some()));
    let misses =
        total(&|side, ray| side.hit(ray).map_or(0.0, |_| ray.overshoot().abs() / side.slack()));
    let beyond = total(&|side, ray| ray.overshoot().max(0.0) / side.across as f32);
    let standoff = |side: &Side| side.rays.iter().map(|ray| depth(side, ray)).fold(1.0, f32::min);
    let mut supports @ [top, bottom, left, right] = candidate.sides.each_ref().map(Side::support);
    supports.sort_by(f32::total_cmp);
    let support = candidate.support();
    let mut depths: Vec<f32> =
        candidate.hits().map(|(ray, stop)| (stop.depth - ray.start) as f32).collect();
    let [shallow, deep] = [0.2, 0.9].map(|share| quantile(&mut depths, share).unwrap_or(1.0));
    vec![
        ("support", support),
        ("best_side", supports[3]),
        ("second_side", supports[2]),
        ("opposite_sides", top.min(bottom).max(left.min(right))),
        ("below", bottom),
        ("followed", support / open),
        ("accounted", support * support / open.max(entered)),
        ("residual", misses / hits),
        ("piece_length", hits / sum(&|side| side.pieces as f32)),
        ("standoff", candidate.sides.iter().map(standoff).fold(0.0, f32::max)),
        ("depth", total(&depth) / open),
        ("taper", 1.0 - shallow / deep),
        ("overshoot", beyond / (total(&depth) + beyond)),
        ("enclosed", total(&|side, ray| f32::from(ray.start > side.hairline))),
    ]
}

/// Whether the picture is cut off at the outline, or only has an edge there.
fn step(candidate: &Candidate<'_>) -> Evidence {
    let search = &candidate.search;
    let stops: Vec<Stop> = candidate.hits().map(|(_, stop)| stop).step_by(2).collect();
    let all =
        |measure: &dyn Fn(Stop) -> f32| stops.iter().copied().map(measure).collect::<Vec<_>>();
    let ranked =
        |share, measure: &dyn Fn(Stop) -> f32| quantile(&mut all(measure), share).unwrap_or(0.0);
    let mean =
        |measure: &dyn Fn(Stop) -> f32| all(measure).iter().sum::<f32>() / stops.len() as f32;
    // The detail between two places, each so many strides ahead and aside of a stop.
    let detail = |places: [(isize, isize); 2]| {
        mean(&|stop| {
            let [a, b] = places.map(|(ahead, aside)| search.near(stop, ahead, aside));
            distance(a, b).sqrt()
        })
    };
    let (along, inwards) = (1.0 + detail([(5, -2), (5, 2)]), 1.0 + detail([(3, 0), (7, 0)]));
    let abruptness = |stop| search.height(stop, 0) / search.step(stop, 3);
    vec![
        ("step", ranked(0.5, &|stop| search.step(stop, 10))),
        ("low_step", ranked(0.15, &|stop| search.step(stop, 10))),
        ("abruptness", ranked(0.5, &abruptness)),
        ("unevenness", ranked(0.8, &abruptness) - ranked(0.2, &abruptness)),
        ("cut", candidate.support() * mean(&|stop| search.suddenness(stop).powi(2))),
        ("completeness", ranked(0.5, &|stop| search.step(stop, 10) / search.step(stop, 30))),
        ("crossing", along / (along + inwards)),
        ("roughness", detail([(-3, 0), (-6, 0)])),
        ("ripple", candidate.ripple(0.8)),
        ("drift", ranked(0.5, &|stop| distance(stop.shade, search.backdrop.rgb))),
    ]
}

/// Whether the backdrop is one that programs use, and that the scene lacks.
fn backdrop(candidate: &Candidate<'_>) -> Evidence {
    let (levels, backdrop) = (candidate.search.levels, candidate.search.backdrop);
    let from = |colour| distance(backdrop.rgb, levels.of(colour));
    let [low, high] =
        [f32::min, f32::max].map(|pick| backdrop.rgb.into_iter().fold(backdrop.rgb[0], pick));
    let inside = candidate.lattice().filter(|&(_, is_inside)| is_inside);
    let mut scene: Vec<f32> =
        inside.map(|(point, _)| distance(levels.at(point), backdrop.rgb)).collect();
    vec![
        ("size", (levels.size().area() as f32).sqrt() / levels.stride() as f32),
        ("shaded", f32::from(backdrop.shaded)),
        ("lightness", from(Colour::Black)),
        ("impurity", from(Colour::Black).min(from(Colour::White))),
        ("chroma", high - low),
        ("nearest_scene", quantile(&mut scene, 0.02).unwrap_or(0.0)),
        ("near_scene", quantile(&mut scene, 0.15).unwrap_or(0.0)),
    ]
}
