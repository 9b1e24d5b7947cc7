//! Finding the horizon of a level, equirectangular picture that goes all the way round.
//!
//! Level edges, such as eaves, shelves and kerbs, show as arcs that meet the horizon, and parallel
//! ones meet it at the same bearing. Near the horizon they all lie flat, as does the grain of far
//! ground. So each row is tried: the bearings that suit the edges best are fitted as a mixture, and
//! the row under which the edges are likeliest wins.

use std::f32::consts::{PI, TAU};

use rayon::prelude::*;

use crate::math::gradients::gradients;
use crate::math::vector::{Vector, dot, norm};
use crate::working_image::{Original, WorkingImage};
use crate::{Grid, Panorama, Rect, Sample};

/// Edges are measured in a copy of this width. More sees finer ones, slowly.
const WIDTH: f64 = 1024.0;

/// Each square of this side has one edge. More measures its direction better, and mixes more up.
const CELL: usize = 4;

/// A gradient of this many levels a pixel is half noise. More ignores faint ground.
const NOISE: f32 = 2.0;

/// Only so many of the clearest edges count. More take longer.
const EDGES: usize = 3000;

/// How many bearings a half turn has. More tell lines apart that are nearly parallel, slowly.
const BEARINGS: usize = 60;

/// How far, in radians, an edge usually strays from its line. Less trusts the stitch more.
const SCATTER: f32 = 0.04;

/// The shares of the edges that are taken to be level and to be upright. The rest run any way.
const LEVEL: f32 = 0.35;
const UPRIGHT: f32 = 0.15;

/// The rounds of the mixture's fit. More favour a few strong bearings over many weak ones.
const ROUNDS: usize = 4;

/// The log-likelihood that a row loses for a squared radian from the middle. It decides where there
/// are hardly any edges.
const PULL_TO_MIDDLE: f32 = 10.0;

/// How many rows of the input lie above its horizon, judged by the picture alone, in steps of about
/// a degree. It is a row that lets the input fit between the poles, if there is one.
pub fn horizon<T: Sample>(panorama: &Panorama<'_, T>) -> f64 {
    let input = panorama.part(panorama.input);
    let (width, height) = (input.size().width as f64, input.size().height as f64);
    let pixels = (WIDTH * WIDTH * height / width).ceil() as usize;
    let edges = edges(&WorkingImage::at_most(Original::new(&input, 0), pixels).lumas());

    let (middle, reach) = (height / 2.0, (width / 4.0 - height / 2.0).clamp(0.0, height / 2.0));
    let steps = (reach / width * 360.0).ceil() as i32;
    let rows =
        (-steps..=steps).map(|step| middle + reach * f64::from(step) / f64::from(steps.max(1)));
    let rows: Vec<f64> = rows.collect();
    let angle = |rows: f64| (rows / width) as f32 * TAU;
    let score = |&row: &f64| {
        log_likelihood(&edges, angle(row)) - PULL_TO_MIDDLE * angle(row - middle).powi(2)
    };
    let scores: Vec<f32> = rows.par_iter().map(score).collect();
    rows.into_iter().zip(scores).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(middle, |best| best.0)
}

struct Edge {
    /// The angle below the picture's top.
    depth: f32,
    /// The sine and the cosine of its angle from each bearing.
    from_bearings: [Vector; BEARINGS],
    /// The direction across it, of length 1.
    normal: Vector,
    /// From 0 to 1: how clearly it has one direction.
    weight: f32,
}

/// The clearest edges, from the structure tensor of each cell.
fn edges(lumas: &Grid<f32>) -> Vec<Edge> {
    let (gradients, size) = (gradients(lumas), lumas.size());
    let measure = |(u, v): (usize, usize)| {
        let cell = Rect::new(u * CELL, v * CELL, CELL, CELL).intersection(size.frame());
        let (mut doubled, mut energy) = ([0.0; 2], (CELL as f32 * NOISE).powi(2));
        for [x, y] in cell.points().map(|at| gradients[at]) {
            doubled = [doubled[0] + x * x - y * y, doubled[1] + 2.0 * x * y];
            energy += x * x + y * y;
        }
        ((norm(doubled) / energy).powi(4), doubled, u, v)
    };
    let mut cells: Vec<_> = size.in_cells(CELL).frame().points().map(measure).collect();
    cells.sort_by(|a, b| b.0.total_cmp(&a.0));
    let angle = |cell: usize| (cell as f32 + 0.5) * CELL as f32 / size.width as f32 * TAU;
    let direction = |angle: f32| Vector::from(angle.sin_cos());
    let edge = |(weight, doubled, u, v): (f32, Vector, usize, usize)| Edge {
        depth: angle(v),
        from_bearings: std::array::from_fn(|n| {
            direction(angle(u) - n as f32 / BEARINGS as f32 * PI)
        }),
        normal: direction(PI / 2.0 - doubled[1].atan2(doubled[0]) / 2.0),
        weight,
    };
    cells.into_iter().take(EDGES).map(edge).collect()
}

/// How well the edges suit a horizon at this angle below the picture's top.
fn log_likelihood(edges: &[Edge], horizon: f32) -> f32 {
    // A Cauchy density, against that of an edge which runs any way.
    let density = |squared_sine: f32| SCATTER / (SCATTER * SCATTER + squared_sine);
    let fits = |edge: &Edge| {
        let rise = (2.0 * (edge.depth - horizon)).sin() / 2.0;
        let level = edge.from_bearings.map(|[sine, cosine]| {
            // The way of the great circle from here to that bearing on the horizon.
            let way = [sine, cosine * rise];
            density(dot(edge.normal, way).powi(2) / (dot(way, way) + f32::MIN_POSITIVE))
        });
        (level, 1.0 - LEVEL - UPRIGHT + UPRIGHT * density(edge.normal[1].powi(2)), edge.weight)
    };
    let fits: Vec<_> = edges.iter().map(fits).collect();
    let mixed = |shares: &[f32; BEARINGS], level: &[f32; BEARINGS]| -> f32 {
        shares.iter().zip(level).map(|(share, fit)| share * fit).sum()
    };
    let mut shares = [LEVEL / BEARINGS as f32; BEARINGS];
    for _ in 0..ROUNDS {
        let mut votes = [f32::EPSILON; BEARINGS];
        for (level, other, weight) in &fits {
            let vote = weight / (other + mixed(&shares, level));
            votes.iter_mut().zip(level).for_each(|(sum, fit)| *sum += vote * fit);
        }
        let scale = LEVEL / mixed(&shares, &votes);
        shares.iter_mut().zip(votes).for_each(|(share, votes)| *share *= votes * scale);
    }
    fits.iter().map(|(level, other, weight)| weight * (other + mixed(&shares, level)).ln()).sum()
}
