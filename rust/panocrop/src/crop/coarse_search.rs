//! The coarse search (equation 7 of the paper): Nelder-Mead on a logarithmic barrier, from a
//! hundred starts, on the coarse sums.
//!
//! As the paper prints it, the barrier never crops; it has to be the logarithm of the mean's distance
//! from the threshold. The barrier is lowered in phases, and only the best starts go on.

use rayon::prelude::*;

use super::Outline;
use super::nelder_mead::minimise;
use super::outline::Sides;
use super::problem::{Candidate, Problem};
use super::veto::VetoedWindows;
use crate::Result;
use crate::random::Random;

/// A part of the search with one height of the barrier.
struct Phase {
    /// How many starts go on into this phase.
    starts: usize,
    /// The paper's λ: about the share of the picture that is given up to stay off the threshold.
    barrier: f64,
    /// The size of the first simplex, as a share of the picture.
    reach: f64,
    /// Evaluations for each start and dimension. More find better crops, slowly.
    evaluations: usize,
}

const PHASES: [Phase; 4] = [
    Phase { starts: 100, barrier: 1e-2, reach: 0.12, evaluations: 18 },
    Phase { starts: 24, barrier: 2e-3, reach: 0.06, evaluations: 30 },
    Phase { starts: 10, barrier: 3e-4, reach: 0.03, evaluations: 50 },
    Phase { starts: 5, barrier: 2e-5, reach: 0.01, evaluations: 60 },
];

/// Beyond so many dimensions a start gets no more evaluations, which bounds the time.
const MOST_DIMENSIONS: usize = 24;

/// The least room under the barrier, so that a threshold of 1 leaves it an inside.
const LEAST_ALLOWANCE: f64 = 1e-6;

/// Every cost from here up is that of a crop that breaks a constraint.
const FORBIDDEN: f64 = 100.0;

/// One run of Nelder-Mead. Its point holds the numbers of the box, then the shape's parameters.
#[derive(Debug, Clone)]
struct Start {
    variant: usize,
    point: Vec<f64>,
    cost: f64,
}

/// Good crops according to the coarse sums, the best first. `seeds` are among the starts.
pub(super) fn coarse_search(problem: &Problem<'_>, seeds: &[Candidate]) -> Result<Vec<Candidate>> {
    let barrier = Barrier::new(problem);
    let count = |phase: &Phase| phase.starts.div_ceil(problem.effort_divisor);
    let mut starts: Vec<Start> = (0..count(&PHASES[0]))
        .map(|index| match seeds.get(index) {
            Some(seed) => barrier.start(seed.variant, seed.bounds.into(), &seed.parameters),
            None => barrier.random_start(index),
        })
        .collect();
    for (number, phase) in PHASES.iter().enumerate() {
        starts[..count(phase)].par_iter_mut().enumerate().try_for_each(|(index, start)| {
            barrier.improve(start, phase, Random::new(number as u64).keyed(index));
            problem.progress.check()
        })?;
        starts[..count(phase)].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        problem.progress.report((number + 1) as f32 / (PHASES.len() + 1) as f32)?;
    }
    let candidates = starts.iter().map(|start| {
        let (sides, parameters) = barrier.decode(&start.point);
        Candidate { bounds: problem.rules.snap(sides), variant: start.variant, parameters }
    });
    Ok(candidates.collect())
}

struct Barrier<'a> {
    problem: &'a Problem<'a>,
    /// Only for rectangles under a veto.
    vetoed: Option<VetoedWindows>,
}

impl<'a> Barrier<'a> {
    fn new(problem: &'a Problem<'a>) -> Self {
        let veto = problem.veto.filter(|_| super::shape::is_only_a_rectangle(problem.shape));
        let vetoed = veto.map(|(windows, limit)| {
            VetoedWindows::new(problem.exact.size, windows, problem.coarse, limit)
        });
        Self { problem, vetoed }
    }

    fn start(&self, variant: usize, sides: Sides, parameters: &[f64]) -> Start {
        let point = [&self.problem.rules.encode(sides), parameters].concat();
        Start { variant, cost: self.cost(variant, &point, 0.0), point }
    }

    /// A random crop, shrunk until it is allowed if that helps.
    fn random_start(&self, index: usize) -> Start {
        let Problem { shape, exact, .. } = self.problem;
        let mut random = Random::new(0).keyed(index).keyed(0);
        let mut span = |length: usize| {
            let (a, b) = (random.unit(), random.unit());
            // The best crop is mostly near the frame, but can be anywhere.
            let (start, end) = match index % 3 {
                0 => (a.min(b), a.max(b)),
                _ => (a * a / 2.0, 1.0 - b * b / 2.0),
            };
            (start * length as f64, end * length as f64)
        };
        let ((left, right), (top, bottom)) = (span(exact.size.width), span(exact.size.height));
        let sides = Sides { left, top, right, bottom };
        let parameters = shape.start(&mut || random.unit());
        let shrunk = |share: f64| {
            let sides = sides.inset(sides.width() * share, sides.height() * share);
            self.start(index % shape.variants().max(1), sides, &parameters)
        };
        let mut tries = [0.0, 0.04, 0.1, 0.2, 0.3, 0.4, 0.45].into_iter().map(shrunk);
        tries.find(|start| start.cost < FORBIDDEN).unwrap_or_else(|| shrunk(0.0))
    }

    fn improve(&self, start: &mut Start, phase: &Phase, mut random: Random) {
        // Restart from the nearest allowed box, since the cost is flat outside the rules.
        let (sides, parameters) = self.decode(&start.point);
        let point = [self.problem.rules.encode(sides), parameters].concat();
        let steps: Vec<f64> = (point.iter())
            .map(|&x| (x, phase.reach * (0.5 + random.unit()), random.below(2) == 0))
            .map(|(x, step, up)| if x < step || (up && x + step < 1.0) { step } else { -step })
            .collect();
        let cost = |point: &[f64]| self.cost(start.variant, point, phase.barrier);
        let evaluations = phase.evaluations * point.len().min(MOST_DIMENSIONS);
        (start.cost, start.point) = minimise(cost, &point, &steps, evaluations);
    }

    fn decode(&self, point: &[f64]) -> (Sides, Vec<f64>) {
        let (numbers, parameters) = point.split_at(self.problem.rules.dimensions());
        (self.problem.rules.decode(numbers), parameters.iter().map(|x| x.clamp(0.0, 1.0)).collect())
    }

    /// The share of the worth that is lost, plus the barrier. Outside the constraints the cost
    /// rises by steps in the order of [`Faults`](super::problem::Faults), and slopes back to them.
    fn cost(&self, variant: usize, point: &[f64], barrier: f64) -> f64 {
        let Problem { shape, coarse, min_quality, .. } = self.problem;
        let broken = |rank: f64, by: f64| FORBIDDEN + rank + by / (1.0 + by);
        let (sides, parameters) = self.decode(point);
        let Some(outline) = Outline::stretched(shape.corners(variant, &parameters), sides) else {
            return broken(3.0, 0.0);
        };
        let barred = self.problem.barred.map_or(0.0, |barred| barred.roughly_inside(&outline));
        let cut_off = self.problem.cut_off(&outline) + barred;
        if cut_off > 0.0 {
            return broken(2.0, cut_off.sqrt() / coarse.cell as f64);
        }
        let inside = coarse.inside(&outline);
        let spent = inside.loss / outline.area() / (1.0 - min_quality).max(LEAST_ALLOWANCE);
        if spent >= 1.0 + 1e-9 {
            return broken(1.0, spent.ln());
        }
        let veto_excess = self.veto_excess(sides, &outline);
        if veto_excess > 0.0 {
            return broken(0.0, veto_excess);
        }
        let charge = self.problem.charge(&outline, inside.loss / outline.area(), inside.worth);
        let lost = (1.0 - inside.worth / coarse.total.worth + charge).min(FORBIDDEN / 2.0);
        lost - barrier * (1.0 - spent).max(1e-12).ln()
    }

    fn veto_excess(&self, sides: Sides, outline: &Outline) -> f64 {
        let Some((windows, limit)) = self.problem.veto else { return 0.0 };
        let count = self.vetoed.as_ref().and_then(|vetoed| vetoed.count(sides));
        count.map_or_else(|| windows.rough_excess(self.problem.exact, outline, limit), f64::from)
    }
}
