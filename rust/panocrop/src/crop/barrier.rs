//! Equation 7 on the sketch: Nelder-Mead on a logarithmic barrier, from a hundred starts.
//!
//! As printed, the barrier never crops; it has to be the logarithm of the mean's distance from the
//! threshold. As it is lowered, only the best starts go on.

use rayon::prelude::*;

use super::Outline;
use super::outline::Sides;
use super::problem::{Candidate, Problem};
use super::simplex::minimise;
use super::veto::Glaring;
use crate::Result;
use crate::random::Random;

/// One height of the barrier.
struct Round {
    /// How many starts are still in the race.
    starts: usize,
    /// The paper's λ: about the share of the picture that is given up to stay off the threshold.
    barrier: f64,
    /// The size of the first simplex, as a share of the picture.
    reach: f64,
    /// Evaluations for each start and dimension. More find better crops, slowly.
    patience: usize,
}

const ROUNDS: [Round; 4] = [
    Round { starts: 100, barrier: 1e-2, reach: 0.12, patience: 18 },
    Round { starts: 24, barrier: 2e-3, reach: 0.06, patience: 30 },
    Round { starts: 10, barrier: 3e-4, reach: 0.03, patience: 50 },
    Round { starts: 5, barrier: 2e-5, reach: 0.01, patience: 60 },
];

/// Beyond so many dimensions a start gets no more evaluations, which bounds the time.
const MOST_DIMENSIONS: usize = 24;

/// The least room under the barrier, so that a threshold of 1 leaves it an inside.
const LEAST_ALLOWANCE: f64 = 1e-6;

/// Every cost from here up is that of a crop that breaks a constraint.
const FORBIDDEN: f64 = 100.0;

/// A crop on its way down: the numbers of its box, then its knobs.
#[derive(Debug, Clone)]
struct Start {
    variant: usize,
    point: Vec<f64>,
    cost: f64,
}

/// Good crops according to the sketch, the best first. `seeds` are among the starts.
pub(super) fn descend(problem: &Problem<'_>, seeds: &[Candidate]) -> Result<Vec<Candidate>> {
    let barrier = Barrier::new(problem);
    let mut starts: Vec<Start> = (0..ROUNDS[0].starts)
        .map(|index| match seeds.get(index) {
            Some(seed) => barrier.start(seed.variant, seed.bounds.into(), &seed.knobs),
            None => barrier.random_start(index),
        })
        .collect();
    for (number, round) in ROUNDS.iter().enumerate() {
        starts[..round.starts].par_iter_mut().enumerate().try_for_each(|(index, start)| {
            barrier.improve(start, round, Random::new(number as u64).keyed(index));
            problem.progress.check()
        })?;
        starts[..round.starts].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        problem.progress.report((number + 1) as f32 / (ROUNDS.len() + 1) as f32)?;
    }
    let candidates = starts.iter().map(|start| {
        let (sides, knobs) = barrier.decode(&start.point);
        Candidate { bounds: problem.framing.snap(sides), variant: start.variant, knobs }
    });
    Ok(candidates.collect())
}

struct Barrier<'a> {
    problem: &'a Problem<'a>,
    /// Only for rectangles under a veto.
    glaring: Option<Glaring>,
}

impl<'a> Barrier<'a> {
    fn new(problem: &'a Problem<'a>) -> Self {
        let veto = problem.veto.filter(|_| super::shape::is_only_a_rectangle(problem.shape));
        let glaring = veto.map(|(windows, limit)| Glaring::new(windows, problem.sketch, limit));
        Self { problem, glaring }
    }

    fn start(&self, variant: usize, sides: Sides, knobs: &[f64]) -> Start {
        let point = [&self.problem.framing.encode(sides), knobs].concat();
        Start { variant, cost: self.cost(variant, &point, 0.0), point }
    }

    /// A random crop, shrunk until it is allowed if that helps.
    fn random_start(&self, index: usize) -> Start {
        let Problem { shape, ledger, .. } = self.problem;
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
        let ((left, right), (top, bottom)) = (span(ledger.size.width), span(ledger.size.height));
        let sides = Sides { left, top, right, bottom };
        let knobs = shape.start(&mut || random.unit());
        let shrunk = |share: f64| {
            let sides = sides.inset(sides.width() * share, sides.height() * share);
            self.start(index % shape.variants().max(1), sides, &knobs)
        };
        let mut tries = [0.0, 0.04, 0.1, 0.2, 0.3, 0.4, 0.45].into_iter().map(shrunk);
        tries.find(|start| start.cost < FORBIDDEN).unwrap_or_else(|| shrunk(0.0))
    }

    fn improve(&self, start: &mut Start, round: &Round, mut random: Random) {
        // Back from wherever the rules had to bend it, as the cost is flat out there.
        let (sides, knobs) = self.decode(&start.point);
        let point = [self.problem.framing.encode(sides), knobs].concat();
        let steps: Vec<f64> = (point.iter())
            .map(|&x| (x, round.reach * (0.5 + random.unit()), random.below(2) == 0))
            .map(|(x, step, up)| if x < step || (up && x + step < 1.0) { step } else { -step })
            .collect();
        let cost = |point: &[f64]| self.cost(start.variant, point, round.barrier);
        let evaluations = round.patience * point.len().min(MOST_DIMENSIONS);
        (start.cost, start.point) = minimise(cost, &point, &steps, evaluations);
    }

    fn decode(&self, point: &[f64]) -> (Sides, Vec<f64>) {
        let (numbers, knobs) = point.split_at(self.problem.framing.dimensions());
        (self.problem.framing.decode(numbers), knobs.iter().map(|x| x.clamp(0.0, 1.0)).collect())
    }

    /// The share of the worth that is lost, plus the barrier. Outside the constraints the cost
    /// rises by steps in the order of [`Faults`](super::problem::Faults), and slopes back to them.
    fn cost(&self, variant: usize, point: &[f64], barrier: f64) -> f64 {
        let Problem { shape, sketch, min_quality, .. } = self.problem;
        let broken = |gravity: f64, by: f64| FORBIDDEN + gravity + by / (1.0 + by);
        let (sides, knobs) = self.decode(point);
        let Some(outline) = Outline::stretched(shape.corners(variant, &knobs), sides) else {
            return broken(3.0, 0.0);
        };
        let cut_off = self.problem.cut_off(&outline);
        if cut_off > 0.0 {
            return broken(2.0, cut_off.sqrt() / sketch.cell as f64);
        }
        let inside = sketch.inside(&outline);
        let spent = inside.loss / outline.area() / (1.0 - min_quality).max(LEAST_ALLOWANCE);
        if spent >= 1.0 + 1e-9 {
            return broken(1.0, spent.ln());
        }
        let glare = self.glare(sides, &outline);
        if glare > 0.0 {
            return broken(0.0, glare);
        }
        1.0 - inside.worth / sketch.total.worth - barrier * (1.0 - spent).max(1e-12).ln()
    }

    fn glare(&self, sides: Sides, outline: &Outline) -> f64 {
        let Some((windows, limit)) = self.problem.veto else { return 0.0 };
        let count = self.glaring.as_ref().and_then(|glaring| glaring.count(sides));
        count.map_or_else(|| windows.rough_excess(outline, limit), f64::from)
    }
}
