//! Finds the angle that levels a picture, from its horizon, its sky and its uprights.
//!
//! Three cues score every tilt: the [`votes`] of straight lines, the sharpness of the picture's
//! [`profiles`], and the layers of its [`clouds`]. Their weighted sum is a log-likelihood. The
//! weights were fitted to turned photographs. The likeliest tilt is returned only if it is sure.

mod clouds;
mod profiles;
mod votes;

use std::array::from_fn;

use super::lines::Line;
use crate::math::gradients::gradients;
use crate::sky::Sky;
use crate::working_image::{Original, WorkingImage};
use crate::{Panorama, Sample};
use profiles::Axis;

/// The largest tilt that is looked for, and the step between those that are tried, in degrees.
const MOST_TILT: f64 = 10.0;
const STEP: f64 = 0.05;
const TILTS: usize = (2.0 * MOST_TILT / STEP) as usize + 1;

/// Profiles and clouds are measured in a copy of about this many pixels. In less, a horizon is too
/// short to show its tilt.
const PIXELS: usize = 250_000;

/// The weights of the cues.
const LINES: f64 = 6.2;
const LEVEL_PROFILE: f64 = 3.2;
const UPRIGHT_PROFILE: f64 = 4.0;
const CLOUDS: f64 = 75.0;

/// How far pictures are usually tilted, in degrees. More takes slopes and roofs for horizons.
const USUAL_TILT: f64 = 3.8;

/// The true tilt must be within so many degrees of the winner, with one of the chances below.
const NEAR: f64 = 2.0;

/// The chance that is needed as a rule, and where a sky of the whole width and its horizon agree,
/// as a wrong answer is then seldom far off.
/// Less straightens more pictures, and some of them wrongly.
const SURE: f64 = 0.95;
const SURE_UNDER_SKY: f64 = 0.6;

/// The anticlockwise turn in degrees that a score with this `index` is for.
fn tilt(index: usize) -> f64 {
    (index as f64 - (TILTS / 2) as f64) / STEP.recip()
}

/// The anticlockwise turn in degrees that levels a panorama with these `lines`, if that is sure.
pub(super) fn levelling_angle<T: Sample>(
    panorama: &Panorama<'_, T>,
    lines: &[Line],
) -> Option<f64> {
    let copy = WorkingImage::at_most(Original::new(&panorama.part(panorama.input), 0), PIXELS);
    let (sky, gradients) = (Sky::of(&copy.halved()), gradients(&copy.lumas()));
    let votes = votes::of_lines(lines, panorama.size());
    let [level, upright] =
        [Axis::Level, Axis::Upright].map(|axis| profiles::sharpness(&copy, &gradients, axis));
    let clouds = clouds::layering(&gradients, &sky);
    let horizon: [f64; TILTS] = from_fn(|i| {
        let prior = -(tilt(i) / USUAL_TILT).powi(2) / 2.0;
        prior + LEVEL_PROFILE * level[i].ln() + CLOUDS * clouds[i].sqrt()
    });
    let scores =
        from_fn(|i| horizon[i] + LINES * votes[i].sqrt() + UPRIGHT_PROFILE * upright[i].ln());
    let winner = best(&scores);

    let is_near = |&index: &usize| (tilt(index) - tilt(winner)).abs() <= NEAR;
    let odds = |index: usize| (scores[index] - scores[winner]).exp();
    let chance =
        (0..TILTS).filter(is_near).map(odds).sum::<f64>() / (0..TILTS).map(odds).sum::<f64>();
    // A sky does not vouch for a leaning pole.
    let backing = if is_near(&best(&horizon)) { sky.open_share() } else { 0.0 };
    let needed = SURE + (SURE_UNDER_SKY - SURE) * backing;
    // At either end of the range, the true tilt may lie beyond it.
    (0 < winner && winner + 1 < TILTS && chance > needed).then(|| tilt(winner))
}

fn best(scores: &[f64; TILTS]) -> usize {
    (0..TILTS).fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
}
