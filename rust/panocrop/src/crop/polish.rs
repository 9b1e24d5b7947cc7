//! Refines the coarse search's crops at full size, by a pattern search in whole pixels on the exact
//! sums. The paper has no such step; it makes a crop's figures and its threshold exact.

use super::outline::Sides;
use super::problem::{Candidate, Faults, Problem};
use crate::Result;

/// How many rows of pixels may be summed on trades and further candidates, once the first is
/// done. It buys a nearly exhaustive search of a small picture, where single pixels matter, and
/// costs a large one about a millisecond.
const SPARE_ROWS: usize = 100_000;

/// The same for a shape with parameters, which needs trades more and may take longer.
const SPARE_ROWS_WITH_PARAMETERS: usize = 2_000_000;

/// A *trade* is two moves at once. These are their lengths in pixels; more pairs find a little
/// more, slowly.
const TRADES: [(f64, f64); 7] =
    [(1.0, 1.0), (1.0, 2.0), (2.0, 1.0), (1.0, 4.0), (4.0, 1.0), (3.0, 2.0), (2.0, 3.0)];

#[derive(Debug, Clone)]
pub(super) struct Scored {
    pub candidate: Candidate,
    pub faults: Faults,
}

/// The best crop near `rough`, which come best first, or near `seeds`. No seed is better than it.
pub(super) fn polish(
    problem: &Problem<'_>,
    seeds: &[Candidate],
    rough: &[Candidate],
) -> Result<Scored> {
    let spare_rows =
        if seeds[0].parameters.is_empty() { SPARE_ROWS } else { SPARE_ROWS_WITH_PARAMETERS };
    let mut polisher =
        Polisher { problem, spare_rows: spare_rows / problem.effort_divisor, rows_summed: 0 };
    let mut best = polisher.scored(seeds[0].clone());
    for seed in &seeds[1..] {
        polisher.offer(&mut best, seed.clone());
    }
    let mut seed = best.clone();
    for (index, candidate) in rough.iter().enumerate() {
        if index > 0 && !polisher.has_spare_time() {
            break;
        }
        if !rough[..index].contains(candidate) {
            let mut crop = polisher.repair(candidate);
            polisher.climb(&mut crop)?;
            best = if crop.faults < best.faults { crop } else { best };
        }
        // The coarse sums can hide what is good about a seed, such as a way between pinholes.
        if index == 0 && (best.faults == seed.faults || polisher.has_spare_time()) {
            polisher.climb(&mut seed)?;
            polisher.offer(&mut best, seed.candidate.clone());
        }
    }
    Ok(best)
}

struct Polisher<'a> {
    problem: &'a Problem<'a>,
    spare_rows: usize,
    rows_summed: usize,
}

impl Polisher<'_> {
    fn has_spare_time(&self) -> bool {
        self.rows_summed < self.spare_rows
    }

    fn scored(&mut self, candidate: Candidate) -> Scored {
        self.rows_summed += candidate.bounds.height;
        Scored { faults: self.problem.faults(&candidate), candidate }
    }

    /// Replaces `crop` if `candidate` is better, and says whether it was.
    fn offer(&mut self, crop: &mut Scored, candidate: Candidate) -> bool {
        if candidate == crop.candidate {
            return false;
        }
        self.rows_summed += candidate.bounds.height + 8;
        let better = self.problem.faults_if_better(&candidate, crop.faults);
        better.map(|faults| *crop = Scored { candidate, faults }).is_some()
    }

    /// Shrinks a crop that rounding, or the coarse sums' blur, has left outside the constraints.
    fn repair(&mut self, candidate: &Candidate) -> Scored {
        let mut crop = self.scored(candidate.clone());
        let mut inset = 1;
        while !crop.faults.are_allowed() && inset <= 2 * self.problem.coarse.cell {
            let sides = Sides::from(candidate.bounds).inset(inset as f64, inset as f64);
            let bounds = self.problem.rules.snap(sides);
            self.offer(&mut crop, Candidate { bounds, ..candidate.clone() });
            inset *= 2;
        }
        crop
    }

    fn climb(&mut self, crop: &mut Scored) -> Result<()> {
        loop {
            let mut step = self.problem.coarse.cell.next_power_of_two();
            while step > 0 {
                while self.try_single_moves(crop, step as f64)? {}
                step /= 2;
            }
            if !self.try_trades(crop)? {
                return Ok(());
            }
        }
    }

    /// Tries every single move of `step` pixels, and goes on ever faster along one that helps.
    fn try_single_moves(&mut self, crop: &mut Scored, step: f64) -> Result<bool> {
        let before = crop.faults;
        for (way, sign) in self.moves(crop) {
            self.problem.progress.check()?;
            let mut step = sign * step;
            while self.offer(crop, self.moved(&crop.candidate, way, step)) {
                step *= 2.0;
            }
        }
        Ok(crop.faults < before)
    }

    /// Tries to give a little in one place and gain more in another, which no single move can do
    /// once the threshold is reached.
    fn try_trades(&mut self, crop: &mut Scored) -> Result<bool> {
        let moves = self.moves(crop);
        for (first, second) in TRADES {
            for (index, &(way, sign)) in moves.iter().enumerate() {
                self.problem.progress.check()?;
                let halfway = self.moved(&crop.candidate, way, sign * first);
                for &(way, sign) in moves[..index].iter().filter(|other| other.0 != way) {
                    if !self.has_spare_time() {
                        return Ok(false);
                    }
                    if self.offer(crop, self.moved(&halfway, way, sign * second)) {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Each way to nudge the box and each parameter, in both directions.
    fn moves(&self, crop: &Scored) -> Vec<(usize, f64)> {
        let ways = self.problem.rules.nudges() + crop.candidate.parameters.len();
        [1.0, -1.0].into_iter().flat_map(|sign| (0..ways).map(move |way| (way, sign))).collect()
    }

    fn moved(&self, candidate: &Candidate, way: usize, step: f64) -> Candidate {
        let mut moved = candidate.clone();
        let bounds = candidate.bounds;
        match way.checked_sub(self.problem.rules.nudges()) {
            None => moved.bounds = self.problem.rules.nudge(bounds, way, step),
            Some(parameter) => {
                let turn = step / bounds.width.max(bounds.height) as f64;
                moved.parameters[parameter] = (moved.parameters[parameter] + turn).clamp(0.0, 1.0);
            }
        }
        moved
    }
}
