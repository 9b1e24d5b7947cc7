//! Finds the spline with the most gain for the least distortion, by Newton's method with a line
//! search. It starts on a blurred gain and ends on a sharp one.

use super::boundary::Boundary;
use super::content::Content;
use super::distortion::Stiffness;
use super::gain::{Gains, Walls};
use super::interior::Interior;
use super::spline::Spline;
use super::system::System;
use crate::{Progress, Result};

/// The most steps on the first level, and on each later one. More gain a little, slowly.
const FIRST_STEPS: usize = 20;
const LATER_STEPS: usize = 8;

/// How far the first step on a level may go, in its cells. The reach then follows the success.
const FIRST_REACH: f64 = 2.0;

/// A level is done once a step moves the outline by less than this share of its blur.
const SETTLED: f64 = 0.03;

/// How often a step may be halved before its level is given up.
const HALVINGS: i32 = 8;

#[derive(Debug, Clone, Copy)]
pub(super) struct Solver<'a> {
    pub gains: &'a Gains,
    pub walls: &'a Walls,
    pub content: &'a Content,
    pub stiffness: Stiffness,
    /// The area of the known pixels.
    pub area: f64,
    pub progress: &'a Progress,
}

impl Solver<'_> {
    /// Improves `spline` on so many of the finest `levels` of the gain.
    pub fn improve(&self, mut spline: Spline, levels: usize) -> Result<Spline> {
        let levels = levels.min(self.gains.levels());
        for level in (0..levels).rev() {
            let boundary = Boundary::new(&spline, self.gains, self.walls, level);
            let mut reach = FIRST_REACH * boundary.blur;
            for _ in 0..if level + 1 == levels { FIRST_STEPS } else { LATER_STEPS } {
                self.progress.check()?;
                let Some((next, share, moved)) = self.step(&spline, &boundary, reach) else {
                    break;
                };
                spline = next;
                reach *= if share == 1.0 { 2.0 } else { share.max(0.25) };
                if share == 1.0 && moved < SETTLED * boundary.blur {
                    break;
                }
            }
        }
        Ok(spline)
    }

    /// A better spline, the share of Newton's step that led to it, and how far its outline moved.
    fn step(
        &self,
        spline: &Spline,
        boundary: &Boundary<'_>,
        reach: f64,
    ) -> Option<(Spline, f64, f64)> {
        let interior = Interior::new(spline, self.content, self.stiffness, self.area);
        let mut system = System::new(spline);
        interior.linearise(spline, &mut system)?;
        boundary.linearise(spline, reach, &mut system);
        let (target, before) = (system.solve()?, interior.energy(spline));
        (0..HALVINGS).map(|halvings| 0.5f64.powi(halvings)).find_map(|share| {
            let next = spline.towards(&target, share);
            let (change, moved) = boundary.change(spline, &next);
            (change.is_finite() && interior.energy(&next) + change < before)
                .then_some((next, share, moved))
        })
    }
}
