//! The tilt that a picture's straight lines show.
//!
//! Every line that is nearly level or upright votes for the angle that would make it exactly so.
//! Uprights may converge, as they do when the camera looks up or down. Lengths are in sides
//! of a square of the picture's area.

use super::{Line, MOST_TILT, STEP, TILTS};
use crate::Size;
use crate::geometry::Point;

/// By how many degrees even a long line may miss the tilt that it votes for.
const TOLERANCE: f64 = 0.3;

/// What a line of length 1 adds to that. A shorter one adds more, as its direction is less sure.
const SHORT_TOLERANCE: f64 = 0.02;

/// The vote of a level line against an upright's, for each length. Most level edges run into the
/// distance and so are not level in the picture.
const LEVEL_VOTE: f64 = 0.3;

/// The power of its length by which a level line counts more, since a long one may be the horizon.
const HORIZON_POWER: f64 = 0.5;

/// The factor on the vote of a soft line, which is as often a hill or a cloud.
const SOFT_VOTE: f64 = 0.1;

/// One over the least distance from the centre at which uprights may meet, and how many steps lead
/// there from parallel ones.
const MOST_CONVERGENCE: f64 = 0.6;
const CONVERGENCE_STEPS: i32 = 48;

/// The share of their vote that the most convergent uprights lose, so that a few on one side of the
/// picture are taken as parallel.
const CONVERGENCE_DOUBT: f64 = 0.15;

/// A line's say in the vote.
#[derive(Debug, Clone, Copy)]
struct Voter {
    /// The turn in degrees that makes it level or upright.
    tilt: f64,
    /// Its middle, from the picture's centre.
    middle: Point,
    /// By how many degrees its tilt may be off.
    tolerance: f64,
    weight: f64,
}

/// The votes for each tilt, in a picture of size `frame`.
pub(super) fn of_lines(lines: &[Line], frame: Size) -> Vec<f64> {
    let side = (frame.area() as f64).sqrt();
    let (mut level, mut upright) = (Vec::new(), Vec::new());
    for line in lines {
        let (length, (x, y)) = (line.length() / side, line.direction());
        let voter = Voter {
            tilt: (y.atan2(x).to_degrees() + 45.0).rem_euclid(90.0) - 45.0,
            middle: (
                (line.start.0 + line.end.0 - frame.width as f64) / 2.0 / side,
                (line.start.1 + line.end.1 - frame.height as f64) / 2.0 / side,
            ),
            tolerance: TOLERANCE + SHORT_TOLERANCE / length,
            weight: length * if line.soft { SOFT_VOTE } else { 1.0 },
        };
        if x.abs() > y.abs() {
            let weight = voter.weight * LEVEL_VOTE * (1.0 + 10.0 * length).powf(HORIZON_POWER);
            level.push(Voter { weight, ..voter });
        } else {
            upright.push(voter);
        }
    }
    let level = votes(&level, 0.0);
    let mut total = level.clone();
    for step in -CONVERGENCE_STEPS..=CONVERGENCE_STEPS {
        let share = f64::from(step) / f64::from(CONVERGENCE_STEPS);
        let trust = 1.0 - CONVERGENCE_DOUBT * share.abs().sqrt();
        let upright = votes(&upright, share * MOST_CONVERGENCE);
        for ((best, level), upright) in total.iter_mut().zip(&level).zip(upright) {
            *best = best.max(level + trust * upright);
        }
    }
    total
}

/// The votes for each tilt, if lines meet `1 / convergence` below the centre.
fn votes(voters: &[Voter], convergence: f64) -> Vec<f64> {
    let mut votes = vec![0.0; TILTS];
    for &Voter { tilt, middle: (x, y), tolerance, weight } in voters {
        let tilt = tilt - (convergence * x).atan2(1.0 - convergence * y).to_degrees();
        let (centre, reach) = ((tilt + MOST_TILT) / STEP, tolerance / STEP);
        let near = votes.iter_mut().enumerate().take((centre + reach + 1.0) as usize);
        for (index, votes) in near.skip((centre - reach).ceil() as usize) {
            *votes += weight * (1.0 - ((index as f64 - centre) / reach).powi(2)).powi(2);
        }
    }
    votes
}
